//! The short way to print the instructions whose operands are ids and plain words, as most are.

use super::Printer;
use super::words::{self, Id, SHORT};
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

/// What all instructions with one opcode and one type have in common.
#[derive(Clone, Copy)]
struct Form {
    key: u64,
    instruction: &'static Instruction,
    /// The words before the operands, without the word count and the result.
    head: [u32; 5],
    head_length: u8,
    result_at: u8,
    /// It needs [`Printer::annotate_inst`] whatever its flags are.
    is_annotated: bool,
    /// It needs [`Printer::control_floats`] likewise.
    is_controlled: bool,
}

const FORMS: usize = 128;

/// A direct-mapped cache. All that its forms need has been declared and required.
pub struct Forms(Box<[Option<Form>; FORMS]>);

impl Default for Forms {
    fn default() -> Forms {
        Forms(Box::new([None; FORMS]))
    }
}

impl Printer<'_> {
    /// Prints from `next` on until the block ends or an instruction needs the long way, and gives that one.
    #[inline(never)]
    pub fn print_plain(&mut self, func: Func, body: &Body, mut next: Option<Inst>) -> Result<Option<Inst>> {
        let noted_flags = self.decorated_flags | Flags::FAST_MATH;
        while let Some(inst) = next {
            let data = &body[inst];
            if !self.lines.is_at(data.line.expand()) || !body.decorations(inst).is_empty() {
                break;
            }
            if data.loc != Loc::UNKNOWN {
                self.loc = data.loc;
            }
            let (key, slot) = data.cache_key(FORMS);
            let Some(form) = self.forms.0[slot].as_ref().filter(|form| form.key == key) else {
                let Some(form) = self.form(key, data)? else { break };
                self.forms.0[slot] = Some(form);
                continue;
            };
            let Form { instruction, is_annotated, is_controlled, .. } = *form;
            let operands = body.operands_of(data);
            let Some((ids, literals)) = ids_and_literals(instruction, operands) else { break };
            let Printer { out, functions, declarations, uses, .. } = self;
            let is_written = out.try_append(|words| {
                let length = usize::from(form.head_length) + operands.len();
                words[..form.head.len()].copy_from_slice(&form.head);
                words[0] |= (length as u32) << 16;
                words[usize::from(form.result_at) % SHORT] = functions.register(inst).word();
                let (id_words, literal_words) =
                    words.get_mut(form.head_length.into()..length)?.split_at_mut_checked(ids.len())?;
                for (word, &operand) in id_words.iter_mut().zip(ids) {
                    let id = match operand {
                        Operand::Reg(inst) => functions.register(inst),
                        Operand::Const(constant) => {
                            let declared = declarations.constants[constant]?;
                            if declared.has_uses {
                                uses.push(operand);
                            }
                            declared.id
                        }
                        _ => functions.label(operand.as_block()?),
                    };
                    *word = id.word();
                }
                for (word, literal) in literal_words.iter_mut().zip(literals) {
                    *word = words::small(literal.as_lit()?)?;
                }
                Some(length)
            });
            if !is_written {
                break;
            } else if is_annotated || data.flags.intersects(noted_flags) || !self.only_stored.is_empty() {
                self.annotate_inst(func, body, inst, instruction)?;
            } else if is_controlled {
                self.control_floats(func, body, inst, instruction.roles)?;
            }
            next = data.next();
        }
        Ok(next)
    }

    /// `None` if no such instruction can take the short way.
    #[inline(never)]
    fn form(&mut self, key: u64, data: &InstData) -> Result<Option<Form>> {
        let is_plain = |it: &&Instruction| !it.roles.has(Roles::LocatesVariable) && it.tail != Tail::Other;
        let Some(instruction) = grammar::instruction(data.op.index()).filter(is_plain) else { return Ok(None) };
        self.require_instruction(instruction);
        let (head, head_length) = self.head(instruction, data.ty, Id(0))?;
        Ok(Some(Form {
            key,
            instruction,
            head,
            head_length: head_length as u8,
            // Without a result, the first operand takes that place, or nothing does.
            result_at: if head_length < 3 { 1 } else { 2 },
            is_annotated: self.needs_by_types(data, instruction.roles),
            is_controlled: self.is_vulkan && instruction.roles.has(Roles::SeesSpecialFloats),
        }))
    }
}
