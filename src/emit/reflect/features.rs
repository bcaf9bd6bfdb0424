//! The device features and extensions that a module needs, by `td/requirements/vulkan_features.td`.
//!
//! Vulkan checks a whole module when it is created, so each entry point needs what any does.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::layout::{Layouts, Rules};
use crate::base::Inst;
use crate::emit::Binary;
use crate::ir::{Body, Flags, Module, Operand, Registry, Space, Type};
use crate::tables::grammar::spv::{ExecutionMode, ExecutionModel};
use crate::tables::grammar::{self, OperandKind, Roles};
use crate::tables::profiles::{DeviceNeed, VULKAN_NEEDS};
use crate::tables::{Predicates, op};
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
        let mut causes = HashSet::<String>::new();
        for capability in &binary.capabilities {
            causes.extend(capability.implied().iter().chain([*capability]).map(|capability| capability.name().into()));
        }
        causes.extend(binary.extensions.iter().map(|extension| extension.name().into()));
        let mode_name = |mode| OperandKind::ExecutionMode.enumerant(mode).map_or("", |it| it.name());
        causes.extend(binary.float_modes.iter().map(|&(mode, width)| format!("{} {width}", mode_name(mode))));
        in_interfaces(module, device, binary, &mut causes);
        in_instructions(module, &mut causes);
        let rounds = version.is_none() && module.bodies.values().any(needs_correct_rounding);
        Needs {
            common: VULKAN_NEEDS.iter().filter(|need| causes.contains(need.cause)).collect(),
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

fn in_interfaces(module: &Module, device: &Device, binary: &Binary, causes: &mut HashSet<String>) {
    let registry = &module.registry;
    let mut layouts = Layouts::default();
    for (func, globals) in &binary.interfaces {
        let mut modes = module.functions[*func].entry.iter().flat_map(|entry| &entry.modes);
        if device.satisfies(Predicates::HasLocalSizeId) && modes.any(|mode| mode.mode == ExecutionMode::LocalSizeId) {
            causes.insert("HasLocalSizeId".into());
        }
        let entry = module.functions[*func].entry.as_ref();
        if entry.is_some_and(|entry| entry.modes.iter().any(|mode| mode.mode == ExecutionMode::SubgroupSize)) {
            causes.insert("required subgroup size".into());
        }
        if entry.is_some_and(|entry| entry.model == ExecutionModel::TaskEXT) {
            causes.insert("a task shader".into());
        }
        for data in globals.iter().map(|&global| &registry.globals[global]) {
            let block = registry.held_by(data);
            let mut breaks = |rules| layouts.alignment(registry, block, rules).is_none();
            let cause = match data.space {
                Space::Workgroup if data.init.is_some_and(|init| registry.is_null(init)) => "zeroed workgroup memory",
                Space::StorageBuffer | Space::Uniform | Space::PushConstant | Space::ShaderRecordBufferKHR
                    if breaks(Rules::Base) =>
                {
                    "scalar layout"
                }
                Space::Uniform if breaks(Rules::Extended) => "tight uniform buffer",
                _ => continue,
            };
            causes.insert(cause.into());
        }
    }
}

fn in_instructions(module: &Module, causes: &mut HashSet<String>) {
    let registry = &module.registry;
    for (body, inst) in module.bodies.values().flat_map(|body| body.all_insts().map(move |inst| (body, inst))) {
        causes.extend(by_operands(registry, body, inst));
        let Some(instruction) = grammar::instruction(body[inst].op.index()) else { continue };
        let mut types = body.operands(inst).iter().map(|&operand| body.type_of(registry, operand));
        if instruction.roles.has(Roles::SpansSubgroup) {
            causes.extend(types.map(|ty| format!("subgroup {:?}", ty.scalar())));
        } else if instruction.roles.has(Roles::AccessesAtomically)
            && let Some(pointer) = types.next()
            && let Some(space) = pointer.space()
        {
            let ty = registry.pointee(pointer);
            causes.insert(format!("{} {ty:?} {space:?}", if ty.is_float() { instruction.name() } else { "OpAtomic" }));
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
