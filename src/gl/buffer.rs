//! Typed buffers: creation, upload, clear and copy.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::{Rc, Weak};

use bytemuck::Pod;
use glow::HasContext;

use super::checker::{Effect, History, Use};
use super::inventory::{Allocation, Object};
use super::{Barrier, Gpu};
use crate::{Error, Result};

/// An array of `T` in GPU memory, which shaders see as a storage block (an SSBO).
///
/// `T` must have the layout that GLSL gives the element: in `std430` a `vec3` takes 16 bytes.
pub struct Buffer<T> {
    pub(super) gpu: Gpu,
    pub(super) id: glow::Buffer,
    pub(super) history: Rc<History>,
    len: usize,
    /// Whether it was cleared since the last upload.
    was_cleared: Cell<bool>,
    /// The source and the time of the last copy into it, which is over once this is read back.
    pub(super) last_copy: Cell<Option<(Weak<History>, u64)>>,
    element: PhantomData<T>,
    allocation: Rc<Allocation>,
}

impl<T: Pod> Buffer<T> {
    /// A buffer of `len` zeroed elements. Traces and hazard reports call it `label`.
    #[track_caller]
    pub fn new(gpu: &Gpu, label: &str, len: usize) -> Result<Self> {
        let buffer = Self::allocate(gpu, label, len, glow::DYNAMIC_COPY)?;
        gpu.clear_buffer_data(&buffer);
        Ok(buffer)
    }

    /// A buffer that holds a copy of `values`.
    #[track_caller]
    pub fn from_slice(gpu: &Gpu, label: &str, values: &[T]) -> Result<Self> {
        let buffer = Self::allocate(gpu, label, values.len(), glow::DYNAMIC_COPY)?;
        gpu.buffer_sub_data(&buffer, 0, values)?;
        Ok(buffer)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Another handle on the same memory.
    pub(crate) fn as_bytes(&self) -> Buffer<u8> {
        Buffer::handle_on(self.allocation.clone(), self.id, self.bytes())
    }

    pub(super) fn handle_on(allocation: Rc<Allocation>, id: glow::Buffer, len: usize) -> Self {
        Self {
            gpu: allocation.gpu.clone(),
            id,
            history: allocation.history.clone(),
            len,
            was_cleared: Cell::new(false),
            last_copy: Cell::new(None),
            element: PhantomData,
            allocation,
        }
    }

    pub(super) fn allocate(gpu: &Gpu, label: &str, len: usize, usage: u32) -> Result<Self> {
        let most = gpu.limits().storage_block_len::<T>();
        if len > most {
            return Err(Error::bad_input(format!(
                "`{label}` needs {len} elements, and a storage block on this device holds {most}"
            )));
        }
        let (bytes, is_staging) = (len * size_of::<T>(), usage == glow::STREAM_READ);
        let in_large_pages = if is_staging { None } else { gpu.buffer_in_large_pages(bytes)? };
        let id = match in_large_pages {
            Some(id) => id,
            // SAFETY: the context is current, and no data is passed. The block limit is below 2 GiB.
            None => unsafe {
                let id = gpu.gl().create_buffer().map_err(Error::no_opengl)?;
                gpu.gl().bind_buffer(glow::COPY_WRITE_BUFFER, Some(id));
                // An empty buffer still has to be bindable.
                gpu.gl().buffer_data_size(glow::COPY_WRITE_BUFFER, bytes.max(1) as i32, usage);
                id
            },
        };
        let buffer =
            Self::handle_on(gpu.own(label, Object::Buffer { id, bytes, is_staging }), id, len);
        gpu.check_errors().map_err(|error| error.at(format!("cannot allocate `{label}`")))?;
        Ok(buffer)
    }

    /// The offset and the size in bytes of `count` elements from `first`, if they are all inside.
    pub(super) fn byte_range(&self, first: usize, count: usize) -> Result<(i32, i32)> {
        if first.checked_add(count).is_none_or(|end| end > self.len) {
            return Err(Error::check_failed(format!(
                "{count} elements from index {first} do not fit in `{}`, which has {}",
                self.history.label, self.len
            )));
        }
        Ok(((first * size_of::<T>()) as i32, (count * size_of::<T>()) as i32))
    }

    pub(super) fn used(&self, bit: Barrier, effect: Effect) -> Use<'_> {
        Use { history: &self.history, bit, effect }
    }

