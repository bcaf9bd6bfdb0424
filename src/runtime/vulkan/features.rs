//! Where each feature that a compute shader can need lies among Vulkan's structures.

use ash::vk;

/// The extensions for compute shaders that have no feature.
pub(super) const EXTENSIONS_ALONE: [&str; 8] = [
    "VK_KHR_spirv_1_4",
    "VK_KHR_shader_float_controls",
    "VK_KHR_shader_non_semantic_info",
    "VK_EXT_shader_subgroup_ballot",
    "VK_EXT_shader_subgroup_vote",
    "VK_GOOGLE_decorate_string",
    "VK_GOOGLE_hlsl_functionality1",
    "VK_GOOGLE_user_type",
];

/// What brings a structure.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub extension: &'static str,
    /// The minor version of Vulkan that has it built in.
    core_since: Option<u32>,
}

impl Source {
    pub fn is_in(self, minor: u32) -> bool {
        self.core_since.is_some_and(|since| since <= minor)
    }

    /// Vulkan 1.2 has a feature that only its own structure holds, and that excludes those of its extensions.
    pub fn serves(self, minor: u32) -> bool {
        self.core_since != Some(2) || self.extension.is_empty() == (minor >= 2)
    }
}

pub(super) struct Flag<'a> {
    field: &'static str,
    pub source: Source,
    pub value: &'a mut vk::Bool32,
}

impl Flag<'_> {
    /// As a reflection has it.
    pub fn name(&self) -> String {
        camel_case(self.field)
    }
}

pub(super) fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

macro_rules! structures {
    ([$($base:ident)+] $($ty:ident $extension:literal $since:expr => [$($field:ident)+])+) => {
        #[derive(Default)]
        #[allow(non_snake_case)]
        pub(super) struct Features {
            pub base: vk::PhysicalDeviceFeatures,
            $($ty: vk::$ty<'static>,)+
        }

        impl Features {
            pub fn flags(&mut self) -> impl Iterator<Item = Flag<'_>> {
                let source = Source { extension: "", core_since: Some(0) };
                let mut flags = vec![$(Flag { field: stringify!($base), source, value: &mut self.base.$base }),+];
                $(
                    let source = Source { extension: $extension, core_since: $since };
                    flags.extend([$(Flag { field: stringify!($field), source, value: &mut self.$ty.$field }),+]);
                )+
                flags.into_iter()
            }

            /// Links the structures that `is_wanted` takes, by their source and by whether any flag is set. Call it once.
            pub fn chain(&mut self, is_wanted: impl Fn(Source, bool) -> bool) -> vk::PhysicalDeviceFeatures2<'_> {
                let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.base);
                $(
                    let is_set = [$(self.$ty.$field),+].contains(&vk::TRUE);
                    if is_wanted(Source { extension: $extension, core_since: $since }, is_set) {
                        chain = chain.push_next(&mut self.$ty);
                    }
                )+
                chain
            }
        }
    };
}

