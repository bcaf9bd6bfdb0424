//! Moves variables to where the pointers into them can reach them cheaply.
//!
//! Many variables that one access may reach become parts of one, so that the access is an index and not a branch for
//! each. A local variable that another function can reach becomes a `Private` one, which is the same where nothing
//! is recursive.
//!
//! ```text
//! %a = G_ALLOCA i32                 global @pool in Private: {i32, i32, …}
//! %b = G_ALLOCA i32                 %a = G_GEP @pool, i8, 0
//! …                                 %b = G_GEP @pool, i8, 4
//! ```

use std::collections::BTreeMap;

use hashbrown::HashSet;
use petgraph::unionfind::UnionFind;

use crate::base::limits::CONSTANT_MEMBERS;
use crate::ir::transform::place_for_operand;
use crate::ir::{Cursor, GlobalData, Linkage, Module, Space, StructType, Symbol, Type, TypeData, Walk, round_up};
use crate::passes::vulkan::memory::points_to::PointsTo;
use crate::passes::vulkan::memory::{Congruence, Declaration, Variable};
use crate::tables::op;

/// An access branches on at most this many variables of one kind.
const MAX_BRANCHES: usize = 2;

/// What a pool may hold, so that its offsets fit 32 bits with room to spare.
const MAX_BYTES: u64 = 1 << 30;

/// The variable that each moved one has become a part of, and its offset there.
pub type Homes = BTreeMap<Variable, (Variable, u64)>;

/// What variables must agree in to share a pool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PoolKind {
    space: Space,
    has_initializer: bool,
    is_constant: bool,
}

/// Also brings `facts` up to date.
pub fn move_variables(module: &mut Module, facts: &mut PointsTo) -> Homes {
    let mut homes = Homes::new();
    for members in pools(module, facts) {
        make_pool(module, &members, &mut homes);
    }
    let mut seen = HashSet::new();
    let mut foreign = Vec::new();
    for (func, found) in facts.functions.iter() {
        for targets in found.decoded.values().filter(|targets| seen.insert((func, targets.set))) {
            foreign.extend(
                facts.sets[targets.set].iter().filter(|it| matches!(it, Variable::Local(own, _) if *own != func)),
            );
        }
    }
    foreign.sort();
    for &variable in foreign {
        if !homes.contains_key(&variable) {
            make_pool(module, &[variable], &mut homes);
        }
    }
    if !homes.is_empty() {
        rewrite_uses(module, &homes);
        update(facts, &homes);
    }
    homes
}

fn kind(module: &Module, variable: Variable) -> Option<PoolKind> {
    let Variable::Global(global) = variable else {
        return Some(PoolKind { space: Space::Private, has_initializer: false, is_constant: false });
    };
    let data = &module.registry.globals[global];
    let has_initializer = data.init.is_some_and(|init| !module.registry.is_undef(init.into()));
    // A length that the host gives counts as 0.
    let is_movable = matches!(data.space, Space::Private | Space::Workgroup) && module.registry.size_of(data.ty) != 0;
    is_movable.then_some(PoolKind { space: data.space, has_initializer, is_constant: data.constant })
}

fn pools(module: &Module, facts: &PointsTo) -> Vec<Vec<Variable>> {
    let mut numbers = BTreeMap::new();
    let mut pairs = Vec::new();
    for (_, set) in facts.sets.iter().enumerate().filter(|(set, _)| facts.followed.contains(set)) {
        let mut by_kind = BTreeMap::<_, Vec<Variable>>::new();
        for &variable in set.iter() {
            kind(module, variable).inspect(|&kind| by_kind.entry(kind).or_default().push(variable));
        }
        for group in by_kind.into_values().filter(|group| group.len() > MAX_BRANCHES) {
            let mut number = |variable| {
                let next = numbers.len();
                *numbers.entry(variable).or_insert(next)
            };
            pairs.extend(group.iter().map(|&variable| (number(group[0]), number(variable))));
        }
    }
    let mut sets = UnionFind::new(numbers.len());
    pairs.into_iter().for_each(|(a, b)| _ = sets.union(a, b));
    let mut pools = vec![Vec::new(); numbers.len()];
    numbers.into_iter().for_each(|(variable, number)| pools[sets.find_mut(number)].push(variable));
    let size = |variable: &Variable| module.registry.size_of(Declaration::of(module, *variable).ty);
    pools.retain(|pool| {
        let is_listed = pool.first().and_then(|&first| kind(module, first)).is_some_and(|kind| kind.has_initializer);
        let bytes = pool.iter().map(size).fold(0, u64::saturating_add);
        !pool.is_empty() && bytes <= if is_listed { CONSTANT_MEMBERS as u64 / 2 } else { MAX_BYTES }
    });
    pools
}

