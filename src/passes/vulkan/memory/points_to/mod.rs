//! Follows pointers through memory, integers, aggregates and calls, by what each variable can hold.
//!
//! ```text
//! G_STORE %pair, %a                 %pair holds %a or %b
//! G_STORE %pair + 8, %b
//! %p = G_LOAD %pair + 8 * %i        %p points to %a or %b, at offset 0
//! %q = G_LOAD @buffer               %q comes from outside: a device address, or an error if it is followed
//! ```
//!
//! It runs only on the entry points that keep a pointer in data, compare pointers or have device addresses.

mod checks;
mod constraints;
mod operations;
mod solver;
mod wide;

use std::collections::BTreeMap;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use hashbrown::{HashMap, HashSet};

use self::checks::Checker;
use self::constraints::{Constraints, may_go_far};
use self::solver::{Node, Object, Provenance};
use super::derivation::{encoded_operands, is_comparison, is_decoded};
use super::{Congruence, Variable};
use crate::base::{Error, Func, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Module, Operand, Space, Type};
use crate::tables::{Traits, op};

/// Where a pointer may point.
#[derive(Clone, Copy)]
pub struct Targets {
    /// The index of its variables in [`PointsTo::sets`].
    pub set: usize,
    /// In any of them.
    pub offsets: Congruence,
}

#[derive(Clone, Default)]
pub struct FunctionFacts {
    /// The pointers and handles whose origin is to be read off their bits.
    pub decoded: HashMap<Inst, Targets>,
    /// The comparisons of pointers that a tag and a 32-bit offset cannot decide.
    pub compared_by_bits: Vec<Inst>,
    /// The pointers that are followed, and may be device addresses.
    pub device_pointers: Vec<Operand>,
}

/// The entry point that reaches a function or a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub enum Owner {
    #[default]
    Nobody,
    Several,
    Entry(Func),
}

impl Owner {
    /// Tells whether it changed.
    pub fn join(&mut self, other: Owner) -> bool {
        let both = match (*self, other) {
            (only, Owner::Nobody) | (Owner::Nobody, only) => only,
            (first, second) => {
                if first == second {
                    first
                } else {
                    Owner::Several
                }
            }
        };
        std::mem::replace(self, both) != both
    }
}

#[derive(Default)]
pub struct PointsTo {
    pub functions: SecondaryMap<Func, FunctionFacts>,
    pub sets: Vec<Arc<[Variable]>>,
    /// The sets that some access may reach all of.
    pub followed: HashSet<usize>,
    /// The variables whose address the program sees the bits of.
    pub exposed: BTreeMap<Variable, Owner>,
    /// The variables in which pointers are ordered by their offsets.
    pub ordered: HashSet<Variable>,
}

/// Analyzes the entry points that reach one of the functions that `are_involved`.
pub fn analyze(
    module: &Module,
    mut are_involved: SecondaryMap<Func, bool>,
    has_device_addresses: bool,
) -> Result<PointsTo> {
    let graph = CallGraph::new(module);
    for toward in [Toward::Callers, Toward::Callees] {
        graph.propagate(toward, &mut are_involved, |to, &from| from && !std::mem::replace(to, true));
    }
    let mut owners = SecondaryMap::new();
    for (func, _) in module.live_functions().filter(|(_, function)| function.entry.is_some()) {
        owners[func] = Owner::Entry(func);
    }
    graph.propagate(Toward::Callees, &mut owners, |to, &from| to.join(from));
    let functions: Vec<Func> = module.bodies.keys().filter(|&func| are_involved[func]).collect();

    let mut constraints = Constraints::new(module, &functions);
    constraints.solver.solve();
    // Whether a sum depends on a buffer's place follows from what both its operands may point to, so it comes second.
    for node in std::mem::take(&mut constraints.host_buffers) {
        constraints.solver.mark(node, Provenance::PLACED);
    }
    constraints.solver.solve();

    let mut reader = Reader {
        constraints: &constraints,
        has_device_addresses,
        named: named_globals(module, &functions, &owners),
        owners,
        set_numbers: HashMap::new(),
        exposed: constraints.initializers.clone(),
        ordered: Vec::new(),
        found: PointsTo::default(),
    };
    for &func in &functions {
        let body = &module.bodies[func];
        let checker = Checker { constraints: &constraints, func, has_device_addresses };
        for inst in body.params.iter().copied().chain(body.all_insts()) {
            checker.check(inst)?;
            reader.instruction(func, inst)?;
        }
    }
    Ok(reader.finish())
}

