//! Showing each dispatch to a watcher beforehand, which may take a snapshot of it.
//!
//! That is read from the driver's own state, with barriers that the barrier checker does not see, so
//! watching a run hides none that is missing.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::UVec3;
use glow::{HasContext, PixelPackData};

use super::reflection::{Block, Reflection, Scalar, Slot, Variable};
use super::texture::SPARE_UNIT;
use super::{Format, Gpu, Memory, Snapshot, TextureState, Wrap};
use crate::glsl::Source;
use crate::glsl::syntax::{Action, Module, Opaque, OpaqueKind, Shape, VariableId};
use crate::{Error, Result};

/// It is shown each dispatch beforehand, and says whether the device may run it.
pub(crate) type Watcher = Box<dyn FnMut(&Dispatch) -> Result<bool>>;

/// A dispatch that is about to be made.
pub(crate) struct Dispatch<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) program: &'a Reflection,
    pub(super) groups: UVec3,
}

impl Gpu {
    pub(crate) fn watch_dispatches(&self, watcher: Option<Watcher>) {
        self.0.watcher.replace(watcher);
    }

    /// Shows the watcher a dispatch of the program in use, and says whether to make it.
    pub(super) fn may_dispatch(&self, groups: impl FnOnce() -> Result<UVec3>) -> Result<bool> {
        let mut watcher = self.0.watcher.borrow_mut();
        let Some(watcher) = watcher.as_mut() else { return Ok(true) };
        let Some(program) = &self.0.bindings.borrow().program.clone() else { return Ok(true) };
        // SAFETY: the context is current.
        unsafe {
            self.gl()
                .memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT | glow::TEXTURE_UPDATE_BARRIER_BIT)
        };
        watcher(&Dispatch { gpu: self, program, groups: groups()? })
    }

    /// Some words of a buffer, through a staging buffer.
    pub(super) fn peek(&self, buffer: glow::Buffer, offset: i32, words: usize) -> Result<Vec<u32>> {
        let (gl, mut values) = (self.gl(), zeros(words)?);
        let (read, write, bytes) =
            (glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER, 4 * words as i32);
        // SAFETY: the context is current, and glow takes the size from the slice.
        unsafe {
            let staging = gl.create_buffer().map_err(Error::no_opengl)?;
            gl.bind_buffer(read, Some(buffer));
            gl.bind_buffer(write, Some(staging));
            gl.buffer_data_size(write, bytes.max(1), glow::STREAM_READ);
            gl.copy_buffer_sub_data(read, write, offset, 0, bytes);
            gl.get_buffer_sub_data(write, 0, bytemuck::cast_slice_mut(&mut values));
            gl.delete_buffer(staging);
        }
        Ok(values)
    }
}

fn zeros(words: usize) -> Result<Vec<u32>> {
    let words = Some(words).filter(|&words| words <= i32::MAX as usize / 4);
    let zeros = words.and_then(|words| bytemuck::try_zeroed_vec(words).ok());
    zeros.ok_or_else(|| {
        Error::bad_input("a buffer or an image is too large for the sanitizer to copy")
    })
}

/// A buffer, or a texture with its target.
#[derive(Clone, Copy, PartialEq)]
enum Object {
    Buffer(glow::Buffer),
    Texture(glow::Texture, u32),
}

