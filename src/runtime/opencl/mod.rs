//! OpenCL: one context and one in-order queue for a device. Every transfer blocks.

mod launch;
mod memory;

use std::time::Duration;

use hashbrown::HashMap;
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::{self as cl, Device};
use opencl3::error_codes::ClError;
use slab::Slab;

use self::launch::Program;
use self::memory::{Buffer, Image};
use super::device::Candidate;
use super::driver::{Dispatch, Driver, Memory, Object, failure};
use super::{Api, DeviceInfo, DeviceType, Extent, Format, Sampler};
use crate::base::{Error, Result};
use crate::emit::reflect::Reflection;
use crate::target::{Env, Offer};

const NO_DRIVER: &str = "found no OpenCL driver that reads SPIR-V. Install your GPU's, or PoCL 5 or later for the CPU \
    (`pocl-cpu` on conda-forge), and the loader (`ocl-icd-libopencl1` on Debian)";

pub(super) fn candidates() -> Result<Vec<Candidate>> {
    let platforms = opencl3::platform::get_platforms().unwrap_or_default();
    let devices = platforms.iter().flat_map(|platform| platform.get_devices(cl::CL_DEVICE_TYPE_ALL)).flatten();
    let found: Vec<_> = devices.map(Device::new).filter_map(candidate).collect();
    if found.is_empty() { Err(failure(NO_DRIVER)) } else { Ok(found) }
}

fn candidate(device: Device) -> Option<Candidate> {
    device.il_version().ok().filter(|versions| versions.contains("SPIR-V"))?;
    let ty = match device.dev_type().ok()? {
        ty if ty & cl::CL_DEVICE_TYPE_CPU != 0 => DeviceType::Cpu,
        ty if ty & cl::CL_DEVICE_TYPE_GPU == 0 => DeviceType::Other,
        _ if device.host_unified_memory().unwrap_or(false) => DeviceType::IntegratedGpu,
        _ => DeviceType::DiscreteGpu,
    };
    // The version reads `OpenCL 3.0 …`.
    let version = format!("opencl{}", device.version().ok()?.split(' ').nth(1)?);
    let env = Env::all().filter(|env| !env.is_vulkan() && *env.name() <= *version).max_by_key(|env| env.name())?;
    let info = DeviceInfo { api: Api::OpenCl, index: 0, name: device.name().ok()?, ty, env };
    Some(Candidate { info, open: Box::new(move || Ok(Box::new(OpenCl::open(device)?))) })
}

fn refused(error: impl Into<ClError>) -> Error {
    failure(format!("the OpenCL driver failed with {}", error.into()))
}

/// The fields drop in order, each before what it was made from.
struct OpenCl {
    programs: Slab<Program>,
    samplers: HashMap<Sampler, opencl3::memory::Sampler>,
    images: Slab<Image>,
    buffers: Slab<Buffer>,
    queue: CommandQueue,
    context: Context,
    device: Device,
}

impl OpenCl {
    fn open(device: Device) -> Result<OpenCl> {
        let context = Context::from_device(&device).map_err(refused)?;
        let queue = CommandQueue::create_default_with_properties(&context, CL_QUEUE_PROFILING_ENABLE, 0);
        Ok(OpenCl {
            programs: Slab::new(),
            samplers: HashMap::new(),
            images: Slab::new(),
            buffers: Slab::new(),
            queue: queue.map_err(refused)?,
            context,
            device,
        })
    }
}

impl Driver for OpenCl {
    fn offer(&self) -> Offer {
        let extensions = self.device.extensions().unwrap_or_default();
        // A driver older than OpenCL 3.0 cannot be asked, and its version decides.
        let has_generic = self.device.generic_address_space_support().unwrap_or(true);
        let names = extensions.split_whitespace().chain(has_generic.then_some("__opencl_c_generic_address_space"));
        Offer { names: names.map(String::from).collect(), ..Offer::default() }
    }

    fn create_buffer(&mut self, size: usize, _: Memory) -> Result<usize> {
        Ok(self.buffers.insert(Buffer::new(&self.context, self.device, size)?))
    }

    fn clear_buffer(&mut self, buffer: usize) -> Result<()> {
        self.buffers[buffer].clear(&self.queue)
    }

    fn write_buffer(&mut self, buffer: usize, offset: usize, bytes: &[u8]) -> Result<()> {
        self.buffers[buffer].write(&self.queue, offset, bytes)
    }

    fn read_buffer(&mut self, buffer: usize, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.buffers[buffer].read(&self.queue, offset, bytes)
    }

    fn buffer_address(&mut self, buffer: usize) -> Result<u64> {
        self.buffers[buffer].share(&self.context, &self.queue)
    }

    fn create_image(&mut self, extent: Extent, format: Format) -> Result<usize> {
        Ok(self.images.insert(Image::new(&self.context, self.device, extent, format)?))
    }

    fn write_image(&mut self, image: usize, bytes: &[u8]) -> Result<()> {
        self.images[image].write(&self.queue, bytes)
    }

    fn read_image(&mut self, image: usize, bytes: &mut [u8]) -> Result<()> {
        self.images[image].read(&self.queue, bytes)
    }

    unsafe fn load(&mut self, words: &[u32], reflection: &Reflection) -> Result<usize> {
        Ok(self.programs.insert(Program::build(&self.context, self.device, words, reflection)?))
    }

    unsafe fn launch(&mut self, dispatch: &Dispatch) -> Result<Duration> {
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.enqueue(dispatch) }
    }

    fn release(&mut self, object: Object, number: usize) {
        match object {
            Object::Buffer => drop(self.buffers.remove(number)),
            Object::Image => drop(self.images.remove(number)),
            Object::Program => drop(self.programs.remove(number)),
        }
    }
}
