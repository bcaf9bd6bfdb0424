//! Types that memory can hold in place of those that it cannot, with the same size and offsets.
//!
//! Only kernels need these: for Vulkan, all memory is given types of its own later.

use cranelift_entity::EntityRef;

use super::types::{LegalTypes, Summaries, check_part_count, memoized};
use crate::base::{Const, Error, Inst, Loc, Result};
use crate::ir::text::type_name;
use crate::ir::{Body, ConstData, Operand, Registry, Space, StructType, Type, TypeData};
use crate::tables::{Opcode, TypeSet, op};
use crate::target::Device;

pub fn legalize_globals(registry: &mut Registry, device: &Device, summaries: &Summaries, legal: TypeSet) -> Result<()> {
    for global in registry.globals.keys() {
        let types = LegalTypes { legal, ..LegalTypes::new(registry, device, summaries) };
        let data = &registry.globals[global];
        if data.symbol.removed || (data.space == Space::Input && data.ty.is_bool()) {
            continue;
        }
        let init = data.init.map(|init| types.stored_constant(init)).transpose();
        let init = init.map_err(|error| error.or_at(data.symbol.loc))?;
        let ty = types.storage(data.ty);
        let align =
            if ty == data.ty { data.align } else { data.align.or(Some(types.registry.align_of(data.ty) as u32)) };
        let data = &mut registry.globals[global];
        (data.ty, data.init, data.align) = (ty, init, align);
    }
    Ok(())
}

/// Builtins have cast their pointers to what they access, and no type may name a double that the device lacks.
pub fn soften_pointers(body: &mut Body, registry: &Registry) {
    for inst in (0..body.inst_count()).map(Inst::new) {
        let pointee = registry.pointee(body[inst].ty);
        if let (Type::F64, Some(space)) = (pointee.scalar(), body[inst].ty.space()) {
            body[inst].ty = registry.pointer_to(pointee.as_int(), space);
        }
    }
}

