//! The commands that make a frame: use a program, bind, set a barrier, dispatch.

use std::panic::Location;
use std::rc::{Rc, Weak};

use bytemuck::Pod;
use glam::UVec3;
use glow::HasContext;

use super::checker::{Effect, History, Use};
use super::reflection::{Reference, Reflection, Slot};
use super::{Access, Barrier, Buffer, Gpu, Program, Texture};
use crate::{Error, Result};

/// A copy of the binding state, from which a dispatch learns what it will touch.
#[derive(Default)]
pub(super) struct Bindings {
    pub(super) program: Option<Rc<Reflection>>,
    slots: Vec<Binding>,
}

struct Binding {
    slot: Slot,
    /// Weak, because deleting a GL object unbinds it.
    history: Weak<History>,
    access: Access,
    /// The size of a buffer.
    bytes: Option<usize>,
}

impl Bindings {
    /// What the shader's `reference` will touch, if the host's binding agrees with the GLSL.
    fn resolve(&self, reference: &Reference) -> Result<Rc<History>> {
        let Reference { slot, name, access, .. } = reference;
        // Where the parser has failed, the qualifiers are not known.
        let is_known =
            self.program.iter().flat_map(|it| it.stages.iter()).all(|stage| stage.module.is_ok());
        let binding = self.slots.iter().find(|binding| binding.slot == *slot);
        match binding.and_then(|binding| Some((binding.history.upgrade()?, binding.access))) {
            None => Err(Error::check_failed(format!("nothing is bound to {slot}, for `{name}`"))),
            Some((history, bound)) if is_known && bound.or(*access) != bound => {
                Err(Error::check_failed(format!(
                    "`{}` is bound to {slot} with Access::{bound:?}, but the qualifiers of \
                     `{name}` in GLSL mean Access::{access:?}",
                    history.label
                )))
            }
            Some((history, _)) => Ok(history),
        }
    }

    /// Refuses a buffer that is smaller than its uniform block, which OpenGL leaves undefined.
    fn check_uniform_blocks(&self, program: &Reflection) -> Result<()> {
        for block in &program.blocks {
            let is_used = program.references.iter().any(|it| it.slot == block.slot);
            let bound = self.slots.iter().find(|binding| binding.slot == block.slot);
            if let Slot::UniformBlock(_) = block.slot
                && let Some(bytes) = bound.and_then(|binding| binding.bytes)
                && is_used
                && bytes < block.bytes
            {
                return Err(Error::check_failed(format!(
                    "the uniform block `{}` takes {} bytes, and the buffer at {} has only {bytes}",
                    block.name, block.bytes, block.slot
                )));
            }
        }
        Ok(())
    }
}

fn used<'a>(reference: &Reference, history: &'a History) -> Use<'a> {
    let effect = if reference.access.stores() { Effect::ShaderStore } else { Effect::Read };
    Use { history, bit: reference.slot.barrier(), effect }
}

/// Refuses two views of one resource if either is `restrict`. `bound` has each one's resource.
fn check_restrict(references: &[Reference], bound: &[Rc<History>]) -> Result<()> {
    for (at, reference) in references.iter().enumerate().filter(|(_, it)| it.is_restricted) {
        let is_alias = |&other: &usize| other != at && Rc::ptr_eq(&bound[at], &bound[other]);
        if let Some(other) = (0..bound.len()).find(is_alias) {
            return Err(Error::check_failed(format!(
                "`{}` is `restrict`, but `{}` is bound both to it and to `{}`",
                reference.name, bound[at].label, references[other].name
            )));
        }
    }
    Ok(())
}

impl Gpu {
    /// `glUseProgram`.
    #[track_caller]
    pub fn use_program(&self, program: &Program) {
        let edited = program.replacement_to_use();
        let program = edited.as_deref().unwrap_or(program);
        self.trace(|| format!("glUseProgram({})", program.reflection.label));
        self.0.bindings.borrow_mut().program = Some(program.reflection.clone());
        // SAFETY: the context is current.
        unsafe { self.gl().use_program(Some(program.id)) }
    }

