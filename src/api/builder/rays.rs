//! Acceleration structures, ray queries and ray pipelines.

use super::stages::Stages;
use super::{Access, Binding, Builder, Operand, Space, Type, Value, misuse};
use crate::base::Result;
use crate::ir;
use crate::tables::grammar::Capability;
use crate::tables::grammar::spv::{ExecutionModel as Model, RayFlags};
use crate::tables::{Opcode, op};

const POINT: ir::Type = ir::Type::F32.vector(3);

/// A ray, and how it is traced.
#[derive(Clone, Copy, PartialEq, Hash, Debug)]
pub struct Ray {
    origin: Operand,
    direction: Operand,
    near: Operand,
    far: Operand,
    flags: u32,
    computed_flags: Option<Value>,
    cull_mask: Operand,
    hit_group: Operand,
    hit_group_stride: Operand,
    miss_shader: Operand,
}

impl Ray {
    /// From `origin` along `direction`, which are three `F32`s each. It goes on for ever, and can hit any instance.
    pub fn new(origin: Value, direction: Value) -> Ray {
        Ray {
            origin: origin.into(),
            direction: direction.into(),
            near: 0.into(),
            far: f32::MAX.into(),
            flags: 0,
            computed_flags: None,
            cull_mask: 0xff.into(),
            hit_group: 0.into(),
            hit_group_stride: 0.into(),
            miss_shader: 0.into(),
        }
    }

    /// It hits only between these distances, which count in lengths of its direction.
    pub fn range(self, near: impl Into<Operand>, far: impl Into<Operand>) -> Ray {
        Ray { near: near.into(), far: far.into(), ..self }
    }

    /// With one more flag.
    pub fn with(self, flag: RayFlag) -> Ray {
        Ray { flags: self.flags | flag.bits(), ..self }
    }

    /// Also with the flags of an `I32` that the shader computes, in Vulkan's encoding.
    pub fn with_flags(self, flags: Value) -> Ray {
        Ray { computed_flags: Some(flags), ..self }
    }

    /// It hits only the instances whose mask shares one of these 8 bits.
    pub fn cull_mask(self, mask: impl Into<Operand>) -> Ray {
        Ray { cull_mask: mask.into(), ..self }
    }

    /// In a pipeline, its hit group is the instance's, plus `offset`, plus `stride` times the index of the geometry.
    pub fn hit_group(self, offset: impl Into<Operand>, stride: impl Into<Operand>) -> Ray {
        Ray { hit_group: offset.into(), hit_group_stride: stride.into(), ..self }
    }

    /// In a pipeline, the index of its miss shader.
    pub fn miss_shader(self, index: impl Into<Operand>) -> Ray {
        Ray { miss_shader: index.into(), ..self }
    }
}

/// Changes what a [`Ray`] hits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum RayFlag {
    /// All geometry counts as opaque.
    Opaque,
    /// None does.
    NoOpaque,
    /// The first hit that is accepted ends the search, as suits a shadow.
    TerminateOnFirstHit,
    /// No closest-hit shader runs.
    SkipClosestHitShader,
    /// It passes through the backs of triangles.
    CullBackFacingTriangles,
    /// It passes through their fronts.
    CullFrontFacingTriangles,
    /// It passes through opaque geometry.
    CullOpaque,
    /// It passes through geometry that is not opaque.
    CullNoOpaque,
    /// It passes through all triangles.
    SkipTriangles,
    /// It passes through all boxes.
    SkipBoxes,
}

impl RayFlag {
    /// They are in the order of Vulkan's bits.
    fn bits(self) -> u32 {
        1 << self as u32
    }
}

/// A ray has at most one flag of each of these sets.
const RIVALS: [&[RayFlag]; 3] = [
    &[RayFlag::Opaque, RayFlag::NoOpaque, RayFlag::CullOpaque, RayFlag::CullNoOpaque],
    &[RayFlag::CullBackFacingTriangles, RayFlag::CullFrontFacingTriangles, RayFlag::SkipTriangles],
    &[RayFlag::SkipTriangles, RayFlag::SkipBoxes],
];

