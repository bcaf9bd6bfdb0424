//! What a device reports and no host can enable: its sub-groups and its float controls.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use ash::vk;

use super::features::camel_case;

/// The sizes that the sub-groups of a compute shader can have.
pub(super) struct Subgroups {
    pub sizes: RangeInclusive<u32>,
    /// Whether a pipeline may choose among them.
    pub can_be_required: bool,
    /// The most in a work-group, if it does.
    pub most: u32,
}

/// A structure that the device does not know stays zero.
#[derive(Default)]
pub(super) struct Properties {
    pub allocations: vk::PhysicalDeviceMaintenance3Properties<'static>,
    subgroup: vk::PhysicalDeviceSubgroupProperties<'static>,
    sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    floats: vk::PhysicalDeviceFloatControlsProperties<'static>,
}

impl Properties {
    /// Links the structures that a device of Vulkan 1.`minor` with these extensions knows. Call it once.
    pub fn chain(&mut self, minor: u32, extensions: &BTreeSet<String>) -> vk::PhysicalDeviceProperties2<'_> {
        let mut chain =
            vk::PhysicalDeviceProperties2::default().push_next(&mut self.allocations).push_next(&mut self.subgroup);
        if minor >= 2 || extensions.contains("VK_KHR_shader_float_controls") {
            chain = chain.push_next(&mut self.floats);
        }
        if minor >= 3 || extensions.contains("VK_EXT_subgroup_size_control") {
            chain = chain.push_next(&mut self.sizes);
        }
        chain
    }

    /// `has_control` tells whether the device has the feature `subgroupSizeControl`.
    pub fn subgroups(&self, has_control: bool) -> Subgroups {
        Subgroups {
            sizes: match self.sizes.max_subgroup_size {
                0 => self.subgroup.subgroup_size..=self.subgroup.subgroup_size,
                largest => self.sizes.min_subgroup_size..=largest,
            },
            can_be_required: has_control
                && self.sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE),
            most: self.sizes.max_compute_workgroup_subgroups,
        }
    }

    /// Those that hold, as a reflection names them.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        macro_rules! operations {
            ($($bit:ident)+) => {$(
                if self.subgroup.supported_operations.contains(vk::SubgroupFeatureFlags::$bit) {
                    names.insert(format!("VK_SUBGROUP_FEATURE_{}_BIT", stringify!($bit)));
                }
            )+};
        }
        operations!(BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD);
        macro_rules! controls {
            ($($field:ident)+) => {$(
                if self.floats.$field == vk::TRUE {
                    names.insert(camel_case(stringify!($field)).replace("Rte", "RTE").replace("Rtz", "RTZ"));
                }
            )+};
        }
        controls! {
            shader_signed_zero_inf_nan_preserve_float16 shader_signed_zero_inf_nan_preserve_float32
            shader_signed_zero_inf_nan_preserve_float64
            shader_denorm_preserve_float16 shader_denorm_preserve_float32 shader_denorm_preserve_float64
            shader_denorm_flush_to_zero_float16 shader_denorm_flush_to_zero_float32 shader_denorm_flush_to_zero_float64
            shader_rounding_mode_rte_float16 shader_rounding_mode_rte_float32 shader_rounding_mode_rte_float64
            shader_rounding_mode_rtz_float16 shader_rounding_mode_rtz_float32 shader_rounding_mode_rtz_float64
        }
        names
    }
}