    /// `glBindImageTexture`: lets shaders load and store texels through image unit `unit`.
    #[track_caller]
    pub fn bind_image_texture(&self, unit: u32, texture: &Texture, access: Access) {
        let (mode, mode_name) = match access {
            Access::Read => (glow::READ_ONLY, "GL_READ_ONLY"),
            Access::Write => (glow::WRITE_ONLY, "GL_WRITE_ONLY"),
            Access::ReadWrite => (glow::READ_WRITE, "GL_READ_WRITE"),
        };
        // Without `layered`, a shader would see one slice of a 3D texture.
        let (layered, format) = (texture.is_layered(), texture.format());
        self.trace(|| {
            let (label, layered) = (&texture.history.label, if layered { "TRUE" } else { "FALSE" });
            format!(
                "glBindImageTexture({unit}, {label}, 0, GL_{layered}, 0, {mode_name}, {format})"
            )
        });
        self.remember(Slot::Image(unit), &texture.history, access, None);
        // SAFETY: the context is current.
        unsafe {
            self.gl().bind_image_texture(unit, Some(texture.id), 0, layered, 0, mode, format.id);
        }
    }

    /// `glActiveTexture` and `glBindTexture`: lets shaders sample through texture unit `unit`.
    #[track_caller]
    pub fn bind_texture(&self, unit: u32, texture: &Texture) {
        let (label, target) = (&texture.history.label, texture.target_name());
        self.trace(|| format!("glActiveTexture(GL_TEXTURE{unit})"));
        self.trace(|| format!("glBindTexture(GL_TEXTURE_{target}, {label})"));
        self.remember(Slot::Sampler(unit), &texture.history, Access::Read, None);
        // SAFETY: the context is current.
        unsafe {
            self.gl().active_texture(glow::TEXTURE0.saturating_add(unit));
            self.gl().bind_texture(texture.target, Some(texture.id));
        }
    }

    /// `glBindBufferBase`: makes `buffer` the storage block with `layout(binding = ...)`.
    #[track_caller]
    pub fn bind_storage_buffer<T: Pod>(&self, binding: u32, buffer: &Buffer<T>, access: Access) {
        self.bind_buffer_base(Slot::StorageBlock(binding), buffer, access);
    }

    /// `glBindBufferBase`: makes `buffer` the uniform block with `layout(std140, binding = ...)`.
    ///
    /// In `std140` each element of an array takes a multiple of 16 bytes, and so does the block.
    #[track_caller]
    pub fn bind_uniform_buffer<T: Pod>(&self, binding: u32, buffer: &Buffer<T>) {
        self.bind_buffer_base(Slot::UniformBlock(binding), buffer, Access::Read);
    }

    /// `glBindBufferBase`, for a storage block, a uniform block or atomic counters.
    #[track_caller]
    pub(crate) fn bind_buffer_base<T: Pod>(&self, slot: Slot, buffer: &Buffer<T>, access: Access) {
        let (target, target_name) = match slot {
            Slot::UniformBlock(_) => (glow::UNIFORM_BUFFER, "UNIFORM"),
            Slot::AtomicCounters(_) => (glow::ATOMIC_COUNTER_BUFFER, "ATOMIC_COUNTER"),
            _ => (glow::SHADER_STORAGE_BUFFER, "SHADER_STORAGE"),
        };
        let (index, label) = (slot.index(), &buffer.history.label);
        self.trace(|| format!("glBindBufferBase(GL_{target_name}_BUFFER, {index}, {label})"));
        let bytes = buffer.len() * size_of::<T>();
        self.remember(slot, &buffer.history, access, Some(bytes));
        self.bind_bytes(target, index, buffer.id, bytes);
    }

    /// `glMemoryBarrier`: orders earlier shader stores before the later uses that `bits` name.
    ///
    /// It orders work on the GPU. The CPU does not wait.
    #[track_caller]
    pub fn memory_barrier(&self, bits: Barrier) {
        let issued = self.0.tracer.borrow_mut().admit(bits, Location::caller());
        if issued != bits {
            self.trace(|| format!("// skipped: glMemoryBarrier({})", bits - issued));
        }
        if !issued.is_empty() {
            self.trace(|| format!("glMemoryBarrier({issued})"));
            self.0.checker.borrow_mut().timeline.barrier(issued);
            // SAFETY: the context is current.
            unsafe { self.gl().memory_barrier(issued.bits()) }
        }
    }

    /// `glDispatchCompute`: runs the program in use once for each of `groups` work groups.
    #[track_caller]
    pub fn dispatch_compute(&self, groups: impl super::Extent) -> Result<()> {
        let (groups, most): (UVec3, UVec3) = (groups.extent(), self.limits().group_count);
        if groups.cmpgt(most).any() {
            return Err(Error::bad_input(format!(
                "cannot dispatch {groups} work groups; this device's limit is {most}"
            )));
        }
        self.check_shader_command(&[])?;
        self.trace(|| format!("glDispatchCompute({}, {}, {})", groups.x, groups.y, groups.z));
        if self.may_dispatch(|| Ok(groups))? {
            // SAFETY: the context is current.
            unsafe { self.gl().dispatch_compute(groups.x, groups.y, groups.z) };
        }
        Ok(())
    }

