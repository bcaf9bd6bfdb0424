//! Tells at a glance that an instruction is legal, as nearly all are.

use super::types::LegalTypes;
use crate::base::Const;
use crate::ir::{Body, InstData, Operand, Settings, Type};
use crate::tables::schema::{Pattern, Rule};
use crate::tables::{Opcode, ResultRule, RuleSet, TypeSet, op};

/// The element bits of a [`TypeSet`].
type Elements = u32;

const fn elements(set: TypeSet) -> Elements {
    set.bits() as Elements
}

const AGGREGATES: Elements = elements(TypeSet::Array.union(TypeSet::Struct));
const ANY: Elements = elements(TypeSet::all());
/// Pointers, handles and the like, which are legal everywhere.
const OTHER_SCALARS: TypeSet = TypeSet::ELEMENTS
    .difference(TypeSet::NUMBERS)
    .difference(TypeSet::Array)
    .difference(TypeSet::Struct)
    .union(TypeSet::Scalar);
/// The numbers that need an extension, and a close look even where they are legal.
pub const RARE_NUMBERS: TypeSet = TypeSet::OddInt.union(TypeSet::WideInt).union(TypeSet::BF16);
const BOOL: Elements = elements(TypeSet::I1);

/// What keeps an instruction on legal types from passing. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Trigger {
    result: Elements,
    first_operand: Elements,
    /// Any value or type after the first operand that memory cannot hold.
    unstorable: bool,
}

impl Trigger {
    const ALWAYS: Trigger = Trigger::result(ANY);
    const UNSTORABLE: Trigger = Trigger { unstorable: true, ..Trigger::result(0) };

    const fn result(result: Elements) -> Trigger {
        Trigger { result, first_operand: 0, unstorable: false }
    }

    /// What is left to ask of the operands of an `opcode` that gives a `ty`.
    fn given(self, types: &LegalTypes, opcode: Opcode, ty: Type) -> Trigger {
        let is_like_first = opcode.info().result == ResultRule::OfOperand(0);
        let first_operand = if is_like_first { 0 } else { self.first_operand };
        match is_plain(types, ty) && elements(ty.class()) & (self.result | (self.first_operand ^ first_operand)) == 0 {
            true => Trigger { result: 0, first_operand, unstorable: self.unstorable && self.first_operand == 0 },
            false => Trigger::ALWAYS,
        }
    }

    /// For one that [`Trigger::given`] has left.
    #[inline(never)]
    fn fires(self, types: &LegalTypes, body: &Body, data: &InstData) -> bool {
        if self.result != 0 {
            return true;
        }
        let type_of = |operand: Operand| body.type_of(types.registry, operand);
        if self.first_operand != 0 {
            return elements(type_of(body.operands_of(data)[0]).class()) & self.first_operand != 0;
        }
        let is_storable = |&operand: &Operand| match type_of(operand) {
            ty if ty.is_aggregate() => types.is_storable(ty),
            ty => !ty.is_bool() && is_plain(types, ty),
        };
        !body.operands_of(data)[1..].iter().all(is_storable)
    }

    /// All that `rule` does not take, if it asks only for the elements of the result and of the first operand.
    fn unless_selected_by(rule: &Rule) -> Option<Trigger> {
        let outside = |set: TypeSet| set.contains(TypeSet::SHAPES).then_some(ANY & !elements(set));
        let is_free = |pattern| matches!(pattern, Pattern::Rest) || pattern == Pattern::Operand(TypeSet::all());
        let (Pattern::Inst { types, .. }, [first, rest @ ..]) = (rule.pattern[0].kind, &rule.pattern[1..]) else {
            return None;
        };
        let Pattern::Operand(first) = first.kind else { return None };
        let is_unconditional = rule.guards.is_empty() && (rule.needs | rule.forbids).is_empty();
        (is_unconditional && rest.iter().all(|term| is_free(term.kind))).then_some(())?;
        Some(Trigger { result: outside(types)?, first_operand: outside(first)?, unstorable: false })
    }
}

/// The opcodes that the driver treats on its own.
const CUSTOM: [(Opcode, Trigger); 9] = [
    (op::G_LOAD, Trigger::result(BOOL | AGGREGATES)),
    (op::G_BITCAST, Trigger { first_operand: BOOL, ..Trigger::result(BOOL) }),
    (op::G_STORE, Trigger::UNSTORABLE),
    (op::G_GEP, Trigger::UNSTORABLE),
    (op::G_EXTRACT_DYNAMIC, Trigger::UNSTORABLE),
    (op::G_INSERT_DYNAMIC, Trigger::UNSTORABLE),
    (op::G_ALLOCA, Trigger::ALWAYS),
    (op::G_SWITCH, Trigger::ALWAYS),
    (op::G_ROUTINE, Trigger::ALWAYS),
];

