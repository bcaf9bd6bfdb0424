//! Checks the SPIR-V instructions of functions, and where they stand.

use cranelift_entity::{EntityRef, SecondaryMap};
use hashbrown::{HashMap, HashSet};

use super::cache::Cache;
use super::{Memo, Validator, Verdict, constructs, table, variable_pointers};
use crate::base::{Block, Error, Func, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{self, Body, EntryPoint, Kind, Module, Operand, Settings, SourceLine, Type};
use crate::tables::grammar::spv::{ExecutionMode, ExecutionModel};
use crate::tables::grammar::{self, Roles, Set, Version};
use crate::tables::{Opcode, Traits, op};
use crate::verify::{at, require};

/// Before legalizing: checks the kinds and shapes of what the legalizer may split, expand or make anew, trusting its
/// types: arithmetic, the values of built-in variables, and on Vulkan what takes a pointer or makes one
/// image of another.
pub fn shapes(module: &mut Module, settings: &Settings) -> Result<()> {
    // The rules for OpenCL C's own builtins match their types, and on OpenCL nothing expands what they make.
    if settings.device.is_opencl() && !module.has_foreign_spirv {
        return Ok(());
    }
    let is_arithmetic = |op: Opcode| {
        let is_extended =
            grammar::instruction(op.index()).is_some_and(|it| it.set != Set::CORE && !it.set.is_non_semantic());
        (op.has(Traits::Pure | Traits::Elementwise) || is_extended) && table::has_signature(op)
    };
    let checks_accesses = settings.device.is_vulkan() && module.has_foreign_spirv;
    let memo = Memo::default();
    let mut cache = Cache::default();
    module.bodies.values().try_for_each(|body| {
        let validator = Validator { body, ..Validator::new(module, &settings.device, &memo) };
        let is_access = |inst: Inst| {
            let has_pointer = || body.operands(inst).iter().any(|&operand| validator.type_of(operand).is_pointer());
            let opcode = body[inst].op;
            let is_retyped = matches!(opcode, op::OpSampledImage | op::OpImage);
            checks_accesses && table::has_signature(opcode) && (is_retyped || has_pointer())
        };
        let mut new = body
            .find_where(|op| !op.is_generic() || op == op::G_BUILTIN)
            .filter(|&it| body[it].op.is_generic() || is_arithmetic(body[it].op) || is_access(it))
            .filter(|&it| cache.is_new(&validator, it));
        // A generic instruction's signature is about the types that it has now.
        new.try_for_each(|inst| Validator { is_early: !body[inst].op.is_generic(), ..validator }.inst(inst))
    })
}

/// Before selection: checks the instructions that the selector will not make, and those whose operands it passes on.
pub fn operands(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut cache = Cache::default();
    let mut cached_for = Vec::new();
    for_each_body(module, settings, |validator, _| {
        // Entry points of one kind are one object here.
        let entries = validator.entries.iter().map(|&entry| std::ptr::from_ref(entry));
        if !validator.entries.is_empty() && !entries.clone().eq(cached_for.iter().copied()) {
            cached_for = entries.collect();
            cache = Cache::default();
        }
        let mut named = validator.body.find_where(|op| !op.is_generic() || table::has_signature(op));
        named.try_for_each(|inst| if cache.is_new(validator, inst) { validator.inst(inst) } else { Ok(()) })
    })
}

/// After selection: checks every instruction, control flow, and on Vulkan where pointers come from.
pub fn check(module: &Module, settings: &Settings) -> Result<()> {
    for_each_body(module, settings, |validator, func| {
        let body = validator.body;
        let mut order = Order::new(body);
        for block in body.blocks() {
            for inst in body.insts(block) {
                if body[inst].op.extended().is_none() {
                    validator.inst(inst)?;
                }
                let placed = order.inst(body, inst, block).and_then(|()| validator.surroundings(inst, block));
                placed.and_then(|()| validator.position(inst, settings)).map_err(at(body[inst].loc))?;
            }
        }
        let function = &module.functions[func];
        if function.debug.is_some_and(|node| settings.debug_info && module.nodes[node].op != op::DebugFunction) {
            return Err(Error::malformed(function.symbol.loc, "a function is described by a DebugFunction"));
        }
        if settings.device.is_vulkan() { constructs::check(body, !validator.reconverges()) } else { Ok(()) }
    })?;
    if settings.device.is_vulkan() {
        variable_pointers::check(&Validator::new(module, &settings.device, &Memo::default()))?;
    }
    Ok(())
}

fn for_each_body(
    module: &Module,
    settings: &Settings,
    mut check: impl FnMut(&Validator, Func) -> Result<()>,
) -> Result<()> {
    let memo = Memo::default();
    let mut reaching = SecondaryMap::new();
    // A kernel can do anything that a kernel can, so it does not matter which one calls a function.
    if settings.device.is_vulkan() {
        reaching = entries_reaching(module)?;
    }
    let outside = Validator::new(module, &settings.device, &memo);
    for (func, body) in module.bodies.iter().filter(|(_, body)| !body.is_declaration()) {
        let function = &module.functions[func];
        let validator = Validator { body, returned: function.result, entries: &reaching[func], ..outside };
        check(&validator, func).map_err(|error| error.or_at(function.symbol.loc))?;
    }
    Ok(())
}

/// For each function, one of each kind of entry point that reaches it. Signatures see only the model and the modes.
fn entries_reaching(module: &Module) -> Result<SecondaryMap<Func, Vec<&EntryPoint>>> {
    let graph = CallGraph::new(module);
    let entries = || module.live_functions().filter_map(|(func, function)| Some((func, function.entry.as_ref()?)));
    if let Some((_, func)) = graph.recursion(entries().map(|(func, _)| func)) {
        let message = format!("`{}` calls itself, which Vulkan does not allow", module.name_of(func));
        return Err(Error::unsupported(module.functions[func].symbol.loc, message));
    }
    let mut kinds = HashMap::new();
    let mut reaching = SecondaryMap::<Func, Vec<&EntryPoint>>::new();
    for (func, entry) in entries() {
        let counts_too =
            |mode: &ir::ExecutionMode| (entry.model == ExecutionModel::MeshEXT).then(|| mode.operands.clone());
        let modes: Vec<_> = entry.modes.iter().map(|mode| (mode.mode, counts_too(mode))).collect();
        reaching[func].push(*kinds.entry((entry.model, modes)).or_insert(entry));
    }
    graph.propagate(Toward::Callees, &mut reaching, |into, from| {
        let new: Vec<_> = from.iter().filter(|&&entry| !into.iter().any(|&it| std::ptr::eq(it, entry))).collect();
        into.extend(new.iter().copied());
        !new.is_empty()
    });
    Ok(reaching)
}

impl Validator<'_> {
    fn inst(&self, inst: Inst) -> Result<()> {
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        if !table::has_signature(data.op) {
            return Err(Error::unsupported(data.loc, super::no_signature(data.op)));
        }
        let checked = self.instruction(data.op, data.ty, operands, false);
        checked.and_then(|()| self.variable_comes_first(inst)).map_err(at(data.loc))
    }

    fn variable_comes_first(&self, inst: Inst) -> Verdict {
        let body = self.body;
        let is_variable = |inst: Inst| matches!(body[inst].op, op::OpVariable | op::OpUntypedVariableKHR);
        let is_in_place = || {
            body.block_of(inst) == body.entry()
                && body
                    .prev_inst(inst)
                    .is_none_or(|previous| is_variable(previous) || body[previous].op == op::G_ALLOCA)
        };
        require!(!is_variable(inst) || is_in_place(), "variables come first in a function's first block");
        Ok(())
    }

    fn reconverges(&self) -> bool {
        self.entries
            .iter()
            .flat_map(|entry| &entry.modes)
            .any(|mode| mode.mode == ExecutionMode::MaximallyReconvergesKHR)
    }

    /// What an instruction demands of those around it.
    fn surroundings(&self, inst: Inst, block: Block) -> Verdict {
        let body = self.body;
        let opcode = body[inst].op;
        let operands = body.operands(inst);
        for source in operands.iter().filter_map(|it| it.as_reg()).filter(|&it| body[it].op == op::OpSampledImage) {
            let takes_it = body[inst].ty.kind() != Kind::SampledImage && opcode.has_role(Roles::TakesSampledImage);
            require!(takes_it || opcode == op::OpCopyObject, "{opcode} cannot take the result of OpSampledImage");
            require!(
                body.block_of(source) == Some(block),
                "the result of OpSampledImage must be used in its own block"
            );
        }
        let next = body.next_inst(inst).map(|next| body[next].op);
        match (opcode, operands) {
            (op::OpSelectionMerge, _) if next == Some(op::OpSwitch) => {}
            (op::OpLoopMerge | op::OpLoopControlINTEL, _) if next == Some(op::OpBranch) => {}
            _ if opcode.has_role(Roles::PrecedesBranch) => {
                require!(next == Some(op::OpBranchConditional), "{opcode} must come just before its kind of branch");
            }
            (op::OpBranchConditional, [_, if_true, if_false, weights @ ..]) => {
                require!(matches!(weights, [] | [_, _]), "{opcode} takes two weights or none");
                let may_be_one = !self.device.can_reach(Version::V1_6) && !self.reconverges();
                require!(may_be_one || if_true != if_false, "the two targets of {opcode} must differ");
            }
            _ => {}
        }
        if let (op::OpLoopMerge, [merge, continue_target, ..]) = (opcode, operands) {
            require!(*merge != block.into() && merge != continue_target, "a loop's merge block must be one of its own");
        }
        Ok(())
    }

    /// Checks the `DebugScope` that the printer will make of an instruction's position.
    fn position(&self, inst: Inst, settings: &Settings) -> Verdict {
        let line = self.body[inst].line.expand().filter(|_| settings.debug_info).map(|line| self.registry.line(line));
        let Some(&SourceLine { scope: Some(scope), inlined_at, .. }) = line else { return Ok(()) };
        let operands = [scope, inlined_at.unwrap_or(scope)].map(Operand::Node);
        self.instruction(op::DebugScope, Type::VOID, &operands[..1 + usize::from(inlined_at.is_some())], false)
    }
}

