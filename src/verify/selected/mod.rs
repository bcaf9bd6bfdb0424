//! What a valid module demands of SPIR-V's own instructions and declarations, by the tables in `td/signatures`.
//!
//! `docs/signatures.md` says what is checked, and when.
//!
//! ```text
//! %d: f32 = OpDot %pair, %triple      gives      operand 2 of OpDot must be `<2 x f32>`, not `<3 x f32>`
//! ```

mod bodies;
mod cache;
mod constructs;
mod declarations;
mod explain;
mod interface;
mod layout;
mod parts;
mod relations;
mod signature;
mod table;
mod variable_pointers;

use std::cell::RefCell;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

pub use self::bodies::{check as bodies, operands, shapes};
pub use self::interface::Interface;
use self::layout::Extent;
use self::parts::Parts;
use self::signature::Case;
pub use self::variable_pointers::chooses_between_buffers;
use super::{Verdict, require};
use crate::ir::text::type_name;
use crate::ir::{Body, EntryPoint, Module, Operand, Registry, Type};
use crate::tables::Opcode;
use crate::target::Device;

/// All that a check of a declaration depends on, the entry points aside.
type Key = SmallVec<[u64; 16]>;

/// What has been found out, so that each aggregate is walked once, and declarations that are alike are checked once.
#[derive(Default)]
pub struct Memo {
    /// By the address of a list of constraints.
    contains: RefCell<HashMap<(usize, Type), bool>>,
    extents: RefCell<HashMap<Type, Extent>>,
    passed: RefCell<HashSet<Key>>,
    /// What stands outside functions has no registers.
    no_body: Body,
}

/// What it takes to check a part of one module for one target.
#[derive(Clone, Copy)]
pub struct Validator<'a> {
    module: &'a Module,
    registry: &'a Registry,
    device: &'a Device,
    memo: &'a Memo,
    body: &'a Body,
    /// What the function returns.
    returned: Type,
    /// The entry points that are known to reach what is checked.
    entries: &'a [&'a EntryPoint],
    /// The legalizer has yet to run, so only the kinds and shapes of types count.
    is_early: bool,
}

impl<'a> Validator<'a> {
    /// For what stands outside functions.
    pub fn new(module: &'a Module, device: &'a Device, memo: &'a Memo) -> Validator<'a> {
        let registry = &module.registry;
        let body = &memo.no_body;
        Validator { module, registry, device, memo, body, returned: Type::VOID, entries: &[], is_early: false }
    }

    fn parts(&self) -> Parts<'a> {
        Parts(self.registry)
    }

    fn type_of(&self, operand: Operand) -> Type {
        if operand.is_value() { self.body.type_of(self.registry, operand) } else { Type::VOID }
    }

    fn quote(&self, ty: Type) -> String {
        format!("`{}`", type_name(self.registry, ty))
    }

    fn case<'c>(&'c self, maker: Opcode, ty: Type, operands: &'c [Operand]) -> Case<'c> {
        Case { validator: self, name: ("", maker.name()), maker, ty, operands, decorations: &[] }
    }

    /// Runs `check`, unless one with this `key` has passed for entry points with the same models and modes.
    fn once(&self, mut key: Key, check: impl FnOnce() -> Verdict) -> Verdict {
        let length = key.len();
        for entry in self.entries {
            entry.modes.iter().for_each(|mode| key.push(mode.mode.into()));
            key.push(!u64::from(entry.model));
        }
        key.push(length as u64);
        if !self.memo.passed.borrow().contains(&key) {
            check()?;
            self.memo.passed.borrow_mut().insert(key);
        }
        Ok(())
    }

    fn instruction(&self, op: Opcode, ty: Type, operands: &[Operand], is_node: bool) -> Verdict {
        let signatures = table::of_opcode(op);
        let belongs = signatures.first().ok_or_else(|| no_signature(op))?.is_node == is_node;
        require!(belongs, "{op} {} be a node", if is_node { "cannot" } else { "must" });
        self.case(op, ty, operands).fit(signatures)
    }
}

#[cold]
fn no_signature(op: Opcode) -> String {
    format!("{op} is not supported: there is no signature to check it against")
}
