//! What is worked out once about an instruction, to test it against the filter of each rule.

use crate::entity::Inst;
use crate::mir::{Body, Flags};
use crate::registry::{Operand, Registry};
use crate::tables::TypeSet;
use crate::tables::schema::{Filter, Rule};

/// Stands for an operand that no instruction defines.
const NO_OPCODE: u16 = u16::MAX;

pub struct Subject {
    is_vulkan: bool,
    flags: Flags,
    result: TypeSet,
    first: TypeSet,
    operands: usize,
    /// A mask of the operands that are not registers.
    constants: u8,
    defined_by: [u16; Filter::WATCHED],
}

impl Subject {
    #[inline(always)]
    pub fn new(registry: &Registry, body: &Body, inst: Inst, operands: &[Operand], is_vulkan: bool) -> Subject {
        let (mut constants, mut defined_by) = (0, [NO_OPCODE; Filter::WATCHED]);
        for (index, &operand) in operands.iter().take(Filter::WATCHED).enumerate() {
            match operand {
                Operand::Reg(definition) => defined_by[index] = body[definition].op.0,
                _ => constants |= 1 << index,
            }
        }
        Subject {
            is_vulkan,
            flags: body[inst].flags,
            result: body[inst].ty.class(),
            first: operands.first().map_or(TypeSet::empty(), |&first| body.type_of(registry, first).class()),
            operands: operands.len(),
            constants,
            defined_by,
        }
    }

    #[inline(always)]
    pub fn passes(&self, rule: &Rule) -> bool {
        let filter = &rule.filter;
        let ((inner, places), fixed) = (filter.inner, usize::from(filter.operands));
        (filter.constant_among == 0 || filter.constant_among & self.constants != 0)
            && filter.first.contains(self.first)
            && filter.result.contains(self.result)
            && (self.operands == fixed || (filter.is_open && self.operands > fixed))
            && (if self.is_vulkan { rule.on_vulkan } else { rule.on_opencl })
            && self.flags.contains(rule.needs)
            && !self.flags.intersects(rule.forbids)
            && (places == 0 || (0..Filter::WATCHED).any(|at| places >> at & 1 != 0 && self.defined_by[at] == inner))
    }
}
