//! An `if`, a loop or a `switch` that has begun and not yet ended.

use crate::base::{Block, Inst};
use crate::ir::Operands;

pub(super) enum Construct {
    /// `branch` is there until the `else` starts.
    If {
        branch: Option<Inst>,
        end: Block,
    },
    Loop(Loop),
    Switch {
        branch: Inst,
        operands: Operands,
        end: Block,
    },
}

#[derive(Clone)]
pub(super) struct Loop {
    pub header: Block,
    /// Where `continue` goes, once something needs it.
    pub step: Option<Block>,
    pub is_in_step: bool,
    pub end: Block,
    pub hint: Option<u32>,
    /// The place of the loop around it among the constructs.
    pub outer: Option<usize>,
}

impl Construct {
    pub fn ender(&self) -> &'static str {
        match self {
            Construct::If { .. } => "end_if",
            Construct::Loop(_) => "end_loop",
            Construct::Switch { .. } => "end_switch",
        }
    }
}