/// What a ray query tells of a hit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Hit {
    /// An `I32`. Of a candidate: 0 for a triangle, 1 for a box. Of the committed hit: 0 for none, 1 for a triangle, 2 for
    /// a box.
    Kind,
    /// An `F32`, in lengths of the ray's direction.
    Distance,
    /// The `I32` that the host gave the instance.
    InstanceCustomIndex,
    /// The instance's place in the acceleration structure, as an `I32`.
    InstanceId,
    /// The instance's first hit group, as an `I32`.
    HitGroup,
    /// The geometry's place in the instance, as an `I32`.
    GeometryIndex,
    /// The triangle's or the box's place in the geometry, as an `I32`.
    PrimitiveIndex,
    /// The weights of a triangle's second and third vertex, as two `F32`s.
    Barycentrics,
    /// Whether the ray meets the front of a triangle.
    FrontFace,
    /// A triangle's vertices in the instance's space, as an array of three vectors of three `F32`s.
    VertexPositions,
    /// The ray's origin in the instance's space, as three `F32`s.
    ObjectRayOrigin,
    /// Its direction there.
    ObjectRayDirection,
    /// The instance's transform, as a matrix of four columns of three `F32`s.
    ObjectToWorld,
    /// The inverse of that.
    WorldToObject,
}

/// Acceleration structures and ray queries, which any shader can use.
impl Builder {
    /// A top-level acceleration structure.
    #[track_caller]
    pub fn acceleration_structure(&mut self, name: &str, binding: Binding) -> Value {
        self.attempt(|b| {
            let ty = b.builtin_type(op::OpTypeAccelerationStructureKHR, &[])?;
            b.resource(name, binding, ty, Space::UniformConstant, Access::ReadWrite)
        })
    }

    /// The top-level acceleration structure at a device address, which is an `I64` or two `I32`s.
    #[track_caller]
    pub fn acceleration_structure_at(&mut self, address: Value) -> Value {
        self.attempt(|b| {
            let words = if address.inner_type().is_vector() { ir::Type::I32.vector(2) } else { ir::Type::I64 };
            let address = b.typed(address.into(), words, "the address")?;
            // Two words ask nothing of the device.
            let pair = ir::Type::I32.vector(2);
            let address = if words == pair { address } else { b.emit(op::G_BITCAST, pair, &[address])?.into() };
            let ty = b.module.registry.builtin_type(op::OpTypeAccelerationStructureKHR, &[]);
            b.emit_value(op::OpConvertUToAccelerationStructureKHR, ty, &[address])
        })
    }

    /// The type of a ray query, for [`Builder::alloca`]. Methods take its address; it is never loaded or stored.
    #[track_caller]
    pub fn ray_query_type(&mut self) -> Type {
        self.attempt(|b| b.builtin_type(op::OpTypeRayQueryKHR, &[]))
    }

    /// The address of a new ray query, which is ready to trace `ray` through the acceleration structure `scene`.
    #[track_caller]
    pub fn ray_query(&mut self, scene: Value, ray: Ray) -> Value {
        let ty = self.ray_query_type();
        let query = self.alloca(ty);
        self.ray_query_initialize(query, scene, ray);
        query
    }

    /// Makes the ray query at an address ready to trace `ray`.
    #[track_caller]
    pub fn ray_query_initialize(&mut self, query: Value, scene: Value, ray: Ray) {
        self.attempt(|b| {
            let operands = [&b.start_of(scene, ray)?[..], &b.segment_of(ray)?].concat();
            b.on_query(op::OpRayQueryInitializeKHR, ir::Type::VOID, query, &operands).map(drop)
        });
    }

    /// Traces on to the next candidate, and tells whether there is one. Opaque triangles are committed without a stop.
    #[track_caller]
    pub fn ray_query_proceed(&mut self, query: Value) -> Value {
        self.attempt(|b| b.on_query(op::OpRayQueryProceedKHR, ir::Type::BOOL, query, &[]))
    }

    /// Commits the candidate, which is a triangle.
    #[track_caller]
    pub fn ray_query_confirm(&mut self, query: Value) {
        self.attempt(|b| b.on_query(op::OpRayQueryConfirmIntersectionKHR, ir::Type::VOID, query, &[]).map(drop));
    }

    /// Commits a hit at `distance` in the candidate, which is a box.
    #[track_caller]
    pub fn ray_query_generate(&mut self, query: Value, distance: impl Into<Operand>) {
        self.attempt(|b| {
            let distance = b.typed(distance.into(), ir::Type::F32, "a distance")?;
            b.on_query(op::OpRayQueryGenerateIntersectionKHR, ir::Type::VOID, query, &[distance]).map(drop)
        });
    }

    /// Ends the search, and keeps what has been committed.
    #[track_caller]
    pub fn ray_query_terminate(&mut self, query: Value) {
        self.attempt(|b| b.on_query(op::OpRayQueryTerminateKHR, ir::Type::VOID, query, &[]).map(drop));
    }

    /// A fact about the candidate at which [`Builder::ray_query_proceed`] has stopped.
    #[track_caller]
    pub fn candidate_hit(&mut self, query: Value, fact: Hit) -> Value {
        self.attempt(|b| b.ask(query, fact, false))
    }

