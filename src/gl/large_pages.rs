//! A fast path for very large buffers on NVIDIA cards under Linux.
//!
//! Once a kernel ranges over some hundreds of megabytes of ordinary GL buffers, it spends half its
//! time translating addresses. The same driver maps what its CUDA library allocates in 2 MiB
//! pages, and `GL_EXT_memory_object_fd` makes a GL buffer of that. Only the allocator is used:
//! no toolkit, no CUDA context, no kernel. docs/performance.md has the measurements.

use std::ffi::c_void;
use std::sync::OnceLock;

use glow::HasContext;
use libloading::Library;

use super::Gpu;
use super::entry_points::{Loader, find};
use crate::{Error, Result};

/// Smaller buffers gain nothing, and should not pay for loading a library.
const SMALLEST_BYTES: usize = 128 << 20;
const PAGE_BYTES: usize = 2 << 20;

const HANDLE_TYPE_OPAQUE_FD: u32 = 0x9586;
const DEVICE_UUID: u32 = 0x9597;

/// The functions of `GL_EXT_memory_object_fd`, which glow lacks.
pub(super) struct MemoryObjects {
    get_bytes: unsafe extern "system" fn(u32, u32, *mut [u8; 16]),
    create: unsafe extern "system" fn(i32, *mut u32),
    import_fd: unsafe extern "system" fn(u32, u64, u32, i32),
    buffer_storage: unsafe extern "system" fn(u32, isize, u32, u64),
    delete: unsafe extern "system" fn(i32, *const u32),
}

impl MemoryObjects {
    pub(super) fn load(loader: Loader<'_>) -> Option<Self> {
        // SAFETY: the fields' signatures are the extension's.
        unsafe {
            Some(Self {
                get_bytes: find(loader, c"glGetUnsignedBytei_vEXT")?,
                create: find(loader, c"glCreateMemoryObjectsEXT")?,
                import_fd: find(loader, c"glImportMemoryFdEXT")?,
                buffer_storage: find(loader, c"glBufferStorageMemEXT")?,
                delete: find(loader, c"glDeleteMemoryObjectsEXT")?,
            })
        }
    }
}

impl Gpu {
    /// Whether very large buffers get large pages. The first call may load the driver's library.
    pub(crate) fn has_large_pages(&self) -> bool {
        self.large_page_source().is_some()
    }

    /// A new buffer of at least `bytes` in large pages, if that is possible and worth while.
    pub(super) fn buffer_in_large_pages(&self, bytes: usize) -> Result<Option<glow::Buffer>> {
        if bytes < SMALLEST_BYTES {
            return Ok(None);
        }
        // A refusal below is passed over, and must not take an earlier command's error with it.
        self.check_errors()?;
        let Some((functions, driver, device)) = self.large_page_source() else { return Ok(None) };
        // The buffer takes all of its last page. Otherwise NVIDIA's driver now and then maps
        // nothing, with no error: every store is lost, and every load gives zero.
        let whole_pages = bytes.next_multiple_of(PAGE_BYTES);
        let Some(descriptor) = allocate(driver, device, whole_pages) else { return Ok(None) };
        let (gl, target) = (self.gl(), glow::COPY_WRITE_BUFFER);
        let mut memory = 0;
        // SAFETY: the context is current and has the extension. GL takes the descriptor over only
        // if the import succeeds, and the buffer keeps the memory alive once its name is deleted.
        unsafe {
            (functions.create)(1, &mut memory);
            (functions.import_fd)(memory, whole_pages as u64, HANDLE_TYPE_OPAQUE_FD, descriptor);
            if self.check_errors().is_err() {
                // Left open, it would hold the memory that the ordinary buffer is about to need.
                #[cfg(unix)]
                drop(<std::os::fd::OwnedFd as std::os::fd::FromRawFd>::from_raw_fd(descriptor));
                (functions.delete)(1, &memory);
                return Ok(None);
            }
            let buffer = gl.create_buffer().map_err(Error::no_opengl)?;
            gl.bind_buffer(target, Some(buffer));
            (functions.buffer_storage)(target, whole_pages as isize, memory, 0);
            (functions.delete)(1, &memory);
            if !self.keeps_a_word(buffer) {
                gl.delete_buffer(buffer);
                return Ok(None);
            }
            Ok(Some(buffer))
        }
    }

    /// Whether a word that is stored in `buffer` comes back, with no error since the import.
    fn keeps_a_word(&self, buffer: glow::Buffer) -> bool {
        const WORD: u32 = 0x600d_da7a;
        let stored = self.upload_by_copying(buffer, 0, &WORD.to_ne_bytes(), size_of::<u32>());
        let loaded = stored.and_then(|()| self.peek(buffer, 0, 1));
        self.check_errors().is_ok() && loaded.is_ok_and(|words| words == [WORD])
    }

    /// `glBindBufferBase`, without the padding of a last large page, which `length()` would count.
    pub(super) fn bind_bytes(&self, target: u32, index: u32, buffer: glow::Buffer, bytes: usize) {
        // SAFETY: the context is current, and the driver checks the range.
        unsafe {
            if bytes < SMALLEST_BYTES {
                self.gl().bind_buffer_base(target, index, Some(buffer));
            } else {
                self.gl().bind_buffer_range(target, index, Some(buffer), 0, bytes as i32);
            }
        }
    }

