//! Turns one variable into an array of integers, and its accesses into accesses of those.

use super::variables::{Use, contents, has_block, path_of, set_contents, typed_address};
use crate::base::{Const, Global, Inst};
use crate::ir::analysis::extent;
use crate::ir::{Cursor, Flags, Module, Operand, Operands, Registry, Space, StructType, Type, TypeData};
use crate::tables::op;

/// An access of more bytes than this is not taken apart.
const MOST_BYTES: u64 = 1 << 16;

const ROW_WORDS: u64 = 4;

pub struct Words {
    global: Global,
    space: Space,
    /// What it held.
    old: Type,
    /// A word, unless it holds narrower numbers and can be written.
    unit: Type,
}

/// A place in the variable.
#[derive(Clone, Copy)]
struct Place {
    descriptor: Option<Operand>,
    /// In bytes, as an `i32`. The constant part is kept apart.
    computed: Option<Operand>,
    constant: u64,
    ty: Type,
    /// Of the access chain.
    flags: Flags,
}

impl Place {
    fn at(self, offset: u64, ty: Type) -> Place {
        Place { constant: self.constant + offset, ty, ..self }
    }

    fn member(self, registry: &Registry, index: u64) -> Place {
        self.at(offset_of(registry, self.ty, index), registry.member(self.ty, index).unwrap_or(Type::VOID))
    }
}

fn offset_of(registry: &Registry, ty: Type, index: u64) -> u64 {
    if ty.is_vector() { index * registry.size_of(ty.scalar()) } else { registry.offset_of(ty, index) }
}

fn is_composite(ty: Type) -> bool {
    ty.is_aggregate() || ty.is_vector()
}

/// The bytes of the narrowest number in `ty`.
fn least_size(registry: &Registry, ty: Type) -> u64 {
    let mut seen = hashbrown::HashSet::new();
    let mut pending = vec![ty];
    let mut least = 4;
    while let Some(ty) = pending.pop() {
        match registry.struct_type(ty) {
            _ if !seen.insert(ty) => {}
            Some(fields) => pending.extend(&fields.members),
            None if is_composite(ty) => pending.extend(registry.member(ty, 0)),
            None => least = least.min(registry.size_of(ty)),
        }
    }
    least
}

/// Whether `ty` ends in an array that has no length.
fn is_open(registry: &Registry, ty: Type) -> bool {
    matches!(registry.type_data(registry.tail(ty).1), Some(TypeData::Array { length: None, .. }))
}

impl Words {
    /// `None` if some use needs the variable as it is.
    pub fn new(module: &Module, global: Global, uses: &[Use]) -> Option<Words> {
        let registry = &module.registry;
        let space = registry.globals[global].space;
        let old = contents(registry, global);
        let bytes = if space == Space::Uniform { 4 } else { least_size(registry, old) };
        let unit = Type::int(bytes as u32 * 8);
        let can_follow = |it: &Use| {
            let body = &module.bodies[it.func];
            let pointee = registry.pointee(body.type_of(registry, body.operand(it.inst, it.slot)));
            match body[it.inst].op {
                op::G_LOAD | op::G_STORE => it.slot == 0 && registry.size_of(pointee) <= MOST_BYTES,
                op::OpArrayLength => true,
                opcode => opcode.is_generic() && pointee == unit,
            }
        };
        let has_size = is_open(registry, old) || registry.size_of(registry.tail(old).1) != 0;
        let init = registry.globals[global].init;
        let can_start = init.is_none_or(|init| unit == Type::I32 && flatten(registry, init).is_some());
        (has_size && can_start && uses.iter().all(can_follow)).then_some(Words { global, space, old, unit })
    }

    pub fn convert(&self, module: &mut Module, uses: &[Use]) {
        let registry = &mut module.registry;
        let ty = self.new_type(registry);
        let init = registry.globals[self.global].init;
        registry.globals[self.global].init = init.map(|init| match flatten(registry, init) {
            _ if registry.is_undef(init.into()) => registry.undef(ty),
            words => registry.composite(ty, &words.unwrap_or_default()),
        });
        set_contents(registry, self.global, ty);
        let mut chains = Vec::new();
        for &Use { func, inst, slot } in uses {
            let body = &mut module.bodies[func];
            let since = body.inst_count();
            let pointer = body.operand(inst, slot);
            chains.extend(pointer.as_reg().map(|chain| (func, chain)));
            let cursor = &mut Cursor::before(body, &module.registry, inst);
            let place = self.place_of(cursor, pointer);
            self.rewrite(cursor, inst, slot, place);
            body.record_pass(inst, since, "block as words");
        }
        chains.into_iter().for_each(|(func, chain)| module.bodies[func].remove(chain));
    }

