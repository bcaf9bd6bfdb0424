// OpenCL has no operations on quads, which are each four neighbours in a sub-group.
include "spvisel.td"

def opencl_quad_swap : Lower<(OpGroupNonUniformQuadSwap $scope, $x, $direction),
                             (OpGroupNonUniformShuffleXor $scope, $x, (G_ADD $direction, 1)), [OpenCL]>;

defvar FirstOfQuad = (G_AND (G_BUILTIN (As i32), (Lit BuiltIn_SubgroupLocalInvocationId)), -4);
def opencl_quad_broadcast : Lower<(OpGroupNonUniformQuadBroadcast $scope, $x, i32:$lane),
                                  (OpGroupNonUniformShuffle $scope, $x, (G_OR FirstOfQuad, $lane)), [OpenCL]>;
