// What a Vulkan device must have to run a module. The reflection lists it, and a profile is held against it. The facts
// are those of vk.xml and of the RuntimeSpirv rules in Vulkan 1.4.341.
#ifndef REQUIREMENTS_VULKAN_FEATURES_TD
#define REQUIREMENTS_VULKAN_FEATURES_TD
include "grammar/enumerants.td"

// `cause` is a capability, a SPIR-V extension, a predicate, or something else that src/emit/reflect/features.rs finds
// in a module. The extension is needed before Vulkan 1.`coreSince`.
class DeviceNeed<string cause, string feature, string extension = "", int coreSince = 99> {
  string Cause = cause;
  string Feature = feature;
  string Extension = extension;
  int CoreSince = coreSince;
  // What the device must report, but the host cannot enable.
  string Property = "";
}

class Feature<Enumerant capability, string feature, string extension = "", int coreSince = 99>
  : DeviceNeed<capability.Symbol, feature, extension, coreSince>;

// The feature is the capability's name after "shader".
foreach capability = [
  Capability_Int16, Capability_Int64, Capability_Float64, Capability_ClipDistance, Capability_CullDistance,
  Capability_ImageGatherExtended, Capability_StorageImageMultisample,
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
def : Feature<Capability_GeometryPointSize, "shaderTessellationAndGeometryPointSize">;
def : Feature<Capability_TessellationPointSize, "shaderTessellationAndGeometryPointSize">;
def : Feature<Capability_TransformFeedback, "transformFeedback", "VK_EXT_transform_feedback">;
def : Feature<Capability_GeometryStreams, "geometryStreams", "VK_EXT_transform_feedback">;
def : Feature<Capability_ShaderViewportIndexLayerEXT, "", "VK_EXT_shader_viewport_index_layer">;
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
def : Feature<Capability_ExpectAssumeKHR, "shaderExpectAssume">;
def : Feature<Capability_FloatControls2, "shaderFloatControls2">;
def : Feature<Capability_GroupNonUniformRotateKHR, "shaderSubgroupRotate">;
def : Feature<Capability_QuadControlKHR, "shaderQuadControl">;
def : Feature<Capability_CooperativeMatrixKHR, "cooperativeMatrix">;
def : Feature<Capability_BFloat16TypeKHR, "shaderBFloat16Type">;
def : Feature<Capability_BFloat16DotProductKHR, "shaderBFloat16DotProduct">;
def : Feature<Capability_BFloat16CooperativeMatrixKHR, "shaderBFloat16CooperativeMatrix">;
def : Feature<Capability_Float8EXT, "shaderFloat8">;
def : Feature<Capability_Float8CooperativeMatrixEXT, "shaderFloat8CooperativeMatrix">;
def : Feature<Capability_ComputeDerivativeGroupQuadsKHR, "computeDerivativeGroupQuads">;
def : Feature<Capability_ComputeDerivativeGroupLinearKHR, "computeDerivativeGroupLinear">;
def : Feature<Capability_FragmentShaderSampleInterlockEXT, "fragmentShaderSampleInterlock">;
def : Feature<Capability_FragmentShaderPixelInterlockEXT, "fragmentShaderPixelInterlock">;
def : Feature<Capability_FragmentShaderShadingRateInterlockEXT, "fragmentShaderShadingRateInterlock">;
def : Feature<Capability_FragmentBarycentricKHR, "fragmentShaderBarycentric">;
def : Feature<Capability_FragmentDensityEXT, "fragmentDensityMap">;
def : Feature<Capability_FragmentShadingRateKHR, "pipelineFragmentShadingRate">;
def : Feature<Capability_WorkgroupMemoryExplicitLayoutKHR, "workgroupMemoryExplicitLayout">;
def : Feature<Capability_WorkgroupMemoryExplicitLayout8BitAccessKHR, "workgroupMemoryExplicitLayout8BitAccess">;
def : Feature<Capability_WorkgroupMemoryExplicitLayout16BitAccessKHR, "workgroupMemoryExplicitLayout16BitAccess">;
def : Feature<Capability_TileImageColorReadAccessEXT, "shaderTileImageColorReadAccess">;
def : Feature<Capability_TileImageDepthReadAccessEXT, "shaderTileImageDepthReadAccess">;
def : Feature<Capability_TileImageStencilReadAccessEXT, "shaderTileImageStencilReadAccess">;
def : Feature<Capability_ReplicatedCompositesEXT, "shaderReplicatedComposites">;
def : Feature<Capability_UntypedPointersKHR, "shaderUntypedPointers">;
def : Feature<Capability_Shader64BitIndexingEXT, "shader64BitIndexing">;
def : Feature<Capability_LongVectorEXT, "longVector">;
def : Feature<Capability_DescriptorHeapEXT, "descriptorHeap">;
def : Feature<Capability_RayQueryKHR, "rayQuery">;
def : Feature<Capability_RayTracingKHR, "rayTracingPipeline">;
foreach capability = [Capability_RayQueryKHR, Capability_RayTracingKHR] in
  def : Feature<capability, "accelerationStructure">;
def : Feature<Capability_RayTraversalPrimitiveCullingKHR, "rayTraversalPrimitiveCulling">;
def : Feature<Capability_ShaderInvocationReorderEXT, "rayTracingInvocationReorder">;
def : Feature<Capability_MeshShadingEXT, "meshShader">;
def : DeviceNeed<"a task shader", "taskShader">;
def : Feature<Capability_RayCullMaskKHR, "rayTracingMaintenance1">;
def : Feature<Capability_RayTracingPositionFetchKHR, "rayTracingPositionFetch">;
def : Feature<Capability_RayQueryPositionFetchKHR, "rayTracingPositionFetch">;

// Vulkan takes no SPIR-V extension that lacks one of these.
class DeviceExtension<string spirv, string vulkan, int coreSince = 99, string feature = "">
  : DeviceNeed<"SPV_" # spirv, feature, "VK_" # vulkan, coreSince> {
  // The oldest Vulkan 1.`Since` that can have it.
  int Since = 0;
}