structures! {
    [
        shader_int16 shader_int64 shader_float64 shader_image_gather_extended shader_storage_image_extended_formats
        shader_storage_image_multisample shader_storage_image_read_without_format
        shader_storage_image_write_without_format shader_uniform_buffer_array_dynamic_indexing
        shader_sampled_image_array_dynamic_indexing shader_storage_buffer_array_dynamic_indexing
        shader_storage_image_array_dynamic_indexing shader_resource_min_lod image_cube_array
    ]
    PhysicalDevice16BitStorageFeatures "" Some(1) =>
        [storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access storage_push_constant16]
    PhysicalDeviceVariablePointersFeatures "" Some(1) => [variable_pointers_storage_buffer variable_pointers]
    PhysicalDeviceVulkan12Features "" Some(2) => [
        storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access storage_push_constant8 buffer_device_address
        scalar_block_layout shader_buffer_int64_atomics shader_shared_int64_atomics shader_float16 shader_int8
        shader_subgroup_extended_types uniform_buffer_standard_layout vulkan_memory_model
        vulkan_memory_model_device_scope subgroup_broadcast_dynamic_id
    ]
    PhysicalDevice8BitStorageFeatures "VK_KHR_8bit_storage" Some(2) =>
        [storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access storage_push_constant8]
    PhysicalDeviceBufferDeviceAddressFeatures "VK_KHR_buffer_device_address" Some(2) => [buffer_device_address]
    PhysicalDeviceScalarBlockLayoutFeatures "VK_EXT_scalar_block_layout" Some(2) => [scalar_block_layout]
    PhysicalDeviceShaderAtomicInt64Features "VK_KHR_shader_atomic_int64" Some(2) =>
        [shader_buffer_int64_atomics shader_shared_int64_atomics]
    PhysicalDeviceShaderFloat16Int8Features "VK_KHR_shader_float16_int8" Some(2) => [shader_float16 shader_int8]
    PhysicalDeviceShaderSubgroupExtendedTypesFeatures "VK_KHR_shader_subgroup_extended_types" Some(2) =>
        [shader_subgroup_extended_types]
    PhysicalDeviceUniformBufferStandardLayoutFeatures "VK_KHR_uniform_buffer_standard_layout" Some(2) =>
        [uniform_buffer_standard_layout]
    PhysicalDeviceVulkanMemoryModelFeatures "VK_KHR_vulkan_memory_model" Some(2) =>
        [vulkan_memory_model vulkan_memory_model_device_scope]
    PhysicalDeviceMaintenance4Features "VK_KHR_maintenance4" Some(3) => [maintenance4]
    PhysicalDeviceShaderIntegerDotProductFeatures "VK_KHR_shader_integer_dot_product" Some(3) =>
        [shader_integer_dot_product]
    PhysicalDeviceSubgroupSizeControlFeatures "VK_EXT_subgroup_size_control" Some(3) =>
        [subgroup_size_control compute_full_subgroups]
    PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures "VK_KHR_zero_initialize_workgroup_memory" Some(3) =>
        [shader_zero_initialize_workgroup_memory]
    PhysicalDeviceShaderExpectAssumeFeaturesKHR "VK_KHR_shader_expect_assume" Some(4) => [shader_expect_assume]
    PhysicalDeviceShaderFloatControls2FeaturesKHR "VK_KHR_shader_float_controls2" Some(4) => [shader_float_controls2]
    PhysicalDeviceShaderSubgroupRotateFeaturesKHR "VK_KHR_shader_subgroup_rotate" Some(4) =>
        [shader_subgroup_rotate shader_subgroup_rotate_clustered]
    PhysicalDeviceCooperativeMatrixFeaturesKHR "VK_KHR_cooperative_matrix" None => [cooperative_matrix]
    PhysicalDeviceShaderAtomicFloatFeaturesEXT "VK_EXT_shader_atomic_float" None => [
        shader_buffer_float32_atomics shader_buffer_float32_atomic_add shader_buffer_float64_atomics
        shader_buffer_float64_atomic_add shader_shared_float32_atomics shader_shared_float32_atomic_add
        shader_shared_float64_atomics shader_shared_float64_atomic_add shader_image_float32_atomics
        shader_image_float32_atomic_add
    ]
    PhysicalDeviceShaderAtomicFloat2FeaturesEXT "VK_EXT_shader_atomic_float2" None => [
        shader_buffer_float16_atomics shader_buffer_float16_atomic_add shader_buffer_float16_atomic_min_max
        shader_buffer_float32_atomic_min_max shader_buffer_float64_atomic_min_max shader_shared_float16_atomics
        shader_shared_float16_atomic_add shader_shared_float16_atomic_min_max shader_shared_float32_atomic_min_max
        shader_shared_float64_atomic_min_max shader_image_float32_atomic_min_max
    ]
    PhysicalDeviceShaderClockFeaturesKHR "VK_KHR_shader_clock" None => [shader_subgroup_clock shader_device_clock]
    PhysicalDeviceShaderImageAtomicInt64FeaturesEXT "VK_EXT_shader_image_atomic_int64" None =>
        [shader_image_int64_atomics]
    PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR "VK_KHR_shader_maximal_reconvergence" None =>
        [shader_maximal_reconvergence]
    PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR "VK_KHR_shader_subgroup_uniform_control_flow" None =>
        [shader_subgroup_uniform_control_flow]
    PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR "VK_KHR_workgroup_memory_explicit_layout" None => [
        workgroup_memory_explicit_layout workgroup_memory_explicit_layout_scalar_block_layout
        workgroup_memory_explicit_layout8_bit_access workgroup_memory_explicit_layout16_bit_access
    ]
}
