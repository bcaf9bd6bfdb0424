//! Programs and their launches.

use std::ffi::c_void;
use std::ptr;
use std::time::Duration;

use opencl3::context::Context;
use opencl3::device::{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device};
use opencl3::kernel::{CL_KERNEL_EXEC_INFO_SVM_PTRS, Kernel, set_kernel_arg, set_kernel_exec_info};
use opencl3::memory::{self as cl, ClMem};

use super::memory::{Buffer, Image};
use super::{OpenCl, refused};
use crate::base::Result;
use crate::emit::reflect::{Passing, Reflection};
use crate::runtime::argument::Arg;
use crate::runtime::driver::{Dispatch, failure, lacks};
use crate::runtime::grid::RangeLimits;
use crate::runtime::{AddressMode, Sampler};

pub(super) struct Program {
    /// By their place in the reflection; each is made at its first launch.
    kernels: Vec<Option<Prepared>>,
    object: opencl3::program::Program,
}

struct Prepared {
    kernel: Kernel,
    limits: RangeLimits,
    /// The bytes of local memory that it declares itself, and that the device has.
    own_local_memory: u64,
    local_memory: u64,
    /// Whether it has been told of buffers that it may reach by their addresses.
    has_addresses: bool,
}

impl Program {
    pub fn build(context: &Context, device: Device, words: &[u32], reflection: &Reflection) -> Result<Program> {
        check_needs(device, words, reflection)?;
        let mut object =
            opencl3::program::Program::create_from_il(context, bytemuck::cast_slice(words)).map_err(refused)?;
        object.build(context.devices(), &reflection.build_options.join(" ")).map_err(|error| {
            failure(format!("{}\n{}", refused(error), object.get_build_log(device.id()).unwrap_or_default()).trim_end())
        })?;
        Ok(Program { kernels: reflection.entry_points.iter().map(|_| None).collect(), object })
    }
}

fn check_needs(device: Device, words: &[u32], reflection: &Reflection) -> Result<()> {
    let [_, minor, major, _] = words.get(1).unwrap_or(&0).to_le_bytes();
    let version = format!("SPIR-V_{major}.{minor}");
    if device.il_version().map_err(refused)?.split(' ').all(|known| *known < *version) {
        return Err(lacks(format_args!("SPIR-V {major}.{minor}")));
    } else if device.address_bits().map_err(refused)? != reflection.pointer_bits {
        return Err(lacks(format_args!("{}-bit pointers", reflection.pointer_bits)));
    }
    if reflection.build_options.iter().any(|option| option == "-cl-fp32-correctly-rounded-divide-sqrt")
        && device.single_fp_config().map_err(refused)? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == 0
    {
        return Err(lacks("correct rounding, for a division or a square root that has neither `fpmath` nor `afn`"));
    }
    let extensions = device.extensions().map_err(refused)?;
    let has = |extension: &str| extensions.split(' ').any(|known| known == extension);
    for capability in &reflection.capabilities {
        let need = match capability.as_str() {
            "Float64" if !has("cl_khr_fp64") => "cl_khr_fp64",
            "Int64Atomics" if !has("cl_khr_int64_base_atomics") => "cl_khr_int64_base_atomics",
            "ImageBasic" if device.image_support().is_ok_and(|has| !has) => "images",
            "GenericPointer" if device.generic_address_space_support().is_ok_and(|has| !has) => "generic pointers",
            "Pipes" if device.pipe_support().is_ok_and(|has| !has) => "pipes",
            "DeviceEnqueue" if device.max_on_device_queues().is_ok_and(|most| most == 0) => "device-side enqueue",
            _ => continue,
        };
        return Err(lacks(format_args!("{need}, for the capability {capability}")));
    }
    Ok(())
}

impl Prepared {
    fn new(program: &opencl3::program::Program, device: Device, name: &str) -> opencl3::Result<Prepared> {
        let kernel = Kernel::create(program, name)?;
        let sizes = device.max_work_item_sizes()?;
        let limits = RangeLimits {
            local: [0, 1, 2].map(|axis| sizes.get(axis).map_or(1, |&size| size as u64)),
            invocations: kernel.get_work_group_size(device.id())? as u64,
            id: if device.address_bits()? == 32 { u32::MAX.into() } else { isize::MAX as u64 },
        };
        let own_local_memory = kernel.get_local_mem_size(device.id())?;
        Ok(Prepared { kernel, limits, own_local_memory, local_memory: device.local_mem_size()?, has_addresses: false })
    }
}