foreach name = ["variable_pointers", "shader_draw_parameters", "16bit_storage", "storage_buffer_storage_class",
                "device_group", "multiview"] in
  def : DeviceExtension<"KHR_" # name, "KHR_" # name, 1>;
def : DeviceExtension<"KHR_8bit_storage", "KHR_8bit_storage", 2>;
def : DeviceExtension<"KHR_float_controls", "KHR_shader_float_controls", 2>;
def : DeviceExtension<"KHR_vulkan_memory_model", "KHR_vulkan_memory_model", 2>;
def : DeviceExtension<"KHR_physical_storage_buffer", "KHR_buffer_device_address", 2>;
def : DeviceExtension<"EXT_descriptor_indexing", "EXT_descriptor_indexing", 2>;
def : DeviceExtension<"EXT_shader_viewport_index_layer", "EXT_shader_viewport_index_layer", 2>;
def : DeviceExtension<"EXT_demote_to_helper_invocation", "EXT_shader_demote_to_helper_invocation", 3>;
def : DeviceExtension<"KHR_integer_dot_product", "KHR_shader_integer_dot_product", 3>;
def : DeviceExtension<"KHR_non_semantic_info", "KHR_shader_non_semantic_info", 3>;
def : DeviceExtension<"KHR_terminate_invocation", "KHR_shader_terminate_invocation", 3>;
def : DeviceExtension<"KHR_expect_assume", "KHR_shader_expect_assume", 4>;
def : DeviceExtension<"KHR_float_controls2", "KHR_shader_float_controls2", 4>;
def : DeviceExtension<"KHR_subgroup_rotate", "KHR_shader_subgroup_rotate", 4>;
def : DeviceExtension<"KHR_maximal_reconvergence", "KHR_shader_maximal_reconvergence", 99, "shaderMaximalReconvergence">;
def : DeviceExtension<"KHR_relaxed_extended_instruction", "KHR_shader_relaxed_extended_instruction", 99,
                      "shaderRelaxedExtendedInstruction">;
def : DeviceExtension<"KHR_subgroup_uniform_control_flow", "KHR_shader_subgroup_uniform_control_flow", 99,
                      "shaderSubgroupUniformControlFlow">;
