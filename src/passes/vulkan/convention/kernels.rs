//! The calling convention for kernels: each argument becomes a resource, and each kernel a compute shader.

use std::mem::take;

use cranelift_entity::EntityRef;
use hashbrown::HashSet;

use crate::base::{Const, Error, Func, Global, Inst, Loc, Result, Str};
use crate::ir::transform::addresses::References;
use crate::ir::{
    ArgumentPlace, Body, ConstData, Cursor, Decoration, ExecutionMode, GlobalData, KernelArgument, Kind, Linkage,
    Module, Operand, Param, Registry, Space, StructType, Symbol, Type, TypeData,
};
use crate::tables::grammar::spv::{self, ExecutionModel, FunctionParameterAttribute};
use crate::tables::op;

/// The specialization constants before this one hold the size of the work-group.
const FIRST_LOCAL_SPEC_ID: u32 = 3;

/// The ids of the module's own specialization constants, which the convention must not give a second meaning.
pub(super) struct OwnSpecIds(HashSet<u32>);

impl OwnSpecIds {
    pub fn new(registry: &Registry) -> OwnSpecIds {
        let id_of = |index| match *registry.const_data(Const::new(index)) {
            ConstData::Spec { id, .. } => Some(id),
            _ => None,
        };
        OwnSpecIds((0..registry.const_count()).filter_map(id_of).collect())
    }

    /// The constant by which the host gives the size of `what`.
    fn size_of(&self, what: &str, registry: &Registry, id: u32, loc: Loc) -> Result<Const> {
        if self.0.contains(&id) {
            let message = format!(
                "on Vulkan the specialization id {id} is for the size of {what}, so the module's own constant needs another"
            );
            return Err(Error::unsupported(loc, message));
        }
        Ok(registry.intern_const(Type::I32, ConstData::Spec { id, default: registry.u32(1) }))
    }
}

/// Makes each kernel a compute shader, and leaves the size of its work-group to the host unless it requires one.
/// Tells whether there were any.
pub(super) fn choose_sizes(module: &mut Module, own: &OwnSpecIds) -> Result<bool> {
    let mut has_kernels = false;
    for function in module.functions.values_mut() {
        let Some(entry) = &mut function.entry else { continue };
        if entry.model == ExecutionModel::Kernel {
            (entry.model, has_kernels) = (ExecutionModel::GLCompute, true);
        }
        if entry.model == ExecutionModel::GLCompute && entry.size_mode().is_none() {
            let size = |id| own.size_of("the work-group", &module.registry, id, function.symbol.loc).map(Operand::from);
            let operands = (0..FIRST_LOCAL_SPEC_ID).map(size).collect::<Result<_>>()?;
            entry.modes.push(ExecutionMode { mode: spv::ExecutionMode::LocalSizeId, operands });
        }
    }
    Ok(has_kernels)
}

pub(super) fn sizes_differ(module: &Module) -> bool {
    let mut sizes = module.live_functions().filter_map(|(_, function)| function.entry.as_ref()?.size_mode());
    sizes.next().is_some_and(|first| sizes.any(|size| size != first))
}

pub(super) fn pass_arguments(module: &mut Module, own: &OwnSpecIds) -> Result<()> {
    let mut references = References::default();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if function.entry.is_some() && !function.symbol.removed && !function.params.is_empty() {
            convert(module, func, own, &mut references)?;
        }
    }
    Ok(())
}

fn is_buffer(param: &Param) -> bool {
    let is_global =
        matches!(param.ty.space(), Some(Space::CrossWorkgroup | Space::UniformConstant | Space::StorageBuffer));
    is_global && !param.ty.is_vector() && param.by_value().is_none()
}

/// A variable at `binding` of `set`.
pub(super) fn resource(name: Str, loc: Loc, ty: Type, space: Space, set: u32, binding: Option<u32>) -> GlobalData {
    let mut symbol = Symbol::new(name, Linkage::Internal, loc);
    symbol.decorations.push(Decoration::new(spv::Decoration::DescriptorSet, &[Operand::Lit(set)]));
    symbol
        .decorations
        .extend(binding.map(|binding| Decoration::new(spv::Decoration::Binding, &[Operand::Lit(binding)])));
    GlobalData::new(symbol, ty, space)
}

