//! The stages of Vulkan's pipelines, and which methods each may call.

use cranelift_entity::SecondaryMap;

use super::{Builder, misuse};
use crate::base::{Error, Func, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{EntryPoint, ExecutionMode};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{ExecutionMode as Mode, ExecutionModel as Model};

/// The kinds of Vulkan shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ShaderStage {
    /// Runs on a grid of work-groups, each of this size.
    Compute([u32; 3]),
    /// Runs once for each vertex.
    Vertex,
    /// Runs once for each pixel that a triangle covers.
    Fragment,
    /// Runs once for each of this many vertices of the patch that it makes.
    TessellationControl(u32),
    /// Runs once for each vertex that the tessellator makes.
    TessellationEvaluation(Domain, Spacing, Winding),
    /// Runs once for each primitive of the first kind, and emits strips of the second, of at most this many vertices.
    Geometry(Primitive, Primitive, u32),
    /// Runs in work-groups of this size, each of which launches mesh shaders.
    Task([u32; 3]),
    /// Runs in work-groups of this size, each of which makes at most so many vertices, and so many such primitives.
    Mesh([u32; 3], Primitive, u32, u32),
    /// Runs once for each point of the grid that the host launches, and traces rays.
    RayGeneration,
    /// Finds where a ray meets what a box holds.
    Intersection,
    /// Accepts or ignores a hit on geometry that is not opaque.
    AnyHit,
    /// Runs for the nearest hit of a ray.
    ClosestHit,
    /// Runs for a ray that hits nothing.
    Miss,
    /// Runs when another shader of a ray pipeline calls it.
    Callable,
}

/// What a geometry or a mesh shader takes or makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Primitive {
    /// One vertex each.
    Points,
    /// Two vertices each.
    Lines,
    /// Three vertices each.
    Triangles,
    /// Lines with their neighbours, four vertices in all. Only an input.
    LinesAdjacency,
    /// Triangles with their neighbours, six vertices in all. Only an input.
    TrianglesAdjacency,
}

/// What the tessellator divides.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Domain {
    /// A triangle, into triangles.
    Triangles,
    /// A square, into triangles.
    Quads,
    /// A square, into lines.
    Isolines,
}

/// How the tessellator divides an edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Spacing {
    /// Into equal parts.
    Equal,
    /// Into an even number of parts, two of which may be shorter.
    FractionalEven,
    /// Into an odd number of parts, two of which may be shorter.
    FractionalOdd,
}

/// The order of the vertices of the tessellator's triangles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Winding {
    /// Clockwise.
    Clockwise,
    /// Counter-clockwise.
    CounterClockwise,
}

pub(super) fn local_size(size: [u32; 3]) -> Result<ExecutionMode> {
    let mode = ExecutionMode { mode: Mode::LocalSize, operands: size.map(Into::into).into() };
    if size.contains(&0) { Err(misuse("a work-group is at least 1 wide in each dimension")) } else { Ok(mode) }
}

fn plain(mode: u32) -> ExecutionMode {
    ExecutionMode { mode, operands: Vec::new() }
}

fn counted(mode: u32, count: u32) -> Result<ExecutionMode> {
    let mode = ExecutionMode { mode, operands: vec![count.into()] };
    if count == 0 { Err(misuse("a stage needs room for at least one vertex and one primitive")) } else { Ok(mode) }
}

impl Primitive {
    /// `modes` are those of points, lines and triangles.
    fn as_output(self, modes: [u32; 3]) -> Result<ExecutionMode> {
        let mode = modes.get(self as usize).copied().map(plain);
        mode.ok_or_else(|| misuse("a shader makes `Points`, `Lines` or `Triangles`, and no primitives with adjacency"))
    }
}

