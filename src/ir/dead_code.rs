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
    MaybeDead,
}

/// Scratch memory, worth keeping from one function to the next.
#[derive(Default)]
pub struct DeadCode {
    states: Vec<State>,
    maybe_dead: Vec<Inst>,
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
        let states = &mut self.states[..body.inst_count()];
        for block in std::iter::successors(body.last_block(), |&block| body.prev_block(block)) {
            let mut next = body.last_inst(block);
            while let Some(inst) = next {
                let data = &body[inst];
                next = data.prev.expand();
                let has_effect = || !data.op.is_removable() || data.flags.contains(Flags::VOLATILE);
                if states[inst.index()] == State::Live || has_effect() {
                    mark(states, &mut self.revived, body.operands_of(data));
                } else {
                    states[inst.index()] = State::MaybeDead;
                    self.maybe_dead.push(inst);
                }
            }
        }
        while let Some(inst) = self.revived.pop() {
            mark(states, &mut self.revived, body.operands(inst));
        }
        for inst in self.maybe_dead.drain(..).filter(|inst| states[inst.index()] == State::MaybeDead) {
            body.remove(inst);
        }
        body.is_swept = true;
    }
}

impl Body {
    /// Runs an `edit` that leaves no instruction unused, which spares the next search for such.
    pub fn without_orphans(&mut self, edit: impl FnOnce(&mut Body)) {
        let is_swept = self.is_swept;
        edit(self);
        self.is_swept = is_swept;
    }
}

#[inline(always)]
fn mark(states: &mut [State], revived: &mut Vec<Inst>, operands: &[Operand]) {
    for &operand in operands {
        if let Operand::Reg(used) = operand
            && std::mem::replace(&mut states[used.index()], State::Live) == State::MaybeDead
        {
            revived.push(used);
        }
    }
}
