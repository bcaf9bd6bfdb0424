//! Refuses what would depend on where the host has put a buffer. A buffer that is bound to a descriptor has no address
//! that a shader can see, so its pointers have made-up bits, and two buffers differ even if they are the same memory.

use hashbrown::HashSet;

use super::constraints::Constraints;
use super::solver::{Node, Provenance};
use crate::base::{Error, Func, Inst, Result};
use crate::ir::{Body, Operand, Space};
use crate::passes::vulkan::memory::derivation::is_comparison;
use crate::tables::{Traits, op};

/// How many instructions are searched for a pointer that two others both come from.
const MAX_ANCESTORS: usize = 48;

pub struct Checker<'a> {
    pub constraints: &'a Constraints<'a>,
    pub func: Func,
    pub has_device_addresses: bool,
}

impl Checker<'_> {
    pub fn check(&self, inst: Inst) -> Result<()> {
        let body = self.body();
        let opcode = body[inst].op;
        let fault = match *body.operands(inst) {
            [a, b] if is_comparison(opcode) || matches!(opcode, op::G_SUB | op::G_XOR) => {
                let meets_outside = |placed, other| self.is_placed(placed) && self.is_from_host(other);
                if meets_outside(b, a) || is_comparison(opcode) && meets_outside(a, b) {
                    "this relates the address of a buffer to one that may come from outside"
                } else if self.may_differ_in_buffer(a, b) {
                    "the result depends on whether two buffers are the same memory"
                } else {
                    return Ok(());
                }
            }
            [pointer, ref values @ ..] if opcode == op::G_STORE || opcode.has(Traits::IsAtomic) => {
                if !values.iter().any(|&value| self.is_placed(value)) || !self.host_can_see(pointer) {
                    return Ok(());
                }
                "this leaves the address of a buffer where the host or another launch can read it"
            }
            _ => return Ok(()),
        };
        let remedy = match self.has_device_addresses {
            true => "a buffer that is bound to a descriptor has no address on Vulkan",
            false => "on Vulkan that needs `Options::device_addresses`",
        };
        Err(Error::unsupported(body[inst].loc, format!("{fault}; {remedy}")))
    }

    fn body(&self) -> &Body {
        &self.constraints.module.bodies[self.func]
    }

    fn has(&self, value: Operand, provenance: Provenance) -> bool {
        let has = |node: Node| self.constraints.solver.fact(node).provenance.contains(provenance);
        value.is_value() && self.constraints.find_leaves(self.func, value).any(has)
    }

    fn is_placed(&self, value: Operand) -> bool {
        self.has(value, Provenance::PLACED)
    }

    fn is_from_host(&self, value: Operand) -> bool {
        value.as_reg().is_some() && self.has(value, Provenance::OUTSIDE)
    }

    fn host_can_see(&self, pointer: Operand) -> bool {
        let solver = &self.constraints.solver;
        let Some(fact) = self.constraints.find(self.func, pointer).map(|node| solver.fact(node)) else { return false };
        let is_shared = |space: Space| space == Space::StorageBuffer || space.is_between_stages();
        let is_seen = |&(object, _): &_| is_shared(solver.kind(object).space);
        let may_leave = self.constraints.may_leave(self.body().type_of(&self.constraints.module.registry, pointer));
        fact.targets.iter().any(is_seen) || may_leave && fact.provenance.contains(Provenance::OUTSIDE)
    }

    fn may_differ_in_buffer(&self, a: Operand, b: Operand) -> bool {
        if !self.is_placed(a) || !self.is_placed(b) {
            return false;
        }
        let nodes = [a, b].into_iter().filter_map(|value| self.constraints.find(self.func, value));
        let mut buffers = nodes.flat_map(|node| self.constraints.solver.host_buffers(node));
        let first = buffers.next();
        let is_common = |ancestor| [a, b].into_iter().all(|value| self.ancestors(value, Some(ancestor)).1);
        buffers.any(|other| Some(other) != first) && !self.ancestors(a, None).0.into_iter().any(is_common)
    }

    /// The addresses that `value` is computed from, and whether each way back from it leads to `end`.
    fn ancestors(&self, value: Operand, end: Option<Operand>) -> (Vec<Operand>, bool) {
        let body = self.body();
        let mut found = vec![value];
        let mut seen: HashSet<Operand> = [value].into();
        let mut all_end = true;
        for number in 0..MAX_ANCESTORS {
            let Some(&value) = found.get(number) else { return (found, all_end) };
            match value.as_reg().filter(|&inst| body[inst].op.has(Traits::Pure) && body[inst].op != op::G_PARAM) {
                _ if Some(value) == end => {}
                Some(inst) => {
                    found.extend(body.operands(inst).iter().filter(|&&it| self.is_placed(it) && seen.insert(it)))
                }
                None => all_end = false,
            }
        }
        found.truncate(MAX_ANCESTORS);
        (found, false)
    }
}
