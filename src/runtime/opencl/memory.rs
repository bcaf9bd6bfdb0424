//! Buffers and images.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, Device};
use opencl3::error_codes::{CL_IMAGE_FORMAT_NOT_SUPPORTED, ClError};
use opencl3::memory::{self as cl, ClMem};
use opencl3::types::{CL_BLOCKING, cl_context, cl_image_desc, cl_image_format, cl_mem};

use super::refused;
use crate::base::Result;
use crate::runtime::driver::{lacks, within};
use crate::runtime::{Extent, Format, Texels};

pub(super) struct Buffer {
    pub object: cl::Buffer<u8>,
    size: usize,
    /// What `object` lies in, once its address has been asked for.
    shared: Option<SharedMemory>,
}

struct SharedMemory {
    context: cl_context,
    pointer: *mut c_void,
}

// SAFETY: the host only hands the two pointers to the driver, whose calls may come from any thread.
unsafe impl Send for SharedMemory {}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: the queue is idle, the buffer in this memory has been released, and the context outlives buffers.
        let _ = unsafe { cl::svm_free(self.context, self.pointer) };
    }
}

impl Buffer {
    pub fn new(context: &Context, device: Device, size: usize) -> Result<Buffer> {
        within("the size of a buffer", size as u64, device.max_mem_alloc_size().map_err(refused)?)?;
        // OpenCL has no empty buffers.
        let size = size.max(1);
        // SAFETY: no host memory is named.
        let object = unsafe { cl::Buffer::create(context, cl::CL_MEM_READ_WRITE, size, null_mut()) };
        Ok(Buffer { object: object.map_err(refused)?, size, shared: None })
    }

    pub fn clear(&mut self, queue: &CommandQueue) -> Result<()> {
        // SAFETY: the driver copies the pattern before it returns.
        let filled = unsafe { queue.enqueue_fill_buffer(&mut self.object, &[0], 0, self.size, &[]) };
        filled.and_then(|event| event.wait()).map_err(refused)
    }

    pub fn write(&mut self, queue: &CommandQueue, offset: usize, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            // SAFETY: the call blocks, so `bytes` outlive it.
            unsafe { queue.enqueue_write_buffer(&mut self.object, CL_BLOCKING, offset, bytes, &[]) }
                .map_err(refused)?;
        }
        Ok(())
    }

    pub fn read(&self, queue: &CommandQueue, offset: usize, bytes: &mut [u8]) -> Result<()> {
        if !bytes.is_empty() {
            // SAFETY: the call blocks, so `bytes` outlive it.
            unsafe { queue.enqueue_read_buffer(&self.object, CL_BLOCKING, offset, bytes, &[]) }.map_err(refused)?;
        }
        Ok(())
    }

    pub fn address(&self) -> Option<*mut c_void> {
        self.shared.as_ref().map(|shared| shared.pointer)
    }

    /// Moves the contents to shared virtual memory, the only kind whose address holds between launches.
    pub fn share(&mut self, context: &Context, queue: &CommandQueue) -> Result<u64> {
        if let Some(pointer) = self.address() {
            return Ok(pointer as u64);
        } else if context.get_svm_mem_capability() & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER == 0 {
            return Err(lacks("shared virtual memory, so its buffers have no addresses"));
        }
        // SAFETY: the new buffer is as large as the memory under it and as the old one, and drops before that memory.
        unsafe {
            let pointer = cl::svm_alloc(context.get(), cl::CL_MEM_READ_WRITE, self.size, 0).map_err(refused)?;
            let shared = Some(SharedMemory { context: context.get(), pointer });
            let object = cl::Buffer::create(context, cl::CL_MEM_USE_HOST_PTR, self.size, pointer).map_err(refused)?;
            let mut moved = Buffer { object, size: self.size, shared };
            let copied = queue.enqueue_copy_buffer(&self.object, &mut moved.object, 0, 0, self.size, &[]);
            copied.and_then(|event| event.wait()).map_err(refused)?;
            *self = moved;
            Ok(pointer as u64)
        }
    }
}

