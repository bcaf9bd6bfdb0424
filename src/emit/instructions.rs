//! Encodes one instruction, with its operands as the grammar shapes them.

use super::fast_path::ids_and_literals;
use super::requirements::Cause;
use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::{Error, Loc, Result};
use crate::ir::{Kind, Operand, Slots, Type};
use crate::tables::grammar::spv::StorageClass;
use crate::tables::grammar::{self, Category, Enumerant, Instruction, OperandKind, Set, Slot};
use crate::tables::{Opcode, op};

/// An instruction that is being written at the end of the code.
pub struct Open {
    start: usize,
}

impl Printer<'_> {
    pub fn cause(&self, what: &'static str, within: &'static str) -> Cause {
        Cause { what, within, loc: self.loc }
    }

    #[inline(always)]
    pub fn instruction_of(&self, op: Opcode) -> Result<&'static Instruction> {
        grammar::instruction(op.index()).map_or_else(|| self.outside_the_grammar(op), Ok)
    }

    /// One that a rule file declares counts as an `OpExtInst`, which never takes the fast path.
    #[cold]
    fn outside_the_grammar(&self, op: Opcode) -> Result<&'static Instruction> {
        let declared = op.extended().and_then(|_| grammar::instruction(op::OpExtInst.index()));
        declared.ok_or_else(|| Error::internal(self.loc, format!("{op} was not selected")))
    }

    /// Notes what `instruction` needs.
    #[inline(always)]
    pub fn require_instruction(&mut self, instruction: &'static Instruction) {
        let loc = self.loc;
        self.requirements.add(&instruction.availability, move || Cause { what: instruction.name(), within: "", loc });
    }

    #[inline(always)]
    pub fn require_enumerant(&mut self, kind: OperandKind, enumerant: &'static Enumerant) {
        let loc = self.loc;
        let cause = move || Cause { what: enumerant.name(), within: kind.name(), loc };
        self.requirements.add(&enumerant.availability, cause);
    }

    /// Writes all of an instruction that comes before its operands. `ty` and `result` are ignored if it has none.
    pub fn open(&mut self, op: Opcode, ty: Type, result: Id) -> Result<Open> {
        self.open_instruction(self.instruction_of(op)?, ty, result)
    }

    #[inline(always)]
    fn open_instruction(&mut self, instruction: &'static Instruction, ty: Type, result: Id) -> Result<Open> {
        self.require_instruction(instruction);
        let start = self.out.len();
        let (head, length) = self.head(instruction, ty, result)?;
        self.out.append(head, length);
        Ok(Open { start })
    }

    /// The words that come before the operands, without the word count, and how many they are.
    #[inline(always)]
    pub fn head(&mut self, instruction: &'static Instruction, ty: Type, result: Id) -> Result<([u32; 5], usize)> {
        let number = u32::from(instruction.number);
        let result = result.word();
        Ok(if instruction.set != Set::CORE {
            let ty = self.type_id(ty)?.word();
            let set = self.set_id(instruction)?.word();
            ([self.instruction_of(op::OpExtInst)?.number.into(), ty, result, set, number], 5)
        } else if instruction.has_type {
            ([number, self.type_id(ty)?.word(), result, 0, 0], 3)
        } else {
            ([number, result, 0, 0, 0], 1 + usize::from(instruction.has_result))
        })
    }

    /// Opens an instruction that has no type and no result.
    pub fn open_plain(&mut self, op: Opcode) -> Result<Open> {
        self.open(op, Type::VOID, Id(0))
    }

    /// Ends an instruction that stays in the code.
    #[inline(always)]
    pub fn close(&mut self, open: Open) -> Result<()> {
        let length = self.out.len() - open.start;
        limits::INSTRUCTION_WORDS.check(length, self.loc)?;
        self.out.add_bits(open.start, (length as u32) << 16);
        Ok(())
    }

    /// Ends an instruction, and moves it to `section`.
    pub fn close_into(&mut self, section: Section, open: Open) -> Result<()> {
        let start = open.start;
        self.close(open)?;
        self.out.move_tail(start, self.sections.get(section));
        Ok(())
    }

    /// Writes a whole instruction that takes no operands to the code.
    #[inline(always)]
    pub fn bare_code(&mut self, op: Opcode, ty: Type, result: Id) -> Result<()> {
        let instruction = self.instruction_of(op)?;
        self.require_instruction(instruction);
        let (mut head, length) = self.head(instruction, ty, result)?;
        head[0] |= (length as u32) << 16;
        self.out.append(head, length);
        Ok(())
    }

    /// Writes a whole instruction to the code.
    pub fn code(&mut self, op: Opcode, ty: Type, result: Id, operands: &[Operand]) -> Result<()> {
        let instruction = self.instruction_of(op)?;
        let open = self.open_instruction(instruction, ty, result)?;
        let (ids, literals) = match ids_and_literals(instruction, operands) {
            Some((ids, literals)) if literals.iter().all(|literal| literal.as_lit().is_some()) => (ids, literals),
            _ => {
                return self
                    .push_operands(instruction.name(), instruction.operands(), operands)
                    .and_then(|()| self.close(open));
            }
        };
        ids.iter().try_for_each(|&operand| self.push_id(operand))?;
        literals.iter().filter_map(|literal| literal.as_lit()).for_each(|word| self.out.literal(word));
        self.close(open)
    }

    /// Writes a whole instruction to `section`, and gives its result.
    pub fn write(&mut self, section: Section, op: Opcode, ty: Type, operands: &[Operand]) -> Result<Id> {
        let start = self.out.len();
        let result = self.new_ids(1);
        self.code(op, ty, result, operands)?;
        self.out.move_tail(start, self.sections.get(section));
        Ok(result)
    }

    /// Writes a decoration or an execution mode of `target`, or of a member of it, unless the device leaves it out.
    pub fn write_enumerant(
        &mut self,
        target: Id,
        member: Option<u32>,
        kind: OperandKind,
        value: u32,
        operands: &[Operand],
    ) -> Result<()> {
        let enumerant = self.enumerant(kind, value)?;
        let (section, op) = match (kind, member, enumerant.takes_ids()) {
            _ if self.device.leaves_out(enumerant) => return Ok(()),
            (OperandKind::ExecutionMode, _, false) => (Section::ExecutionModes, op::OpExecutionMode),
            (OperandKind::ExecutionMode, _, true) => (Section::ExecutionModes, op::OpExecutionModeId),
            (_, Some(_), _) => (Section::Annotations, op::OpMemberDecorate),
            (.., false) => (Section::Annotations, op::OpDecorate),
            (.., true) => (Section::Annotations, op::OpDecorateId),
        };
        let open = self.open_plain(op)?;
        self.out.id(target);
        member.into_iter().chain([value]).for_each(|word| self.out.literal(word));
        self.require_enumerant(kind, enumerant);
        self.push_operands(enumerant.name(), enumerant.parameters(), operands)?;
        self.close_into(section, open)
    }

    #[inline(always)]
    pub fn push_id(&mut self, operand: Operand) -> Result<()> {
        let id = match operand {
            Operand::Reg(inst) => self.functions.register(inst),
            _ => self.id_of(operand)?,
        };
        self.out.id(id);
        Ok(())
    }

    /// Writes `operands`, which must fill exactly `shape`. A mask loses the dispensable bits that the device lacks.
    #[inline(never)]
    pub fn push_operands(&mut self, owner: &str, shape: &'static [Slot], operands: &[Operand]) -> Result<()> {
        let mut slots = Slots::new(shape);
        let mut left_out = Vec::new();
        for (index, &operand) in operands.iter().enumerate() {
            if !left_out.is_empty() && left_out.contains(&index) {
                continue;
            }
            let loc = self.loc;
            let misshapen = || misshapen(loc, owner, shape);
            let kind = slots.take().ok_or_else(misshapen)?;
            match (kind, kind.category(), operand) {
                (_, Category::Id, _) => self.push_id(operand)?,
                (OperandKind::LiteralString, ..) => {
                    self.push_string(self.registry.str(operand.as_str().ok_or_else(misshapen)?))?
                }
                (OperandKind::LiteralContextDependentNumber, _, Operand::Const(constant)) => self.push_bits(
                    self.registry.const_type(constant),
                    self.registry.as_words(constant).ok_or_else(misshapen)?,
                ),
                (_, Category::Literal, _) => self.out.literal(self.word_of(operand).ok_or_else(misshapen)?),
                (_, category, _) => {
                    let mut word = self.word_of(operand).ok_or_else(misshapen)?;
                    if (kind, word) == (OperandKind::StorageClass, StorageClass::StorageBuffer)
                        && self.buffer_blocks.is_some()
                    {
                        word = StorageClass::Uniform;
                    }
                    let mut parameters = index + 1..index + 1;
                    for value in kind.values_in(word) {
                        let enumerant = self.enumerant(kind, value)?;
                        parameters = parameters.end..parameters.end + enumerant.parameters().len();
                        if category == Category::BitEnum && self.device.leaves_out(enumerant) {
                            word &= !value;
                            left_out.extend(parameters.clone());
                        } else {
                            self.require_enumerant(kind, enumerant);
                        }
                    }
                    self.out.literal(word);
                    if parameters.end > index + 1 {
                        slots.add_parameters(kind, word);
                    }
                }
            }
        }
        slots.missing().map_or(Ok(()), |_| Err(misshapen(self.loc, owner, shape)))
    }

    /// A literal, or a constant that fits in a word.
    pub fn word_of(&self, operand: Operand) -> Option<u32> {
        operand.as_lit().or_else(|| self.registry.as_bits(operand)?.try_into().ok())
    }

    fn push_bits(&mut self, ty: Type, chunks: &[u64]) {
        for index in 0..ty.bits().div_ceil(32) as usize {
            let word = (chunks.get(index / 2).copied().unwrap_or(0) >> (index % 2 * 32)) as u32;
            // A narrow signed number fills its word with its sign.
            let spare = if ty.kind() == Kind::Signed { 32u32.saturating_sub(ty.bits()) } else { 0 };
            self.out.literal(((word << spare) as i32 >> spare) as u32);
        }
    }

    pub fn push_string(&mut self, text: &str) -> Result<()> {
        if text.contains('\0') {
            return self.unsupported(format!("a string in SPIR-V cannot hold a zero byte, as {text:?} does"));
        }
        if text.len() > limits::STRING_CHARACTERS.most {
            limits::STRING_CHARACTERS.check(text.chars().count(), self.loc)?;
        }
        self.out.string(text);
        Ok(())
    }

    #[inline]
    pub fn enumerant(&self, kind: OperandKind, value: u32) -> Result<&'static Enumerant> {
        kind.enumerant(value)
            .ok_or_else(|| Error::malformed(self.loc, format!("SPIR-V has no {} {value}", kind.name())))
    }
}

#[cold]
fn misshapen(loc: Loc, owner: &str, shape: &'static [Slot]) -> Error {
    let names: Vec<_> = shape.iter().map(Slot::to_string).collect();
    Error::malformed(loc, format!("the operands of {owner} do not have the form ({})", names.join(", ")))
}
