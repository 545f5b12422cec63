//! The sizes that the tree's shaders are compiled with.

use crate::gl::Shader;

/// `computelab bench nbody --sweep` tries other sizes than the default.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeShape {
    /// The most bodies in a leaf.
    pub(crate) leaf_size: u32,
    /// How many bodies each invocation of the build looks through for leaves.
    pub(crate) bodies_each: u32,
    /// Whether the walk is the tuned one. Only that uses the two sizes below.
    pub(crate) is_tuned: bool,
    /// The most bodies that share a walk: a multiple of 32.
    pub(crate) group_size: u32,
    /// The most bodies in the smaller kind of district.
    pub(crate) district_size: u32,
}

impl TreeShape {
    /// The same on every device, so that every device opens the same cells. Groups of 64 are
    /// no faster on an H200, and slower on llvmpipe.
    pub(crate) const DEFAULT: Self =
        Self { leaf_size: 8, bodies_each: 4, is_tuned: true, group_size: 96, district_size: 1024 };
    pub(crate) const PLAIN: Self = Self { is_tuned: false, ..Self::DEFAULT };

    pub(super) fn shader(self, stage: &str) -> Shader {
        Shader::built_in(&format!("compute/gravity/tree/{stage}.comp"))
            .define("LEAF_SIZE", self.leaf_size)
            .define("GROUP_SIZE", self.group_size)
            .define("DISTRICT_SIZE", self.district_size)
    }

    /// `max_bodies_at` in cell.glsl.
    pub(super) fn max_in_district(self, level: usize) -> u32 {
        self.district_size << (5 * (level - 1))
    }
}
