//! Sizes, alignments and offsets, as in the data layout that LLVM gives its SPIR-V targets.
//!
//! They are worked out once, when a type is interned, so no question recurses. Sizes saturate.

use super::{Operand, Registry, Space, StructType, Type, TypeData};
use crate::tables::op;

#[derive(Clone)]
pub(super) struct Layout {
    size: u64,
    align: u64,
    depth: u32,
    offsets: Box<[u64]>,
}

/// The alignment of what lies `offset` bytes after an address aligned to `align`.
pub fn align_at(align: u32, offset: u64) -> u32 {
    1 << align.max(1).trailing_zeros().min(offset.trailing_zeros())
}

pub fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl Layout {
    pub(super) fn of(registry: &Registry, data: &TypeData) -> Layout {
        let word = u64::from(registry.pointer_bits / 8);
        let plain = |size, align, depth: u32| Layout { size, align, depth: depth + 1, offsets: Box::default() };
        let array = |element, length: u64, stride: Option<u32>| {
            let natural = registry.align_of(element);
            let align = stride.map_or(natural, |stride| align_at(natural as u32, stride.into()).into());
            let stride = stride.map_or_else(|| registry.size_of(element), u64::from);
            plain(stride.saturating_mul(length), align, registry.depth(element))
        };
        match data {
            &TypeData::Pointer { pointee, .. } => plain(word, word, registry.depth(pointee)),
            &TypeData::Array { element, length, stride } => array(element, length.unwrap_or(0), stride),
            &TypeData::SpecArray { element, stride, .. } => array(element, 0, stride),
            TypeData::Struct(fields) => Layout::of_struct(registry, fields),
            TypeData::Function { result, params } => plain(0, 1, deepest(registry, params.iter().chain([result]))),
            TypeData::Opaque(_) => plain(0, 1, 0),
            TypeData::Builtin { op: op::G_TYPE_PADDING, operands } => {
                plain(operands.first().and_then(|bytes| bytes.as_lit()).unwrap_or(0).into(), 1, 0)
            }
            _ if let Some((column, count)) = data.columns() => array(column, count.into(), None),
            TypeData::Builtin { operands, .. } => {
                let types = operands.iter().filter_map(|operand| match operand {
                    Operand::Type(ty) => Some(ty),
                    _ => None,
                });
                plain(word, word, deepest(registry, types))
            }
        }
    }

    fn of_struct(registry: &Registry, fields: &StructType) -> Layout {
        let mut end = 0;
        let mut align = 1;
        let mut place = |index: usize, member: Type| {
            let member_align = if fields.packed { 1 } else { registry.align_of(member) };
            let offset = fields.offsets.get(index).map_or_else(|| round_up(end, member_align), |&given| given.into());
            end = end.max(offset.saturating_add(registry.size_of(member)));
            align = align.max(member_align);
            offset
        };
        let offsets = fields.members.iter().enumerate().map(|(index, &member)| place(index, member)).collect();
        let stated = fields.size_and_align.map(|(size, align)| (size.into(), align.into()));
        let (size, align) = stated.unwrap_or((round_up(end, align), align));
        Layout { size, align, depth: deepest(registry, fields.members.iter()) + 1, offsets }
    }
}

fn deepest<'a>(registry: &Registry, types: impl Iterator<Item = &'a Type>) -> u32 {
    types.map(|&ty| registry.depth(ty)).max().unwrap_or(0)
}

impl Registry {
    /// The integer as wide as a pointer.
    pub fn size_type(&self) -> Type {
        Type::int(self.pointer_bits)
    }

    /// The width of a number or a pointer, or of one lane of a vector of them.
    pub fn scalar_bits(&self, ty: Type) -> u32 {
        if ty.is_pointer() { self.pointer_bits } else { ty.bits() }
    }

    /// The bytes that a load or a store touches: 3 for `i24`, 12 for `<3 x f32>`.
    pub fn store_size_of(&self, ty: Type) -> u64 {
        match self.entry(ty) {
            Some(entry) => entry.layout.size,
            None => (u64::from(self.scalar_bits(ty)) * u64::from(ty.lanes())).div_ceil(8),
        }
    }

    /// The distance between neighbours in an array: 4 for `i24`, 16 for `<3 x f32>`.
    pub fn size_of(&self, ty: Type) -> u64 {
        match self.entry(ty) {
            Some(entry) => entry.layout.size,
            None => round_up(self.store_size_of(ty), self.align_of(ty)),
        }
    }

    pub fn align_of(&self, ty: Type) -> u64 {
        match self.entry(ty) {
            Some(entry) => entry.layout.align,
            None if ty.is_vector() => self.store_size_of(ty).next_power_of_two(),
            None => self.store_size_of(ty).next_power_of_two().min(8),
        }
    }

    /// The distance between the elements of an array or a vector.
    pub fn stride_of(&self, ty: Type) -> u64 {
        match self.type_data(ty) {
            Some(&TypeData::Array { element, stride, .. } | &TypeData::SpecArray { element, stride, .. }) => {
                stride.map_or_else(|| self.size_of(element), u64::from)
            }
            Some(data) if let Some((column, _)) = data.columns() => self.size_of(column),
            _ => self.size_of(ty.scalar()),
        }
    }

    /// The offset of each member of a struct.
    pub fn offsets_of(&self, ty: Type) -> &[u64] {
        self.entry(ty).map_or(&[], |entry| &entry.layout.offsets)
    }

    /// The offset of a member, an element or a lane. It wraps, as address arithmetic does.
    pub fn offset_of(&self, ty: Type, index: u64) -> u64 {
        match self.offsets_of(ty) {
            [] => self.stride_of(ty).wrapping_mul(index),
            offsets => usize::try_from(index).ok().and_then(|index| offsets.get(index)).copied().unwrap_or(0),
        }
    }

    /// The index of the last member, element or lane that starts at or before `offset`. It may be past the end.
    pub fn index_at(&self, ty: Type, offset: u64) -> Option<u64> {
        match self.offsets_of(ty) {
            [] if self.is_bit_packed(ty) => None,
            [] => offset.checked_div(self.stride_of(ty)),
            offsets => (offsets.partition_point(|&start| start <= offset) as u64).checked_sub(1),
        }
    }

    /// Whether `ty` is a vector whose lanes lie closer than in an array.
    pub fn is_bit_packed(&self, ty: Type) -> bool {
        ty.is_vector() && self.stride_of(ty) * 8 != u64::from(self.scalar_bits(ty))
    }

    /// How deeply types nest inside `ty`. Readers bound it, so a walk over a type may recurse.
    pub fn depth(&self, ty: Type) -> u32 {
        self.entry(ty).map_or(0, |entry| entry.layout.depth)
    }

    /// `pointer`'s pointee in another address space.
    pub fn in_space(&self, pointer: Type, space: Space) -> Type {
        self.pointer_to(self.pointee(pointer), space).like(pointer)
    }
}