fn convert(module: &mut Module, func: Func, own: &OwnSpecIds, references: &mut References) -> Result<()> {
    let registry = &mut module.registry;
    let body = &mut module.bodies[func];
    let params = take(&mut module.functions[func].params);
    let registers = take(&mut body.params);
    let kernel = module.functions[func].symbol.name;
    let loc = module.functions[func].symbol.loc;
    let may_alias = params.iter().filter(|param| is_buffer(param)).count() > 1;
    let mut bindings = 0..;
    let mut locals = FIRST_LOCAL_SPEC_ID..;
    let mut push = PushBlock::default();
    let mut arguments = Vec::new();
    for (number, param) in params.iter().enumerate() {
        let name = param.name.unwrap_or_else(|| registry.intern_str(&format!("argument{number}")));
        let (place, variable) =
            if is_buffer(param) || matches!(param.ty.kind(), Kind::Image | Kind::Sampler | Kind::SampledImage) {
                let binding = bindings.next().unwrap_or(u32::MAX);
                // Logical addressing finds a better element than bytes.
                let bytes = registry.intern_type(TypeData::Array { element: Type::I8, length: None, stride: None });
                let (ty, space) =
                    if is_buffer(param) { (bytes, Space::StorageBuffer) } else { (param.ty, Space::UniformConstant) };
                let mut variable = resource(name, loc, ty, space, 0, Some(binding));
                if is_buffer(param) && may_alias && !param.has_attribute(FunctionParameterAttribute::NoAlias) {
                    variable.symbol.decorations.push(Decoration::new(spv::Decoration::Aliased, &[]));
                }
                (ArgumentPlace::Binding(binding), Some(variable))
            } else if param.ty.space() == Some(Space::Workgroup) && !param.ty.is_vector() {
                let spec_id = locals.next().unwrap_or(u32::MAX);
                let length = own.size_of("a local argument", registry, spec_id, loc)?;
                let ty = registry.intern_type(TypeData::SpecArray { element: Type::I8, length });
                (
                    ArgumentPlace::Local { spec_id },
                    Some(GlobalData::new(Symbol::new(name, Linkage::Internal, loc), ty, Space::Workgroup)),
                )
            } else {
                let is_plain = param.by_value().is_some() || !references.inside(registry, param.ty);
                let place = push.add(registry, param).filter(|_| is_plain).ok_or_else(|| {
                    let kernel = registry.str(kernel);
                    let name = registry.str(name);
                    Error::unsupported(loc, format!("Vulkan has no way to pass the argument `{name}` of `{kernel}`"))
                })?;
                (place, None)
            };
        arguments.push((KernelArgument { name: param.name, place }, variable.map(|data| registry.globals.push(data))));
    }
    let block = push.finish(registry, loc);
    let Some(first) = body.entry().and_then(|entry| body.first_inst(entry)) else { return Ok(()) };
    for ((param, register), (argument, variable)) in params.iter().zip(registers).zip(&arguments) {
        receive(body, registry, first, param, register, argument.place, variable.unwrap_or(block));
    }
    body.commit();
    if let Some(entry) = &mut module.functions[func].entry {
        entry.arguments = arguments.into_iter().map(|(argument, _)| argument).collect();
    }
    Ok(())
}

/// Computes, before `first`, what was the parameter `register`.
fn receive(
    body: &mut Body,
    registry: &Registry,
    first: Inst,
    param: &Param,
    register: Inst,
    place: ArgumentPlace,
    variable: Global,
) {
    let loc = body[register].loc;
    let mut cursor = Cursor::before(body, registry, first);
    cursor.loc = loc;
    let address = registry.address_of(variable).into();
    let value = match place {
        ArgumentPlace::Push { offset, size } => {
            let source = cursor.offset_by(address, offset.into());
            let align = size.next_power_of_two();
            match param.by_value() {
                None => cursor.load(param.ty, source, align),
                Some(ty) => {
                    let align = Operand::Lit(registry.align_of(ty) as u32);
                    let copy = cursor.insert(op::G_ALLOCA, Type::pointer(Space::Function), &[ty.into(), align]).into();
                    let bytes = cursor.int(registry.size_type(), size.into());
                    cursor.insert(op::G_MEMCPY, Type::VOID, &[copy, source, bytes, align, align]);
                    cursor.build(op::G_ADDRSPACE_CAST, param.ty, &[copy])
                }
            }
        }
        _ if param.ty.is_handle() => cursor.load(param.ty, address, 1),
        _ => cursor.build(op::G_ADDRSPACE_CAST, param.ty, &[address]),
    };
    body.replace(register, value);
}

#[derive(Default)]
struct PushBlock {
    members: Vec<Type>,
    offsets: Vec<u32>,
    end: u32,
}

impl PushBlock {
    fn add(&mut self, registry: &Registry, param: &Param) -> Option<ArgumentPlace> {
        let ty = param.by_value().unwrap_or(param.ty);
        let size = u32::try_from(registry.size_of(ty)).ok()?;
        let offset = self.end.checked_next_multiple_of(size.checked_next_power_of_two()?)?;
        self.end = offset.checked_add(size)?;
        self.members.push(ty);
        self.offsets.push(offset);
        Some(ArgumentPlace::Push { offset, size })
    }

    fn finish(self, registry: &mut Registry, loc: Loc) -> Global {
        // Packed, so that the block ends where its last member does.
        let fields = StructType {
            members: self.members.into(),
            offsets: self.offsets.into(),
            packed: true,
            ..StructType::default()
        };
        let symbol = Symbol::new(registry.intern_str("arguments"), Linkage::Internal, loc);
        let ty = registry.intern_type(TypeData::Struct(fields));
        registry.globals.push(GlobalData::new(symbol, ty, Space::PushConstant))
    }
}
