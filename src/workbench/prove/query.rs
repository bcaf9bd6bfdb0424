//! Applies a rule to an instance with the compiler's own engine, and asks when the result differs.

use super::floats::Fusion;
use super::formula::Formula;
use super::instances::Instance;
use super::machine::{Symbolic, Value, not_covered};
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::{Body, Context, Cursor, Flags, Operand, Settings, Type};
use crate::passes::fit;
use crate::passes::legalize::{LegalTypes, LegalizeHooks, Summaries};
use crate::rules::{Call, Hooked, Hooks, Rewriter};
use crate::tables::hooks::BuiltinHook;
use crate::tables::schema::{Expr, Function, Rule, Shortcut, Term, Test};
use crate::tables::{Opcode, RuleSet, TypeSet, hooks, op};
use crate::workbench::semantics::{self, Bits, Float, Operation, Scalar};

/// The hook through which the prover sees the value of a rule's `Holds` test.
const OBSERVE: u16 = u16::MAX;

const GIVES_EITHER_ZERO: &[Opcode] = &[
    op::G_FMINNUM,
    op::G_FMAXNUM,
    op::G_VECREDUCE_FMINNUM,
    op::G_VECREDUCE_FMAXNUM,
    op::GL_FMin,
    op::GL_FMax,
    op::GL_FClamp,
    op::GL_NMin,
    op::GL_NMax,
    op::GL_NClamp,
    op::CL_fmin,
    op::CL_fmax,
    op::CL_fmin_common,
    op::CL_fmax_common,
    op::CL_fclamp,
    op::CL_minmag,
    op::CL_maxmag,
];

pub struct Query {
    /// Holds where the rule is wrong.
    pub wrong: Formula,
    /// What to show of a counterexample: the inputs, the old value and the new.
    pub shown: Vec<(String, Value)>,
    pub adds_undefined_behaviour: Formula,
    pub before: String,
    pub after: String,
    /// Why a difference would not show that the rule is wrong.
    pub excuse: Option<String>,
    /// The other readings under which the rule may be right.
    pub other_readings: Vec<Reading>,
}

/// One of the ways in which a pattern's float operations may be carried out. A rule may choose any.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    fusion: Fusion,
    relaxed: Flags,
}

/// `rule` on any target, with its `Holds` tests computed as a part of the result; and what each should give.
fn unguarded(rule: &Rule) -> (Rule, Vec<bool>) {
    let tests = rule.guards.iter().filter_map(|guard| match guard.test {
        Test::Holds(test) => Some((rule.result[usize::from(test)], guard.expected)),
        _ => None,
    });
    let mut result = rule.result.to_vec();
    let mut steps = Vec::new();
    let mut expected = Vec::new();
    let mut node = |kind, children: &[Term<Expr>]| {
        result.extend_from_slice(children);
        Term { kind, first: (result.len() - children.len()) as u16, count: children.len() as u8, slot: 0 }
    };
    for (test, should_hold) in tests {
        let boolean = node(Expr::Scalar(TypeSet::I1), &[]);
        let typed = node(Expr::Call(Function::Typed), &[boolean, test]);
        steps.push(node(Expr::Hook(OBSERVE), &[typed]));
        expected.push(should_hold);
    }
    steps.push(rule.result[0]);
    let root = node(Expr::Call(Function::Let), &steps);
    result[0] = root;
    let guards = Vec::new().into();
    (
        Rule {
            predicates: Default::default(),
            is_users: false,
            shortcut: Shortcut::None,
            guards,
            result: result.into(),
            ..rule.clone()
        },
        expected,
    )
}

/// `rule` on any device. The conditions of a call's rule are about types, so they fold.
fn portable(rule: &Rule) -> Rule {
    let guards = rule.guards.iter().copied().filter(|guard| matches!(guard.test, Test::Holds(_))).collect();
    Rule { predicates: Default::default(), is_users: false, shortcut: Shortcut::None, guards, ..rule.clone() }
}

struct ProverHooks<'a> {
    legalize: LegalizeHooks<'a>,
    observed: Vec<Operand>,
}

