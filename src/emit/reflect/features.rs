//! The device features and extensions that a module needs, by `td/requirements/vulkan_features.td`.
//!
//! Vulkan checks a whole module when it is created, so each entry point needs what any does.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use crate::base::{Func, Inst, Loc};
use crate::emit::Binary;
use crate::ir::analysis::{BlockLayouts, BlockRules, CallGraph};
use crate::ir::{Body, Flags, Module, Operand, Registry, Space, Type};
use crate::tables::grammar::spv::{ExecutionMode, ExecutionModel};
use crate::tables::grammar::{self, OperandKind, Roles};
use crate::tables::profiles::{DeviceNeed, VULKAN_NEEDS};
use crate::tables::{Opcode, Predicates, op};
use crate::target::Device;

const CORRECTLY_ROUNDED: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

pub(super) struct Needs {
    /// The rows that apply to the whole module.
    common: Vec<&'static DeviceNeed>,
    /// The minor version of Vulkan; none for OpenCL.
    version: Option<u8>,
    /// What an OpenCL host passes to `clBuildProgram`.
    pub build_options: Vec<String>,
}

impl Needs {
    pub fn of_module(module: &Module, device: &Device, binary: &Binary) -> Needs {
        let version = device.is_vulkan().then_some(device.env().data().minor);
        let causes = causes(module, device, binary);
        let rounds = version.is_none() && module.bodies.values().any(needs_correct_rounding);
        Needs {
            common: VULKAN_NEEDS.iter().filter(|need| causes.contains_key(need.cause)).collect(),
            version,
            build_options: rounds.then(|| CORRECTLY_ROUNDED.into()).into_iter().collect(),
        }
    }

    /// The features, the extensions and the properties, sorted, for an entry point that has one more cause.
    pub fn with(&self, cause: Option<String>) -> [Vec<String>; 3] {
        let Some(version) = self.version else { return Default::default() };
        let mut needs = self.common.clone();
        needs.extend(VULKAN_NEEDS.iter().filter(|need| Some(need.cause) == cause.as_deref()));
        let mut extensions = BTreeSet::new();
        let mut pending = needs.clone();
        while let Some(need) = pending.pop() {
            if version < need.core_since && !need.extension.is_empty() && extensions.insert(need.extension) {
                pending.extend(VULKAN_NEEDS.iter().filter(|dependency| dependency.cause == need.extension));
            }
        }
        let named = |name: fn(&DeviceNeed) -> &'static str| sorted(needs.iter().map(|need| name(need)));
        [named(|need| need.feature), sorted(extensions.into_iter()), named(|need| need.property)]
    }
}

/// The keys of the table that apply to a module, each with a place where it does.
type Causes = HashMap<String, Loc>;

fn causes(module: &Module, device: &Device, binary: &Binary) -> Causes {
    let capabilities = binary.capabilities.iter().flat_map(|capability| capability.implied().iter());
    let names = capabilities.map(|it| it.name()).chain(binary.extensions.iter().map(|it| it.name()));
    let mut causes: Causes = names.map(|name| (name.into(), Loc::UNKNOWN)).collect();
    let mode_name = |mode| OperandKind::ExecutionMode.enumerant(mode).map_or("", |it| it.name());
    let first = binary.interfaces.first().map_or(Loc::UNKNOWN, |&(func, _)| module.functions[func].symbol.loc);
    causes.extend(binary.float_modes.iter().map(|&(mode, width)| (format!("{} {width}", mode_name(mode)), first)));
    in_interfaces(module, device, binary, &mut causes);
    in_instructions(module, &mut causes);
    causes
}

/// A cause that the device's profile does not meet, its place, and what is missing.
pub(super) fn first_unmet<'d>(module: &Module, device: &'d Device, binary: &Binary) -> Option<(String, Loc, &'d str)> {
    let causes = causes(module, device, binary).into_iter();
    let unmet = causes.filter_map(|(cause, loc)| device.missing_for(&cause).map(|missing| (cause, loc, missing)));
    unmet.min_by_key(|(cause, loc, _)| (loc.0, cause.clone()))
}

/// The causes that depend on the stage of the entry point `func`.
pub(super) fn in_stage(module: &Module, calls: &CallGraph, func: Func, model: &str, writes: bool) -> Vec<String> {
    let spans_subgroup =
        |op: Opcode| grammar::instruction(op.index()).is_some_and(|it| it.roles.has(Roles::SpansSubgroup));
    let has_subgroups = |&func: &Func| module.bodies[func].find_where(spans_subgroup).next().is_some();
    let subgroups = model != "GLCompute" && calls.callees_first([func]).iter().any(has_subgroups);
    let found = [("writes", writes), ("sub-group operations", subgroups)];
    found.into_iter().filter(|&(_, has)| has).map(|(what, _)| format!("{what} in {model}")).collect()
}

