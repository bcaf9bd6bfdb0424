//! Memory on a device.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::device::Handle;
use super::driver::{Memory, Object};
use super::{Device, Format};
use crate::base::{Error, Loc, Result};

/// An array on a device, for a kernel's global or constant pointer. It keeps its contents between launches.
#[derive(Debug)]
pub struct Buffer<T> {
    pub(super) handle: Handle,
    len: usize,
    element: PhantomData<T>,
}

impl Device {
    /// A buffer that holds a copy of `contents`.
    ///
    /// # Errors
    /// If the device has no room for it.
    pub fn buffer<T: Pod>(&self, contents: &[T]) -> Result<Buffer<T>> {
        let buffer = self.allocate(contents.len(), Memory::Device)?;
        buffer.write(0, contents).map(|()| buffer)
    }

    /// A buffer of `len` zeros.
    ///
    /// # Errors
    /// If the device has no room for it.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = self.allocate(len, Memory::Device)?;
        let cleared = self.driver().clear_buffer(buffer.handle.number);
        cleared.map(|()| buffer)
    }

    pub(super) fn allocate<T>(&self, len: usize, memory: Memory) -> Result<Buffer<T>> {
        let number = self.driver().create_buffer(len.saturating_mul(size_of::<T>()), memory)?;
        Ok(Buffer { handle: self.adopt(Object::Buffer, number), len, element: PhantomData })
    }
}

impl<T: Pod> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no element.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A copy of the contents.
    ///
    /// # Errors
    /// If the driver fails, or the host has no room.
    pub fn read(&self) -> Result<Vec<T>> {
        let mut contents = zeroed(self.len)?;
        self.read_into(0, &mut contents).map(|()| contents)
    }

    /// Fills `part` with the elements from `start` on.
    ///
    /// # Errors
    /// If the buffer ends before that, or the driver fails.
    pub fn read_into(&self, start: usize, part: &mut [T]) -> Result<()> {
        let offset = self.offset(start, part.len())?;
        self.handle.device.driver().read_buffer(self.handle.number, offset, bytemuck::cast_slice_mut(part))
    }

    /// Copies `part` to the elements from `start` on.
    ///
    /// # Errors
    /// If the buffer ends before that, or the driver fails.
    pub fn write(&self, start: usize, part: &[T]) -> Result<()> {
        let offset = self.offset(start, part.len())?;
        self.handle.device.driver().write_buffer(self.handle.number, offset, bytemuck::cast_slice(part))
    }

    /// Where kernels find the first element, to store in another buffer or in a value. It holds until the drop.
    ///
    /// # Errors
    /// If the device lacks `bufferDeviceAddress` on Vulkan, or shared virtual memory on OpenCL.
    pub fn address(&self) -> Result<u64> {
        self.handle.device.driver().buffer_address(self.handle.number)
    }

    /// The buffer as an `image1d_buffer_t`, or as a shader's texel buffer.
    pub fn texels(&self, format: Format) -> Texels<'_> {
        Texels { buffer: &self.handle, format, count: self.len * size_of::<T>() / format.size() }
    }

    fn offset(&self, start: usize, count: usize) -> Result<usize> {
        if start.checked_add(count).is_none_or(|end| end > self.len) {
            return Err(Error::usage(format!("a buffer of {} elements has no {count} from {start} on", self.len)));
        }
        Ok(start * size_of::<T>())
    }
}

/// A [`Buffer`] that a kernel reads and writes as an image of one dimension.
#[derive(Clone, Copy, Debug)]
pub struct Texels<'a> {
    pub(super) buffer: &'a Handle,
    pub(super) format: Format,
    pub(super) count: usize,
}

pub(super) fn zeroed<T: Pod>(len: usize) -> Result<Vec<T>> {
    let no_room = |()| Error::limit(Loc::UNKNOWN, format!("the host has no room for {len} elements"));
    bytemuck::allocation::try_zeroed_vec(len).map_err(no_room)
}
