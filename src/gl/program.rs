//! Compiling and linking programs.

use std::ffi::c_char;
use std::rc::Rc;

use glam::{UVec2, UVec3};
use glow::HasContext;

use super::reflection::Reflection;
use super::relink::Origin;
use super::stage::{Stage, padded_bytes};
use super::{Gpu, Shader};
use crate::glsl::{Source, SourceFile, log};
use crate::{Error, Result};

/// A linked program.
pub struct Program {
    pub(super) gpu: Gpu,
    pub(super) id: glow::Program,
    pub(super) reflection: Rc<Reflection>,
    /// For a window, in which its shaders may be edited.
    pub(super) origin: Option<Rc<Origin>>,
}

/// The stages that a user's shader may be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum StageKind {
    Compute = glow::COMPUTE_SHADER,
    Vertex = glow::VERTEX_SHADER,
    Fragment = glow::FRAGMENT_SHADER,
}

impl Program {
    /// Compiles and links a compute shader. An error shows the file, the line and its text.
    pub fn compute(gpu: &Gpu, shader: &Shader) -> Result<Self> {
        Self::link(gpu, &[(glow::COMPUTE_SHADER, shader)])
    }

    /// The size of a work group. The shader owns it, and the host asks.
    pub fn local_size(&self) -> UVec3 {
        self.reflection.local_size
    }

    /// The work groups that give each of `items` an invocation, rounded *up* along each axis.
    pub fn groups_covering(&self, items: impl Extent) -> UVec3 {
        let (items, local) = (items.extent(), self.local_size());
        UVec3::new(items.x.div_ceil(local.x), items.y.div_ceil(local.y), items.z.div_ceil(local.z))
    }

    pub(crate) fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    pub(super) fn link(gpu: &Gpu, shaders: &[(u32, &Shader)]) -> Result<Self> {
        let gl = gpu.gl();
        // SAFETY: the context is current.
        let id = unsafe { gl.create_program() }.map_err(Error::no_opengl)?;
        // Owning the name from here on means that an early return deletes it.
        let mut program = Self { gpu: gpu.clone(), id, reflection: Rc::default(), origin: None };
        let mut stages: Vec<Stage> = Vec::new();
        for &(kind, shader) in shaders {
            let source = Source::load(shader, gpu.shader_folder())?;
            source.files.iter().for_each(|file| gpu.note_file(file));
            let stage = Stage::new(gpu, kind, source);
            stage.check_sizes(gpu)?;
            gpu.compile(kind, &stage.source, Some(id))?;
            stages.push(stage);
        }
        let get_log = gpu.0.entry_points.get_program_info_log;
        // SAFETY: the context is current, and `get_log` is the function for a program.
        let (linked, link_log) = unsafe {
            gl.link_program(id);
            (gl.get_program_link_status(id), info_log(get_log, id.0.get()))
        };
        gpu.check_reset()?;
        if let Some(last) = stages.last().filter(|_| !linked) {
            last.check_shared_memory(gpu, padded_bytes)?;
            return Err(build_error("link", &link_log, &last.source));
        }
        program.reflection = Rc::new(Reflection::query(&program, stages.into()));
        if gpu.has_minimum_limits() {
            super::minimum::check(&program)?;
        }
        gpu.check_errors()?;
        program.remember_origin(shaders);
        Ok(program)
    }
}

impl Gpu {
    /// Compiles `source` only to get the warnings, or else the error.
    pub(crate) fn try_compile(&self, stage: StageKind, source: &Source) -> Result<Vec<String>> {
        // A driver gives no warnings for a text that it finds in its cache.
        let mut unique = source.clone();
        unique.append(&format!("// {:?}", std::time::UNIX_EPOCH.elapsed()));
        Ok(log::warnings(&self.compile(stage as u32, &unique, None)?, source))
    }

