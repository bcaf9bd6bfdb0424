//! What a body can say and do about uses without use lists.

use cranelift_entity::EntityRef;

use super::{Body, InstData, Operand, Operands};
use crate::base::{Const, Inst};

impl Body {
    /// Each constant that is an operand, and perhaps some that no longer are. Far quicker than a walk.
    pub fn constants(&self) -> impl Iterator<Item = Const> {
        self.operands.iter().filter_map(|operand| operand.as_const())
    }

    /// The instructions that take a constant which passes `test`, in order.
    pub fn users_of_constants(&self, mut test: impl FnMut(Const) -> bool) -> Vec<Inst> {
        let mut users = Vec::new();
        if self.constants().any(&mut test) {
            let takes_one = |&inst: &Inst| self.operands(inst).iter().any(|it| it.as_const().is_some_and(&mut test));
            self.all_insts().filter(takes_one).for_each(|inst| users.push(inst));
        }
        users
    }

    /// [`Body::commit`] after a walk in order that has refreshed each instruction, and replaced none behind it. Only a
    /// phi can then be out of date.
    pub fn commit_phis(&mut self) {
        let mut next = self.entry().filter(|_| self.has_forwards);
        while let Some(block) = next {
            let mut inst = self.first_inst(block);
            while let Some(phi) = inst.filter(|&inst| self[inst].op.is_phi()) {
                self.refresh(phi);
                inst = self.next_inst(phi);
            }
            next = self.next_block(block);
        }
        debug_assert!(self.all_insts().flat_map(|inst| self.operands(inst)).all(|&it| self.resolve(it) == it));
        self.has_forwards = false;
    }

    /// [`Body::replace`] for a `value` that nothing uses yet if it was made when [`Body::inst_count`] was `since` or
    /// more. Then `inst` becomes that instruction, in its place, which leaves nothing to commit.
    pub fn replace_with_new(&mut self, inst: Inst, value: Operand, since: usize) {
        let is_plain = self.history.is_none() && !self.has_decorations();
        let is_last = |new: &Inst| new.index() >= since && new.index() + 1 == self.inst_count();
        let Some((new, block)) = (value.as_reg().filter(is_last))
            .filter(|&new| is_plain && self[new].ty == self[inst].ty)
            .and_then(|new| Some((new, self.block_of(new)?)))
        else {
            return self.replace(inst, value);
        };
        let op = self[new].op;
        let InstData { flags, loc, line, .. } = self[new];
        let operands = Operands::from_slice(self.operands(new));
        if self.next_inst(new) != Some(inst) {
            self.remove(inst);
            self.insert(inst, block, Some(new));
        }
        self.remove(new);
        self.mutate(inst, op, &operands);
        let data = &mut self[inst];
        (data.flags, data.loc, data.line) = (flags, loc, line);
    }
}
