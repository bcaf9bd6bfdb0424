// Vector loads and stores, copies, address spaces and printf.
include "classes/builtins.td"

defvar Index = Both<NativeInt, Scalar>;
defvar Offset = (ZExtOrTrunc SizeType, $offset);
defvar Halves = (Pointing f16, $p);
defvar LaneCount = (ToLit (LanesOf ResultType));

// The __spirv_ocl_ forms repeat the number of lanes.
defvar Loading = (args Index:$offset, Pointer:$p, Rest);
def vloadn : Builtin<"vloadn", Loading, (CL_vloadn Offset, (Pointing (ElementOf ResultType), $p), LaneCount)>;
def vload_halfn : Builtin<"vload_halfn", Loading, (CL_vload_halfn Offset, Halves, LaneCount)>;
def vloada_halfn : Builtin<"vloada_halfn", Loading, (CL_vloada_halfn Offset, Halves, LaneCount)>;
foreach name = ["vload_half", "vloada_half"] in
  def name : Builtin<name, Loading, (CL_vload_half Offset, Halves)>;

def vstoren : Builtin<"vstoren", (args Both<Number, Vector>:$value, Index:$offset, Pointer:$p),
                      (CL_vstoren $value, Offset, (Pointing (ElementOf $value), $p))>;

multiclass StoringHalves<SpirvOp plain, SpirvOp rounding> {
  defvar call = (args Float:$value, Index:$offset, Pointer:$p);
  def NAME : Builtin<NAME, call, (plain $value, Offset, Halves)>;
  def NAME # _r : Builtin<NAME # "_r", !con(call, (args Constant:$mode)), (rounding $value, Offset, Halves, (ToLit $mode))>;
  foreach mode = [FPRoundingMode_RTE, FPRoundingMode_RTZ, FPRoundingMode_RTP, FPRoundingMode_RTN] in
    def NAME # "_" # !tolower(mode.Symbol)
      : Builtin<NAME # "_" # !tolower(mode.Symbol), call, (rounding $value, Offset, Halves, (Lit mode))>;
}
defm vstore_half : StoringHalves<CL_vstore_half, CL_vstore_half_r>;
defm vstorea_half : StoringHalves<CL_vstore_half, CL_vstore_half_r>;
defm vstore_halfn : StoringHalves<CL_vstore_halfn, CL_vstore_halfn_r>;
defm vstorea_halfn : StoringHalves<CL_vstorea_halfn, CL_vstorea_halfn_r>;

//===-- Copies by a work-group --===//

defvar Copied = (DeclaredPointee 0);
// A vector of three is copied as one of four.
defvar Padded = (VectorOf Copied, (G_UDIV (Typed i32, (SizeOf Copied)), (SizeOf (ElementOf Copied))));
defvar GroupSize = (G_VECREDUCE_MUL (G_BUILTIN (As (VectorOf i32, 3)), (Lit BuiltIn_WorkgroupSize)));

// The stride applies to the side in global memory. On Vulkan the work-items share the copy, and waiting is a barrier.
multiclass GroupCopy<dag more, dag stride> {
  defvar call = !con((args Pointer:$to, Pointer:$from, Index:$count), more, (args Handle:$event));
  def NAME : Builtin<NAME, call, (OpGroupAsyncCopy Scope_Workgroup, (Pointing Copied, $to), (Pointing Copied, $from),
                                                   $count, stride, $event), [OpenCL]>;
  foreach gathers = [0, 1] in
    def NAME # !if(gathers, "_gathering", "_scattering") : Builtin<NAME,
      !con(!if(gathers, (args LocalPtr:$to, GlobalPtr:$from), (args GlobalPtr:$to, LocalPtr:$from)), (args Index:$count),
           more, (args Handle:$event)),
      (Let (G_ROUTINE (As void), "copy_share", $to, !if(gathers, (Typed $count, 1), stride), $from,
                      !if(gathers, stride, (Typed $count, 1)), $count,
                      (G_BUILTIN (As $count), (Lit BuiltIn_LocalInvocationIndex)), (ZExtOrTrunc $count, GroupSize), Padded),
           $event), [Vulkan]>;
}
defm async_work_group_copy : GroupCopy<(args), (Typed $count, 1)>;
defm async_work_group_strided_copy : GroupCopy<(args Index:$stride), (ZExtOrTrunc $count, $stride)>;

def wait_group_events : Builtin<"wait_group_events", (args i32:$count, Pointer:$events),
  (OpGroupWaitEvents Scope_Workgroup, $count, (Pointing (HandleType OpTypeEvent), $events)), [OpenCL]>;
def wait_group_events_barrier : Builtin<"wait_group_events", (args i32, Pointer),
  (G_BARRIER Scope_Workgroup, Scope_Workgroup, !or(MemorySemantics_AcquireRelease.Value, LocalAndGlobal)), [Vulkan]>;

def prefetch : Builtin<"prefetch", (args Pointer:$p, Index:$count), (CL_prefetch (Pointing Copied, $p), $count)>;

//===-- Address spaces --===//

class ToSpace<Enumerant space>
  : Builtin<"__" # NAME, (args (Is Pointer), GenericPtr:$p), (OpGenericCastToPtrExplicit (Pointing i8, $p), (Lit space))>;
def to_global : ToSpace<StorageClass_CrossWorkgroup>;
def to_local : ToSpace<StorageClass_Workgroup>;
def to_private : ToSpace<StorageClass_Function>;

def get_fence : Builtin<"get_fence", (args (Is i32), GenericPtr:$p),
                        (G_AND (G_LSHR (OpGenericPtrMemSemantics (As i32), $p), 8), 3)>;

def printf : Builtin<"printf", (args (Is i32), ConstantPtr:$format, Rest:$values),
                     (CL_printf (Pointing i8, $format), $values)>;
let Priority = -1 in
def printf_any_space : Builtin<"printf", (args (Is i32), Pointer:$format, Rest:$values),
                               (CL_printf (Pointing i8, $format), $values),
                               [Allowed<"SPV_EXT_relaxed_printf_string_address_space">]>;
let Priority = -2 in
def printf_on_vulkan : Builtin<"printf", (args (Is i32), Pointer:$format, Rest:$values),
                               (CL_printf (Pointing i8, $format), $values), [Vulkan]>;
let Priority = -3 in
def printf_refused : Builtin<"printf", (args Pointer, Rest), (Refuse
  "the format of `printf` must be in the constant address space, or `Options::extensions` must allow "
  "SPV_EXT_relaxed_printf_string_address_space")>;
