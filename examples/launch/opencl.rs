//! Launches kernels through OpenCL.

use std::ptr;
use std::sync::OnceLock;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::Kernel;
use opencl3::memory::{self as cl, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::{Arg, Format, Image, Launch, Result};

const NO_DRIVER: &str = "no OpenCL driver that reads SPIR-V was found. Install one, such as PoCL \
    (`micromamba create -p ./pocl -c conda-forge pocl-cpu`, then set OCL_ICD_VENDORS=./pocl/etc/OpenCL/vendors), \
    and the loader (`apt install ocl-icd-libopencl1`)";

/// Runs each launch on a SPIR-V module.
pub fn run(module: &[u32], launches: &mut [Launch]) -> Result<()> {
    let bytes: Vec<u8> = module.iter().flat_map(|word| word.to_ne_bytes()).collect();
    run_program(&Program::create_and_build_from_il(context()?, &bytes, "")?, launches)
}

/// Runs each launch on OpenCL C source that the driver compiles itself.
pub fn run_source(source: &str, options: &str, launches: &mut [Launch]) -> Result<()> {
    run_program(&Program::create_and_build_from_source(context()?, source, options)?, launches)
}

/// One context serves the process, because PoCL loads its builtin library anew for each.
fn context() -> Result<&'static Context> {
    static CONTEXT: OnceLock<Option<Context>> = OnceLock::new();
    let open = || {
        let platforms = opencl3::platform::get_platforms().ok()?;
        let devices = platforms.iter().flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL)).flatten();
        let device = devices.map(Device::new).find(|device| device.il_version().is_ok_and(|il| il.contains("SPIR-V")));
        Context::from_device(&device?).ok()
    };
    Ok(CONTEXT.get_or_init(open).as_ref().ok_or(NO_DRIVER)?)
}

/// The driver's object for an argument, alive until the launch is over.
enum Bound {
    Buffer(cl::Buffer<u8>),
    Image(cl::Image),
    Sampler(cl::Sampler),
    Copied,
}

fn run_program(program: &Program, launches: &mut [Launch]) -> Result<()> {
    let queue = CommandQueue::create_default_with_properties(context()?, 0, 0)?;
    for launch in launches {
        if !launch.local.is_empty() && launch.local.len() != launch.global.len() {
            return Err("the global and local sizes have different numbers of dimensions".into());
        }
        let kernel = Kernel::create(program, &launch.entry)?;
        let bound = (0..).zip(&mut launch.args).map(|(index, arg)| bind(&kernel, index, arg));
        let bound = bound.collect::<Result<Vec<_>>>()?;
        let local = if launch.local.is_empty() { ptr::null() } else { launch.local.as_ptr() };
        let (rank, global) = (launch.global.len() as u32, launch.global.as_ptr());
        // SAFETY: both size arrays have `rank` entries, and each read fills the vector that its object was made from.
        unsafe {
            queue.enqueue_nd_range_kernel(kernel.get(), rank, ptr::null(), global, local, &[])?;
            for pair in launch.args.iter_mut().zip(&bound) {
                match pair {
                    (Arg::Buffer(bytes), Bound::Buffer(buffer)) => {
                        queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[])?;
                    }
                    (Arg::Image(host), Bound::Image(image)) => {
                        let (origin, region) = ([0; 3], [host.width, host.height, 1]);
                        let into = host.texels.as_mut_ptr().cast();
                        queue.enqueue_read_image(
                            image,
                            CL_BLOCKING,
                            origin.as_ptr(),
                            region.as_ptr(),
                            0,
                            0,
                            into,
                            &[],
                        )?;
                    }
                    _ => {}
                }
            }
        }
        queue.finish()?;
    }
    Ok(())
}

fn bind(kernel: &Kernel, index: u32, arg: &mut Arg) -> Result<Bound> {
    // SAFETY: the driver copies host memory during each call, and checks each argument's size against the kernel's.
    unsafe {
        Ok(match arg {
            Arg::Buffer(bytes) => {
                let from = bytes.as_mut_ptr().cast();
                let buffer = cl::Buffer::create(context()?, cl::CL_MEM_COPY_HOST_PTR, bytes.len(), from)?;
                kernel.set_arg(index, &buffer.get())?;
                Bound::Buffer(buffer)
            }
            Arg::Value(bytes) => {
                let set = opencl3::kernel::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast());
                set.map_err(opencl3::error_codes::ClError)?;
                Bound::Copied
            }
            Arg::Local(size) => {
                kernel.set_arg_local_buffer(index, *size)?;
                Bound::Copied
            }
            Arg::Image(host) => {
                let image = create_image(host)?;
                kernel.set_arg(index, &image.get())?;
                Bound::Image(image)
            }
            Arg::Sampler(settings) => {
                let filter = if settings.linear { cl::CL_FILTER_LINEAR } else { cl::CL_FILTER_NEAREST };
                #[allow(deprecated)]
                let sampler =
                    cl::Sampler::create(context()?, settings.normalized.into(), cl::CL_ADDRESS_CLAMP_TO_EDGE, filter)?;
                kernel.set_arg(index, &sampler.get())?;
                Bound::Sampler(sampler)
            }
        })
    }
}

fn create_image(host: &mut Image) -> Result<cl::Image> {
    host.check_size()?;
    let (image_channel_order, image_channel_data_type) = match host.format {
        Format::R32Float => (cl::CL_R, cl::CL_FLOAT),
        Format::Rgba32Float => (cl::CL_RGBA, cl::CL_FLOAT),
        Format::Rgba32Int => (cl::CL_RGBA, cl::CL_SIGNED_INT32),
        Format::Rgba32Uint => (cl::CL_RGBA, cl::CL_UNSIGNED_INT32),
        Format::Rgba8Unorm => (cl::CL_RGBA, cl::CL_UNORM_INT8),
    };
    let format = cl_image_format { image_channel_order, image_channel_data_type };
    // SAFETY: zero is the default of every field of the description, and the texels have the size that it gives.
    unsafe {
        let shape = cl_image_desc {
            image_type: cl::CL_MEM_OBJECT_IMAGE2D,
            image_width: host.width,
            image_height: host.height,
            ..std::mem::zeroed()
        };
        Ok(cl::Image::create(context()?, cl::CL_MEM_COPY_HOST_PTR, &format, &shape, host.texels.as_mut_ptr().cast())?)
    }
}
