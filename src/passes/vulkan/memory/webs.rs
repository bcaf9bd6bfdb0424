//! Finds, for the pointers that phis, selects and integers join into a web, which variables they can point into and
//! at which offsets. A web then needs no more than a tag for the variable and an index for the offset.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use hashbrown::HashSet;
use petgraph::unionfind::UnionFind;

use super::links::{Link, Movement, merged_values};
use super::offset::gcd;
use super::roots::{Root, Roots};
use crate::base::Inst;
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Body, Operand, Registry};
use crate::tables::op;

/// Every pointer of a web is `excess` bytes past a multiple of `step` into one of `roots`.
#[derive(Clone, Default)]
pub(super) struct Web {
    pub roots: Rc<[Root]>,
    pub may_be_null: bool,
    /// Some root is an array of descriptors.
    pub has_descriptors: bool,
    pub step: i64,
    pub excess: i64,
}

#[derive(Clone, Copy, Default)]
enum Base {
    #[default]
    Undefined,
    Null,
    Root(Root),
    Merge(usize),
}

/// A pointer: `constant` bytes and some multiple of `step` past its base.
#[derive(Clone, Copy, Default)]
struct Summary {
    base: Base,
    constant: i64,
    step: i64,
}

/// The merge that stands for all addresses that pass through integers.
const INTEGERS: usize = 0;

#[derive(Default)]
pub(super) struct Webs {
    summaries: SecondaryMap<Inst, Summary>,
    /// By merge.
    webs: Vec<Web>,
}

impl Webs {
    pub fn find(body: &Body, registry: &Registry, roots: &mut Roots) -> Webs {
        let mut webs = Webs::default();
        let mut inputs = Vec::new();
        let mut to_integers = Vec::new();
        let mut merges = 1;
        let mut from_integers = false;
        for inst in body.all_insts() {
            if body[inst].op == op::G_PTRTOINT {
                to_integers.push((INTEGERS, body.operand(inst, 0)));
            }
            if !is_reference(registry, body[inst].ty) {
                continue;
            }
            let at = |base| Summary { base, constant: 0, step: 0 };
            webs.summaries[inst] = match Link::of(body, registry, inst) {
                Link::Variable => at(Base::Root(roots.of_local(body, registry, inst))),
                Link::Same(pointer) => webs.summary(registry, roots, pointer),
                Link::Moved(pointer) => {
                    let from = webs.summary(registry, roots, pointer);
                    let movement = Movement::of(body, registry, inst);
                    let step = movement.terms.iter().fold(from.step, |step, term| gcd(step, term.stride));
                    Summary { base: from.base, constant: from.constant.wrapping_add(movement.constant), step }
                }
                Link::Merge => {
                    inputs.extend(merged_values(body, inst).map(|value| (merges, value)));
                    merges += 1;
                    at(Base::Merge(merges - 1))
                }
                Link::FromInteger(_) => {
                    from_integers = true;
                    at(Base::Merge(INTEGERS))
                }
                Link::Foreign => Summary::default(),
            };
        }
        if from_integers {
            inputs.append(&mut to_integers);
        }
        let mut edges: Vec<_> =
            inputs.into_iter().map(|(to, value)| (to, webs.summary(registry, roots, value))).collect();
        if from_integers {
            let anywhere = |base| (INTEGERS, Summary { base, constant: 0, step: 1 });
            edges
                .extend(roots.in_initializers().iter().map(|&root| Base::Root(root)).chain([Base::Null]).map(anywhere));
        }
        webs.webs = solve(merges, &edges, roots);
        webs
    }

    fn summary(&self, registry: &Registry, roots: &mut Roots, pointer: Operand) -> Summary {
        let base = match (pointer, registry.as_global(pointer)) {
            (Operand::Reg(inst), _) => return self.summaries[inst],
            (_, Some(global)) => Base::Root(roots.of_global(registry, global)),
            _ if registry.is_undef(pointer) => Base::Undefined,
            _ => Base::Null,
        };
        Summary { base, constant: 0, step: 0 }
    }

    pub fn of_integers(&self) -> Web {
        self.webs.get(INTEGERS).cloned().unwrap_or_default()
    }

    /// The web of a phi or a select.
    pub fn of(&self, merge: Inst) -> Web {
        match self.summaries[merge].base {
            Base::Merge(merge) => self.webs[merge].clone(),
            _ => Web::default(),
        }
    }
}

fn solve(merges: usize, edges: &[(usize, Summary)], all: &Roots) -> Vec<Web> {
    let mut sets = UnionFind::<usize>::new(merges);
    for &(to, from) in edges {
        if let Base::Merge(from) = from.base {
            sets.union(to, from);
        }
    }
    let leaders = sets.into_labeling();
    let mut webs = vec![Web::default(); merges];
    let mut roots = vec![Vec::new(); merges];
    let mut first_offsets = vec![None; merges];
    let mut seen = HashSet::new();
    for &(to, from) in edges {
        let leader = leaders[to];
        let web = &mut webs[leader];
        let difference = match from.base {
            Base::Undefined => continue,
            Base::Merge(_) => from.constant,
            Base::Null | Base::Root(_) => {
                web.excess = *first_offsets[leader].get_or_insert(from.constant);
                from.constant.wrapping_sub(web.excess)
            }
        };
        web.step = gcd(gcd(web.step, from.step), difference);
        match from.base {
            Base::Root(root) if seen.insert((leader, root)) => roots[leader].push(root),
            Base::Null => web.may_be_null = true,
            _ => {}
        }
    }
    for (web, roots) in webs.iter_mut().zip(roots).filter(|(web, roots)| web.may_be_null || !roots.is_empty()) {
        web.has_descriptors = roots.iter().any(|&root| all[root].descriptors.is_some());
        web.roots = roots.into();
        web.excess = web.excess.checked_rem_euclid(web.step).unwrap_or(web.excess);
    }
    leaders.iter().map(|&leader| webs[leader].clone()).collect()
}
