//! The short way to print an instruction that needs nothing but its words.

use super::{Printer, words};
use crate::base::{Inst, Loc, Result};
use crate::ir::{Body, Operand};
use crate::tables::grammar::spv::MemoryAccess;
use crate::tables::grammar::{Instruction, Roles, Tail};

/// Splits operands that are ids and then plain words, where the instruction takes just that.
#[inline(always)]
pub fn ids_and_literals<'o>(
    instruction: &Instruction,
    operands: &'o [Operand],
) -> Option<(&'o [Operand], &'o [Operand])> {
    let (ids, rest) = operands.split_at_checked(instruction.leading_ids.into())?;
    match (instruction.tail, rest) {
        (Tail::Ids, _) => Some((operands, &[])),
        (Tail::Nothing | Tail::MemoryAccess, [])
        | (Tail::Literals, _)
        | (Tail::MemoryAccess, [Operand::Lit(MemoryAccess::Aligned), _]) => Some((ids, rest)),
        _ => None,
    }
}

impl Printer<'_> {
    /// Prints `inst` if there is no more to that than writing its words, as with most.
    #[inline(always)]
    pub fn try_fast_path(&mut self, body: &Body, inst: Inst, instruction: &'static Instruction) -> Result<bool> {
        let data = &body[inst];
        let roles = instruction.roles;
        if roles.has(Roles::PrecedesBranch | Roles::LocatesVariable)
            || data.flags.intersects(self.decorated_flags)
            || self.has_float_controls(data.flags, roles)
            || !self.lines.is_at(data.line.expand())
            || data.loc == Loc::UNKNOWN
        {
            return Ok(false);
        }
        self.loc = data.loc;
        self.require_instruction(instruction);
        let (head, head_length) = self.head(instruction, data.ty, self.functions.register(inst))?;
        // Only now, since declaring the type may have added to what is watched.
        if self.needs_by_types(data, roles) {
            return Ok(false);
        }
        let operands = body.operands_of(data);
        let Some((ids, literals)) = ids_and_literals(instruction, operands) else { return Ok(false) };
        let functions = &self.functions;
        let constants = &self.declarations.constants;
        let uses = &mut self.uses;
        Ok(self.out.try_append(|words| {
            words[..head.len()].copy_from_slice(&head);
            let length = head_length + operands.len();
            words[0] |= (length as u32) << 16;
            let (id_words, literal_words) = words.get_mut(head_length..length)?.split_at_mut_checked(ids.len())?;
            for (word, &operand) in id_words.iter_mut().zip(ids) {
                *word = match operand {
                    Operand::Reg(inst) => functions.register(inst).word(),
                    Operand::Block(block) => functions.label(block).word(),
                    Operand::Const(constant) => {
                        let declared = constants[constant]?;
                        uses.extend(declared.has_uses.then_some(operand));
                        declared.id.word()
                    }
                    _ => return None,
                };
            }
            for (word, operand) in literal_words.iter_mut().zip(literals) {
                *word = words::small(operand.as_lit()?)?;
            }
            Some(length)
        }))
    }
}
