//! `G_MEMSET`, `G_MEMCPY` and `G_MEMMOVE` as loads and stores.

use super::memory::words;
use super::parts::Editor;
use crate::base::Inst;
use crate::ir::{Flags, Operand, Operands, Space, Type, align_at};
use crate::tables::op;

/// The most bytes that one access moves. Wider ones would ask more of a device.
const WIDEST_UNIT: u32 = 4;
/// Up to this many accesses need no loop.
const MOST_UNROLLED: u64 = 16;

/// The operands that the three instructions share.
#[derive(Clone, Copy)]
struct Transfer {
    to: Operand,
    /// A pointer, or the byte to fill with.
    from: Operand,
    /// The alignment of both pointers, at most [`WIDEST_UNIT`].
    unit: u32,
    flags: Flags,
}

impl Editor<'_, '_> {
    /// Does what `inst` does. Loops count in `counter`.
    pub fn transfer(&mut self, inst: Inst, counter: Type) {
        let operands = self.body.resolved_operands(inst);
        let unit = operands[3..].iter().filter_map(|align| align.as_lit()).fold(WIDEST_UNIT, u32::min).max(1);
        let transfer = Transfer { to: operands[0], from: operands[1], unit, flags: self.body[inst].flags };
        let known = self.registry.as_bits(operands[2]);
        if let Some(bytes) = known.filter(|&bytes| bytes <= MOST_UNROLLED * u64::from(unit)) {
            return self.unrolled(transfer, bytes);
        }
        let whole_unit = unit.min(self.known_factor(operands[2]));
        let bytes = self.zext_or_trunc(counter, operands[2]);
        if self.body[inst].op == op::G_MEMMOVE
            && let Some(backwards) = self.is_above(transfer.to, transfer.from)
        {
            let count = self.op_imm(op::G_LSHR, bytes, whole_unit.ilog2().into());
            let unit = Type::int(whole_unit * 8).into();
            return self.routine("move", &[transfer.to, transfer.from, count, backwards, unit], transfer.flags);
        }
        let start = self.int(counter, 0);
        let count = self.op_imm(op::G_LSHR, bytes, unit.ilog2().into());
        self.forwards(transfer, start, count);
        if whole_unit < unit {
            let done = self.op_imm(op::G_AND, bytes, -i64::from(unit));
            self.forwards(Transfer { unit: 1, ..transfer }, done, bytes);
        }
    }

    /// Everything is loaded before anything is stored, so overlap does no harm.
    fn unrolled(&mut self, Transfer { to, from, unit, flags }: Transfer, bytes: u64) {
        let align = |offset| Operand::Lit(align_at(unit, offset));
        let value_at = |(offset, ty): (u64, Type)| match self.type_of(from).is_pointer() {
            true => {
                let source = self.offset_by(from, offset as i64);
                self.build_with(op::G_LOAD, ty, &[source, align(offset)], flags)
            }
            false => self.repeated(ty, from),
        };
        let values: Operands = words(bytes, unit.into()).map(value_at).collect();
        for ((offset, _), value) in words(bytes, unit.into()).zip(values) {
            let target = self.offset_by(to, offset as i64);
            self.build_with(op::G_STORE, Type::VOID, &[target, value, align(offset)], flags);
        }
    }

    fn forwards(&mut self, Transfer { to, from, unit, flags }: Transfer, start: Operand, end: Operand) {
        let unit = Type::int(unit * 8);
        if self.type_of(from).is_pointer() {
            self.routine("copy", &[to, from, start, end, unit.into()], flags);
        } else {
            let value = self.repeated(unit, from);
            self.routine("fill", &[to, value, start, end], flags);
        }
    }

    fn routine(&mut self, name: &str, arguments: &[Operand], flags: Flags) {
        let operands = [&[self.registry.intern_str(name).into()], arguments].concat();
        self.build_with(op::G_ROUTINE, Type::VOID, &operands, flags);
    }

    /// `byte` in each byte of `ty`.
    fn repeated(&mut self, ty: Type, byte: Operand) -> Operand {
        if ty == Type::I8 {
            return byte;
        }
        let wide = self.zext_or_trunc(ty, byte);
        self.op_imm(op::G_MUL, wide, 0x0101_0101)
    }

    /// A power of two that `value` is a multiple of, as far as the instructions that made it plainly show.
    fn known_factor(&self, value: Operand) -> u32 {
        let extension = self.body.defined_by(value, op::G_ZEXT).or(self.body.defined_by(value, op::G_SEXT));
        let value = extension.map_or(value, |extension| self.body.operand(extension, 0));
        let last_operand = |opcode| self.registry.as_bits(self.body.operand(self.body.defined_by(value, opcode)?, 1));
        let multiple = self.registry.as_bits(value).or(last_operand(op::G_MUL)).or(last_operand(op::G_AND));
        let zeros = multiple.map(|multiple| multiple.trailing_zeros().into()).or(last_operand(op::G_SHL));
        1 << zeros.unwrap_or(0).min(WIDEST_UNIT.ilog2().into())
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