impl Dispatch<'_> {
    /// Its syntax tree, or else its source and why that could not be parsed.
    pub(crate) fn shader(&self) -> std::result::Result<&Arc<Module>, (&Source, &Error)> {
        let stage = &self.program.stages[0];
        stage.module.as_ref().map_err(|reason| (stage.source.original(), reason))
    }

    pub(crate) fn group_count(&self) -> u64 {
        self.groups.as_u64vec3().element_product()
    }

    pub(crate) fn snapshot(&self, module: &Arc<Module>) -> Result<Snapshot> {
        let mut snapshot = Snapshot {
            module: module.clone(),
            groups: self.groups,
            uniforms: self.program.uniforms.iter().flat_map(|it| self.uniform(it)).collect(),
            memories: Vec::new(),
            bindings: HashMap::new(),
            counters: HashMap::new(),
            members: self.program.blocks.iter().flat_map(member_offsets).collect(),
        };
        let (accesses, mut objects) = (module.accesses(), Vec::new());
        for (name, slot) in self.program.slots() {
            let Some((variable, declared)) = module.global(&name) else { continue };
            let Some(object) = self.bound(slot, declared.ty.opaque()) else { continue };
            let index = objects.iter().position(|it| *it == object).unwrap_or(objects.len());
            if index == objects.len() {
                objects.push(object);
                snapshot.memories.push(self.describe(object, variable)?);
            }
            let is_counter = matches!(slot, Slot::AtomicCounters(_));
            let does = |test: fn(Action) -> bool| {
                is_counter || accesses.iter().any(|it| it.variable == variable && test(it.action))
            };
            let memory = &mut snapshot.memories[index];
            if does(Action::loads) && memory.words.is_empty() {
                memory.words = self.contents(object, memory)?;
            }
            memory.is_stored_to |= does(Action::stores);
            let qualifiers =
                declared.ty.fields().iter().map(|it| &it.qualifiers).chain([&declared.qualifiers]);
            memory.is_coherent |=
                qualifiers.into_iter().any(|it| it.has("coherent") || it.has("volatile"));
            let counters =
                self.program.blocks.iter().filter(|block| is_counter && block.slot == slot);
            for counter in counters.flat_map(|block| &block.members) {
                let offsets =
                    (0..).map(|nth| (index, (counter.offset + nth * counter.array_stride) / 4));
                snapshot.counters.extend(element_names(counter).zip(offsets));
            }
            snapshot.bindings.insert(name, index);
        }
        self.gpu.check_errors().map(|()| snapshot)
    }

    fn uniform<'a>(&'a self, uniform: &'a Variable) -> impl Iterator<Item = (String, Vec<f64>)> {
        let (gl, get) = (self.gpu.gl(), self.gpu.0.entry_points.get_uniform_dv);
        element_names(uniform).zip(uniform.location.into_iter().flat_map(|first| first..)).map(
            move |(name, location)| {
                let mut values = [0.0; 16];
                // SAFETY: the context is current, and no uniform has more than 16 components.
                unsafe {
                    get(
                        gl.get_parameter_i32(glow::CURRENT_PROGRAM) as u32,
                        location as i32,
                        values.as_mut_ptr(),
                    )
                };
                (name, values.to_vec())
            },
        )
    }

    /// What is bound to a slot, as the driver has it.
    fn bound(&self, slot: Slot, opaque: Option<Opaque>) -> Option<Object> {
        let gl = self.gpu.gl();
        let target = opaque.filter(|it| it.kind != OpaqueKind::AtomicCounter).map(texture_target);
        // SAFETY: the context is current, and each of these queries has one value.
        let name = unsafe {
            match slot {
                Slot::StorageBlock(index) => {
                    gl.get_parameter_indexed_i32(glow::SHADER_STORAGE_BUFFER_BINDING, index)
                }
                Slot::UniformBlock(index) => {
                    gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_BINDING, index)
                }
                Slot::AtomicCounters(index) => {
                    gl.get_parameter_indexed_i32(glow::ATOMIC_COUNTER_BUFFER_BINDING, index)
                }
                Slot::Image(unit) => gl.get_parameter_indexed_i32(glow::IMAGE_BINDING_NAME, unit),
                Slot::Sampler(unit) => {
                    gl.active_texture(glow::TEXTURE0 + unit);
                    gl.get_parameter_i32(target?.1)
                }
            }
        };
        let name = NonZeroU32::new(name as u32)?;
        Some(target.map_or(Object::Buffer(glow::NativeBuffer(name)), |(target, _)| {
            Object::Texture(glow::NativeTexture(name), target)
        }))
    }

    /// Everything about a memory but its contents. A texture is left bound to the spare unit.
    fn describe(&self, object: Object, variable: VariableId) -> Result<Memory> {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and each of these queries has one value.
        let (len, texture) = unsafe {
            match object {
                Object::Buffer(buffer) => (self.gpu.bytes_of(buffer) / 4, None),
                Object::Texture(texture, target) => {
                    gl.active_texture(SPARE_UNIT);
                    gl.bind_texture(target, Some(texture));
                    let faces = faces(target);
                    let level =
                        |name: u32| gl.get_tex_level_parameter_i32(faces.start, 0, name) as u32;
                    let mut size = UVec3::from(
                        [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT, glow::TEXTURE_DEPTH].map(level),
                    );
                    size.z *= faces.len() as u32;
                    let format = Format::ALL
                        .iter()
                        .find(|format| format.id == level(glow::TEXTURE_INTERNAL_FORMAT));
                    let parameter = |name: u32| gl.get_tex_parameter_i32(target, name) as u32;
                    let wrap = [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R]
                        .map(|axis| match parameter(axis) {
                            glow::REPEAT => Wrap::Repeat,
                            glow::MIRRORED_REPEAT => Wrap::Mirror,
                            _ => Wrap::Clamp,
                        });
                    let is_linear = parameter(glow::TEXTURE_MAG_FILTER) == glow::LINEAR;
                    let state = TextureState {
                        size,
                        format: *format.unwrap_or(&Format::RGBA32F),
                        wrap,
                        is_linear,
                    };
                    (4 * size.as_usizevec3().element_product(), Some(state))
                }
            }
        };
        if len > i32::MAX as usize {
            return Err(Error::bad_input("an image is too large for the sanitizer"));
        }
        Ok(Memory {
            len,
            words: Vec::new(),
            texture,
            variable,
            is_stored_to: false,
            is_coherent: false,
        })
    }

    fn contents(&self, object: Object, memory: &Memory) -> Result<Vec<u32>> {
        let (texture, target) = match object {
            Object::Buffer(buffer) => return self.gpu.peek(buffer, 0, memory.len),
            Object::Texture(texture, target) => (texture, target),
        };
        let (layout, channel) = match memory.texture.map(|it| it.format.scalar) {
            Some(Scalar::Int) => (glow::RGBA_INTEGER, glow::INT),
            Some(Scalar::Uint) => (glow::RGBA_INTEGER, glow::UNSIGNED_INT),
            _ => (glow::RGBA, glow::FLOAT),
        };
        let (gl, mut words) = (self.gpu.gl(), zeros(memory.len)?);
        for (face, part) in
            faces(target).zip(words.chunks_mut((memory.len / faces(target).len()).max(1)))
        {
            // SAFETY: the context is current and no pack buffer is bound. The driver has just given
            // the size of this level, and rows of 16-byte texels have no padding.
            unsafe {
                // NVIDIA's driver 580 can crash on reading a texture that is bound for a dispatch
                // which is still to come. An empty dispatch makes it apply the bindings.
                gl.dispatch_compute(0, 0, 0);
                gl.active_texture(SPARE_UNIT);
                gl.bind_texture(target, Some(texture));
                gl.get_tex_image(
                    face,
                    0,
                    layout,
                    channel,
                    PixelPackData::Slice(Some(bytemuck::cast_slice_mut(part))),
                );
            }
        }
        Ok(words)
    }
}

