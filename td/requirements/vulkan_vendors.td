// The rows of vulkan_features.td for the extensions of single vendors. The facts are those of vk.xml 1.4.341.
include "requirements/vulkan_features.td"

foreach name = [
  "AMD_gcn_shader", "AMD_gpu_shader_half_float", "AMD_gpu_shader_int16", "AMD_shader_ballot",
  "AMD_shader_early_and_late_fragment_tests", "AMD_shader_explicit_vertex_parameter", "AMD_shader_fragment_mask",
  "AMD_shader_image_load_store_lod", "AMD_shader_trinary_minmax", "AMD_texture_gather_bias_lod",
  "INTEL_shader_integer_functions2", "NVX_multiview_per_view_attributes", "NV_cluster_acceleration_structure",
  "NV_compute_shader_derivatives", "NV_cooperative_matrix", "NV_cooperative_matrix2", "NV_cooperative_vector",
  "NV_fragment_shader_barycentric", "NV_geometry_shader_passthrough", "NV_mesh_shader", "NV_push_constant_bank",
  "NV_raw_access_chains", "NV_ray_tracing", "NV_ray_tracing_motion_blur", "NV_sample_mask_override_coverage",
  "NV_shader_image_footprint", "NV_shader_sm_builtins", "NV_shader_subgroup_partitioned", "NV_viewport_array2",
  "QCOM_image_processing", "QCOM_image_processing2", "QCOM_tile_shading"
] in
  def : DeviceExtension<name, name>;
def : DeviceExtension<"ARM_core_builtins", "ARM_shader_core_builtins">;
def : DeviceExtension<"ARM_graph", "ARM_data_graph"> { let Since = 3; }
def : DeviceExtension<"ARM_tensors", "ARM_tensors"> { let Since = 3; }
def : DeviceExtension<"NV_linear_swept_spheres", "NV_ray_tracing_linear_swept_spheres">;
def : DeviceExtension<"NV_shader_atomic_fp16_vector", "NV_shader_atomic_float16_vector">;
def : DeviceExtension<"NV_shader_invocation_reorder", "NV_ray_tracing_invocation_reorder">;
def : DeviceExtension<"NV_shading_rate", "NV_shading_rate_image">;
def : DeviceExtension<"NV_tensor_addressing", "NV_cooperative_matrix2">;

def : Feature<Capability_GroupNonUniformPartitionedEXT, "shaderSubgroupPartitioned">;
def : Feature<Capability_ImageFootprintNV, "imageFootprint">;
def : Feature<Capability_RayTraversalPrimitiveCullingKHR, "rayTraversalPrimitiveCulling">;
def : Feature<Capability_RayTracingMotionBlurNV, "rayTracingMotionBlur">;
def : Feature<Capability_CooperativeMatrixNV, "cooperativeMatrix">;
def : Feature<Capability_IntegerFunctions2INTEL, "shaderIntegerFunctions2">;
def : Feature<Capability_ShaderSMBuiltinsNV, "shaderSMBuiltins">;
def : Feature<Capability_TextureSampleWeightedQCOM, "textureSampleWeighted">;
def : Feature<Capability_TextureBoxFilterQCOM, "textureBoxFilter">;
def : Feature<Capability_TextureBlockMatchQCOM, "textureBlockMatch">;
def : Feature<Capability_TextureBlockMatch2QCOM, "textureBlockMatch2">;
def : Feature<Capability_CoreBuiltinsARM, "shaderCoreBuiltins">;
def : Feature<Capability_RawAccessChainsNV, "shaderRawAccessChains">;
def : Feature<Capability_TensorAddressingNV, "cooperativeMatrixTensorAddressing">;
def : Feature<Capability_CooperativeMatrixReductionsNV, "cooperativeMatrixReductions">;
def : Feature<Capability_CooperativeMatrixConversionsNV, "cooperativeMatrixConversions">;
def : Feature<Capability_CooperativeMatrixPerElementOperationsNV, "cooperativeMatrixPerElementOperations">;
def : Feature<Capability_CooperativeMatrixTensorAddressingNV, "cooperativeMatrixTensorAddressing">;
def : Feature<Capability_CooperativeMatrixBlockLoadsNV, "cooperativeMatrixBlockLoads">;
def : Feature<Capability_RayTracingSpheresGeometryNV, "spheres">;
def : Feature<Capability_RayTracingLinearSweptSpheresGeometryNV, "linearSweptSpheres">;
def : Feature<Capability_RayTracingClusterAccelerationStructureNV, "clusterAccelerationStructure">;
def : Feature<Capability_CooperativeVectorNV, "cooperativeVector">;
def : Feature<Capability_CooperativeVectorTrainingNV, "cooperativeVectorTraining">;
def : Feature<Capability_PushConstantBanksNV, "pushConstantBank">;
def : Feature<Capability_TileShadingQCOM, "tileShading">;
def : Feature<Capability_TensorsARM, "shaderTensorAccess">;
def : Feature<Capability_StorageTensorArrayDynamicIndexingARM, "shaderStorageTensorArrayDynamicIndexing">;
def : Feature<Capability_StorageTensorArrayNonUniformIndexingARM, "shaderStorageTensorArrayNonUniformIndexing">;
def : Feature<Capability_GraphARM, "dataGraph">;

foreach name = ["NV_ray_tracing_invocation_reorder", "NV_ray_tracing_linear_swept_spheres", "NV_ray_tracing_motion_blur"] in
  def : Dependency<name, "KHR_ray_tracing_pipeline">;
def : Dependency<"NV_cluster_acceleration_structure", "KHR_acceleration_structure">;
def : Dependency<"NV_cooperative_matrix2", "KHR_cooperative_matrix">;
def : Dependency<"ARM_data_graph", "KHR_maintenance5", 4>;
def : Dependency<"ARM_data_graph", "KHR_deferred_host_operations">;
def : Dependency<"QCOM_image_processing", "KHR_format_feature_flags2", 3>;
def : Dependency<"QCOM_image_processing2", "QCOM_image_processing">;
def : Dependency<"QCOM_tile_shading", "QCOM_tile_properties">;
