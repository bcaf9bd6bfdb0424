//! Logical addressing: turns pointers that can go anywhere into access chains on typed variables.
//!
//! 1. `trace` follows every pointer back to the variables that it can point into, and keeps its offset as a sum of
//!    scaled indices. Phis and selects of pointers become phis and selects of a tag and an index.
//! 2. `layout` gives each variable the first type that all its accesses fit.
//! 3. `rewrite` turns each access into chains on that type, with a branch for each variable if there are several.
//!
//! The last two run the same code (`locate`, `access`), once as a trial and once for real, so they cannot disagree.

mod access;
mod atomic;
mod code;
mod declare;
mod handles;
mod images;
mod initializers;
mod integers;
mod layout;
mod links;
mod locate;
mod narrowing;
mod offset;
mod rewrite;
mod roots;
mod shape;
mod sites;
mod trace;
mod webs;
mod workgroup_size;

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use self::access::Budget;
use self::declare::Declarer;
use self::handles::HandleUse;
use self::integers::Integers;
use self::rewrite::{Placements, Rewriter, reachable};
use self::roots::{Root, Roots, Variable};
use self::shape::Shapes;
use self::sites::{Action, Site};
use self::trace::Trace;
use crate::base::limits::POINTER_CHOICES;
use crate::base::{Error, Func, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::transform::order_blocks;
use crate::ir::{Body, DeadCode, Module, Registry, Settings, Type};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    workgroup_size::run(module);
    let mut survey = Survey::default();
    let tags = initializers::tag_addresses(&module.registry, &mut survey.roots);
    for (func, body) in module.bodies.iter_mut().filter(|(_, body)| !body.is_declaration()) {
        survey.function(func, body, &module.registry)?;
    }

    let Survey { roots, sites, functions, owners, texels, synchronizes, .. } = survey;
    let registry = &mut module.registry;
    let budget = &Budget::default();
    let mut declarer =
        Declarer { registry, shapes: Shapes::new(&settings.device), sites: &sites, tags, synchronizes, budget };
    let mut placements = Placements::new();
    for (root, data) in roots.all.iter().filter(|&(root, data)| !data.sites.is_empty() || texels[root].is_some()) {
        placements[root] = Some(match data.variable {
            Variable::Global(global) if data.is_opaque() => {
                declarer.descriptors(data, global, texels[root].as_deref().unwrap_or_default())
            }
            _ => declarer.memory(data, owners[root].map(|func| &mut module.bodies[func]))?,
        });
    }

    let mut dead_code = DeadCode::default();
    for (func, trace, range) in &functions {
        let rewriter = Rewriter { registry: &module.registry, roots: &roots, placements: &placements, trace, budget };
        rewriter.run(&mut module.bodies[*func], &sites[range.clone()])?;
        narrowing::run(&mut module.bodies[*func], &module.registry);
        dead_code.remove(&mut module.bodies[*func]);
    }
    // What is never accessed is not printed, and its initializer may hold addresses.
    for (global, data) in module.registry.globals.iter_mut() {
        if roots.known_global(global).is_none_or(|root| placements[root].is_none()) {
            data.init = None;
        }
    }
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

/// What all functions do to all variables.
#[derive(Default)]
struct Survey {
    roots: Roots,
    sites: Vec<Site>,
    functions: Vec<(Func, Trace, Range<usize>)>,
    /// The function of each local variable.
    owners: SecondaryMap<Root, Option<Func>>,
    /// For each image or sampler that is used, the types of the texels that are read or written.
    texels: SecondaryMap<Root, Option<Vec<Type>>>,
    synchronizes: bool,
    /// The accesses that choices among variables have added.
    copies: usize,
    expander: AddressExpander,
    integers: Integers,
}

impl Survey {
    fn function(&mut self, func: Func, body: &mut Body, registry: &Registry) -> Result<()> {
        order_blocks(body);
        hoist_variables(body);
        self.expander.run(body, registry);
        self.integers.run(body, registry);
        for inst in body.all_insts() {
            self.synchronizes |=
                matches!(body[inst].op, op::G_BARRIER | op::G_FENCE | op::OpControlBarrier | op::OpMemoryBarrier);
            for global in body.operands(inst).iter().filter_map(|&operand| registry.as_global(operand)) {
                self.roots.of_global(registry, global);
            }
        }
        self.roots.start_function();
        let first_root = self.roots.all.len();
        let first_site = self.sites.len();
        let trace = trace::trace(body, registry, &mut self.roots)?;
        for root in (first_root..self.roots.all.len()).map(|root| Root::from_u32(root as u32)) {
            self.owners[root] = Some(func);
        }
        sites::collect(body, registry, &self.roots, &trace, &mut self.sites);
        for number in first_site..self.sites.len() {
            self.note_site(body, registry, &trace, number)?;
        }
        self.functions.push((func, trace, first_site..self.sites.len()));
        Ok(())
    }

    fn note_site(&mut self, body: &Body, registry: &Registry, trace: &Trace, number: usize) -> Result<()> {
        let site = &self.sites[number];
        // The third operand of an atomic is its memory semantics.
        self.synchronizes |=
            matches!(site.action, Action::Atomic(_)) && registry.as_bits(body.operand(site.inst, 2)) != Some(0);
        let mut copies = site.address.origin.roots().len();
        if site.action == Action::Handles {
            let usage = HandleUse::of(body, registry, &self.roots, trace, site.inst)?;
            copies = usage.copies();
            for root in usage.roots(&self.roots) {
                let texels = self.texels[root].get_or_insert_default();
                texels.extend(usage.texel.filter(|texel| !texels.contains(texel)));
            }
        }
        for root in reachable(registry, &self.roots, site) {
            self.roots[root].sites.push(number as u32);
        }
        self.copies = self.copies.saturating_add(copies.saturating_sub(1));
        if self.copies > POINTER_CHOICES {
            let message =
                format!("branching on which variable each pointer is in would add over {POINTER_CHOICES} accesses");
            return Err(Error::limit(body[site.inst].loc, message));
        }
        Ok(())
    }
}
