//! A stable radix sort: one dispatch that counts digits, and one for each of a key's four bytes.

use super::checks::{check_capacity, check_pair};
use super::has_subgroups;
use super::tiles::{TileProgram, Tiling, bind_quads};
use crate::gl::{Access, Buffer, Gpu};
use crate::{Error, Result};

const DIGITS: usize = 256;

/// Keys, and the values that move with them.
#[derive(Clone, Copy)]
pub(crate) struct SortBuffers<'a> {
    pub(crate) keys: &'a Buffer<u32>,
    pub(crate) values: Option<&'a Buffer<u32>>,
}

/// Sorts 32-bit keys, alone or each with a value, in place and in ascending order.
///
/// Equal keys keep their order. No work group depends on another making progress.
pub struct Sort {
    histogram: TileProgram,
    scatter: TileProgram,
    tiling: Tiling,
    tally: Buffer<u32>,
    starts: Buffer<u32>,
    statuses: Buffer<u32>,
    fast_path_failed: Buffer<u32>,
    spare_keys: Buffer<u32>,
    spare_values: Option<Buffer<u32>>,
}

impl Sort {
    pub(crate) const PASSES: u32 = 4;
    /// Each group of the histogram ends with 1,024 global atomics, so there should be few.
    const MAX_HISTOGRAM_GROUPS: usize = 256;
    /// A status has 29 bits for a count of keys.
    const MAX_KEYS: usize = (1 << 29) - 1;

    /// Prepares [`Sort::keys`] for up to `capacity` keys. Scratch memory is a little over a copy.
    pub fn new(gpu: &Gpu, capacity: usize) -> Result<Self> {
        Self::with_tiling(gpu, capacity, false, Self::tiling(gpu, capacity))
    }

    /// Prepares [`Sort::pairs`] for up to `capacity` pairs. Scratch memory is a little over a copy.
    pub fn with_values(gpu: &Gpu, capacity: usize) -> Result<Self> {
        Self::with_tiling(gpu, capacity, true, Self::tiling(gpu, capacity))
    }

    /// Larger tiles make longer runs of writes and fewer statuses. Smaller ones finish sooner.
    pub(crate) fn tiling(gpu: &Gpu, count: usize) -> Tiling {
        let best_first: &[(u32, u32)] = match (gpu.is_software(), has_subgroups(gpu)) {
            // A larger tile is no faster on a CPU, and takes longer to compile.
            (true, _) => &[(256, 12)],
            // Few items, since other GPUs have fewer registers for an invocation.
            (false, false) => &[(384, 22), (256, 21)],
            // In a short sort, much of the card would idle while the last large tiles finish.
            (false, true) if count <= 1 << 24 => &[(512, 15), (256, 21)],
            (false, true) => &[(256, 38), (256, 21)],
        };
        let fitting = best_first.iter().find(|&&shape| Self::fits(gpu, shape));
        let &(group_size, items) = fitting.expect("the last shape fits in 32 KiB");
        Tiling::new(gpu, group_size, items)
    }

    /// The group sizes and numbers of items worth trying that fit in shared memory. A group needs
    /// an invocation for each digit.
    pub(crate) fn shapes(gpu: &Gpu) -> impl Iterator<Item = (u32, u32)> {
        let items = [12, 15, 21, 22, 32, 38];
        let all = [256, 384, 512].into_iter().flat_map(move |size| items.map(|it| (size, it)));
        all.filter(|&shape| Self::fits(gpu, shape))
    }

    fn fits(gpu: &Gpu, (group_size, items): (u32, u32)) -> bool {
        let staged = group_size * items;
        let tallies = group_size * 8;
        let shifts = DIGITS as u32;
        // The scan over the group, and a few flags.
        let rest = 64 + if has_subgroups(gpu) { 0 } else { group_size };
        4 * (staged + tallies + shifts + rest) <= gpu.limits().shared_memory_bytes
    }

    pub(crate) fn with_tiling(
        gpu: &Gpu,
        capacity: usize,
        has_values: bool,
        tiling: Tiling,
    ) -> Result<Self> {
        let room = gpu.limits().storage_block_len::<u32>().min(Self::MAX_KEYS);
        check_capacity("sort", capacity, room)?;
        let histogram = Self::histogram_tiling(gpu)
            .shader(gpu, "sort/histogram")
            .define("COPIES", Self::histogram_copies(gpu));
        // `patience=0` forces every fallback, for tests. On a CPU that includes the one from the
        // fast path, which fails there.
        let tries_fast_path = tiling.tries_fast_path || tiling.patience == 0;
        let scatter = tiling
            .shader(gpu, "sort/scatter")
            .define("VALUES", u32::from(has_values))
            .define("FAST_PATH", u32::from(tries_fast_path));
        let spare_values = has_values.then(|| Buffer::new(gpu, "spare values", capacity));
        Ok(Self {
            histogram: TileProgram::new(gpu, &histogram)?,
            scatter: TileProgram::new(gpu, &scatter)?,
            tiling,
            tally: Buffer::new(gpu, "digit tally", Self::PASSES as usize * DIGITS)?,
            starts: Buffer::new(gpu, "digit starts", Self::PASSES as usize * DIGITS)?,
            statuses: Buffer::new(gpu, "sort statuses", tiling.tiles(capacity) * DIGITS)?,
            fast_path_failed: Buffer::new(gpu, "fast path failed", Self::PASSES as usize)?,
            spare_keys: Buffer::new(gpu, "spare keys", capacity)?,
            spare_values: spare_values.transpose()?,
        })
    }

