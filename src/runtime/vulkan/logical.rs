//! A logical device, and the objects that it makes. Each holds the device, so they may drop in any order.

use std::ffi::CString;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};

use super::adapter::Adapter;
use super::features::Features;
use super::{ADDRESSES, Enabled, refused};
use crate::base::{Error, Result};
use crate::runtime::driver::{Memory, failure};

/// Memory is taken from the driver in blocks that start at the first size and grow to the second.
const BLOCK_SIZES: [u64; 2] = [4 << 20, 256 << 20];

pub(super) struct Logical {
    /// Drops before `raw`.
    allocator: Mutex<Allocator>,
    raw: Raw,
    pub adapter: Arc<Adapter>,
    /// Gives the address of a buffer, where that is enabled.
    pub address_of: Option<vk::PFN_vkGetBufferDeviceAddress>,
}

struct Raw(ash::Device);

impl Drop for Raw {
    fn drop(&mut self) {
        // SAFETY: each of its objects holds the device, so none is left.
        unsafe { self.0.destroy_device(None) }
    }
}

impl Deref for Logical {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw.0
    }
}

impl Logical {
    /// The adapter offers all that is `enabled`.
    pub fn open(adapter: &Arc<Adapter>, enabled: &Enabled) -> Result<Arc<Logical>> {
        let mut extensions = enabled.extensions.clone();
        // A device that has this extension must be opened with it.
        extensions.extend(adapter.extensions.get("VK_KHR_portability_subset").cloned());
        let mut features = Features::default();
        for flag in features.flags() {
            if flag.source.serves(adapter.minor) && enabled.features.contains(&flag.name()) {
                *flag.value = vk::TRUE;
                extensions.extend((!flag.source.is_in(adapter.minor)).then(|| flag.source.extension.to_owned()));
            }
        }
        let names: Vec<_> = extensions.into_iter().flat_map(CString::new).collect();
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.family).queue_priorities(&[1.0])];
        let mut chain = features.chain(|_, is_set| is_set);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        let instance = &adapter.instance.raw;
        // SAFETY: the adapter offers each feature and extension, and each structure outlives the call.
        let raw = Raw(unsafe { instance.create_device(adapter.physical, &info, None) }.map_err(refused)?);

        let address_of = enabled.features.contains(ADDRESSES).then(|| match adapter.minor {
            1 => ash::khr::buffer_device_address::Device::new(instance, &raw.0).fp().get_buffer_device_address_khr,
            _ => raw.0.fp_v1_2().get_buffer_device_address,
        });
        let [first, largest] = BLOCK_SIZES;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: raw.0.clone(),
            physical_device: adapter.physical,
            debug_settings: Default::default(),
            buffer_device_address: address_of.is_some(),
            allocation_sizes: AllocationSizes::new(first, first)
                .with_max_device_memblock_size(largest)
                .with_max_host_memblock_size(largest),
        });
        let allocator = Mutex::new(allocator.map_err(not_allocated)?);
        Ok(Arc::new(Logical { allocator, raw, adapter: Arc::clone(adapter), address_of }))
    }

    /// Takes what a `create_*` call of this device has given, with the call that destroys it.
    pub fn own<T: Copy>(self: &Arc<Self>, made: VkResult<T>, destroy: Destroy<T>) -> Result<Owned<T>> {
        Ok(Owned { handle: made.map_err(refused)?, destroy, device: Arc::clone(self) })
    }

    /// Device-local memory if there is any, or memory that is mapped and coherent.
    pub fn allocate(
        self: &Arc<Self>,
        requirements: vk::MemoryRequirements,
        memory: Memory,
        linear: bool,
    ) -> Result<Block> {
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Host => MemoryLocation::GpuToCpu,
        };
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let wanted = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        Ok(Block { allocation: self.allocator().allocate(&wanted).map_err(not_allocated)?, device: Arc::clone(self) })
    }

    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn not_allocated(error: AllocationError) -> Error {
    match error {
        AllocationError::OutOfMemory => refused(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY),
        _ => failure(format!("the Vulkan driver gave no memory: {error}")),
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

pub(super) struct Owned<T: Copy> {
    pub handle: T,
    destroy: Destroy<T>,
    device: Arc<Logical>,
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the device made the object, and is idle between the runtime's calls.
        unsafe { (self.destroy)(&self.device, self.handle, None) }
    }
}

pub(super) struct Block {
    pub allocation: Allocation,
    device: Arc<Logical>,
}

impl Drop for Block {
    fn drop(&mut self) {
        // Freeing fails only for what another allocator gave.
        let _ = self.device.allocator().free(std::mem::take(&mut self.allocation));
    }
}
