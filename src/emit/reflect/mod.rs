//! What a host needs to know to launch the entry points of a module.
//!
//! [`Output::reflection`](crate::Output::reflection) gives a [`Reflection`]. `docs/vulkan.md` describes its JSON form.

mod collect;
mod cooperative;
mod data;
mod features;
mod host;
mod profile;

use serde::{Deserialize, Serialize};

pub(crate) use self::collect::reflect;
pub use self::cooperative::CooperativeProduct;
pub use self::data::{ArrayShape, DataType, MatrixShape, Member, Struct};
pub use self::host::{ArgumentKind, Format, FormatArgument, Printf, TrapPlace, Traps, Variable};
pub(crate) use self::profile::check as check_profile;
use crate::base::{Error, Loc, Result};
pub use crate::ir::Implicit;

/// The interface of a compiled module.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// In the order of the module.
    pub entry_points: Vec<EntryPoint>,
    /// The SPIR-V capabilities that the module declares.
    pub capabilities: Vec<String>,
    /// What the device lacks, so that the module does it another way: `int64`, `double`, `float-atomics` and so on.
    #[serde(default)]
    pub emulated: Vec<String>,
    /// The environment that it was compiled for, such as `vulkan1.3`.
    #[serde(default)]
    pub target_env: String,
    /// The width of its pointers and of `size_t`.
    #[serde(default)]
    pub pointer_bits: u32,
    /// On OpenCL, the options that the host must pass to `clBuildProgram`.
    #[serde(default)]
    pub build_options: Vec<String>,
    /// On Vulkan, whether its kernels add [`Implicit::GlobalOffset`] to their global ids.
    #[serde(default)]
    pub global_offset: bool,
    /// On Vulkan, the program-scope variables and the tables that need a buffer.
    #[serde(default)]
    pub variables: Vec<Variable>,
    /// On Vulkan, the buffer for `printf`, if there is any call.
    #[serde(default)]
    pub printf: Option<Printf>,
    /// The buffer for traps, if the module was compiled to report them and has any.
    #[serde(default)]
    pub traps: Option<Traps>,
    /// The structs in shaders' buffers and stage variables, each after those that it holds.
    #[serde(default)]
    pub structs: Vec<Struct>,
    /// The products of cooperative matrices that the device must have.
    #[serde(default)]
    pub cooperative_products: Vec<CooperativeProduct>,
}

impl Reflection {
    /// The entry point of this name.
    pub fn entry_point(&self, name: &str) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|entry| entry.name == name)
    }

    /// What `--reflect` writes. The keys are the names of the fields.
    pub fn to_json(&self) -> String {
        // Only a map whose keys are no strings could fail, and there is none.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Reads what [`Reflection::to_json`] wrote.
    ///
    /// # Errors
    /// If `json` is something else.
    pub fn from_json(json: &str) -> Result<Reflection> {
        serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::malformed(Loc::UNKNOWN, format!("this is no reflection: {error}")))
    }
}

