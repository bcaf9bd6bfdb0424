// What a host must enable on a Vulkan device to run a module, for the reflection.
include "grammar/enumerants.td"

// `cause` is a capability, a SPIR-V extension, or something else that src/reflect/features.rs finds in a module.
// The extension is needed before Vulkan 1.`coreSince`.
class DeviceNeed<string cause, string feature, string extension = "", int coreSince = 99> {
  string Cause = cause;
  string Feature = feature;
  string Extension = extension;
  int CoreSince = coreSince;
}

class Feature<Enumerant capability, string feature, string extension = "", int coreSince = 99>
  : DeviceNeed<capability.Symbol, feature, extension, coreSince>;

// The feature is the capability's name after "shader".
foreach capability = [
  Capability_Int16, Capability_Int64, Capability_Float64, Capability_ClipDistance, Capability_CullDistance,
  Capability_ImageGatherExtended, Capability_StorageImageMultisample, Capability_StorageImageExtendedFormats,
  Capability_StorageImageReadWithoutFormat, Capability_StorageImageWriteWithoutFormat,
  Capability_UniformBufferArrayDynamicIndexing, Capability_SampledImageArrayDynamicIndexing,
  Capability_StorageBufferArrayDynamicIndexing, Capability_StorageImageArrayDynamicIndexing, Capability_DrawParameters
] in
  def : Feature<capability, "shader" # capability.Symbol>;
foreach capability = [Capability_Int8, Capability_Float16] in
  def : Feature<capability, "shader" # capability.Symbol, "VK_KHR_shader_float16_int8", 2>;
foreach capability = [
  Capability_InputAttachmentArrayDynamicIndexing, Capability_UniformTexelBufferArrayDynamicIndexing,
  Capability_StorageTexelBufferArrayDynamicIndexing, Capability_UniformBufferArrayNonUniformIndexing,
  Capability_SampledImageArrayNonUniformIndexing, Capability_StorageBufferArrayNonUniformIndexing,
  Capability_StorageImageArrayNonUniformIndexing, Capability_InputAttachmentArrayNonUniformIndexing,
  Capability_UniformTexelBufferArrayNonUniformIndexing, Capability_StorageTexelBufferArrayNonUniformIndexing
] in
  def : Feature<capability, "shader" # capability.Symbol>;

def : Feature<Capability_Geometry, "geometryShader">;
def : Feature<Capability_Tessellation, "tessellationShader">;
def : Feature<Capability_SampleRateShading, "sampleRateShading">;
def : Feature<Capability_InterpolationFunction, "sampleRateShading">;
def : Feature<Capability_ImageCubeArray, "imageCubeArray">;
def : Feature<Capability_SampledCubeArray, "imageCubeArray">;
def : Feature<Capability_ImageMSArray, "shaderStorageImageMultisample">;
def : Feature<Capability_SparseResidency, "shaderResourceResidency">;
def : Feature<Capability_MinLod, "shaderResourceMinLod">;
def : Feature<Capability_MultiViewport, "multiViewport">;
def : Feature<Capability_MultiView, "multiview">;
def : Feature<Capability_ShaderLayer, "shaderOutputLayer">;
def : Feature<Capability_ShaderViewportIndex, "shaderOutputViewportIndex">;
def : Feature<Capability_StorageBuffer16BitAccess, "storageBuffer16BitAccess">;
def : Feature<Capability_UniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess">;
def : Feature<Capability_StoragePushConstant16, "storagePushConstant16">;
def : Feature<Capability_StorageInputOutput16, "storageInputOutput16">;
def : Feature<Capability_StorageBuffer8BitAccess, "storageBuffer8BitAccess">;
def : Feature<Capability_UniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess">;
def : Feature<Capability_StoragePushConstant8, "storagePushConstant8">;
def : Feature<Capability_VariablePointers, "variablePointers">;
def : Feature<Capability_VariablePointersStorageBuffer, "variablePointersStorageBuffer">;
def : Feature<Capability_RuntimeDescriptorArray, "runtimeDescriptorArray">;
def : Feature<Capability_VulkanMemoryModel, "vulkanMemoryModel">;
def : Feature<Capability_VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope">;
def : Feature<Capability_PhysicalStorageBufferAddresses, "bufferDeviceAddress">;
def : Feature<Capability_DemoteToHelperInvocation, "shaderDemoteToHelperInvocation">;
def : Feature<Capability_DotProduct, "shaderIntegerDotProduct">;
def : Feature<Capability_Int64ImageEXT, "shaderImageInt64Atomics">;
def : Feature<Capability_ShaderClockKHR, "shaderSubgroupClock">;
def : Feature<Capability_ExpectAssumeKHR, "shaderExpectAssume">;
def : Feature<Capability_FloatControls2, "shaderFloatControls2">;
def : Feature<Capability_GroupNonUniformRotateKHR, "shaderSubgroupRotate">;
def : Feature<Capability_QuadControlKHR, "shaderQuadControl">;
def : Feature<Capability_CooperativeMatrixKHR, "cooperativeMatrix">;
def : Feature<Capability_BFloat16TypeKHR, "shaderBFloat16Type">;
def : Feature<Capability_RayQueryKHR, "rayQuery">;

