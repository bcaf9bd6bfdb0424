//! Turns variables into SSA values, after Cytron and others (1991): phis go on the iterated dominance frontier of the
//! writes, and one walk down the dominator tree finds the value at each read. Only phis that a read needs are kept.

use crate::base::{Block, Inst, Loc};
use crate::ir::analysis::{Cfg, Dominators, Lists, Node};
use crate::ir::{Body, Operand, Operands, Registry, Type};
use crate::tables::op;

/// How many phi inputs promotion may make for each instruction and block of a function.
pub(super) const PHI_INPUTS_EACH: usize = 8;

/// How many it may make however small the function is.
const FREE_PHI_INPUTS: usize = 1 << 14;

/// What an instruction does to a variable, which goes by its index among the types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    Read(usize),
    Write(usize, Operand),
}

/// Replaces each instruction that `access` calls a read with its value, and removes each write.
///
/// Variables start undefined. Every block must be reachable, as after [`super::order_blocks`].
pub(crate) fn promote_variables(
    body: &mut Body,
    registry: &Registry,
    types: &[Type],
    access: impl Fn(&Body, Inst) -> Option<Access>,
) {
    let cfg = Cfg::new(body);
    let promotion = Promotion { cfg: &cfg, dominators: &Dominators::new(&cfg), types, limit: usize::MAX };
    promotion.run(body, registry, access, |_, _| false);
}

/// Which of `count` variables to leave in memory, so that the phis of the others grow no faster than the function.
/// Earlier ones have the first claim. `accesses` gives what an instruction does, in order.
pub(crate) fn too_costly<A: IntoIterator<Item = Access>>(
    body: &Body,
    count: usize,
    accesses: impl Fn(Inst) -> A,
) -> Vec<usize> {
    let limit = FREE_PHI_INPUTS + PHI_INPUTS_EACH * (body.inst_count() + body.block_count());
    let edges: usize = body.blocks().map(|block| body.successors(block).count()).sum();
    if count.saturating_mul(edges) <= limit {
        return Vec::new();
    }
    let cfg = Cfg::new(body);
    let mut all = Vec::new();
    for node in cfg.nodes() {
        for inst in body.insts(cfg.block(node)) {
            all.extend(accesses(inst).into_iter().map(|access| (node, (inst, access))));
        }
    }
    let promotion = Promotion { cfg: &cfg, dominators: &Dominators::new(&cfg), types: &vec![Type::VOID; count], limit };
    promotion.place_phis(&all, |_, _| false).err().unwrap_or_default()
}

/// [`promote_variables`], for a caller that has the analyses at hand or needs a bound on growth.
pub(super) struct Promotion<'a> {
    pub cfg: &'a Cfg,
    pub dominators: &'a Dominators,
    pub types: &'a [Type],
    /// How many phi inputs there may be.
    pub limit: usize,
}

/// A phi that is in no block yet.
#[derive(Clone, Copy)]
struct Phi {
    inst: Inst,
    node: Node,
    variable: usize,
    /// Where its inputs start in the shared list.
    inputs: usize,
}

