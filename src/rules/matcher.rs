//! Matches a pattern against an instruction and those that define its operands.

use crate::base::Inst;
use crate::ir::{Body, Operand, Operands, Registry, mask};
use crate::tables::schema::{Pattern, Rule, Term};
use crate::tables::{Opcode, Traits, TypeSet, op};

/// What the names of a rule stand for.
pub struct Bindings {
    pub slots: [Operand; Rule::SLOTS],
    pub rest: Operands,
}

impl Default for Bindings {
    fn default() -> Bindings {
        Bindings { slots: [Operand::Lit(0); Rule::SLOTS], rest: Operands::new() }
    }
}

pub struct Matcher<'a> {
    pub registry: &'a Registry,
    pub body: &'a Body,
    pub rule: &'a Rule,
    pub bindings: &'a mut Bindings,
}

impl Matcher<'_> {
    /// `signs` has the sign, if any, of each of the first operands.
    #[inline]
    pub fn root(&mut self, root: Inst, operands: &[Operand], signs: &[TypeSet]) -> bool {
        let term = &self.rule.pattern[0];
        let Pattern::Inst { op, types } = term.kind else { return false };
        self.bindings.slots[usize::from(term.slot)] = root.into();
        self.body[root].ty.is_in(types) && self.operands(Opcode(op), term, operands, signs)
    }

    #[inline]
    fn operands(&mut self, op: Opcode, term: &Term<Pattern>, operands: &[Operand], signs: &[TypeSet]) -> bool {
        let terms = &self.rule.pattern[term.children()];
        self.in_order(terms, operands, signs)
            || matches!(operands, &[a, b] if op.has(Traits::Commutative) && self.in_order(terms, &[b, a], signs))
    }

    fn in_order(&mut self, terms: &[Term<Pattern>], operands: &[Operand], signs: &[TypeSet]) -> bool {
        for (index, term) in terms.iter().enumerate() {
            if matches!(term.kind, Pattern::Rest) {
                if term.slot != 0 {
                    self.bindings.rest.clear();
                    self.bindings.rest.extend(operands[index..].iter().map(|&operand| self.body.resolve(operand)));
                }
                return true;
            }
            let Some(&operand) = operands.get(index) else { return false };
            let operand = self.body.resolve(operand);
            if !self.operand(term, operand, signs.get(index).copied().unwrap_or(TypeSet::empty())) {
                return false;
            }
            self.bindings.slots[usize::from(term.slot)] = operand;
        }
        terms.len() == operands.len()
    }

    #[inline]
    fn operand(&mut self, term: &Term<Pattern>, operand: Operand, sign: TypeSet) -> bool {
        let registry = self.registry;
        let body = self.body;
        let is_in = |types: TypeSet| types.is_all() || types.contains(body.type_of(registry, operand).class() | sign);
        match (term.kind, operand) {
            (Pattern::Operand(types), _) | (Pattern::Constant(types), Operand::Const(_)) => is_in(types),
            (Pattern::Again(slot), _) => self.bindings.slots[usize::from(slot)] == operand,
            (Pattern::Inst { op, types }, Operand::Reg(inst)) => {
                body[inst].op == Opcode(op)
                    && (body[inst].flags.contains(self.rule.needs) || body[inst].op == op::G_CONSTRUCT)
                    && is_in(types)
                    && self.operands(Opcode(op), term, body.operands(inst), &[])
            }
            (Pattern::Int(value), _) => is_integer(registry, operand, value),
            (Pattern::Real(bits), Operand::Const(_)) => registry.as_float(operand).map(f64::to_bits) == Some(bits),
            (Pattern::Text(index), Operand::Str(text)) => registry.str(text) == self.rule.strings[usize::from(index)],
            _ => false,
        }
    }
}

/// Whether `operand` is a literal with this value, or a constant with it in each lane.
#[inline]
pub fn is_integer(registry: &Registry, operand: Operand, value: i64) -> bool {
    match operand {
        Operand::Lit(word) => word == value as u32,
        Operand::Const(constant) => match registry.const_type(constant) {
            ty if !ty.is_int() => false,
            ty if ty.bits() > 64 => registry.int(ty, value) == constant,
            ty => registry.as_bits(operand) == Some(value as u64 & mask(ty.bits())),
        },
        _ => false,
    }
}
