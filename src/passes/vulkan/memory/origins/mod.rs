//! The pass `origins`: follows each pointer back to the variables that it can point into, and keeps its offset as a
//! sum of scaled indices. Choices among pointers become choices among integers.
//!
//! ```text
//! %q = G_GEP @b, i32, %i             %tag = G_SELECT %c, 1, 2
//! %p = G_SELECT %c, @a, %q           %index = G_SELECT %c, 0, %i
//! %x = G_LOAD %p, 4                  the load reads @a or @b, by %tag, at 4 * %index
//! ```
//!
//! An origin is a variable, a device address or a plain number. Where a pointer passes through data there are more
//! steps:
//!
//! | Step | Does |
//! |---|---|
//! | `points_to` | finds what may come out again, and refuses what has no meaning without device addresses |
//! | `pools` | moves variables, so that each access has few origins and can name them |
//! | `address_map` | gives each variable an address |
//! | `integers` | makes each way into data a `G_PTRTOINT`, and each way out a `G_INTTOPTR` |
//! | `bits` | replaces the former with arithmetic on those addresses |

mod accesses;
mod address;
mod address_map;
mod bits;
mod classes;
mod handles;
mod integers;
mod pools;
mod survey;
mod trace;

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use hashbrown::{HashMap, HashSet};

pub use self::accesses::{Access, Action};
pub use self::address::{Address, Origin};
pub use self::address_map::AddressMap;
use self::address_map::SIGNED_OFFSETS;
pub use self::bits::DeviceAddress;
pub use self::handles::{HandleUse, Step};
use self::integers::Integers;
use self::survey::{Survey, Surveyor, with_references};
pub use self::trace::{Addresses, Target};
use super::Variable;
use super::points_to::{self, PointsTo};
use crate::base::limits::POINTER_CHOICES;
use crate::base::{Error, Func, Inst, Loc, Result};
use crate::ir::{Analysis, Module, Registry, Settings, Show, Space};

/// What the pass leaves for the next.
pub struct Origins {
    pub functions: PrimaryMap<Func, FunctionOrigins>,
    pub map: AddressMap,
    /// The variables in which pointers are ordered by their offsets.
    ordered: HashSet<Variable>,
}

#[derive(Default)]
pub struct FunctionOrigins {
    pub addresses: Addresses,
    pub accesses: Vec<Access>,
}

/// From this many on, phis and selects alone may join enough variables to be worth a pool.
const MANY: usize = 8;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let surveys = module.map_bodies(settings, |surveyor: &mut Surveyor, cx, func, body| {
        Ok(surveyor.run(body, cx.registry, cx.functions[func].result))
    })?;
    let surveys = PrimaryMap::<Func, Survey>::from(surveys);
    let (facts, map) = analyze_data(module, &surveys)?;
    let functions = module.map_bodies(settings, |integers: &mut Integers, cx, func, body| {
        let mut device = HashMap::new();
        let survey = &surveys[func];
        let needs_bits = survey.needs_bits || !facts.functions[func].device_pointers.is_empty();
        if needs_bits {
            integers.run(body, cx.registry);
            device = bits::run(body, cx.registry, func, &map, &facts.functions[func])?;
        }
        let has_changed = needs_bits || body.inst_count() != survey.inst_count;
        let insts = if has_changed { &with_references(body, cx.registry) } else { &survey.insts };
        let addresses = trace::trace(body, insts, cx.registry, func, &facts, &map, survey.merged > 0)?;
        device.values_mut().for_each(|address| address.bits = body.resolve(address.bits));
        Ok(FunctionOrigins { accesses: accesses::collect(body, insts, cx.registry, &addresses, &device)?, addresses })
    })?;
    let mut integers = Integers::default();
    for (_, function) in module.functions.iter_mut().filter(|&(func, _)| surveys[func].needs_bits) {
        integers.signature(function, &module.registry);
    }
    let origins = Origins { functions: functions.into(), map, ordered: facts.ordered };
    origins.check_growth(module)?;
    module.analysis = Some(Arc::new(origins));
    Ok(())
}

/// Does the steps that need the whole module, if any function needs them.
fn analyze_data(module: &mut Module, surveys: &PrimaryMap<Func, Survey>) -> Result<(PointsTo, AddressMap)> {
    let registry = &module.registry;
    let has_addresses_in_initializers = !registry.globals_in_initializers().is_empty();
    let globals =
        registry.live_globals().filter(|(_, it)| matches!(it.space, Space::Private | Space::Workgroup)).count();
    let is_involved = |survey: &Survey| {
        survey.needs_bits || has_addresses_in_initializers || survey.merged.min(survey.variables + globals) >= MANY
    };
    if !surveys.values().any(is_involved) {
        return Ok(Default::default());
    }
    let has_device_addresses =
        surveys.values().any(|survey| survey.has_device_addresses) || module.has_device_addresses();
    if has_device_addresses && registry.pointer_bits() != 64 {
        return Err(Error::unsupported(Loc::UNKNOWN, "device addresses need a module with 64-bit pointers"));
    }
    let involved = surveys.iter().map(|(func, survey)| (func, is_involved(survey))).collect();
    let mut facts = points_to::analyze(module, involved, has_device_addresses)?;
    let homes = pools::move_variables(module, &mut facts);
    let map = AddressMap::new(module, &facts.exposed, homes, has_device_addresses)?;
    Ok((facts, map))
}

impl Origins {
    /// The size in bytes past which the pointers into `variable` would go wrong, if that is less than 4 GiB.
    pub fn max_size(&self, variable: Variable) -> Option<u64> {
        let as_data = self.map.number(variable).map(|_| self.map.max_size());
        as_data.or(self.ordered.contains(&variable).then_some(SIGNED_OFFSETS))
    }

    pub fn accesses(&self) -> impl Iterator<Item = (Func, &Access)> {
        self.functions.iter().flat_map(|(func, found)| found.accesses.iter().map(move |access| (func, access)))
    }

    /// For each access of `func`, what `describe` says of its addresses.
    pub fn comment(&self, func: Func, mut describe: impl FnMut(&Address) -> String) -> Vec<(Inst, String)> {
        let comment = |access: &Access| {
            let addresses = access.addresses().filter(|address| !address.origin.variables().is_empty());
            Some((access.inst, addresses.map(&mut describe).reduce(|first, second| first + "; " + &second)?))
        };
        self.functions[func].accesses.iter().filter_map(comment).collect()
    }

    fn check_growth(&self, module: &Module) -> Result<()> {
        let choices = |address: &Address| address.origin.variables().len().max(1);
        let mut added = 0usize;
        for (func, access) in self.accesses() {
            let copies = access.addresses().map(choices).fold(1, usize::saturating_mul);
            added = added.saturating_add(copies - 1);
            if added > POINTER_CHOICES {
                let message =
                    format!("branching on which variable each pointer is in would add over {POINTER_CHOICES} accesses");
                return Err(Error::limit(module.bodies[func][access.inst].loc, message));
            }
        }
        Ok(())
    }
}

impl Analysis for Origins {
    fn comments(&self, registry: &Registry, func: Func, show: Show) -> Vec<(Inst, String)> {
        self.comment(func, |address| address.describe(registry, show))
    }
}
