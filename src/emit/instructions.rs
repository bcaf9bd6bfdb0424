//! Encodes one instruction, with its operands as the grammar shapes them.

use super::plain::ids_and_literals;
use super::requirements::Cause;
use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::{Error, Result};
use crate::ir::{Kind, Operand, Type};
use crate::tables::grammar::{self, Category, Count, Enumerant, Instruction, OperandKind, Set, Slot};
use crate::tables::{Opcode, op};

/// An instruction that is being written at the end of the code.
pub struct Open {
    pub start: usize,
    pub instruction: &'static Instruction,
}

impl Printer<'_> {
    pub fn cause(&self, what: &'static str, within: &'static str) -> Cause {
        Cause { what, within, loc: self.loc }
    }

    #[inline(always)]
    pub fn instruction_of(&self, op: Opcode) -> Result<&'static Instruction> {
        grammar::instruction(op.index()).ok_or_else(|| self.not_selected(op))
    }

    #[cold]
    fn not_selected(&self, op: Opcode) -> Error {
        Error::internal(self.loc, format!("{op} was not selected"))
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
        self.requirements.add(&enumerant.availability, move || Cause {
            what: enumerant.name(),
            within: kind.name(),
            loc,
        });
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
        Ok(Open { start, instruction })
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

    /// Like [`Printer::open`], for an extended instruction that the core instruction `carrier` holds.
    pub fn open_extended(
        &mut self,
        carrier: Opcode,
        instruction: &'static Instruction,
        ty: Type,
        result: Id,
    ) -> Result<Open> {
        let set = self.set_id(instruction)?;
        let open = self.open(carrier, ty, result)?;
        self.out.id(set);
        self.out.literal(instruction.number.into());
        Ok(Open { instruction, ..open })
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

    /// Writes a whole instruction to the code.
    pub fn code(&mut self, op: Opcode, ty: Type, result: Id, operands: &[Operand]) -> Result<()> {
        self.encode(self.instruction_of(op)?, ty, result, operands)
    }

    /// [`Printer::code`] for an instruction that has been looked up.
    pub fn encode(
        &mut self,
        instruction: &'static Instruction,
        ty: Type,
        result: Id,
        operands: &[Operand],
    ) -> Result<()> {
        let open = self.open_instruction(instruction, ty, result)?;
        let (ids, literals) = match ids_and_literals(instruction, operands) {
            Some((ids, literals)) if literals.iter().all(|literal| literal.as_lit().is_some()) => (ids, literals),
            _ => return self.push_operands(instruction, 0, operands).and_then(|()| self.close(open)),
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

    /// Writes an instruction without a result whose first operand is `target`.
    pub fn annotate(&mut self, section: Section, op: Opcode, target: Id, operands: &[Operand]) -> Result<()> {
        let open = self.open_plain(op)?;
        self.out.id(target);
        self.push_operands(open.instruction, 1, operands)?;
        self.close_into(section, open)
    }

    /// Ends an instruction with a decoration or an execution mode and its parameters, and moves it to `section`.
    pub fn close_with(
        &mut self,
        section: Section,
        open: Open,
        kind: OperandKind,
        enumerant: &'static Enumerant,
        mut operands: &[Operand],
    ) -> Result<()> {
        self.require_enumerant(kind, enumerant);
        self.out.literal(enumerant.value);
        match self.push_slots(enumerant.parameters(), &mut operands)? {
            Some(()) if operands.is_empty() => self.close_into(section, open),
            _ => Err(self.misshapen(enumerant.name(), enumerant.parameters())),
        }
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

    /// Writes `operands`, which must fill exactly the slots of `instruction` from the `first` on.
    #[inline(never)]
    pub fn push_operands(&mut self, instruction: &Instruction, first: usize, mut operands: &[Operand]) -> Result<()> {
        match self.push_slots(&instruction.operands()[first..], &mut operands)? {
            Some(()) if operands.is_empty() => Ok(()),
            _ => Err(self.misshapen(instruction.name(), instruction.operands())),
        }
    }

    #[cold]
    fn misshapen(&self, owner: &str, slots: &[Slot]) -> Error {
        let names: Vec<_> = slots.iter().map(Slot::to_string).collect();
        Error::malformed(self.loc, format!("the operands of {owner} do not have the form ({})", names.join(", ")))
    }

    /// Takes operands for `slots` from the front of `rest`. `None` if they do not fit.
    fn push_slots(&mut self, slots: &[Slot], rest: &mut &[Operand]) -> Result<Option<()>> {
        for slot in slots {
            let mut wanted = slot.count == Count::One || !rest.is_empty();
            while wanted {
                if self.push_slot(slot.kind, rest)?.is_none() {
                    return Ok(None);
                }
                wanted = slot.count == Count::Repeated && !rest.is_empty();
            }
        }
        Ok(Some(()))
    }

    #[inline]
    fn push_slot(&mut self, kind: OperandKind, rest: &mut &[Operand]) -> Result<Option<()>> {
        let category = kind.category();
        if category == Category::Composite {
            return self.push_slots(kind.parts(), rest);
        }
        let Some(&operand) = rest.split_off_first() else { return Ok(None) };
        match (category, operand) {
            (Category::Id, _) => self.push_id(operand).map(Some),
            (Category::Literal, Operand::Str(text)) if kind == OperandKind::LiteralString => {
                self.push_string(self.registry.str(text)).map(Some)
            }
            (Category::Literal, Operand::Lit(word)) if kind != OperandKind::LiteralString => {
                self.out.literal(word);
                Ok(Some(()))
            }
            (Category::Literal, _) => Ok(self.push_number(kind, operand)),
            _ => match self.word_of(operand) {
                Some(word) => self.push_enumerants(kind, word, rest),
                None => Ok(None),
            },
        }
    }

    /// A literal, or a constant that fits in a word.
    pub fn word_of(&self, operand: Operand) -> Option<u32> {
        operand.as_lit().or_else(|| self.registry.as_bits(operand)?.try_into().ok())
    }

    fn push_number(&mut self, kind: OperandKind, operand: Operand) -> Option<()> {
        match (kind, operand) {
            (OperandKind::LiteralString, _) => None,
            (OperandKind::LiteralContextDependentNumber, Operand::Const(constant)) => {
                self.push_bits(self.registry.const_type(constant), self.registry.as_words(constant)?);
                Some(())
            }
            _ => self.word_of(operand).map(|word| self.out.literal(word)),
        }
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
            return Err(Error::unsupported(
                self.loc,
                format!("a string in SPIR-V cannot hold a zero byte, as {text:?} does"),
            ));
        }
        if text.len() > limits::STRING_CHARACTERS.most {
            limits::STRING_CHARACTERS.check(text.chars().count(), self.loc)?;
        }
        self.out.string(text);
        Ok(())
    }

    /// Writes an enumerant or a mask, then the parameters. A mask loses the dispensable bits that the target lacks.
    fn push_enumerants(&mut self, kind: OperandKind, word: u32, rest: &mut &[Operand]) -> Result<Option<()>> {
        let position = self.out.len();
        let mut kept = 0;
        self.out.literal(0);
        for value in kind.values_in(word) {
            let enumerant = self.enumerant(kind, value)?;
            if kind.category() == Category::BitEnum && self.device.leaves_out(enumerant) {
                *rest = rest.get(enumerant.parameters().len()..).unwrap_or_default();
                continue;
            }
            kept |= value;
            self.require_enumerant(kind, enumerant);
            if self.push_slots(enumerant.parameters(), rest)?.is_none() {
                return Ok(None);
            }
        }
        self.out.add_bits(position, kept);
        Ok(Some(()))
    }

    #[inline]
    pub fn enumerant(&self, kind: OperandKind, value: u32) -> Result<&'static Enumerant> {
        kind.enumerant(value)
            .ok_or_else(|| Error::malformed(self.loc, format!("SPIR-V has no {} {value}", kind.name())))
    }
}
