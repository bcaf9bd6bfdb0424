//! Remembers the generic instructions that have passed, since most differ from an earlier one only in their values.

use super::{Checker, Verdict};
use crate::ir::{Operand, Type};
use crate::tables::{Opcode, op};

const OPERANDS: usize = 6;
const SLOTS: usize = 256;

/// All that the checker can tell of an instruction: the opcode and the type, the kinds of the operands, and of each
/// the type or the number. No key is all zeros.
type Key = [u32; 2 + OPERANDS];

/// The opcode takes the bits of a word that the kinds leave.
const OPCODE_BITS: usize = 32 - 3 * OPERANDS;

/// A direct-mapped cache, for one module at one stage.
#[derive(Default)]
pub struct Passed(Vec<Key>);

impl Checker<'_> {
    /// [`Checker::inst`], unless its like has passed.
    #[inline(always)]
    pub fn inst_once(&self, passed: &mut Passed, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        // Whether a return is right depends on its function.
        if operands.len() > OPERANDS || !op.is_generic() || op == op::G_RET || op.0 >> OPCODE_BITS != 0 {
            return self.inst(op, ty, operands);
        }
        // The value of a constant matters only as a case, or as an index into an aggregate.
        let sees_constants = op == op::G_SWITCH || op == op::G_GEP && operands.len() > 3;
        let mut key = Key::default();
        let mut kinds = 0;
        let mut hash = ty.to_bits() ^ u32::from(op.0) << 8;
        for (word, &operand) in key[2..].iter_mut().zip(operands) {
            let (kind, number) = match operand {
                Operand::Reg(inst) => (1, self.body[inst].ty.to_bits()),
                Operand::Const(constant) if sees_constants => (2, constant.as_u32()),
                Operand::Const(constant) => (1, self.registry.const_type(constant).to_bits()),
                Operand::Block(_) => (3, 0),
                Operand::Lit(word) => (4, word),
                Operand::Type(ty) => (5, ty.to_bits()),
                Operand::Func(func) => (6, func.as_u32()),
                Operand::Str(_) | Operand::Node(_) => return self.inst(op, ty, operands),
            };
            *word = number;
            kinds = kinds * 8 + kind;
            hash = hash.rotate_left(5).wrapping_add(number);
        }
        key[0] = kinds << OPCODE_BITS | u32::from(op.0);
        key[1] = ty.to_bits();
        let slot = (u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        if passed.0.get(slot) != Some(&key) {
            self.inst(op, ty, operands)?;
            passed.0.resize(SLOTS, Key::default());
            passed.0[slot] = key;
        }
        Ok(())
    }
}