    /// `glDispatchComputeIndirect`: the three group counts are `arguments[first..]`, on the GPU.
    ///
    /// If a shader stored them, they need `COMMAND` first.
    #[track_caller]
    pub fn dispatch_compute_indirect(&self, arguments: &Buffer<u32>, first: usize) -> Result<()> {
        let (offset, _) = arguments.byte_range(first, 3)?;
        self.dispatch_compute_indirect_at(&arguments.as_bytes(), offset as usize)
    }

    /// The same, for counts that start `offset` bytes into a buffer of any type.
    #[track_caller]
    pub(crate) fn dispatch_compute_indirect_at(
        &self,
        arguments: &Buffer<u8>,
        offset: usize,
    ) -> Result<()> {
        let (offset, _) = arguments.byte_range(offset, size_of::<[u32; 3]>())?;
        self.check_shader_command(&[arguments.used(Barrier::COMMAND, Effect::Read)])?;
        let label = &arguments.history.label;
        self.trace(|| format!("glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, {label})"));
        self.trace(|| format!("glDispatchComputeIndirect({offset})"));
        if !self.may_dispatch(|| Ok(UVec3::from_slice(&self.peek(arguments.id, offset, 3)?)))? {
            return Ok(());
        }
        // SAFETY: the context is current, and the offset lies inside the buffer just bound.
        unsafe {
            self.gl().bind_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(arguments.id));
            self.gl().dispatch_compute_indirect(offset);
        }
        Ok(())
    }

    /// The bits that a dispatch would be missing now. This and the next two are for running shaders
    /// that are not known in advance. A lesson names its own bits.
    pub(crate) fn dispatch_needs(&self) -> Barrier {
        let (bindings, checker) = (self.0.bindings.borrow(), self.0.checker.borrow());
        let needs = |it: &Reference| Some(checker.needs(used(it, &*bindings.resolve(it).ok()?)));
        bindings.program.iter().flat_map(|program| &program.references).filter_map(needs).collect()
    }

    /// `bit`, if a read or an upload of that kind would be missing it now.
    pub(crate) fn texture_needs(&self, texture: &Texture, bit: Barrier) -> Barrier {
        self.0.checker.borrow().needs(texture.used(bit, Effect::Read))
    }

    pub(crate) fn buffer_needs<T: Pod>(&self, buffer: &Buffer<T>, bit: Barrier) -> Barrier {
        self.0.checker.borrow().needs(buffer.used(bit, Effect::Read))
    }

    /// Judges a dispatch or a draw: every slot that the program references, and `also`.
    #[track_caller]
    pub(super) fn check_shader_command(&self, also: &[Use<'_>]) -> Result<()> {
        let bindings = self.0.bindings.borrow();
        let program = bindings.program.as_ref();
        let program = program.ok_or_else(|| Error::check_failed("no program is in use"))?;
        let histories: Result<Vec<Rc<History>>> =
            program.references.iter().map(|reference| bindings.resolve(reference)).collect();
        let histories = histories.map_err(|error| error.at(&program.label))?;
        check_restrict(&program.references, &histories)
            .and_then(|()| bindings.check_uniform_blocks(program))
            .map_err(|error| error.at(&program.label))?;
        for (reference, history) in program.references.iter().zip(&histories) {
            self.note_use(history, program, reference);
        }
        let uses = program.references.iter().zip(&histories).map(|(it, history)| used(it, history));
        self.check(uses.chain(also.iter().copied()));
        Ok(())
    }

    /// Shows the barrier checker one command.
    #[track_caller]
    pub(super) fn check<'a>(&self, uses: impl IntoIterator<Item = Use<'a>> + Clone) {
        let (mut checker, site) = (self.0.checker.borrow_mut(), Location::caller());
        checker.timeline.begin_command();
        for used in uses.clone() {
            checker.judge(used, site);
        }
        for used in uses {
            checker.record(used, site);
        }
    }

    fn remember(&self, slot: Slot, history: &Rc<History>, access: Access, bytes: Option<usize>) {
        let binding = Binding { slot, history: Rc::downgrade(history), access, bytes };
        let slots = &mut self.0.bindings.borrow_mut().slots;
        match slots.iter_mut().find(|known| known.slot == slot) {
            Some(known) => *known = binding,
            None => slots.push(binding),
        }
    }
}
