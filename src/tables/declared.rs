//! The opcodes that rule files declare.
//!
//! An [`Opcode`] is a bare number that answers for itself, so its declaration is interned for the life of the process.
//! Equal declarations share a number, and only the rules that made one know its name, so no compiler sees another's.

use std::sync::{Mutex, PoisonError};

use super::{NAMES, Opcode, OpcodeInfo, OperandRule, Predicates, ResultRule, Traits};
use crate::base::limits::DECLARED_OPCODES;

#[derive(PartialEq)]
pub struct Declaration {
    pub name: String,
    pub traits: Traits,
    pub result: ResultRule,
    pub operands: Vec<OperandRule>,
    pub extended: Option<Extended>,
}

/// How an instruction of an extended set is printed, and what it needs.
#[derive(PartialEq)]
pub struct Extended {
    pub set: String,
    pub number: u32,
    pub is_non_semantic: bool,
    pub predicates: Predicates,
    pub extensions: Vec<String>,
    pub capabilities: Vec<String>,
}

static DECLARED: boxcar::Vec<(&Declaration, OpcodeInfo)> = boxcar::Vec::new();
static INTERNING: Mutex<()> = Mutex::new(());

/// `None` past the limit.
pub fn intern(declaration: Declaration) -> Option<Opcode> {
    let _alone = INTERNING.lock().unwrap_or_else(PoisonError::into_inner);
    let index = match DECLARED.iter().find(|(_, known)| *known.0 == declaration) {
        Some((index, _)) => index,
        None if DECLARED.count() == DECLARED_OPCODES => return None,
        None => {
            let kept: &'static Declaration = Box::leak(declaration.into());
            DECLARED.push((kept, OpcodeInfo { result: kept.result, operands: &kept.operands }))
        }
    };
    Some(Opcode((NAMES.len() + index) as u16))
}

pub(super) fn count() -> usize {
    DECLARED.count()
}

/// For an opcode that is not built in.
#[cold]
pub(super) fn find(op: Opcode) -> &'static (&'static Declaration, OpcodeInfo<'static>) {
    &DECLARED[op.index() - NAMES.len()]
}
