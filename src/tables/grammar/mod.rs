//! SPIR-V's grammar as static tables, generated from `td/grammar`, `td/requirements` and `td/devices`.
//!
//! The record `OpIAdd` becomes an [`Instruction`] with the number 128 and two [`Slot`]s of the kind `IdRef`.

mod devices;
mod features;
mod needs;

use std::fmt;

pub use self::devices::{DeviceTypes, Environment, Limits};
pub use self::features::{Availability, AvailabilitySet, Capability, CapabilitySet, Extension, ExtensionSet, Version};
pub use self::needs::{Importance, Need, Roles};
use super::schema::{Predicates, TypeSet};

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));

/// The start and the length of a name in `NAMES`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Name(u32, u8);

impl Name {
    fn get(self) -> &'static str {
        &NAMES[self.0 as usize..][..self.1 as usize]
    }
}

/// The start and the length of a list in a pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
struct Span(u16, u16);

impl Span {
    fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.0 as usize..][..self.1 as usize]
    }
}

/// The core instructions, or a set of extended ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Set(u8);

struct SetEntry {
    name: Name,
    predicates: Predicates,
    is_non_semantic: bool,
    is_numbered: bool,
}

impl Set {
    /// The instructions that need no import.
    pub const CORE: Set = Set(0);

    /// The set that is imported as `name`.
    pub fn from_name(name: &str) -> Option<Set> {
        SETS.iter().position(|set| set.name.get() == name).map(|index| Set(index as u8))
    }

    /// The name to import.
    pub fn name(self) -> &'static str {
        SETS[self.index()].name.get()
    }

    /// Whether a driver may ignore its instructions.
    pub fn is_non_semantic(self) -> bool {
        SETS[self.index()].is_non_semantic
    }

    /// Whether assemblers know its instructions only by their numbers.
    pub fn is_numbered(self) -> bool {
        SETS[self.index()].is_numbered
    }

    /// What holds of the devices that have it.
    pub fn predicates(self) -> Predicates {
        SETS[self.index()].predicates
    }

    /// A dense number, for side tables.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A core or an extended instruction.
#[derive(Debug)]
pub struct Instruction {
    name: Name,
    operands: Span,
    /// The opcode, or the number within the set.
    pub number: u16,
    /// The set that it belongs to.
    pub set: Set,
    /// Whether its result has a type.
    pub has_type: bool,
    /// Whether it defines an id.
    pub has_result: bool,
    /// How many of its first operands are single ids.
    pub leading_ids: u8,
    /// What follows those.
    pub tail: Tail,
    /// The groups that it is in.
    pub roles: Roles,
    /// What a module needs in order to use it.
    pub availability: Availability,
}

/// The common ways for a list of operands to end, which the printer has short cuts for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tail {
    /// No more operands.
    Nothing,
    /// Any number of ids.
    Ids,
    /// Any number of words.
    Literals,
    /// Optional memory operands.
    MemoryAccess,
    /// Anything else.
    Other,
}

/// The instruction of the opcode with this index; `None` for a generic opcode.
#[inline]
pub fn instruction(index: usize) -> Option<&'static Instruction> {
    INSTRUCTIONS.get(index)
}

impl Instruction {
    /// The opcode index of the instruction `name` (`OpIAdd`, `sin`), which may be an alias.
    pub fn index_by_name(set: Set, name: &str) -> Option<usize> {
        let found = INSTRUCTIONS_BY_NAME.binary_search_by_key(&(set, name), |&(set, name, _)| (set, name.get()));
        found.ok().map(|position| INSTRUCTIONS_BY_NAME[position].2.into())
    }

    /// The opcode index of the instruction with this number.
    pub fn index_by_number(set: Set, number: u32) -> Option<usize> {
        let key = |&index: &u16| (INSTRUCTIONS[index as usize].set, u32::from(INSTRUCTIONS[index as usize].number));
        INSTRUCTIONS_BY_NUMBER
            .binary_search_by_key(&(set, number), key)
            .ok()
            .map(|at| INSTRUCTIONS_BY_NUMBER[at].into())
    }

