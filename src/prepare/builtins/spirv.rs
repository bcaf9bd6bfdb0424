//! Makes any SPIR-V instruction from the arguments of a call, as the grammar describes it.

use super::hooks::{origin, pointing, variable_type};
use crate::entity::Inst;
use crate::error::{Error, Result};
use crate::grammar::{self, Category, Count, OperandKind, Slot};
use crate::mir::Cursor;
use crate::registry::{ConstData, Operand, Operands, Registry, Type, TypeData};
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
    let mut encoder = Encoder { cursor, arguments, operands: Operands::new() };
    encoder.slots(instruction.operands()).map_err(fail)?;
    if !encoder.arguments.is_empty() {
        return Err(fail("has too many arguments"));
    }
    let operands = encoder.operands;
    cursor.body.mutate(call, op, &operands);
    Ok(())
}

struct Encoder<'a> {
    cursor: &'a Cursor<'a>,
    /// Those that are still to be encoded.
    arguments: &'a [Operand],
    operands: Operands,
}

impl Encoder<'_> {
    /// Recurses as deep as the grammar nests enumerants, whatever the input.
    fn slots(&mut self, slots: &[Slot]) -> Result<(), &'static str> {
        for slot in slots {
            match slot.count {
                Count::One => self.operand(slot.kind)?,
                Count::Optional if !self.arguments.is_empty() => self.operand(slot.kind)?,
                Count::Optional => {}
                Count::Repeated => {
                    while !self.arguments.is_empty() {
                        self.operand(slot.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn operand(&mut self, kind: OperandKind) -> Result<(), &'static str> {
        let (&argument, rest) = self.arguments.split_first().ok_or("has too few arguments")?;
        self.arguments = rest;
        let word = self.cursor.registry.as_bits(argument).map(|bits| bits as u32);
        let word = word.ok_or("needs a constant where the instruction has a literal");
        match kind.category() {
            Category::Id => self.operands.push(argument),
            Category::Literal if kind == OperandKind::LiteralString => {
                self.operands.push(self.string(argument).ok_or("needs a constant string")?);
            }
            Category::Literal => self.operands.push(Operand::Lit(word?)),
            Category::ValueEnum | Category::BitEnum => {
                self.operands.push(Operand::Lit(word?));
                for value in kind.values_in(word?) {
                    self.slots(kind.enumerant(value).ok_or("has an argument that is no enumerant")?.parameters())?;
                }
            }
            Category::Composite => return Err("cannot give its pairs of operands"),
        }
        Ok(())
    }

    fn string(&self, pointer: Operand) -> Option<Operand> {
        let registry = self.cursor.registry;
        let &ConstData::Global(global) = registry.const_data(origin(self.cursor, pointer).as_const()?) else {
            return None;
        };
        let text = registry.globals[global].init?;
        let byte = |index| registry.as_bits(registry.const_member(text, index)?.into()).filter(|&byte| byte != 0);
        let bytes: Vec<u8> = (0..).map_while(byte).map(|byte| byte as u8).collect();
        Some(registry.intern_str(&String::from_utf8_lossy(&bytes)).into())
    }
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
