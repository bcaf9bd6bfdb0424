//! What each function and constant refers to, for finding all that an entry point reaches.

use hashbrown::{HashMap, HashSet};

use crate::base::Func;
use crate::ir::Operand;

/// How many items a function's list may take over from its callees, beyond as many as it has itself.
const SPARE_ITEMS: usize = 32;

/// Room for this many spares the walk from a kernel all growth.
const USUAL_ITEMS: usize = 28;

#[derive(Default)]
pub struct UseGraph(HashMap<Operand, Vec<Operand>>);

impl UseGraph {
    pub fn insert(&mut self, user: Operand, uses: Vec<Operand>) {
        self.0.insert(user, uses);
    }

    /// Replaces a callee in its callers' lists with what it refers to, where that is little.
    ///
    /// Helpers that add nothing new then cost [`UseGraph::reached_from`] nothing, however many entry points share them.
    /// It no longer gives every function.
    pub fn bypass_callees(&mut self, callees_first: &[Func]) {
        let mut done = HashSet::new();
        for user in callees_first.iter().map(|&func| Operand::Func(func)) {
            let own = self.0.remove(&user).unwrap_or_default();
            let mut room = 2 * own.len() + SPARE_ITEMS;
            let mut seen = HashSet::new();
            let mut uses = Vec::new();
            for used in own {
                let inner = self.0.get(&used).filter(|inner| done.contains(&used) && inner.len() <= room);
                room -= inner.map_or(0, Vec::len);
                uses.extend(inner.map_or(&[used][..], Vec::as_slice).iter().filter(|&&item| seen.insert(item)));
            }
            self.0.insert(user, uses);
            done.insert(user);
        }
    }

    /// `roots` and all that they lead to, each once.
    pub fn reached_from(&self, mut roots: Vec<Operand>) -> impl Iterator<Item = Operand> {
        let mut seen = HashSet::with_capacity(USUAL_ITEMS);
        roots.reserve(USUAL_ITEMS);
        roots.retain(|&root| seen.insert(root));
        std::iter::from_fn(move || {
            let item = roots.pop()?;
            roots.extend(self.0.get(&item).into_iter().flatten().rev().filter(|&&used| seen.insert(used)));
            Some(item)
        })
    }
}
