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
const BOOL: Elements = elements(TypeSet::I1);

/// What keeps an instruction on legal types from passing. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Watch {
    result: Elements,
    first_operand: Elements,
    /// Any value or type after the first operand that memory cannot hold.
    unstorable: bool,
}

impl Watch {
    const ALWAYS: Watch = Watch::result(ANY);
    const UNSTORABLE: Watch = Watch { unstorable: true, ..Watch::result(0) };

    const fn result(result: Elements) -> Watch {
        Watch { result, first_operand: 0, unstorable: false }
    }

    /// All that `rule` does not take, if it asks only for the elements of the result and of the first operand.
    fn unless_selected_by(rule: &Rule) -> Option<Watch> {
        let outside = |set: TypeSet| set.contains(TypeSet::SHAPES).then_some(ANY & !elements(set));
        let is_free = |pattern| matches!(pattern, Pattern::Rest) || pattern == Pattern::Operand(TypeSet::all());
        let (Pattern::Inst { types, .. }, [first, rest @ ..]) = (rule.pattern[0].kind, &rule.pattern[1..]) else {
            return None;
        };
        let Pattern::Operand(first) = first.kind else { return None };
        let is_unconditional = rule.guards.is_empty() && (rule.needs | rule.forbids).is_empty();
        (is_unconditional && rest.iter().all(|term| is_free(term.kind))).then_some(())?;
        Some(Watch { result: outside(types)?, first_operand: outside(first)?, unstorable: false })
    }
}

/// The opcodes that the driver treats on its own.
const CUSTOM: [(Opcode, Watch); 9] = [
    (op::G_LOAD, Watch::result(BOOL | AGGREGATES)),
    (op::G_BITCAST, Watch { first_operand: BOOL, ..Watch::result(BOOL) }),
    (op::G_STORE, Watch::UNSTORABLE),
    (op::G_GEP, Watch::UNSTORABLE),
    (op::G_EXTRACT_DYNAMIC, Watch::UNSTORABLE),
    (op::G_INSERT_DYNAMIC, Watch::UNSTORABLE),
    (op::G_ALLOCA, Watch::ALWAYS),
    (op::G_SWITCH, Watch::ALWAYS),
    (op::G_ROUTINE, Watch::ALWAYS),
];

/// What the rules and the driver may want of each opcode.
fn watches(settings: &Settings) -> Vec<Watch> {
    let is_on_target = |rule: &&Rule| if settings.device.is_vulkan() { rule.on_vulkan } else { rule.on_opencl };
    let rules = |set| settings.rules.table(set).rules.iter().filter(is_on_target);
    let results_of = |rule: &Rule| match rule.pattern[0].kind {
        Pattern::Inst { types, .. } => elements(types),
        _ => ANY,
    };
    let mut watches = vec![Watch::default(); Opcode::all().count()];
    for rule in rules(RuleSet::Widenings).chain(rules(RuleSet::Expansions)) {
        watches[usize::from(rule.root())].result |= results_of(rule);
    }
    // Those rules are only for what cannot be selected.
    for rule in rules(RuleSet::Selections) {
        let watch = &mut watches[usize::from(rule.root())];
        if (*watch == Watch::ALWAYS || watch.first_operand != 0)
            && let Some(other) = Watch::unless_selected_by(rule)
        {
            // Where one watch cannot say both, it keeps the rule that is not for booleans.
            match *watch {
                Watch { result, .. } if result == other.result => watch.first_operand &= other.first_operand,
                _ if *watch == Watch::ALWAYS || other.first_operand & BOOL != 0 => *watch = other,
                _ => {}
            }
        }
    }
    for rule in rules(RuleSet::Lowerings) {
        watches[usize::from(rule.root())].result |= results_of(rule);
    }
    for (opcode, custom) in CUSTOM {
        let watch = &mut watches[opcode.index()];
        *watch = if *watch == Watch::default() { custom } else { Watch::ALWAYS };
    }
    watches
}

pub struct Screen {
    watches: Vec<Watch>,
    /// The legal numbers, and what is legal as a scalar. Aggregates are in neither, nor what needs an extension.
    numbers: TypeSet,
    scalars: TypeSet,
    /// For each constant of the module so far, whether it is illegal or needs instructions. Empty if none is.
    awkward: Vec<bool>,
}

impl Screen {
    pub fn new(settings: &Settings, types: &LegalTypes) -> Screen {
        let vectors = [2, 3, 4, 8, 16].map(|lanes| Type::I32.vector(lanes));
        let common = [Type::BOOL, Type::I8, Type::I16, Type::I64, Type::F16, Type::F32, Type::F64];
        let numbers = common.into_iter().chain(vectors).filter(|&ty| types.is_legal(ty)).map(Type::class).collect();
        let uncommon = TypeSet::Array | TypeSet::Struct | TypeSet::OddInt | TypeSet::WideInt | TypeSet::BF16;
        let scalars = (TypeSet::ELEMENTS - uncommon) | TypeSet::Scalar;
        let mut screen = Screen { watches: watches(settings), numbers, scalars, awkward: Vec::new() };
        let count = types.registry.const_count();
        for constant in (0..count as u32).map(Const::from_u32) {
            if !screen.is_plain(types, types.registry.const_type(constant)) || types.needs_instructions(constant) {
                screen.awkward.resize(count, false);
                screen.awkward[constant.as_u32() as usize] = true;
            }
        }
        screen
    }

    pub fn has_awkward_constants(&self) -> bool {
        !self.awkward.is_empty()
    }

    #[inline]
    fn is_plain(&self, types: &LegalTypes, ty: Type) -> bool {
        let class = ty.class();
        self.numbers.contains(class) || self.scalars.contains(class) || (ty.is_aggregate() && types.is_legal(ty))
    }

    /// Whether `inst`, which is older than the screen, is surely legal. With `has_parts`, its operands get a look too.
    #[inline]
    pub fn passes(&self, types: &LegalTypes, body: &Body, inst: Inst, has_parts: bool) -> bool {
        let ty = body[inst].ty;
        let watch = &self.watches[body[inst].op.index()];
        if !self.is_plain(types, ty) || elements(ty.class()) & watch.result != 0 {
            return false;
        }
        let is_awkward = |&operand: &Operand| match operand {
            Operand::Const(constant) => self.awkward.get(constant.as_u32() as usize) == Some(&true),
            Operand::Reg(definition) => has_parts && !self.is_plain(types, body[definition].ty),
            _ => false,
        };
        if (has_parts || self.has_awkward_constants()) && body.operands(inst).iter().any(is_awkward) {
            return false;
        }
        if watch.first_operand != 0 {
            return elements(body.type_of(types.registry, body.operands(inst)[0]).class()) & watch.first_operand == 0;
        }
        let is_storable = |&operand: &Operand| match body.type_of(types.registry, operand) {
            ty if ty.is_aggregate() => types.is_storable(ty),
            ty => !ty.is_bool() && self.is_plain(types, ty),
        };
        !watch.unstorable || body.operands(inst)[1..].iter().all(is_storable)
    }
}
