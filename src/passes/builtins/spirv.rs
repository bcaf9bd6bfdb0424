//! Makes any SPIR-V instruction from the arguments of a call, as the grammar describes it.

use super::pointers::{origin, pointing, variable_type};
use crate::base::{Error, Inst, Result};
use crate::ir::{ConstData, Cursor, Operand, Operands, Registry, Slots, Type, TypeData};
use crate::tables::grammar::{self, Category, OperandKind};
use crate::tables::{Opcode, Traits};

/// Turns `call` into `op`. Arguments become literals where the grammar has those.
pub(super) fn instruction(cursor: &mut Cursor, call: Inst, op: Opcode, arguments: &[Operand]) -> Result<()> {
    let fail = |what: &str| Error::malformed(cursor.loc, format!("the call for {op} {what}"));
    let ty = cursor.body[call].ty;
    let instruction = grammar::instruction(op.index())
        .filter(|instruction| {
            instruction.has_type == instruction.has_result && !op.has(Traits::Terminator | Traits::Phi)
        })
        .ok_or_else(|| fail("cannot stand for that instruction"))?;
    if ty.is_void() == instruction.has_type && instruction.set == grammar::Set::CORE {
        return Err(fail(if ty.is_void() { "has no result" } else { "has a result, and the instruction has none" }));
    }
    let operands = encode(cursor, Slots::of_opcode(op), arguments).map_err(fail)?;
    cursor.body.mutate(call, op, &operands);
    Ok(())
}

fn encode(cursor: &Cursor, mut slots: Slots, arguments: &[Operand]) -> Result<Operands, &'static str> {
    let registry = cursor.registry;
    let mut operands = Operands::new();
    for &argument in arguments {
        let kind = slots.next_kind().ok_or("has too many arguments")?;
        let operand = match kind.category() {
            Category::Id => argument,
            _ if kind == OperandKind::LiteralString => {
                let text = registry.as_global(origin(cursor, argument)).and_then(|global| registry.c_string(global));
                registry.intern_str(&String::from_utf8_lossy(&text.ok_or("needs a constant string")?)).into()
            }
            category => {
                let word =
                    registry.as_bits(argument).ok_or("needs a constant where the instruction has a literal")? as u32;
                if category != Category::Literal && kind.values_in(word).any(|value| kind.enumerant(value).is_none()) {
                    return Err("has an argument that is no enumerant");
                }
                Operand::Lit(word)
            }
        };
        slots.fill(operand);
        operands.push(operand);
    }
    slots.missing().map_or(Ok(operands), |_| Err("has too few arguments"))
}

/// An access chain into the variable at `base`, or else into the type that the call's name `declares`.
pub(super) fn member_address(
    cursor: &mut Cursor,
    op: Opcode,
    base: Operand,
    declares: Option<Type>,
    path: &[Operand],
) -> Option<Operand> {
    let registry = cursor.registry;
    let whole = variable_type(cursor, base).or(declares)?;
    let member = path.iter().try_fold(whole, |ty, &index| match registry.type_data(ty) {
        // The first operand of a cooperative matrix's type is that of its elements.
        Some(TypeData::Builtin { operands, .. }) => operands.first()?.as_type(),
        Some(TypeData::Struct(_)) => registry.member(ty, registry.as_bits(index)?),
        _ => registry.member(ty, 0),
    })?;
    let space = cursor.type_of(base).space()?;
    let mut operands = Operands::from_slice(path);
    operands.insert(0, pointing(cursor, base, whole));
    let address = cursor.build(op, registry.pointer_to(member, space), &operands);
    Some(pointing(cursor, address, Type::I8))
}

pub(super) fn spec_constant(registry: &Registry, id: Operand, default: Operand) -> Option<Operand> {
    let id = u32::try_from(registry.as_bits(id)?).ok()?;
    let default = default.as_const().filter(|&default| matches!(registry.const_data(default), ConstData::Bits(_)))?;
    Some(registry.intern_const(registry.const_type(default), ConstData::Spec { id, default }).into())
}