impl LegalTypes<'_> {
    /// The type that stands for `ty` in memory. One of no size becomes a byte, since SPIR-V has no empty arrays.
    pub fn storage(&self, ty: Type) -> Type {
        if self.is_storable(ty) {
            return ty;
        }
        let registry = self.registry;
        let size = self.registry.size_of(ty);
        memoized(&self.summaries.stored_as, ty, || match registry.type_data(ty) {
            _ if size == 0 => Type::I8,
            Some(&TypeData::Array { element, length, stride }) => {
                registry.intern_type(TypeData::Array { element: self.storage(element), length, stride })
            }
            Some(TypeData::Struct(fields)) => self.struct_storage(ty, fields),
            _ if ty.is_vector() && self.is_stored_by_lanes(ty) => {
                registry.array(ty.scalar(), size / registry.size_of(ty.scalar()))
            }
            _ if size * 8 <= self.widest().into() => Type::int(size as u32 * 8),
            _ => registry.array(Type::int(self.widest()), size * 8 / u64::from(self.widest())),
        })
    }

    fn is_stored_by_lanes(&self, vector: Type) -> bool {
        let lane = vector.scalar();
        self.is_storable(lane) && u64::from(self.registry.scalar_bits(lane)) == self.registry.size_of(lane) * 8
    }

    /// The members of a struct that take room: their index, offset and type.
    fn sized_members(&self, ty: Type) -> impl Iterator<Item = (u64, u64, Type)> {
        let members = self.member_types(ty).zip(0..).filter(|&(member, _)| self.registry.size_of(member) > 0);
        members.map(move |(member, index)| (index, self.registry.offset_of(ty, index), member))
    }

    /// A plain struct if its members fall where they were, and else a packed one with the gaps spelled out.
    fn struct_storage(&self, ty: Type, fields: &StructType) -> Type {
        let registry = self.registry;
        let intern = |members: Vec<Type>, packed| {
            let fields = StructType { name: fields.name, members: members.into(), packed, ..StructType::default() };
            registry.intern_type(TypeData::Struct(fields))
        };
        let plain = intern(self.sized_members(ty).map(|(.., member)| self.storage(member)).collect(), fields.packed);
        let offsets = self.sized_members(ty).map(|(_, offset, _)| offset);
        let fits = registry.size_of(plain) == registry.size_of(ty) && registry.align_of(plain) <= registry.align_of(ty);
        if fits && offsets.eq(registry.offsets_of(plain).iter().copied()) {
            return plain;
        }
        let mut members = Vec::new();
        let mut end = 0;
        let gap = |from: u64, to: u64| (to > from).then(|| registry.array(Type::I8, to - from));
        for (_, offset, member) in self.sized_members(ty) {
            members.extend(gap(end, offset).into_iter().chain([self.storage(member)]));
            end = offset.saturating_add(registry.size_of(member));
        }
        members.extend(gap(end, registry.size_of(ty)));
        intern(members, true)
    }

    /// The same bytes as a constant of the storage type.
    fn stored_constant(&self, constant: Const) -> Result<Const> {
        if !matches!(self.registry.const_data(constant), ConstData::Composite(_) | ConstData::Op { .. }) {
            return self.convert(constant);
        }
        memoized(&self.summaries.stored_constants, constant, || self.convert(constant))
    }

    fn convert(&self, constant: Const) -> Result<Const> {
        let registry = self.registry;
        let ty = self.registry.const_type(constant);
        let stored = self.storage(ty);
        let members = match registry.const_data(constant) {
            ConstData::Undef => return Ok(registry.undef(stored)),
            ConstData::Op { op: opcode, operands } if stored == ty => {
                return self.stored_expression(ty, *opcode, operands);
            }
            _ if registry.is_null(constant) || registry.size_of(ty) == 0 => return Ok(registry.null(stored)),
            ConstData::Composite(members) if ty.is_aggregate() || self.is_stored_by_lanes(ty) => members,
            _ if stored == ty => return Ok(constant),
            _ => return self.packed_constant(constant, stored),
        };
        // Tables of plain numbers can be long.
        if stored == ty && members.iter().all(|&member| matches!(registry.const_data(member), ConstData::Bits(_))) {
            return Ok(constant);
        }
        let mut converted = Vec::with_capacity(members.len());
        if stored != ty && registry.struct_type(ty).is_some() {
            let mut sized = self.sized_members(ty).peekable();
            for (member, &offset) in self.member_types(stored).zip(registry.offsets_of(stored)) {
                converted.push(match sized.next_if(|&(_, start, _)| start == offset) {
                    Some((index, ..)) => self.stored_constant(members[index as usize])?,
                    None => registry.null(member),
                });
            }
        } else {
            converted = members.iter().map(|&member| self.stored_constant(member)).collect::<Result<_>>()?;
            if ty.is_vector() {
                converted.resize(registry.member_count(stored) as usize, registry.null(ty.scalar()));
            }
        }
        Ok(registry.composite(stored, &converted))
    }

    /// An odd number, or a vector of them with no room between its lanes, as words.
    fn packed_constant(&self, constant: Const, stored: Type) -> Result<Const> {
        let registry = self.registry;
        let ty = self.registry.const_type(constant);
        check_part_count(registry.size_of(ty) / 8, Loc::UNKNOWN)?;
        let mut packed = vec![0u64; registry.size_of(ty).div_ceil(8) as usize];
        for lane in 0..ty.lanes() {
            let number = if ty.is_vector() { registry.const_member(constant, lane.into()) } else { Some(constant) };
            let words = match number {
                Some(number) if registry.is_undef(number.into()) => &[],
                _ => number
                    .and_then(|number| registry.as_words(number))
                    .ok_or_else(|| not_a_plain_number(registry, ty))?,
            };
            let is_set = |&bit: &u32| words.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0);
            for bit in (0..ty.bits()).filter(is_set).map(|bit| lane * ty.bits() + bit) {
                packed[bit as usize / 64] |= 1 << (bit % 64);
            }
        }
        if !stored.is_aggregate() {
            return Ok(registry.bits(stored, packed[0]));
        }
        let word = Type::int(self.widest());
        let pieces =
            |long: u64| (0..64).step_by(word.bits() as usize).map(move |start| registry.bits(word, long >> start));
        let words: Vec<_> = packed.into_iter().flat_map(pieces).collect();
        Ok(registry.composite(stored, &words))
    }

    /// A constant expression that names no type which memory cannot hold.
    fn stored_expression(&self, ty: Type, opcode: Opcode, operands: &[Operand]) -> Result<Const> {
        let registry = self.registry;
        let mut operands = operands.to_vec();
        if let (op::G_GEP, &[base, Operand::Type(element), ref indices @ ..]) = (opcode, &operands[..])
            && !self.is_storable(element)
        {
            let mut offset = 0u64;
            let mut within = registry.array(element, 0);
            for &index in indices {
                let index = registry.as_signed(index).ok_or_else(|| not_a_plain_number(registry, element))? as u64;
                offset = offset.wrapping_add(registry.offset_of(within, index));
                within = registry.member(within, index).unwrap_or(Type::I8);
            }
            operands = vec![base, Type::I8.into(), registry.bits(registry.size_type(), offset).into()];
        }
        for operand in &mut operands {
            if let Operand::Const(inner) = *operand {
                match registry.const_type(inner) {
                    ty if !self.is_legal(ty) => return Err(not_a_plain_number(registry, ty)),
                    ty if ty.is_bool() => {}
                    _ => *operand = self.stored_constant(inner)?.into(),
                }
            }
        }
        Ok(registry.intern_const(ty, ConstData::Op { op: opcode, operands: operands.into() }))
    }
}

fn not_a_plain_number(registry: &Registry, ty: Type) -> Error {
    let name = type_name(registry, ty);
    let message = format!("the target has no type {name}, so an initializer cannot compute with it");
    Error::unsupported(Loc::UNKNOWN, message)
}
