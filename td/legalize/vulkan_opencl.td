// What only kernels have, on Vulkan: their built-in variables, group functions and ways of reading images.
include "classes/formulas.td"

//===-- Built-in variables --===//

class Vector3Of<Enumerant builtin> : Expression<(G_BUILTIN (As (VectorOf i32, 3)), (Lit builtin))>;
class Derived<Enumerant builtin, dag value> : OnVulkan<(G_BUILTIN builtin), (ZExtOrTrunc ResultType, value)> {
  let Priority = 1;
}
class LaneOf<dag vector, int lane> : Expression<(G_EXTRACT (As i32), vector, (Lit lane))>;

def vulkan_narrow_builtin : OnVulkan<(G_BUILTIN (Is AnyI64), $builtin),
                                     (G_ZEXT (G_BUILTIN (As (Like i32, ResultType)), $builtin))>;

// The pass `work-items` has dealt with the offset of a kernel. All work-groups of a dispatch are whole.
def vulkan_global_offset : Derived<BuiltIn_GlobalOffset, (Typed ResultType, 0)>;
def vulkan_enqueued_size : Derived<BuiltIn_EnqueuedWorkgroupSize, Vector3Of<BuiltIn_WorkgroupSize>.Value>;
def vulkan_global_size
  : Derived<BuiltIn_GlobalSize, (G_MUL Vector3Of<BuiltIn_NumWorkgroups>.Value, Vector3Of<BuiltIn_WorkgroupSize>.Value)>;
def vulkan_global_linear_id : Derived<BuiltIn_GlobalLinearId,
  (Let (Let:$id Vector3Of<BuiltIn_GlobalInvocationId>.Value), (Let:$size Vector3Of<BuiltIn_GlobalSize>.Value),
       (G_ADD (G_MUL (G_ADD (G_MUL LaneOf<(Let $id), 2>.Value, LaneOf<(Let $size), 1>.Value), LaneOf<(Let $id), 1>.Value),
                     LaneOf<(Let $size), 0>.Value), LaneOf<(Let $id), 0>.Value))>;
def vulkan_subgroup_max_size : Derived<BuiltIn_SubgroupMaxSize, (G_BUILTIN (As i32), (Lit BuiltIn_SubgroupSize))>;
def vulkan_enqueued_subgroups : Derived<BuiltIn_NumEnqueuedSubgroups, (G_BUILTIN (As i32), (Lit BuiltIn_NumSubgroups))>;
def vulkan_work_dim : Derived<BuiltIn_WorkDim, (Refuse "on Vulkan `get_work_dim` must come before `prepare` ends")>;

//===-- Groups, clocks, printing and prefetching --===//

foreach name = ["All", "Any", "IAdd", "FAdd", "SMin", "UMin", "FMin", "SMax", "UMax", "FMax"] in {
  defvar op = !cast<SpirvOp>("OpGroup" # name);
  def vulkan_ # op : OnVulkan<(op Scope_Subgroup, Rest:$operands),
                              (!cast<SpirvOp>("OpGroupNonUniform" # name) Scope_Subgroup, $operands)>;
}
def vulkan_OpGroupBroadcast : OnVulkan<(OpGroupBroadcast Scope_Subgroup, $x, $id),
                                       (OpGroupNonUniformShuffle Scope_Subgroup, $x, $id)>;

// Vulkan has no clock for a work-group. The device's is the same for all of it.
def vulkan_work_group_clock : OnVulkan<(OpReadClockKHR Scope_Workgroup), (OpReadClockKHR Scope_Device)>;

def vulkan_CL_printf : OnVulkan<(CL_printf Rest), (Refuse "on Vulkan `printf` must come before `prepare` ends")>;
def vulkan_CL_prefetch : OnVulkan<(CL_prefetch $p, $count), (Undef)>;

//===-- Images --===//

// OpenCL samples at integer coordinates only with unnormalized, nearest filtering. A quarter more lies inside that
// texel, and still rounds to that layer of an array. Both steps are exact in any order, so they need no NoContraction.
def vulkan_sample_at_integers : OnVulkan<(OpImageSampleExplicitLod $image, Int:$at, Rest:$operands),
  (OpImageSampleExplicitLod $image,
    (G_FADD (Flags reassoc), (G_SITOFP (As (Like f32, $at)), (Flags reassoc), $at), (Real "0.25")), $operands)>;

// Vulkan reads four channels even of a depth image.
foreach op = [OpImageFetch, OpImageRead] in
  def vulkan_depth_ # op : OnVulkan<(op (Is Scalar), Rest:$operands),
                                    (G_EXTRACT (op (As (VectorOf ResultType, 4)), $operands), (Lit 0))>;

// Vulkan's texels have 32 bits.
foreach op = [OpImageSampleExplicitLod, OpImageFetch, OpImageRead] in
  let Priority = 1 in
  def vulkan_half_ # op : OnVulkan<(op (Is AnyF16), Rest:$operands), (G_FPTRUNC (op (As (Like f32, ResultType)), $operands))>;
def vulkan_half_OpImageWrite : OnVulkan<(OpImageWrite $image, $at, AnyF16:$texel, Rest:$operands),
  (OpImageWrite $image, $at, (G_FPEXT (As (Like f32, $texel)), $texel), $operands)>;
