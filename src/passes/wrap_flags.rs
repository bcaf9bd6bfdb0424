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

use cranelift_entity::EntityRef;

use crate::base::{Inst, Result};
use crate::ir::{Body, Flags, Module, Operand, Registry, Settings, Type};
use crate::tables::{Traits, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.device.has_wrap_decorations() {
        return Ok(());
    }
    module.for_each_body(settings, |scratch: &mut Scratch, cx, _, body| {
        if body.has(|data| data.flags.intersects(WRAP_FLAGS)) {
            scratch.find_unneeded(body, cx.registry);
            scratch.unneeded.drain(..).for_each(|inst| body[inst].flags -= WRAP_FLAGS);
        }
        Ok(())
    })
}

const WRAP_FLAGS: Flags = Flags::NSW.union(Flags::NUW);

#[derive(Default)]
struct Scratch {
    /// A stretch is code that runs to its end once entered. This is the last in which a value must not be poison.
    needed_in: Vec<u32>,
    /// Those that may be poison without harm.
    unneeded: Vec<Inst>,
    /// It runs on from one function to the next, so `needed_in` is never cleared.
    stretch: u32,
}

impl Scratch {
    fn find_unneeded(&mut self, body: &Body, registry: &Registry) {
        self.needed_in.resize(self.needed_in.len().max(body.inst_count()), 0);
        let needed_in = &mut self.needed_in[..body.inst_count()];
        let mut stretch = self.stretch;
        for block in body.blocks() {
            stretch += 1;
            let mut next = body.last_inst(block);
            while let Some(inst) = next {
                let data = &body[inst];
                next = data.prev();
                let is_needed = needed_in[inst.index()] == stretch;
                let needed_operands = match data.op {
                    op::G_LOAD | op::G_STORE | op::G_BRCOND | op::G_SWITCH => &body.operands_of(data)[..1],
                    op::OpLoopMerge | op::OpSelectionMerge | op::G_DEBUG_VALUE => continue,
                    opcode if !opcode.has(Traits::Pure) => {
                        stretch += 1;
                        continue;
                    }
                    _ if is_needed && passes_poison_on(body, registry, inst) => body.operands_of(data),
                    op::G_ADD | op::G_SUB | op::G_MUL | op::G_SHL if data.flags.intersects(WRAP_FLAGS) => {
                        self.unneeded.push(inst);
                        continue;
                    }
                    _ => continue,
                };
                for source in needed_operands.iter().filter_map(|operand| operand.as_reg()) {
                    needed_in[source.index()] = stretch;
                }
            }
        }
        self.stretch = stretch;
    }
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
