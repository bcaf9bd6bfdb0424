//! Tells at a glance that an instruction is legal, as nearly all are.

use super::types::LegalTypes;
use crate::base::{Const, Inst};
use crate::ir::{Body, Operand, Settings, Type};
use crate::tables::schema::{Pattern, Rule};
use crate::tables::{Opcode, RuleSet, TypeSet, op};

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

/// What the rules and the driver may want of each opcode.
fn triggers(settings: &Settings) -> Vec<Trigger> {
    let rules = |set| settings.rules.table(set).rules.iter().filter(|rule| settings.device.satisfies(rule.predicates));
    let results_of = |rule: &Rule| match rule.pattern[0].kind {
        Pattern::Inst { types, .. } => elements(types),
        _ => ANY,
    };
    let mut triggers = vec![Trigger::default(); Opcode::count()];
    // A SPIR-V instruction on legal types is expanded only if the device lacks it.
    let may_expand = |rule: &&Rule| Opcode(rule.root()).is_generic() || !settings.device.can_emit(Opcode(rule.root()));
    for rule in rules(RuleSet::Widenings).chain(rules(RuleSet::Expansions)).filter(may_expand) {
        triggers[usize::from(rule.root())].result |= results_of(rule);
    }
    // Those rules are only for what cannot be selected.
    for rule in rules(RuleSet::Selections) {
        let trigger = &mut triggers[usize::from(rule.root())];
        if (*trigger == Trigger::ALWAYS || trigger.first_operand != 0)
            && let Some(other) = Trigger::unless_selected_by(rule)
        {
            // Where one trigger cannot say both, it keeps the rule that is not for booleans.
            match *trigger {
                Trigger { result, .. } if result == other.result => trigger.first_operand &= other.first_operand,
                _ if *trigger == Trigger::ALWAYS || other.first_operand & BOOL != 0 => *trigger = other,
                _ => {}
            }
        }
    }
    for rule in rules(RuleSet::Lowerings) {
        triggers[usize::from(rule.root())].result |= results_of(rule);
    }
    for (opcode, custom) in CUSTOM {
        let trigger = &mut triggers[opcode.index()];
        *trigger = if *trigger == Trigger::default() { custom } else { Trigger::ALWAYS };
    }
    triggers
}

pub struct FastPath {
    triggers: Vec<Trigger>,
    /// The legal numbers, but for those that need an extension.
    numbers: TypeSet,
    /// For each constant of the module so far, whether it is illegal or needs instructions. Empty if none is.
    illegal_constants: Vec<bool>,
}

impl FastPath {
    pub fn new(settings: &Settings, types: &LegalTypes) -> FastPath {
        let numbers = types.legal - TypeSet::OddInt - TypeSet::WideInt - TypeSet::BF16;
        let mut fast_path = FastPath { triggers: triggers(settings), numbers, illegal_constants: Vec::new() };
        let count = types.registry.const_count();
        for constant in (0..count as u32).map(Const::from_u32) {
            if !fast_path.is_plain(types, types.registry.const_type(constant)) || types.needs_instructions(constant) {
                fast_path.illegal_constants.resize(count, false);
                fast_path.illegal_constants[constant.as_u32() as usize] = true;
            }
        }
        fast_path
    }

    pub fn has_illegal_constants(&self) -> bool {
        !self.illegal_constants.is_empty()
    }

    #[inline]
    fn is_plain(&self, types: &LegalTypes, ty: Type) -> bool {
        let class = ty.class();
        self.numbers.contains(class) || OTHER_SCALARS.contains(class) || (ty.is_aggregate() && types.is_legal(ty))
    }

    /// Whether `inst`, which is older than this table, is surely legal. With `has_parts`, its operands get a look too.
    #[inline]
    pub fn passes(&self, types: &LegalTypes, body: &Body, inst: Inst, has_parts: bool) -> bool {
        let ty = body[inst].ty;
        let trigger = &self.triggers[body[inst].op.index()];
        if !self.is_plain(types, ty) || elements(ty.class()) & trigger.result != 0 {
            return false;
        }
        let is_illegal = |&operand: &Operand| match operand {
            Operand::Const(constant) => self.illegal_constants.get(constant.as_u32() as usize) == Some(&true),
            Operand::Reg(definition) => has_parts && !self.is_plain(types, body[definition].ty),
            _ => false,
        };
        if (has_parts || self.has_illegal_constants()) && body.operands(inst).iter().any(is_illegal) {
            return false;
        }
        if trigger.first_operand != 0 {
            return elements(body.type_of(types.registry, body.operands(inst)[0]).class()) & trigger.first_operand == 0;
        }
        let is_storable = |&operand: &Operand| match body.type_of(types.registry, operand) {
            ty if ty.is_aggregate() => types.is_storable(ty),
            ty => !ty.is_bool() && self.is_plain(types, ty),
        };
        !trigger.unstorable || body.operands(inst)[1..].iter().all(is_storable)
    }
}
