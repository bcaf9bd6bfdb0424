//! What the stages of a graphics pipeline do besides computing.

use super::stages::Stages;
use super::{Builder, Operand, Ordering, Scope, Space, Type, Value, escape, misuse};
use crate::base::{Global, Result};
use crate::ir::text::type_name;
use crate::ir::{self, Decoration, Registry, TypeData};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{self, BuiltIn, ExecutionModel as Model};
use crate::tables::{Opcode, op};

/// What [`Builder::qualify`] says of an input or an output of a stage. Give it to both ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Qualifier {
    /// A fragment gets the value of one vertex. Integers and doubles are so anyway.
    Flat,
    /// It is interpolated linearly on the screen.
    NoPerspective,
    /// It is interpolated at a point that the primitive covers.
    Centroid,
    /// It is interpolated at each sample, and the fragment shader runs for each.
    Sample,
    /// A fragment shader gets the values of all three vertices, as an array.
    PerVertex,
    /// A mesh shader gives it for each primitive, and not for each vertex.
    PerPrimitive,
    /// A tessellation control shader gives it for the whole patch, and not for each vertex.
    Patch,
    /// Shaders that compute it alike get the very same value.
    Invariant,
    /// Its integers are signed, as a vertex attribute or an attachment with a `SINT` format demands.
    Signed,
}

/// Which neighbours a derivative compares.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Derivative {
    /// Those that the driver picks.
    Default,
    /// This pixel and the one beside it.
    Fine,
    /// Perhaps one pair for all four pixels of a quad.
    Coarse,
}

/// `ty` with signed integers, if it is made of integers.
fn signed(registry: &Registry, ty: ir::Type) -> Option<ir::Type> {
    match registry.type_data(ty) {
        Some(&TypeData::Array { element, length, stride }) => {
            Some(registry.intern_type(TypeData::Array { element: signed(registry, element)?, length, stride }))
        }
        _ => (ty.is_numeric() && !ty.is_float()).then(|| ir::Type::signed(ty.bits()).like(ty)),
    }
}

/// The inputs and outputs of a stage.
impl Builder {
    /// The address of a built-in input, by its name in SPIR-V. It serves to index an array, such as the `"Position"` of
    /// each vertex of a patch; [`Builder::builtin`] gives the value at once.
    #[track_caller]
    pub fn builtin_input(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_builtin(name, escape::enumerants(OperandKind::BuiltIn, name)?, ty, Space::Input))
    }

    /// Says how an input or an output of a stage is passed, and gives it back.
    #[track_caller]
    pub fn qualify(&mut self, variable: Value, qualifier: Qualifier) -> Value {
        self.attempt(|b| {
            let global = b.global_in(variable, &[Space::Input, Space::Output], "`stage_input` or `stage_output`")?;
            let registry = &mut b.module.registry;
            let decoration = match qualifier {
                Qualifier::Flat => spv::Decoration::Flat,
                Qualifier::NoPerspective => spv::Decoration::NoPerspective,
                Qualifier::Centroid => spv::Decoration::Centroid,
                Qualifier::Sample => spv::Decoration::Sample,
                Qualifier::PerVertex => spv::Decoration::PerVertexKHR,
                Qualifier::PerPrimitive => spv::Decoration::PerPrimitiveEXT,
                Qualifier::Patch => spv::Decoration::Patch,
                Qualifier::Invariant => spv::Decoration::Invariant,
                Qualifier::Signed => {
                    let ty = signed(registry, registry.globals[global].ty);
                    registry.globals[global].ty =
                        ty.ok_or_else(|| misuse("only integers, and vectors and arrays of them, can be `Signed`"))?;
                    return Ok(variable);
                }
            };
            let symbol = &mut registry.globals[global].symbol;
            let rivals = [
                [spv::Decoration::Flat, spv::Decoration::NoPerspective],
                [spv::Decoration::Centroid, spv::Decoration::Sample],
            ];
            symbol.decorations.push(Decoration::new(decoration, &[]));
            match rivals.iter().any(|pair| pair.iter().all(|&kind| symbol.decoration(kind).is_some())) {
                true => Err(misuse("choose one of `Flat` and `NoPerspective`, and one of `Centroid` and `Sample`")),
                false => Ok(variable),
            }
        })
    }
}

/// Fragment shaders.
impl Builder {
    /// Leaves this fragment out of the picture. The invocation goes on with no effect, so that its neighbours still have
    /// their derivatives.
    #[track_caller]
    pub fn discard(&mut self) {
        self.attempt(|b| b.emit_in("discard", Stages::FRAGMENT, op::OpDemoteToHelperInvocation, &[]));
    }

