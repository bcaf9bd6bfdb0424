// What the rules for NVPTX's intrinsics and for libdevice are written with.
//
// The modifiers in an intrinsic's name are no part of its key, nor is a last `.f` or `.d`: `llvm.nvvm.add.rz.ftz.f` has
// the rules of `llvm.nvvm.add`. A rounding mode arrives as a flag, and the others apply the rules called `ptx.*`.
// Likewise `__nv_fmaf_rz` has those of `__nv_fma`, and `__nv_sinf` those of C's `sin`, which are called `libm.sin`.
#ifndef CLASSES_NVPTX_TD
#define CLASSES_NVPTX_TD

include "classes/formulas.td"

class Nvvm<string name, dag from, dag to, list<Condition> when = []> : Intrinsic<"llvm.nvvm." # name, from, to, when>;
class Libdevice<string name, dag from, dag to, list<Condition> when = []> : Builtin<"__nv_" # name, from, to, when>;

// An instruction of PTX, by the names of its intrinsics and of its functions in libdevice.
multiclass Ptx<list<string> intrinsics, list<string> functions, dag from, dag to, list<Condition> when = []> {
  foreach name = intrinsics in
    def : Nvvm<name, from, to, when>;
  foreach name = functions in
    def : Libdevice<name, from, to, when>;
}

defvar CFloat = Both<SingleOrDouble, Scalar>;

class GridSizes<Enumerant builtin, int axis>
  : Expression<(G_EXTRACT (As i32), (G_BUILTIN (As (VectorOf i32, 3)), (Lit builtin)), (Lit axis))>;

// The index of a thread in its block, and in its warp.
defvar ThreadIndex = !foldl(GridSizes<BuiltIn_LocalInvocationId, 2>.Value, [1, 0], outer, axis,
  (G_ADD (G_MUL outer, GridSizes<BuiltIn_WorkgroupSize, axis>.Value), GridSizes<BuiltIn_LocalInvocationId, axis>.Value));
defvar LaneIndex = (G_AND ThreadIndex, 31);

#endif