class DeviceExtension<string spirv, string vulkan, int coreSince = 99, string feature = "">
  : DeviceNeed<"SPV_" # spirv, feature, "VK_" # vulkan, coreSince>;

def : DeviceExtension<"KHR_8bit_storage", "KHR_8bit_storage", 2>;
def : DeviceExtension<"KHR_float_controls", "KHR_shader_float_controls", 2>;
def : DeviceExtension<"KHR_vulkan_memory_model", "KHR_vulkan_memory_model", 2>;
def : DeviceExtension<"KHR_physical_storage_buffer", "KHR_buffer_device_address", 2>;
def : DeviceExtension<"EXT_descriptor_indexing", "EXT_descriptor_indexing", 2>;
def : DeviceExtension<"EXT_shader_viewport_index_layer", "EXT_shader_viewport_index_layer", 2>;
def : DeviceExtension<"EXT_demote_to_helper_invocation", "EXT_shader_demote_to_helper_invocation", 3>;
def : DeviceExtension<"KHR_integer_dot_product", "KHR_shader_integer_dot_product", 3>;
def : DeviceExtension<"KHR_non_semantic_info", "KHR_shader_non_semantic_info", 3>;
def : DeviceExtension<"KHR_terminate_invocation", "KHR_shader_terminate_invocation", 3, "shaderTerminateInvocation">;
def : DeviceExtension<"KHR_expect_assume", "KHR_shader_expect_assume", 4>;
def : DeviceExtension<"KHR_float_controls2", "KHR_shader_float_controls2", 4>;
def : DeviceExtension<"KHR_subgroup_rotate", "KHR_shader_subgroup_rotate", 4>;
def : DeviceExtension<"KHR_maximal_reconvergence", "KHR_shader_maximal_reconvergence", 99, "shaderMaximalReconvergence">;
def : DeviceExtension<"KHR_relaxed_extended_instruction", "KHR_shader_relaxed_extended_instruction", 99,
                      "shaderRelaxedExtendedInstruction">;
def : DeviceExtension<"KHR_shader_clock", "KHR_shader_clock">;
def : DeviceExtension<"KHR_quad_control", "KHR_shader_quad_control">;
def : DeviceExtension<"KHR_cooperative_matrix", "KHR_cooperative_matrix">;
def : DeviceExtension<"KHR_bfloat16", "KHR_shader_bfloat16">;
def : DeviceExtension<"KHR_ray_query", "KHR_ray_query">;
def : DeviceExtension<"EXT_shader_image_int64", "EXT_shader_image_atomic_int64">;

def : DeviceNeed<"scalar layout", "scalarBlockLayout", "VK_EXT_scalar_block_layout", 2>;
def : DeviceNeed<"tight uniform buffer", "uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout", 2>;
def : DeviceNeed<"LocalSizeId", "maintenance4">;
def : DeviceNeed<"zeroed workgroup memory", "shaderZeroInitializeWorkgroupMemory",
                 "VK_KHR_zero_initialize_workgroup_memory", 3>;
def : DeviceNeed<"writes in Vertex", "vertexPipelineStoresAndAtomics">;
def : DeviceNeed<"writes in Fragment", "fragmentStoresAndAtomics">;
foreach type = ["i8", "i16", "i64", "f16"] in
  def : DeviceNeed<"subgroup " # type, "shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", 2>;

// An atomic is named by its instruction, its type and its storage class.
class Memory<string space, string name> { string Space = space; string Name = name; }
foreach memory = [Memory<"StorageBuffer", "Buffer">, Memory<"Workgroup", "Shared">] in {
  def : DeviceNeed<"OpAtomic i64 " # memory.Space, "shader" # memory.Name # "Int64Atomics",
                   "VK_KHR_shader_atomic_int64", 2>;
  foreach width = [16, 32, 64] in {
    defvar on = " f" # width # " " # memory.Space;
    defvar feature = "shader" # memory.Name # "Float" # width;
    defvar extension = !if(!eq(width, 16), "VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float");
    foreach op = ["OpAtomicLoad", "OpAtomicStore", "OpAtomicExchange"] in
      def : DeviceNeed<op # on, feature # "Atomics", extension>;
    def : DeviceNeed<"OpAtomicFAddEXT" # on, feature # "AtomicAdd", extension>;
    foreach op = ["OpAtomicFMinEXT", "OpAtomicFMaxEXT"] in
      def : DeviceNeed<op # on, feature # "AtomicMinMax", "VK_EXT_shader_atomic_float2">;
  }
}