/// What the rules and the driver may want of `opcode`.
fn trigger_of(settings: &Settings, opcode: Opcode) -> Trigger {
    let device = &settings.device;
    let rules =
        |set| settings.rules.table(set).for_opcode(opcode).iter().filter(|rule| device.satisfies(rule.predicates));
    let results_of = |set| rules(set).fold(0, |results, rule: &Rule| results | elements(rule.filter.result));
    let mut trigger = Trigger::result(results_of(RuleSet::Widenings) | results_of(RuleSet::Expansions));
    // A SPIR-V instruction on legal types is expanded only if the device lacks it.
    if trigger.result != 0 && !opcode.is_generic() && device.can_emit(opcode) {
        trigger = Trigger::default();
    }
    // Those rules are only for what cannot be selected.
    if trigger == Trigger::ALWAYS {
        for other in rules(RuleSet::Selections).filter_map(Trigger::unless_selected_by) {
            // Where one trigger cannot say both, it keeps the rule that is not for booleans.
            match trigger {
                _ if trigger != Trigger::ALWAYS && trigger.first_operand == 0 => break,
                Trigger { result, .. } if result == other.result => trigger.first_operand &= other.first_operand,
                _ if trigger == Trigger::ALWAYS || other.first_operand & BOOL != 0 => trigger = other,
                _ => {}
            }
        }
    }
    trigger.result |= results_of(RuleSet::Lowerings);
    match CUSTOM.iter().find(|&&(custom, _)| custom == opcode) {
        Some(&(_, custom)) if trigger == Trigger::default() => custom,
        Some(_) => Trigger::ALWAYS,
        None => trigger,
    }
}

/// How many pairs of an opcode and a type are remembered. A power of two.
const RECENT_PAIRS: usize = 128;

/// The triggers of the opcodes that have been met, which are few of all.
pub struct Triggers {
    /// By opcode, an index into `known` or past its end.
    places: Vec<u16>,
    known: Vec<Trigger>,
    /// By hash, some opcodes and result types, each with what is left to ask of the operands, if anything.
    recent: [(u64, Option<Trigger>); RECENT_PAIRS],
}

impl Default for Triggers {
    fn default() -> Triggers {
        Triggers { places: Vec::new(), known: Vec::new(), recent: [(u64::MAX, None); RECENT_PAIRS] }
    }
}

impl Triggers {
    /// Whether the instruction needs a close look, even if its operands are legal.
    #[inline(always)]
    pub fn fire(&mut self, settings: &Settings, types: &LegalTypes, body: &Body, data: &InstData) -> bool {
        let (pair, slot) = data.cache_key(RECENT_PAIRS);
        if self.recent[slot].0 != pair {
            self.recent[slot] = (pair, self.look_up(settings, types, data));
        }
        self.recent[slot].1.is_some_and(|trigger| trigger.fires(types, body, data))
    }

    #[inline(never)]
    fn look_up(&mut self, settings: &Settings, types: &LegalTypes, data: &InstData) -> Option<Trigger> {
        let known = self.places.get(data.op.index()).and_then(|&place| self.known.get(usize::from(place)));
        let trigger = known.copied().unwrap_or_else(|| self.add(settings, data.op));
        Some(trigger.given(types, data.op, data.ty)).filter(|&left| left != Trigger::default())
    }

    #[cold]
    fn add(&mut self, settings: &Settings, opcode: Opcode) -> Trigger {
        self.places.resize(Opcode::count(), u16::MAX);
        self.places[opcode.index()] = self.known.len() as u16;
        let trigger = trigger_of(settings, opcode);
        self.known.push(trigger);
        trigger
    }
}

#[inline(always)]
fn is_plain(types: &LegalTypes, ty: Type) -> bool {
    let class = ty.class();
    (types.legal - RARE_NUMBERS).contains(class)
        || OTHER_SCALARS.contains(class)
        || (ty.is_aggregate() && types.is_legal(ty))
}

/// For each constant of the module so far, whether it is illegal or needs instructions. Empty if none is.
pub struct IllegalConstants(Vec<bool>);

impl IllegalConstants {
    pub fn new(types: &LegalTypes) -> IllegalConstants {
        let mut illegal = Vec::new();
        let count = types.registry.const_count();
        for constant in (0..count as u32).map(Const::from_u32) {
            let ty = types.registry.const_type(constant);
            if !is_plain(types, ty) || types.needs_instructions(constant) {
                illegal.resize(count, false);
                illegal[constant.as_u32() as usize] = true;
            }
        }
        IllegalConstants(illegal)
    }

    pub fn may_be_in(&self, body: &Body) -> bool {
        !self.0.is_empty() && body.constants().any(|constant| self.0.get(constant.as_u32() as usize) != Some(&false))
    }

    /// Whether one of `operands` is such a constant or, with `has_parts`, a register of no plain type.
    #[inline]
    pub fn are_among(&self, types: &LegalTypes, body: &Body, operands: &[Operand], has_parts: bool) -> bool {
        operands.iter().any(|&operand| match operand {
            Operand::Const(constant) => self.0.get(constant.as_u32() as usize) == Some(&true),
            Operand::Reg(definition) => has_parts && !is_plain(types, body[definition].ty),
            _ => false,
        })
    }
}
