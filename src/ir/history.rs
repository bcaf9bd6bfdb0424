//! The log of what the passes did to a function, which `--explain` and `--stats` are made from.

use std::borrow::Cow;
use std::ops::Range;

use super::{Body, Stage};
use crate::base::Inst;

/// A rule or a pass.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Cause {
    pub name: Cow<'static, str>,
    /// The rule's file and line.
    pub defined_at: Option<(Cow<'static, str>, u32)>,
}

/// One rewrite of one instruction.
#[derive(Clone, Debug)]
pub struct Step {
    pub stage: Stage,
    pub cause: Cause,
    pub root: Inst,
    /// The numbers of the instructions that it made.
    pub created: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct History {
    /// The stage that is running.
    pub stage: Stage,
    pub steps: Vec<Step>,
}

impl Body {
    /// Logs that `root` was rewritten, making every instruction since [`Body::inst_count`] was `since`.
    #[inline]
    pub fn record(&mut self, root: Inst, since: usize, cause: impl FnOnce() -> Cause) {
        if let Some(history) = &mut self.history {
            history.steps.push(Step { stage: history.stage, cause: cause(), root, created: since..self.insts.len() });
        }
    }

    /// [`Body::record`] for a step that no rule describes.
    #[inline]
    pub fn record_pass(&mut self, root: Inst, since: usize, name: &'static str) {
        self.record(root, since, || Cause { name: name.into(), defined_at: None });
    }
}
