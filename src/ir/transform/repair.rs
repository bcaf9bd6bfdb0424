//! Restores SSA form after edges have been sent through new blocks.
//!
//! Each invocation still runs the original blocks in the original order, so a value can always travel in a variable.
//! The variables then become phis, unless that would take more than a fixed multiple of the function's size.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::ssa::{Access, PHI_INPUTS_EACH, Promotion};
use crate::base::{Block, Inst};
use crate::ir::analysis::{Cfg, Dominators, Node};
use crate::ir::{Body, Cursor, Operand, Registry, Space, Type};
use crate::tables::op;

/// The alignment of an access that has nothing to promise.
const NO_ALIGNMENT: u32 = 0;

struct Variable {
    /// A `G_ALLOCA` that is in no block yet.
    pointer: Inst,
    /// The instruction whose value it carries.
    value: Inst,
    /// The block of the phi that it replaces, if it replaces one.
    phi_block: Option<Block>,
}

#[derive(Default)]
pub(crate) struct Repair {
    variables: Vec<Variable>,
    types: Vec<Type>,
    /// The index of the variable that a `G_ALLOCA` is.
    index_of: HashMap<Inst, u32>,
    /// The variable that a value has been stored to.
    spilled_to: HashMap<Inst, Inst>,
    original_blocks: usize,
    has_dispatch: bool,
}

impl Repair {
    pub(crate) fn new(body: &Body) -> Repair {
        Repair { original_blocks: body.block_count(), ..Repair::default() }
    }

    /// Says that paths have been joined and parted again, so that definitions may no longer dominate their uses.
    pub(crate) fn note_dispatch(&mut self) {
        self.has_dispatch = true;
    }

    fn new_variable(&mut self, body: &mut Body, registry: &Registry, value: Inst, phi_block: Option<Block>) -> Inst {
        let ty = body[value].ty;
        let operands = [ty.into(), Operand::Lit(NO_ALIGNMENT)];
        let pointer = body.create(op::G_ALLOCA, registry.pointer_to(ty, Space::Function), &operands, body[value].loc);
        self.index_of.insert(pointer, self.variables.len() as u32);
        self.variables.push(Variable { pointer, value, phi_block });
        self.types.push(ty);
        pointer
    }

    /// Makes each phi of `block` a variable that its predecessors write, so that the edges between may change.
    pub(crate) fn demote_phis(&mut self, body: &mut Body, registry: &Registry, block: Block) {
        let phis: SmallVec<[Inst; 8]> = body.phis(block).collect();
        for phi in phis {
            let pointer = self.new_variable(body, registry, phi, Some(block));
            for slot in (0..body.operands(phi).len()).step_by(2) {
                if let Some(terminator) = body.operand(phi, slot + 1).as_block().and_then(|from| body.last_inst(from)) {
                    let value = body.operand(phi, slot);
                    Cursor::before(body, registry, terminator).store(pointer.into(), value, NO_ALIGNMENT);
                }
            }
            body.mutate(phi, op::G_LOAD, &[pointer.into(), Operand::Lit(NO_ALIGNMENT)]);
        }
    }

    pub(crate) fn finish(mut self, body: &mut Body, registry: &Registry) {
        if self.variables.is_empty() && !self.has_dispatch {
            return;
        }
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        if self.has_dispatch {
            let copies = HashMap::new();
            UseRewriter { repair: &mut self, registry, cfg: &cfg, dominators: &dominators, copies }.rewrite(body);
        }
        let limit = PHI_INPUTS_EACH * (body.inst_count() + body.block_count());
        let definitions: Vec<_> =
            self.variables.iter().map(|variable| cfg.node(body.block_of(variable.value)?)).collect();
        // No original block runs between an edge and its phi, and none above a definition between it and its use.
        let is_dead = |variable: usize, block: Block| {
            block.index() < self.original_blocks
                && match (self.variables[variable].phi_block, cfg.node(block), definitions[variable]) {
                    (Some(phi_block), ..) => block != phi_block,
                    (None, Some(node), Some(defined_in)) => dominators.dominates(node, defined_in),
                    _ => false,
                }
        };
        let promotion = Promotion { cfg: &cfg, dominators: &dominators, types: &self.types, limit };
        if !promotion.run(body, registry, |body, inst| self.access(body, inst), is_dead) {
            let entry = cfg.block(0);
            self.variables.iter().for_each(|variable| body.insert(variable.pointer, entry, body.first_inst(entry)));
        }
    }

    #[inline]
    fn access(&self, body: &Body, inst: Inst) -> Option<Access> {
        let variable = || Some(*self.index_of.get(&body.operands(inst)[0].as_reg()?)? as usize);
        match body[inst].op {
            op::G_LOAD => Some(Access::Read(variable()?)),
            op::G_STORE => Some(Access::Write(variable()?, body.operands(inst)[1])),
            _ => None,
        }
    }
}

