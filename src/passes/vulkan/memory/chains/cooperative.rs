//! Loads and stores of cooperative matrices, which take a pointer into an array, and a stride in its elements.
//!
//! ```text
//! a matrix of f16 at 2 * %i, 16 apart,      %p = OpAccessChain @v, %i / 4
//! from an array of <4 x f16>                %m = OpCooperativeMatrixLoadKHR %p, RowMajor, 4
//! ```

use super::descend::{Chain, Fixups};
use super::lowering::Lowering;
use crate::ir::{Operand, Operands, Space, Type};
use crate::tables::grammar::spv::MemoryAccess;
use crate::tables::{Opcode, op};

impl<'s> Lowering<'_, '_, 's> {
    /// The stride among the `operands` counts values of type `unit`.
    pub fn cooperative(
        &mut self,
        mut chain: Chain<'s>,
        opcode: Opcode,
        matrix: Type,
        unit: Type,
        operands: &[Operand],
    ) -> Operand {
        let (result, stride_at) = if opcode == op::OpCooperativeMatrixLoadKHR { (matrix, 2) } else { (Type::VOID, 3) };
        let unit = self.code.registry.size_of(unit).max(1) as i64;
        let align = chain.align;
        let is_element = chain.descend_to_element(self.code, 1, &mut self.fixups);
        let size = chain.shape.size;
        if !is_element || chain.shape.is_opaque || unit % size != 0 && align % size != 0 {
            return self.give_up(Fixups::IMPOSSIBLE, matrix);
        }
        let mut operands = Operands::from_slice(operands);
        operands[0] = self.pointer(&chain);
        if let Some(stride) = operands.get_mut(stride_at).filter(|_| unit != size) {
            let units = self.code.resize(Type::I32, *stride);
            let bytes = self.code.word_op(op::G_MUL, units, unit);
            *stride = self.code.word_op(op::G_UDIV, bytes, size);
        }
        if self.layout.declaration.space == Space::PhysicalStorageBuffer && operands.len() == stride_at + 1 {
            operands.extend([MemoryAccess::Aligned, align as u32].map(Operand::Lit));
        }
        self.code.build(opcode, result, &operands)
    }
}
