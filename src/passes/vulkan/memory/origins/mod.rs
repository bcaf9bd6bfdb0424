//! The pass `origins`: follows each pointer back to the variables that it can point into, and keeps its offset as a
//! sum of scaled indices. Choices among pointers become choices among integers.
//!
//! ```text
//! %q = G_GEP @b, i32, %i             %tag = G_SELECT %c, 1, 2
//! %p = G_SELECT %c, @a, %q           %index = G_SELECT %c, 0, %i
//! %x = G_LOAD %p, 4                  the load reads @a or @b, by %tag, at 4 * %index
//! ```

mod accesses;
mod address;
mod classes;
mod derivation;
mod handles;
mod integers;
mod trace;

use std::sync::Arc;

use cranelift_entity::PrimaryMap;

pub use self::accesses::{Access, Action};
pub use self::address::{Address, Origin};
pub use self::handles::{HandleUse, Step};
use self::integers::Integers;
pub use self::integers::offset_bits;
pub use self::trace::Addresses;
use super::Variable;
use crate::base::limits::POINTER_CHOICES;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::transform::order_blocks;
use crate::ir::{Analysis, Body, Module, Registry, Settings, Show};
use crate::tables::op;

/// What the pass leaves for the next.
pub struct Origins {
    pub functions: PrimaryMap<Func, FunctionOrigins>,
    /// The variables whose address is in an initializer, in the order of their tags, which all functions share.
    pub in_initializers: Vec<Variable>,
}

#[derive(Default)]
pub struct FunctionOrigins {
    pub addresses: Addresses,
    pub accesses: Vec<Access>,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let in_initializers: Vec<_> = module.registry.globals_in_initializers().iter().map(Variable::Global).collect();
    let functions = module.map_bodies(settings, |scratch: &mut (AddressExpander, Integers), cx, func, body| {
        order_blocks(body);
        hoist_variables(body);
        scratch.0.run(body, cx.registry);
        scratch.1.run(body, cx.registry);
        let addresses = trace::trace(body, cx.registry, func, &in_initializers)?;
        Ok(FunctionOrigins { accesses: accesses::collect(body, cx.registry, &addresses)?, addresses })
    })?;
    let origins = Origins { functions: functions.into(), in_initializers };
    origins.check_growth(module)?;
    module.analysis = Some(Arc::new(origins));
    Ok(())
}

/// An access may name any variable that its pointer can be in, even one that is made further on.
fn hoist_variables(body: &mut Body) {
    let Some(entry) = body.entry() else { return };
    let first = body.insts(entry).find(|&inst| body[inst].op != op::G_ALLOCA);
    let late = body.all_insts().skip_while(|&inst| Some(inst) != first).filter(|&inst| body[inst].op == op::G_ALLOCA);
    for variable in late.collect::<Vec<_>>() {
        body.remove(variable);
        body.insert(variable, entry, first);
    }
}

impl Origins {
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
