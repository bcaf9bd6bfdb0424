//! Applies a rule to an instance with the compiler's own engine, and asks when the result differs.

use hashbrown::HashMap;

use super::formula::Formula;
use super::instances::Instance;
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::{Body, ConstData, Context, Cursor, Flags, Operand, Registry, Settings, Type};
use crate::passes::legalize::{LegalTypes, LegalizeHooks, Summaries};
use crate::rules::{Hooked, Hooks, Rewriter};
use crate::tables::schema::{Expr, Function, Rule, Shortcut, Term, Test};
use crate::tables::{Opcode, RuleSet, TypeSet, hooks, op};
use crate::workbench::semantics::{self, Bits, Float, Machine, Operation, Scalar};

type Value = semantics::Value<Formula>;

/// The hook through which the prover sees the value of a rule's `Holds` test.
const OBSERVE: u16 = u16::MAX;

const GIVES_EITHER_ZERO: &[Opcode] = &[
    op::G_FMINNUM,
    op::G_FMAXNUM,
    op::G_VECREDUCE_FMINNUM,
    op::G_VECREDUCE_FMAXNUM,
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

struct ProverHooks<'a> {
    legalize: LegalizeHooks<'a>,
    observed: Vec<Operand>,
}

impl Hooks for ProverHooks<'_> {
    type Hook = u16;

    fn run(&mut self, hook: u16, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked> {
        match (hook.try_into(), arguments) {
            (Ok(hook), _) => self.legalize.run(hook, cursor, root, arguments),
            (_, &[test]) if hook == OBSERVE => {
                self.observed.push(test);
                Ok(Hooked::Value(test))
            }
            _ => Err(not_covered(format!("it calls the hook {}", hooks::NAMES[usize::from(hook)]))),
        }
    }
}

fn not_covered(why: impl Into<String>) -> Error {
    Error::unsupported(Loc::UNKNOWN, why)
}

struct Symbolic<'a> {
    registry: &'a Registry,
    is_vulkan: bool,
    undefined_behaviour: Formula,
    values: HashMap<Operand, Value>,
    inputs: Vec<(String, Value)>,
}

impl<'a> Machine<'a> for Symbolic<'a> {
    type Bits = Formula;

    fn registry(&self) -> &'a Registry {
        self.registry
    }

    fn is_vulkan(&self) -> bool {
        self.is_vulkan
    }

    fn undefined_if(&mut self, condition: Formula, _: &str) -> Result<()> {
        self.undefined_behaviour = self.undefined_behaviour.clone() | condition;
        Ok(())
    }

    fn effect(&mut self, operation: Operation, _: &[Value]) -> Result<Value> {
        Err(operation.unknown())
    }
}

impl Symbolic<'_> {
    fn input(&mut self, operand: Operand, name: String, ty: Type, may_be_poison: bool) -> Result<Value> {
        let poison = || if may_be_poison { Formula::arbitrary_truth() } else { false.into() };
        let scalar = |ty, width| Scalar { poison: poison(), ..Scalar::new(ty, Formula::arbitrary(width)) };
        let value = Value::filled(self.registry, ty, &scalar)?;
        self.values.insert(operand, value.clone());
        self.inputs.push((name, value.clone()));
        Ok(value)
    }

    fn value(&mut self, operand: Operand) -> Result<Value> {
        let registry = self.registry;
        match operand {
            _ if let Some(known) = self.values.get(&operand) => Ok(known.clone()),
            Operand::Const(constant) => Value::constant(registry, constant, &mut |constant| {
                let ty = registry.const_type(constant);
                match registry.const_data(constant) {
                    _ if let Some(known) = self.values.get(&Operand::Const(constant)) => Ok(known.clone()),
                    ConstData::Spec { id, .. } => self.input(constant.into(), format!("constant {id}"), ty, false),
                    ConstData::Op { op, operands } => self.compute(Operation::new(*op, ty), operands.iter().copied()),
                    _ => Err(not_covered("it uses an address")),
                }
            }),
            Operand::Lit(word) => Ok(Value::literal(word)),
            Operand::Type(ty) => Ok(Value::of_type(ty)),
            _ => Ok(Value::of_type(Type::VOID)),
        }
    }

    fn compute(&mut self, operation: Operation, operands: impl Iterator<Item = Operand>) -> Result<Value> {
        let operands: Vec<Value> = operands.map(|operand| self.value(operand)).collect::<Result<_>>()?;
        semantics::compute(self, operation, &operands)
    }

    /// What `body` returns. An instruction that has a value keeps it, so both sides agree on each free choice.
    fn run(&mut self, body: &Body) -> Result<Value> {
        for inst in body.all_insts() {
            let data = &body[inst];
            let operands = body.resolved_operands(inst);
            if data.op == op::G_RET {
                return self.value(operands[0]);
            } else if !self.values.contains_key(&Operand::Reg(inst)) {
                let value =
                    self.compute(Operation { op: data.op, flags: data.flags, ty: data.ty }, operands.into_iter())?;
                self.values.insert(inst.into(), value);
            }
        }
        Err(not_covered("it adds control flow"))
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
    old.poison.clone() | (same & !new.poison.clone())
}

/// Why there is no query.
pub enum Obstacle {
    /// The pattern has no meaning on these types, or the rule's conditions rule them out.
    Pattern(Error),
    Result(Error),
}

pub fn build(rule: &Rule, mut instance: Instance, settings: &Settings, is_vulkan: bool) -> Result<Query, Obstacle> {
    let before = instance.listing();
    let root = instance.root;
    let registry = &instance.module.registry;
    let body = &mut instance.module.bodies[instance.func];
    let undefined_behaviour = false.into();
    let mut machine = Symbolic { registry, is_vulkan, undefined_behaviour, values: HashMap::new(), inputs: Vec::new() };
    for &param in &body.params {
        // SPIR-V has no poison, so by selection every register holds some number.
        let may_be_poison = rule.set != RuleSet::Selections.0;
        machine.input(param.into(), param.to_string(), body[param].ty, may_be_poison).map_err(Obstacle::Pattern)?;
    }
    let old = machine.run(body).map_err(Obstacle::Pattern)?;
    if old.ty() != body[root].ty || old.scalars().is_empty() {
        return Err(Obstacle::Pattern(not_covered("its types are beyond the prover")));
    }
    let mut applies = !std::mem::replace(&mut machine.undefined_behaviour, false.into());
    let any_zero = body[root].flags.contains(Flags::NSZ) || GIVES_EITHER_ZERO.contains(&body[root].op);
    machine.values.remove(&Operand::Reg(root));

    let (rule, expected) = unguarded(rule);
    let summaries = Summaries::default();
    let types = LegalTypes::new(registry, &settings.device, &summaries);
    let mut hooks = ProverHooks { legalize: LegalizeHooks { types: &types, counter: Type::I32 }, observed: Vec::new() };
    let mut rewriter = Rewriter::new(Context::new(registry, &instance.module.functions, settings), RuleSet(rule.set));
    if !rewriter.rewrite_by(&[rule], body, root, None, &mut hooks).map_err(Obstacle::Result)? {
        return Err(Obstacle::Pattern(not_covered("its hook declines")));
    }
    let new = machine.run(body).map_err(Obstacle::Result)?;
    for (&test, expected) in hooks.observed.iter().zip(expected) {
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
    Ok(Query { wrong, shown, adds_undefined_behaviour, before, after: instance.listing() })
}
