//! The pass `texel-offsets`: gives constant offsets in images a signed type. naga takes no other, and Khronos's validation
//! layer reads an unsigned -1 as far past the device's limit.
//!
//! ```text
//! OpImageFetch %image, %at, ConstOffset, i32 -1    =>    OpImageFetch %image, %at, ConstOffset, s32 -1
//! ```

use crate::base::{Const, Result};
use crate::ir::{ConstData, Module, Operand, Registry, Settings, Slots, Type};
use crate::tables::Opcode;
use crate::tables::grammar::spv::ImageOperands;
use crate::tables::grammar::{self, OperandKind};

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    for body in module.bodies.values_mut() {
        let offsets: Vec<_> = body
            .find_where(has_image_operands)
            .filter_map(|inst| Some((inst, offset_position(body[inst].op, body.operands(inst))?)))
            .collect();
        for (inst, position) in offsets {
            if let Some(offset) = body.operands(inst).get(position).and_then(|it| signed(registry, it.as_const()?)) {
                body.operands_mut(inst)[position] = offset.into();
            }
        }
    }
    Ok(())
}

fn has_image_operands(opcode: Opcode) -> bool {
    let last = grammar::instruction(opcode.index()).and_then(|instruction| instruction.operands().last());
    last.is_some_and(|slot| slot.kind == OperandKind::ImageOperands)
}

/// Each lower bit of the mask has one operand before it, and a gradient has two.
fn offset_position(opcode: Opcode, operands: &[Operand]) -> Option<usize> {
    let offsets = ImageOperands::ConstOffset | ImageOperands::ConstOffsets;
    operands.iter().find(|operand| operand.as_lit().is_some_and(|mask| mask & offsets != 0))?;
    let mut slots = Slots::of_opcode(opcode);
    let position = operands.iter().position(|&operand| slots.fill(operand) == Some(OperandKind::ImageOperands))?;
    let mask = operands[position].as_lit()?;
    let bit = [ImageOperands::ConstOffset, ImageOperands::ConstOffsets].into_iter().find(|bit| mask & bit != 0)?;
    Some(position + 1 + (mask & (bit - 1)).count_ones() as usize + usize::from(mask & ImageOperands::Grad != 0))
}

/// `None` unless it is made of plain integers.
fn signed(registry: &Registry, offset: Const) -> Option<Const> {
    let ty = registry.const_type(offset);
    match registry.const_data(offset) {
        ConstData::Composite(members) => {
            let members: Vec<_> = members.iter().map(|&member| signed(registry, member)).collect::<Option<_>>()?;
            let member = registry.const_type(*members.first()?);
            let ty = if ty.is_vector() { member.like(ty) } else { registry.array(member, members.len() as u64) };
            Some(registry.composite(ty, &members))
        }
        _ if ty.scalar() == Type::I32 => {
            Some(registry.bits(Type::signed(32).like(ty), registry.as_bits(offset.into())?))
        }
        _ => None,
    }
}
