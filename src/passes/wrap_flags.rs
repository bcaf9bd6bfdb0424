//! Keeps `nsw` and `nuw` only where wrapping is undefined behavior in LLVM too.
//!
//! ```text
//! %next = G_ADD nsw %i, 1                     %next = G_ADD nsw %i, 1
//! %sum = G_ADD nsw %x, %next       becomes    %sum = G_ADD %x, %next
//! %more = G_ICMP_SLT %next, %n                %more = G_ICMP_SLT %next, %n
//! G_BRCOND %more, …                           G_BRCOND %more, …
//! ```
//!
//! In LLVM the flags make poison, which a program may compute and then discard. As decorations in SPIR-V they make the
//! wrapping itself undefined. The two agree if the result goes on, within its block, to an address or a branch.

use cranelift_entity::SecondaryMap;

use crate::base::{Inst, Result};
use crate::ir::{Body, Flags, Module, Operand, Registry, Settings, Type};
use crate::tables::{Traits, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.device.has_wrap_decorations() {
        return Ok(());
    }
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        // A stretch is code that runs to its end once entered. This is the last in which a value must not be poison.
        let mut needed_in = SecondaryMap::<Inst, u32>::with_capacity(body.inst_count());
        let mut stretch = 0;
        for block in Vec::from_iter(body.blocks()) {
            stretch += 1;
            let mut next = body.last_inst(block);
            while let Some(inst) = next {
                next = body.prev_inst(inst);
                let is_needed = needed_in[inst] == stretch;
                let needed_operands = match body[inst].op {
                    op::G_LOAD | op::G_STORE | op::G_BRCOND | op::G_SWITCH => 1,
                    op::G_ADD | op::G_SUB | op::G_MUL | op::G_SHL if !is_needed => {
                        body[inst].flags -= Flags::NSW | Flags::NUW;
                        0
                    }
                    op::OpLoopMerge | op::OpSelectionMerge | op::G_DEBUG_VALUE => 0,
                    opcode if !opcode.has(Traits::Pure) => {
                        stretch += 1;
                        0
                    }
                    _ if is_needed && passes_poison_on(body, cx.registry, inst) => body.operands(inst).len(),
                    _ => 0,
                };
                for source in (0..needed_operands).filter_map(|index| body.operand(inst, index).as_reg()) {
                    needed_in[source] = stretch;
                }
            }
        }
        Ok(())
    })
}

fn passes_poison_on(body: &Body, registry: &Registry, inst: Inst) -> bool {
    match body[inst].op {
        op::G_ADD | op::G_SUB | op::G_MUL | op::G_SHL | op::G_SEXT | op::G_ZEXT | op::G_TRUNC | op::G_GEP => true,
        // A comparison. Logic on booleans may once have been a select, which stops poison.
        opcode => {
            let is_number = |operand: &Operand| body.type_of(registry, *operand) != Type::BOOL;
            opcode.has(Traits::Elementwise) && body[inst].ty == Type::BOOL && body.operands(inst).iter().all(is_number)
        }
    }
}
