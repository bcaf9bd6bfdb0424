//! Loads and stores of any type at any offset, in terms of the scalars that a variable really has.

use std::sync::Arc;

use smallvec::SmallVec;

use super::descend::{Chain, Fixups};
use super::lowering::{Lowering, sharing_scope};
use super::shape::{Members, Parts, Shape};
use crate::base::limits::ACCESS_PIECES;
use crate::ir::{Flags, Operand, Operands, Space, Type, mask};
use crate::passes::vulkan::memory::{Code, Offset};
use crate::tables::grammar::spv::MemoryAccess;
use crate::tables::{Opcode, op};

impl<'s> Lowering<'_, '_, 's> {
    /// Stores `stored`, or else loads and returns a `ty`.
    pub fn transfer(&mut self, mut chain: Chain<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let registry = self.code.registry;
        let size = registry.store_size_of(ty) as i64;
        self.pieces += 1;
        if size == 0 || registry.is_padding(ty) {
            return self.code.undef(ty);
        }
        self.descend(&mut chain, ty);
        if let Some(chain) = self.in_words(&chain, ty) {
            return self.transfer(chain, ty, stored);
        }
        if chain.holds(ty, size) && !chain.is_in_view {
            return self.whole(&chain, ty, stored);
        }
        if chain.is_in_gap(size) {
            return self.give_up(Fixups::GAP, ty);
        }
        match &chain.shape.parts {
            _ if ty.bits() == 16 && size == 8 && chain.shape.least >= 4 && chain.align >= 4 => {
                self.as_vector(&chain, ty, Type::I32.vector(2), stored)
            }
            _ if ty.is_aggregate() || ty.is_vector() => self.by_member(&chain, ty, stored),
            _ if ty.is_handle() || chain.shape.ty.is_handle() => self.give_up(Fixups::IMPOSSIBLE, ty),
            _ if chain.is_in_scalar(size) => self.narrow(&chain, ty, stored),
            Parts::Members(members) if !chain.offset.terms.is_empty() => self.by_branch(&chain, members, ty, stored),
            _ if size > 1 => self.by_piece(&chain, ty, stored),
            _ => self.give_up(Fixups::IMPOSSIBLE, ty),
        }
    }

    fn whole(&mut self, chain: &Chain, ty: Type, stored: Option<Operand>) -> Operand {
        let pointer = self.pointer(chain);
        let Some(value) = stored else {
            let value = self.load(pointer, chain);
            return self.code.reinterpret(ty, value);
        };
        let value = self.code.reinterpret(chain.shape.value_type(), value);
        self.store(pointer, chain, value)
    }

    fn load(&mut self, pointer: Operand, chain: &Chain) -> Operand {
        let loaded = match self.memory_access(chain) {
            Some([mask, align]) => {
                self.code.build_with(op::OpLoad, chain.shape.ty, &[pointer, mask, align], self.flags)
            }
            None => self.code.build_with(
                op::G_LOAD,
                chain.shape.ty,
                &[pointer, Operand::Lit(chain.shape.least as u32)],
                self.flags,
            ),
        };
        let narrow = chain.shape.value_type();
        self.code.build(if narrow.is_float() { op::G_FPTRUNC } else { op::G_TRUNC }, narrow, &[loaded])
    }

    fn store(&mut self, pointer: Operand, chain: &Chain, value: Operand) -> Operand {
        let flags = self.flags - Flags::NONUNIFORM;
        let wide = chain.shape.ty;
        let value = self.code.build(if wide.is_float() { op::G_FPEXT } else { op::G_ZEXT }, wide, &[value]);
        match self.memory_access(chain) {
            Some([mask, align]) => self.code.build(op::OpStore, Type::VOID, &[pointer, value, mask, align]),
            None => self.code.build_with(
                op::G_STORE,
                Type::VOID,
                &[pointer, value, Operand::Lit(chain.shape.least as u32)],
                flags,
            ),
        }
    }

