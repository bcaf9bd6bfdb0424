// NVPTX's intrinsics for the grid, for memory and for a block as a whole.
include "classes/nvptx.td"
include "opcodes/warp.td"

//===-- The grid --===//

multiclass GridRegister<string name, Enumerant builtin> {
  foreach axis = [0, 1, 2] in
    def : Nvvm<"read.ptx.sreg." # name # "." # !substr("xyz", axis, 1), (args), GridSizes<builtin, axis>.Value>;
  def : Nvvm<"read.ptx.sreg." # name # ".w", (args), (Typed i32, 0)>;
}
defm : GridRegister<"tid", BuiltIn_LocalInvocationId>;
defm : GridRegister<"ntid", BuiltIn_WorkgroupSize>;
defm : GridRegister<"ctaid", BuiltIn_WorkgroupId>;
defm : GridRegister<"nctaid", BuiltIn_NumWorkgroups>;

foreach name = ["clock", "clock64"] in
  def : Nvvm<"read.ptx.sreg." # name, (args (Is NativeInt)), (ZExtOrTrunc ResultType, (OpReadClockKHR (As i64), Scope_Subgroup))>;

// A question about the GPU or the compiler's flags, whose default is 0.
def : Nvvm<"reflect", (args Pointer), (Typed i32, 0)>;
def : Builtin<"__nvvm_reflect", (args (Is i32), Pointer), (Typed i32, 0)>;

//===-- Barriers and fences. With all threads at a barrier, its number does not matter --===//

def : Nvvm<"barrier0", (args), (G_GROUP_SYNC)>;
foreach name = ["barrier.n", "bar.sync", "barrier.sync", "barrier.cta.sync.all", "barrier.cta.sync.aligned.all"] in
  def : Nvvm<name, (args i32), (G_GROUP_SYNC)>;

multiclass CountingBarrier<string name, dag result> {
  def : Nvvm<"barrier0." # name, (args i32:$word), (Let (G_ICMP_NE:$holds $word, 0), (ZExtOrTrunc i32, result))>;
  foreach aligned = ["", ".aligned"] in
    def : Nvvm<"barrier.cta.red." # name # aligned # ".all", (args i32, i1:$holds), result>;
}
defm : CountingBarrier<"popc", (G_GROUP_COUNT (As i32), $holds)>;
defm : CountingBarrier<"or", (G_ICMP_NE (G_GROUP_COUNT (As i32), $holds), 0)>;
defm : CountingBarrier<"and", (G_ICMP_EQ (G_GROUP_COUNT (As i32), (G_XOR $holds, 1)), 0)>;

class MemoryBarrier<string name, Enumerant scope>
  : Nvvm<name, (args), (G_FENCE scope, !or(MemorySemantics_SequentiallyConsistent.Value, LocalAndGlobal))>;
def : MemoryBarrier<"membar.cta", Scope_Workgroup>;
def : MemoryBarrier<"membar.gl", Scope_Device>;
def : MemoryBarrier<"membar.sys", Scope_CrossDevice>;
def : MemoryBarrier<"fence.sc.cluster", Scope_Device>;

//===-- Atomics, which are relaxed --===//

defvar AtomicUpdate = (args Pointer:$p, Number:$value);
multiclass ScopedAtomic<string name, GenericOp op> {
  def : Nvvm<"atomic." # name # ".cta", AtomicUpdate, (op $p, Scope_Workgroup, 0, $value)>;
  def : Nvvm<"atomic." # name # ".sys", AtomicUpdate, (op $p, Scope_CrossDevice, 0, $value)>;
}
foreach name = ["add", "and", "or", "xor", "min", "max"] in
  defm : ScopedAtomic<name # ".gen.i", !cast<GenericOp>("G_ATOMIC_" # !toupper(name))>;
defm : ScopedAtomic<"add.gen.f", G_ATOMIC_FADD>;
defm : ScopedAtomic<"exch.gen.i", G_ATOMIC_XCHG>;
defm : ScopedAtomic<"inc.gen.i", G_ATOMIC_UINC_WRAP>;
defm : ScopedAtomic<"dec.gen.i", G_ATOMIC_UDEC_WRAP>;
foreach scope = [Scope_Workgroup, Scope_CrossDevice] in
  def : Nvvm<"atomic.cas.gen.i." # !if(!eq(scope, Scope_Workgroup), "cta", "sys"), (args Pointer:$p, Int:$expected, Int:$value),
             (G_ATOMIC_CMPXCHG $p, scope, 0, 0, $value, $expected)>;
def : Nvvm<"atomic.load.add", AtomicUpdate, (G_ATOMIC_FADD $p, Scope_Device, 0, $value)>;
def : Nvvm<"atomic.load.inc.32", AtomicUpdate, (G_ATOMIC_UINC_WRAP $p, Scope_Device, 0, $value)>;
def : Nvvm<"atomic.load.dec.32", AtomicUpdate, (G_ATOMIC_UDEC_WRAP $p, Scope_Device, 0, $value)>;

//===-- Pointers --===//

foreach cache = ["ldg", "ldu"] in
  foreach kind = ["i", "f", "p"] in
    def : Nvvm<cache # ".global." # kind, (args Pointer:$p, (Constant i32:$align)), (G_LOAD $p, (ToLit (G_UMAX $align, 1)))>;

foreach space = ["global", "shared", "constant", "local", "param"] in
  foreach name = [space # ".to.gen", "gen.to." # space] in
    def : Nvvm<"ptr." # name, (args (Is Pointer), Pointer:$p), (G_ADDRSPACE_CAST $p)>;

//===-- Hints --===//

foreach name = [
  "nanosleep", "prefetch.L1", "prefetch.L2", "prefetch.global.L1", "prefetch.global.L2", "prefetch.global.L2.evict.last",
  "prefetch.global.L2.evict.normal", "prefetch.local.L1", "prefetch.local.L2", "prefetchu.L1", "discard.L2",
  "discard.global.L2", "applypriority.L2.evict.normal", "applypriority.global.L2.evict.normal", "pm.event.mask",
  "griddepcontrol.launch.dependents", "griddepcontrol.wait", "compiler.warn"
] in
  def : Nvvm<name, (args (Is void), Rest), (Undef)>;

foreach name = ["move", "move.float", "move.double", "move.ptr"] in
  def : Nvvm<name, (args $x), (G_COPY $x)>;
