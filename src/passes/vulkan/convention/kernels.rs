//! The calling convention for kernels: each argument becomes a resource. `docs/vulkan.md` has the table.
//!
//! ```text
//! kernel @k(%out: global ptr, %n: i32)    =>    global @out: StorageBuffer, set 0, binding 0
//!                                               global @arguments: PushConstant {i32}
//!                                               kernel @k() { %all = G_LOAD @arguments; %n = G_EXTRACT %all, 0; … }
//! ```

use std::mem::take;

use super::resources::resource;
use super::sizes::{FIRST_LOCAL_SPEC_ID, OwnSpecIds};
use crate::base::{Error, Func, Global, Loc, Result};
use crate::ir::transform::addresses::{References, TypeSearch};
use crate::ir::transform::transfer::{Aligned, local_copy};
use crate::ir::{
    ArgumentPlace, Cursor, Decoration, Emulated, GlobalData, KernelArgument, Kind, Linkage, Module, Operand, Param,
    Registry, Settings, Space, StructType, Symbol, Type, TypeData,
};
use crate::tables::grammar::spv::{self, FunctionParameterAttribute};
use crate::tables::op;
use crate::target::Device;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let own = OwnSpecIds::new(&module.registry);
    let mut references = References::default();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if function.entry.is_some() && !function.symbol.removed && !function.params.is_empty() {
            convert(module, func, &settings.device, &own, &mut references)?;
        }
    }
    Ok(())
}

pub(super) fn is_buffer(param: &Param) -> bool {
    let is_global =
        matches!(param.ty.space(), Some(Space::CrossWorkgroup | Space::UniformConstant | Space::StorageBuffer));
    is_global && !param.ty.is_vector() && param.by_value().is_none()
}

fn is_address(param: &Param) -> bool {
    param.ty.space() == Some(Space::PhysicalStorageBuffer) && !param.ty.is_vector() && param.by_value().is_none()
}

fn convert(
    module: &mut Module,
    func: Func,
    device: &Device,
    own: &OwnSpecIds,
    references: &mut References,
) -> Result<()> {
    let registry = &mut module.registry;
    let body = &mut module.bodies[func];
    let params = take(&mut module.functions[func].params);
    let registers = take(&mut body.params);
    let kernel = module.functions[func].symbol.name;
    let loc = module.functions[func].symbol.loc;
    let buffers = params.iter().filter(|param| is_buffer(param)).count();
    let may_alias = buffers > 1;
    let mut bindings = 0..;
    let mut locals = FIRST_LOCAL_SPEC_ID..;
    let mut push = PushBlock::default();
    let mut arguments = Vec::with_capacity(params.len());
    // Logical addressing finds a better element than bytes.
    let bytes = registry.intern_type(TypeData::Array { element: Type::I8, length: None, stride: None });
    for (number, param) in params.iter().enumerate() {
        let name = || param.name.unwrap_or_else(|| registry.intern_str(&format!("argument{number}")));
        let (place, variable) =
            if is_buffer(param) || matches!(param.ty.kind(), Kind::Image | Kind::Sampler | Kind::SampledImage) {
                let binding = bindings.next().unwrap_or(u32::MAX);
                let (ty, space) =
                    if is_buffer(param) { (bytes, Space::StorageBuffer) } else { (param.ty, Space::UniformConstant) };
                let mut variable = resource(name(), loc, ty, space, 0, Some(binding));
                if is_buffer(param) && may_alias && !param.has_attribute(FunctionParameterAttribute::NoAlias) {
                    variable.symbol.decorations.push(Decoration::new(spv::Decoration::Aliased, &[]));
                }
                (ArgumentPlace::Binding(binding), Some(variable))
            } else if param.ty.space() == Some(Space::Workgroup) && !param.ty.is_vector() {
                let spec_id = locals.next().unwrap_or(u32::MAX);
                let length = own.size_of("a local argument", registry, spec_id, loc)?;
                let ty = registry.intern_type(TypeData::SpecArray { element: Type::I8, length, stride: None });
                (
                    ArgumentPlace::Local { spec_id },
                    Some(GlobalData::new(Symbol::new(name(), Linkage::Internal, loc), ty, Space::Workgroup)),
                )
            } else {
                // A pointer inside a struct is only bits, unless it is followed.
                let is_plain = param.by_value().is_some()
                    || is_address(param)
                    || !references.inside(registry, param.ty)
                    || param.ty.is_aggregate() && !TypeSearch::default().finds(registry, param.ty, &Type::is_handle);
                let place = push.add(registry, param).filter(|_| is_plain).ok_or_else(|| {
                    let kernel = registry.str(kernel);
                    let name = registry.str(name());
                    Error::unsupported(loc, format!("Vulkan has no way to pass the argument `{name}` of `{kernel}`"))
                })?;
                (place, None)
            };
        arguments.push((
            KernelArgument {
                name: param.name,
                place,
                is_address: is_address(param),
                number: Some(param.ty).filter(|ty| ty.is_numeric()),
            },
            variable.map(|data| registry.globals.push(data)),
        ));
    }
    let binding = bindings.next().filter(|_| push.end > device.limits().push_constant_bytes);
    let most_buffers = device.profile().and_then(|profile| profile.limit("maxPerStageDescriptorStorageBuffers"));
    let space =
        if most_buffers.is_some_and(|most| buffers >= most as usize) { Space::Uniform } else { Space::StorageBuffer };
    let is_one_load = binding.is_none() && !push.is_irregular;
    let block = push.finish(registry, loc, binding.map(|binding| (space, binding)));
    if binding.is_some() {
        registry.note_emulated(Emulated::PUSH_CONSTANTS);
    }
    for (KernelArgument { place, .. }, _) in &mut arguments {
        if let (ArgumentPlace::Push { offset, size }, Some(binding)) = (*place, binding) {
            *place = ArgumentPlace::Buffer { binding, offset, size };
        }
    }
    let Some(first) = body.entry().and_then(|entry| body.first_inst(entry)) else { return Ok(()) };
    let mut whole = None;
    let mut member = 0;
    for ((param, register), (argument, variable)) in params.iter().zip(registers).zip(&arguments) {
        let since = body.inst_count();
        let mut cursor = Cursor::before(body, registry, first);
        cursor.loc = cursor.body[register].loc;
        let value = if is_one_load && variable.is_none() {
            let load = || cursor.load(registry.globals[block].ty, registry.address_of(block).into(), 4);
            let whole = *whole.get_or_insert_with(load);
            member += 1;
            cursor.extract(whole, member - 1)
        } else {
            receive(&mut cursor, param, argument.place, variable.unwrap_or(block))
        };
        match param.by_value() {
            Some(_) => body.replace(register, value),
            None => body.replace_with_new(register, value, since),
        }
    }
    body.commit();
    if let Some(entry) = &mut module.functions[func].entry {
        entry.arguments = arguments.into_iter().map(|(argument, _)| argument).collect();
    }
    Ok(())
}