    /// An access through a device address must state its alignment.
    fn memory_access(&self, chain: &Chain) -> Option<[Operand; 2]> {
        let volatile = if self.flags.contains(Flags::VOLATILE) { MemoryAccess::Volatile } else { 0 };
        let operands = [MemoryAccess::Aligned | volatile, (chain.align as u32).max(chain.shape.least as u32)];
        (self.layout.declaration.space == Space::PhysicalStorageBuffer).then(|| operands.map(Operand::Lit))
    }

    fn by_member(&mut self, chain: &Chain<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let registry = self.code.registry;
        if ty.is_bool() {
            return self.give_up(Fixups::IMPOSSIBLE, ty);
        }
        let mut members = Operands::new();
        for number in 0..registry.member_count(ty) {
            if self.pieces > ACCESS_PIECES {
                return self.give_up(Fixups::TOO_LARGE, ty);
            }
            let member = registry.member(ty, number).unwrap_or(Type::VOID);
            let value = stored.map(|value| self.code.extract(member, value, number as u32));
            members.push(self.transfer(chain.shifted(registry.offset_of(ty, number) as i64), member, value));
        }
        stored.unwrap_or_else(|| self.code.build(op::G_CONSTRUCT, ty, &members))
    }

    /// A scalar that spans several of the variable's goes as a vector of them.
    fn by_piece(&mut self, chain: &Chain<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let bits = ty.bits();
        if !bits.is_power_of_two() {
            return self.give_up(Fixups::IMPOSSIBLE, ty);
        }
        let piece = (chain.shape.least as u32 * 8).clamp((bits / 4).max(8), bits / 2);
        self.as_vector(chain, ty, Type::int(piece).vector(bits / piece), stored)
    }

    /// Moves a `ty` as the lanes of `pieces`, which has as many bits.
    fn as_vector(&mut self, chain: &Chain<'s>, ty: Type, pieces: Type, stored: Option<Operand>) -> Operand {
        let value = stored.map(|value| self.code.reinterpret(pieces, value));
        let loaded = self.by_member(chain, pieces, value);
        stored.unwrap_or_else(|| self.code.reinterpret(ty, loaded))
    }

    /// Branches on which member the offset falls into.
    fn by_branch(&mut self, chain: &Chain<'s>, members: &'s Members, ty: Type, stored: Option<Operand>) -> Operand {
        self.fixups |= Fixups::BRANCH;
        let size = self.code.registry.store_size_of(ty) as i64;
        let (low, high) = chain.starts(size);
        let step = chain.offset.step();
        let can_hold = |(start, shape): &(i64, Arc<Shape>)| {
            let first = chain.offset.constant.wrapping_sub(*start).rem_euclid(step);
            let end = i128::from(*start) + i128::from(shape.size);
            first <= shape.size - size && i128::from(*start) <= high && low < end
        };
        let cases: SmallVec<[u32; 8]> =
            (0..members.len() as u32).filter(|&number| can_hold(&members[number as usize])).collect();
        let Some(&first) = cases.first().filter(|_| self.pieces <= ACCESS_PIECES) else {
            return self.give_up(Fixups::IMPOSSIBLE, ty);
        };
        let bytes = chain.offset.in_units(self.code, 1);
        let mut selector = self.code.word(first.into());
        for &number in &cases[1..] {
            let start = self.code.word(members[number as usize].0);
            let reaches = self.code.build(op::G_ICMP_UGE, Type::BOOL, &[bytes, start]);
            selector = self.code.build(op::G_SELECT, Type::I32, &[reaches, self.code.word(number.into()), selector]);
        }
        let Lowering { layout, variable, flags, .. } = *self;
        self.code.switch(selector, &cases, if stored.is_some() { Type::VOID } else { ty }, |code, arm| {
            let number = cases[arm] as usize;
            let mut inside = chain.clone();
            inside.enter_member(code, number, &members[number]);
            let mut lowering = Lowering { code, layout, variable, flags, fixups: self.fixups, pieces: self.pieces };
            let value = lowering.transfer(inside, ty, stored);
            self.fixups = lowering.fixups;
            self.pieces = lowering.pieces;
            value
        })
    }

