// Entry points, their execution modes, and built-in variables.
include "signatures/classes.td"

class Prefixed<string prefix, list<string> names> {
  list<Enumerant> Value = !foreach(name, names, !cast<Enumerant>(prefix # name));
}
class ModesOf<list<string> names> : Prefixed<"ExecutionMode_", names>;

//===-- Execution models --===//

defvar Tessellation = [ExecutionModel_TessellationControl, ExecutionModel_TessellationEvaluation];
defvar Spacings = ModesOf<["SpacingEqual", "SpacingFractionalEven", "SpacingFractionalOdd"]>.Value;
defvar Windings = ModesOf<["VertexOrderCw", "VertexOrderCcw"]>.Value;
defvar GeometryInputs = ModesOf<["InputPoints", "InputLines", "InputLinesAdjacency", "InputTrianglesAdjacency"]>.Value;
defvar GeometryOutputs = ModesOf<["OutputPoints", "OutputLineStrip", "OutputTriangleStrip"]>.Value;
defvar MeshOutputs = ModesOf<["OutputPoints", "OutputLinesEXT", "OutputTrianglesEXT"]>.Value;
defvar Sizes = ModesOf<["LocalSize", "LocalSizeId"]>.Value;
defvar DepthBounds = ModesOf<["DepthGreater", "DepthLess", "DepthUnchanged"]>.Value;
defvar FrontStencils = ModesOf<["StencilRefUnchangedFrontAMD", "StencilRefGreaterFrontAMD",
                                "StencilRefLessFrontAMD"]>.Value;
defvar BackStencils = ModesOf<["StencilRefUnchangedBackAMD", "StencilRefGreaterBackAMD",
                               "StencilRefLessBackAMD"]>.Value;

def : EnumerantSignature<[ExecutionModel_Kernel, ExecutionModel_GLCompute, ExecutionModel_Vertex] # RayStages, (outs)>;
def : EnumerantSignature<[ExecutionModel_TaskEXT], (outs (Modes 1, 1, Sizes))>;
def : EnumerantSignature<[ExecutionModel_MeshEXT], (outs (Modes 1, 1, Sizes), (Modes 1, 1, MeshOutputs),
  (Modes 1, 1, ExecutionMode_OutputVertices), (Modes 1, 1, ExecutionMode_OutputPrimitivesEXT))>;
def : EnumerantSignature<[ExecutionModel_Fragment], (outs (Modes 0, 1, DepthBounds), (Modes 0, 1, Interlocks),
                                                          (Modes 0, 1, FrontStencils), (Modes 0, 1, BackStencils))>;
def : EnumerantSignature<Tessellation, (outs (Modes 0, 1, Spacings), (Modes 0, 1, Windings),
                                             (Modes 0, 1, ModesOf<["Triangles", "Quads", "Isolines"]>.Value))>;
def : EnumerantSignature<[ExecutionModel_Geometry],
                         (outs (Modes 1, 1, GeometryInputs, ExecutionMode_Triangles), (Modes 1, 1, GeometryOutputs))>;

//===-- Capabilities and extensions. One that is not here needs no more than the grammar says. --===//

def : EnumerantSignature<[Capability_VulkanMemoryModel, Capability_VulkanMemoryModelDeviceScope],
                         (outs (OpenCL (Says "is not for kernels", (OneOf))))>;
def : EnumerantSignature<[Capability_CooperativeMatrixKHR], (outs (Vulkan VulkanModel))>;
def : EnumerantSignature<[Capability_BindlessTextureNV, Capability_GraphARM, Capability_DescriptorHeapEXT],
                         (outs (Says "needs declarations that MIR lacks", (OneOf)))>;

def : ExtensionsSince<3, ["SPV_KHR_vulkan_memory_model", "SPV_QCOM_cooperative_matrix_conversion"]>;
def : ExtensionsSince<4, [
  "SPV_EXT_mesh_shader", "SPV_EXT_shader_invocation_reorder", "SPV_KHR_workgroup_memory_explicit_layout",
  "SPV_KHR_ray_tracing",
  "SPV_NV_cluster_acceleration_structure", "SPV_NV_linear_swept_spheres", "SPV_NV_shader_invocation_reorder",
  "SPV_QCOM_image_processing", "SPV_QCOM_image_processing2"
]>;

//===-- Execution modes. One that is not here suits any entry point. --===//

class ModeOf<list<Enumerant> modes, list<Enumerant> models, dag operands = (ins)>
  : EnumerantSignature<modes, (outs (Stages models)), operands>;
defvar Counted = (ins (Rest (OneOf Literal, (All ScalarInt, Constant))));

def : ModeOf<GeometryInputs # ModesOf<["OutputLineStrip", "OutputTriangleStrip", "Invocations"]>.Value,
             [ExecutionModel_Geometry]>;
def : ModeOf<[ExecutionMode_OutputPoints], [ExecutionModel_Geometry, ExecutionModel_MeshEXT]>;
def : ModeOf<[ExecutionMode_OutputLinesEXT, ExecutionMode_OutputTrianglesEXT], [ExecutionModel_MeshEXT]>;
defvar Positive = (ins (Between 1, 0xffffffff));
def : ModeOf<[ExecutionMode_OutputPrimitivesEXT], [ExecutionModel_MeshEXT], Positive>;
def : ModeOf<[ExecutionMode_OutputVertices], Tessellation # [ExecutionModel_Geometry, ExecutionModel_MeshEXT], Positive>;
def : ModeOf<Spacings # Windings # ModesOf<["PointMode", "Quads", "Isolines"]>.Value, Tessellation>;
def : ModeOf<[ExecutionMode_Triangles], Tessellation # [ExecutionModel_Geometry]>;
def : ModeOf<DepthBounds # Interlocks # FrontStencils # BackStencils # ModesOf<[
  "OriginUpperLeft", "PostDepthCoverage", "StencilRefReplacingEXT", "EarlyFragmentTests", "DepthReplacing",
  "EarlyAndLateFragmentTestsAMD", "RequireFullQuadsKHR",
  "NonCoherentColorAttachmentReadEXT", "NonCoherentDepthAttachmentReadEXT", "NonCoherentStencilAttachmentReadEXT",
  "NonCoherentTileAttachmentReadQCOM"
]>.Value, [ExecutionModel_Fragment]>;
def : ModeOf<[ExecutionMode_QuadDerivativesKHR], [ExecutionModel_Fragment, ExecutionModel_GLCompute]>;
def : ModeOf<ModesOf<["LocalSizeHint", "LocalSizeHintId", "VecTypeHint", "ContractionOff",
                      "SubgroupsPerWorkgroupId"]>.Value,
             [ExecutionModel_Kernel], Counted>;
def : EnumerantSignature<[ExecutionMode_LocalSizeId], (outs (Stages Workgroups, ExecutionModel_Kernel), Volume),
                         Counted>;
def : EnumerantSignature<[ExecutionMode_LocalSize], (outs (Stages Workgroups, ExecutionModel_Kernel), Volume,
  (If (Modes 1, 1, ExecutionMode_DerivativeGroupQuadsKHR),
      (Says "needs an even width and height for quads", (Also $x, (HasNone 1)), (Also $y, (HasNone 1)))),
  (If (Modes 1, 1, ExecutionMode_DerivativeGroupLinearKHR),
      (Says "needs a multiple of four invocations for derivatives",
      (OneOf (Also $x, (HasNone 3)), (Also $y, (HasNone 3)), (Also $z, (HasNone 3)),
             (All (Also $x, (HasNone 1)), (OneOf (Also $y, (HasNone 1)), (Also $z, (HasNone 1)))),
             (All (Also $y, (HasNone 1)), (Also $z, (HasNone 1))))))),
  (ins Literal:$x, Literal:$y, Literal:$z)>;
def : EnumerantSignature<[ExecutionMode_FPFastMathDefault], (outs), (ins (AType Both<Float, Scalar>), Known)>;
def : EnumerantSignature<ModesOf<["OriginLowerLeft", "PixelCenterInteger", "TileShadingRateQCOM"]>.Value,
                         (outs (Says "is for no stage that spvisel has", (OneOf)))>;

//===-- Vulkan's built-in variables. OpenCL's have the shape that they are declared with. --===//

defvar In = (Into StorageClass_Input);
defvar Out = (Into StorageClass_Output);
defvar Vertices = [ExecutionModel_Vertex];
defvar Fragments = [ExecutionModel_Fragment];
defvar Primitives = Tessellation # [ExecutionModel_Geometry];
defvar Meshes = [ExecutionModel_MeshEXT];
defvar Graphics = Vertices # Primitives # Meshes # Fragments;
class BuiltIns<list<string> names, dag type, dag direction, list<Enumerant> stages = []>
  : EnumerantSignature<Prefixed<"BuiltIn_", names>.Value,
                       (outs !if(!empty(stages), (All), (Stages stages)), direction, (PointerTo type))>;
class ArrayOf<dag element, dag length = (All)> { dag Value = (All (Declared OpTypeArray), (Elements element), length); }

def : BuiltIns<["NumWorkgroups", "WorkgroupId", "LocalInvocationId", "GlobalInvocationId"], (All Words, Vector3), In,
               Workgroups>;
def : BuiltIns<["LocalInvocationIndex", "NumSubgroups", "SubgroupId"], Word, In, Workgroups>;
def : BuiltIns<["SubgroupSize", "SubgroupLocalInvocationId", "DeviceIndex", "WarpsPerSMNV", "SMCountNV", "WarpIDNV",
                "SMIDNV",
                "CoreIDARM", "CoreCountARM", "CoreMaxIDARM", "WarpIDARM", "WarpMaxIDARM"], Word, In>;
def : BuiltIns<["SubgroupEqMask", "SubgroupGeMask", "SubgroupGtMask", "SubgroupLeMask", "SubgroupLtMask"],
               (All Words, Vector4), In>;
def : BuiltIns<["VertexIndex", "InstanceIndex", "BaseVertex", "BaseInstance"], Word, In, Vertices>;
def : BuiltIns<["DrawIndex"], Word, In, Vertices # Meshes # [ExecutionModel_TaskEXT]>;
def : BuiltIns<["ViewIndex"], Word, In, Graphics>;

defvar Distances = ArrayOf<(All f32)>.Value;
multiclass PerVertex<list<string> names, dag type> {
  def : BuiltIns<names, type, Out, Vertices # [ExecutionModel_TessellationEvaluation, ExecutionModel_Geometry]>;
  def : BuiltIns<names, ArrayOf<type>.Value, Out, Meshes # [ExecutionModel_TessellationControl]>;
  def : BuiltIns<names, ArrayOf<type>.Value, In, Primitives>;
}
defm : PerVertex<["Position"], (All Of<AnyF32, 4>)>;
defm : PerVertex<["PointSize"], (All f32)>;
defm : PerVertex<["ClipDistance", "CullDistance"], Distances>;
def : BuiltIns<["ClipDistance", "CullDistance"], Distances, In, Fragments>;

def : BuiltIns<["PrimitiveId"], Word, In, Primitives # Fragments # Intersections>;
def : BuiltIns<["Layer", "ViewportIndex"], Word, In, Fragments>;
def : BuiltIns<["PrimitiveId", "Layer", "ViewportIndex"], Word, Out, [ExecutionModel_Geometry]>;
def : BuiltIns<["Layer", "ViewportIndex"], Word, Out, [ExecutionModel_Vertex, ExecutionModel_TessellationEvaluation]>;
def : BuiltIns<["PrimitiveShadingRateKHR"], Word, Out, [ExecutionModel_Vertex, ExecutionModel_Geometry]>;
def : BuiltIns<["InvocationId"], Word, In, [ExecutionModel_TessellationControl, ExecutionModel_Geometry]>;
def : BuiltIns<["PatchVertices"], Word, In, Tessellation>;
def : BuiltIns<["TessCoord"], (All Of<AnyF32, 3>), In, [ExecutionModel_TessellationEvaluation]>;
multiclass Levels<string name, int count> {
  defvar type = ArrayOf<(All f32), (Counts count)>.Value;
  def : BuiltIns<[name], type, Out, [ExecutionModel_TessellationControl]>;
  def : BuiltIns<[name], type, In, [ExecutionModel_TessellationEvaluation]>;
}
defm : Levels<"TessLevelOuter", 4>;
defm : Levels<"TessLevelInner", 2>;

def : BuiltIns<["FragCoord"], (All Of<AnyF32, 4>), In, Fragments>;
def : BuiltIns<["PointCoord", "SamplePosition"], (All Of<AnyF32, 2>), In, Fragments>;
def : BuiltIns<["BaryCoordKHR", "BaryCoordNoPerspKHR"], (All Of<AnyF32, 3>), In, Fragments>;
def : BuiltIns<["FrontFacing", "HelperInvocation", "FullyCoveredEXT"], (All i1), In, Fragments>;
def : BuiltIns<["SampleId", "ShadingRateKHR", "FragInvocationCountEXT"], Word, In, Fragments>;
def : BuiltIns<["FragSizeEXT"], (All Words, Vector2), In, Fragments>;
def : BuiltIns<["SampleMask"], ArrayOf<Word>.Value, (OneOf In, Out), Fragments>;
def : BuiltIns<["FragDepth"], (All f32), Out, Fragments>;
def : BuiltIns<["FragStencilRefEXT"], (All ScalarInt), Out, Fragments>;

def : BuiltIns<["PrimitiveId", "Layer", "ViewportIndex", "PrimitiveShadingRateKHR"], ArrayOf<Word>.Value, Out, Meshes>;
def : BuiltIns<["CullPrimitiveEXT"], ArrayOf<(All i1)>.Value, Out, Meshes>;
class Indices<string name, dag corners, Enumerant mode>
  : BuiltIns<[name], ArrayOf<corners>.Value, (All Out, (Modes 1, 1, mode)), Meshes>;
def : Indices<"PrimitivePointIndicesEXT", Word, ExecutionMode_OutputPoints>;
def : Indices<"PrimitiveLineIndicesEXT", (All Words, Vector2), ExecutionMode_OutputLinesEXT>;
def : Indices<"PrimitiveTriangleIndicesEXT", (All Words, Vector3), ExecutionMode_OutputTrianglesEXT>;

defvar OnRay = Intersections # [ExecutionModel_MissKHR];
def : BuiltIns<["LaunchIdKHR", "LaunchSizeKHR"], (All Words, Vector3), In, RayStages>;
def : BuiltIns<["WorldRayOriginKHR", "WorldRayDirectionKHR"], (All Point), In, OnRay>;
def : BuiltIns<["RayTminKHR", "RayTmaxKHR"], (All f32), In, OnRay>;
def : BuiltIns<["IncomingRayFlagsKHR", "CullMaskKHR"], Word, In, OnRay>;
def : BuiltIns<["ObjectRayOriginKHR", "ObjectRayDirectionKHR"], (All Point), In, Intersections>;
def : BuiltIns<["InstanceId", "InstanceCustomIndexKHR", "RayGeometryIndexKHR"], Word, In, Intersections>;
def : BuiltIns<["ObjectToWorldKHR", "WorldToObjectKHR"], Transform, In, Intersections>;
def : BuiltIns<["HitKindKHR"], Word, In, Hits>;
def : BuiltIns<["HitTriangleVertexPositionsKHR"], Corners, In, Hits>;

// What is read of one, before the legalizer narrows it. Those of kernels are no variables on Vulkan, but computed.
class Computed<list<string> names, TypeConstraint type> {
  dag Value = (If (Also $builtin, (Among Prefixed<"BuiltIn_", names>.Value)), type);
}
def : GenericSignature<[G_BUILTIN], (ins Literal:$builtin), (outs (Vulkan
  Computed<["WorkgroupSize", "EnqueuedWorkgroupSize", "GlobalSize", "GlobalOffset"], Of<NonBoolInt, 3>>.Value,
  Computed<["GlobalLinearId", "SubgroupMaxSize", "NumEnqueuedSubgroups"], ScalarUnsigned>.Value,
  (Says "gives four lanes at most on Vulkan", UpToFour)))>;
