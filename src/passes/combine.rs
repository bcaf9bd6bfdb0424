//! Rewrites that keep the meaning: constant folding, the rules in `td/combines`, and dead code.
//!
//! ```text
//! %a = G_ADD 2, 3
//! %b = G_MUL %x, 1      =>    G_STORE %p, 5
//! G_STORE %p, %a
//! ```

use crate::base::{Inst, Result};
use crate::ir::{Body, Context, DeadCode, Module, Operand, Settings, fold, may_fold, transform};
use crate::rules::{NoHooks, Rewriter, settle};
use crate::tables::RuleSet;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |dead_code: &mut DeadCode, cx, _, body| function(cx, body, dead_code))
}

pub fn function(cx: Context, body: &mut Body, dead_code: &mut DeadCode) -> Result<()> {
    if cx.settings.optimize {
        simplify(cx, body)?;
        body.commit_phis();
        transform::simplify_branches(body, cx.registry);
    }
    dead_code.remove(body);
    Ok(())
}

/// Removes what other passes left unused.
pub fn clean(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |dead_code: &mut DeadCode, _, _, body| {
        dead_code.remove(body);
        Ok(())
    })
}

/// One walk in order, so that each instruction sees its operands already simplified.
fn simplify(cx: Context, body: &mut Body) -> Result<()> {
    let mut rewriter = Rewriter::new(cx, RuleSet::Combines);
    let mut block = body.entry();
    while let Some(current) = block {
        let mut next = body.first_inst(current);
        while let Some(inst) = skip_settled(&rewriter, body, next) {
            next = body.next_inst(inst);
            settle(body, inst, |body, inst| step(cx, &mut rewriter, body, inst))?;
        }
        block = body.next_block(current);
    }
    Ok(())
}

/// The first instruction of its block, from `next` on, that a step may change.
#[inline(never)]
fn skip_settled(rewriter: &Rewriter, body: &Body, mut next: Option<Inst>) -> Option<Inst> {
    loop {
        let data = &body[next?];
        let operands = body.operands_of(data);
        if body.are_stale(operands)
            || data.op.is_phi()
            || may_fold(body, data.op, data.ty, operands)
            || rewriter.may_rewrite(body, data)
        {
            return next;
        }
        next = data.next();
    }
}

fn step(cx: Context, rewriter: &mut Rewriter, body: &mut Body, inst: Inst) -> Result<bool> {
    body.refresh(inst);
    let data = &body[inst];
    let value = match data.op.is_phi() {
        true => only_input(body, inst),
        false => fold(cx.registry, body, data.op, data.ty, body.operands_of(data), data.flags),
    };
    let Some(value) = value else { return rewriter.rewrite_refreshed(body, inst, &mut NoHooks) };
    body.record_pass(inst, body.inst_count(), "fold");
    body.replace(inst, value);
    Ok(true)
}

/// The one value, other than itself, that a phi can take.
fn only_input(body: &Body, phi: Inst) -> Option<Operand> {
    let mut inputs = body.incoming(phi).map(|(value, _)| value).filter(|&value| value != phi.into());
    let first = inputs.next()?;
    inputs.all(|value| value == first).then_some(first)
}
