// Ray queries, ray pipelines and hit objects.
include "signatures/classes.td"

defvar Scene = (Declared OpTypeAccelerationStructureKHR);
// The origin, the least distance, the direction and the greatest distance.
defvar Segment = (ins Point, f32, Point, f32);

def : Signature<[OpConvertUToAccelerationStructureKHR], (outs Scene), (ins (OneOf i64, Of<AnyI32, 2>))>;

//===-- Ray queries --===//

defvar RayQuery = (PointerTo (Declared OpTypeRayQueryKHR));
def : Signature<[OpRayQueryInitializeKHR], (outs), !con((ins RayQuery, Scene, Word, Word), Segment)>;
def : Signature<[OpRayQueryTerminateKHR, OpRayQueryConfirmIntersectionKHR, OpRayQueryGenerateIntersectionKHR], (outs),
                (ins RayQuery, f32)>;

class Asks<list<string> names, dag answer>
  : Signature<!foreach(name, names, !cast<SpirvOp>("OpRayQuery" # name # "KHR")), (outs answer),
              (ins RayQuery, ConstantWord)>;
def : Asks<["Proceed", "GetIntersectionFrontFace", "GetIntersectionCandidateAABBOpaque"], (All i1)>;
def : Asks<["GetRayTMin", "GetIntersectionT"], (All f32)>;
def : Asks<["GetRayFlags", "GetIntersectionType", "GetIntersectionInstanceCustomIndex", "GetIntersectionInstanceId",
            "GetIntersectionInstanceShaderBindingTableRecordOffset", "GetIntersectionGeometryIndex",
            "GetIntersectionPrimitiveIndex"], Word>;
def : Asks<["GetIntersectionObjectRayDirection", "GetIntersectionObjectRayOrigin", "GetWorldRayDirection",
            "GetWorldRayOrigin"], (All Point)>;
def : Asks<["GetIntersectionBarycentrics"], (All Of<AnyF32, 2>)>;
def : Asks<["GetIntersectionObjectToWorld", "GetIntersectionWorldToObject"], Transform>;
def : Asks<["GetIntersectionTriangleVertexPositions"], Corners>;

//===-- Ray pipelines --===//

defvar Payload = (All (Into StorageClass_RayPayloadKHR, StorageClass_IncomingRayPayloadKHR), (MadeBy OpVariable));
// The words are the flags, the cull mask, the offset and the stride of the hit group, and the miss shader.
defvar Trace = !con((ins Scene, Word, Word, Word, Word, Word), Segment);
def : Signature<[OpTraceRayKHR], (outs (Stages Tracers)), !con(Trace, (ins Payload))>;
def : Signature<[OpExecuteCallableKHR], (outs (Stages Tracers, ExecutionModel_CallableKHR)),
  (ins i32, (All (Into StorageClass_CallableDataKHR, StorageClass_IncomingCallableDataKHR), (MadeBy OpVariable)))>;
def : Signature<[OpReportIntersectionKHR], (outs i1, (Stages ExecutionModel_IntersectionKHR)), (ins f32, i32)>;
def : Signature<[OpIgnoreIntersectionKHR, OpTerminateRayKHR], (outs (Stages ExecutionModel_AnyHitKHR))>;

//===-- Hit objects --===//

defvar HitObject = (PointerTo (Declared OpTypeHitObjectEXT));
defvar Attributes = (All (Into StorageClass_HitObjectAttributeEXT), (MadeBy OpVariable));
class OnHit<list<string> names, dag result, dag operands = (ins)>
  : Signature<!foreach(name, names, !cast<SpirvOp>("OpHitObject" # name # "EXT")), (outs result, (Stages Tracers)),
              !con((ins HitObject), operands)>;

def : OnHit<["RecordEmpty"], (All)>;
def : OnHit<["RecordMiss", "RecordMissMotion"], (All), !con((ins Word, i32), Segment, (ins f32))>;
def : OnHit<["RecordFromQuery"], (All), (ins RayQuery, Word, Attributes)>;
def : OnHit<["TraceRay"], (All), !con(Trace, (ins Payload))>;
def : OnHit<["TraceRayMotion"], (All), !con(Trace, (ins f32, Payload))>;
def : OnHit<["ExecuteShader"], (All), (ins Payload)>;
def : OnHit<["GetAttributes"], (All), (ins Attributes)>;
def : OnHit<["SetShaderBindingTableRecordIndex"], (All), (ins Word)>;
def : OnHit<["IsEmpty", "IsHit", "IsMiss"], (All i1)>;
def : OnHit<["GetRayTMin", "GetRayTMax", "GetCurrentTime"], (All f32)>;
def : OnHit<["GetRayFlags", "GetHitKind", "GetPrimitiveIndex", "GetGeometryIndex", "GetInstanceId",
             "GetInstanceCustomIndex", "GetShaderBindingTableRecordIndex"], Word>;
def : OnHit<["GetObjectRayOrigin", "GetObjectRayDirection", "GetWorldRayOrigin", "GetWorldRayDirection"], (All Point)>;
def : OnHit<["GetObjectToWorld", "GetWorldToObject"], Transform>;
def : OnHit<["GetIntersectionTriangleVertexPositions"], Corners>;
def : OnHit<["GetShaderRecordBufferHandle"], (All Words, Vector2)>;

class Reorders<SpirvOp op, dag operands> : Signature<[op], (outs (Stages ExecutionModel_RayGenerationKHR)),
  !con(operands, (ins (All Word, (Says "takes a hint together with its number of bits", (Also $bits, Word))),
                      Word:$bits))>;
def : Reorders<OpReorderThreadWithHintEXT, (ins)>;
def : Reorders<OpReorderThreadWithHitObjectEXT, (ins HitObject)>;
def : Reorders<OpHitObjectReorderExecuteShaderEXT, (ins HitObject, Payload)>;
def : Reorders<OpHitObjectTraceReorderExecuteEXT, !con((ins HitObject), Trace, (ins Payload))>;
def : Reorders<OpHitObjectTraceMotionReorderExecuteEXT, !con((ins HitObject), Trace, (ins f32, Payload))>;