impl ShaderStage {
    pub(super) fn entry_point(self) -> Result<EntryPoint> {
        let (model, modes) = match self {
            ShaderStage::Compute(size) => (Model::GLCompute, vec![local_size(size)?]),
            ShaderStage::Vertex => (Model::Vertex, vec![]),
            ShaderStage::Fragment => (Model::Fragment, vec![]),
            ShaderStage::TessellationControl(vertices) => {
                (Model::TessellationControl, vec![counted(Mode::OutputVertices, vertices)?])
            }
            ShaderStage::TessellationEvaluation(domain, spacing, winding) => {
                let modes = [
                    [Mode::Triangles, Mode::Quads, Mode::Isolines][domain as usize],
                    [Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd][spacing as usize],
                    [Mode::VertexOrderCw, Mode::VertexOrderCcw][winding as usize],
                ];
                (Model::TessellationEvaluation, modes.map(plain).into())
            }
            ShaderStage::Geometry(input, output, vertices) => {
                let input = match input {
                    Primitive::Points => Mode::InputPoints,
                    Primitive::Lines => Mode::InputLines,
                    Primitive::Triangles => Mode::Triangles,
                    Primitive::LinesAdjacency => Mode::InputLinesAdjacency,
                    Primitive::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
                };
                let output =
                    output.as_output([Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip])?;
                (Model::Geometry, vec![plain(input), output, counted(Mode::OutputVertices, vertices)?])
            }
            ShaderStage::Task(size) => (Model::TaskEXT, vec![local_size(size)?]),
            ShaderStage::Mesh(size, output, vertices, primitives) => {
                let modes = vec![
                    local_size(size)?,
                    output.as_output([Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT])?,
                    counted(Mode::OutputVertices, vertices)?,
                    counted(Mode::OutputPrimitivesEXT, primitives)?,
                ];
                (Model::MeshEXT, modes)
            }
            ShaderStage::RayGeneration => (Model::RayGenerationKHR, vec![]),
            ShaderStage::Intersection => (Model::IntersectionKHR, vec![]),
            ShaderStage::AnyHit => (Model::AnyHitKHR, vec![]),
            ShaderStage::ClosestHit => (Model::ClosestHitKHR, vec![]),
            ShaderStage::Miss => (Model::MissKHR, vec![]),
            ShaderStage::Callable => (Model::CallableKHR, vec![]),
        };
        Ok(EntryPoint { modes, ..EntryPoint::new(model) })
    }
}

/// The name that an execution model has in `ShaderStage`.
fn stage_name(model: u32) -> &'static str {
    let name = OperandKind::ExecutionModel.enumerant(model).map_or("", |it| it.name());
    name.trim_start_matches("GL").trim_end_matches("KHR").trim_end_matches("EXT")
}

/// The entry points that may call a method.
#[derive(Clone, Copy)]
pub(super) enum Stages {
    Only(&'static [u32]),
    WithDerivatives,
}

impl Stages {
    pub const FRAGMENT: Stages = Stages::Only(&[Model::Fragment]);

    fn allow(self, entry: &EntryPoint) -> bool {
        match self {
            Stages::Only(models) => models.contains(&entry.model),
            Stages::WithDerivatives => entry.model == Model::Fragment || has_derivative_groups(entry),
        }
    }

    fn describe(self) -> String {
        let Stages::Only(models) = self else {
            return "compares neighbouring pixels, which a `Fragment` shader has".into();
        };
        let names: Vec<_> = models.iter().map(|&model| format!("`{}`", stage_name(model))).collect();
        format!("is for {} shaders", names.join(", "))
    }
}

fn has_derivative_groups(entry: &EntryPoint) -> bool {
    entry.modes.iter().any(|it| matches!(it.mode, Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR))
}

/// A call of a method that only some stages have. Which of them reach it is known once the module is whole.
pub(super) struct StagedCall {
    method: &'static str,
    stages: Stages,
    func: Func,
    loc: Loc,
}

impl Builder {
    /// Notes that the running call of `method` must be reached only from `stages`.
    pub(super) fn only_in(&mut self, method: &'static str, stages: Stages) -> Result<()> {
        let func = self.inside()?.func;
        let loc = self.loc();
        self.staged_calls.push(StagedCall { method, stages, func, loc });
        Ok(())
    }

    pub(super) fn check_stages(&self) -> Result<()> {
        if self.staged_calls.is_empty() {
            return Ok(());
        }
        let module = &self.module;
        let kind = |func: Func| module.functions[func].entry.as_ref().map(|it| (it.model, has_derivative_groups(it)));
        // For each function, one entry point of each kind that reaches it.
        let mut reaching = SecondaryMap::<Func, Vec<Func>>::new();
        module.functions.keys().filter(|&func| kind(func).is_some()).for_each(|func| reaching[func].push(func));
        CallGraph::new(module).propagate(Toward::Callees, &mut reaching, |into, from| {
            let known = into.len();
            for &entry in from {
                if into.iter().all(|&other| kind(other) != kind(entry)) {
                    into.push(entry);
                }
            }
            into.len() > known
        });
        for &StagedCall { method, stages, func, loc } in &self.staged_calls {
            let mut entries = reaching[func].iter().filter_map(|&it| Some((it, module.functions[it].entry.as_ref()?)));
            if let Some((func, entry)) = entries.find(|(_, entry)| !stages.allow(entry)) {
                let advice = if method.starts_with("sample") { "; give it a level or a gradient" } else { "" };
                let found = format!("`{}` is a `{}` entry point", module.name_of(func), stage_name(entry.model));
                return Err(Error::malformed(loc, format!("`{method}` {}, and {found}{advice}", stages.describe())));
            }
        }
        Ok(())
    }
}
