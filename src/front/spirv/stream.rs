//! Splits a binary into instructions, and an instruction into the operands that the grammar gives it.
//!
//! ```text
//! 0x00050080 1 7 5 6      is      %7 = OpIAdd %1 %5 %6
//! ```

use std::fmt;

use smallvec::SmallVec;

use super::{malformed, unsupported};
use crate::base::{Error, Loc, Result};
use crate::ir::{Operand, Registry, Slots};
use crate::tables::Opcode;
use crate::tables::grammar::{self, Category, OperandKind, Roles, Set};

const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;

pub fn is_spirv(input: &[u8]) -> bool {
    input.starts_with(&MAGIC.to_le_bytes()) || input.starts_with(&MAGIC.to_be_bytes())
}

/// The place of the word at `offset`.
pub fn at_word(offset: usize) -> Loc {
    Loc::at(offset * 4)
}

/// The words of a module that has at least a header.
pub fn words(input: &[u8]) -> Result<Vec<u32>> {
    let (words, rest) = input.as_chunks();
    if !rest.is_empty() || words.len() < HEADER_WORDS {
        let within = if rest.is_empty() { "its header" } else { "a word" };
        return Err(Error::malformed(at_word(words.len()), format!("the module ends in the middle of {within}")));
    }
    let decode = if words[0] == MAGIC.to_le_bytes() { u32::from_le_bytes } else { u32::from_be_bytes };
    Ok(words.iter().copied().map(decode).collect())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Opcode,
    pub loc: Loc,
    pub result_type: Option<Id>,
    pub result: Option<Id>,
    pub words: Words<'a>,
}

impl<'a> Instruction<'a> {
    /// The instruction that starts at `offset` of `module`, and the offset of the next.
    pub fn at(module: &'a [u32], offset: usize) -> Result<(Instruction<'a>, usize)> {
        let count = (module[offset] >> 16) as usize;
        let (op, grammar) = opcode(Set::CORE, module[offset] & 0xffff)?;
        if count == 0 {
            return Err(malformed(format!("this {op} says that it has no words")));
        }
        let cut_off = || malformed(format!("the module ends in the middle of this {op}"));
        let mut words = Words(module.get(offset + 1..offset + count).ok_or_else(cut_off)?);
        let result_type = grammar.has_type.then(|| words.id()).transpose()?;
        let result = grammar.has_result.then(|| words.id()).transpose()?;
        Ok((Instruction { op, loc: at_word(offset), result_type, result, words }, offset + count))
    }

    /// Its result, where only an instruction that has one can stand.
    pub fn id(&self) -> Result<Id> {
        self.result.ok_or_else(|| self.misplaced())
    }

    /// The same for the type of its result.
    pub fn ty(&self) -> Result<Id> {
        self.result_type.ok_or_else(|| self.misplaced())
    }

    pub fn declares_type(&self) -> bool {
        self.op.has_role(Roles::DeclaresType) || self.op.has_role(Roles::DeclaresPlainType)
    }

    #[cold]
    pub fn misplaced(&self) -> Error {
        Error::malformed(self.loc, format!("{} cannot stand here", self.op))
    }
}

/// The instruction with this number.
pub fn opcode(set: Set, number: u32) -> Result<(Opcode, &'static grammar::Instruction)> {
    let index = grammar::Instruction::index_by_number(set, number);
    index.and_then(|index| Some((Opcode(index as u16), grammar::instruction(index)?))).ok_or_else(|| {
        let name = if set == Set::CORE { "SPIR-V" } else { set.name() };
        unsupported(format!("no instruction of {name} that spvisel knows has the number {number}"))
    })
}

/// The operands of an instruction that have yet to be read.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [u32]);

/// One operand.
#[derive(Clone, Copy)]
pub enum Field {
    Id(Id),
    /// A number or a string.
    Literal(Operand),
    /// One enumerant or a mask of them. Their parameters follow.
    Enumerant(OperandKind, u32),
}