    /// Whether this invocation only serves its neighbours' derivatives, as it does after [`Builder::discard`].
    #[track_caller]
    pub fn is_helper_invocation(&mut self) -> Value {
        self.attempt(|b| {
            b.only_in("is_helper_invocation", Stages::FRAGMENT)?;
            b.emit_value(op::OpIsHelperInvocationEXT, ir::Type::BOOL, &[])
        })
    }

    /// Gives the fragment another depth. A shader that does so must do it on every path.
    #[track_caller]
    pub fn write_depth(&mut self, depth: impl Into<Operand>) {
        self.attempt(|b| {
            let depth = b.typed(depth.into(), ir::Type::F32, "a depth")?;
            let output = b.add_builtin("FragDepth", BuiltIn::FragDepth, Type::F32, Space::Output)?;
            b.emit_in("write_depth", Stages::FRAGMENT, op::G_STORE, &[b.own_value(output)?, depth, 4.into()])
        });
    }

    /// How much `value` changes from one pixel to the next on its right.
    #[track_caller]
    pub fn ddx(&mut self, value: Value, kind: Derivative) -> Value {
        self.attempt(|b| b.derive("ddx", [op::OpDPdx, op::OpDPdxFine, op::OpDPdxCoarse][kind as usize], value))
    }

    /// How much `value` changes from one pixel to the next below it.
    #[track_caller]
    pub fn ddy(&mut self, value: Value, kind: Derivative) -> Value {
        self.attempt(|b| b.derive("ddy", [op::OpDPdy, op::OpDPdyFine, op::OpDPdyCoarse][kind as usize], value))
    }

    /// The sum of the magnitudes of [`Builder::ddx`] and [`Builder::ddy`].
    #[track_caller]
    pub fn fwidth(&mut self, value: Value, kind: Derivative) -> Value {
        self.attempt(|b| b.derive("fwidth", [op::OpFwidth, op::OpFwidthFine, op::OpFwidthCoarse][kind as usize], value))
    }

    /// The `ty` at the address `input`, interpolated at a point that the primitive covers.
    #[track_caller]
    pub fn interpolate_at_centroid(&mut self, ty: Type, input: Value) -> Value {
        self.attempt(|b| b.interpolate("interpolate_at_centroid", op::GL_InterpolateAtCentroid, ty, input, None))
    }

    /// The `ty` at the address `input`, interpolated at one of the pixel's samples.
    #[track_caller]
    pub fn interpolate_at_sample(&mut self, ty: Type, input: Value, sample: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let sample = b.typed(sample.into(), ir::Type::I32, "the number of a sample")?;
            b.interpolate("interpolate_at_sample", op::GL_InterpolateAtSample, ty, input, Some(sample))
        })
    }

    /// The `ty` at the address `input`, interpolated at an offset in pixels from the centre.
    #[track_caller]
    pub fn interpolate_at_offset(&mut self, ty: Type, input: Value, offset: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let offset = b.typed(offset.into(), ir::Type::F32.vector(2), "the offset")?;
            b.interpolate("interpolate_at_offset", op::GL_InterpolateAtOffset, ty, input, Some(offset))
        })
    }
}

/// Tessellation, geometry, task and mesh shaders.
impl Builder {
    /// Waits for the other invocations of a tessellation control shader's patch, whose outputs can then be read.
    #[track_caller]
    pub fn patch_barrier(&mut self) {
        self.attempt(|b| b.only_in("patch_barrier", Stages::Only(&[Model::TessellationControl])));
        self.barrier(Scope::Workgroup, Scope::Invocation, Ordering::Relaxed);
    }

    /// Makes a vertex of what a geometry shader has stored to its outputs, which are undefined afterwards.
    #[track_caller]
    pub fn emit_vertex(&mut self) {
        self.attempt(|b| b.emit_in("emit_vertex", Stages::Only(&[Model::Geometry]), op::OpEmitVertex, &[]));
    }

    /// Ends a geometry shader's strip, so that the next vertex starts another.
    #[track_caller]
    pub fn end_primitive(&mut self) {
        self.attempt(|b| b.emit_in("end_primitive", Stages::Only(&[Model::Geometry]), op::OpEndPrimitive, &[]));
    }

