//! Remembers the instructions that have been checked, since most differ from an earlier one only in their registers.

use super::Validator;
use crate::base::Inst;
use crate::ir::{Operand, Type};
use crate::tables::{Opcode, op};

/// A direct-mapped cache.
pub struct Cache([Option<(Opcode, Type, [Key; Cache::OPERANDS])>; 64]);

/// All that a signature can tell of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Absent,
    Value(Type),
    Exactly(Operand),
}

impl Default for Cache {
    fn default() -> Cache {
        Cache([None; 64])
    }
}

impl Cache {
    const OPERANDS: usize = 5;

    #[inline]
    pub fn is_new(&mut self, validator: &Validator, inst: Inst) -> bool {
        let data = &validator.body[inst];
        let operands = validator.body.operands(inst);
        // These two look at where they stand, or at where their operands come from.
        if operands.len() > Cache::OPERANDS || matches!(data.op, op::OpVariable | op::OpFunctionCall) {
            return true;
        }
        let mut keys = [Key::Absent; Cache::OPERANDS];
        let mut hash = data.ty.to_bits() ^ u32::from(data.op.0);
        for (slot, &operand) in keys.iter_mut().zip(operands) {
            let ty = validator.type_of(operand);
            hash = hash.wrapping_mul(31) ^ ty.to_bits();
            let is_any = ty.is_float() || operand.as_reg().is_some();
            *slot = if is_any { Key::Value(ty) } else { Key::Exactly(operand) };
        }
        let key = Some((data.op, data.ty, keys));
        std::mem::replace(&mut self.0[(hash.wrapping_mul(0x9e37_79b1) >> 26) as usize], key) != key
    }
}
