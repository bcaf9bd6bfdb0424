// The instructions of particular stages.
include "signatures/classes.td"

def : Signature<[OpDPdx, OpDPdy, OpFwidth, OpDPdxFine, OpDPdyFine, OpFwidthFine, OpDPdxCoarse, OpDPdyCoarse,
                 OpFwidthCoarse], (outs AnyF32, HasDerivatives), (ins ResultType)>;
def : Signature<[OpKill, OpTerminateInvocation, OpDemoteToHelperInvocation], (outs InFragment)>;
def : Signature<[OpIsHelperInvocationEXT], (outs i1, InFragment)>;

def : Signature<[OpBeginInvocationInterlockEXT, OpEndInvocationInterlockEXT],
                (outs InFragment, (Modes 1, 1, Interlocks))>;

def : Signature<[OpEmitVertex, OpEndPrimitive, OpEmitStreamVertex, OpEndStreamPrimitive],
                (outs (Stages ExecutionModel_Geometry)), (ins (All ScalarInt, Constant))>;

def : Signature<[OpEmitMeshTasksEXT], (outs (Stages ExecutionModel_TaskEXT)),
                (ins i32, i32, i32, (All (Into StorageClass_TaskPayloadWorkgroupEXT), (MadeBy OpVariable)))>;
def : Signature<[OpSetMeshOutputsEXT], (outs (Stages ExecutionModel_MeshEXT), MeshCounts), (ins i32, i32)>;
