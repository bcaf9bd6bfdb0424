// What a kernel's instruction becomes on Vulkan, where td/builtins settles that for the OpenCL C function.
include "raise/classes.td"

//===-- Copies by a work-group: intrinsics, since the barrier must be there before `prepare` places any --===//

// $element is an undefined value of the type that is copied.
defvar CopyOperands = (args i32:$scope, Both<NativeInt, Scalar>:$count, Both<NativeInt, Scalar>:$stride, Handle:$event,
                        Number:$element);
def spirv_group_copy : Intrinsic<"spirv.group.copy", !con((args Pointer:$to, Pointer:$from), CopyOperands),
  (OpGroupAsyncCopy $scope, (Pointing $element, $to), (Pointing $element, $from), $count, $stride, $event), [OpenCL]>;

// A vector of three is copied as one of four.
defvar CopiedUnit = (VectorOf $element, (G_UDIV (Typed i32, (SizeOf $element)), (SizeOf (ElementOf $element))));
defvar Copiers = (G_VECREDUCE_MUL (G_BUILTIN (As (VectorOf i32, 3)), (Lit BuiltIn_WorkgroupSize)));
defvar CopyStride = (ZExtOrTrunc $count, $stride);
class SharedCopy<dag pointers, dag to_stride, dag from_stride> : Intrinsic<"spirv.group.copy", !con(pointers, CopyOperands),
  (Let (G_ROUTINE (As void), "copy_share", $to, to_stride, $from, from_stride, $count,
                  (G_BUILTIN (As $count), (Lit BuiltIn_LocalInvocationIndex)), (ZExtOrTrunc $count, Copiers), CopiedUnit),
       $event),
  [Vulkan, Holds<(G_ICMP_EQ $scope, Scope_Workgroup)>]>;
def spirv_group_gather : SharedCopy<(args LocalPtr:$to, GlobalPtr:$from), (Typed $count, 1), CopyStride>;
def spirv_group_scatter : SharedCopy<(args GlobalPtr:$to, LocalPtr:$from), CopyStride, (Typed $count, 1)>;

// $event is an undefined event.
def spirv_group_wait : Intrinsic<"spirv.group.wait", (args i32:$scope, i32:$count, Pointer:$events, Handle:$event),
  (OpGroupWaitEvents $scope, $count, (Pointing $event, $events)), [OpenCL]>;
def spirv_group_wait_barrier : Intrinsic<"spirv.group.wait", (args i32:$scope, i32, Pointer, Handle),
  (G_BARRIER $scope, $scope, !or(MemorySemantics_AcquireRelease.Value, MemorySemantics_WorkgroupMemory.Value,
                                 MemorySemantics_CrossWorkgroupMemory.Value)), [Vulkan]>;

//===-- Images: on Vulkan a read-only one is sampled, and any other is a storage image with one level --===//

class IsSampledAs<int sampled> : Holds<(G_ICMP_EQ (Typed i32, (SampledOf $image)), sampled)>;
let Priority = 2 in {
  def vulkan_read_sampled_image
      : Lower<(OpImageRead Image:$image, Rest:$rest), (OpImageFetch $image, $rest), [Vulkan, IsSampledAs<1>]>;
  def vulkan_size_of_storage_image
      : Lower<(OpImageQuerySizeLod Image:$image, $level), (OpImageQuerySize $image), [Vulkan, IsSampledAs<2>]>;
  def vulkan_levels_of_storage_image
      : Lower<(OpImageQueryLevels Image:$image), (Typed ResultType, 1), [Vulkan, IsSampledAs<2>]>;
}
