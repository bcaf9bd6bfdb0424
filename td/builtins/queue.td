// Pipes and device-side enqueue. Clang gives most of them names of its own, and adds a packet's size and alignment.
include "classes/builtins.td"

class Direct<string name, SpirvOp op> : KernelBuiltin<name, (args Handle:$first, Rest:$rest), (op $first, $rest)>;
class ByGroup<string name, SpirvOp op, Enumerant scope>
  : KernelBuiltin<name, (args Handle:$pipe, Rest:$rest), (op scope, $pipe, $rest)>;

foreach way = ["Read", "Write"] in {
  defvar pipe = !tolower(way) # "_pipe";
  def pipe : KernelBuiltin<"__" # pipe # "_2", (args Handle:$pipe, Pointer:$packet, Rest:$layout),
                     (!cast<SpirvOp>("Op" # way # "Pipe") $pipe, (Pointing i8, $packet), $layout)>;
  def pipe # _reserved
    : KernelBuiltin<"__" # pipe # "_4", (args Handle:$pipe, Handle:$id, i32:$index, Pointer:$packet, Rest:$layout),
              (!cast<SpirvOp>("OpReserved" # way # "Pipe") $pipe, $id, $index, (Pointing i8, $packet), $layout)>;
  def reserve_ # pipe : Direct<"__reserve_" # pipe, !cast<SpirvOp>("OpReserve" # way # "PipePackets")>;
  def commit_ # pipe : Direct<"__commit_" # pipe, !cast<SpirvOp>("OpCommit" # way # "Pipe")>;
  foreach group = ["work_group", "sub_group"] in {
    defvar scope = !if(!eq(group, "work_group"), Scope_Workgroup, Scope_Subgroup);
    def group # _reserve_ # pipe
      : ByGroup<"__" # group # "_reserve_" # pipe, !cast<SpirvOp>("OpGroupReserve" # way # "PipePackets"), scope>;
    def group # _commit_ # pipe
      : ByGroup<"__" # group # "_commit_" # pipe, !cast<SpirvOp>("OpGroupCommit" # way # "Pipe"), scope>;
  }
}
foreach access = ["ro", "wo"] in {
  def get_pipe_num_packets_ # access : Direct<"__get_pipe_num_packets_" # access, OpGetNumPipePackets>;
  def get_pipe_max_packets_ # access : Direct<"__get_pipe_max_packets_" # access, OpGetMaxPipePackets>;
}
def is_valid_reserve_id : Direct<"is_valid_reserve_id", OpIsValidReserveId>;

//===-- Events --===//

def get_default_queue : KernelBuiltin<"get_default_queue", (args (Is Handle)), (OpGetDefaultQueue)>;
def create_user_event : KernelBuiltin<"create_user_event", (args (Is Handle)), (OpCreateUserEvent)>;
def retain_event : Direct<"retain_event", OpRetainEvent>;
def release_event : Direct<"release_event", OpReleaseEvent>;
def is_valid_event : Direct<"is_valid_event", OpIsValidEvent>;
def set_user_event_status : Direct<"set_user_event_status", OpSetUserEventStatus>;

// CLK_PROFILING_COMMAND_EXEC_TIME is 1 in both.
def capture_event_profiling_info
  : KernelBuiltin<"capture_event_profiling_info", (args Handle:$event, i32:$what, Pointer:$out),
            (OpCaptureEventProfilingInfo $event, $what, (Pointing i8, $out))>;

class Events<dag pointer> : Expression<(Pointing (HandleType OpTypeDeviceEvent), pointer)>;
def enqueue_marker : KernelBuiltin<"enqueue_marker", (args Handle:$queue, i32:$count, Pointer:$awaited, Pointer:$made),
                             (OpEnqueueMarker $queue, $count, Events<(Let $awaited)>.Value, Events<(Let $made)>.Value)>;

//===-- Kernels --===//

foreach dimensions = [1, 2, 3] in
  def ndrange_ # dimensions # D
    : KernelBuiltin<"ndrange_" # dimensions # "D", (args Pointer:$out, Rest:$sizes), (BuildRange dimensions, $out, $sizes)>;

defvar Enqueueing = (args (Is i32), Handle:$queue, i32:$flags, Pointer:$range);
foreach form = ["basic", "varargs"] in
  def enqueue_kernel_ # form
    : KernelBuiltin<"__enqueue_kernel_" # form, !con(Enqueueing, (args Pointer:$invoke, Pointer:$block, Rest:$sizes)),
              (Let Events<(Typed $block, Null)>.Value:$none,
                   (EnqueueKernel $queue, $flags, $range, 0, $none, $none, $invoke, $block, $sizes))>;
foreach form = ["basic_events", "events_varargs"] in
  def enqueue_kernel_ # form
    : KernelBuiltin<"__enqueue_kernel_" # form, !con(Enqueueing, (args i32:$count, Pointer:$awaited, Pointer:$made, Rest:$rest)),
              (EnqueueKernel $queue, $flags, $range, $count, Events<(Let $awaited)>.Value, Events<(Let $made)>.Value, $rest)>;

class OfKernel<SpirvOp op> : KernelBuiltin<"__" # NAME # "_impl", (args (Is i32), Rest:$rest), (QueryKernel op, $rest)>;
def get_kernel_work_group_size : OfKernel<OpGetKernelWorkGroupSize>;
def get_kernel_preferred_work_group_size_multiple : OfKernel<OpGetKernelPreferredWorkGroupSizeMultiple>;
def get_kernel_max_sub_group_size_for_ndrange : OfKernel<OpGetKernelNDrangeMaxSubGroupSize>;
def get_kernel_sub_group_count_for_ndrange : OfKernel<OpGetKernelNDrangeSubGroupCount>;
