//! Remembers the instructions that have been checked, since most differ from an earlier one only in their registers.

use super::Validator;
use crate::base::Inst;
use crate::ir::Operand;
use crate::tables::op;

const OPERANDS: usize = 5;

/// The opcode with the type, and then all that a signature can tell of each operand. Zero is neither.
type Key = [u64; 1 + OPERANDS];

/// A direct-mapped cache.
pub struct Cache([Key; 128]);

impl Default for Cache {
    fn default() -> Cache {
        Cache([Key::default(); 128])
    }
}

impl Cache {
    #[inline]
    pub fn is_new(&mut self, validator: &Validator, inst: Inst) -> bool {
        let data = &validator.body[inst];
        let operands = validator.body.operands_of(data);
        // These look at where they stand, or at where their operands come from.
        if operands.len() > OPERANDS
            || matches!(data.op, op::OpVariable | op::OpFunctionCall | op::OpReturn | op::OpReturnValue)
        {
            return true;
        }
        let mut key = Key::default();
        key[0] = u64::from(data.ty.to_bits()) << 32 | (u64::from(data.op.0) + 1);
        let mut hash = data.ty.to_bits() ^ u32::from(data.op.0);
        for (word, &operand) in key[1..].iter_mut().zip(operands) {
            let ty = validator.type_of(operand);
            // Of a register, a float, a variable or a block only the kind and the type count. No operand's number has
            // its low byte so full.
            *word = match operand {
                _ if ty.is_float() || operand.as_reg().is_some() => u64::from(ty.to_bits()) << 32 | 0xff,
                _ if ty.is_pointer() && validator.registry.as_global(operand).is_some() => {
                    u64::from(ty.to_bits()) << 32 | 0xfe
                }
                Operand::Block(_) => 0xfd,
                _ => operand.to_bits(),
            };
            hash = hash.wrapping_mul(0x0101_0203) ^ (*word >> 32) as u32;
        }
        std::mem::replace(&mut self.0[(hash.wrapping_mul(0x9e37_79b1) >> 25) as usize], key) != key
    }
}