/// The targets through which a texture is read: a cube's go face by face.
fn faces(target: u32) -> std::ops::Range<u32> {
    let first = glow::TEXTURE_CUBE_MAP_POSITIVE_X;
    if target == glow::TEXTURE_CUBE_MAP { first..first + 6 } else { target..target + 1 }
}

/// The target, and the query for what is bound to it.
fn texture_target(opaque: Opaque) -> (u32, u32) {
    match (opaque.shape, opaque.is_array) {
        (Shape::Line | Shape::Buffer, false) => (glow::TEXTURE_1D, glow::TEXTURE_BINDING_1D),
        (Shape::Line | Shape::Buffer, true) => {
            (glow::TEXTURE_1D_ARRAY, glow::TEXTURE_BINDING_1D_ARRAY)
        }
        (Shape::Plane | Shape::Multisample, false) => (glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D),
        (Shape::Plane | Shape::Multisample, true) => {
            (glow::TEXTURE_2D_ARRAY, glow::TEXTURE_BINDING_2D_ARRAY)
        }
        (Shape::Rectangle, _) => (glow::TEXTURE_RECTANGLE, glow::TEXTURE_BINDING_RECTANGLE),
        (Shape::Volume, _) => (glow::TEXTURE_3D, glow::TEXTURE_BINDING_3D),
        (Shape::Cube, false) => (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP),
        (Shape::Cube, true) => (glow::TEXTURE_CUBE_MAP_ARRAY, glow::TEXTURE_BINDING_CUBE_MAP_ARRAY),
    }
}

/// `weights[0]`, `weights[1]` and so on, or the one name of what is no array.
fn element_names(variable: &Variable) -> impl Iterator<Item = String> {
    let array = variable.name.strip_suffix("[0]");
    (0..variable.array_len.max(1))
        .map(move |nth| array.map_or(variable.name.clone(), |array| format!("{array}[{nth}]")))
}

fn member_offsets(block: &Block) -> impl Iterator<Item = (String, (usize, usize))> {
    let block_name = block.name.split('[').next().unwrap_or_default();
    // Members are in order of offset, so going backwards leaves the first part of each.
    block.members.iter().rev().map(move |member| {
        let is_plain_array = member.name.ends_with(&format!("{}[0]", block.field_name(member)));
        let stride = if is_plain_array { member.array_stride } else { member.top_level_stride };
        (format!("{block_name}.{}", block.field_name(member)), (member.offset, stride))
    })
}
