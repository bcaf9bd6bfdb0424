//! Loads and stores of any type at any offset, in terms of the scalars that a variable really has.

use std::cell::Cell;

use std::rc::Rc;

use smallvec::SmallVec;

use super::code::Code;
use super::locate::{Effort, Place};
use super::offset::Offset;
use super::roots::Storage;
use super::shape::{Parts, Shape};
use super::trace::Address;
use crate::base::limits::{ACCESS_PIECES, FREE_PIECES, MODULE_PIECES};
use crate::ir::{Flags, Operand, Operands, Space, Type, mask};
use crate::tables::grammar::spv::Scope;
use crate::tables::{Opcode, op};

/// Counts the pieces that a module's large accesses fall into.
#[derive(Default)]
pub(super) struct Budget(Cell<u32>);

impl Budget {
    pub fn charge(&self, access: &Access) {
        self.0.set(self.0.get().saturating_add(access.pieces.saturating_sub(FREE_PIECES)));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() > MODULE_PIECES
    }
}

/// One access of the program to one variable.
pub(super) struct Access<'c, 'a, 's> {
    pub code: &'c mut Code<'a>,
    pub storage: &'s Storage,
    /// For the loads, stores and chains that come of it.
    pub flags: Flags,
    pub effort: Effort,
    pieces: u32,
}

impl<'c, 'a, 's> Access<'c, 'a, 's> {
    pub fn new(code: &'c mut Code<'a>, storage: &'s Storage, flags: Flags) -> Self {
        Access { code, storage, flags, effort: Effort::empty(), pieces: 0 }
    }

