//! Device-side enqueue. Clang passes a block as its kernel and its literal, and an `ndrange_t` by address.

use hashbrown::HashMap;

use super::pointers::{origin, pointing, variable_type};
use crate::base::Const;
use crate::ir::{Body, ConstData, Cursor, Module, Operand, Operands, Registry, Type, Walk};
use crate::tables::{Opcode, op};

/// More `local` arguments than a block can have: SPIR-V allows a function 255 parameters.
const MAX_LOCAL_SIZES: u64 = 255;

fn range_type(registry: &Registry) -> Type {
    let sizes = registry.array(registry.size_type(), 3);
    registry.tuple(&[Type::I32, sizes, sizes, sizes])
}

fn load(cursor: &mut Cursor, ty: Type, pointer: Operand) -> Option<Operand> {
    cursor.type_of(pointer).is_pointer().then(|| cursor.load(ty, pointer, cursor.registry.align_of(ty) as u32))
}

/// `ndrange_1D` takes sizes, and the other two their addresses.
pub(super) fn build_range(cursor: &mut Cursor, dimensions: u64, out: Operand, sizes: &[Operand]) -> Option<Operand> {
    let registry = cursor.registry;
    let ty = if dimensions == 1 { registry.size_type() } else { registry.array(registry.size_type(), dimensions) };
    let value = |&size: &Operand| match dimensions {
        1 => cursor.type_of(size).is_int().then(|| cursor.zext_or_trunc(ty, size)),
        _ => load(cursor, ty, size),
    };
    let none = registry.null(ty).into();
    let operands = match sizes.iter().map(value).collect::<Option<Operands>>()?[..] {
        [global] => [global, none, none],
        [global, local] => [global, local, none],
        [offset, global, local] => [global, local, offset],
        _ => return None,
    };
    let range = cursor.build(op::OpBuildNDRange, range_type(registry), &operands);
    Some(cursor.store(out, range, registry.align_of(ty) as u32).into())
}

/// The Invoke, Param, Param Size and Param Align operands.
fn block_operands(cursor: &mut Cursor, invoke: Operand, literal: Operand) -> Option<[Operand; 4]> {
    let registry = cursor.registry;
    let &ConstData::Function(kernel) = registry.const_data(origin(cursor, invoke).as_const()?) else { return None };
    let (size, align) = match variable_type(cursor, literal) {
        // A literal is a packed struct, whose members are nonetheless aligned.
        Some(ty) if let Some(fields) = registry.struct_type(ty) => {
            let align = fields.members.iter().map(|&member| registry.align_of(member)).max()?;
            (cursor.u32(registry.size_of(ty) as u32), cursor.u32(align as u32))
        }
        // It starts with the same two numbers.
        _ => {
            let size = load(cursor, Type::I32, literal)?;
            let second = cursor.offset_by(literal, 4);
            (size, load(cursor, Type::I32, second)?)
        }
    };
    Some([kernel.into(), pointing(cursor, literal, Type::I8), size, align])
}

pub(super) fn enqueue_kernel(cursor: &mut Cursor, arguments: &[Operand]) -> Option<Operand> {
    let &[queue, flags, range, count, awaited, made, invoke, literal, ref local_sizes @ ..] = arguments else {
        return None;
    };
    let registry = cursor.registry;
    let range = load(cursor, range_type(registry), range)?;
    let mut operands = Operands::from_slice(&[queue, flags, range, count, awaited, made]);
    operands.extend(block_operands(cursor, invoke, literal)?);
    if let &[count, sizes] = local_sizes {
        for index in 0..registry.as_bits(count).filter(|&count| count <= MAX_LOCAL_SIZES)? {
            let address = cursor.gep(sizes, registry.size_type(), cursor.u32(index as u32));
            let size = load(cursor, registry.size_type(), address)?;
            operands.push(cursor.zext_or_trunc(Type::I32, size));
        }
    }
    Some(cursor.build(op::OpEnqueueKernel, Type::I32, &operands))
}

pub(super) fn query_kernel(cursor: &mut Cursor, op: Opcode, arguments: &[Operand]) -> Option<Operand> {
    let &[ref range @ .., invoke, literal] = arguments else { return None };
    let ty = range_type(cursor.registry);
    let mut operands = range.iter().map(|&range| load(cursor, ty, range)).collect::<Option<Operands>>()?;
    operands.extend(block_operands(cursor, invoke, literal)?);
    Some(cursor.build(op, Type::I32, &operands))
}

/// Whether clang has made the function of this name for a block.
pub(in crate::passes) fn is_block_function(name: &str) -> bool {
    name.starts_with("__") && name.contains("_block_invoke")
}

/// Clang puts the address of a block's function in its literal, but always calls the function directly. A null in
/// its address spares the module function pointers.
pub(super) fn forget_block_addresses(module: &mut Module) {
    let blocks: Vec<bool> = module.functions.keys().map(|func| is_block_function(module.name_of(func))).collect();
    let calls_indirectly = |body: &Body| body.all_insts().any(|inst| body[inst].op == op::G_CALL_INDIRECT);
    if !blocks.contains(&true) || module.bodies.values().any(calls_indirectly) {
        return;
    }
    let Module { registry, bodies, .. } = module;
    let is_block_address = |registry: &Registry, constant| matches!(registry.without_casts(constant), ConstData::Function(func) if blocks[func.as_u32() as usize]);
    let forget = |registry: &Registry, constant| match is_block_address(registry, constant) {
        true => registry.null(registry.const_type(constant)),
        false => constant,
    };
    let mut literals = HashMap::new();
    let mut clean = |registry: &Registry, constant: Const| match registry.const_data(constant) {
        ConstData::Composite(members) => *literals.entry(constant).or_insert_with(|| {
            let members: Vec<Const> = members.iter().map(|&member| forget(registry, member)).collect();
            registry.composite(registry.const_type(constant), &members)
        }),
        _ => forget(registry, constant),
    };
    for global in registry.globals.keys() {
        registry.globals[global].init = registry.globals[global].init.map(|init| clean(registry, init));
    }
    for body in bodies.values_mut() {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for operand in body.operands_mut(inst) {
                if let Operand::Const(constant) = operand {
                    *constant = clean(registry, *constant);
                }
            }
        }
    }
}
