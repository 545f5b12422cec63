//! Every buffer and texture that is alive, with the declaration that shaders use for it.
//!
//! This is how the window can look inside any demo, with no code for that in the demo.

use std::rc::{Rc, Weak};

use glam::UVec3;
use glow::HasContext;

use super::checker::History;
use super::reflection::{Block, Reference, Reflection};
use super::{Buffer, Format, Gpu, Texture};

/// The owner of a GL object, which is deleted when the last handle on it is dropped.
pub(super) struct Allocation {
    pub(super) gpu: Gpu,
    pub(super) history: Rc<History>,
    pub(super) object: Object,
}

#[derive(Clone, Copy)]
pub(super) enum Object {
    Buffer { id: glow::Buffer, bytes: usize, is_staging: bool },
    Texture { id: glow::Texture, target: u32, format: Format, extent: UVec3 },
}

impl Object {
    fn bytes(self) -> usize {
        match self {
            Self::Buffer { bytes, .. } => bytes,
            Self::Texture { format, extent, .. } => {
                extent.as_usizevec3().element_product() * format.texel_bytes
            }
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns this name.
        unsafe {
            match self.object {
                Object::Buffer { id, .. } => self.gpu.gl().delete_buffer(id),
                Object::Texture { id, .. } => self.gpu.gl().delete_texture(id),
            }
        }
    }
}

pub(super) struct Entry {
    allocation: Weak<Allocation>,
    /// Identifies it in a binding.
    history: Weak<History>,
    shaders: Vec<String>,
    /// Shaders may declare one buffer in different ways. This is the most informative so far.
    block: Option<Block>,
}

/// A live buffer or texture. It is kept alive for as long as this is held.
pub(crate) struct Live {
    pub(crate) label: String,
    /// The file names of the programs that have used it.
    pub(crate) shaders: Vec<String>,
    pub(crate) handle: Handle,
}

pub(crate) enum Handle {
    /// With its declaration, once a shader has used it.
    Buffer(Buffer<u8>, Option<Block>),
    Texture(Texture),
}

impl Gpu {
    /// Takes ownership of a new object.
    pub(super) fn own(&self, label: &str, object: Object) -> Rc<Allocation> {
        let history = Rc::new(History::new(label));
        let allocation = Rc::new(Allocation { gpu: self.clone(), history, object });
        let mut entries = self.0.inventory.borrow_mut();
        entries.retain(|entry| entry.allocation.strong_count() > 0);
        entries.push(Entry {
            allocation: Rc::downgrade(&allocation),
            history: Rc::downgrade(&allocation.history),
            shaders: Vec::new(),
            block: None,
        });
        allocation
    }

    /// Notes that `program` reaches the resource with this `history` through `reference`.
    pub(super) fn note_use(
        &self,
        history: &Rc<History>,
        program: &Reflection,
        reference: &Reference,
    ) {
        let mut entries = self.0.inventory.borrow_mut();
        let entry = entries.iter_mut().find(|it| it.history.as_ptr() == Rc::as_ptr(history));
        let Some(entry) = entry.filter(|it| !it.shaders.contains(&program.label)) else { return };
        entry.shaders.push(program.label.clone());
        let block = program.blocks.iter().find(|block| block.slot == reference.slot);
        let rank = |block: &Block| declaration_rank(block, &history.label);
        if block.map(rank) > entry.block.as_ref().map(rank) {
            entry.block = block.cloned();
        }
    }

    /// The bytes in all live buffers and textures.
    pub(crate) fn allocated_bytes(&self) -> usize {
        let entries = self.0.inventory.borrow();
        entries.iter().filter_map(|it| it.allocation.upgrade()).map(|it| it.object.bytes()).sum()
    }

    /// The size that a live buffer was made with. The driver's may include padding.
    pub(super) fn bytes_of(&self, buffer: glow::Buffer) -> usize {
        let entries = self.0.inventory.borrow();
        let mut objects = entries.iter().filter_map(|it| Some(it.allocation.upgrade()?.object));
        let found = objects.find(|it| matches!(it, Object::Buffer { id, .. } if *id == buffer));
        found.map_or(0, Object::bytes)
    }

    /// From the oldest to the newest, without the staging buffers of read-backs.
    pub(crate) fn live_resources(&self) -> Vec<Live> {
        let mut resources = Vec::new();
        for entry in self.0.inventory.borrow().iter() {
            let Some(allocation) = entry.allocation.upgrade() else { continue };
            let label = allocation.history.label.clone();
            let handle = match allocation.object {
                Object::Buffer { is_staging: true, .. } => continue,
                Object::Buffer { id, bytes, .. } => {
                    Handle::Buffer(Buffer::handle_on(allocation, id, bytes), entry.block.clone())
                }
                Object::Texture { id, target, format, extent } => {
                    Handle::Texture(Texture::handle_on(allocation, id, target, format, extent))
                }
            };
            resources.push(Live { label, shaders: entry.shaders.clone(), handle });
        }
        resources
    }
}

/// Best is a block that calls the buffer what the host does, and next one that covers all of it.
fn declaration_rank(block: &Block, label: &str) -> (bool, bool, usize) {
    let has_the_name = block.members.iter().any(|member| block.field_name(member) == label);
    let is_endless = block.members.iter().any(|it| it.array_len == 0 || it.top_level_len == 0);
    (has_the_name, is_endless, block.members.len())
}
