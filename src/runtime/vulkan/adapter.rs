//! Physical devices, and what each offers.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::features::{EXTENSIONS_ALONE, Features};
use super::properties::{Properties, Subgroups};
use super::{Enabled, Vulkan, refused};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::Reflection;
use crate::runtime::device::Candidate;
use crate::runtime::driver::{failure, lacks};
use crate::runtime::{Api, DeviceInfo, DeviceType};
use crate::target::{Env, Offer};

const NO_DRIVER: &str = "found no driver for Vulkan 1.1 or later. Install your GPU's, or lavapipe for the CPU \
    (`mesa-vulkan-drivers` on Debian), and the loader (`libvulkan1` on Debian)";

/// The minor version of Vulkan that the instance asks for, which bounds what it uses of a device.
const NEWEST: u32 = 4;

const SIZE_CONTROL: &str = "subgroupSizeControl";

pub(super) struct Instance {
    pub raw: ash::Instance,
    pub loader: ash::Entry,
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: each logical device holds the instance, so none is left.
        unsafe { self.raw.destroy_instance(None) }
    }
}

impl Instance {
    fn open() -> Option<Instance> {
        // SAFETY: the system's loader is trusted, and each structure outlives the call that reads it.
        unsafe {
            let loader = ash::Entry::load().ok()?;
            // MoltenVK is listed only for those who ask.
            let portability = ash::khr::portability_enumeration::NAME;
            let is_offered =
                names(&loader.enumerate_instance_extension_properties(None).ok()?).any(|it| it == portability);
            let extensions = [portability.as_ptr()];
            let version = vk::make_api_version(0, 1, NEWEST, 0);
            let application = vk::ApplicationInfo::default().engine_name(c"spvisel").api_version(version);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            if is_offered {
                info =
                    info.enabled_extension_names(&extensions).flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            }
            Some(Instance { raw: loader.create_instance(&info, None).ok()?, loader })
        }
    }
}

fn names(extensions: &[vk::ExtensionProperties]) -> impl Iterator<Item = &CStr> {
    extensions.iter().filter_map(|extension| extension.extension_name_as_c_str().ok())
}

pub(in crate::runtime) fn candidates() -> Result<Vec<Candidate>> {
    let instance = Arc::new(Instance::open().ok_or_else(|| failure(NO_DRIVER))?);
    // SAFETY: the instance is alive.
    let all = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
    let found: Vec<_> = all.into_iter().filter_map(|physical| candidate(&instance, physical)).collect();
    if found.is_empty() { Err(failure(NO_DRIVER)) } else { Ok(found) }
}

fn candidate(instance: &Arc<Instance>, physical: vk::PhysicalDevice) -> Option<Candidate> {
    // SAFETY: the instance has listed this device.
    let (properties, families) = unsafe {
        let families = instance.raw.get_physical_device_queue_family_properties(physical);
        (instance.raw.get_physical_device_properties(physical), families)
    };
    let family = (0..).zip(families).find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
    let minor = vk::api_version_minor(properties.api_version).min(NEWEST);
    let env: Env = format!("vulkan1.{minor}").parse().ok().filter(|_| minor >= 1)?;
    let ty = match properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => DeviceType::DiscreteGpu,
        vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceType::IntegratedGpu,
        vk::PhysicalDeviceType::CPU => DeviceType::Cpu,
        _ => DeviceType::Other,
    };
    let name = properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned();
    let instance = Arc::clone(instance);
    Some(Candidate {
        info: DeviceInfo { api: Api::Vulkan, index: 0, name, ty, env },
        open: Box::new(move || Ok(Box::new(Vulkan::new(Adapter::new(instance, physical, minor, family)?)))),
    })
}

pub(super) struct Adapter {
    pub instance: Arc<Instance>,
    pub physical: vk::PhysicalDevice,
    /// The minor version of Vulkan.
    pub minor: u32,
    pub family: u32,
    pub timestamp_bits: u32,
    pub limits: vk::PhysicalDeviceLimits,
    pub max_allocation: u64,
    pub subgroups: Subgroups,
    pub extensions: BTreeSet<String>,
    features: BTreeSet<String>,
    properties: BTreeSet<String>,
}

