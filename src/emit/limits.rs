//! SPIR-V's universal limits.

use crate::base::limits::CONSTANT_MEMBERS;
use crate::base::{Error, Loc, Result};

pub struct Limit {
    pub most: usize,
    what: &'static str,
}

pub const IDS: Limit = Limit { most: 4_194_302, what: "ids in a module" };
pub const INSTRUCTION_WORDS: Limit = Limit { most: 65_535, what: "words in an instruction" };
pub const CONSTITUENTS: Limit = Limit { most: CONSTANT_MEMBERS, what: "elements in a constant" };
pub const STRING_CHARACTERS: Limit = Limit { most: 65_535, what: "characters in a string" };
pub const GLOBAL_VARIABLES: Limit = Limit { most: 65_535, what: "global variables" };
pub const LOCAL_VARIABLES: Limit = Limit { most: 524_287, what: "variables in a function" };
pub const PARAMETERS: Limit = Limit { most: 255, what: "parameters of a function" };
pub const ARGUMENTS: Limit = Limit { most: 255, what: "arguments of an extended instruction" };
pub const INDICES: Limit = Limit { most: 255, what: "indices in an instruction" };
pub const SWITCH_CASES: Limit = Limit { most: 16_383, what: "cases in a switch" };
pub const STRUCT_MEMBERS: Limit = Limit { most: 16_383, what: "members in a struct" };
pub const STRUCT_DEPTH: Limit = Limit { most: 255, what: "levels of nested types" };

impl Limit {
    #[inline]
    pub fn check(&self, count: usize, loc: Loc) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded(count, loc)) }
    }

    #[cold]
    fn exceeded(&self, count: usize, loc: Loc) -> Error {
        Error::limit(loc, format!("this takes {count} {}, and SPIR-V allows {}", self.what, self.most))
    }
}
