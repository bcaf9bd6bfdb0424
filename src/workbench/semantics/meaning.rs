//! Evaluates the `Meaning` records of `td/meanings` on values.
//!
//! They are compiled like rules, but the rule engine is not used: it folds, and it is what is being checked.

use smallvec::SmallVec;

use super::rounding::encode;
use super::{Bits, Machine, Operation, Value, compute};
use crate::base::{Error, Loc, Result};
use crate::ir::{Flags, Operand, Operands, Type, result_type};
use crate::tables::schema::{Expr, Function, Pattern, Rule, Shortcut, Term};
use crate::tables::{Opcode, OperandRule, RuleSet, Rules, Traits, op};
use crate::verify;

pub fn find<'a, B: Bits>(
    rules: &'a Rules,
    operation: Operation,
    operands: &[Value<B>],
    is_vulkan: bool,
) -> Option<&'a Rule> {
    let fits = |rule: &&Rule| {
        let terms = &rule.pattern[rule.pattern[0].children()];
        let fixed = terms.iter().take_while(|term| term.kind != Pattern::Rest).count();
        let matches = |(term, operand): (&Term<Pattern>, &Value<B>)| match term.kind {
            Pattern::Operand(types) => operand.ty().is_in(types),
            Pattern::Int(value) => operand.known() == Some(value as u64),
            _ => true,
        };
        rule.serves(is_vulkan)
            && operation.flags.contains(rule.needs)
            && (operands.len() == fixed || (operands.len() > fixed && terms.len() > fixed))
            && terms.iter().zip(operands).all(matches)
    };
    rules.table(RuleSet::Meanings).for_opcode(operation.op).iter().find(fits)
}

pub fn apply<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    rule: &Rule,
    root: Operation,
    operands: &[Value<B>],
) -> Result<Value<B>> {
    if let Shortcut::Rename(op) = rule.shortcut {
        return compute(machine, Operation { op: Opcode(op), ..root }, operands);
    }
    Expansion::new(machine, rule, root, operands).value(&rule.result[0], root.ty)
}

/// Whether the `Holds` conditions of `rule` are known to be met.
#[cfg(feature = "prove")]
pub fn holds<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    rule: &Rule,
    root: Operation,
    operands: &[Value<B>],
) -> bool {
    let mut expansion = Expansion::new(machine, rule, root, operands);
    rule.guards.iter().all(|guard| {
        let crate::tables::schema::Test::Holds(test) = guard.test else { return true };
        let value = expansion.value(&rule.result[usize::from(test)], Type::BOOL);
        value.is_ok_and(|value| value.known() == Some(guard.expected.into()))
    })
}

struct Expansion<'e, M, B: Bits> {
    machine: &'e mut M,
    rule: &'e Rule,
    root: Operation,
    named: Vec<(u8, Value<B>)>,
    rest: &'e [Value<B>],
}

impl<'a, 'e, B: Bits, M: Machine<'a, Bits = B>> Expansion<'e, M, B> {
    fn new(machine: &'e mut M, rule: &'e Rule, root: Operation, operands: &'e [Value<B>]) -> Self {
        let terms = &rule.pattern[rule.pattern[0].children()];
        let fixed = terms.iter().take_while(|term| term.kind != Pattern::Rest).count();
        let named = terms.iter().map(|term| term.slot).zip(operands.iter().cloned()).take(fixed).collect();
        Expansion { machine, rule, root, named, rest: &operands[fixed..] }
    }

    /// `hint` is the type of a number that stands here.
    fn value(&mut self, term: &Term<Expr>, hint: Type) -> Result<Value<B>> {
        let children = &self.rule.result[term.children()];
        let value = match term.kind {
            Expr::Slot(slot) => {
                self.named.iter().rfind(|(named, _)| *named == slot).ok_or_else(|| self.root.unknown())?.1.clone()
            }
            Expr::Int(value) => number(hint, value),
            Expr::Real(bits) if hint.is_float() => real(hint, f64::from_bits(bits)),
            Expr::Lit(word) | Expr::Enumerant(word) => Value::literal(word),
            Expr::Scalar(element) => Value::of_type(Type::first_in(element)),
            Expr::Call(function) => self.call(function, children, hint)?,
            Expr::Inst { op, flags, inherits, typed, .. } => {
                let flags = if inherits { flags | self.root.flags } else { flags };
                match children.split_first().filter(|_| typed) {
                    Some((ty, operands)) => {
                        let ty = self.value(ty, hint)?.ty();
                        self.instruction(Operation { op: Opcode(op), flags, ty }, operands)?
                    }
                    None => self.instruction(Operation { op: Opcode(op), flags, ty: hint }, children)?,
                }
            }
            _ => return Err(self.root.unknown()),
        };
        if term.slot != 0 {
            self.named.push((term.slot, value.clone()));
        }
        Ok(value)
    }