/// Computes what was the parameter.
fn receive(cursor: &mut Cursor, param: &Param, place: ArgumentPlace, variable: Global) -> Operand {
    let address = cursor.registry.address_of(variable).into();
    match place {
        ArgumentPlace::Push { offset, size } | ArgumentPlace::Buffer { offset, size, .. } => {
            let value = cursor.offset_by(address, offset.into());
            match param.by_value() {
                None => cursor.load(param.ty, value, size.next_power_of_two()),
                Some(ty) => {
                    local_copy(cursor, ty, Aligned { value, align: cursor.registry.align_of(ty) as u32 }, param.ty)
                }
            }
        }
        _ if param.ty.is_handle() => cursor.load(param.ty, address, 1),
        _ => cursor.build(op::G_ADDRSPACE_CAST, param.ty, &[address]),
    }
}

#[derive(Default)]
struct PushBlock {
    members: Vec<Type>,
    offsets: Vec<u32>,
    end: u32,
    /// Some member will have another type in SPIR-V, or be copied, so the block cannot be loaded as one value.
    is_irregular: bool,
}

impl PushBlock {
    fn add(&mut self, registry: &Registry, param: &Param) -> Option<ArgumentPlace> {
        let ty = param.by_value().unwrap_or(param.ty);
        let size = u32::try_from(registry.size_of(ty)).ok()?;
        let offset = self.end.checked_next_multiple_of(size.checked_next_power_of_two()?)?;
        self.end = offset.checked_add(size)?;
        self.is_irregular |= !matches!(param.ty.scalar(), Type::I32 | Type::F32) || ty.lanes() > 4;
        self.members.push(ty);
        self.offsets.push(offset);
        Some(ArgumentPlace::Push { offset, size })
    }

    /// With a storage class and a binding, the block is a buffer there.
    fn finish(self, registry: &mut Registry, loc: Loc, buffer: Option<(Space, u32)>) -> Global {
        // A block that is loaded whole has its final type. Any other is packed, to end where its last member does.
        let is_final = buffer.is_none() && !self.is_irregular;
        let fields = StructType {
            members: self.members.into(),
            offsets: self.offsets.into(),
            packed: !is_final,
            block: is_final,
            ..StructType::default()
        };
        let name = registry.intern_str("arguments");
        let ty = registry.intern_type(TypeData::Struct(fields));
        registry.globals.push(match buffer {
            Some((space, binding)) => resource(name, loc, ty, space, 0, Some(binding)),
            None => GlobalData::new(Symbol::new(name, Linkage::Internal, loc), ty, Space::PushConstant),
        })
    }
}