    /// Where `address` points, before any descent that takes work.
    pub fn start(&mut self, address: &Address, align: u32) -> Place<'s> {
        let storage = self.storage;
        let path = storage.prefix(self.code, address);
        let align = align.max(1).into();
        let mut place = Place { shape: &storage.shape, path, offset: address.offset.clone(), align };
        let Some(part) = &address.part else { return place };
        match &storage.shape.parts {
            Parts::Elements { element, stride, .. } if storage.is_declared && part.step() % stride == 0 => {
                place.path.push(part.in_units(self.code, *stride));
                place.shape = element;
            }
            Parts::Members(members) if storage.is_declared && part.terms.is_empty() => {
                place.offset.shift(part.constant);
                if let Ok(number) = members.binary_search_by_key(&part.constant, |&(start, _)| start) {
                    place.enter_member(self.code, number, &members[number]);
                }
            }
            _ => place.offset.add_all(self.code, part),
        }
        place
    }

    pub fn descend(&mut self, place: &mut Place<'s>, ty: Type) {
        place.descend(self.code, ty, self.storage.is_interface, &mut self.effort);
    }

    pub fn pointer(&mut self, place: &Place) -> Operand {
        self.storage.chain(self.code, &place.path, place.shape.ty, self.flags)
    }

    pub fn give_up(&mut self, reason: Effort, ty: Type) -> Operand {
        self.effort |= reason;
        self.code.undef(ty)
    }

    /// Stores `stored`, or else loads and returns a `ty`.
    pub fn transfer(&mut self, mut place: Place<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let registry = self.code.registry;
        let size = registry.store_size_of(ty) as i64;
        self.pieces += 1;
        if size == 0 || registry.is_padding(ty) {
            return self.code.undef(ty);
        }
        self.descend(&mut place, ty);
        if place.holds(ty, size) {
            return self.whole(&place, ty, stored);
        }
        if place.is_in_gap(size) {
            return self.give_up(Effort::GAP, ty);
        }
        match &place.shape.parts {
            _ if ty.is_aggregate() || ty.is_vector() => self.by_member(&place, ty, stored),
            Parts::None
                if place.starts(size).1 + i128::from(size) <= place.shape.size.into() && place.starts(size).0 >= 0 =>
            {
                self.narrow(&place, ty, stored)
            }
            Parts::Members(members) if !place.offset.terms.is_empty() => self.by_branch(&place, members, ty, stored),
            _ if size > 1 => self.by_piece(&place, ty, stored),
            _ => self.give_up(Effort::IMPOSSIBLE, ty),
        }
    }

    fn whole(&mut self, place: &Place, ty: Type, stored: Option<Operand>) -> Operand {
        let pointer = self.pointer(place);
        let actual = place.shape.ty;
        match stored {
            Some(value) => {
                let value = self.code.reinterpret(actual, value);
                self.store(pointer, place.shape, value)
            }
            None => {
                let value = self.load(pointer, place.shape);
                self.code.reinterpret(ty, value)
            }
        }
    }

    fn load(&mut self, pointer: Operand, shape: &Shape) -> Operand {
        self.code.build_with(op::G_LOAD, shape.ty, &[pointer, Operand::Lit(shape.least as u32)], self.flags)
    }

    fn store(&mut self, pointer: Operand, shape: &Shape, value: Operand) -> Operand {
        let flags = self.flags - Flags::NONUNIFORM;
        self.code.build_with(op::G_STORE, Type::VOID, &[pointer, value, Operand::Lit(shape.least as u32)], flags)
    }

    fn by_member(&mut self, place: &Place<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let registry = self.code.registry;
        if ty.is_bool() {
            return self.give_up(Effort::IMPOSSIBLE, ty);
        }
        let mut members = Operands::new();
        for number in 0..registry.member_count(ty) {
            if self.pieces > ACCESS_PIECES {
                return self.give_up(Effort::TOO_LARGE, ty);
            }
            let member = registry.member(ty, number).unwrap_or(Type::VOID);
            let value = stored.map(|value| self.code.extract(member, value, number as u32));
            members.push(self.transfer(place.shifted(registry.offset_of(ty, number) as i64), member, value));
        }
        stored.unwrap_or_else(|| self.code.build(op::G_CONSTRUCT, ty, &members))
    }

    /// A scalar that spans several of the variable's goes as a vector of them.
    fn by_piece(&mut self, place: &Place<'s>, ty: Type, stored: Option<Operand>) -> Operand {
        let bits = ty.bits();
        if !bits.is_power_of_two() {
            return self.give_up(Effort::IMPOSSIBLE, ty);
        }
        let piece = (place.shape.least as u32 * 8).clamp((bits / 4).max(8), bits / 2);
        let pieces = Type::int(piece).vector(bits / piece);
        let value = stored.map(|value| self.code.reinterpret(pieces, value));
        let loaded = self.by_member(place, pieces, value);
        stored.unwrap_or_else(|| self.code.reinterpret(ty, loaded))
    }

    /// Branches on which member the offset falls into.
    fn by_branch(
        &mut self,
        place: &Place<'s>,
        members: &'s [(i64, Rc<Shape>)],
        ty: Type,
        stored: Option<Operand>,
    ) -> Operand {
        self.effort |= Effort::BRANCH;
        let size = self.code.registry.store_size_of(ty) as i64;
        let (low, high) = place.starts(size);
        let step = place.offset.step();
        let can_hold = |(start, shape): &(i64, Rc<Shape>)| {
            let first = place.offset.constant.wrapping_sub(*start).rem_euclid(step);
            let end = i128::from(*start) + i128::from(shape.size);
            first <= shape.size - size && i128::from(*start) <= high && low < end
        };
        let cases: SmallVec<[u32; 8]> =
            (0..members.len() as u32).filter(|&number| can_hold(&members[number as usize])).collect();
        let Some(&first) = cases.first().filter(|_| self.pieces <= ACCESS_PIECES) else {
            return self.give_up(Effort::IMPOSSIBLE, ty);
        };
        let bytes = place.offset.in_units(self.code, 1);
        let mut selector = self.code.word(first.into());
        for &number in &cases[1..] {
            let start = self.code.word(members[number as usize].0);
            let reaches = self.code.build(op::G_ICMP_UGE, Type::BOOL, &[bytes, start]);
            selector = self.code.build(op::G_SELECT, Type::I32, &[reaches, self.code.word(number.into()), selector]);
        }
        let mut fork = self.code.fork(selector, &cases);
        for (arm, &number) in cases.iter().enumerate() {
            self.code.enter(&fork, arm);
            let mut inside = place.clone();
            inside.enter_member(self.code, number as usize, &members[number as usize]);
            let value = self.transfer(inside, ty, stored);
            self.code.leave(&mut fork, value);
        }
        self.code.join(fork, if stored.is_some() { Type::VOID } else { ty })
    }

    /// Some bytes of one scalar.
    fn narrow(&mut self, place: &Place, ty: Type, stored: Option<Operand>) -> Operand {
        let pointer = self.pointer(place);
        let field = Field::new(self.code, place.shape.ty, &place.offset, ty);
        let Some(value) = stored else {
            self.effort |= Effort::NARROW_LOAD;
            let word = self.load(pointer, place.shape);
            return field.read(self.code, word);
        };
        self.effort |= Effort::NARROW_STORE;
        let Some(scope) = sharing_scope(self.storage.space) else {
            let old = self.load(pointer, place.shape);
            let new = field.write(self.code, old, value);
            return self.store(pointer, place.shape, new);
        };
        if !matches!(place.shape.ty, Type::I32 | Type::I64) {
            return self.give_up(Effort::IMPOSSIBLE, ty);
        }
        // Other invocations may be writing the other bytes.
        let scope = self.code.word(scope.into());
        let relaxed = self.code.word(0);
        let others = field.others(self.code);
        let bits = field.placed(self.code, value);
        self.code.build(op::G_ATOMIC_AND, place.shape.ty, &[pointer, scope, relaxed, others]);
        self.code.build(op::G_ATOMIC_OR, place.shape.ty, &[pointer, scope, relaxed, bits])
    }
}

/// Which invocations can write to the same variable in `space`, if several can.
pub(super) fn sharing_scope(space: Space) -> Option<u32> {
    match space {
        Space::Workgroup => Some(Scope::Workgroup),
        Space::StorageBuffer => Some(Scope::Device),
        _ => None,
    }
}

/// A value of type `ty` inside a scalar of type `word`.
pub(super) struct Field {
    word: Type,
    ty: Type,
    /// In bits; none for the lowest bytes.
    shift: Option<Operand>,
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

    pub fn write(&self, code: &mut Code, word: Operand, value: Operand) -> Operand {
        if self.ty.bits() == self.word.bits() {
            return code.reinterpret(self.word, value);
        }
        let int = self.word.as_int();
        let old = code.reinterpret(int, word);
        let others = self.others(code);
        let bits = self.placed(code, value);
        let kept = code.build(op::G_AND, int, &[old, others]);
        let new = code.build(op::G_OR, int, &[kept, bits]);
        code.reinterpret(self.word, new)
    }
}