/// What SPIR-V demands even of the blocks that nothing reaches.
struct Order {
    is_defined: Vec<bool>,
    edges: HashSet<(Block, Block)>,
    predecessors: SecondaryMap<Block, usize>,
    merges: HashSet<Operand>,
}

impl Order {
    fn new(body: &Body) -> Order {
        let mut is_defined = vec![false; body.inst_count()];
        body.params.iter().for_each(|param| is_defined[param.index()] = true);
        let mut edges = HashSet::new();
        let mut predecessors = SecondaryMap::new();
        for block in body.blocks() {
            body.successors(block).for_each(|next| predecessors[next] += usize::from(edges.insert((block, next))));
        }
        Order { is_defined, edges, predecessors, merges: HashSet::new() }
    }

    fn inst(&mut self, body: &Body, inst: Inst, block: Block) -> Verdict {
        let opcode = body[inst].op;
        let operands = body.operands(inst);
        if opcode.is_phi() {
            let sources: HashSet<_> = body.incoming(inst).map(|(_, from)| (from, block)).collect();
            let is_exact = sources.len() == self.predecessors[block] && 2 * sources.len() == operands.len();
            let fits = is_exact && sources.is_subset(&self.edges);
            require!(fits, "a phi needs one input for each block that branches to it, even one that nothing reaches");
        }
        let is_known = |def: Inst| self.is_defined[def.index()] || (opcode.is_phi() && body.block_of(def).is_some());
        require!(
            operands.iter().filter_map(|it| it.as_reg()).all(is_known),
            "{opcode} uses a value before its definition"
        );
        if let (op::OpLoopMerge | op::OpSelectionMerge, &[merge, ..]) = (opcode, operands) {
            require!(self.merges.insert(merge), "this merge block is another header's already");
        }
        self.is_defined[inst.index()] = true;
        Ok(())
    }
}