    fn histogram_tiling(gpu: &Gpu) -> Tiling {
        if gpu.is_software() { Tiling::new(gpu, 256, 4) } else { Tiling::new(gpu, 512, 16) }
    }

    /// More copies of the tallies mean fewer bank conflicts on a GPU. Eight take all of 32 KiB.
    fn histogram_copies(gpu: &Gpu) -> u32 {
        match (gpu.is_software(), gpu.limits().shared_memory_bytes >= 36 << 10) {
            (true, _) => 1,
            (false, false) => 4,
            (false, true) => 8,
        }
    }

    /// Sorts the whole of `keys`. The sorter must come from [`Sort::new`].
    ///
    /// It sets the barriers ahead of its own passes. The one for the next use of `keys` is yours.
    pub fn keys(&self, gpu: &Gpu, keys: &Buffer<u32>) -> Result<()> {
        self.sort(gpu, keys, None)
    }

    /// Sorts the whole of `keys`, and moves each of `values` with its key. The sorter must come
    /// from [`Sort::with_values`].
    ///
    /// It sets the barriers ahead of its own passes. The one for the next use of either is yours.
    pub fn pairs(&self, gpu: &Gpu, keys: &Buffer<u32>, values: &Buffer<u32>) -> Result<()> {
        self.sort(gpu, keys, Some(values))
    }

    fn sort(&self, gpu: &Gpu, keys: &Buffer<u32>, values: Option<&Buffer<u32>>) -> Result<()> {
        check_capacity("sort", keys.len(), self.spare_keys.len())?;
        match (values, &self.spare_values) {
            (Some(values), Some(_)) => check_pair("the keys and the values", keys, values)?,
            (Some(_), None) => return Err(Error::bad_input("pairs need `Sort::with_values`")),
            (None, Some(_)) => return Err(Error::bad_input("keys alone need `Sort::new`")),
            (None, None) => {}
        }
        let buffers = SortBuffers { keys, values };
        for pass in 0..Self::PASSES {
            self.run_pass(gpu, buffers, buffers, pass)?;
        }
        Ok(())
    }

    /// Where passes 0 and 2 leave the keys.
    pub(crate) fn spare_keys(&self) -> &Buffer<u32> {
        &self.spare_keys
    }

    /// Sorts by byte `pass`. All four must run, in order. `input` may be `output`.
    pub(crate) fn run_pass(
        &self,
        gpu: &Gpu,
        input: SortBuffers<'_>,
        output: SortBuffers<'_>,
        pass: u32,
    ) -> Result<()> {
        let count = input.keys.len();
        if count == 0 {
            return Ok(());
        }
        let spare = SortBuffers { keys: &self.spare_keys, values: self.spare_values.as_ref() };
        let (from, to) = match pass {
            0 => {
                self.count_digits(gpu, input.keys)?;
                (input, spare)
            }
            2 => (output, spare),
            _ => (spare, output),
        };
        gpu.bind_storage_buffer(0, from.keys, Access::Read);
        gpu.bind_storage_buffer(1, to.keys, Access::Write);
        if let Some((from, to)) = from.values.zip(to.values) {
            gpu.bind_storage_buffer(2, from, Access::Read);
            gpu.bind_storage_buffer(3, to, Access::Write);
        }
        gpu.bind_storage_buffer(4, &self.starts, Access::Read);
        gpu.bind_storage_buffer(5, &self.statuses, Access::ReadWrite);
        gpu.bind_storage_buffer(6, &self.fast_path_failed, Access::ReadWrite);
        self.scatter.program.uniform("pass", pass)?;
        self.scatter.dispatch(gpu, count, self.tiling.tiles(count))
    }

    fn count_digits(&self, gpu: &Gpu, keys: &Buffer<u32>) -> Result<()> {
        bind_quads(gpu, keys);
        gpu.bind_storage_buffer(2, &self.tally, Access::ReadWrite);
        gpu.bind_storage_buffer(3, &self.starts, Access::Write);
        let tiles = Self::histogram_tiling(gpu).tiles(keys.len());
        self.histogram.dispatch(gpu, keys.len(), tiles.min(Self::MAX_HISTOGRAM_GROUPS))
    }
}
