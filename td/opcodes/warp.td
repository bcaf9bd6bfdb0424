// What the invocations of a warp do together: 32 of them, by their index in the work-group. The pass `warps` expands
// these. A `mask` names the lanes that take part. They may be at different instructions, and those that have ended or
// do not exist are not waited for.
#ifndef OPCODES_WARP_TD
#define OPCODES_WARP_TD

include "spvisel.td"

class WarpOp<dag operands, string summary> : GenericOp<Given<i32>, operands, [Convergent], summary>;

def G_WARP_SYNC : WarpOp<(ins i32:$mask), "Waits for the lanes of `mask`, orders memory, and gives those that came.">;
def G_WARP_ACTIVE : WarpOp<(ins), "The lanes that have taken the same way here.">;
def G_WARP_SHUFFLE : WarpOp<(ins i32:$mask, i32:$value, i32:$lane), "The `value` of `lane`; its own if that takes no part.">;
def G_WARP_MATCH : WarpOp<(ins i32:$mask, i32:$value), "The lanes of `mask` that have the same `value`.">;
foreach name = ["ADD", "AND", "OR", "XOR", "SMIN", "SMAX", "UMIN", "UMAX"] in
  def G_WARP_ # name : WarpOp<(ins i32:$mask, i32:$value), "Folds `value` over the lanes of `mask` with G_" # name # ".">;

def G_GROUP_SYNC : GenericOp<NoResult, (ins), [Convergent],
                             "Waits until each invocation of the work-group is at any of these, or has ended.">;
def G_GROUP_COUNT : WarpOp<(ins i1:$condition), "As G_GROUP_SYNC, and gives for how many `condition` holds.">;

#endif