fn make_pool(module: &mut Module, variables: &[Variable], homes: &mut Homes) {
    let Some(kind) = kind(module, variables[0]) else { return };
    let registry = &module.registry;
    let members: Box<[Type]> = variables.iter().map(|&variable| Declaration::of(module, variable).ty).collect();
    let mut offsets = Vec::new();
    let mut inits = Vec::new();
    let mut end = 0;
    for (&variable, &ty) in variables.iter().zip(&members) {
        let align = match variable {
            Variable::Local(func, alloca) => module.bodies[func].operand(alloca, 1).as_lit(),
            Variable::Global(global) => {
                inits.extend(registry.globals[global].init);
                registry.globals[global].align
            }
        };
        let offset = round_up(end, registry.align_of(ty).max(align.unwrap_or(1).into()));
        offsets.push(offset as u32);
        end = offset.saturating_add(registry.size_of(ty).max(1));
    }
    let ty = match members[..] {
        [only] => only,
        _ => registry.intern_type(TypeData::Struct(StructType {
            members,
            offsets: offsets[..].into(),
            ..StructType::default()
        })),
    };
    let name = registry.intern_str(if variables.len() == 1 { "variable" } else { "variables" });
    let symbol = Symbol::new(name, Linkage::Internal, Declaration::of(module, variables[0]).loc);
    let init = kind.has_initializer.then(|| registry.composite(ty, &inits));
    let pool = module.registry.globals.push(GlobalData {
        init,
        constant: kind.is_constant,
        ..GlobalData::new(symbol, ty, kind.space)
    });
    homes.extend(variables.iter().zip(offsets).map(|(&it, offset)| (it, (Variable::Global(pool), offset.into()))));
}

fn rewrite_uses(module: &mut Module, homes: &Homes) {
    let registry = &module.registry;
    let moves_globals = homes.keys().any(|variable| matches!(variable, Variable::Global(_)));
    for body in module.bodies.values_mut().filter(|_| moves_globals) {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for slot in 0..body.operands(inst).len() {
                let global = registry.as_global(body.operands(inst)[slot]).map(Variable::Global);
                let Some(&(home, offset)) = global.and_then(|global| homes.get(&global)) else { continue };
                let next = place_for_operand(body, inst, slot);
                let address = Cursor::before(body, registry, next).offset_by(home.address(registry), offset as i64);
                body.operands_mut(inst)[slot] = address;
            }
        }
    }
    for (&variable, &(home, offset)) in homes {
        let Variable::Local(func, alloca) = variable else { continue };
        let body = &mut module.bodies[func];
        let address = Cursor::before(body, registry, alloca).offset_by(home.address(registry), offset as i64);
        body.mutate(alloca, op::G_ADDRSPACE_CAST, &[address]);
    }
}

fn update(facts: &mut PointsTo, homes: &Homes) {
    let home = |variable: Variable| homes.get(&variable).copied().unwrap_or((variable, 0));
    let mut starts = Vec::new();
    for set in &mut facts.sets {
        let offsets = set.iter().map(|&variable| Congruence::new(0, home(variable).1 as i64));
        starts.push(offsets.reduce(Congruence::join).unwrap_or_default());
        let mut variables: Vec<_> = set.iter().map(|&variable| home(variable).0).collect();
        variables.sort();
        variables.dedup();
        *set = variables.into();
    }
    for targets in facts.functions.values_mut().flat_map(|found| found.decoded.values_mut()) {
        targets.offsets = targets.offsets.plus(starts[targets.set]);
    }
    for (variable, owner) in std::mem::take(&mut facts.exposed) {
        facts.exposed.entry(home(variable).0).or_default().join(owner);
    }
}
