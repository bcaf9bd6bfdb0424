//! Entry points, with their interfaces and execution modes.

use hashbrown::HashMap;

use super::Printer;
use super::float_controls::FloatDemands;
use super::functions::Functions;
use super::needs::Contents;
use super::words::{Id, Section};
use crate::base::{Const, Error, Func, Global, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{Body, ConstData, EntryPoint, ExecutionMode, Operand, Operands, Space, Symbol, Type};
use crate::tables::grammar::spv::{BuiltIn, Decoration, ExecutionMode as Mode, ExecutionModel};
use crate::tables::grammar::{Capability, OperandKind, Situation, Version};
use crate::tables::{Predicates, op};
use crate::verify::selected::Interface;

/// Walks of the call tree that take fewer steps than this cost less than a graph of the calls.
const FEW_STEPS: usize = 4096;

/// What an entry point's call tree holds.
#[derive(Default)]
struct Reached {
    variables: Vec<(Const, Id)>,
    floats: FloatDemands,
}

/// Of a mesh shader's outputs. The indices of the primitives take no decoration.
fn is_of_each_primitive(builtin: u32) -> bool {
    matches!(builtin, BuiltIn::PrimitiveId | BuiltIn::Layer | BuiltIn::ViewportIndex)
        || matches!(builtin, BuiltIn::CullPrimitiveEXT | BuiltIn::PrimitiveShadingRateKHR)
}

impl Printer<'_> {
    /// Prints every entry point, and gives the globals that each uses.
    pub fn entry_points(&mut self) -> Result<Vec<(Func, Vec<Global>)>> {
        let module = self.module;
        self.summarize_callees();
        let mut entries = Vec::new();
        for (func, function) in module.live_functions().filter(|&(func, _)| !module.bodies[func].is_declaration()) {
            let Some(entry) = &function.entry else { continue };
            self.loc = function.symbol.loc;
            if !function.result.is_void() || entry.model != ExecutionModel::Kernel && !function.params.is_empty() {
                let also = if entry.model == ExecutionModel::Kernel { "" } else { " and take no parameters" };
                return self.malformed(format!("the entry point `{}` must return void{also}", module.name_of(func)));
            }
            let id = Functions::id(func);
            let reached = self.reached_from(func);
            self.execution_modes(id, entry, &reached)?;
            self.validate(|validator| validator.entry_point(entry))?;
            let mut interface = Interface::default();
            for &(variable, id) in &reached.variables {
                let checked = self.validate(|validator| validator.reached_variable(entry, variable, &mut interface));
                checked.map_err(|error| Error::malformed(self.place_of(variable), error.message()))?;
                if self.is_vulkan {
                    self.fit_to_stage(entry.model, variable, id)?;
                }
            }
            let model = self.enumerant(OperandKind::ExecutionModel, entry.model)?;
            self.require_enumerant(OperandKind::ExecutionModel, model);
            entries.push((func, id, entry.model, reached.variables));
        }
        if entries.is_empty() && self.is_vulkan {
            return self.unsupported("a module for Vulkan needs an entry point, and this one has none");
        } else if entries.is_empty() {
            self.require_capability(Capability::Linkage, "a module with no entry point");
        }

        self.require_stated()?;
        let lists_all = self.requirements.resolve()?.version >= Version::V1_4;
        entries
            .into_iter()
            .map(|(func, id, model, variables)| self.entry_point(func, id, model, &variables, lists_all))
            .collect()
    }

    /// Where entry points are many, does once what the walk from each would repeat.
    fn summarize_callees(&mut self) {
        let entries = || self.module.live_functions().filter(|(_, it)| it.entry.is_some()).map(|(func, _)| func);
        let count = entries().count();
        if count < 2 || count * (self.functions.count() - count.min(self.functions.count())) < FEW_STEPS {
            return;
        }
        let calls = CallGraph::new(self.module);
        self.used_by.bypass_callees(&calls.callees_first(entries()));
        calls
            .propagate(Toward::Callers, &mut self.functions.printed, |caller, callee| caller.floats.add(callee.floats));
    }

    fn reached_from(&self, entry: Func) -> Reached {
        let mut reached = Reached::default();
        for item in self.used_by.reached_from(vec![entry.into()]) {
            match item {
                Operand::Func(func) => _ = reached.floats.add(self.functions.printed[func].floats),
                Operand::Const(constant) => {
                    let variable = self.declarations.constants[constant].filter(|declared| declared.is_variable);
                    reached.variables.extend(variable.map(|declared| (constant, declared.id)));
                }
                _ => {}
            }
        }
        reached
    }

    fn symbol_of(&self, variable: Const) -> Option<&Symbol> {
        self.registry.as_global(variable.into()).map(|global| &self.registry.globals[global].symbol)
    }

    fn builtin_of(&self, variable: Const) -> Option<u32> {
        match *self.registry.const_data(variable) {
            ConstData::BuiltIn(builtin) => Some(builtin),
            _ => self.word_of(*self.symbol_of(variable)?.decoration(Decoration::BuiltIn)?.operands.first()?),
        }
    }

    /// Where a variable is declared, or else where it is first used.
    #[cold]
    fn place_of(&self, variable: Const) -> Loc {
        let used_in = |body: &Body| {
            body.all_insts().find(|&inst| body.operands(inst).contains(&variable.into())).map(|inst| body[inst].loc)
        };
        let declared = self.symbol_of(variable).map(|symbol| symbol.loc).filter(|&loc| loc != Loc::UNKNOWN);
        declared.or_else(|| self.module.bodies.values().find_map(used_in)).unwrap_or(self.loc)
    }

    /// Adds the decorations and the capabilities that Vulkan demands of an input or an output of this stage.
    fn fit_to_stage(&mut self, model: u32, variable: Const, id: Id) -> Result<()> {
        let ty = self.registry.const_type(variable);
        let is_input = ty.space() == Some(Space::Input);
        let is_flat = self.contents(self.registry.pointee(ty)).contains(Contents::FLAT);
        let builtin = self.builtin_of(variable);
        builtin.inspect(|&builtin| _ = self.require(Situation::UsesBuiltIn, &[builtin, model], ""));
        let implied = match builtin {
            _ if model == ExecutionModel::Fragment && is_input && is_flat => Decoration::Flat,
            Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) => Decoration::Patch,
            Some(builtin) if model == ExecutionModel::MeshEXT && is_of_each_primitive(builtin) => {
                Decoration::PerPrimitiveEXT
            }
            Some(builtin) if self.may_change(builtin, model) => Decoration::Volatile,
            _ => return Ok(()),
        };
        let is_stated = self.symbol_of(variable).is_some_and(|symbol| symbol.decoration(implied).is_some());
        if is_stated { Ok(()) } else { self.decorate_once(id, implied, &[]) }
    }

    /// Whether a built-in input may change while an invocation runs. The Vulkan memory model has no such decoration.
    fn may_change(&self, builtin: u32, model: u32) -> bool {
        let may_move = matches!(model, ExecutionModel::RayGenerationKHR..=ExecutionModel::CallableKHR);
        let changes = match builtin {
            BuiltIn::HelperInvocation => self.device.has_version(Version::V1_6),
            BuiltIn::RayTmaxKHR => model == ExecutionModel::IntersectionKHR,
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId | BuiltIn::SMIDNV | BuiltIn::WarpIDNV => {
                may_move
            }
            BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask => may_move,
            _ => false,
        };
        changes && !self.module.capabilities.contains(&Capability::VulkanMemoryModel.enumerant().value)
    }

    fn entry_point(
        &mut self,
        func: Func,
        id: Id,
        model: u32,
        variables: &[(Const, Id)],
        lists_all: bool,
    ) -> Result<(Func, Vec<Global>)> {
        self.loc = self.module.functions[func].symbol.loc;
        let open = self.open_plain(op::OpEntryPoint)?;
        self.out.literal(model);
        self.out.id(id);
        self.push_string(self.module.name_of(func))?;
        for &(variable, id) in variables {
            let ty = self.registry.const_type(variable);
            if lists_all || matches!(ty.space(), Some(Space::Input | Space::Output)) {
                self.out.id(id);
            }
        }
        self.close_into(Section::EntryPoints, open)?;
        Ok((func, variables.iter().filter_map(|&(variable, _)| self.registry.as_global(variable.into())).collect()))
    }

    fn execution_modes(&mut self, id: Id, entry: &EntryPoint, reached: &Reached) -> Result<()> {
        let mut modes = entry.modes.clone();
        self.add_implied_modes(entry.model, &mut modes, reached)?;
        let moved = self.moved_floats(entry.model, reached.variables.iter().map(|&(variable, _)| variable));
        self.merge_float_modes(&mut modes, reached.floats.strict | moved & !reached.floats.relaxed)?;

        let mut printed = HashMap::new();
        for ExecutionMode { mode, operands } in modes {
            let (mode, operands) = self.without_local_size_id(mode, operands)?;
            let enumerant = self.enumerant(OperandKind::ExecutionMode, mode)?;
            let operands: Operands =
                operands.iter().map(|&operand| self.word_of(operand).map_or(operand, Operand::Lit)).collect();
            let subject = operands.first().copied().filter(|_| enumerant.may_repeat);
            match printed.insert((mode, subject), operands.clone()) {
                Some(earlier) if earlier != operands => return self.given_twice(OperandKind::ExecutionMode, enumerant),
                Some(_) => {}
                None => {
                    self.note_float_mode(mode, &operands);
                    self.write_enumerant(id, None, OperandKind::ExecutionMode, mode, &operands)?
                }
            }
        }
        Ok(())
    }

    fn add_implied_modes(&self, model: u32, modes: &mut Vec<ExecutionMode>, reached: &Reached) -> Result<()> {
        let size = modes.iter().find(|mode| matches!(mode.mode, Mode::LocalSize | Mode::LocalSizeId));
        if size.is_some_and(|size| size.operands.iter().any(|&length| self.word_of(length) == Some(0))) {
            return self.malformed("a work-group size cannot be zero");
        }
        if model == ExecutionModel::GLCompute && size.is_none() {
            return self.malformed("a compute shader needs a work-group size, such as `hlsl.numthreads` gives");
        }
        if model == ExecutionModel::Geometry && modes.iter().all(|mode| mode.mode != Mode::Invocations) {
            modes.push(ExecutionMode { mode: Mode::Invocations, operands: vec![1.into()] });
        }
        if model == ExecutionModel::Fragment {
            let is_depth = |&(variable, _): &(Const, Id)| self.builtin_of(variable) == Some(BuiltIn::FragDepth);
            let depth = reached.variables.iter().any(is_depth).then_some(Mode::DepthReplacing);
            let implied = [Mode::OriginUpperLeft].into_iter().chain(depth);
            modes.extend(implied.map(|mode| ExecutionMode { mode, operands: Vec::new() }));
        }
        Ok(())
    }

    /// Before Vulkan 1.3 a size that can be specialized is a constant for the whole module, which overrides `LocalSize`.
    fn without_local_size_id(&mut self, mode: u32, operands: Vec<Operand>) -> Result<(u32, Vec<Operand>)> {
        if mode != Mode::LocalSizeId || !self.is_vulkan || self.device.satisfies(Predicates::HasLocalSizeId) {
            return Ok((mode, operands));
        }
        let as_constant = |&operand: &Operand| operand.as_const().or(operand.as_lit().map(|it| self.registry.u32(it)));
        let lengths: Vec<Const> = operands.iter().filter_map(as_constant).collect();
        let size = self.id_of(self.registry.composite(Type::I32.vector(3), &lengths).into())?;
        self.decorate_once(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.into()])?;
        let default = |length| match *self.registry.const_data(length) {
            ConstData::Spec { default, .. } => Operand::Const(default),
            _ => Operand::Const(length),
        };
        Ok((Mode::LocalSize, lengths.into_iter().map(default).collect()))
    }
}