    /// Some bytes of one scalar.
    fn narrow(&mut self, chain: &Chain, ty: Type, stored: Option<Operand>) -> Operand {
        let pointer = self.pointer(chain);
        let field = Field::new(self.code, chain.shape.value_type(), &chain.offset, ty);
        let Some(value) = stored else {
            self.fixups |= Fixups::NARROW_LOAD;
            let word = self.load(pointer, chain);
            return field.read(self.code, word);
        };
        self.fixups |= Fixups::NARROW_STORE;
        let Some(scope) = sharing_scope(self.layout.declaration.space) else {
            let old = self.load(pointer, chain);
            let new = field.write(self.code, old, value);
            return self.store(pointer, chain, new);
        };
        if !matches!(chain.shape.ty, Type::I32 | Type::I64) {
            return self.give_up(Fixups::IMPOSSIBLE, ty);
        }
        // Other invocations may be writing the other bytes. A bit that stays as it was never changes in between.
        let scope = self.code.word(scope.into());
        let relaxed = self.code.word(0);
        let others = field.others(self.code);
        let bits = field.placed(self.code, value);
        let kept = self.code.build(op::G_OR, chain.shape.ty, &[others, bits]);
        self.code.build(op::G_ATOMIC_AND, chain.shape.ty, &[pointer, scope, relaxed, kept]);
        self.code.build(op::G_ATOMIC_OR, chain.shape.ty, &[pointer, scope, relaxed, bits])
    }
}

/// A value of type `ty` inside a scalar of type `word`.
pub struct Field {
    word: Type,
    ty: Type,
    /// In bits; none for the lowest bytes.
    pub shift: Option<Operand>,
}

impl Field {
    pub fn new(code: &mut Code, word: Type, offset: &Offset, ty: Type) -> Field {
        let shift = (!offset.is_zero()).then(|| {
            let bytes = offset.in_units(code, 1);
            let bits = code.word_op(op::G_MUL, bytes, 8);
            code.resize(word.as_int(), bits)
        });
        Field { word, ty, shift }
    }

    fn shifted(&self, code: &mut Code, direction: Opcode, bits: Operand) -> Operand {
        self.shift.map_or(bits, |shift| code.build(direction, self.word.as_int(), &[bits, shift]))
    }

    pub fn read(&self, code: &mut Code, word: Operand) -> Operand {
        let bits = code.reinterpret(self.word.as_int(), word);
        let low = self.shifted(code, op::G_LSHR, bits);
        let value = code.resize(self.ty.as_int(), low);
        code.reinterpret(self.ty, value)
    }

    /// `value` in its place among zeros.
    fn placed(&self, code: &mut Code, value: Operand) -> Operand {
        let bits = code.reinterpret(self.ty.as_int(), value);
        let wide = code.resize(self.word.as_int(), bits);
        self.shifted(code, op::G_SHL, wide)
    }

    /// The mask of the other bytes.
    fn others(&self, code: &mut Code) -> Operand {
        let int = self.word.as_int();
        let ones = code.int(int, mask(self.ty.bits().max(8)) as i64);
        let own = self.shifted(code, op::G_SHL, ones);
        code.build(op::G_XOR, int, &[own, code.int(int, -1)])
    }

    fn write(&self, code: &mut Code, word: Operand, value: Operand) -> Operand {
        let int = self.word.as_int();
        let old = code.reinterpret(int, word);
        let others = self.others(code);
        let bits = self.placed(code, value);
        let kept = code.build(op::G_AND, int, &[old, others]);
        let new = code.build(op::G_OR, int, &[kept, bits]);
        code.reinterpret(self.word, new)
    }
}
