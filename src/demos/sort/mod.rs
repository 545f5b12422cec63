//! Sorting with a bitonic network: a fixed list of pairs to put in order, whatever the keys are.
//!
//! It shows:
//! - a kernel that works in place, since each key belongs to exactly one invocation (bitonic.comp);
//! - a loop on the host with a dispatch for each stage, since groups cannot wait for each other;
//! - uniforms that tell each dispatch which stage it is.
//!
//! `steps.rs` runs this a stage at a time for the diagram. `radix.rs` has the fast sort.

mod bench;
mod colors;
mod outcome;
mod radix;
mod steps;

use strum::VariantNames;

use crate::compute::Sort;
use crate::compute::tiles::groups_in_rows;
use crate::diagram::walkthrough::{
    Largest, Numbers, Walkthrough, group_size, number_params, patience_param, with_patience,
};
use crate::formats::integers;
use crate::gl::{Access, Barrier, Buffer, Gpu, Program, Shader};
use crate::lab::{Demo, DemoInfo, Param, Setup, Tolerance};
use crate::{Error, Result};

pub(super) const INFO: DemoInfo = DemoInfo {
    tolerance: Tolerance::EXACT,
    reads: integers::EXTENSIONS,
    saves: integers::EXTENSIONS,
    bench: bench::bench,
    ..DemoInfo::new("sort", "A bitonic network to watch, and a stable radix sort", params, create)
};

struct Bitonic {
    compare: Program,
    keys: Buffer<u32>,
    stages: Vec<Stage>,
}

#[derive(Clone, Copy)]
struct Stage {
    /// The length of the sorted runs that this stage helps to make.
    run: usize,
    /// A pair has a key in each half of a block. This is the length of a half.
    reach: usize,
    /// Whether a key's partner is its mirror image in the block, and not the key a reach away.
    mirrors: bool,
}

impl Bitonic {
    fn new(gpu: &Gpu, keys: &[u32], group_size: usize) -> Result<Self> {
        // Runs of 1 merge into runs of 2, then 4, until one run holds every key.
        let mut stages = Vec::new();
        let mut run = 2;
        while run <= keys.len().next_power_of_two().max(2) {
            let mut reach = run / 2;
            while reach > 0 {
                stages.push(Stage { run, reach, mirrors: reach == run / 2 });
                reach /= 2;
            }
            run *= 2;
        }
        let shader = Shader::built_in("demos/sort/bitonic.comp").define("GROUP_SIZE", group_size);
        Ok(Self {
            compare: Program::compute(gpu, &shader)?,
            keys: Buffer::from_slice(gpu, "keys", keys)?,
            stages,
        })
    }

    fn sort(&self, gpu: &Gpu) -> Result<()> {
        for &stage in &self.stages {
            self.run_stage(gpu, stage)?;
        }
        Ok(())
    }

    fn run_stage(&self, gpu: &Gpu, stage: Stage) -> Result<()> {
        let pairs = self.keys.len().next_multiple_of(2 * stage.reach) / 2;
        gpu.use_program(&self.compare);
        self.compare.uniform("count", self.keys.len() as u32)?;
        self.compare.uniform("reach", stage.reach as u32)?;
        self.compare.uniform("mirrors", stage.mirrors)?;
        gpu.bind_storage_buffer(0, &self.keys, Access::ReadWrite);
        // A key's next partner may be in another group, and only a new dispatch can wait for that.
        gpu.memory_barrier(Barrier::SHADER_STORAGE);
        gpu.dispatch_compute(groups_in_rows(&self.compare, pairs))
    }
}

#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Method {
    Bitonic,
    Radix,
}

fn params() -> Vec<Param> {
    let method = "A sorting network, or the library's radix sort";
    let own = [
        Param::choice("method", Method::VARIANTS, method).automatic(),
        Param::switch("pairs", false, "Sort each key's index along with it, to show stability"),
        patience_param(&["radix"]),
    ];
    number_params(16, own)
}

fn create(gpu: &Gpu, setup: &mut Setup) -> Result<Box<dyn Demo>> {
    // Three digits reach into a second byte, which gives a second radix pass something to do.
    let numbers = Numbers::load(gpu, setup, Largest { if_short: 999, if_long: u32::MAX })?;
    let params = &mut setup.params;
    if numbers.len() <= 16 {
        // An invocation takes two keys, and there should be more than one group to see.
        params.suggest("group_size", "4");
    }
    let has_values = params.switch("pairs");
    let needs_radix = numbers.needs_tuned_kernel() || has_values;
    params.suggest("method", if needs_radix { "radix" } else { "bitonic" });
    let algorithm = match params.variant("method") {
        Method::Bitonic if has_values => {
            let message = "a bitonic network is not stable; `pairs` needs method=radix";
            return Err(Error::bad_input(message));
        }
        Method::Bitonic => steps::create(gpu, &numbers.values, group_size(params))?,
        Method::Radix => {
            let tiling = with_patience(Sort::tiling(gpu, numbers.len()), params)?;
            radix::create(gpu, numbers.len(), has_values, tiling)?
        }
    };
    Walkthrough::start(gpu, setup, numbers, algorithm)
}
