//! Remembers the instructions that have been checked, since most differ from an earlier one only in their registers.

use super::Validator;
use crate::base::Inst;
use crate::ir::Operand;
use crate::tables::op;

const OPERANDS: usize = 5;

/// The opcode with the type, and then all that a signature can tell of each operand. Zero is neither.
type Key = [u64; 1 + OPERANDS];

/// A direct-mapped cache.
pub struct Cache([Key; 64]);

impl Default for Cache {
    fn default() -> Cache {
        Cache([Key::default(); 64])
    }
}

impl Cache {
    #[inline]
    pub fn is_new(&mut self, validator: &Validator, inst: Inst) -> bool {
        let data = &validator.body[inst];
        let operands = validator.body.operands_of(data);
        // These two look at where they stand, or at where their operands come from.
        if operands.len() > OPERANDS || matches!(data.op, op::OpVariable | op::OpFunctionCall) {
            return true;
        }
        let mut key = Key::default();
        key[0] = u64::from(data.ty.to_bits()) << 32 | (u64::from(data.op.0) + 1);
        let mut hash = data.ty.to_bits() ^ u32::from(data.op.0);
        for (word, &operand) in key[1..].iter_mut().zip(operands) {
            let ty = validator.type_of(operand);
            hash = hash.wrapping_mul(31) ^ ty.to_bits();
            // Of a register or a float only the type counts. No operand's number has its low byte full.
            let is_any = ty.is_float() || operand.as_reg().is_some();
            *word = if is_any { Operand::Type(ty).to_bits() | 0xff } else { operand.to_bits() };
        }
        std::mem::replace(&mut self.0[(hash.wrapping_mul(0x9e37_79b1) >> 26) as usize], key) != key
    }
}