    /// Whether a buffer of this size has been offered large pages.
    pub(super) fn may_be_in_large_pages(&self, bytes: usize) -> bool {
        bytes >= SMALLEST_BYTES && self.has_large_pages()
    }

    /// An upload that the GPU itself makes, by copying from ordinary buffers of `piece` bytes.
    /// Imported storage is not promised to take `glBufferSubData`.
    pub(super) fn upload_by_copying(
        &self,
        buffer: glow::Buffer,
        offset: i32,
        bytes: &[u8],
        piece: usize,
    ) -> Result<()> {
        let (gl, from, to) = (self.gl(), glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER);
        for (index, part) in bytes.chunks(piece).enumerate() {
            // SAFETY: the context is current, glow takes the size from the slice, and the driver
            // refuses a range that is outside the buffer.
            unsafe {
                let staging = gl.create_buffer().map_err(Error::no_opengl)?;
                gl.bind_buffer(from, Some(staging));
                gl.buffer_data_u8_slice(from, part, glow::STREAM_DRAW);
                gl.bind_buffer(to, Some(buffer));
                gl.copy_buffer_sub_data(
                    from,
                    to,
                    0,
                    offset + (index * piece) as i32,
                    part.len() as i32,
                );
                gl.delete_buffer(staging);
            }
        }
        self.check_errors()
    }

    fn large_page_source(&self) -> Option<(&MemoryObjects, &'static Library, i32)> {
        let applies = self.has_nvidia_driver() && self.has_extension("GL_EXT_memory_object_fd");
        let functions = self.0.memory_objects.as_ref().filter(|_| applies)?;
        let mut uuid = [0; 16];
        // SAFETY: the context is current and has the extension, and a UUID has 16 bytes.
        unsafe { (functions.get_bytes)(DEVICE_UUID, 0, &mut uuid) };
        let driver = driver()?;
        Some((functions, driver, device_with(driver, uuid)?))
    }
}

/// Calls a function of the driver's library, and gives `None` if it is missing or fails.
macro_rules! call {
    ($driver:expr, $name:literal($($value:expr => $type:ty),*)) => {
        $driver
            .get::<unsafe extern "C" fn($($type),*) -> i32>($name.as_bytes())
            .ok()
            .and_then(|function| (function($($value),*) == 0).then_some(()))
    };
}

fn driver() -> Option<&'static Library> {
    static DRIVER: OnceLock<Option<Library>> = OnceLock::new();
    // SAFETY: this is the driver's own library, and the signature is that of cuda.h.
    let load = || unsafe {
        let driver = Library::new("libcuda.so.1").ok()?;
        call!(driver, "cuInit"(0 => u32))?;
        Some(driver)
    };
    DRIVER.get_or_init(load).as_ref()
}

fn device_with(driver: &Library, wanted: [u8; 16]) -> Option<i32> {
    for device in 0.. {
        let mut uuid = [0; 16];
        // SAFETY: the signature is that of cuda.h. Past the last device the call fails.
        unsafe { call!(driver, "cuDeviceGetUuid"(&mut uuid => *mut [u8; 16], device => i32)) }?;
        if uuid == wanted {
            return Some(device);
        }
    }
    None
}

/// `CUmemAllocationProp`.
#[repr(C)]
struct Request {
    kind: i32,
    handle_kind: i32,
    location_kind: i32,
    device: i32,
    windows_only: *const c_void,
    flags: [u8; 8],
}

/// Returns a file descriptor that owns `bytes` of the device's memory.
fn allocate(driver: &Library, device: i32, bytes: usize) -> Option<i32> {
    const PINNED: i32 = 1;
    const FILE_DESCRIPTOR: i32 = 1;
    const ON_DEVICE: i32 = 1;
    let request = Request {
        kind: PINNED,
        handle_kind: FILE_DESCRIPTOR,
        location_kind: ON_DEVICE,
        device,
        windows_only: std::ptr::null(),
        flags: [0; 8],
    };
    let (mut handle, mut descriptor) = (0, -1);
    // SAFETY: the signatures are those of cuda.h, and the pointers outlive the calls.
    unsafe {
        call!(driver, "cuMemCreate"(
            &mut handle => *mut u64, bytes => usize, &request => *const Request, 0 => u64
        ))?;
        let exported = call!(driver, "cuMemExportToShareableHandle"(
            &mut descriptor => *mut i32, handle => u64, FILE_DESCRIPTOR => i32, 0 => u64
        ));
        call!(driver, "cuMemRelease"(handle => u64));
        exported.map(|()| descriptor)
    }
}

#[cfg(test)]
mod tests {
    use crate::gl::{Buffer, Gpu};

    #[test]
    fn an_upload_by_copying_puts_each_piece_in_its_place() {
        let gpu = Gpu::headless().unwrap();
        let buffer = Buffer::<u8>::new(&gpu, "pieces", 10).unwrap();
        gpu.upload_by_copying(buffer.id, 2, &[1, 2, 3, 4, 5, 6, 7], 3).unwrap();
        assert_eq!(gpu.get_buffer_data(&buffer).unwrap(), [0, 0, 1, 2, 3, 4, 5, 6, 7, 0]);
    }
}
