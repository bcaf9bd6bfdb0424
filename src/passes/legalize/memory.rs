//! Loads, stores and addresses of types that memory cannot hold. Each touches the bytes that the original did.

use super::bits::Bits;
use super::parts::Editor;
use super::types::{Action, pieces};
use crate::base::Inst;
use crate::ir::{Kind, Operand, Operands, Type, align_at};
use crate::tables::op;

/// The offsets and types of the fewest integers, of at most `unit` bytes, that cover `bytes` bytes.
pub fn words(bytes: u64, unit: u64) -> impl Iterator<Item = (u64, Type)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let size = 1 << (bytes - offset).min(unit).checked_ilog2()?;
        offset += size;
        Some((offset - size, Type::int(size as u32 * 8)))
    })
}

impl Editor<'_, '_> {
    /// The offsets and types of the members, pieces or halves of `ty`, if each starts at a byte.
    fn addressable_parts(&self, ty: Type) -> Option<Vec<(u64, Type)>> {
        if ty.is_aggregate() {
            let members = self.types.member_types(ty).zip(0..);
            return Some(members.map(|(member, index)| (self.registry.offset_of(ty, index), member)).collect());
        }
        let bits = u64::from(self.registry.scalar_bits(ty));
        match self.types.action(ty) {
            Action::Widen(held) if ty.kind() == Kind::BFloat => Some(vec![(0, held)]),
            Action::Narrow(half) => Some(vec![(0, half), (bits / 16, half)]),
            Action::Split(most) if bits % 8 == 0 => {
                let at = |lanes: std::ops::Range<u32>| {
                    (u64::from(lanes.start) * bits / 8, ty.with_lanes(lanes.len() as u32))
                };
                Some(pieces(ty.lanes(), most).map(at).collect())
            }
            _ => None,
        }
    }

    /// A load of `ty`, or a store of `value`, like `access` but `offset` bytes further on.
    fn access_at(&mut self, access: Inst, offset: u64, ty: Type, value: Option<Operand>) -> Operand {
        let align = self.body.operands(access).last().and_then(|align| align.as_lit()).unwrap_or(1);
        let base = self.body.operand(access, 0);
        let align = Operand::Lit(align_at(align, offset));
        let pointer = self.offset_by(base, offset as i64);
        match value {
            Some(value) => self.reissue(access, Type::VOID, &[pointer, value, align]),
            None => self.reissue(access, ty, &[pointer, align]),
        }
    }

    pub fn load_in_parts(&mut self, load: Inst) -> Operand {
        let ty = self.body[load].ty;
        if let Some(pieces_at) = self.addressable_parts(ty) {
            let parts: Operands =
                pieces_at.iter().map(|&(offset, part)| self.access_at(load, offset, part, None)).collect();
            return if self.types.is_legal(ty) {
                self.build(op::G_CONSTRUCT, ty, &parts)
            } else {
                self.whole(ty, &parts)
            };
        }
        let mut bits = Bits::default();
        for (offset, word) in words(self.registry.store_size_of(ty), (self.types.widest() / 8).into()) {
            bits.push(self.access_at(load, offset, word, None), word.bits());
        }
        self.read(&mut bits, ty)
    }

    pub fn store_in_parts(&mut self, store: Inst) {
        let value = self.body.operand(store, 1);
        let ty = self.type_of(value);
        if let Some(pieces_at) = self.addressable_parts(ty) {
            let parts = match self.types.is_legal(ty) {
                true => (0..pieces_at.len() as u32).map(|index| self.extract(value, index)).collect(),
                false => self.parts(value),
            };
            for (&(offset, part_type), part) in pieces_at.iter().zip(parts) {
                self.access_at(store, offset, part_type, Some(part));
            }
            return;
        }
        let mut bits = self.bits_of(value);
        for (offset, word_type) in words(self.registry.store_size_of(ty), (self.types.widest() / 8).into()) {
            let word = self.read(&mut bits, word_type);
            self.access_at(store, offset, word_type, Some(word));
        }
    }

    /// The address that a `G_GEP` gives, by one step for each index, over types that memory can hold.
    pub fn address_in_steps(&mut self, gep: Inst) -> Operand {
        let operands = self.body.resolved_operands(gep);
        let ty = self.body[gep].ty;
        let mut pointer = operands[0];
        let mut within = self.type_of(operands[1]);
        for (position, &index) in operands[2..].iter().enumerate() {
            let mut element = within;
            let mut distance = index;
            if position > 0 {
                let number = self.registry.as_bits(index).unwrap_or(0);
                element = self.registry.member(within, number).unwrap_or(Type::I8);
                let outer = std::mem::replace(&mut within, element);
                if outer.kind() == Kind::Struct {
                    let offset = self.registry.offset_of(outer, number) as i64;
                    (element, distance) = (Type::I8, self.int(self.registry.size_type(), offset));
                }
            }
            if self.registry.size_of(element) > 0 {
                pointer = self.reissue(gep, ty, &[pointer, self.types.storage(element).into(), distance]);
            }
        }
        pointer
    }

    /// A `G_ALLOCA` of the same bytes, as a type that memory can hold.
    pub fn allocate_storage(&mut self, alloca: Inst) -> Operand {
        let mut operands = self.body.resolved_operands(alloca);
        let ty = self.body[alloca].ty;
        operands[0] = self.types.storage(self.type_of(operands[0])).into();
        self.reissue(alloca, ty, &operands)
    }
}
