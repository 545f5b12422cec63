//! Times each method beside a CPU that uses every core.

use rayon::prelude::*;

use super::outcome::Sorted;
use super::{radix, steps};
use crate::Result;
use crate::compute::Sort;
use crate::compute::tiles::Tiling;
use crate::diagram::walkthrough::TimingComparison;
use crate::gl::Gpu;
use crate::lab::{Bench, Params};

pub(super) fn bench(gpu: &Gpu, params: &Params, bench: &mut Bench) -> Result<()> {
    let mut timings = TimingComparison::new(gpu, params, bench, 1 << 26);
    let count = timings.count;
    let group_size = TimingComparison::GROUP_SIZE;
    let usual = Sort::tiling(gpu, count);

    timings.unit = "keys";
    timings.result_arrays = 1;
    timings.on_gpu("bitonic", |numbers| steps::create(gpu, &numbers.values, group_size))?;
    timings.on_gpu("radix", |_| radix::create(gpu, count, false, usual))?;
    if usual.tries_fast_path {
        // The speed on a device whose atomics are not ordered.
        let tiling = Tiling { tries_fast_path: false, ..usual };
        timings.on_gpu("without the fast path", |_| radix::create(gpu, count, false, tiling))?;
    }
    timings.on_cpu(Sorted::default(), |numbers, sorted| {
        numbers.clone_into(&mut sorted.keys);
        sorted.keys.par_sort_unstable();
    })?;
    timings.sweep(usual, Sort::shapes(gpu), |tiling| radix::create(gpu, count, false, tiling))?;

    timings.unit = "pairs";
    timings.input_arrays = 2;
    // The keys, and the values before and after.
    timings.result_arrays = 3;
    timings.on_gpu("radix", |_| radix::create(gpu, count, true, usual))
}