def : DeviceExtension<"KHR_shader_ballot", "EXT_shader_subgroup_ballot">;
def : DeviceExtension<"KHR_subgroup_vote", "EXT_shader_subgroup_vote">;
def : DeviceExtension<"KHR_post_depth_coverage", "EXT_post_depth_coverage">;
def : DeviceExtension<"KHR_ray_tracing", "KHR_ray_tracing_pipeline">;
def : DeviceExtension<"KHR_ray_cull_mask", "KHR_ray_tracing_maintenance1">;
def : DeviceExtension<"EXT_shader_image_int64", "EXT_shader_image_atomic_int64">;
def : DeviceExtension<"EXT_shader_atomic_float_add", "EXT_shader_atomic_float">;
def : DeviceExtension<"EXT_shader_atomic_float16_add", "EXT_shader_atomic_float2">;
def : DeviceExtension<"EXT_shader_atomic_float_min_max", "EXT_shader_atomic_float2">;
def : DeviceExtension<"EXT_physical_storage_buffer", "EXT_buffer_device_address">;
def : DeviceExtension<"EXT_fragment_invocation_density", "EXT_fragment_density_map">;
def : DeviceExtension<"EXT_fragment_fully_covered", "EXT_conservative_rasterization">;
def : DeviceExtension<"EXT_shader_invocation_reorder", "EXT_ray_tracing_invocation_reorder">;
foreach name = [
  "KHR_shader_clock", "KHR_cooperative_matrix", "KHR_ray_query", "KHR_ray_tracing_position_fetch",
  "KHR_compute_shader_derivatives", "KHR_fragment_shader_barycentric", "KHR_fragment_shading_rate",
  "KHR_workgroup_memory_explicit_layout", "EXT_shader_stencil_export", "EXT_fragment_shader_interlock",
  "EXT_mesh_shader", "EXT_opacity_micromap", "EXT_shader_64bit_indexing", "EXT_descriptor_heap",
  "EXT_shader_subgroup_partitioned", "GOOGLE_hlsl_functionality1", "GOOGLE_user_type", "GOOGLE_decorate_string"
] in
  def : DeviceExtension<name, name>;
foreach name = ["quad_control", "bfloat16", "fma", "untyped_pointers"] in
  def : DeviceExtension<"KHR_" # name, "KHR_shader_" # name>;
foreach name = ["replicated_composites", "float8"] in
  def : DeviceExtension<"EXT_" # name, "EXT_shader_" # name>;
def : DeviceExtension<"EXT_long_vector", "EXT_shader_long_vector"> { let Since = 2; }
def : DeviceExtension<"EXT_shader_tile_image", "EXT_shader_tile_image"> { let Since = 3; }

def : DeviceNeed<"scalar layout", "scalarBlockLayout", "VK_EXT_scalar_block_layout", 2>;
def : DeviceNeed<"tight uniform buffer", "uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout", 2>;
def : DeviceNeed<"HasLocalSizeId", "maintenance4">;
def : DeviceNeed<"zeroed workgroup memory", "shaderZeroInitializeWorkgroupMemory",
                 "VK_KHR_zero_initialize_workgroup_memory", 3>;
foreach model = ["Vertex", "TessellationControl", "TessellationEvaluation", "Geometry"] in
  def : DeviceNeed<"writes in " # model, "vertexPipelineStoresAndAtomics">;
def : DeviceNeed<"required subgroup size", "subgroupSizeControl", "VK_EXT_subgroup_size_control", 3>;
def : DeviceNeed<"writes in Fragment", "fragmentStoresAndAtomics">;
foreach type = ["i8", "i16", "i64", "f16"] in
  def : DeviceNeed<"subgroup " # type, "shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", 2>;

def : DeviceNeed<"broadcast from a variable", "subgroupBroadcastDynamicId">;
def : DeviceNeed<"rotation in clusters", "shaderSubgroupRotateClustered">;
def : DeviceNeed<"clock of Subgroup", "shaderSubgroupClock">;
def : DeviceNeed<"clock of Device", "shaderDeviceClock">;
def : DeviceNeed<"OpTerminateInvocation", "shaderTerminateInvocation">;
foreach width = [16, 32, 64] in
  def : DeviceNeed<"OpFmaKHR f" # width, "shaderFmaFloat" # width>;

