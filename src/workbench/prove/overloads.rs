//! Turns the meanings of a builtin or an intrinsic into small functions that call it, one for each overload.

use super::instances::{Instance, Overload, POINTER_BITS};
use super::machine::{Symbolic, Value};
use crate::base::Loc;
use crate::ir::{Operand, Operands, Registry, Type};
use crate::tables::schema::{Pattern, Rule, Term};
use crate::tables::{Rules, TypeSet, op};
use crate::workbench::semantics::{self, Operation};

const SCALARS: [Type; 8] = [Type::BOOL, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];

/// The calls whose first argument has `width` bits: on scalars and on the shortest vectors that will do.
pub fn instances(meanings: &[Rule], width: u32) -> Vec<Instance> {
    let registry = Registry::new(POINTER_BITS);
    let mut instances = Vec::new();
    for meaning in meanings {
        let on_lanes = |lanes| typings(&registry, meaning, width, lanes);
        let vectors = [2, 4].into_iter().map(on_lanes).find(|typings| !typings.is_empty());
        instances.extend(on_lanes(0).iter().chain(vectors.iter().flatten()).filter_map(|types| call(meaning, types)));
    }
    instances
}

fn allowed(term: &Term<Pattern>) -> TypeSet {
    match term.kind {
        Pattern::Inst { types, .. } | Pattern::Operand(types) | Pattern::Constant(types) => types,
        _ => TypeSet::all(),
    }
}

/// The result's type and then the arguments'. With `lanes`, at least one is such a vector.
fn typings(registry: &Registry, meaning: &Rule, width: u32, lanes: u32) -> Vec<Vec<Type>> {
    let mut choices = SCALARS.to_vec();
    choices.extend(SCALARS.iter().filter(|_| lanes > 0).map(|ty| ty.vector(lanes)));
    let mut typings = vec![Vec::new()];
    for (position, term) in meaning.pattern.iter().enumerate() {
        let fits = |ty: &&Type| match term.kind {
            Pattern::Int(_) => **ty == Type::BOOL,
            _ => ty.is_in(allowed(term)) && (position != 1 || ty.bits() == width),
        };
        let longer =
            |start: &Vec<Type>| choices.iter().filter(fits).map(|&ty| [&start[..], &[ty]].concat()).collect::<Vec<_>>();
        typings = typings.iter().flat_map(longer).collect();
    }
    let rules = Rules::default();
    let machine = &mut Symbolic::new(registry, &rules, false);
    typings.retain(|types| {
        let arguments: Vec<Value> = types[1..].iter().map(|&ty| Value::of_type(ty)).collect();
        types.iter().any(|ty| ty.is_vector()) == (lanes > 0)
            && semantics::holds(machine, meaning, Operation::new(op::G_INTRINSIC, types[0]), &arguments)
    });
    typings
}

fn call(meaning: &Rule, types: &[Type]) -> Option<Instance> {
    let terms = &meaning.pattern[1..];
    let instance = Instance::new(|cursor| {
        let mut operands = Operands::from_slice(&[cursor.registry.intern_str(&meaning.key).into()]);
        operands.extend(terms.iter().zip(&types[1..]).map(|(term, &ty)| match term.kind {
            Pattern::Int(value) => cursor.int(ty, value),
            _ => Operand::Reg(cursor.body.add_param(ty, Loc::UNKNOWN)),
        }));
        let root = cursor.insert(op::G_INTRINSIC, types[0], &operands);
        cursor.body[root].flags = meaning.needs;
        Some(root)
    })?;
    let sign = |term| Some(allowed(term) & TypeSet::SIGNS).filter(|&signs| signs != TypeSet::SIGNS).unwrap_or_default();
    let overload = Overload { meaning: meaning.clone(), signs: terms.iter().map(sign).collect() };
    Some(Instance { overload: Some(overload), ..instance })
}
