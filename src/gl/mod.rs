//! A thin, safe layer over OpenGL 4.3: the only `unsafe` and the only GL in the crate.
//!
//! A wrapper keeps its GL name and does that one thing. None slips in a barrier: the barrier
//! checker watches every command and reports the bit that is missing.
//!
//! A program that opens its own [`Gpu::headless`] gets each such report on standard error.
//!
//! Every `unsafe` block here leans on one invariant, *the context is current*: a thread has at
//! most one context, made current when it is created; [`Gpu`] cannot leave that thread; and each
//! object holds a [`Gpu`], which keeps the context alive.
//!
//! Where the driver is handed a pointer, two more hold. No pixel buffer stays bound and no
//! pixel-store setting but the alignment is ever changed, so a transfer moves exactly the texels
//! that it names. And no length that OpenGL takes as an `int` reaches 2 GiB, where it would turn
//! negative.
//!
//! What a shader does is beyond these promises, and so are the counts that it stores for an
//! indirect command. The context is a robust one if the driver has that, but an index outside a
//! shader's own arrays is as undefined as GLSL says.
#![allow(unsafe_code)]

mod bands;
mod barrier;
mod buffer;
mod checker;
mod commands;
mod debug;
mod depth;
mod device;
mod download;
mod draw;
mod draw_state;
mod entry_points;
mod format;
mod framebuffer;
mod gpu;
mod guarantees;
mod inventory;
mod large_pages;
mod limits;
mod loop_cap;
mod mesa_barrier;
mod minimum;
mod program;
mod quad;
mod rasteriser;
pub(crate) mod reflection;
mod relink;
mod reset;
pub(crate) mod rules;
mod screen;
mod snapshot;
mod stage;
mod texture;
mod timer;
mod trace;
mod uniform;
mod watcher;

pub(crate) use bands::Band;
pub use barrier::Barrier;
pub(crate) use barrier::BarrierSite;
pub use buffer::Buffer;
pub(crate) use checker::Hazard;
pub(crate) use depth::DepthTarget;
pub(crate) use device::list_devices;
pub(crate) use download::Download;
pub use download::Fence;
pub use draw::VertexArray;
pub use draw_state::{Blend, Primitive};
pub use format::{Channel, Format};
pub(crate) use framebuffer::{Capture, Framebuffer, Pixels};
pub use gpu::Gpu;
pub(crate) use gpu::GpuOptions;
pub(crate) use inventory::{Handle, Live};
pub use limits::Limits;
pub(crate) use program::StageKind;
pub use program::{Extent, Program};
pub use quad::Quad;
pub(crate) use rasteriser::{AttributeFormat, Counts, DepthBuffer, DrawCall, Rasteriser};
pub(crate) use relink::Programs;
#[cfg(target_os = "linux")]
pub(crate) use screen::has_library;
pub(crate) use screen::{EguiInput, Overlay, Screen};
pub(crate) use snapshot::{Memory, Snapshot, TextureState};
pub use texture::Texture;
pub(crate) use texture::{Filter, Wrap};
pub use timer::Pass;
pub(crate) use timer::PassTime;
pub(crate) use trace::Call;
pub use uniform::Uniform;
pub(crate) use watcher::Dispatch;

pub use crate::glsl::{Access, Shader};

/// The line of Rust that issued a command.
pub(crate) type Site = &'static std::panic::Location<'static>;

#[cfg(test)]
mod soundness;
#[cfg(test)]
mod tests;