    fn unit_bytes(&self) -> u64 {
        (self.unit.bits() / 8).into()
    }

    fn new_type(&self, registry: &Registry) -> Type {
        let element = if self.space == Space::Uniform { self.unit.vector(ROW_WORDS as u32) } else { self.unit };
        let stride = registry.size_of(element);
        let length = (!is_open(registry, self.old)).then(|| extent(registry, self.old).div_ceil(stride));
        if !has_block(self.space) {
            return registry.intern_type(TypeData::Array { element, length, stride: None });
        }
        let members = [registry.intern_type(TypeData::Array { element, length, stride: Some(stride as u32) })].into();
        let fields = StructType { members, offsets: [0].into(), block: true, ..StructType::default() };
        registry.intern_type(TypeData::Struct(fields))
    }

    fn place_of(&self, cursor: &mut Cursor, pointer: Operand) -> Place {
        let registry = cursor.registry;
        let path = path_of(cursor.body, registry, pointer).map(|(_, path)| path).unwrap_or_default();
        let mut path = path.into_iter();
        let descriptor = registry.globals[self.global].descriptor_array.then(|| path.next()).flatten();
        let flags = pointer.as_reg().map_or(Flags::empty(), |chain| cursor.body[chain].flags);
        let whole = Place { descriptor, computed: None, constant: 0, ty: self.old, flags };
        path.fold(whole, |place, index| match registry.as_bits(index) {
            Some(index) => place.member(registry, index),
            None => {
                let index = cursor.sext_or_trunc(Type::I32, index);
                let step = cursor.op_imm(op::G_MUL, index, offset_of(registry, place.ty, 1) as i64);
                let computed = place.computed.map_or(step, |so_far| cursor.op(op::G_ADD, &[so_far, step]));
                Place { computed: Some(computed), ..place.member(registry, 0) }
            }
        })
    }

    fn rewrite(&self, cursor: &mut Cursor, inst: Inst, slot: usize, place: Place) {
        let flags = cursor.body[inst].flags;
        match cursor.body[inst].op {
            op::G_LOAD => {
                let value = self.load(cursor, place, flags);
                cursor.body.replace(inst, value);
            }
            op::G_STORE => {
                self.store(cursor, place, cursor.body.operand(inst, 1), flags);
                cursor.body.remove(inst);
            }
            op::OpArrayLength => {
                let length = self.length(cursor, place);
                cursor.body.replace(inst, length);
            }
            _ => cursor.body.operands_mut(inst)[slot] = self.pointer(cursor, place),
        }
    }

    fn length(&self, cursor: &mut Cursor, place: Place) -> Operand {
        let registry = cursor.registry;
        let (start, array) = registry.tail(self.old);
        let block = self.chain(cursor, place, &[], contents(registry, self.global));
        let units = cursor.build(op::OpArrayLength, Type::I32, &[block, Operand::Lit(0)]);
        let rest = cursor.op_imm(op::G_USUBSAT, units, (start / self.unit_bytes()) as i64);
        cursor.op_imm(op::G_UDIV, rest, (registry.stride_of(array) / self.unit_bytes()).max(1) as i64)
    }

    fn chain(&self, cursor: &mut Cursor, place: Place, path: &[Operand], pointee: Type) -> Operand {
        let variable = typed_address(cursor.registry, self.global);
        let operands: Operands = [variable].into_iter().chain(place.descriptor).chain(path.iter().copied()).collect();
        if operands.len() == 1 {
            return variable;
        }
        cursor.build_with(op::OpAccessChain, cursor.registry.pointer_to(pointee, self.space), &operands, place.flags)
    }

    fn bytes(&self, cursor: &mut Cursor, place: Place) -> Operand {
        let constant = cursor.u32(place.constant as u32);
        place.computed.map_or(constant, |computed| cursor.op(op::G_ADD, &[computed, constant]))
    }