    /// A fact about the nearest hit that has been committed.
    #[track_caller]
    pub fn committed_hit(&mut self, query: Value, fact: Hit) -> Value {
        self.attempt(|b| b.ask(query, fact, true))
    }
}

/// Ray pipelines. What a shader knows of its ray comes from [`Builder::builtin`], as `"WorldRayDirectionKHR"` does.
impl Builder {
    /// The address of what [`Builder::trace_ray`] sends along a ray and gets back.
    #[track_caller]
    pub fn ray_payload(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::RayPayloadKHR))
    }

    /// The address of the payload of the ray that has invoked this shader. It has the type that was sent.
    #[track_caller]
    pub fn incoming_ray_payload(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::IncomingRayPayloadKHR))
    }

    /// The address of what an intersection shader tells the hit shaders. Of a triangle it is two `F32`s, the weights of
    /// the second and the third vertex.
    #[track_caller]
    pub fn hit_attribute(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::HitAttributeKHR))
    }

    /// The address of what [`Builder::execute_callable`] passes and gets back.
    #[track_caller]
    pub fn callable_data(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::CallableDataKHR))
    }

    /// The address of what has been passed to this callable shader.
    #[track_caller]
    pub fn incoming_callable_data(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::IncomingCallableDataKHR))
    }

    /// The address of the data that follows this shader's handle in the shader binding table.
    #[track_caller]
    pub fn shader_record(&mut self, name: &str, contents: Type) -> Value {
        self.attempt(|b| b.add_handed(name, contents, Space::ShaderRecordBufferKHR))
    }

    /// Traces `ray` through the acceleration structure `scene`. The shaders that it invokes share `payload`.
    #[track_caller]
    pub fn trace_ray(&mut self, scene: Value, ray: Ray, payload: Value) {
        self.attempt(|b| {
            let mut operands = b.start_of(scene, ray)?.to_vec();
            for index in [ray.hit_group, ray.hit_group_stride, ray.miss_shader] {
                operands.push(b.typed(index, ir::Type::I32, "an index into the shader binding table")?);
            }
            operands.extend(b.segment_of(ray)?);
            let spaces = [Space::RayPayloadKHR, Space::IncomingRayPayloadKHR];
            operands.push(b.pointer_into(payload, &spaces, "`ray_payload` or `incoming_ray_payload`")?);
            let stages = Stages::Only(&[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR]);
            b.emit_in("trace_ray", stages, op::OpTraceRayKHR, &operands)
        });
    }

    /// Runs the callable shader at `index` of the shader binding table, on `data`.
    #[track_caller]
    pub fn execute_callable(&mut self, index: impl Into<Operand>, data: Value) {
        const CALLERS: &[u32] = &[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR, Model::CallableKHR];
        self.attempt(|b| {
            let index = b.typed(index.into(), ir::Type::I32, "an index into the shader binding table")?;
            let spaces = [Space::CallableDataKHR, Space::IncomingCallableDataKHR];
            let data = b.pointer_into(data, &spaces, "`callable_data` or `incoming_callable_data`")?;
            b.emit_in("execute_callable", Stages::Only(CALLERS), op::OpExecuteCallableKHR, &[index, data])
        });
    }

    /// Reports a hit at `distance`, of a `kind` from 0 to 127, and tells whether it was accepted.
    #[track_caller]
    pub fn report_intersection(&mut self, distance: impl Into<Operand>, kind: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            b.only_in("report_intersection", Stages::Only(&[Model::IntersectionKHR]))?;
            let distance = b.typed(distance.into(), ir::Type::F32, "a distance")?;
            let kind = b.typed(kind.into(), ir::Type::I32, "the kind of a hit")?;
            if b.module.registry.as_bits(kind).is_some_and(|kind| kind > 127) {
                return Err(misuse("the kind of a hit is from 0 to 127"));
            }
            b.emit_value(op::OpReportIntersectionKHR, ir::Type::BOOL, &[distance, kind])
        })
    }

    /// Rejects the hit, and ends the any-hit shader as a return does.
    #[track_caller]
    pub fn ignore_intersection(&mut self) {
        self.attempt(|b| b.end_any_hit("ignore_intersection", op::OpIgnoreIntersectionKHR));
    }

    /// Accepts the hit as the closest, and ends the any-hit shader as a return does.
    #[track_caller]
    pub fn terminate_ray(&mut self) {
        self.attempt(|b| b.end_any_hit("terminate_ray", op::OpTerminateRayKHR));
    }
}