impl OpenCl {
    /// # Safety
    /// As [`Program::launch`](crate::runtime::Program::launch).
    pub(super) unsafe fn enqueue(&mut self, dispatch: &Dispatch) -> Result<Duration> {
        let program = &mut self.programs[dispatch.program];
        let addresses: Vec<_> = self.buffers.iter().filter_map(|(_, buffer)| Buffer::address(buffer)).collect();
        // Not every driver lets the list of addresses be emptied, and those in it may have been freed.
        let kept = program.kernels[dispatch.index].take().filter(|kept| !kept.has_addresses || !addresses.is_empty());
        let prepared = kept.map_or_else(|| Prepared::new(&program.object, self.device, &dispatch.entry.name), Ok);
        let prepared = program.kernels[dispatch.index].insert(prepared.map_err(refused)?);
        dispatch.range.check(&prepared.limits)?;
        dispatch.check_local_memory(prepared.own_local_memory, prepared.local_memory)?;
        let kernel = prepared.kernel.get();
        if !addresses.is_empty() {
            prepared.has_addresses = true;
            let size = size_of_val(&addresses[..]);
            // SAFETY: the driver copies that many bytes of pointers, all to live allocations.
            unsafe { set_kernel_exec_info(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, size, addresses.as_ptr().cast()) }
                .map_err(refused)?;
        }

        let mut views = Vec::new();
        for (index, &(passing, arg)) in (0..).zip(dispatch.arguments) {
            let object: *mut c_void = match arg {
                Arg::Buffer(buffer) => self.buffers[buffer.number].object.get(),
                Arg::Image(image, ..) => self.images[image.number].object.get(),
                Arg::Sampler(settings) => self.sampler(settings)?,
                Arg::Texels(texels) => {
                    let view =
                        Image::of_texels(&self.context, self.device, &self.buffers[texels.buffer.number], texels)?;
                    views.push_mut(view).object.get()
                }
                Arg::Null | Arg::Value(..) | Arg::Local(_) => ptr::null_mut(),
            };
            let mut padded = Vec::new();
            let (size, value) = match (passing, arg) {
                (Passing::Value { size }, Arg::Value(bytes, _)) => {
                    padded.extend(bytes);
                    padded.resize(size as usize, 0u8);
                    (padded.len(), padded.as_ptr().cast())
                }
                (_, Arg::Local(size)) => (size, ptr::null()),
                _ => (size_of_val(&object), (&raw const object).cast()),
            };
            // SAFETY: `value` has `size` bytes, which the driver copies, and is of the kind that the kernel takes.
            unsafe { set_kernel_arg(kernel, index, size, value) }.map_err(refused)?;
        }

        let range = dispatch.range;
        let [offset, global] = [range.offset, range.global].map(|sizes| sizes.map(|size| size as usize));
        let local = range.local.map(|sizes| sizes.map(|size| size as usize));
        let local = local.as_ref().map_or(ptr::null(), |sizes| sizes.as_ptr());
        // SAFETY: each list has three sizes, every argument is set, and the caller vouches for the kernel.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(
                kernel,
                range.dimensions as u32,
                offset.as_ptr(),
                global.as_ptr(),
                local,
                &[],
            )
        };
        let finish = || {
            let event = event?;
            event.wait()?;
            match dispatch.is_timed {
                true => Ok(event.profiling_command_end()?.saturating_sub(event.profiling_command_start()?)),
                false => opencl3::Result::Ok(0),
            }
        };
        finish().map(Duration::from_nanos).map_err(refused)
    }

    fn sampler(&mut self, settings: Sampler) -> Result<*mut c_void> {
        if let Some(known) = self.samplers.get(&settings) {
            return Ok(known.get());
        }
        let addressing = match settings.address_mode {
            AddressMode::Repeat => cl::CL_ADDRESS_REPEAT,
            AddressMode::MirroredRepeat => cl::CL_ADDRESS_MIRRORED_REPEAT,
            AddressMode::ClampToEdge => cl::CL_ADDRESS_CLAMP_TO_EDGE,
            AddressMode::ClampToBorder => cl::CL_ADDRESS_CLAMP,
        };
        let filter = if settings.linear { cl::CL_FILTER_LINEAR } else { cl::CL_FILTER_NEAREST };
        #[allow(deprecated, reason = "every version has this call")]
        let made = cl::Sampler::create(&self.context, settings.normalized_coordinates.into(), addressing, filter);
        Ok(self.samplers.entry(settings).or_insert(made.map_err(refused)?).get())
    }
}