/// A kernel or a shader. For an OpenCL target, the fields that are about Vulkan are empty.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name to launch it by.
    pub name: String,
    /// Its SPIR-V execution model: `GLCompute`, `Vertex`, `Fragment`, `Kernel` and so on.
    pub model: String,
    /// The execution modes that it states, such as a mesh shader's `OutputVertices`.
    #[serde(default)]
    pub modes: Vec<Mode>,
    /// The size that its work-groups must have, unless the host may choose.
    pub workgroup_size: Option<[u32; 3]>,
    /// The specialization constants that the host must set to the size of a work-group, required or chosen.
    pub workgroup_size_ids: Option<[u32; 3]>,
    /// The largest work-group that it may be launched with, if it has a bound of its own, as a kernel with warps does.
    #[serde(default)]
    pub max_invocations: Option<u32>,
    /// On Vulkan, the bytes of workgroup memory that it declares, beside those of its arguments.
    #[serde(default)]
    pub workgroup_memory_size: u64,
    /// The size that its sub-groups must have. On Vulkan the host asks for that when it creates the pipeline.
    #[serde(default)]
    pub subgroup_size: Option<u32>,
    /// Whether it takes the buffer of [`Reflection::traps`].
    #[serde(default)]
    pub reports_traps: bool,
    /// Where each argument of a kernel went, in order.
    pub arguments: Vec<Argument>,
    /// The descriptors that it uses, by set and binding. An argument that it never uses has none.
    pub bindings: Vec<Binding>,
    /// The bytes of push constants: a multiple of 4, from offset 0.
    pub push_constant_size: u32,
    /// Where each value in the push constants starts.
    pub push_constant_offsets: Vec<u32>,
    /// What a shader's push constants hold.
    #[serde(default)]
    pub push_constants: Option<DataType>,
    /// What its record in the shader binding table holds.
    #[serde(default)]
    pub shader_record: Option<DataType>,
    /// The specialization constants that it depends on, by id.
    pub spec_constants: Vec<SpecConstant>,
    /// The stage inputs that have a location, by location.
    pub inputs: Vec<StageVariable>,
    /// The stage outputs that have a location, by location.
    pub outputs: Vec<StageVariable>,
    /// The device features to enable, named as in Vulkan's `VkPhysicalDevice*Features` structures.
    pub features: Vec<String>,
    /// The device extensions to enable, for the version of Vulkan that was the target.
    pub extensions: Vec<String>,
    /// What the device must report, and no host can enable: a member of `VkPhysicalDeviceFloatControlsProperties`, or a
    /// bit of `VkPhysicalDeviceSubgroupProperties::supportedOperations`.
    #[serde(default)]
    pub properties: Vec<String>,
}

impl EntryPoint {
    /// The binding at this place, if the entry point uses one.
    pub fn binding(&self, set: u32, binding: u32) -> Option<&Binding> {
        self.bindings.iter().find(|it| (it.set, it.binding) == (set, binding))
    }
}

/// An execution mode.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mode {
    /// Its name in SPIR-V.
    pub name: String,
    /// Its operands.
    pub operands: Vec<u32>,
}

/// An argument of a kernel.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, if it had one.
    pub name: Option<String>,
    /// How to pass it.
    #[serde(flatten)]
    pub passing: Passing,
    /// For a value that is a number or a vector, its type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<Number>,
    /// For an image on OpenCL, its type. On Vulkan the binding has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<ImageType>,
    /// For workgroup memory whose size was fixed when compiling, its bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_size: Option<u64>,
    /// It is a buffer, and the value to pass is its 64-bit device address, or 0 for null.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub address: bool,
}

/// The type of a number or of a vector. An integer has no sign.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Number {
    /// Whether a lane is a float, and not an integer.
    pub float: bool,
    /// The width of a lane.
    pub bits: u32,
    /// 1 for a scalar.
    pub lanes: u32,
}

/// How a host passes an argument.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(tag = "passing")]
#[non_exhaustive]
pub enum Passing {
    /// A buffer, an image or a sampler.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding in it.
        binding: u32,
    },
    /// A value.
    PushConstant {
        /// Where its bytes start.
        offset: u32,
        /// How many there are.
        size: u32,
    },
    /// A value of a kernel whose values pass the limit on push constants. All are in one buffer.
    Buffer {
        /// The descriptor set.
        set: u32,
        /// The binding in it.
        binding: u32,
        /// Where its bytes start.
        offset: u32,
        /// How many there are.
        size: u32,
    },
    /// Workgroup memory.
    Local {
        /// The 32-bit specialization constant to set to its size in bytes.
        spec_id: u32,
    },
    /// On OpenCL, a value.
    Value {
        /// Its size in bytes.
        size: u32,
    },
    /// On OpenCL, a buffer or null.
    GlobalPointer,
    /// On OpenCL, a size of local memory.
    LocalPointer,
    /// On OpenCL, an image.
    Image,
    /// On OpenCL, a sampler.
    Sampler,
    /// On OpenCL, a pipe, a queue or another such object.
    Handle,
}

