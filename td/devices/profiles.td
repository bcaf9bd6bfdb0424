// The devices that --device-profile knows by name. Only what a shader can tell is listed.
//
// The facts are those of vk.xml and VP_KHR_roadmap.json of Vulkan 1.4.341, of the profiles in Khronos's
// Vulkan-Profiles, and of wgpu 29 and its reader of SPIR-V, naga.
#ifndef DEVICES_PROFILES_TD
#define DEVICES_PROFILES_TD
include "devices/predicates.td"

// A member of VkPhysicalDeviceLimits.
class DeviceLimit<string name, int value> {
  string Name = name;
  int Value = value;
}

class WorkgroupLimits<int size> {
  list<DeviceLimit> List = [
    DeviceLimit<"maxComputeWorkGroupInvocations", size>, DeviceLimit<"maxComputeWorkGroupSize[0]", size>,
    DeviceLimit<"maxComputeWorkGroupSize[1]", size>, DeviceLimit<"maxComputeWorkGroupSize[2]", 64>
  ];
}
class StageLimit<string descriptors, int value> : DeviceLimit<"maxPerStageDescriptor" # descriptors, value>;

// A device of the environment `env` that has all that the profiles `bases` have, and more.
class Profile<string name, string env, list<string> bases> {
  string Name = name;
  string Env = env;
  list<string> Bases = bases;
  // What files call it.
  list<string> Aliases = [];
  // Features, device extensions, and the properties and bits that requirements/vulkan_features.td names. An extension
  // brings the features that it demands.
  list<string> Offers = [];
  // These replace those of its bases.
  list<DeviceLimit> Limits = [];
  // Where it differs from its environment.
  list<Condition> Predicates = [];
  // What it lacks although no feature says so: instructions, built-in variables, execution modes, and capabilities
  // with all that imply them. The legalizer expands such an instruction if a rule says how.
  list<Availability> Without = [];
}

defvar DynamicIndexing = !foreach(kind, ["UniformBuffer", "SampledImage", "StorageBuffer", "StorageImage"],
                                  "shader" # kind # "ArrayDynamicIndexing");
defvar TexelIndexing = !foreach(kind, ["Uniform", "Storage"], "shader" # kind # "TexelBufferArrayDynamicIndexing");
defvar CommonFeatures = ["imageCubeArray", "sampleRateShading", "fragmentStoresAndAtomics"];
defvar SpecialValues = ["shaderSignedZeroInfNanPreserveFloat16", "shaderSignedZeroInfNanPreserveFloat32"];

// What every device of a version has. A profile from a file has this as its base.
class Minimum<int minor>
    : Profile<"vulkan1." # minor, "vulkan1." # minor, !if(!eq(minor, 0), []<string>, ["vulkan1." # !sub(minor, 1)])> {
  let Aliases = ["VP_LUNARG_minimum_requirements_1_" # minor];
}

def : Minimum<0> {
  let Limits = WorkgroupLimits<128>.List # [
    DeviceLimit<"maxPushConstantsSize", 128>, DeviceLimit<"maxComputeSharedMemorySize", 16384>,
    DeviceLimit<"maxBoundDescriptorSets", 4>, DeviceLimit<"maxPerStageResources", 128>,
    DeviceLimit<"maxUniformBufferRange", 16384>, StageLimit<"Samplers", 16>, StageLimit<"UniformBuffers", 12>,
    StageLimit<"StorageBuffers", 4>, StageLimit<"SampledImages", 16>, StageLimit<"StorageImages", 4>,
    StageLimit<"InputAttachments", 4>
  ];
}
def : Minimum<1> { let Offers = ["multiview", "VK_SUBGROUP_FEATURE_BASIC_BIT", "VK_SHADER_STAGE_COMPUTE_BIT"]; }
def : Minimum<2> {
  let Offers = ["subgroupBroadcastDynamicId", "uniformBufferStandardLayout", "shaderSubgroupExtendedTypes"];
}
def : Minimum<3> {
  let Offers = [
    "shaderTerminateInvocation", "shaderDemoteToHelperInvocation", "shaderZeroInitializeWorkgroupMemory",
    "subgroupSizeControl", "shaderIntegerDotProduct", "maintenance4", "vulkanMemoryModel",
    "vulkanMemoryModelDeviceScope", "bufferDeviceAddress"
  ];
}
def : Minimum<4> {
  let Offers = CommonFeatures # DynamicIndexing # TexelIndexing # SpecialValues # [
    "shaderImageGatherExtended", "shaderInt8", "shaderInt16", "storageBuffer8BitAccess", "storageBuffer16BitAccess",
    "variablePointers", "variablePointersStorageBuffer", "scalarBlockLayout", "shaderSubgroupRotate",
    "shaderSubgroupRotateClustered", "shaderFloatControls2", "shaderExpectAssume", "VK_SHADER_STAGE_FRAGMENT_BIT"
  ];
  let Limits = WorkgroupLimits<256>.List # [
    DeviceLimit<"maxPushConstantsSize", 256>, DeviceLimit<"maxBoundDescriptorSets", 7>,
    DeviceLimit<"maxPerStageResources", 200>, DeviceLimit<"maxUniformBufferRange", 65536>,
    StageLimit<"UniformBuffers", 15>
  ];
}

