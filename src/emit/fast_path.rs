//! The short way to print the instructions whose operands are ids and plain words, as most are.

use super::Printer;
use super::words::{self, SHORT};
use crate::base::{Func, Inst, Loc, Result};
use crate::ir::{Body, Flags, InstData, Operand};
use crate::tables::grammar::spv::MemoryAccess;
use crate::tables::grammar::{self, Instruction, Roles, Tail};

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
    /// Prints from `next` on until the block ends or an instruction needs the long way, and gives that one.
    #[inline(never)]
    pub fn print_plain(&mut self, func: Func, body: &Body, mut next: Option<Inst>) -> Result<Option<Inst>> {
        let noted_flags = self.decorated_flags | Flags::FAST_MATH;
        while let Some(inst) = next {
            let data = &body[inst];
            let Some(instruction) = grammar::instruction(data.op.index()) else { break };
            let roles = instruction.roles;
            if roles.has(Roles::LocatesVariable)
                || !self.lines.is_at(data.line.expand())
                || !body.decorations(inst).is_empty()
                || !self.try_words(inst, data, body.operands_of(data), instruction)?
            {
                break;
            }
            if data.flags.intersects(noted_flags)
                || self.needs_by_types(data, roles)
                || self.is_vulkan && roles.has(Roles::SeesSpecialFloats)
            {
                self.annotate_inst(func, body, inst, instruction)?;
            }
            next = data.next();
        }
        Ok(next)
    }

    /// Writes an instruction if it is short and all its constants are declared.
    #[inline(always)]
    fn try_words(
        &mut self,
        inst: Inst,
        data: &InstData,
        operands: &[Operand],
        instruction: &'static Instruction,
    ) -> Result<bool> {
        let Some((ids, _)) = ids_and_literals(instruction, operands) else { return Ok(false) };
        if data.loc != Loc::UNKNOWN {
            self.loc = data.loc;
        }
        self.require_instruction(instruction);
        let (head, head_length) = self.head(instruction, data.ty, self.functions.register(inst))?;
        if operands.len() > SHORT - head.len() {
            return Ok(false);
        }
        let functions = &self.functions;
        let constants = &self.declarations.constants;
        let uses = &mut self.uses;
        Ok(self.out.try_append(|words| {
            let length = head_length + operands.len();
            words[..head.len()].copy_from_slice(&head);
            words[0] |= (length as u32) << 16;
            for (index, (word, &operand)) in words[head_length..length].iter_mut().zip(operands).enumerate() {
                *word = match operand {
                    _ if index >= ids.len() => words::small(operand.as_lit()?)?,
                    Operand::Reg(inst) => functions.register(inst).word(),
                    Operand::Block(block) => functions.label(block).word(),
                    Operand::Const(constant) => {
                        let declared = constants[constant]?;
                        if declared.has_uses {
                            uses.push(operand);
                        }
                        declared.id.word()
                    }
                    _ => return None,
                };
            }
            Some(length)
        }))
    }
}
