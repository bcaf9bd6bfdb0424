//! The tables that the build script makes from `td/`: SPIR-V's grammar, devices, opcodes and rules.
//!
//! ```text
//! def : Select<(G_FSIN $x), (CL_sin $x)>;
//!
//! Rule { name: "Selections.G_FSIN", predicates: OpenCL, shortcut: Rename(CL_sin), … }
//! ```
//!
//! `schema` is the shape of the tables, and `tablegen` compiles records to it, at build time and for a user's files.

mod declare;
pub mod declared;
pub mod grammar;
mod grammar_json;
mod opcode_set;
mod preload;
pub mod profiles;
mod rulebook;
pub mod schema;
pub mod tablegen;

use std::fmt;

pub use self::declare::DeclaredDevice;
pub use self::opcode_set::OpcodeSet;
pub use self::rulebook::Rules;
pub use self::schema::{Flags, OpcodeInfo, OperandRule, Predicates, ResultRule, Traits, TypeSet};

/// A generic, SPIR-V or extended instruction. SPIR-V's come first, in the order of `td/grammar`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(pub u16);

/// The rules that one pass applies.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RuleSet(pub u8);

include!(concat!(env!("OUT_DIR"), "/opcodes.rs"));

/// The built-in rules.
pub mod rules {
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

impl Opcode {
    /// The built-in ones.
    pub fn all() -> impl Iterator<Item = Opcode> {
        (0..NAMES.len() as u16).map(Opcode)
    }

    /// The bound for tables that are indexed by opcode, those that rule files have declared included.
    pub fn count() -> usize {
        NAMES.len() + declared::count()
    }

    /// The opcode that a rule passes as a literal.
    pub fn from_number(number: u32) -> Option<Opcode> {
        ((number as usize) < NAMES.len()).then_some(Opcode(number as u16))
    }

    pub fn from_name(name: &str) -> Option<Opcode> {
        let position = BY_NAME.binary_search_by_key(&name, |&op| Opcode(op).name()).ok()?;
        Some(Opcode(BY_NAME[position]))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// As in `td/`: `G_ADD`, `OpIAdd`, `CL_sin`, `GL_Sin`.
    pub fn name(self) -> &'static str {
        NAMES.get(self.index()).copied().unwrap_or_else(|| &declared::find(self).0.name)
    }

    #[inline]
    pub fn is_generic(self) -> bool {
        self.0 >= FIRST_GENERIC
    }

    #[inline]
    pub fn info(self) -> &'static OpcodeInfo<'static> {
        const SPIRV: OpcodeInfo = OpcodeInfo { result: ResultRule::Given(TypeSet::all()), operands: &[] };
        let Some(generic) = self.0.checked_sub(FIRST_GENERIC) else { return &SPIRV };
        GENERIC.get(usize::from(generic)).unwrap_or_else(|| &declared::find(self).1)
    }

    /// If it is an instruction of an extended set that a rule file has declared. Such a one counts as generic.
    #[inline]
    pub fn extended(self) -> Option<&'static declared::Extended> {
        if self.index() < NAMES.len() { None } else { declared::find(self).0.extended.as_ref() }
    }

    /// Whether it has any of `traits`.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        TRAITS.get(self.index()).copied().unwrap_or_else(|| declared::find(self).0.traits.bits()) & traits.bits() != 0
    }

    /// Whether it is a SPIR-V instruction with any of `roles`.
    #[inline]
    pub fn has_role(self, roles: grammar::Roles) -> bool {
        grammar::instruction(self.index()).is_some_and(|instruction| instruction.roles.has(roles))
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        self.has(Traits::Terminator)
    }

    #[inline]
    pub fn is_phi(self) -> bool {
        self.has(Traits::Phi)
    }

    /// Whether it can go if nothing uses its result, the `volatile` flag aside.
    #[inline]
    pub fn is_removable(self) -> bool {
        self.has(Traits::Pure | Traits::ReadsOnly)
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