    /// The address of what a task shader's work-group writes, and the mesh shaders that it launches read.
    #[track_caller]
    pub fn task_payload(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| b.add_handed(name, ty, Space::TaskPayloadWorkgroupEXT))
    }

    /// Launches a grid of mesh work-groups, and ends the task shader as a return does. The whole work-group calls it once,
    /// with the same sizes.
    #[track_caller]
    pub fn emit_mesh_tasks(
        &mut self,
        x: impl Into<Operand>,
        y: impl Into<Operand>,
        z: impl Into<Operand>,
        payload: Option<Value>,
    ) {
        self.attempt(|b| {
            b.only_in("emit_mesh_tasks", Stages::Only(&[Model::TaskEXT]))?;
            let counts = [x.into(), y.into(), z.into()].map(|count| b.typed(count, ir::Type::I32, "a count"));
            let mut operands = counts.into_iter().collect::<Result<Vec<_>>>()?;
            if let Some(payload) = payload {
                operands.push(b.pointer_into(payload, &[Space::TaskPayloadWorkgroupEXT], "`task_payload`")?);
            }
            b.terminate(op::OpEmitMeshTasksEXT, &operands).map(drop)
        });
    }

    /// Says how many vertices and primitives a mesh shader makes. The whole work-group calls it once, with the same
    /// counts, before it stores to any output.
    #[track_caller]
    pub fn set_mesh_outputs(&mut self, vertices: impl Into<Operand>, primitives: impl Into<Operand>) {
        self.attempt(|b| {
            let vertices = b.typed(vertices.into(), ir::Type::I32, "a count")?;
            let primitives = b.typed(primitives.into(), ir::Type::I32, "a count")?;
            let stages = Stages::Only(&[Model::MeshEXT]);
            b.emit_in("set_mesh_outputs", stages, op::OpSetMeshOutputsEXT, &[vertices, primitives])
        });
    }
}

impl Builder {
    /// A value of type `ty`, or a number as one. Errors call it `what`.
    pub(super) fn typed(&self, operand: Operand, ty: ir::Type, what: &str) -> Result<ir::Operand> {
        let settled = self.settle(operand, || Some(ty))?;
        let name = |ty| type_name(&self.module.registry, ty);
        match operand.known_type().filter(|&given| given != ty) {
            Some(given) => Err(misuse(format!("{what} must be `{}`, not `{}`", name(ty), name(given)))),
            None => Ok(settled),
        }
    }

    /// Emits an instruction with no result, which only `stages` have.
    pub(super) fn emit_in(
        &mut self,
        method: &'static str,
        stages: Stages,
        op: Opcode,
        operands: &[ir::Operand],
    ) -> Result<()> {
        self.only_in(method, stages)?;
        self.emit(op, ir::Type::VOID, operands).map(drop)
    }

    /// An address in one of `spaces`, as the methods `makers` give.
    pub(super) fn pointer_into(&self, address: Value, spaces: &[Space], makers: &str) -> Result<ir::Operand> {
        let operand = self.own_value(address)?;
        let fits = address.ty().space().is_some_and(|space| spaces.contains(&space));
        fits.then_some(operand).ok_or_else(|| misuse(format!("this needs an address from {makers}")))
    }

    fn global_in(&self, address: Value, spaces: &[Space], makers: &str) -> Result<Global> {
        let global = self.module.registry.as_global(self.pointer_into(address, spaces, makers)?);
        global.ok_or_else(|| misuse(format!("this needs the very address from {makers}, and none of a part")))
    }

    /// A variable that one shader hands to another.
    pub(super) fn add_handed(&mut self, name: &str, ty: Type, space: Space) -> Result<Value> {
        // Which stages may write it is checked only after selection.
        self.module.has_foreign_spirv = true;
        self.add_global(name, ty, space, |_, _| Ok(()))
    }

    fn add_builtin(&mut self, name: &str, builtin: u32, ty: Type, space: Space) -> Result<Value> {
        self.add_global(name, ty, space, |_, data| {
            data.symbol.decorations.push(Decoration::new(spv::Decoration::BuiltIn, &[builtin.into()]));
            Ok(())
        })
    }

    fn derive(&mut self, method: &'static str, op: Opcode, value: Value) -> Result<Value> {
        self.only_in(method, Stages::WithDerivatives)?;
        let ty = ir::Type::F32.like(value.inner_type());
        self.emit_value(op, ty, &[self.typed(value.into(), ty, "what has a derivative")?])
    }

    fn interpolate(
        &mut self,
        method: &'static str,
        op: Opcode,
        ty: Type,
        input: Value,
        place: Option<ir::Operand>,
    ) -> Result<Value> {
        self.only_in(method, Stages::FRAGMENT)?;
        let ty = self.own_type(ty)?;
        if ty.scalar() != ir::Type::F32 {
            return Err(misuse("only `f32` and its vectors are interpolated"));
        }
        let input = self.pointer_into(input, &[Space::Input], "`stage_input`")?;
        self.emit_value(op, ty, &[&[input], place.as_slice()].concat())
    }
}