impl Promotion<'_> {
    /// `is_dead` says that no read needs the value that a variable has on entering a block.
    ///
    /// Returns false, with nothing changed, if the phis would pass the limit.
    pub(crate) fn run(
        &self,
        body: &mut Body,
        registry: &Registry,
        access: impl Fn(&Body, Inst) -> Option<Access>,
        is_dead: impl Fn(usize, Block) -> bool,
    ) -> bool {
        let mut accesses = Vec::with_capacity(4 * self.types.len());
        for node in self.cfg.nodes() {
            for inst in body.insts(self.cfg.block(node)) {
                if let Some(access) = access(body, inst) {
                    accesses.push((node, (inst, access)));
                }
            }
        }
        let Ok(joins) = self.place_phis(&accesses, is_dead) else { return false };

        let undefined: Vec<Operand> = self.types.iter().map(|&ty| registry.undef(ty).into()).collect();
        let mut phis = Vec::with_capacity(joins.len());
        let mut inputs = Vec::with_capacity(3 * joins.len());
        for (node, variable) in joins {
            let inst = body.create(op::G_PHI, self.types[variable], &[], Loc::UNKNOWN);
            phis.push(Phi { inst, node, variable, inputs: inputs.len() });
            inputs.resize(inputs.len() + self.cfg.predecessors(node).len(), undefined[variable]);
        }
        let phis_in = Lists::group(self.cfg.len(), phis.iter().map(|&phi| (phi.node, phi)));
        let mut overwritten: Vec<(Node, usize, Operand)> = Vec::with_capacity(2 * self.types.len());
        let mut values_read = Vec::with_capacity(accesses.len());
        let accesses = Lists::group(self.cfg.len(), accesses.iter().copied());

        let mut current = undefined;
        for node in self.dominators.pre_order() {
            while let Some((_, variable, old)) = overwritten.pop_if(|(by, ..)| !self.dominators.dominates(*by, node)) {
                current[variable] = old;
            }
            for &Phi { inst, variable, .. } in phis_in.of(node) {
                overwritten.push((node, variable, std::mem::replace(&mut current[variable], inst.into())));
            }
            for &(inst, access) in accesses.of(node) {
                match access {
                    Access::Read(variable) => {
                        values_read.push(current[variable]);
                        body.replace(inst, current[variable]);
                    }
                    Access::Write(variable, value) => {
                        let value = body.resolve(value);
                        overwritten.push((node, variable, std::mem::replace(&mut current[variable], value)));
                        body.remove(inst);
                    }
                }
            }
            for &successor in self.cfg.successors(node) {
                let edge = self.cfg.predecessors(successor).partition_point(|&other| other < node);
                phis_in.of(successor).iter().for_each(|phi| inputs[phi.inputs + edge] = current[phi.variable]);
            }
        }
        self.insert_phis(body, &phis, &inputs, values_read);
        body.commit();
        true
    }

    /// The joins where each variable needs a phi, sorted; or else the variables that need phis past the limit.
    fn place_phis(
        &self,
        accesses: &[(Node, (Inst, Access))],
        is_dead: impl Fn(usize, Block) -> bool,
    ) -> Result<Vec<(Node, usize)>, Vec<usize>> {
        let mut last_written_in = vec![None; self.types.len()];
        let mut crosses_blocks = vec![false; self.types.len()];
        let mut writes = Vec::with_capacity(accesses.len());
        for &(node, (_, access)) in accesses {
            match access {
                Access::Read(variable) => crosses_blocks[variable] |= last_written_in[variable] != Some(node),
                Access::Write(variable, _) => {
                    // What the entry defines reaches everywhere without a phi.
                    if last_written_in[variable].replace(node) != Some(node) && node != 0 {
                        writes.push((variable, node));
                    }
                }
            }
        }
        writes.retain(|&(variable, _)| crosses_blocks[variable]);
        let mut joins = Vec::new();
        if writes.is_empty() {
            return Ok(joins);
        }
        let writes = Lists::group(self.types.len(), writes.iter().copied());
        let left_from = |first| (first..self.types.len()).filter(|&it| !writes.of(it).is_empty()).collect::<Vec<_>>();
        let frontiers = self.dominators.frontiers(self.cfg, self.limit).ok_or_else(|| left_from(0))?;
        let mut has_phi_for = vec![None; self.cfg.len()];
        let mut room = self.limit;
        let mut pending = Vec::new();
        for variable in 0..self.types.len() {
            pending.extend_from_slice(writes.of(variable));
            while let Some(node) = pending.pop() {
                for &join in frontiers.of(node) {
                    if has_phi_for[join].replace(variable) != Some(variable) && !is_dead(variable, self.cfg.block(join))
                    {
                        room =
                            room.checked_sub(self.cfg.predecessors(join).len()).ok_or_else(|| left_from(variable))?;
                        joins.push((join, variable));
                        pending.push(join);
                    }
                }
            }
        }
        joins.sort_unstable();
        Ok(joins)
    }

    /// Inserts the phis that `needed` leads to, except those that merge only one value.
    fn insert_phis(&self, body: &mut Body, phis: &[Phi], inputs: &[Operand], mut needed: Vec<Operand>) {
        let Some(first) = phis.first().map(|phi| phi.inst.as_u32()) else { return };
        let inputs_of = |phi: &Phi| &inputs[phi.inputs..][..self.cfg.predecessors(phi.node).len()];
        // Going forwards settles the joins; going back settles the loop headers from the inside out.
        for phi in phis.iter().chain(phis.iter().rev()).chain(phis) {
            let mut others =
                inputs_of(phi).iter().map(|&input| body.resolve(input)).filter(|&input| input != phi.inst.into());
            let only = others.next().filter(|&only| others.all(|other| other == only));
            drop(others);
            if let Some(only) = only.filter(|_| body[phi.inst].op == op::G_PHI) {
                body.replace(phi.inst, only);
            }
        }
        let mut is_needed = vec![false; phis.len()];
        while let Some(value) = needed.pop() {
            let index = body.resolve(value).as_reg().and_then(|inst| inst.as_u32().checked_sub(first));
            if let Some(index) = index.map(|index| index as usize)
                && !std::mem::replace(&mut is_needed[index], true)
            {
                needed.extend_from_slice(inputs_of(&phis[index]));
            }
        }
        for (phi, _) in phis.iter().zip(is_needed).rev().filter(|&(_, is_needed)| is_needed) {
            let sources = self.cfg.predecessors(phi.node).iter().map(|&source| self.cfg.block(source));
            let operands: Operands =
                inputs_of(phi).iter().zip(sources).flat_map(|(&value, source)| [value, source.into()]).collect();
            body.set_operands(phi.inst, &operands);
            let block = self.cfg.block(phi.node);
            let next = body.first_inst(block);
            body[phi.inst].loc = next.map_or(Loc::UNKNOWN, |next| body[next].loc);
            body.insert(phi.inst, block, next);
        }
    }
}
