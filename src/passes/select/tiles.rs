//! The `Select` rules one by one, for a selector of a user's own.
//!
//! ```text
//! %p = G_FMUL contract %a, %b      has two tiles at %s:    a rule that fuses, and covers %p too
//! %s = G_FADD contract %p, %c                              Selections.G_FADD
//! ```

use std::slice;

use super::hooks::SelectHooks;
use crate::base::{Inst, Result};
use crate::ir::{Body, Context, Module, Properties, Settings};
use crate::passes::combine;
use crate::rules::Rewriter;
use crate::tables::RuleSet;
use crate::tables::schema::{Expr, Rule};
use crate::verify;

/// Those of `rules` that can select `inst`, each with the other instructions that its pattern covers.
///
/// They end with the first that covers no other, since a later one may be right only where that does not apply. One
/// that calls a hook is left to the built-in selector, which keeps the hooks' state.
pub fn tiles<'a>(cx: Context, rules: &'a [Rule], body: &mut Body, inst: Inst) -> Vec<(&'a Rule, Vec<Inst>)> {
    let mut rewriter = Rewriter::new(cx, RuleSet::Selections);
    let mut found = Vec::new();
    for rule in rules {
        let Some(covered) = rewriter.cover(rule, body, inst) else { continue };
        let is_last = covered.is_empty();
        if !rule.result.iter().any(|term| matches!(term.kind, Expr::Hook(_))) {
            found.push((rule, covered));
        }
        if is_last {
            break;
        }
    }
    found
}

/// Whether `rule` still applied to `inst`.
pub fn apply(cx: Context, body: &mut Body, inst: Inst, rule: &Rule) -> Result<bool> {
    let mut rewriter = Rewriter::new(cx, RuleSet::Selections);
    Ok(rule.root() == body[inst].op.0
        && rewriter.rewrite_by(slice::from_ref(rule), body, inst, None, &mut SelectHooks::new(cx))?)
}

/// Selects what is left of a module that a user's pass has edited.
pub fn finish(module: &mut Module, settings: &Settings) -> Result<()> {
    verify::run(module, settings, Properties::ORDERED | Properties::LEGAL)?;
    combine::clean(module, settings)?;
    super::run(module, settings)
}