/// Who names each global. What an initializer names, anybody may reach.
fn named_globals(module: &Module, functions: &[Func], owners: &SecondaryMap<Func, Owner>) -> HashMap<Variable, Owner> {
    let registry = &module.registry;
    let in_initializers = registry.globals_in_initializers();
    let mut named: HashMap<_, _> = in_initializers.iter().map(|it| (Variable::Global(it), Owner::Several)).collect();
    for &func in functions {
        let body = &module.bodies[func];
        for global in body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(|&it| registry.as_global(it)) {
            named.entry(Variable::Global(global)).or_default().join(owners[func]);
        }
    }
    named
}

/// Reads what the other steps need off the solution.
struct Reader<'a> {
    constraints: &'a Constraints<'a>,
    has_device_addresses: bool,
    owners: SecondaryMap<Func, Owner>,
    named: HashMap<Variable, Owner>,
    set_numbers: HashMap<(Vec<Object>, Owner), usize>,
    exposed: Vec<Node>,
    ordered: Vec<Node>,
    found: PointsTo,
}

impl Reader<'_> {
    fn instruction(&mut self, func: Func, inst: Inst) -> Result<()> {
        let constraints = self.constraints;
        let registry = &constraints.module.registry;
        let body = &constraints.module.bodies[func];
        let opcode = body[inst].op;
        let ty = body[inst].ty;
        let operands = body.operands(inst);
        if let Some(node) = constraints.find(func, inst.into()).filter(|_| is_reference(registry, ty)) {
            let fact = constraints.solver.fact(node);
            let is_decoded = is_decoded(body, registry, inst);
            // What was decoded may have been too far from its variable for its bits to tell which that is.
            let may_return = opcode == op::G_GEP
                && fact.provenance.contains(Provenance::DECODED)
                && may_go_far(body, registry, inst);
            if is_decoded || may_return {
                let targets = self.targets(func, node, ty);
                let count = self.found.sets[targets.set].len();
                if ty.is_handle() && count == 0 {
                    return Err(Error::unsupported(body[inst].loc, "this handle does not come from a Vulkan resource"));
                }
                if is_decoded || count > 1 || count == 1 && fact.provenance.contains(Provenance::OUTSIDE) {
                    self.found.functions[func].decoded.insert(inst, targets);
                    self.exposed.push(node);
                }
            }
        }
        let is_pointer = |value: &Operand| value.is_value() && body.type_of(registry, *value).is_pointer();
        let pointers = operands.iter().copied().filter(is_pointer);
        for value in encoded_operands(body, inst)
            .iter()
            .filter(|&&it| it.is_value() && is_reference(registry, body.type_of(registry, it)))
        {
            self.expose(func, inst, *value)?;
        }
        match opcode {
            _ if is_comparison(opcode) && is_pointer(&operands[0]) => self.comparison(func, inst)?,
            op::OpGenericPtrMemSemantics => {}
            op::G_LOAD if ty.is_handle() && !is_decoded(body, registry, inst) => {}
            _ if matches!(opcode, op::G_LOAD | op::G_STORE) || opcode.has(Traits::IsAtomic) => {
                self.follow(func, inst, operands[0])?
            }
            _ if !opcode.is_generic() => {
                pointers.into_iter().try_for_each(|pointer| self.follow(func, inst, pointer))?
            }
            _ => {}
        }
        Ok(())
    }

    fn expose(&mut self, func: Func, inst: Inst, value: Operand) -> Result<()> {
        let constraints = self.constraints;
        let registry = &constraints.module.registry;
        let body = &constraints.module.bodies[func];
        let Some(node) = constraints.find(func, value) else { return Ok(()) };
        self.exposed.push(node);
        // The bits have room for an offset or for the index of a descriptor, and not for both.
        let mut objects = constraints.solver.fact(node).targets.iter();
        if body.type_of(registry, value).is_pointer() && objects.any(|&(it, _)| constraints.solver.kind(it).is_array) {
            let message = "a pointer into an array of descriptors cannot be kept in memory or in an integer";
            return Err(Error::unsupported(body[inst].loc, message));
        }
        Ok(())
    }

    fn comparison(&mut self, func: Func, inst: Inst) -> Result<()> {
        let constraints = self.constraints;
        let body = &constraints.module.bodies[func];
        let nodes = || body.operands(inst).iter().filter_map(|&side| constraints.find(func, side));
        let inexact = Provenance::OUTSIDE | Provenance::DECODED | Provenance::FAR;
        if nodes().any(|node| constraints.solver.fact(node).provenance.intersects(inexact)) {
            self.found.functions[func].compared_by_bits.push(inst);
            body.operands(inst).iter().try_for_each(|&side| self.expose(func, inst, side))?;
        } else if !matches!(body[inst].op, op::G_ICMP_EQ | op::G_ICMP_NE) {
            self.ordered.extend(nodes());
        }
        Ok(())
    }

    fn follow(&mut self, func: Func, inst: Inst, pointer: Operand) -> Result<()> {
        let constraints = self.constraints;
        let body = &constraints.module.bodies[func];
        let ty = body.type_of(&constraints.module.registry, pointer);
        let Some(node) = constraints.find(func, pointer).filter(|_| ty.space() != Some(Space::Image)) else {
            return Ok(());
        };
        let targets = self.targets(func, node, ty);
        self.found.followed.insert(targets.set);
        if !constraints.solver.fact(node).provenance.contains(Provenance::OUTSIDE) {
            return Ok(());
        }
        let message = match constraints.may_leave(ty) {
            true if self.has_device_addresses => {
                self.found.functions[func].device_pointers.push(pointer);
                return Ok(());
            }
            true => {
                "this address may come from the host or from another launch; on Vulkan that needs `Options::device_addresses`"
            }
            // Private and workgroup memory do not outlast a launch, so no address of theirs comes from outside.
            false if !self.found.sets[targets.set].is_empty() => return Ok(()),
            false => "this address does not come from a variable, and its address space has nothing else",
        };
        Err(Error::unsupported(body[inst].loc, message))
    }

    /// Leaves out the variables that a pointer of this type, or in this function, cannot reach.
    fn targets(&mut self, func: Func, node: Node, ty: Type) -> Targets {
        let solver = &self.constraints.solver;
        let is_possible = |object| match (ty.space(), solver.kind(object).space) {
            (Some(Space::PhysicalStorageBuffer), _) => false,
            (Some(Space::Workgroup), space) => space == Space::Workgroup,
            (Some(Space::CrossWorkgroup | Space::UniformConstant), space) => {
                !matches!(space, Space::Function | Space::Workgroup)
            }
            _ => true,
        };
        let possible = || solver.fact(node).targets.iter().filter(|&&(object, _)| is_possible(object));
        let offsets = possible().map(|&(_, offsets)| offsets).reduce(Congruence::join).unwrap_or_default();
        let mut objects: Vec<Object> = possible().map(|&(object, _)| solver.leader(object)).collect();
        objects.sort();
        objects.dedup();
        let key = (objects, self.owners[func]);
        let set = self.set_numbers.get(&key).copied().unwrap_or(self.found.sets.len());
        if set == self.found.sets.len() {
            let is_near = |variable: &Variable| match (self.owner(*variable), key.1) {
                (Owner::Entry(first), Owner::Entry(second)) => first == second,
                _ => true,
            };
            let variables = key.0.iter().flat_map(|&object| solver.variables(object)).copied();
            let mut variables: Vec<_> = variables.filter(is_near).collect();
            variables.sort();
            self.found.sets.push(variables.into());
            self.set_numbers.insert(key, set);
        }
        Targets { set, offsets }
    }

    fn owner(&self, variable: Variable) -> Owner {
        let registry = &self.constraints.module.registry;
        // The address of a variable of the whole program may be left for a later launch.
        let outlasts = variable
            .global(registry)
            .is_some_and(|it| it.space == Space::StorageBuffer && !it.is_host_buffer(registry));
        match variable {
            Variable::Local(func, _) => self.owners[func],
            Variable::Global(_) if outlasts => Owner::Several,
            Variable::Global(_) => self.named.get(&variable).copied().unwrap_or_default(),
        }
    }

    fn variables_of(&self, nodes: &[Node]) -> impl Iterator<Item = Variable> {
        let solver = &self.constraints.solver;
        let objects =
            nodes.iter().flat_map(|&node| &solver.fact(node).targets).map(|&(object, _)| solver.leader(object));
        objects.collect::<HashSet<_>>().into_iter().flat_map(|object| solver.variables(object)).copied()
    }

    fn finish(self) -> PointsTo {
        let exposed = self.variables_of(&self.exposed).map(|variable| (variable, self.owner(variable))).collect();
        let ordered = self.variables_of(&self.ordered).collect();
        PointsTo { exposed, ordered, ..self.found }
    }
}
