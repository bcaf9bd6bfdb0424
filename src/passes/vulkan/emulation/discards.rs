//! The pass `discards`: ends a fragment with `OpKill`, where the device has no better way.
//!
//! ```text
//! OpDemoteToHelperInvocation; …    =>    OpKill
//! ```

use crate::base::{Inst, Result};
use crate::ir::transform::order_blocks;
use crate::ir::{Module, Settings};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let device = &settings.device;
    let lacks_demotion = !device.can_emit(op::OpDemoteToHelperInvocation);
    let lacks_termination = !device.can_emit(op::OpTerminateInvocation);
    if !lacks_demotion && !lacks_termination {
        return Ok(());
    }
    module.for_each_body(settings, |(): &mut (), _, _, body| {
        let is_lacking = |&inst: &Inst| match body[inst].op {
            op::OpDemoteToHelperInvocation => lacks_demotion,
            op::OpTerminateInvocation => lacks_termination,
            _ => false,
        };
        let found: Vec<Inst> = body.all_insts().filter(is_lacking).collect();
        for &inst in found.iter().rev() {
            if let Some((block, next)) = body.block_of(inst).zip(body.next_inst(inst)) {
                body.split_block(block, next);
            }
            body.mutate(inst, op::OpKill, &[]);
        }
        if !found.is_empty() {
            order_blocks(body);
        }
        Ok(())
    })
}