    /// Returns the compiler's log.
    fn compile(
        &self,
        stage: u32,
        source: &Source,
        program: Option<glow::Program>,
    ) -> Result<String> {
        if stage == glow::COMPUTE_SHADER
            && let Some(text) = self.with_safe_barriers(&source.text)
            && let Ok(log) = self.compile_text(stage, &text, source, program)
        {
            return Ok(log);
        }
        self.compile_text(stage, &source.text, source, program)
    }

    /// `text` has the lines of `source`. If it compiles, it is attached to `program`.
    fn compile_text(
        &self,
        stage: u32,
        text: &str,
        source: &Source,
        program: Option<glow::Program>,
    ) -> Result<String> {
        let (gl, get_log) = (self.gl(), self.0.entry_points.get_shader_info_log);
        // glow casts the length, and a negative one tells the driver to read on to a zero byte.
        i32::try_from(text.len()).map_err(|_| {
            Error::bad_input("a shader is over the limit of 2 GiB").at(source.name())
        })?;
        // SAFETY: the context is current, glow passes the text with its length, and `get_log` is
        // the function for a shader.
        let (compiled, compile_log) = unsafe {
            let shader = gl.create_shader(stage).map_err(Error::no_opengl)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            let compiled = gl.get_shader_compile_status(shader);
            let compile_log = info_log(get_log, shader.0.get());
            if compiled && let Some(program) = program {
                gl.attach_shader(program, shader);
            }
            // An attached shader is really deleted only when its program is.
            gl.delete_shader(shader);
            (compiled, compile_log)
        };
        // On a lost context every shader fails, through no fault of its own.
        self.check_reset()?;
        if compiled { Ok(compile_log) } else { Err(build_error("compile", &compile_log, source)) }
    }
}

/// The start of a compiler's log. One that quotes the source may cut a letter in two.
///
/// # Safety
///
/// `get` must be callable on `object`, and write no more bytes than it is given room for.
pub(super) unsafe fn info_log(
    get: unsafe extern "system" fn(u32, i32, *mut i32, *mut c_char),
    object: u32,
) -> String {
    const MAX_LOG_BYTES: usize = 16 << 10;
    let (mut bytes, mut written) = (vec![0_u8; MAX_LOG_BYTES], 0);
    // SAFETY: the caller vouches for `get`, and `bytes` has the room that is stated.
    unsafe { get(object, MAX_LOG_BYTES as i32, &mut written, bytes.as_mut_ptr().cast()) };
    bytes.truncate(written as usize);
    let cut = if bytes.len() + 1 < MAX_LOG_BYTES { "" } else { "...\n(the log goes on)" };
    format!("{}{cut}", String::from_utf8_lossy(&bytes))
}

fn build_error(verb: &str, driver_log: &str, source: &Source) -> Error {
    let explained = log::explain(driver_log, source);
    Error::check_failed(format!("{} does not {verb}\n{explained}", source.name()))
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns this name.
        unsafe { self.gpu.gl().delete_program(self.id) }
    }
}

impl Gpu {
    /// Each shader file that has been handed to the compiler since the last call.
    pub(crate) fn take_compiled_files(&self) -> Vec<SourceFile> {
        self.0.compiled_files.take()
    }

    /// Adds to those files, so that the window shows it and reloads when it is saved.
    pub(crate) fn note_file(&self, file: &SourceFile) {
        let mut known = self.0.compiled_files.borrow_mut();
        known.retain(|old| old.name != file.name);
        known.push(file.clone());
    }
}

/// A count along one, two or three axes. The axes left out count 1.
pub trait Extent {
    /// The count along x, y and z.
    fn extent(self) -> UVec3;
}

impl Extent for u32 {
    fn extent(self) -> UVec3 {
        UVec3::new(self, 1, 1)
    }
}

impl Extent for UVec2 {
    fn extent(self) -> UVec3 {
        self.extend(1)
    }
}

impl Extent for UVec3 {
    fn extent(self) -> UVec3 {
        self
    }
}