// An atomic is named by its instruction, its type and its storage class.
class Memory<string space, string name, list<int> widths = [16, 32, 64]> {
  string Space = space;
  string Name = name;
  list<int> FloatWidths = widths;
}
defvar Memories = [Memory<"StorageBuffer", "Buffer">, Memory<"PhysicalStorageBuffer", "Buffer">, Memory<"Workgroup", "Shared">];
foreach memory = Memories in
  def : DeviceNeed<"OpAtomic i64 " # memory.Space, "shader" # memory.Name # "Int64Atomics", "VK_KHR_shader_atomic_int64", 2>;
foreach memory = Memories # [Memory<"Image", "Image", [32]>] in
foreach width = memory.FloatWidths in {
  defvar on = " f" # width # " " # memory.Space;
  defvar feature = "shader" # memory.Name # "Float" # width;
  defvar extension = !if(!eq(width, 16), "VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float");
  foreach op = ["OpAtomicLoad", "OpAtomicStore", "OpAtomicExchange"] in
    def : DeviceNeed<op # on, feature # "Atomics", extension>;
  def : DeviceNeed<"OpAtomicFAddEXT" # on, feature # "AtomicAdd", extension>;
  foreach op = ["OpAtomicFMinEXT", "OpAtomicFMaxEXT"] in
    def : DeviceNeed<op # on, feature # "AtomicMinMax", "VK_EXT_shader_atomic_float2">;
}

// A device extension that can be enabled only together with another, before Vulkan 1.`coreSince`.
class Dependency<string dependent, string needed, int coreSince = 99>
  : DeviceNeed<"VK_" # dependent, "", "VK_" # needed, coreSince>;

def : Dependency<"EXT_shader_atomic_float2", "EXT_shader_atomic_float">;
foreach name = ["KHR_shader_float_controls2", "KHR_spirv_1_4"] in
  def : Dependency<name, "KHR_shader_float_controls", 2>;
def : Dependency<"KHR_shader_quad_control", "KHR_vulkan_memory_model", 2>;
def : Dependency<"KHR_shader_quad_control", "KHR_shader_maximal_reconvergence">;
foreach name = ["EXT_mesh_shader", "KHR_ray_query", "KHR_ray_tracing_pipeline"] in
  def : Dependency<name, "KHR_spirv_1_4", 2>;
foreach name = ["KHR_ray_query", "KHR_ray_tracing_pipeline", "KHR_ray_tracing_maintenance1",
                "KHR_ray_tracing_position_fetch", "EXT_opacity_micromap"] in
  def : Dependency<name, "KHR_acceleration_structure">;
def : Dependency<"KHR_acceleration_structure", "KHR_deferred_host_operations">;
def : Dependency<"KHR_acceleration_structure", "EXT_descriptor_indexing", 2>;
foreach name = ["KHR_acceleration_structure", "EXT_descriptor_heap"] in
  def : Dependency<name, "KHR_buffer_device_address", 2>;
def : Dependency<"EXT_opacity_micromap", "KHR_synchronization2", 3>;
def : Dependency<"EXT_ray_tracing_invocation_reorder", "KHR_ray_tracing_pipeline">;
def : Dependency<"EXT_descriptor_heap", "KHR_maintenance5", 4>;
def : Dependency<"KHR_maintenance5", "KHR_dynamic_rendering", 3>;
def : Dependency<"KHR_dynamic_rendering", "KHR_depth_stencil_resolve", 2>;
foreach name = ["KHR_depth_stencil_resolve", "KHR_fragment_shading_rate"] in
  def : Dependency<name, "KHR_create_renderpass2", 2>;

class DeviceProperty<string cause, string property> : DeviceNeed<cause, ""> { let Property = property; }

def : DeviceProperty<"GroupNonUniform", "VK_SUBGROUP_FEATURE_BASIC_BIT">;
foreach name = ["Vote", "Arithmetic", "Ballot", "Shuffle", "Clustered", "Quad"] in
  def : DeviceProperty<"GroupNonUniform" # name, "VK_SUBGROUP_FEATURE_" # !toupper(name) # "_BIT">;