    /// The instruction with this number.
    pub fn by_number(set: Set, number: u32) -> Option<&'static Instruction> {
        instruction(Instruction::index_by_number(set, number)?)
    }

    /// Its name in assembly.
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// Its operands, without the result, its type, and an extended instruction's set and number.
    #[inline]
    pub fn operands(&self) -> &'static [Slot] {
        self.operands.of(&SLOT_POOL)
    }
}

/// One place in a list of operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot {
    /// What goes there.
    pub kind: OperandKind,
    /// How many of it.
    pub count: Count,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.count {
            Count::One => "",
            Count::Optional => "?",
            Count::Repeated => "*",
        };
        write!(f, "{}{mark}", self.kind.name())
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    /// Once.
    One,
    /// At most once.
    Optional,
    /// Any number of times, to the end of the instruction.
    Repeated,
}

/// How an operand is encoded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// A pair of operands.
    Composite,
    /// One enumerant, then its parameters.
    ValueEnum,
    /// A mask of enumerants, then the parameters of each from the lowest bit up.
    BitEnum,
}

struct KindEntry {
    kind: OperandKind,
    name: Name,
    category: Category,
    enumerants: Span,
    parts: Span,
}

impl OperandKind {
    /// The kind called `name`.
    pub fn from_name(name: &str) -> Option<OperandKind> {
        KINDS.iter().find(|entry| entry.name.get() == name).map(|entry| entry.kind)
    }

    /// Its name in the grammar.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].name.get()
    }

    /// How it is encoded.
    #[inline]
    pub fn category(self) -> Category {
        KINDS[self as usize].category
    }

    /// The two operands of a pair.
    pub fn parts(self) -> &'static [Slot] {
        KINDS[self as usize].parts.of(&SLOT_POOL)
    }

    /// Its enumerants, by value.
    pub fn enumerants(self) -> &'static [Enumerant] {
        KINDS[self as usize].enumerants.of(&ENUMERANTS)
    }

    /// The enumerant with this value, which for a mask is one bit or none.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        let enumerants = self.enumerants();
        // The small values are nearly dense, so one is found at its own index or just before.
        let index = match enumerants.get(..=value as usize) {
            Some(candidates) => candidates.iter().rposition(|enumerant| enumerant.value <= value)?,
            None => enumerants.binary_search_by_key(&value, |enumerant| enumerant.value).ok()?,
        };
        Some(&enumerants[index]).filter(|enumerant| enumerant.value == value)
    }

    /// The value of the enumerant called `name`, which may be an alias.
    pub fn value_of(self, name: &str) -> Option<u32> {
        let by_alias = || ALIASES.iter().find(|alias| alias.0 == self && alias.1.get() == name).map(|alias| alias.2);
        self.enumerants().iter().find(|enumerant| enumerant.name() == name).map(|found| found.value).or_else(by_alias)
    }

    /// The values that the word `word` stands for: itself, or each bit of a mask from the lowest up.
    pub fn values_in(self, word: u32) -> impl Iterator<Item = u32> {
        let is_mask = self.category() == Category::BitEnum;
        let mut rest = (!is_mask || word != 0).then_some(word);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = (value != word).then_some(word - value);
            Some(value)
        })
    }
}

/// A value of an enumeration.
#[derive(Debug)]
pub struct Enumerant {
    name: Name,
    parameters: Span,
    /// The value, or the bit.
    pub value: u32,
    /// Whether it may be left out.
    pub importance: Importance,
    /// Whether one id may have several of this mode or decoration, with different first operands.
    pub may_repeat: bool,
    /// What a module needs in order to use it.
    pub availability: Availability,
}

impl Enumerant {
    /// Its name in assembly.
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// Whether any of its parameters is an id.
    pub fn takes_ids(&self) -> bool {
        self.parameters().iter().any(|slot| slot.kind.category() == Category::Id)
    }

    /// The operands that follow it.
    pub fn parameters(&self) -> &'static [Slot] {
        self.parameters.of(&SLOT_POOL)
    }
}