impl Builder {
    /// The acceleration structure, the flags and the cull mask.
    fn start_of(&mut self, scene: Value, ray: Ray) -> Result<[ir::Operand; 3]> {
        let scene = self.handle(scene)?;
        if self.module.registry.builtin_operands(scene.inner_type(), op::OpTypeAccelerationStructureKHR).is_none() {
            return Err(misuse("rays are traced through what `acceleration_structure` gives"));
        }
        for rivals in RIVALS {
            let mut given = rivals.iter().filter(|flag| ray.flags & flag.bits() != 0);
            if let Some((first, second)) = given.next().zip(given.next()) {
                return Err(misuse(format!("a ray cannot be both `{first:?}` and `{second:?}`")));
            }
        }
        let mut flags = self.module.registry.u32(ray.flags).into();
        let mut possible = ray.flags;
        if let Some(computed) = ray.computed_flags {
            let computed = self.typed(computed.into(), ir::Type::I32, "the flags")?;
            possible |= self.module.registry.as_bits(computed).map_or(u32::MAX, |bits| bits as u32);
            flags = self.emit(op::G_OR, ir::Type::I32, &[computed, flags])?.into();
        }
        let culling = Capability::RayTraversalPrimitiveCullingKHR.enumerant().value;
        let skips = possible & (RayFlags::SkipTrianglesKHR | RayFlags::SkipAABBsKHR) != 0;
        if skips && !self.module.capabilities.contains(&culling) {
            self.module.capabilities.push(culling);
        }
        Ok([self.own_value(scene)?, flags, self.typed(ray.cull_mask, ir::Type::I32, "a cull mask")?])
    }

    fn segment_of(&self, ray: Ray) -> Result<[ir::Operand; 4]> {
        Ok([
            self.typed(ray.origin, POINT, "the origin of a ray")?,
            self.typed(ray.near, ir::Type::F32, "a distance")?,
            self.typed(ray.direction, POINT, "the direction of a ray")?,
            self.typed(ray.far, ir::Type::F32, "a distance")?,
        ])
    }

    fn on_query(&mut self, op: Opcode, ty: ir::Type, query: Value, rest: &[ir::Operand]) -> Result<Value> {
        let query = self.pointer_into(query, &[Space::Function, Space::Private], "`ray_query`")?;
        self.emit_value(op, ty, &[&[query], rest].concat())
    }

    fn ask(&mut self, query: Value, fact: Hit, is_committed: bool) -> Result<Value> {
        let registry = &self.module.registry;
        let word = ir::Type::I32;
        let transform = || registry.builtin_type(op::OpTypeMatrix, &[POINT.into(), 4.into()]);
        let (op, ty) = match fact {
            Hit::Kind => (op::OpRayQueryGetIntersectionTypeKHR, word),
            Hit::Distance => (op::OpRayQueryGetIntersectionTKHR, ir::Type::F32),
            Hit::InstanceCustomIndex => (op::OpRayQueryGetIntersectionInstanceCustomIndexKHR, word),
            Hit::InstanceId => (op::OpRayQueryGetIntersectionInstanceIdKHR, word),
            Hit::HitGroup => (op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, word),
            Hit::GeometryIndex => (op::OpRayQueryGetIntersectionGeometryIndexKHR, word),
            Hit::PrimitiveIndex => (op::OpRayQueryGetIntersectionPrimitiveIndexKHR, word),
            Hit::Barycentrics => (op::OpRayQueryGetIntersectionBarycentricsKHR, ir::Type::F32.vector(2)),
            Hit::FrontFace => (op::OpRayQueryGetIntersectionFrontFaceKHR, ir::Type::BOOL),
            Hit::VertexPositions => (op::OpRayQueryGetIntersectionTriangleVertexPositionsKHR, registry.array(POINT, 3)),
            Hit::ObjectRayOrigin => (op::OpRayQueryGetIntersectionObjectRayOriginKHR, POINT),
            Hit::ObjectRayDirection => (op::OpRayQueryGetIntersectionObjectRayDirectionKHR, POINT),
            Hit::ObjectToWorld => (op::OpRayQueryGetIntersectionObjectToWorldKHR, transform()),
            Hit::WorldToObject => (op::OpRayQueryGetIntersectionWorldToObjectKHR, transform()),
        };
        let which = registry.u32(is_committed.into());
        self.on_query(op, ty, query, &[which.into()])
    }

    fn end_any_hit(&mut self, method: &'static str, op: Opcode) -> Result<()> {
        self.only_in(method, Stages::Only(&[Model::AnyHitKHR]))?;
        self.terminate(op, &[]).map(drop)
    }
}
