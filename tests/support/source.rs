//! Runs OpenCL C as the driver builds it, for answers that owe nothing to spvisel.

use std::error::Error;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self as cl, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::launch::{Arg, Launch};

pub fn open() -> Result<Context, ClError> {
    Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]))
}

/// # Safety
/// The arguments fit the kernels, which stay within them, and each image has all its texels.
pub unsafe fn run(
    context: &Context,
    source: &str,
    options: &str,
    launches: &mut [Launch],
) -> Result<(), Box<dyn Error>> {
    let program = Program::create_and_build_from_source(context, source, options)?;
    let queue = CommandQueue::create_default_with_properties(context, 0, 0)?;
    for launch in launches {
        let kernel = Kernel::create(&program, &launch.entry)?;
        let mut buffers = Vec::new();
        let mut images = Vec::new();
        let mut samplers = Vec::new();
        // SAFETY: the driver copies host memory during each call, and the caller vouches for the rest.
        unsafe {
            for (index, arg) in (0..).zip(&mut launch.args) {
                match arg {
                    Arg::Value(bytes) => {
                        set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()).map_err(ClError)?
                    }
                    Arg::Local(size) => kernel.set_arg_local_buffer(index, *size)?,
                    Arg::Buffer(bytes) => {
                        let buffer = cl::Buffer::create(
                            context,
                            cl::CL_MEM_COPY_HOST_PTR,
                            bytes.len(),
                            bytes.as_mut_ptr().cast(),
                        )?;
                        kernel.set_arg(index, &buffers.push_mut((buffer, bytes)).0.get())?;
                    }
                    Arg::Image(host) => {
                        let format = host.format.for_runtime();
                        let format = cl_image_format {
                            image_channel_order: format.0 as u32,
                            image_channel_data_type: format.1 as u32,
                        };
                        let shape = cl_image_desc {
                            image_type: cl::CL_MEM_OBJECT_IMAGE2D,
                            image_width: host.width,
                            image_height: host.height,
                            ..std::mem::zeroed()
                        };
                        let texels = host.texels.as_mut_ptr().cast();
                        let image = cl::Image::create(context, cl::CL_MEM_COPY_HOST_PTR, &format, &shape, texels)?;
                        kernel
                            .set_arg(index, &images.push_mut((image, [host.width, host.height, 1], texels)).0.get())?;
                    }
                    Arg::Sampler(settings) => {
                        let filter = if settings.linear { cl::CL_FILTER_LINEAR } else { cl::CL_FILTER_NEAREST };
                        #[allow(deprecated)]
                        let sampler = cl::Sampler::create(
                            context,
                            settings.normalized.into(),
                            cl::CL_ADDRESS_CLAMP_TO_EDGE,
                            filter,
                        )?;
                        kernel.set_arg(index, &samplers.push_mut(sampler).get())?;
                    }
                }
            }
            assert!(launch.local.is_empty() || launch.local.len() == launch.global.len());
            let local = if launch.local.is_empty() { ptr::null() } else { launch.local.as_ptr() };
            let rank = launch.global.len() as u32;
            queue.enqueue_nd_range_kernel(kernel.get(), rank, ptr::null(), launch.global.as_ptr(), local, &[])?;
            for (buffer, bytes) in buffers {
                queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, bytes, &[])?;
            }
            for (image, region, texels) in images {
                queue.enqueue_read_image(&image, CL_BLOCKING, [0; 3].as_ptr(), region.as_ptr(), 0, 0, texels, &[])?;
            }
        }
        queue.finish()?;
    }
    Ok(())
}