    /// A number takes the type of the operand before it that has one, or else of the last.
    fn instruction(&mut self, operation: Operation, terms: &[Term<Expr>]) -> Result<Value<B>> {
        let mut values: SmallVec<[Option<Value<B>>; 4]> = SmallVec::from_elem(None, terms.len());
        let mut hint = operation.ty;
        for adapts in [false, true] {
            for (index, term) in terms.iter().enumerate().filter(|(_, term)| term.kind != Expr::Rest) {
                if term.kind.adapts() == adapts && values[index].is_none() {
                    values[index] = Some(self.value(term, hint)?);
                }
                let is_condition = operation.op == op::G_SELECT && index == 0;
                if let Some(value) = values[index].as_ref().filter(|_| !is_condition) {
                    hint = if operation.op.has(Traits::Elementwise) { value.ty() } else { hint };
                }
            }
        }
        let mut operands: SmallVec<[Value<B>; 4]> = values.into_iter().flatten().collect();
        if operands.len() < terms.len() {
            operands.extend(self.rest.iter().cloned());
        }
        let operand_type = |index: usize| operands.get(index).map_or(Type::VOID, Value::ty);
        let ty = result_type(self.machine.registry(), operation.op, operand_type).unwrap_or(operation.ty);
        if self.rule.is_users {
            self.check(Operation { ty, ..operation }, &operands)?;
        }
        compute(self.machine, Operation { ty, ..operation }, &operands)
    }

    /// The definitions trust the types of their operands, which only the built-in meanings have earned.
    fn check(&self, Operation { op, ty, .. }: Operation, operands: &[Value<B>]) -> Result<()> {
        let registry = self.machine.registry();
        let rules = op.info().operands;
        let is_literal = |position| match rules.get(position) {
            Some(&rule) => rule == OperandRule::Literal,
            None => op.has(Traits::NamesMembers) && op != op::G_CONSTRUCT,
        };
        let stand_in = |(position, value): (usize, &Value<B>)| match value.known() {
            Some(word) if is_literal(position) => Operand::Lit(word as u32),
            _ => registry.undef(value.ty()).into(),
        };
        let operands: Operands = operands.iter().enumerate().map(stand_in).collect();
        let Rule { name, file, line, .. } = self.rule;
        verify::without_function(registry, |checker| checker.inst(op, ty, &operands)).map_err(|why| {
            Error::malformed(Loc::UNKNOWN, format!("the meaning `{name}` ({file}:{line}) is ill-typed: {why}"))
        })
    }

    fn call(&mut self, function: Function, terms: &[Term<Expr>], hint: Type) -> Result<Value<B>> {
        let registry = self.machine.registry();
        let mut values = SmallVec::<[Value<B>; 2]>::new();
        for term in terms {
            let hint = match (function, values.first()) {
                (Function::Typed | Function::ZExtOrTrunc, Some(ty)) => ty.ty(),
                _ => hint,
            };
            values.push(self.value(term, hint)?);
        }
        let mut convert = |op, ty: &Value<B>, x: &Value<B>| {
            compute(self.machine, Operation::new(op, ty.ty()), std::slice::from_ref(x))
        };
        Ok(match (function, &values[..]) {
            (Function::Let | Function::Typed, [.., last]) => last.clone(),
            (Function::ResultType, []) => Value::of_type(self.root.ty),
            (Function::TypeOf, [x]) => Value::of_type(x.ty()),
            (Function::ElementOf, [x]) => Value::of_type(x.ty().scalar()),
            (Function::IntLike, [x]) => Value::of_type(x.ty().as_int()),
            (Function::Wider, [x]) => Value::of_type(Type::int(x.ty().bits() * 2).like(x.ty())),
            (Function::Like, [element, shape]) => Value::of_type(element.ty().like(shape.ty())),
            (Function::VectorOf, [element, lanes]) => {
                Value::of_type(element.ty().with_lanes(lanes.known().unwrap_or(1) as u32))
            }
            (Function::Pair, [a, b]) => Value::of_type(registry.tuple(&[a.ty(), b.ty()])),
            (Function::ZExtOrTrunc, [ty, x]) => convert(op::G_ZEXT, ty, x)?,
            (Function::SExtOrTrunc, [ty, x]) => convert(op::G_SEXT, ty, x)?,
            (Function::Splat, [x, shape]) => {
                let lane = |index| x.lane(index).cloned().ok_or_else(|| self.root.unknown());
                Value::from_lanes(x.ty().like(shape.ty()), lane)?
            }
            (Function::SameType, [a, b]) => Value::new(Type::BOOL, B::constant(1, (a.ty() == b.ty()).into())),
            (Function::Width, []) => number(hint, hint.bits().into()),
            (Function::WidthOf, [x]) => number(hint, x.ty().bits().into()),
            (Function::LanesOf, [x]) => number(hint, x.ty().lanes().into()),
            (Function::SignBit, []) => Value::splat(hint, B::sign_bit(hint.bits())),
            (Function::SignedMax, []) => Value::splat(hint, B::sign_bit(hint.bits()).inverted()),
            (Function::Undef, []) => Value::poison(registry, hint)?,
            _ => return Err(self.root.unknown()),
        })
    }
}

fn real<B: Bits>(ty: Type, value: f64) -> Value<B> {
    Value::splat(ty, encode(ty.scalar(), value, 0, Flags::empty()).into())
}

fn number<B: Bits>(ty: Type, value: i64) -> Value<B> {
    let ty = if ty.is_numeric() { ty } else { Type::I32 };
    if ty.is_float() {
        real(ty, value as f64)
    } else {
        Value::splat(ty, B::constant(64, value as u64).resize_signed(ty.bits()))
    }
}
