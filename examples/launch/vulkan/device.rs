//! Opens the first Vulkan 1.3 device, with every feature that a shader may ask for switched on.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use ash::vk;

use super::super::Result;

const NO_DRIVER: &str = "no Vulkan 1.3 driver was found. Install one, such as lavapipe \
    (`micromamba create -p ./lavapipe -c conda-forge mesa-lavapipe`, then set VK_ICD_FILENAMES to the file in \
    ./lavapipe/share/vulkan/icd.d), and the loader (`apt install libvulkan1`)";

/// A device and its one queue. It lives as long as the process.
pub struct Gpu {
    _loader: ash::Entry,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub memory: vk::PhysicalDeviceMemoryProperties,
}

/// The device, for one thread at a time.
pub fn lock() -> Result<MutexGuard<'static, Gpu>> {
    static GPU: OnceLock<Option<Mutex<Gpu>>> = OnceLock::new();
    let gpu = GPU.get_or_init(|| open().map(Mutex::new)).as_ref().ok_or(NO_DRIVER)?;
    Ok(gpu.lock().unwrap_or_else(PoisonError::into_inner))
}

fn open() -> Option<Gpu> {
    // SAFETY: each structure outlives the call that reads it, and only features that the device reports are enabled.
    unsafe {
        let loader = ash::Entry::load().ok()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None).ok()?;
        let physical = (instance.enumerate_physical_devices().ok()?.into_iter())
            .find(|&physical| instance.get_physical_device_properties(physical).api_version >= vk::API_VERSION_1_3)?;
        let families = instance.get_physical_device_queue_family_properties(physical);
        let wanted = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
        let queue_family = families.iter().position(|family| family.queue_flags.contains(wanted))? as u32;

        let offered = instance.enumerate_device_extension_properties(physical).ok()?;
        let offered: Vec<_> = offered.iter().filter_map(|extension| extension.extension_name_as_c_str().ok()).collect();
        let mut extensions = Vec::new();
        let mut core = (
            vk::PhysicalDeviceVulkan11Features::default(),
            vk::PhysicalDeviceVulkan12Features::default(),
            vk::PhysicalDeviceVulkan13Features::default(),
        );
        let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
        let mut more_atomics = vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::default();
        let mut layouts = vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR::default();
        let mut features =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut core.0).push_next(&mut core.1).push_next(&mut core.2);
        let optional: [(_, &mut dyn vk::ExtendsPhysicalDeviceFeatures2); 3] = [
            (ash::ext::shader_atomic_float::NAME, &mut atomics),
            (ash::ext::shader_atomic_float2::NAME, &mut more_atomics),
            (ash::khr::workgroup_memory_explicit_layout::NAME, &mut layouts),
        ];
        for (name, structure) in optional.into_iter().filter(|(name, _)| offered.contains(name)) {
            extensions.push(name.as_ptr());
            features = features.push_next(structure);
        }
        instance.get_physical_device_features2(physical, &mut features);

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        let device = instance.create_device(physical, &info, None).ok()?;
        let queue = device.get_device_queue(queue_family, 0);
        let memory = instance.get_physical_device_memory_properties(physical);
        Some(Gpu { _loader: loader, device, queue, queue_family, memory })
    }
}
