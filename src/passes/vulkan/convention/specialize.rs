//! Gives a function that takes pointers or images a copy for each entry point and each choice of those, so that it
//! names only the resources of its caller, and an access in it need not branch on them.
//!
//! ```text
//! func @put(%p, %x) { G_STORE %p, %x }        func @put(%x) { G_STORE @a, %x }
//! G_CALL @put, @a, 1                    =>    func @put.1(%x) { G_STORE @b, %x }
//! G_CALL @put, @b, 2                          G_CALL @put, 1;  G_CALL @put.1, 2
//! ```

use std::mem::take;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::calls::{entry_points, pointer_uses};
use super::pointer_use::{Classifier, PointerUse};
use super::sources::{loaded_from, without_casts};
use crate::base::limits::INLINED_INSTRUCTIONS;
use crate::base::{Error, Func, Global, Inst, Result};
use crate::ir::analysis::{CallGraph, calls};
use crate::ir::transform::copy_by_value;
use crate::ir::{Body, Cursor, Function, Kind, Module, Operand, Operands, Registry, Settings, Space};
use crate::tables::op;

/// How far back an argument is followed to its buffer.
const MAX_STEPS: usize = 16;

/// What a copy knows of one argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Argument {
    Unknown,
    /// It points somewhere into this buffer.
    Inside(Global),
    /// It is the start of this buffer, so it is not passed.
    Start(Global),
    /// It is the image in this variable, so it is not passed.
    Image(Global),
}

/// A function, the entry point or the shared function that it serves, and its arguments.
type Key = (Func, Func, Vec<Argument>);

struct Specializer<'a> {
    module: &'a mut Module,
    uses: SecondaryMap<Func, PointerUse>,
    originals: HashMap<Func, (Function, Body)>,
    copies: HashMap<Key, Func>,
    /// The functions whose calls are still to be looked at, with what they serve and their parameters' buffers.
    pending: Vec<(Func, Func, HashMap<Inst, Global>)>,
    growth: u64,
}

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    if module.live_functions().all(|(_, function)| function.entry.is_some()) {
        return Ok(());
    }
    let graph = CallGraph::new(module);
    let reached = graph.callees_first(entry_points(module));
    let uses = pointer_uses(module, &graph, &reached, &mut Classifier::new(module));
    let mut pending = Vec::new();
    for &func in &reached {
        copy_by_value(&mut module.functions[func], &mut module.bodies[func], &module.registry);
        if module.functions[func].entry.is_some() || !needs_copies(uses[func]) {
            pending.push((func, func, HashMap::new()));
        }
    }
    let mut specializer =
        Specializer { module, uses, originals: HashMap::new(), copies: HashMap::new(), pending, growth: 0 };
    while let Some((func, served, buffers)) = specializer.pending.pop() {
        for (call, callee) in calls(&specializer.module.bodies[func]).collect::<Vec<_>>() {
            if needs_copies(specializer.uses[callee]) {
                specializer.call(func, call, callee, served, &buffers)?;
            }
        }
    }
    Ok(())
}

fn needs_copies(uses: PointerUse) -> bool {
    uses.intersects(PointerUse::COPIED)
}

impl Specializer<'_> {
    fn call(
        &mut self,
        caller: Func,
        call: Inst,
        callee: Func,
        served: Func,
        buffers: &HashMap<Inst, Global>,
    ) -> Result<()> {
        let body = &self.module.bodies[caller];
        // Only the entry point can be told that a buffer is null.
        let may_omit = !self.uses[callee].contains(PointerUse::TESTS);
        let values = Operands::from_slice(&body.operands(call)[1..]);
        let describe = |&value: &Operand| argument(body, &self.module.registry, value, buffers, may_omit);
        let key = (callee, served, values.iter().map(describe).collect::<Vec<_>>());
        let passed = values.iter().zip(&key.2).filter(|(_, it)| matches!(it, Argument::Unknown | Argument::Inside(_)));
        let mut operands: Operands = passed.map(|(&value, _)| value).collect();
        let loc = body[call].loc;
        let copy = self.copies.get(&key).copied().unwrap_or_else(|| self.copy(key));
        if self.growth > INLINED_INSTRUCTIONS {
            let name = self.module.name_of(callee);
            let message =
                format!("copies of `{name}` would add more than {INLINED_INSTRUCTIONS} instructions to the module");
            return Err(Error::limit(loc, message));
        }
        operands.insert(0, copy.into());
        self.module.bodies[caller].set_operands(call, &operands);
        Ok(())
    }

    /// The first copy takes the place of the original.
    fn copy(&mut self, key: Key) -> Func {
        let (callee, served, ref arguments) = key;
        let module = &mut *self.module;
        let func = match self.originals.get(&callee) {
            None => {
                self.originals.insert(callee, (module.functions[callee].clone(), module.bodies[callee].clone()));
                callee
            }
            Some((function, body)) => {
                self.growth += body.inst_count() as u64;
                let func = module.add_function(function.clone());
                module.bodies[func] = body.clone();
                func
            }
        };
        let body = &mut module.bodies[func];
        let params = take(&mut module.functions[func].params).into_iter().zip(take(&mut body.params));
        let mut buffers = HashMap::new();
        for ((param, register), &argument) in params.zip(arguments) {
            if let Argument::Start(variable) | Argument::Image(variable) = argument {
                let address = module.registry.address_of(variable).into();
                let mut cursor = Cursor::before(body, &module.registry, register);
                let value = match argument {
                    Argument::Image(_) => cursor.load(param.ty, address, 1),
                    _ => cursor.build(op::G_ADDRSPACE_CAST, param.ty, &[address]),
                };
                body.replace(register, value);
                continue;
            }
            buffers.extend(if let Argument::Inside(buffer) = argument { Some((register, buffer)) } else { None });
            module.functions[func].params.push(param);
            body.params.push(register);
        }
        body.commit();
        self.pending.push((func, served, buffers));
        self.copies.insert(key, func);
        func
    }
}

fn argument(
    body: &Body,
    registry: &Registry,
    value: Operand,
    buffers: &HashMap<Inst, Global>,
    may_omit: bool,
) -> Argument {
    if body.type_of(registry, value).kind() == Kind::Image {
        return loaded_from(body, registry, value).map_or(Argument::Unknown, Argument::Image);
    }
    let mut pointer = without_casts(body, value);
    let mut is_start = may_omit && body.type_of(registry, value).is_pointer();
    for _ in 0..MAX_STEPS {
        let Some(gep) = body.defined_by(pointer, op::G_GEP) else { break };
        pointer = without_casts(body, body.operand(gep, 0));
        is_start = false;
    }
    match registry.as_global(pointer).filter(|&global| registry.globals[global].space == Space::StorageBuffer) {
        Some(buffer) if is_start => Argument::Start(buffer),
        Some(buffer) => Argument::Inside(buffer),
        None => {
            pointer.as_reg().and_then(|param| buffers.get(&param)).map_or(Argument::Unknown, |&it| Argument::Inside(it))
        }
    }
}