impl Adapter {
    fn new(
        instance: Arc<Instance>,
        physical: vk::PhysicalDevice,
        minor: u32,
        (family, queues): (u32, vk::QueueFamilyProperties),
    ) -> Result<Adapter> {
        // SAFETY: the instance has listed this device.
        let extensions = unsafe { instance.raw.enumerate_device_extension_properties(physical) }.map_err(refused)?;
        let extensions: BTreeSet<_> = names(&extensions).map(|name| name.to_string_lossy().into_owned()).collect();
        let mut features = Features::default();
        let mut properties = Properties::default();
        let limits;
        // SAFETY: both chains hold only structures that the device knows.
        features.base = unsafe {
            let mut chain = properties.chain(minor, &extensions);
            instance.raw.get_physical_device_properties2(physical, &mut chain);
            limits = chain.properties.limits;
            let mut chain = features.chain(|source, _| {
                source.serves(minor) && (source.is_in(minor) || extensions.contains(source.extension))
            });
            instance.raw.get_physical_device_features2(physical, &mut chain);
            chain.features
        };
        let features: BTreeSet<_> =
            features.flags().filter(|flag| *flag.value == vk::TRUE).map(|flag| flag.name()).collect();
        Ok(Adapter {
            instance,
            physical,
            minor,
            family,
            timestamp_bits: queues.timestamp_valid_bits,
            limits,
            subgroups: properties.subgroups(features.contains(SIZE_CONTROL)),
            properties: properties.names(),
            max_allocation: properties.allocations.max_memory_allocation_size,
            extensions,
            features,
        })
    }

    pub fn offer(&self) -> Offer {
        // A launch checks a required size of sub-groups.
        let size_control = [SIZE_CONTROL, "VK_EXT_subgroup_size_control"].map(String::from);
        let names = self.features.iter().chain(&self.extensions).chain(&self.properties).cloned().chain(size_control);
        let limits = [
            ("maxPushConstantsSize", self.limits.max_push_constants_size),
            ("minSubgroupSize", *self.subgroups.sizes.start()),
            ("maxSubgroupSize", *self.subgroups.sizes.end()),
        ];
        Offer { names: names.collect(), limits: limits.map(|(name, limit)| (name.to_owned(), limit)).into() }
    }

    /// What must be enabled for a module, if the device has all that it needs.
    pub fn needs_of(&self, reflection: &Reflection) -> Result<Enabled> {
        let mut needs = Enabled::default();
        let mut properties = BTreeSet::new();
        for entry in &reflection.entry_points {
            properties.extend(entry.properties.iter().cloned());
            needs.features.extend(entry.features.iter().cloned());
            needs.extensions.extend(entry.extensions.iter().cloned());
        }
        // A launch checks the size, since a device may have it with no way to ask, or have it for only some kernels.
        needs.features.remove(SIZE_CONTROL);
        needs.extensions.remove("VK_EXT_subgroup_size_control");
        if self.subgroups.can_be_required && reflection.entry_points.iter().any(|entry| entry.subgroup_size.is_some()) {
            needs.features.insert(SIZE_CONTROL.to_owned());
        }
        self.check_products(&reflection.cooperative_products)?;
        self.check_offers(&needs, &properties).map(|()| needs)
    }

    pub fn check_offers(&self, wanted: &Enabled, properties: &BTreeSet<String>) -> Result<()> {
        let features = wanted.features.difference(&self.features);
        if let Some(name) = features.clone().find(|&name| Features::default().flags().all(|flag| flag.name() != *name))
        {
            return Err(Error::unsupported(Loc::UNKNOWN, format!("the runtime cannot enable {name}")));
        }
        let others = wanted.extensions.difference(&self.extensions).chain(properties.difference(&self.properties));
        let missing: Vec<_> = features.chain(others).map(String::as_str).collect();
        if missing.is_empty() { Ok(()) } else { Err(lacks(missing.join(", "))) }
    }

    /// All that a program could ask for and get.
    pub fn all_offered(&self) -> Enabled {
        let known: Vec<_> = Features::default().flags().map(|flag| flag.source.extension).collect();
        let offered = known.into_iter().chain(EXTENSIONS_ALONE).filter(|&name| self.extensions.contains(name));
        Enabled { features: self.features.clone(), extensions: offered.map(String::from).collect() }
    }

    pub fn format(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the instance has listed this device.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.physical, format) }
    }
}