fn sorted(names: impl Iterator<Item = &'static str>) -> Vec<String> {
    names.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().into_iter().map(String::from).collect()
}

/// Whether `body` has a division or a square root of floats that no flag lets be less than correctly rounded.
fn needs_correct_rounding(body: &Body) -> bool {
    body.find_where(|opcode| matches!(opcode, op::OpFDiv | op::CL_sqrt)).any(|inst| {
        let data = &body[inst];
        let reciprocal = if data.op == op::OpFDiv { Flags::ARCP } else { Flags::empty() };
        data.ty.scalar() == Type::F32 && !data.flags.intersects(Flags::AFN | Flags::FPMATH | reciprocal)
    })
}

fn in_interfaces(module: &Module, device: &Device, binary: &Binary, causes: &mut Causes) {
    let registry = &module.registry;
    let mut layouts = BlockLayouts::default();
    for (func, globals) in &binary.interfaces {
        let loc = module.functions[*func].symbol.loc;
        let mut modes = module.functions[*func].entry.iter().flat_map(|entry| &entry.modes);
        if device.satisfies(Predicates::HasLocalSizeId) && modes.any(|mode| mode.mode == ExecutionMode::LocalSizeId) {
            causes.insert("HasLocalSizeId".into(), loc);
        }
        let entry = module.functions[*func].entry.as_ref();
        if entry.is_some_and(|entry| entry.modes.iter().any(|mode| mode.mode == ExecutionMode::SubgroupSize)) {
            causes.insert("required subgroup size".into(), loc);
        }
        if entry.is_some_and(|entry| entry.model == ExecutionModel::TaskEXT) {
            causes.insert("a task shader".into(), loc);
        }
        for data in globals.iter().map(|&global| &registry.globals[global]) {
            let block = registry.held_by(data);
            let mut breaks = |rules| !layouts.keeps(registry, block, rules);
            let cause = match data.space {
                Space::Workgroup if data.init.is_some_and(|init| registry.is_null(init)) => "zeroed workgroup memory",
                Space::StorageBuffer | Space::Uniform | Space::PushConstant | Space::ShaderRecordBufferKHR
                    if breaks(BlockRules::Base) =>
                {
                    "scalar layout"
                }
                Space::Uniform if breaks(BlockRules::Extended) => "tight uniform buffer",
                _ => continue,
            };
            causes.insert(cause.into(), data.symbol.loc);
        }
    }
}

fn in_instructions(module: &Module, causes: &mut Causes) {
    let registry = &module.registry;
    for (body, inst) in module.bodies.values().flat_map(|body| body.all_insts().map(move |inst| (body, inst))) {
        let mut add = |cause: String| _ = causes.entry(cause).or_insert(body[inst].loc);
        by_operands(registry, body, inst).into_iter().for_each(&mut add);
        let Some(instruction) = grammar::instruction(body[inst].op.index()) else { continue };
        let mut types = body.operands(inst).iter().map(|&operand| body.type_of(registry, operand));
        if instruction.roles.has(Roles::SpansSubgroup) {
            types.for_each(|ty| add(format!("subgroup {:?}", ty.scalar())));
        } else if instruction.roles.has(Roles::AccessesAtomically)
            && let Some(pointer) = types.next()
            && let Some(space) = pointer.space()
        {
            let ty = registry.pointee(pointer);
            add(format!("{} {ty:?} {space:?}", if ty.is_float() { instruction.name() } else { "OpAtomic" }));
        }
    }
}

/// What an instruction asks of the device that its capability does not tell.
fn by_operands(registry: &Registry, body: &Body, inst: Inst) -> Option<String> {
    Some(match (body[inst].op, body.operands(inst)) {
        (op::OpGroupNonUniformBroadcast | op::OpGroupNonUniformQuadBroadcast, [.., Operand::Reg(_)]) => {
            "broadcast from a variable".into()
        }
        (op::OpGroupNonUniformRotateKHR, [_, _, _, _]) => "rotation in clusters".into(),
        (op::OpReadClockKHR, &[scope]) => {
            format!("clock of {}", OperandKind::Scope.enumerant(registry.as_bits(scope)? as u32)?.name())
        }
        (op::OpTerminateInvocation, _) => "OpTerminateInvocation".into(),
        (op::OpFmaKHR, _) => format!("OpFmaKHR {:?}", body[inst].ty.scalar()),
        _ => return None,
    })
}