impl Hooks for ProverHooks<'_> {
    type Hook = u16;

    fn run(&mut self, hook: u16, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked> {
        match (hook.try_into(), arguments) {
            (Ok(hook), _) => self.legalize.run(hook, cursor, root, arguments),
            (_, &[value]) if matches!(hook.try_into(), Ok(BuiltinHook::Fit)) => {
                Ok(fit(cursor, value, cursor.body[root].ty).map_or(Hooked::Declined, Hooked::Value))
            }
            (_, &[test]) if hook == OBSERVE => {
                self.observed.push(test);
                Ok(Hooked::Value(test))
            }
            _ => Err(not_covered(format!("it calls the hook {}", hooks::NAMES[usize::from(hook)]))),
        }
    }
}

/// Whether `new` is one of the values that `old` stands for.
fn refines(old: &Scalar<Formula>, new: &Scalar<Formula>, ignores_zero_sign: bool) -> Formula {
    let mut same = old.bits.equals(&new.bits);
    if old.ty.is_float() {
        let a = Float::new(old.ty, &old.bits);
        let b = Float::new(old.ty, &new.bits);
        same = same | (a.is_nan() & b.is_nan()) | (a.is_zero() & b.is_zero() & ignores_zero_sign.into());
    }
    let is_kept = if old.poison.id() == new.poison.id() { same } else { same & !new.poison.clone() };
    old.poison.clone() | is_kept
}

/// Why there is no query.
pub enum Obstacle {
    /// The pattern has no meaning on these types, or the rule's conditions rule them out.
    Pattern(Error),
    Result(Error),
}

/// What the pattern gives, with its parameters as the machine's inputs.
fn run_pattern(machine: &mut Symbolic, rule: &Rule, instance: &Instance) -> Result<Value> {
    let body = &instance.module.bodies[instance.func];
    let root = &body[instance.root];
    for &param in &body.params {
        // SPIR-V has no poison, so by selection every register holds some number. So does an argument of a builtin.
        let may_be_poison = ![RuleSet::Selections.0, RuleSet::Builtins.0].contains(&rule.set);
        machine.input(param.into(), param.to_string(), body[param].ty, may_be_poison)?;
    }
    let old = match &instance.overload {
        None => machine.run(body, |_| false)?,
        Some(overload) => {
            let arguments = body.operands(instance.root)[1..].iter().map(|&argument| machine.value(argument));
            let arguments = arguments.collect::<Result<Vec<_>>>()?;
            let call = Operation { op: root.op, flags: root.flags, ty: root.ty };
            semantics::apply_meaning(machine, &overload.meaning, call, &arguments)?
        }
    };
    if old.ty() != root.ty || old.scalars().is_empty() {
        Err(not_covered("its types are beyond the prover"))
    } else {
        Ok(old)
    }
}

/// The body of `instance` after `rule`, and the value of each `Holds` test with what it should be.
fn rewrite(rule: &Rule, instance: &Instance, settings: &Settings) -> Result<(Body, Vec<(Operand, bool)>), Obstacle> {
    let Instance { module, func, root, overload } = instance;
    let mut body = module.bodies[*func].clone();
    let operands = body.resolved_operands(*root);
    let call = overload.as_ref().map(|overload| Call { arguments: &operands[1..], signs: &overload.signs });
    let summaries = Summaries::default();
    let types = LegalTypes::new(&module.registry, &settings.device, &summaries);
    let mut hooks = ProverHooks { legalize: LegalizeHooks { types: &types, counter: Type::I32 }, observed: Vec::new() };
    let mut rewriter = Rewriter::new(Context::new(&module.registry, &module.functions, settings), RuleSet(rule.set));
    if call.is_some() {
        let namesakes = settings.rules.table(RuleSet(rule.set)).named(&rule.key).iter();
        let earlier = namesakes.take_while(|it| it.name != rule.name).filter(|it| it.is_unconditional());
        let earlier: Vec<Rule> = earlier.map(portable).collect();
        if rewriter.rewrite_by(&earlier, &mut body.clone(), *root, call, &mut hooks).unwrap_or(true) {
            return Err(Obstacle::Pattern(not_covered("other rules take every call that has a meaning")));
        }
    }
    let (rule, expected) = if call.is_some() { (portable(rule), Vec::new()) } else { unguarded(rule) };
    if !rewriter.rewrite_by(&[rule], &mut body, *root, call, &mut hooks).map_err(Obstacle::Result)? {
        let why = if call.is_some() { "it takes no call that has a meaning" } else { "its hook declines" };
        return Err(Obstacle::Pattern(not_covered(why)));
    }
    Ok((body, hooks.observed.into_iter().zip(expected).collect()))
}