/// Brings values to the uses that their definitions no longer dominate.
struct UseRewriter<'a> {
    repair: &'a mut Repair,
    registry: &'a Registry,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    /// The latest copy of each value.
    copies: HashMap<Inst, Inst>,
}

impl UseRewriter<'_> {
    fn rewrite(&mut self, body: &mut Body) {
        let mut phis = Vec::new();
        for node in self.cfg.nodes() {
            let mut next = body.first_inst(self.cfg.block(node));
            while let Some(user) = next {
                next = body.next_inst(user);
                if body[user].op.is_phi() {
                    phis.push(user);
                } else if !body
                    .operands(user)
                    .iter()
                    .all(|it| it.as_reg().is_none_or(|it| self.reaches(body, it, node)))
                {
                    (0..body.operands(user).len()).for_each(|index| self.rewrite_use(body, user, index, node, user));
                }
            }
        }
        // A phi uses its inputs at the ends of other blocks, where no other use could share the copies.
        for phi in phis {
            for index in (0..body.operands(phi).len()).step_by(2) {
                let from = body.operands(phi)[index + 1].as_block();
                if let Some((node, last)) = from.and_then(|from| self.cfg.node(from).zip(body.last_inst(from))) {
                    self.rewrite_use(body, phi, index, node, last);
                }
            }
        }
    }

    fn rewrite_use(&mut self, body: &mut Body, user: Inst, index: usize, node: Node, before: Inst) {
        if let Some(value) = body.operands(user)[index].as_reg().filter(|&value| !self.reaches(body, value, node)) {
            body.operands_mut(user)[index] = self.make_available(body, value, node, before).into();
        }
    }

    #[inline(always)]
    fn reaches(&self, body: &Body, value: Inst, node: Node) -> bool {
        let defined_in = body.block_of(value).and_then(|block| self.cfg.node(block));
        defined_in.is_none_or(|defined_in| defined_in == node || self.dominators.dominates(defined_in, node))
    }

    /// `value` or a copy of it, if there is one that `node` can use.
    fn available(&self, body: &Body, value: Inst, node: Node) -> Option<Inst> {
        if self.reaches(body, value, node) {
            return Some(value);
        }
        self.copies.get(&value).copied().filter(|&copy| body.block_of(copy) == Some(self.cfg.block(node)))
    }

    /// Makes `value` available in `node`, with new code in front of `before`.
    fn make_available(&mut self, body: &mut Body, value: Inst, node: Node, before: Inst) -> Inst {
        let mut pending = SmallVec::<[Inst; 4]>::new();
        let mut wanted = value;
        loop {
            if let Some(found) = self.available(body, wanted, node) {
                match pending.pop() {
                    Some(waiting) => wanted = waiting,
                    None => return found,
                }
            } else if !must_be_recomputed(body, wanted) {
                let copy = self.reload(body, wanted, before);
                self.copies.insert(wanted, copy);
            } else if let Some(operand) = self.missing_operand(body, wanted, node) {
                pending.push(std::mem::replace(&mut wanted, operand));
            } else {
                let copy = self.recompute(body, wanted, node, before);
                self.copies.insert(wanted, copy);
            }
        }
    }

    fn missing_operand(&self, body: &Body, inst: Inst, node: Node) -> Option<Inst> {
        let mut registers = body.operands(inst).iter().filter_map(|operand| operand.as_reg());
        registers.find(|&operand| self.available(body, operand, node).is_none())
    }

    fn reload(&mut self, body: &mut Body, value: Inst, before: Inst) -> Inst {
        let pointer = self.repair.spilled_to.get(&value).copied().unwrap_or_else(|| {
            let pointer = self.repair.new_variable(body, self.registry, value, None);
            Cursor::after(body, self.registry, value).store(pointer.into(), value.into(), NO_ALIGNMENT);
            self.repair.spilled_to.insert(value, pointer);
            pointer
        });
        let ty = body[value].ty;
        Cursor::before(body, self.registry, before).insert(
            op::G_LOAD,
            ty,
            &[pointer.into(), Operand::Lit(NO_ALIGNMENT)],
        )
    }

    fn recompute(&self, body: &mut Body, value: Inst, node: Node, before: Inst) -> Inst {
        let mut operands = body.resolved_operands(value);
        for operand in &mut operands {
            *operand =
                operand.as_reg().and_then(|inst| self.available(body, inst, node)).map_or(*operand, Operand::Reg);
        }
        let data = body[value];
        let copy = Cursor::before(body, self.registry, before).insert(data.op, data.ty, &operands);
        body[copy].flags = data.flags;
        body.copy_decorations(value, copy);
        copy
    }
}

/// Vulkan allows no phi of a pointer or a handle, and no variable that holds one. What makes them has no effect and
/// reads only descriptors, which never change.
fn must_be_recomputed(body: &Body, inst: Inst) -> bool {
    let data = &body[inst];
    let is_repeatable = data.op.is_removable() && !data.op.is_phi() && data.op != op::G_ALLOCA;
    is_repeatable && (data.ty.is_handle() || data.ty.is_pointer() && data.op != op::G_LOAD)
}
