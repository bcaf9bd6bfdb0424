//! The 32-bit handles that everything else is made of.
//!
//! A handle's number depends on the order of creation, and so on thread timing. It must never decide anything that
//! shows in the output.

use std::ops::Range;

use cranelift_entity::entity_impl;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

handles! {
    /// An instruction, and the one virtual register that it defines.
    Inst "%",
    /// A basic block.
    Block "bb",
    /// An interned constant.
    Const "const",
    /// An interned string.
    Str "str",
    /// An interned position in the program that the front end compiled.
    Line "line",
    /// A global variable.
    Global "global",
    /// A function.
    Func "func",
    /// A module-level instruction with an identity: debug information, an alias scope, inline assembly.
    Node "node",
}

/// A place in the compiler's own input, for diagnostics: a byte offset in text, or a call of the Builder.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Loc(pub u32);

impl Loc {
    pub const UNKNOWN: Loc = Loc(u32::MAX);

    pub fn at(offset: usize) -> Loc {
        u32::try_from(offset).map_or(Loc::UNKNOWN, Loc)
    }
}

impl Default for Loc {
    fn default() -> Loc {
        Loc::UNKNOWN
    }
}

/// A range that is stored in 32 bits, as one to index with.
#[inline]
pub fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
