//! Address spaces.

use crate::tables::grammar::spv::StorageClass;

macro_rules! spaces {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Where a pointer points. The names are those of SPIR-V's storage classes.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[non_exhaustive]
        pub enum Space { $($(#[$doc])* $name,)* }

        impl Space {
            pub(crate) const ALL: &[Space] = &[$(Space::$name,)*];

            pub(crate) fn storage_class(self) -> u32 {
                match self { $(Space::$name => StorageClass::$name,)* }
            }
        }
    };
}

spaces! {
    /// Variables of one call of a function; OpenCL's `private`.
    Function,
    /// Buffers that all invocations share; OpenCL's `global`.
    CrossWorkgroup,
    /// OpenCL's `constant`, and Vulkan's images and samplers.
    UniformConstant,
    /// Memory that a work-group shares; OpenCL's `local`.
    Workgroup,
    /// Any of `Function`, `CrossWorkgroup` and `Workgroup`.
    Generic,
    /// Built-in variables, and the inputs of a shader stage.
    Input,
    /// The outputs of a shader stage.
    Output,
    /// Global variables of which each invocation has its own.
    Private,
    /// Vulkan's storage buffers.
    StorageBuffer,
    /// Vulkan's uniform buffers.
    Uniform,
    /// Vulkan's push constants.
    PushConstant,
    /// A texel of a storage image.
    Image,
    /// Vulkan's buffer device addresses.
    PhysicalStorageBuffer,
    /// Functions, under SPV_INTEL_function_pointers.
    CodeSectionINTEL,
    /// Device memory, under SPV_INTEL_usm_storage_classes.
    DeviceOnlyINTEL,
    /// Host memory, under SPV_INTEL_usm_storage_classes.
    HostOnlyINTEL,
    /// What a shader sends along a ray.
    RayPayloadKHR,
    /// The same, in the shader that the ray invokes.
    IncomingRayPayloadKHR,
    /// What an intersection shader tells the hit shaders.
    HitAttributeKHR,
    /// What a shader passes to a callable shader.
    CallableDataKHR,
    /// The same, in the callable shader.
    IncomingCallableDataKHR,
    /// A shader's record in the shader binding table.
    ShaderRecordBufferKHR,
    /// What a task shader's work-group passes to its mesh shaders.
    TaskPayloadWorkgroupEXT,
    /// The attributes of a hit object, under SPV_EXT_shader_invocation_reorder.
    HitObjectAttributeEXT,
    /// A colour attachment, under SPV_EXT_shader_tile_image.
    TileImageEXT,
}

impl Space {
    /// Whether another shader sees a variable here, by its type and not by its bytes.
    pub(crate) fn is_between_stages(self) -> bool {
        matches!(self, Space::Input | Space::Output | Space::TaskPayloadWorkgroupEXT)
            || matches!(self, Space::RayPayloadKHR | Space::IncomingRayPayloadKHR)
            || matches!(self, Space::CallableDataKHR | Space::IncomingCallableDataKHR)
            || matches!(self, Space::HitAttributeKHR | Space::HitObjectAttributeEXT)
    }

    pub(crate) fn is_read_only(self) -> bool {
        matches!(self, Space::Uniform | Space::PushConstant | Space::Input | Space::ShaderRecordBufferKHR)
    }

    pub(crate) fn from_storage_class(class: u32) -> Option<Space> {
        Space::ALL.iter().copied().find(|space| space.storage_class() == class)
    }
}
