//! Finds the rule for an instruction and applies it.

use std::borrow::Cow;

use cranelift_entity::{EntityRef, PrimaryMap};

use super::cache::ExpansionCache;
use super::evaluate::{Evaluator, RunHook, Stop};
use super::filter::trees::TREES;
use super::filter::{Subject, Tree};
use super::hooks::{Hooked, Hooks};
use super::matcher::{Bindings, Matcher};
use crate::base::limits::REWRITES;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::{Body, Cause, Context, Cursor, Flags, Function, InstData, Operand, Registry, Settings, Type};
use crate::tables::schema::{Expr, Pattern, Rule, RuleTable, Shortcut, Term};
use crate::tables::{Opcode, Predicates, RuleSet, TypeSet, hooks, op};

/// The arguments of a call, for rules that are found by name.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub arguments: &'a [Operand],
    /// `Signed`, `Unsigned` or nothing, for each of the first arguments.
    pub signs: &'a [TypeSet],
}

pub struct Rewriter<'a> {
    registry: &'a Registry,
    functions: &'a PrimaryMap<Func, Function>,
    /// Without them, only [unconditional](Rule::is_unconditional) rules apply.
    settings: Option<&'a Settings>,
    predicates: Predicates,
    table: &'a RuleTable,
    tree: Option<Tree>,
    bindings: Bindings,
    /// Whether some rule matched several instructions, which may have left the inner ones dead.
    pub left_dead_code: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(cx: Context<'a>, set: RuleSet) -> Rewriter<'a> {
        let portable = Rewriter::portable(cx.registry, cx.functions, cx.settings.rules.table(set));
        let is_built_in = matches!(portable.table.rules, Cow::Borrowed(_));
        let tree = TREES[usize::from(set.0)].filter(|_| is_built_in);
        Rewriter { settings: Some(cx.settings), predicates: cx.device.predicates(), tree, ..portable }
    }

    /// One that knows no device.
    pub fn portable(registry: &'a Registry, functions: &'a PrimaryMap<Func, Function>, table: &'a RuleTable) -> Self {
        let predicates = Predicates::default();
        let bindings = Bindings::default();
        Rewriter { registry, functions, settings: None, predicates, table, tree: None, bindings, left_dead_code: false }
    }

    /// The same, as if nothing but this were known of the device.
    pub fn assuming(self, predicates: Predicates) -> Self {
        Rewriter { predicates, ..self }
    }

    pub fn table(&self) -> &'a RuleTable {
        self.table
    }

    /// Applies the first rule that fits `inst`, if any does. New instructions go before it.
    #[inline(always)]
    pub fn rewrite(&mut self, body: &mut Body, inst: Inst, hooks: &mut impl Hooks) -> Result<bool> {
        body.refresh(inst);
        self.rewrite_refreshed(body, inst, hooks)
    }

    /// [`Rewriter::rewrite`] right after [`Body::refresh`].
    #[inline(always)]
    pub fn rewrite_refreshed(&mut self, body: &mut Body, inst: Inst, hooks: &mut impl Hooks) -> Result<bool> {
        // Nearly every instruction ends here, with no rule or with a new opcode, so this much is inlined.
        let Some(number) = self.first_passed(body, &body[inst]) else { return Ok(false) };
        let rule = &self.table().rules[number];
        match rule.shortcut {
            Shortcut::Rename(op) if body.history.is_none() => body.set_opcode(inst, Opcode(op)),
            Shortcut::Reorder(op) if body.history.is_none() => reorder(rule, body, inst, Opcode(op)),
            _ => {
                return Ok(self.apply(rule, body, inst, None, hooks)?
                    || self.rewrite_by(&self.table().alternatives(number)[1..], body, inst, None, hooks)?);
            }
        }
        Ok(true)
    }

    /// False if no rule fits an instruction that holds no replaced register.
    #[inline(always)]
    pub fn may_rewrite(&self, body: &Body, data: &InstData) -> bool {
        self.first_passed(body, data).is_some()
    }

    /// The number of the first rule whose quick tests an instruction passes.
    #[inline(always)]
    fn first_passed(&self, body: &Body, data: &InstData) -> Option<usize> {
        let subject = self.subject(body, data, None);
        let Some(tree) = self.tree else { return self.interpret(&subject) };
        debug_assert_eq!(tree(&subject), self.interpret(&subject), "the tree and the table differ on {}", subject.op);
        tree(&subject)
    }

    #[inline(never)]
    fn interpret(&self, subject: &Subject) -> Option<usize> {
        self.table.rules.element_offset(subject.next_passed(&mut self.table.for_opcode(subject.op).iter())?)
    }

    /// The opcode that a call becomes with just its arguments, if that is all that the first of `rules` to fit does.
    #[inline]
    pub fn renaming(
        &self,
        rules: &[Rule],
        body: &Body,
        ty: Type,
        flags: Flags,
        operands: &[Operand],
    ) -> Option<Opcode> {
        let Rewriter { registry, predicates, .. } = *self;
        let subject = Subject { registry, body, op: op::G_CALL, ty, flags, operands, predicates };
        let Shortcut::Rename(op) = subject.next_passed(&mut rules.iter())?.shortcut else { return None };
        Some(Opcode(op))
    }

    /// Like [`Rewriter::rewrite_refreshed`], but copies what a rule did to a like instruction. `cache` serves only
    /// this table.
    #[inline]
    pub fn rewrite_with(
        &mut self,
        cache: &mut ExpansionCache,
        body: &mut Body,
        inst: Inst,
        hooks: &mut impl Hooks,
    ) -> Result<bool> {
        let Some(first) = self.first_passed(body, &body[inst]) else { return Ok(false) };
        let mut rules = self.table().alternatives(first).iter();
        let mut next = rules.next();
        while let Some(rule) = next {
            let is_repeatable = rule.filter.is_repeatable && rule.shortcut == Shortcut::None && !rule.is_users;
            let has_applied = match self.table.rules.element_offset(rule).filter(|_| is_repeatable) {
                Some(number) => self.apply_or_replay(cache, number, body, inst, hooks)?,
                None => self.apply(rule, body, inst, None, hooks)?,
            };
            if has_applied {
                return Ok(true);
            }
            next = self.subject(body, &body[inst], None).next_passed(&mut rules);
        }
        Ok(false)
    }

    fn apply_or_replay(
        &mut self,
        cache: &mut ExpansionCache,
        number: usize,
        body: &mut Body,
        inst: Inst,
        hooks: &mut impl Hooks,
    ) -> Result<bool> {
        let rule = &self.table().rules[number];
        if let Some(fits) = cache.replay_rule(body, self.registry, inst, number as u32, rule.filter.extracts) {
            return Ok(fits);
        }
        let since = body.inst_count();
        let fits = self.apply(rule, body, inst, None, hooks)?;
        if fits {
            cache.record(body, inst, since);
        } else if body.inst_count() == since {
            cache.record_misfit();
        }
        Ok(fits)
    }

    /// Like [`Rewriter::rewrite`], with these rules. With `call`, patterns see its arguments and not the operands.
    #[inline(never)]
    pub fn rewrite_by(
        &mut self,
        rules: &[Rule],
        body: &mut Body,
        inst: Inst,
        call: Option<Call>,
        hooks: &mut impl Hooks,
    ) -> Result<bool> {
        body.refresh(inst);
        let mut rules = rules.iter();
        loop {
            let subject = self.subject(body, &body[inst], call);
            let Some(rule) = subject.next_passed(&mut rules) else { return Ok(false) };
            if self.apply(rule, body, inst, call, hooks)? {
                return Ok(true);
            }
        }
    }

    /// The first rule whose pattern and conditions fit `inst`. Nothing changes.
    pub fn find(&mut self, body: &mut Body, inst: Inst) -> Option<&'a Rule> {
        body.refresh(inst);
        let settings = self.settings;
        self.table().alternatives(self.first_passed(body, &body[inst])?).iter().find(|rule| {
            self.subject(body, &body[inst], None).passes(rule)
                && (rule.filter.is_whole
                    || self.matches(rule, body, inst, None)
                        && self
                            .evaluator(rule, body, inst, &mut |_, _, _| Ok(Hooked::Declined))
                            .passes_guards(settings))
        })
    }

    /// If `rule` fits `inst`, the other instructions that its pattern matches. Nothing changes.
    pub fn cover(&mut self, rule: &Rule, body: &mut Body, inst: Inst) -> Option<Vec<Inst>> {
        // The matcher keeps only what has a name, so the others get the last slots.
        let mut named = rule.clone();
        let mut slots = Vec::new();
        let inner = named.pattern.to_mut()[1..].iter_mut().filter(|term| matches!(term.kind, Pattern::Inst { .. }));
        for (term, spare) in inner.zip((1..Rule::SLOTS as u8).rev()) {
            term.slot = if term.slot == 0 { spare } else { term.slot };
            slots.push(usize::from(term.slot));
        }
        body.refresh(inst);
        (self.subject(body, &body[inst], None).passes(rule) && self.matches(&named, body, inst, None)).then_some(())?;
        let covered = slots.iter().filter_map(|&slot| self.bindings.slots[slot].as_reg()).collect();
        let settings = self.settings;
        self.evaluator(rule, body, inst, &mut |_, _, _| Ok(Hooked::Declined)).passes_guards(settings).then_some(covered)
    }

    #[inline(always)]
    fn evaluator<'e>(
        &'e mut self,
        rule: &'e Rule,
        body: &'e mut Body,
        root: Inst,
        run: &'e mut RunHook<'e>,
    ) -> Evaluator<'e> {
        let Rewriter { functions, registry, bindings, .. } = self;
        let cursor = Cursor::before(body, registry, root);
        Evaluator { cursor, functions, rule, root, bindings, run_hook: run, folds_only: false }
    }

    #[inline(always)]
    fn subject<'b>(&'b self, body: &'b Body, data: &InstData, call: Option<Call<'b>>) -> Subject<'b> {
        let operands = call.map_or_else(|| body.operands_of(data), |call| call.arguments);
        let Rewriter { registry, predicates, .. } = *self;
        Subject { registry, body, op: data.op, ty: data.ty, flags: data.flags, operands, predicates }
    }

    #[inline]
    fn matches(&mut self, rule: &Rule, body: &Body, inst: Inst, call: Option<Call>) -> bool {
        let Call { arguments, signs } = call.unwrap_or(Call { arguments: body.operands(inst), signs: &[] });
        Matcher { registry: self.registry, body, rule, bindings: &mut self.bindings }.root(inst, arguments, signs)
    }

    #[inline(never)]
    fn apply(
        &mut self,
        rule: &Rule,
        body: &mut Body,
        inst: Inst,
        call: Option<Call>,
        hooks: &mut impl Hooks,
    ) -> Result<bool> {
        let since = body.inst_count();
        // A call's operands are not the arguments that its rule sees.
        match if call.is_some() { Shortcut::None } else { rule.shortcut } {
            Shortcut::Rename(op) => body.set_opcode(inst, Opcode(op)),
            Shortcut::Reorder(op) => reorder(rule, body, inst, Opcode(op)),
            Shortcut::None if self.matches(rule, body, inst, call) && self.evaluate(rule, body, inst, hooks)? => {
                let is_orphan = |term: &Term<Pattern>| matches!(term.kind, Pattern::Inst { .. }) && term.slot == 0;
                self.left_dead_code |= rule.pattern[1..].iter().any(is_orphan);
            }
            Shortcut::None => return Ok(false),
        }
        let defined_at = || Some((rule.file.clone(), rule.line));
        body.record(inst, since, || Cause { name: rule.name.clone(), defined_at: defined_at() });
        Ok(true)
    }

    #[inline(never)]
    fn evaluate<H: Hooks>(&mut self, rule: &Rule, body: &mut Body, root: Inst, hooks: &mut H) -> Result<bool> {
        let loc = body[root].loc;
        let mut run_hook = |number: u16, cursor: &mut Cursor, arguments: &[Operand]| match H::Hook::try_from(number) {
            Ok(hook) => hooks.run(hook, cursor, root, arguments),
            Err(_) => {
                let hook = hooks::NAMES[usize::from(number)];
                Err(Error::malformed(loc, format!("rule `{}` calls {hook}, which belongs to another pass", rule.name)))
            }
        };
        let settings = self.settings;
        let mut evaluator = self.evaluator(rule, body, root, &mut run_hook);
        if !evaluator.passes_guards(settings) {
            return Ok(false);
        }
        let outcome = if rule.is_users { evaluator.replace_root_checked() } else { evaluator.replace_root() };
        match outcome {
            Ok(()) | Err(Stop::Done) => Ok(true),
            Err(Stop::Declined) => Ok(false),
            Err(Stop::Failed(error)) => Err(error.or_at(loc)),
        }
    }
}