pub type Fields = SmallVec<[Field; 8]>;

impl Words<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn word(&mut self) -> Result<u32> {
        self.0.split_off_first().copied().ok_or_else(|| malformed("this instruction has too few operands"))
    }

    pub fn id(&mut self) -> Result<Id> {
        self.word().map(Id)
    }

    pub fn optional_id(&mut self) -> Option<Id> {
        self.0.split_off_first().map(|&word| Id(word))
    }

    pub fn at_most(self, count: usize) -> Self {
        Words(&self.0[..self.0.len().min(count)])
    }

    /// All that are left, as ids.
    pub fn ids(self) -> impl Iterator<Item = Id> {
        self.0.iter().map(|&word| Id(word))
    }

    pub fn string(&mut self) -> Result<String> {
        let bytes = self.0.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        self.0 = self.0.get(bytes.len() / 4 + 1..).ok_or_else(|| malformed("this string has no end"))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A number of this many bits, in chunks of 64, the lowest first.
    pub fn number(&mut self, bits: u32) -> Result<Vec<u64>> {
        let mut chunks = vec![0; bits.div_ceil(64) as usize];
        for index in 0..bits.div_ceil(32) as usize {
            chunks[index / 2] |= u64::from(self.word()?) << (index % 2 * 32);
        }
        Ok(chunks)
    }

    pub fn enumerant(&mut self, kind: OperandKind) -> Result<u32> {
        let word = self.word()?;
        match kind.values_in(word).find(|&value| kind.enumerant(value).is_none()) {
            Some(value) => Err(unsupported(format!("no {} that spvisel knows has the number {value}", kind.name()))),
            None => Ok(word),
        }
    }

    pub fn end(self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { Err(too_many()) }
    }

    /// All that are left, which must fill `slots`.
    pub fn fields(mut self, mut slots: Slots, registry: &Registry) -> Result<Fields> {
        let mut fields = Fields::new();
        while !self.is_empty() {
            let kind = slots.take().ok_or_else(too_many)?;
            fields.push(match kind.category() {
                Category::Id => Field::Id(self.id()?),
                _ if kind == OperandKind::LiteralString => Field::Literal(registry.intern_str(&self.string()?).into()),
                Category::Literal | Category::Composite => Field::Literal(self.word()?.into()),
                Category::ValueEnum | Category::BitEnum => {
                    let word = self.enumerant(kind)?;
                    slots.add_parameters(kind, word);
                    Field::Enumerant(kind, word)
                }
            });
        }
        let lacking =
            |kind: OperandKind| malformed(format!("this instruction lacks an operand of kind {}", kind.name()));
        slots.missing().map_or(Ok(fields), |kind| Err(lacking(kind)))
    }
}

impl Field {
    /// `of_id` says what an id stands for.
    pub fn operand(self, of_id: impl FnOnce(Id) -> Result<Operand>) -> Result<Operand> {
        match self {
            Field::Id(id) => of_id(id),
            Field::Literal(literal) => Ok(literal),
            Field::Enumerant(_, word) => Ok(word.into()),
        }
    }
}

/// Takes `bits` out of each mask of this kind, with their parameters, and gives those that were there.
pub fn take_bits(fields: &mut Fields, of_kind: OperandKind, bits: u32) -> u32 {
    let mut taken = 0;
    for position in (0..fields.len()).rev() {
        let Field::Enumerant(kind, mask) = fields[position] else { continue };
        if kind != of_kind || mask & bits == 0 {
            continue;
        }
        taken |= mask & bits;
        fields[position] = Field::Enumerant(kind, mask & !bits);
        let mut next = position + 1;
        for enumerant in kind.values_in(mask).filter_map(|bit| kind.enumerant(bit)) {
            let count = enumerant.parameters().len();
            if enumerant.value & bits == 0 {
                next += count;
            } else {
                fields.drain(next..next + count);
            }
        }
    }
    taken
}

#[cold]
fn too_many() -> Error {
    malformed("this instruction has too many operands")
}
