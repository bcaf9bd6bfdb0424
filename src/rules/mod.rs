//! The one engine that interprets rules: intrinsics, builtins, combines, legality and selection alike.

mod evaluate;
mod filter;
mod functions;
mod load;
mod matcher;
mod rewrite;

use std::sync::Arc;

pub use self::rewrite::{Call, Hooked, Hooks, NoHooks, Rewriter, settle};
use crate::tables::schema::{Rule, RuleTable};
use crate::tables::{Opcode, RuleSet};

/// The built-in rules, as changed by any rule files.
#[derive(Clone, Default)]
pub struct Rules {
    changed: Option<Arc<[RuleTable]>>,
}

impl Rules {
    pub fn tables(&self) -> &[RuleTable] {
        self.changed.as_deref().unwrap_or(&crate::tables::rules::TABLES)
    }

    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.tables().iter().flat_map(|table| table.rules.iter())
    }

    pub fn table(&self, set: RuleSet) -> &RuleTable {
        &self.tables()[usize::from(set.0)]
    }
}

impl RuleTable {
    /// The rules whose pattern's root is `op`, in the order in which to try them.
    #[inline]
    pub fn for_opcode(&self, op: Opcode) -> &[Rule] {
        match self.starts.get(op.index()..op.index() + 2) {
            Some(&[start, end]) => &self.rules[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The rules for a name, in a named set.
    pub fn named(&self, key: &str) -> &[Rule] {
        let from_key = &self.rules[self.rules.partition_point(|rule| *rule.key < *key)..];
        &from_key[..from_key.iter().take_while(|rule| rule.key == key).count()]
    }
}