pub(super) struct Image {
    pub object: cl::Image,
    /// The layers come after the other dimensions.
    region: [usize; 3],
    size: usize,
}

impl Image {
    pub fn new(context: &Context, device: Device, extent: Extent, format: Format) -> Result<Image> {
        let flat = || Ok::<_, ClError>([device.image2d_max_width()?, device.image2d_max_height()?, 1]);
        let solid = || Ok([device.image3d_max_width()?, device.image3d_max_height()?, device.image3d_max_depth()?]);
        let (ty, limits) = match (extent.dimensions, extent.layers) {
            _ if !device.image_support().map_err(refused)? => return Err(lacks("images")),
            (1, None) => (cl::CL_MEM_OBJECT_IMAGE1D, flat()),
            (1, Some(_)) => (cl::CL_MEM_OBJECT_IMAGE1D_ARRAY, flat()),
            (2, None) => (cl::CL_MEM_OBJECT_IMAGE2D, flat()),
            (2, Some(_)) => (cl::CL_MEM_OBJECT_IMAGE2D_ARRAY, flat()),
            _ => (cl::CL_MEM_OBJECT_IMAGE3D, solid()),
        };
        let layers = device.image_max_array_size().map_err(refused)?;
        extent.check(limits.map_err(refused)?.map(|limit| limit as u64), layers as u64)?;
        Image::create(context, ty, extent, format, null_mut())
    }

    pub fn of_texels(context: &Context, device: Device, buffer: &Buffer, texels: Texels) -> Result<Image> {
        let limit = device.image_max_buffer_size().map_err(refused)?.min(u32::MAX as usize);
        within("the number of texels in a buffer", texels.count as u64, limit as u64)?;
        let extent = Extent::from([texels.count as u32]);
        Image::create(context, cl::CL_MEM_OBJECT_IMAGE1D_BUFFER, extent, texels.format, buffer.object.get())
    }

    fn create(context: &Context, ty: u32, extent: Extent, format: Format, buffer: cl_mem) -> Result<Image> {
        let mut region = extent.size.map(|size| size as usize);
        let description = cl_image_desc {
            image_type: ty,
            image_width: region[0],
            image_height: region[1],
            image_depth: region[2],
            image_array_size: extent.layers.unwrap_or(1) as usize,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer,
        };
        if let Some(layers) = extent.layers {
            region[extent.dimensions] = layers as usize;
        }
        let channels =
            cl_image_format { image_channel_order: format.0 as u32, image_channel_data_type: format.1 as u32 };
        // SAFETY: no host memory is named, and `buffer` is null or holds the texels.
        match unsafe { cl::Image::create(context, cl::CL_MEM_READ_WRITE, &channels, &description, null_mut()) } {
            Ok(object) => Ok(Image { object, region, size: extent.texels() * format.size() }),
            Err(ClError(CL_IMAGE_FORMAT_NOT_SUPPORTED)) => Err(lacks(format_args!("such images of {format}"))),
            Err(error) => Err(refused(error)),
        }
    }

    pub fn write(&mut self, queue: &CommandQueue, bytes: &[u8]) -> Result<()> {
        let from = bytes[..self.size].as_ptr().cast_mut().cast();
        let origin = [0; 3];
        // SAFETY: the call blocks, and only reads as many bytes as the image has.
        let written = unsafe {
            queue.enqueue_write_image(
                &mut self.object,
                CL_BLOCKING,
                origin.as_ptr(),
                self.region.as_ptr(),
                0,
                0,
                from,
                &[],
            )
        };
        written.map(drop).map_err(refused)
    }

    pub fn read(&self, queue: &CommandQueue, bytes: &mut [u8]) -> Result<()> {
        let to = bytes[..self.size].as_mut_ptr().cast();
        let origin = [0; 3];
        // SAFETY: the call blocks, and writes as many bytes as the image has.
        let read = unsafe {
            queue.enqueue_read_image(&self.object, CL_BLOCKING, origin.as_ptr(), self.region.as_ptr(), 0, 0, to, &[])
        };
        read.map(drop).map_err(refused)
    }
}