class AndroidBaseline<int year, int minor> : Profile<"android-" # year, "vulkan1." # minor, ["vulkan1." # minor]> {
  let Aliases = ["VP_ANDROID_baseline_" # year, "VP_ANDROID_vulkan_profile_" # year];
  let Limits = [DeviceLimit<"maxPerStageResources", 44>];
}

def : AndroidBaseline<2021, 0> {
  let Offers = CommonFeatures # [
    "shaderUniformBufferArrayDynamicIndexing", "shaderSampledImageArrayDynamicIndexing",
    "shaderStorageImageArrayDynamicIndexing", "VK_KHR_storage_buffer_storage_class", "VK_KHR_variable_pointers"
  ];
}
def : AndroidBaseline<2022, 1> {
  let Offers = CommonFeatures # DynamicIndexing # [
    "shaderInt16", "shaderDrawParameters", "variablePointers", "VK_KHR_storage_buffer_storage_class",
    "VK_KHR_variable_pointers"
  ];
}

class Roadmap<int year, int minor, list<string> bases> : Profile<"roadmap-" # year, "vulkan1." # minor, bases> {
  let Aliases = ["VP_KHR_roadmap_" # year];
}

def : Roadmap<2022, 3, ["vulkan1.3"]> {
  let Offers = CommonFeatures # DynamicIndexing # TexelIndexing # SpecialValues
    # ["runtimeDescriptorArray", "scalarBlockLayout", "VK_SHADER_STAGE_FRAGMENT_BIT"]
    # !foreach(kind, ["UniformBuffer", "SampledImage", "StorageBuffer", "StorageImage", "UniformTexelBuffer",
                      "StorageTexelBuffer"], "shader" # kind # "ArrayNonUniformIndexing")
    # !foreach(kind, ["VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "QUAD"],
               "VK_SUBGROUP_FEATURE_" # kind # "_BIT");
  let Limits = WorkgroupLimits<256>.List # [
    DeviceLimit<"maxPerStageResources", 200>, DeviceLimit<"maxUniformBufferRange", 65536>, StageLimit<"Samplers", 64>,
    StageLimit<"UniformBuffers", 15>, StageLimit<"StorageBuffers", 30>, StageLimit<"SampledImages", 200>,
    StageLimit<"StorageImages", 16>
  ];
}
def : Roadmap<2024, 3, ["roadmap-2022"]> {
  let Offers = [
    "shaderInt8", "shaderInt16", "shaderFloat16", "storageBuffer8BitAccess", "storageBuffer16BitAccess",
    "shaderImageGatherExtended", "shaderDrawParameters", "shaderRoundingModeRTEFloat16", "shaderRoundingModeRTEFloat32"
  ] # !foreach(name, ["quad_control", "maximal_reconvergence", "subgroup_uniform_control_flow", "subgroup_rotate",
                      "float_controls2", "expect_assume"], "VK_KHR_shader_" # name);
  let Limits = [DeviceLimit<"maxBoundDescriptorSets", 7>];
}
def : Roadmap<2026, 4, ["roadmap-2024", "vulkan1.4"]> {
  let Offers = !foreach(name, ["fragment_shading_rate", "shader_clock", "workgroup_memory_explicit_layout",
                               "compute_shader_derivatives", "shader_untyped_pointers", "cooperative_matrix"],
                        "VK_KHR_" # name);
  let Limits = [
    DeviceLimit<"maxComputeSharedMemorySize", 32768>, StageLimit<"UniformBuffers", 200>,
    StageLimit<"StorageBuffers", 200>, StageLimit<"InputAttachments", 8>
  ];
}

// WebGPU's default features and limits, as far as naga reads them from SPIR-V.
def : Profile<"webgpu", "vulkan1.1", ["vulkan1.0"]> {
  let Offers = CommonFeatures;
  let Limits = WorkgroupLimits<256>.List # [
    DeviceLimit<"maxPushConstantsSize", 0>, DeviceLimit<"maxUniformBufferRange", 65536>,
    StageLimit<"StorageBuffers", 8>, StageLimit<"InputAttachments", 0>
  ];
  let Predicates = [ReadByNaga, Not<HasRelaxedLayout>, Not<SpeculatesUniformLoads>];
  let Without = [
    Capability_SampledBuffer, Capability_InputAttachment, Capability_DeviceGroup,
    OpSMod, OpIAddCarry, OpISubBorrow, OpUMulExtended, OpSMulExtended, OpQuantizeToF16, OpImageTexelPointer,
    OpImageQueryLod, GL_Modf, GL_ModfStruct, GL_Frexp, GL_FrexpStruct, GL_InterpolateAtCentroid, GL_InterpolateAtSample,
    GL_InterpolateAtOffset,
    BuiltIn_HelperInvocation, BuiltIn_PointCoord, BuiltIn_SamplePosition,
    ExecutionMode_EarlyFragmentTests, ExecutionMode_DepthGreater, ExecutionMode_DepthLess, ExecutionMode_DepthUnchanged
  ];
}

// A capability that an OpenCL device has only with this extension or feature of OpenCL C.
class OpenCLNeed<Enumerant capability, string name> {
  string Cause = capability.Symbol;
  string Name = name;
}
def : OpenCLNeed<Capability_Float64, "cl_khr_fp64">;
def : OpenCLNeed<Capability_Float16, "cl_khr_fp16">;
def : OpenCLNeed<Capability_GenericPointer, "__opencl_c_generic_address_space">;

// A device with none of those.
def : Profile<"opencl3.0", "opencl3.0", []>;

#endif