/// A binding of a descriptor set.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// The name of the variable or the argument.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in it.
    pub binding: u32,
    /// The type of its descriptors.
    pub kind: DescriptorKind,
    /// How many descriptors; `None` for an array whose length the host chooses.
    pub count: Option<u32>,
    /// Whether the entry point may write to it.
    pub writable: bool,
    /// For a storage buffer, what the offset that it is bound at must be a multiple of.
    #[serde(default)]
    pub alignment: Option<u32>,
    /// For a storage buffer, the most bytes that may be bound, if that is less than Vulkan's own 4 GiB.
    #[serde(default)]
    pub max_size: Option<u32>,
    /// For a sampler that the kernel spelled out, the settings to create it with.
    pub sampler: Option<Sampler>,
    /// For a sampler, whether its border colour is `INT_TRANSPARENT_BLACK` and not `FLOAT_TRANSPARENT_BLACK`.
    #[serde(default)]
    pub integer_border: bool,
    /// For an image or a texel buffer, its type.
    #[serde(default)]
    pub image: Option<ImageType>,
    /// For an input attachment, its index in the subpass.
    #[serde(default)]
    pub input_attachment: Option<u32>,
    /// For a shader's buffer, what it holds.
    #[serde(default)]
    pub contents: Option<DataType>,
}

/// The operands of an `OpTypeImage` that say what can be bound to it.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ImageType {
    /// `1D`, `2D`, `3D`, `Cube`, `Buffer` and so on.
    pub dim: String,
    /// Whether it holds depths.
    #[serde(default)]
    pub depth: bool,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether a texel has several samples.
    pub multisampled: bool,
    /// SPIR-V's name for its format, such as `Rgba32f`, or `Unknown` if it may have any.
    pub format: String,
    /// What a channel is read as, such as `f32`, `i32` or `u32`. OpenCL leaves it to each instruction.
    pub sampled_type: Option<String>,
}

/// Vulkan's `VkDescriptorType`, with its numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A sampler.
    Sampler = 0,
    /// An image together with a sampler.
    CombinedImageSampler = 1,
    /// An image that is sampled or fetched from.
    SampledImage = 2,
    /// An image that is read or written without a sampler.
    StorageImage = 3,
    /// A buffer view that is fetched from.
    UniformTexelBuffer = 4,
    /// A buffer view that is read or written.
    StorageTexelBuffer = 5,
    /// A uniform buffer.
    UniformBuffer = 6,
    /// A storage buffer.
    StorageBuffer = 7,
    /// An attachment that a fragment shader reads.
    InputAttachment = 10,
    /// An acceleration structure.
    AccelerationStructure = 1_000_150_000,
}

/// The settings of a literal sampler.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sampler {
    /// What lies outside the image.
    pub address_mode: AddressMode,
    /// Whether coordinates run from 0 to 1, and not over the texels.
    pub normalized_coordinates: bool,
    /// Whether it filters linearly, and does not take the nearest texel.
    pub linear: bool,
}

/// Vulkan's `VkSamplerAddressMode`, with its numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AddressMode {
    /// The image again.
    Repeat = 0,
    /// The image again, mirrored.
    MirroredRepeat = 1,
    /// The nearest texel. Also for a kernel that promises to stay inside.
    ClampToEdge = 2,
    /// Black: transparent if the image has an alpha channel, else opaque.
    ClampToBorder = 3,
}

/// A specialization constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its `constantID`.
    pub id: u32,
    /// Its size in bytes. A boolean takes 4 on Vulkan and 1 on OpenCL.
    pub size: u32,
    /// The bits of the value that it has if the host leaves it alone.
    pub default: u64,
    /// What the host sets it to, if it stands for a fact about the launch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implicit: Option<Implicit>,
}

/// An input or an output of a shader stage.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of the variable.
    pub name: String,
    /// Its first location.
    pub location: u32,
    /// Its first component there.
    #[serde(default)]
    pub component: u32,
    /// What it holds.
    #[serde(default)]
    pub contents: DataType,
    /// The decorations that it is given and that take no operand, such as `Flat` or `Patch`.
    #[serde(default)]
    pub qualifiers: Vec<String>,
}
