//! Loop controls for kernels, whose control flow need not be structured.
//!
//! ```text
//! header: G_BRCOND %c, latch, exit             header: OpLoopMerge exit, latch, Unroll
//! latch:  G_LOOP_HINT Unroll             =>            G_BRCOND %c, latch, exit
//!         G_BR header                          latch:  G_BR header
//! ```

use cranelift_entity::EntitySet;

use crate::base::{Block, Inst, Result};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};
use crate::ir::transform::hints;
use crate::ir::{Body, Module, Settings, Type};
use crate::passes::loop_control::usable_loop_control;
use crate::tables::op;
use crate::target::Device;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        keep_loop_hints(body, cx.device);
        Ok(())
    })
}

/// Gives each loop with a hint an `OpLoopControlINTEL` if that is allowed, or else an `OpLoopMerge` if the loop has one
/// latch and a merge block to itself. Other hints are left for the selector to drop.
fn keep_loop_hints(body: &mut Body, device: &Device) {
    if !body.may_have(op::G_LOOP_HINT) || body.blocks().all(|block| hint_of(body, block).is_none()) {
        return;
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut merges = EntitySet::new();
    for header in cfg.nodes().filter(|&node| loops.is_header(node)) {
        let mut latches = cfg.predecessors(header).iter().copied().filter(|&from| from >= header);
        let hinted = latches.clone().find_map(|latch| Some((latch, hint_of(body, cfg.block(latch))?)));
        let branch = body.last_inst(cfg.block(header)).filter(|&branch| body[branch].op != op::G_SWITCH);
        let (Some((latch, hint)), Some(branch)) = (hinted, branch) else { continue };
        let mut operands = usable_loop_control(body.operands(hint), device);
        let opcode = if operands[..] == [0.into()] {
            continue;
        } else if device.supports(op::OpLoopControlINTEL) {
            op::OpLoopControlINTEL
        } else {
            let is_exit = |&to: &Node| to > header && loops.around(to) == loops.around(header);
            let exit = [header, latch].iter().flat_map(|&from| cfg.successors(from)).copied().find(is_exit);
            match exit {
                Some(exit) if latches.nth(1).is_none() && !merges.contains(cfg.block(exit)) => {
                    merges.insert(cfg.block(exit));
                    operands.insert_from_slice(0, &[cfg.block(exit).into(), cfg.block(latch).into()]);
                    op::OpLoopMerge
                }
                _ => continue,
            }
        };
        body.remove(hint);
        let control = body.create(opcode, Type::VOID, &operands, body[hint].loc);
        body.insert(control, cfg.block(header), Some(branch));
    }
}

fn hint_of(body: &Body, block: Block) -> Option<Inst> {
    hints(body, block).find(|&inst| body[inst].op == op::G_LOOP_HINT)
}