    /// To the unit that holds the first byte of `place`.
    fn pointer(&self, cursor: &mut Cursor, place: Place) -> Operand {
        let bytes = self.bytes(cursor, place);
        let index = cursor.op_imm(op::G_LSHR, bytes, self.unit_bytes().ilog2().into());
        let path: &[Operand] = match self.space {
            Space::Uniform => &[
                cursor.u32(0),
                cursor.op_imm(op::G_LSHR, index, ROW_WORDS.ilog2().into()),
                cursor.op_imm(op::G_AND, index, ROW_WORDS as i64 - 1),
            ],
            space if has_block(space) => &[cursor.u32(0), index],
            _ => &[index],
        };
        self.chain(cursor, place, path, self.unit)
    }

    /// The units that the scalar at `place` lies in.
    fn units(&self, place: Place) -> impl Iterator<Item = Place> {
        let count = place.ty.bits().div_ceil(self.unit.bits());
        (0..count.into()).map(move |index: u64| place.at(index * self.unit_bytes(), self.unit))
    }

    fn load(&self, cursor: &mut Cursor, place: Place, flags: Flags) -> Operand {
        let registry = cursor.registry;
        let ty = place.ty;
        if is_composite(ty) {
            let member = |index| self.load(cursor, place.member(registry, index), flags);
            let members: Operands = (0..registry.member_count(ty)).map(member).collect();
            return cursor.build(op::G_CONSTRUCT, ty, &members);
        }
        let load = |unit: Place| {
            let pointer = self.pointer(cursor, unit);
            cursor.build_with(op::G_LOAD, self.unit, &[pointer, Operand::Lit(self.unit_bytes() as u32)], flags)
        };
        let units: Operands = self.units(place).map(load).collect();
        let bits = match units[..] {
            [word] if ty.bits() < self.unit.bits() => {
                let bytes = self.bytes(cursor, place);
                let within = cursor.op_imm(op::G_AND, bytes, 3);
                let shift = cursor.op_imm(op::G_SHL, within, 3);
                let moved = cursor.op(op::G_LSHR, &[word, shift]);
                cursor.zext_or_trunc(ty.as_int(), moved)
            }
            [only] => only,
            _ => cursor.build(op::G_CONSTRUCT, self.unit.vector(units.len() as u32), &units),
        };
        cursor.bitcast(ty, bits)
    }

    fn store(&self, cursor: &mut Cursor, place: Place, value: Operand, flags: Flags) {
        let registry = cursor.registry;
        if is_composite(place.ty) {
            return (0..registry.member_count(place.ty)).for_each(|index| {
                let member = cursor.extract(value, index as u32);
                self.store(cursor, place.member(registry, index), member, flags);
            });
        }
        let count = place.ty.bits() / self.unit.bits();
        let bits = cursor.bitcast(self.unit.with_lanes(count), value);
        for (index, unit) in (0..).zip(self.units(place)) {
            let part = if count == 1 { bits } else { cursor.extract(bits, index) };
            let pointer = self.pointer(cursor, unit);
            let store = cursor.store(pointer, part, self.unit_bytes() as u32);
            cursor.body[store].flags = flags;
        }
    }
}

/// The words of a constant that holds only 32-bit numbers. None at all stand for zeros.
fn flatten(registry: &Registry, constant: Const) -> Option<Vec<Const>> {
    let is_blank = |constant| registry.is_null(constant) || registry.is_undef(Operand::Const(constant));
    if is_blank(constant) {
        return Some(Vec::new());
    }
    let mut words = vec![registry.u32(0); extent(registry, registry.const_type(constant)).div_ceil(4) as usize];
    let mut pending = vec![(0, constant)];
    while let Some((offset, constant)) = pending.pop() {
        let ty = registry.const_type(constant);
        if is_blank(constant) {
            continue;
        } else if !is_composite(ty) {
            let bits = registry.as_bits(constant.into()).filter(|_| ty.bits() == 32)?;
            *words.get_mut(offset as usize / 4)? = registry.u32(bits as u32);
        }
        for index in 0..registry.member_count(ty) {
            pending.push((offset + offset_of(registry, ty, index), registry.const_member(constant, index)?));
        }
    }
    Some(words)
}