    fn overwritten(&self, count: usize) -> Use<'_> {
        let effect = if count == self.len { Effect::Replace } else { Effect::Ordered };
        self.used(Barrier::BUFFER_UPDATE, effect)
    }
}

impl<T> Buffer<T> {
    fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }
}

impl Gpu {
    /// `glBufferSubData`: uploads `values` to the elements from `first` on.
    #[track_caller]
    pub fn buffer_sub_data<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        first: usize,
        values: &[T],
    ) -> Result<()> {
        let (offset, size) = buffer.byte_range(first, values.len())?;
        self.check([buffer.overwritten(values.len())]);
        // NVIDIA's driver can let a large upload overtake a clear, which then wipes it out.
        if buffer.was_cleared.take() {
            self.finish_untracked();
        }
        self.trace(|| format!("glBufferSubData({}, {offset}, {size}, data)", buffer.history.label));
        let bytes: &[u8] = bytemuck::cast_slice(values);
        if self.may_be_in_large_pages(buffer.bytes()) {
            return self.upload_by_copying(buffer.id, offset, bytes, 32 << 20);
        }
        // SAFETY: the context is current, and glow takes the size from the slice.
        unsafe {
            self.gl().bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer.id));
            self.gl().buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset, bytes);
        }
        Ok(())
    }

    /// `glClearBufferData`: sets every byte to zero.
    #[track_caller]
    pub fn clear_buffer_data<T: Pod>(&self, buffer: &Buffer<T>) {
        self.check([buffer.overwritten(buffer.len)]);
        self.trace(|| format!("glClearBufferData({}, 0)", buffer.history.label));
        buffer.was_cleared.set(true);
        let in_words = buffer.bytes().max(1).is_multiple_of(4);
        let unit = if in_words { glow::R32UI } else { glow::R8UI };
        // SAFETY: the context is current, and null data means zeros.
        unsafe {
            self.gl().bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer.id));
            let (target, zeros) = (glow::COPY_WRITE_BUFFER, std::ptr::null());
            let clear = self.0.entry_points.clear_buffer_data;
            clear(target, unit, glow::RED_INTEGER, glow::UNSIGNED_INT, zeros);
        }
    }

    /// `glCopyBufferSubData`: copies `from[range]` to the elements of `to` from `first` on.
    #[track_caller]
    pub fn copy_buffer_sub_data<T: Pod>(
        &self,
        from: &Buffer<T>,
        range: Range<usize>,
        to: &Buffer<T>,
        first: usize,
    ) -> Result<()> {
        let (read_offset, size) = from.byte_range(range.start, range.len())?;
        let (write_offset, _) = to.byte_range(first, range.len())?;
        let source = from.used(Barrier::BUFFER_UPDATE, Effect::CopyFrom);
        self.check([source, to.overwritten(range.len())]);
        to.last_copy
            .set(Some((Rc::downgrade(&from.history), self.0.checker.borrow().timeline.now())));
        self.trace(|| {
            let (from, to) = (&from.history.label, &to.history.label);
            format!("glCopyBufferSubData({from}, {to}, {read_offset}, {write_offset}, {size})")
        });
        let (read, write) = (glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER);
        // SAFETY: the context is current, and both ranges were checked.
        unsafe {
            self.gl().bind_buffer(read, Some(from.id));
            self.gl().bind_buffer(write, Some(to.id));
            self.gl().copy_buffer_sub_data(read, write, read_offset, write_offset, size);
        }
        Ok(())
    }
}
