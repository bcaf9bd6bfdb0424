//! `G_MEMSET`, `G_MEMCPY` and `G_MEMMOVE` whose memory has no known type: a few words are moved one by one, and more by a
//! routine.
//!
//! ```text
//! G_MEMCPY %to, %from, %n, align 4    =>    G_ROUTINE "copy", %to, %from, 0, %n >> 2, i32
//!                                           G_ROUTINE "copy", %to, %from, %n & -4, %n, i8
//! ```

use super::memory::words;
use super::parts::Editor;
use crate::base::Inst;
use crate::ir::transform::transfer::{Piece, Transfer, repeated_byte};
use crate::ir::{Flags, Operand, Space, Type};
use crate::tables::op;

/// Up to this many accesses need no loop.
const MOST_UNROLLED: u64 = 16;

impl Editor<'_, '_> {
    /// Does what `inst` does. Loops count in `counter`.
    pub fn transfer(&mut self, inst: Inst, counter: Type) {
        let mut transfer = Transfer::of(self.body, inst);
        let unit = transfer.unit();
        let length = self.body.operand(inst, 2);
        if let Some(bytes) = self.registry.as_bits(length).filter(|&bytes| bytes <= MOST_UNROLLED * u64::from(unit)) {
            transfer.to.align = unit;
            transfer.from.align = unit;
            let pieces = words(bytes, unit.into()).map(|(offset, ty)| Piece { offset, ty, repeat: None });
            return transfer.emit(self.cursor, &pieces.collect::<Vec<_>>(), inst);
        }
        let whole_unit = 1 << unit.ilog2().min(self.trailing_zeros(length));
        let bytes = self.zext_or_trunc(counter, length);
        let Transfer { to, from, flags } = transfer;
        if self.body[inst].op == op::G_MEMMOVE
            && let Some(backwards) = self.is_above(to.value, from.value)
        {
            let count = self.op_imm(op::G_LSHR, bytes, u32::ilog2(whole_unit).into());
            return self.routine(
                "move",
                &[to.value, from.value, count, backwards, Type::int(whole_unit * 8).into()],
                flags,
            );
        }
        let count = self.op_imm(op::G_LSHR, bytes, unit.ilog2().into());
        self.forwards(transfer, Type::int(unit * 8), self.int(counter, 0), count);
        if whole_unit < unit {
            let done = self.op_imm(op::G_AND, bytes, -i64::from(unit));
            self.forwards(transfer, Type::I8, done, bytes);
        }
    }

    fn forwards(&mut self, Transfer { to, from, flags }: Transfer, unit: Type, start: Operand, end: Operand) {
        if self.type_of(from.value).is_pointer() {
            self.routine("copy", &[to.value, from.value, start, end, unit.into()], flags);
        } else {
            let value = repeated_byte(self.cursor, from.value, unit);
            self.routine("fill", &[to.value, value, start, end], flags);
        }
    }

    fn routine(&mut self, name: &str, arguments: &[Operand], flags: Flags) {
        let operands = [&[self.registry.intern_str(name).into()], arguments].concat();
        self.build_with(op::G_ROUTINE, Type::VOID, &operands, flags);
    }

    /// How many low bits of `value` are zero, as far as the instructions that made it plainly show.
    fn trailing_zeros(&self, value: Operand) -> u32 {
        let extension = self.body.defined_by(value, op::G_ZEXT).or(self.body.defined_by(value, op::G_SEXT));
        let value = extension.map_or(value, |extension| self.body.operand(extension, 0));
        let last_operand = |opcode| self.registry.as_bits(self.body.operand(self.body.defined_by(value, opcode)?, 1));
        let multiple = self.registry.as_bits(value).or(last_operand(op::G_MUL)).or(last_operand(op::G_AND));
        let zeros = multiple.map(|multiple| multiple.trailing_zeros().into()).or(last_operand(op::G_SHL));
        zeros.unwrap_or(0) as u32
    }

    /// Whether `a` is the higher address; nothing if the two cannot overlap.
    fn is_above(&mut self, a: Operand, b: Operand) -> Option<Operand> {
        let spaces = [self.type_of(a).space()?, self.type_of(b).space()?];
        let is_generic = spaces.contains(&Space::Generic) && !spaces.contains(&Space::UniformConstant);
        if spaces[0] != spaces[1] && !is_generic {
            return None;
        }
        let common = Type::pointer(if is_generic { Space::Generic } else { spaces[0] });
        let size = self.registry.size_type();
        let addresses = [a, b].map(|pointer| {
            let pointer = if is_generic { self.build(op::G_ADDRSPACE_CAST, common, &[pointer]) } else { pointer };
            self.build(op::G_PTRTOINT, size, &[pointer])
        });
        Some(self.op(op::G_ICMP_UGT, &addresses))
    }
}