#[inline(never)]
fn reorder(rule: &Rule, body: &mut Body, inst: Inst, op: Opcode) {
    let terms = &rule.result[rule.result[0].children()];
    body.rearrange(inst, op, |before, after| {
        for term in terms {
            match term.kind {
                Expr::Slot(slot) => after.push(after[before.start + usize::from(slot) - 1]),
                Expr::Lit(word) => after.push(Operand::Lit(word)),
                _ => {
                    (before.start + usize::from(rule.filter.operands)..before.end).for_each(|at| after.push(after[at]))
                }
            }
        }
    });
}

/// Calls `step` on `inst`. If that reports a change, goes on with all that it made until there are no more changes.
#[inline(always)]
pub fn settle(body: &mut Body, inst: Inst, mut step: impl FnMut(&mut Body, Inst) -> Result<bool>) -> Result<()> {
    let since = body.inst_count();
    if step(body, inst)? {
        for made in (since..body.inst_count()).map(Inst::new).chain([inst]) {
            repeat(body, made, &mut step)?;
        }
    }
    Ok(())
}

/// Calls `step` on `inst` and on all that it puts in its place, until it reports no more changes.
#[inline(never)]
fn repeat(body: &mut Body, inst: Inst, step: &mut impl FnMut(&mut Body, Inst) -> Result<bool>) -> Result<()> {
    let Some(block) = body.block_of(inst) else { return Ok(()) };
    let end = body.next_inst(inst);
    let mut next = Some(inst);
    let mut fuel = REWRITES;
    while let Some(inst) = next.filter(|_| next != end) {
        let before = body.prev_inst(inst);
        if !step(body, inst)? {
            next = body.next_inst(inst);
            continue;
        }
        next = before.map_or_else(|| body.first_inst(block), |before| body.next_inst(before));
        fuel -= 1;
        if fuel == 0 {
            let message = format!("the rules rewrite {} without end; do two of them undo each other?", body[inst].op);
            return Err(Error::limit(body[inst].loc, message));
        }
    }
    Ok(())
}
