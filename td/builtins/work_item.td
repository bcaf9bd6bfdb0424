// Work-item functions, barriers, fences, traps and clocks.
include "classes/builtins.td"

// One of three dimensions, or `beyond` for any other. In SPIR-V even an unused lane out of range is undefined behavior.
class Dimension<dag builtin, dag beyond> : Expression<
  (G_SELECT (G_ICMP_ULT $dimension, 3),
            (G_EXTRACT_DYNAMIC (G_BUILTIN (As (VectorOf ResultType, 3)), builtin), (G_UMIN $dimension, 2)), beyond)>;

multiclass WorkItemFunction<Enumerant builtin, int beyond> {
  defvar value = Dimension<(Lit builtin), (Typed ResultType, beyond)>.Value;
  def NAME : Builtin<NAME, (args (Is Both<NativeInt, Scalar>), i32:$dimension), value>;
  foreach lane = [0, 1, 2] in
    def NAME # "_" # lane : Builtin<NAME, (args (Is Both<NativeInt, Scalar>), lane),
                                    (G_EXTRACT (G_BUILTIN (As (VectorOf ResultType, 3)), (Lit builtin)), (Lit lane))> {
      let Priority = 1;
    }
  def spirv_ # NAME : Builtin<"__spirv_BuiltIn", (args (Is Both<NativeInt, Scalar>), builtin, i32:$dimension), value>;
}
defm get_global_id : WorkItemFunction<BuiltIn_GlobalInvocationId, 0>;
defm get_global_size : WorkItemFunction<BuiltIn_GlobalSize, 1>;
defm get_global_offset : WorkItemFunction<BuiltIn_GlobalOffset, 0>;
defm get_local_id : WorkItemFunction<BuiltIn_LocalInvocationId, 0>;
defm get_local_size : WorkItemFunction<BuiltIn_WorkgroupSize, 1>;
defm get_enqueued_local_size : WorkItemFunction<BuiltIn_EnqueuedWorkgroupSize, 1>;
defm get_group_id : WorkItemFunction<BuiltIn_WorkgroupId, 0>;
defm get_num_groups : WorkItemFunction<BuiltIn_NumWorkgroups, 1>;

// __spirv_BuiltInX() has X for a first argument.
def spirv_builtin : Builtin<"__spirv_BuiltIn", (args (Is Number), $builtin), (G_BUILTIN $builtin)>;

class Variable<Enumerant builtin> : Builtin<NAME, (args (Is NativeInt)), (G_BUILTIN (Lit builtin))>;
def get_work_dim : Variable<BuiltIn_WorkDim>;
def get_global_linear_id : Variable<BuiltIn_GlobalLinearId>;
def get_local_linear_id : Variable<BuiltIn_LocalInvocationIndex>;
def get_sub_group_size : Variable<BuiltIn_SubgroupSize>;
def get_max_sub_group_size : Variable<BuiltIn_SubgroupMaxSize>;
def get_num_sub_groups : Variable<BuiltIn_NumSubgroups>;
def get_enqueued_num_sub_groups : Variable<BuiltIn_NumEnqueuedSubgroups>;
def get_sub_group_id : Variable<BuiltIn_SubgroupId>;
def get_sub_group_local_id : Variable<BuiltIn_SubgroupLocalInvocationId>;
foreach relation = ["Eq", "Ge", "Gt", "Le", "Lt"] in
  def get_sub_group_ # !tolower(relation) # _mask : Variable<!cast<Enumerant>("BuiltIn_Subgroup" # relation # "Mask")>;

//===-- Barriers and fences --===//

class Fenced<Enumerant order> : Ordering<(Typed i32, order), MemoriesOf<(Let $flags)>.Value>;

multiclass Barrier<dag op, Enumerant execution, Enumerant order = MemorySemantics_SequentiallyConsistent> {
  def NAME : Builtin<NAME, (args i32:$flags), Applied<op, (args execution, execution, Fenced<order>.Value)>.Value>;
  def NAME # _scoped : Builtin<NAME, (args i32:$flags, i32:$scope),
                               Applied<op, (args execution, ScopeOf<(Let $scope)>.Value, Fenced<order>.Value)>.Value>;
}
defm barrier : Barrier<(G_BARRIER), Scope_Workgroup>;
defm work_group_barrier : Barrier<(G_BARRIER), Scope_Workgroup>;
defm sub_group_barrier : Barrier<(G_BARRIER), Scope_Subgroup>;
defm intel_work_group_barrier_arrive : Barrier<(OpControlBarrierArriveINTEL), Scope_Workgroup, MemorySemantics_Release>;
defm intel_work_group_barrier_wait : Barrier<(OpControlBarrierWaitINTEL), Scope_Workgroup, MemorySemantics_Acquire>;

class Fence<Enumerant order> : Builtin<NAME, (args i32:$flags), (G_FENCE Scope_Workgroup, Fenced<order>.Value)>;
def mem_fence : Fence<MemorySemantics_AcquireRelease>;
def read_mem_fence : Fence<MemorySemantics_Acquire>;
def write_mem_fence : Fence<MemorySemantics_Release>;

def atomic_work_item_fence : Builtin<"atomic_work_item_fence", (args i32:$flags, i32:$order, i32:$scope),
  (G_FENCE ScopeOf<(Let $scope)>.Value, Ordering<OrderOf<(Let $order)>.Value, MemoriesOf<(Let $flags)>.Value>.Value)>;

//===-- What C and CUDA call to give up --===//

foreach name = ["abort", "__assert_fail", "__assertfail"] in
  def trap_ # name : Builtin<name, (args Rest), (G_TRAP)>;

//===-- Clocks --===//

class Clock<Enumerant scope> : Builtin<NAME, (args (Is NativeInt)), (OpReadClockKHR scope)>;
foreach form = ["clock_read", "clock_read_hilo"] in {
  def form # _device : Clock<Scope_Device>;
  def form # _work_group : Clock<Scope_Workgroup>;
  def form # _sub_group : Clock<Scope_Subgroup>;
}