def : DeviceProperty<"GroupNonUniformShuffleRelative", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT">;
def : DeviceProperty<"GroupNonUniformPartitionedEXT", "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV">;
class SubgroupsIn<string model, string stage>
  : DeviceProperty<"sub-group operations in " # model, "VK_SHADER_STAGE_" # stage>;
def : SubgroupsIn<"Vertex", "VERTEX_BIT">;
def : SubgroupsIn<"TessellationControl", "TESSELLATION_CONTROL_BIT">;
def : SubgroupsIn<"TessellationEvaluation", "TESSELLATION_EVALUATION_BIT">;
def : SubgroupsIn<"Geometry", "GEOMETRY_BIT">;
def : SubgroupsIn<"Fragment", "FRAGMENT_BIT">;
foreach mode = ["DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ"] in
foreach width = [16, 32, 64] in
  def : DeviceProperty<mode # " " # width, "shader" # mode # "Float" # width>;

// A capability that any one of some features or properties brings. The rows above say which one each use needs.
class Alternatives<Enumerant capability, list<string> anyOf> {
  string Cause = capability.Symbol;
  list<string> AnyOf = anyOf;
}

defvar Places = ["Buffer", "Shared", "Image"];
def : Alternatives<Capability_Int64Atomics, !foreach(place, Places, "shader" # place # "Int64Atomics")>;
foreach width = [16, 32, 64] in
foreach kind = ["Add", "MinMax"] in
  def : Alternatives<!cast<Enumerant>("Capability_AtomicFloat" # width # kind # "EXT"),
                     !foreach(place, Places, "shader" # place # "Float" # width # "Atomic" # kind)>;
def : Alternatives<Capability_FMAKHR, !foreach(width, [16, 32, 64], "shaderFmaFloat" # width)>;
foreach mode = [Capability_DenormPreserve, Capability_DenormFlushToZero, Capability_SignedZeroInfNanPreserve,
                Capability_RoundingModeRTE, Capability_RoundingModeRTZ] in
  def : Alternatives<mode, !foreach(width, [16, 32, 64], "shader" # mode.Symbol # "Float" # width)>;

// A feature that each device with the extension has, so that a profile need not list it.
class DemandedFeature<string extension, string feature> {
  string Extension = "VK_KHR_" # extension;
  string Feature = feature;
}

def : DemandedFeature<"16bit_storage", "storageBuffer16BitAccess">;
def : DemandedFeature<"8bit_storage", "storageBuffer8BitAccess">;
def : DemandedFeature<"variable_pointers", "variablePointersStorageBuffer">;
def : DemandedFeature<"buffer_device_address", "bufferDeviceAddress">;
def : DemandedFeature<"shader_atomic_int64", "shaderBufferInt64Atomics">;
def : DemandedFeature<"shader_clock", "shaderSubgroupClock">;
def : DemandedFeature<"shader_expect_assume", "shaderExpectAssume">;
def : DemandedFeature<"shader_float_controls2", "shaderFloatControls2">;
def : DemandedFeature<"shader_fma", "shaderFmaFloat32">;
def : DemandedFeature<"shader_integer_dot_product", "shaderIntegerDotProduct">;
def : DemandedFeature<"shader_maximal_reconvergence", "shaderMaximalReconvergence">;
def : DemandedFeature<"shader_quad_control", "shaderQuadControl">;
def : DemandedFeature<"shader_subgroup_rotate", "shaderSubgroupRotate">;
def : DemandedFeature<"shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow">;
def : DemandedFeature<"shader_untyped_pointers", "shaderUntypedPointers">;
def : DemandedFeature<"compute_shader_derivatives", "computeDerivativeGroupLinear">;
def : DemandedFeature<"cooperative_matrix", "cooperativeMatrix">;
def : DemandedFeature<"fragment_shading_rate", "pipelineFragmentShadingRate">;
def : DemandedFeature<"workgroup_memory_explicit_layout", "workgroupMemoryExplicitLayout">;

#endif