pub fn build(
    rule: &Rule,
    instance: &Instance,
    settings: &Settings,
    is_vulkan: bool,
    reading: Reading,
) -> Result<Query, Obstacle> {
    let root = instance.root;
    let pattern = &instance.module.bodies[instance.func];
    let mut machine = Symbolic::new(&instance.module.registry, &settings.rules, is_vulkan);
    machine.floats.fusion = reading.fusion;
    machine.floats.relaxed = reading.relaxed;
    let old = run_pattern(&mut machine, rule, instance).map_err(Obstacle::Pattern)?;
    let mut applies = !std::mem::replace(&mut machine.undefined_behaviour, false.into());
    let any_zero = pattern[root].flags.contains(Flags::NSZ) || GIVES_EITHER_ZERO.contains(&pattern[root].op);
    let other_readings = other_readings(rule, machine.floats.has_choice_of_fusion);
    let has_leeway = rule.needs.intersects(machine.floats.sensitive_to) || machine.floats.is_approximate;
    machine.values.remove(&Operand::Reg(root));
    machine.floats.fusion = Fusion::Either;

    let (body, tests) = rewrite(rule, instance, settings)?;
    let has_free_zero = |inst| body[inst].flags.contains(Flags::NSZ) && !(any_zero && inst == root);
    let new = machine.run(&body, has_free_zero).map_err(Obstacle::Result)?;
    for (test, expected) in tests {
        let test = machine.value(body.resolve(test)).map_err(Obstacle::Result)?;
        let holds =
            test.scalars().iter().fold(Formula::from(true), |all, it| all & !it.bits.is_zero() & !it.poison.clone());
        applies = applies & if expected { holds } else { !holds };
    }
    if matches!(applies, Formula::Truth(false)) {
        return Err(Obstacle::Pattern(not_covered("its conditions never hold")));
    }
    let olds = old.scalars();
    let news = new.scalars();
    if !olds.iter().map(|it| it.bits.width()).eq(news.iter().map(|it| it.bits.width())) {
        return Err(Obstacle::Result(Error::malformed(Loc::UNKNOWN, "its result has the wrong type")));
    }
    let differs =
        olds.iter().zip(news).fold(Formula::from(false), |any, (old, new)| any | !refines(old, new, any_zero));
    let mut shown = machine.inputs;
    let adds_undefined_behaviour = machine.undefined_behaviour;
    shown.extend([("the pattern".to_owned(), old), ("the result".to_owned(), new)]);
    let wrong = applies & (differs | adds_undefined_behaviour.clone());
    let excuse = match machine.floats.uninterpreted {
        Some(op) => Some(format!("it rests on the values of {op}, which z3 has no theory of")),
        None => has_leeway
            .then(|| "its result is not exactly the pattern's, whose precision leaves room for that".to_owned()),
    };
    let [before, after] = [pattern, &body].map(|body| instance.listing(body));
    Ok(Query { wrong, shown, adds_undefined_behaviour, before, after, excuse, other_readings })
}

fn other_readings(rule: &Rule, has_choice_of_fusion: bool) -> Vec<Reading> {
    let relaxed = rule.needs & (Flags::CONTRACT | Flags::ARCP | Flags::REASSOC);
    let fusions = [Fusion::Fused, Fusion::Unfused].into_iter().filter(|_| has_choice_of_fusion);
    let readings = fusions.map(|fusion| Reading { fusion, relaxed: Flags::empty() });
    readings.chain((!relaxed.is_empty()).then_some(Reading { fusion: Fusion::Either, relaxed })).collect()
}
