//! The pass `rotate-loops`: moves the test of a loop with a fixed count from its top to its bottom.
//!
//! ```text
//! ^head:  %i = G_PHI 0, ^entry, %next, ^latch          ^head:  %i = G_PHI 0, ^entry, %next, ^latch
//!         %more = G_ICMP_SLT %i, 64                            …
//!         G_BRCOND %more, ^body, ^exit            =>           %next = G_ADD %i, 1
//! ^body:  …                                                    %more = G_ICMP_SLT %i, 63
//! ^latch: %next = G_ADD %i, 1                                  G_BRCOND %more, ^head, ^exit
//!         G_BR ^head
//! ```
//!
//! An optimizer has done this, and a simple front end has not. On lavapipe it takes up to a tenth off a short loop. Only
//! innermost loops with no other exit are rotated, since their values need no new phis.

use cranelift_entity::SecondaryMap;

use crate::base::{Block, Inst, Result};
use crate::ir::analysis::{Cfg, Node};
use crate::ir::transform::{end_of_block, order_blocks};
use crate::ir::{Body, Cursor, Module, Operand, Registry, Settings, Walk, mask};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.optimize {
        return Ok(());
    }
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let loops: Vec<_> = body.blocks().filter_map(|block| CountedLoop::at(body, cx.registry, block)).collect();
        if !loops.is_empty() {
            rotate_all(body, cx.registry, &loops);
        }
        Ok(())
    })
}

/// Each block's rotated loop, by its header.
type Membership = SecondaryMap<Block, Option<Block>>;

/// `loops` has each after those that dominate it.
fn rotate_all(body: &mut Body, registry: &Registry, loops: &[CountedLoop]) {
    let cfg = Cfg::new(body);
    let mut loop_of = Membership::new();
    // What each value of a header was when its test failed.
    let mut last_values = SecondaryMap::<Inst, Option<(Block, Operand)>>::new();
    let seen_from =
        |last_values: &SecondaryMap<Inst, Option<(Block, Operand)>>, inside: Option<Block>, value: Operand| {
            let last = value.as_reg().and_then(|inst| last_values[inst]);
            last.filter(|&(header, _)| inside != Some(header)).map_or(value, |(_, last)| last)
        };
    let mut has_rotated = false;
    for counted in loops {
        let Some(members) = counted.members(&cfg) else { continue };
        let header = counted.header;
        members.into_iter().for_each(|node| loop_of[cfg.block(node)] = Some(header));
        for phi in body.phis(header) {
            let next = body.incoming(phi).find(|&(_, from)| from == counted.latch);
            last_values[phi] = next.map(|(value, _)| (header, seen_from(&last_values, Some(header), value)));
        }
        last_values[counted.test] = Some((header, registry.bool(false).into()));
        counted.rotate(body, registry);
        has_rotated = true;
    }
    if !has_rotated {
        return;
    }
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        let inside = body.block_of(inst).and_then(|block| loop_of[block]);
        body.operands_mut(inst).iter_mut().for_each(|value| *value = seen_from(&last_values, inside, *value));
    }
    order_blocks(body);
}

/// A header that holds only phis and the test of a counter, which passes at least twice and never wraps.
struct CountedLoop {
    header: Block,
    first: Block,
    latch: Block,
    exit: Block,
    test: Inst,
    /// The limit of the test, less one step.
    earlier_limit: i64,
}

impl CountedLoop {
    fn at(body: &Body, registry: &Registry, header: Block) -> Option<CountedLoop> {
        let branch = body.last_inst(header).filter(|&branch| body[branch].op == op::G_BRCOND)?;
        let &[Operand::Reg(test), Operand::Block(first), Operand::Block(exit)] = body.operands(branch) else {
            return None;
        };
        let is_unsigned = match body[test].op {
            op::G_ICMP_ULT | op::G_ICMP_ULE => true,
            op::G_ICMP_SLT | op::G_ICMP_SLE => false,
            _ => return None,
        };
        let counter = body.defined_by(body.operand(test, 0), op::G_PHI)?;
        let is_bare = body.first_after_phis(header) == Some(test) && body.next_inst(test) == Some(branch);
        if !is_bare || body.block_of(counter) != Some(header) || !body[counter].ty.is_int() {
            return None;
        }
        let (start, next, latch) = match *body.operands(counter) {
            [start @ Operand::Const(_), _, next, Operand::Block(latch)] => (start, next, latch),
            [next, Operand::Block(latch), start @ Operand::Const(_), _] => (start, next, latch),
            _ => return None,
        };
        let sum = body.defined_by(next, op::G_ADD).filter(|&sum| body.operand(sum, 0) == counter.into())?;
        let start = registry.as_signed(start).filter(|&start| start >= 0 || !is_unsigned)?;
        let step = registry.as_signed(body.operand(sum, 1)).filter(|&step| step > 0)?;
        let limit = registry.as_signed(body.operand(test, 1))?;
        let greatest = mask(body[counter].ty.bits().min(64) - 1) as i64;
        let is_counted = start.checked_add(step)? < limit && limit.checked_add(step)? <= greatest;
        let jumps_back = body[body.last_inst(latch)?].op == op::G_BR;
        (is_counted && jumps_back).then(|| CountedLoop {
            header,
            first,
            latch,
            exit,
            test,
            earlier_limit: limit - step,
        })
    }

    /// The blocks of the loop, if it holds no other cycle, and is entered and left only at its header.
    fn members(&self, cfg: &Cfg) -> Option<Vec<Node>> {
        let header = cfg.node(self.header)?;
        let latch = cfg.node(self.latch).filter(|&latch| latch > header)?;
        // Going down from the highest node, each is seen after all that it leads to.
        let mut pending = std::collections::BTreeSet::from([latch]);
        let mut members = Vec::new();
        while let Some(node) = pending.pop_last().filter(|&node| node != header) {
            let predecessors = cfg.predecessors(node);
            if !predecessors.iter().all(|from| (header..node).contains(from)) {
                return None;
            }
            pending.extend(predecessors);
            members.push(node);
        }
        members.push(header);
        members.reverse();
        let is_member = |node: &Node| members.binary_search(node).is_ok();
        let stays_inside = members[1..].iter().all(|&node| cfg.successors(node).iter().all(is_member));
        (stays_inside && is_member(&cfg.node(self.first)?) && !is_member(&cfg.node(self.exit)?)).then_some(members)
    }

    fn rotate(&self, body: &mut Body, registry: &Registry) {
        let (Some(branch), Some(jump), Some(end)) =
            (body.last_inst(self.header), body.last_inst(self.latch), end_of_block(body, self.latch))
        else {
            return;
        };
        let comparison = body[self.test].op;
        let counter = body.operand(self.test, 0);
        let since = body.inst_count();
        let repeats = Cursor::before(body, registry, end).op_imm(comparison, counter, self.earlier_limit);
        body.mutate(jump, op::G_BRCOND, &[repeats, self.header.into(), self.exit.into()]);
        body.mutate(branch, op::G_BR, &[self.first.into()]);
        body.rename_predecessor(self.exit, self.header, self.latch);
        body.record_pass(branch, since, "rotate");
    }
}
