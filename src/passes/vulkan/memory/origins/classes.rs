//! Groups the pointers that phis and selects join into classes, and finds which variables each class can
//! point into and at which offsets. A pointer of a class then needs only a tag for the variable and an index.
//!
//! ```text
//! %p = G_PHI @a, ^entry, %next, ^loop      one class: in @a, at a multiple of 8
//! %next = G_GEP %p, i64, 1                 so %p is one phi, of the index
//! ```

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use crate::base::{Func, Inst};
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Body, Operand, Registry};
use crate::passes::vulkan::memory::derivation::merged_values;
use crate::passes::vulkan::memory::points_to::{PointsTo, Targets};
use crate::passes::vulkan::memory::{Congruence, Derivation, Displacement, Variable, gcd};

/// Every pointer of a class is `excess` bytes past a multiple of `step` into one of `variables`.
#[derive(Clone, Default)]
pub struct Class {
    pub variables: Arc<[Variable]>,
    pub may_be_null: bool,
    /// Some variable is an array of descriptors.
    pub has_descriptors: bool,
    pub step: i64,
    pub excess: i64,
}

#[derive(Clone, Copy, Default)]
enum Base {
    #[default]
    Undefined,
    Null,
    Variable(Variable),
    Merge(usize),
    /// Null, a device address, or one of this set of variables.
    Decoded(usize),
}

/// A pointer: `constant` bytes and some multiple of `step` past its base.
#[derive(Clone, Copy, Default)]
struct Summary {
    base: Base,
    constant: i64,
    step: i64,
}

#[derive(Default)]
pub struct Classes {
    summaries: HashMap<Inst, Summary>,
    /// By merge.
    classes: Vec<Class>,
}

impl Classes {
    pub fn find(body: &Body, insts: &[Inst], registry: &Registry, func: Func, facts: &PointsTo) -> Classes {
        let mut classes = Classes::default();
        let mut inputs = Vec::new();
        let mut merges = 0;
        for &inst in insts {
            if !is_reference(registry, body[inst].ty) {
                continue;
            }
            let at = |base| Summary { base, constant: 0, step: 0 };
            let summary = match Derivation::of(body, registry, inst) {
                Derivation::Variable => at(Base::Variable(Variable::Local(func, inst))),
                Derivation::Same(pointer) => classes.summary(registry, pointer),
                Derivation::Moved(pointer) => {
                    let from = classes.summary(registry, pointer);
                    let displacement = Displacement::of(body, registry, inst);
                    let step = displacement.terms.iter().fold(from.step, |step, term| gcd(step, term.stride));
                    Summary { base: from.base, constant: from.constant.wrapping_add(displacement.constant), step }
                }
                Derivation::Merge => {
                    inputs.extend(merged_values(body, inst).map(|value| (merges, value)));
                    merges += 1;
                    at(Base::Merge(merges - 1))
                }
                Derivation::FromInteger(_)
                    if let Some(&Targets { set, offsets }) = facts.functions[func].decoded.get(&inst) =>
                {
                    let Congruence { step, excess } = decodable(offsets);
                    Summary { base: Base::Decoded(set), constant: excess, step }
                }
                Derivation::FromInteger(_) | Derivation::Foreign => at(Base::Null),
            };
            classes.summaries.insert(inst, summary);
        }
        let edges: Vec<_> = inputs.into_iter().map(|(to, value)| (to, classes.summary(registry, value))).collect();
        classes.classes = solve(merges, &edges, registry, &facts.sets);
        classes
    }

    fn summary(&self, registry: &Registry, pointer: Operand) -> Summary {
        let base = match (pointer, registry.as_global(pointer)) {
            (Operand::Reg(inst), _) => return self.summaries.get(&inst).copied().unwrap_or_default(),
            (_, Some(global)) => Base::Variable(Variable::Global(global)),
            _ if registry.is_undef(pointer) => Base::Undefined,
            _ => Base::Null,
        };
        Summary { base, constant: 0, step: 0 }
    }

    /// The class of a phi or a select.
    pub fn of(&self, merge: Inst) -> Class {
        match self.summaries.get(&merge).map(|summary| summary.base) {
            Some(Base::Merge(merge)) => self.classes[merge].clone(),
            _ => Class::default(),
        }
    }
}

/// `offsets`, or more, so that the low 32 bits of an offset tell which of them it is.
pub fn decodable(offsets: Congruence) -> Congruence {
    if offsets.step < 1 << 24 { offsets } else { Congruence::new(gcd(offsets.step, 1 << 12), offsets.excess) }
}

fn solve(merges: usize, edges: &[(usize, Summary)], registry: &Registry, decoded: &[Arc<[Variable]>]) -> Vec<Class> {
    let mut sets = UnionFind::<usize>::new(merges);
    for &(to, from) in edges {
        if let Base::Merge(from) = from.base {
            sets.union(to, from);
        }
    }
    let leaders = sets.into_labeling();
    let mut classes = vec![Class::default(); merges];
    let mut variables = vec![Vec::new(); merges];
    let mut first_offsets = vec![None; merges];
    let mut seen = HashSet::new();
    for &(to, from) in edges {
        let leader = leaders[to];
        let class = &mut classes[leader];
        let difference = match from.base {
            Base::Undefined => continue,
            // These lead to no variable, so any offset will do.
            Base::Decoded(set) if decoded[set].is_empty() => 0,
            Base::Merge(_) => from.constant,
            Base::Null | Base::Variable(_) | Base::Decoded(_) => {
                class.excess = *first_offsets[leader].get_or_insert(from.constant);
                from.constant.wrapping_sub(class.excess)
            }
        };
        class.step = gcd(gcd(class.step, from.step), difference);
        match from.base {
            Base::Variable(variable) if seen.insert((leader, variable)) => variables[leader].push(variable),
            Base::Null => class.may_be_null = true,
            Base::Decoded(set) => {
                class.may_be_null = true;
                variables[leader].extend(decoded[set].iter().filter(|&&variable| seen.insert((leader, variable))));
            }
            _ => {}
        }
    }
    for (class, variables) in
        classes.iter_mut().zip(variables).filter(|(class, variables)| class.may_be_null || !variables.is_empty())
    {
        class.has_descriptors =
            variables.iter().any(|variable| variable.global(registry).is_some_and(|it| it.descriptors.is_some()));
        class.variables = variables.into();
        class.excess = class.excess.checked_rem_euclid(class.step).unwrap_or(class.excess);
    }
    leaders.iter().map(|&leader| classes[leader].clone()).collect()
}
