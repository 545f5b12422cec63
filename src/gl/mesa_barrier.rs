//! A workaround for Mesa's GLSL compiler, which can move a load past `barrier()`:
//!
//! ```glsl
//! float other = tile[i ^ 16u];
//! barrier();
//! tile[i] = other; // Mesa loads `other` only here, when a neighbour may have replaced it
//! ```
//!
//! It happens to a variable that is set once and used once. Nothing is moved past a call of
//! `memoryBarrierShared()`, which adds nothing to what `barrier()` means.

use super::Gpu;

/// The parameter takes the `void` of `barrier(void)`. The last line keeps the line numbers.
const GUARD: &str = "#define barrier(nothing) (memoryBarrierShared(), barrier())\n#line 2";

impl Gpu {
    /// A compute shader's text with the workaround, if it needs one. It may not compile, as where
    /// the shader has a `barrier` of its own.
    pub(super) fn with_safe_barriers(&self, text: &str) -> Option<String> {
        let (version, rest) = text.split_once('\n')?;
        let is_needed = self.version().contains("Mesa") && rest.contains("barrier");
        is_needed.then(|| format!("{version}\n{GUARD}\n{rest}"))
    }
}

#[cfg(test)]
mod tests {
    use crate::gl::{Access, Barrier, Buffer, Gpu, Program, Shader};

    fn compile(gpu: &Gpu, code: &str) -> crate::Result<Program> {
        let text = format!("#version 430\nlayout(local_size_x = 32) in;\n{code}");
        Program::compute(gpu, &Shader::from_text("swap.comp", &text))
    }

    #[test]
    fn a_shader_is_judged_as_its_author_wrote_it() {
        let gpu = Gpu::headless().unwrap();
        for valid in [
            "#define barrier() memoryBarrierShared(); barrier()\nvoid main() { barrier(); }",
            "int barrier(int height) { return height; } void main() { barrier(1); }",
            "int lines[__LINE__ == 3 ? 1 : -1]; void main() { barrier(); }",
        ] {
            assert!(compile(&gpu, valid).is_ok(), "{valid}");
        }
        let error = compile(&gpu, "void main() {\nint a, b;\na = b\nbarrier(); }").err().unwrap();
        assert!(error.to_string().contains("line 5 does not end with `;`"), "{error}");
    }

    #[test]
    fn a_load_ahead_of_a_barrier_stays_there() {
        let gpu = Gpu::headless().unwrap();
        for wait in ["barrier();", "barrier(void);", "WAIT();", "if (true) barrier(); else return;"]
        {
            let code = format!(
                "#define WAIT barrier
                layout(std430, binding = 0) writeonly buffer Out {{ uint swapped[]; }};
                shared uint tile[32];
                void main() {{
                    uint i = gl_LocalInvocationIndex;
                    tile[i] = i;
                    barrier();
                    uint other = tile[i ^ 16u];
                    {wait}
                    tile[i] = other;
                    barrier();
                    swapped[i] = tile[i];
                }}"
            );
            let program = compile(&gpu, &code).unwrap();
            let swapped = Buffer::<u32>::new(&gpu, "swapped", 32).unwrap();
            gpu.use_program(&program);
            gpu.bind_storage_buffer(0, &swapped, Access::Write);
            gpu.dispatch_compute(1).unwrap();
            gpu.memory_barrier(Barrier::BUFFER_UPDATE);
            let expected: Vec<u32> = (0..32).map(|i| i ^ 16).collect();
            assert_eq!(gpu.get_buffer_data(&swapped).unwrap(), expected, "{wait}");
        }
    }
}
