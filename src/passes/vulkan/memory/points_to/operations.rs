//! The constraints of instructions and constant expressions that only compute.

use super::constraints::{Constraints, SMALL};
use super::solver::{Edge, Node, Provenance};
use crate::base::Func;
use crate::ir::Operand;
use crate::ir::transform::addresses::fixed_offset;
use crate::passes::vulkan::memory::Congruence;
use crate::passes::vulkan::memory::derivation::is_comparison;
use crate::tables::{Opcode, op};

impl Constraints<'_> {
    /// An instruction or a constant expression that touches no memory, and gives the scalar or the vector `to`.
    pub fn operation(&mut self, func: Option<Func>, opcode: Opcode, operands: &[Operand], to: Node) {
        let registry = self.registry;
        let values: Vec<Operand> = operands.iter().copied().filter(|operand| operand.is_value()).collect();
        let mask = values.get(1).and_then(|&value| registry.as_bits(value));
        let is_null = |value: Operand| value.as_const().is_some_and(|constant| registry.is_null(constant));
        let (sources, by) = match opcode {
            _ if is_comparison(opcode) || opcode == op::OpGenericPtrMemSemantics => {
                return self.solver.mark(to, Provenance::SMALL);
            }
            op::G_AND | op::G_UREM if mask.is_some_and(|mask| mask < SMALL) => {
                let from = self.scalar(func, values[0]);
                self.solver.add_edge(from, Edge::Mask { to });
                return self.solver.mark(to, Provenance::SMALL);
            }
            // A buffer that the host may leave null. No number added to that null is the address of anything else.
            op::G_SELECT if is_null(values[1]) && registry.as_global(values[2]).is_some() => {
                (&values[2..], Congruence::ZERO)
            }
            op::G_SELECT => (&values[1..], Congruence::ZERO),
            op::G_EXTRACT_DYNAMIC => (&values[..1], Congruence::ZERO),
            op::G_INSERT_DYNAMIC => (&values[..2], Congruence::ZERO),
            op::G_PHI | op::G_COPY | op::G_FREEZE | op::G_BITCAST | op::G_ADDRSPACE_CAST | op::G_PTRTOINT => {
                (&values[..], Congruence::ZERO)
            }
            op::G_INTTOPTR | op::G_TRUNC | op::G_ZEXT | op::G_SEXT | op::G_EXTRACT | op::G_INSERT | op::G_CONSTRUCT => {
                (&values[..], Congruence::ZERO)
            }
            op::G_SHUFFLE | op::G_UMIN | op::G_UMAX | op::G_SMIN | op::G_SMAX => (&values[..], Congruence::ZERO),
            op::G_GEP => (
                &values[..1],
                fixed_offset(registry, operands).map_or(Congruence::ANY, |bytes| Congruence::new(0, bytes)),
            ),
            op::G_SHL | op::G_LSHR | op::G_ASHR => (&values[..1], Congruence::ANY),
            op::G_AND if mask.is_some() => (&values[..1], Congruence::ANY),
            op::G_OR => (&values[..], Congruence::ANY),
            _ => return self.arithmetic(func, opcode, &values, to),
        };
        for &value in sources {
            let from = self.scalar(func, value);
            let joins = matches!(opcode, op::G_SHL | op::G_TRUNC | op::G_BITCAST);
            self.solver.add_edge(from, if joins { Edge::Join { to, by } } else { Edge::Move { to, by } });
        }
        if matches!(opcode, op::G_LSHR | op::G_ASHR | op::G_EXTRACT | op::G_EXTRACT_DYNAMIC | op::G_BITCAST) {
            self.solver.mark(to, Provenance::PIECE);
        }
    }

    fn arithmetic(&mut self, func: Option<Func>, opcode: Opcode, values: &[Operand], to: Node) {
        let compute = |this: &mut Self, left, right, to, is_difference| {
            let edge = Edge::Arithmetic { left, right, to, is_difference };
            [left, right].into_iter().for_each(|from| this.solver.add_edge(from, edge));
        };
        if let (op::G_ADD | op::G_SUB | op::G_XOR, &[a, b]) = (opcode, values) {
            let [a, b] = [a, b].map(|value| self.scalar(func, value));
            compute(self, a, b, to, opcode != op::G_ADD);
            if opcode == op::G_XOR {
                compute(self, b, a, to, true);
            }
            return;
        }
        // Any other operation may make any number, and may pass on an address that it is given.
        let mut sum = self.solver.node();
        self.solver.mark(sum, Provenance::OUTSIDE);
        for &value in values {
            for &(leaf, _) in self.leaves(self.type_of(func, value)).iter() {
                let operand = self.node(func, value, leaf);
                let next = self.solver.node();
                compute(self, std::mem::replace(&mut sum, next), operand, next, false);
            }
        }
        self.flow(sum, to, Congruence::ZERO);
        self.solver.mark(to, Provenance::PIECE);
    }
}
