// Where an OpenCL environment takes less than SPIR-V has.
include "spvisel.td"

// OpenCL 1.2, the one without generic pointers, has only sequentially consistent barriers and fences.
defvar OpenCL12 = [OpenCL, Not<Offers<Capability_GenericPointer>>];
defvar Sequential = (G_OR (G_AND $semantics, -32), MemorySemantics_SequentiallyConsistent);
defvar IsWeaker = !listconcat(OpenCL12, [Holds<(G_ICMP_NE $semantics, Sequential)>]);
def opencl12_fence : Lower<(G_FENCE $scope, $semantics), (G_FENCE $scope, Sequential), IsWeaker>;
def opencl12_barrier
  : Lower<(G_BARRIER $execution, $scope, $semantics), (G_BARRIER $execution, $scope, Sequential), IsWeaker>;

// Alone among the geometric functions of OpenCL.std, it takes no scalar.
def scalar_fast_length : Lower<(CL_fast_length Scalar:$x), (G_FABS $x)> { let Priority = 1; }
