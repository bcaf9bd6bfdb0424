//! Removes instructions whose results nothing needs.

use cranelift_entity::EntityRef;

use super::{Body, Flags};
use crate::base::Inst;
use crate::ir::Operand;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Live,
    /// Nothing after it uses it. A phi before it still may.
    Doubtful,
}

/// Scratch memory, worth keeping from one function to the next.
#[derive(Default)]
pub struct DeadCode {
    states: Vec<State>,
    doubtful: Vec<Inst>,
    revived: Vec<Inst>,
}

impl DeadCode {
    /// One backward walk marks what is live, so a cycle of phis that feeds only itself goes too.
    pub fn remove(&mut self, body: &mut Body) {
        if body.is_swept {
            return;
        }
        body.commit();
        self.states.clear();
        self.states.resize(body.inst_count(), State::Unseen);
        for block in std::iter::successors(body.last_block(), |&block| body.prev_block(block)) {
            for inst in std::iter::successors(body.last_inst(block), |&inst| body.prev_inst(inst)) {
                let has_effect = !body[inst].op.is_removable() || body[inst].flags.contains(Flags::VOLATILE);
                if has_effect || self.states[inst.index()] == State::Live {
                    self.mark_operands(body, inst);
                } else {
                    self.states[inst.index()] = State::Doubtful;
                    self.doubtful.push(inst);
                }
            }
        }
        while let Some(inst) = self.revived.pop() {
            self.mark_operands(body, inst);
        }
        for inst in self.doubtful.drain(..).filter(|inst| self.states[inst.index()] == State::Doubtful) {
            body.remove(inst);
        }
        body.is_swept = true;
    }

    #[inline]
    fn mark_operands(&mut self, body: &Body, inst: Inst) {
        for &operand in body.operands(inst) {
            if let Operand::Reg(used) = operand
                && std::mem::replace(&mut self.states[used.index()], State::Live) == State::Doubtful
            {
                self.revived.push(used);
            }
        }
    }
}
