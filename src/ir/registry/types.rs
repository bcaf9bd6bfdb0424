//! The interned types, and how to take any type apart.

use super::layout::Layout;
use super::{Decoration, Kind, Operand, Registry, Space, Type, is_matrix_decoration};
use crate::base::{Const, Str};
use crate::tables::{Opcode, op};

/// A type that does not fit in its handle. Layout decorations are part of the key.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeData {
    Pointer {
        pointee: Type,
        space: Space,
    },
    /// With no length, a run-time array.
    Array {
        element: Type,
        length: Option<u64>,
        stride: Option<u32>,
    },
    /// An array whose length is a specialization constant. It counts as empty in layouts.
    SpecArray {
        element: Type,
        length: Const,
        stride: Option<u32>,
    },
    Struct(StructType),
    Function {
        result: Type,
        params: Box<[Type]>,
    },
    /// A struct that was only declared.
    Opaque(Str),
    /// Any other `OpType*` instruction, with its operands in SPIR-V's order, or a `G_TYPE_*`.
    Builtin {
        op: Opcode,
        operands: Box<[Operand]>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct StructType {
    pub name: Option<Str>,
    pub members: Box<[Type]>,
    pub packed: bool,
    /// One `Offset` decoration a member, or none at all.
    pub offsets: Box<[u32]>,
    /// Stated, where they are not what its members give.
    pub size_and_align: Option<(u32, u32)>,
    /// Decorated as a `Block`.
    pub block: bool,
    /// Other decorations of members, by index.
    pub member_decorations: Box<[(u32, Decoration)]>,
    /// For debuggers and the reflection, by index.
    pub member_names: Box<[(u32, Str)]>,
}

impl TypeData {
    /// The members of a struct, or the one element type of an array.
    pub fn members_mut(&mut self) -> &mut [Type] {
        match self {
            TypeData::Array { element, .. } | TypeData::SpecArray { element, .. } => std::slice::from_mut(element),
            TypeData::Struct(fields) => &mut fields.members,
            _ => &mut [],
        }
    }

    /// Whether it states where its own members lie.
    pub fn has_layout(&self) -> bool {
        match self {
            TypeData::Array { stride, .. } | TypeData::SpecArray { stride, .. } => stride.is_some(),
            TypeData::Struct(fields) => !fields.offsets.is_empty() || fields.size_and_align.is_some(),
            _ => false,
        }
    }

    /// Lets its own members lie where they do by default.
    pub fn drop_layout(&mut self) {
        match self {
            TypeData::Array { stride, .. } | TypeData::SpecArray { stride, .. } => *stride = None,
            TypeData::Struct(fields) => {
                fields.offsets = Box::default();
                fields.size_and_align = None;
                fields.retain_decorations(|kind| !is_matrix_decoration(kind));
            }
            _ => {}
        }
    }
}

impl StructType {
    /// Keeps the decorations of members whose kind passes `test`.
    pub fn retain_decorations(&mut self, test: impl Fn(u32) -> bool) {
        self.member_decorations = self.member_decorations.iter().filter(|(_, it)| test(it.kind)).cloned().collect();
    }
}

#[derive(Clone)]
pub(super) struct TypeEntry {
    pub data: TypeData,
    pub layout: Layout,
}

impl Registry {
    pub fn intern_type(&self, data: TypeData) -> Type {
        let kind = match data {
            TypeData::Pointer { pointee, space } => return self.pointer_to(pointee, space),
            TypeData::Array { .. } | TypeData::SpecArray { .. } => Kind::Array,
            TypeData::Struct(_) => Kind::Struct,
            TypeData::Function { .. } => Kind::Function,
            TypeData::Opaque(_) => Kind::Opaque,
            TypeData::Builtin { op: op::OpTypeMatrix, .. } => Kind::Array,
            TypeData::Builtin { op: op::OpTypeImage, .. } => Kind::Image,
            TypeData::Builtin { op: op::OpTypeSampler, .. } => Kind::Sampler,
            TypeData::Builtin { op: op::OpTypeSampledImage, .. } => Kind::SampledImage,
            TypeData::Builtin { .. } => Kind::Handle,
        };
        let make = |data| TypeEntry { layout: Layout::of(self, &data), data };
        Type::interned(kind, self.types.intern(data, |data, entry| *data == entry.data, make), Space::Function)
    }

    /// A pointer to `i8` or `void` is the byte pointer, [`Type::pointer`].
    pub fn pointer_to(&self, pointee: Type, space: Space) -> Type {
        if let Type::I8 | Type::VOID = pointee {
            return Type::pointer(space);
        }
        let data = || TypeData::Pointer { pointee, space };
        let is_match = |&key: &_, entry: &TypeEntry| matches!(entry.data, TypeData::Pointer { pointee, space } if (pointee, space) == key);
        let make = |_| TypeEntry { layout: Layout::of(self, &data()), data: data() };
        Type::interned(Kind::TypedPointer, self.types.intern((pointee, space), is_match, make), space)
    }

    pub fn array(&self, element: Type, length: u64) -> Type {
        self.intern_type(TypeData::Array { element, length: Some(length), stride: None })
    }

    /// A struct with no name, no packing and no decorations.
    pub fn tuple(&self, members: &[Type]) -> Type {
        self.intern_type(TypeData::Struct(StructType { members: members.into(), ..StructType::default() }))
    }

    pub(super) fn entry(&self, ty: Type) -> Option<&TypeEntry> {
        ty.index().map(|index| self.types.get(index as u32))
    }

    /// `None` for the types that are spelled out in their handle.
    pub fn type_data(&self, ty: Type) -> Option<&TypeData> {
        self.entry(ty).map(|entry| &entry.data)
    }

    pub fn struct_type(&self, ty: Type) -> Option<&StructType> {
        match self.type_data(ty)? {
            TypeData::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    /// What a pointer points to: `i8`, unless it says otherwise.
    pub fn pointee(&self, pointer: Type) -> Type {
        match self.type_data(pointer) {
            Some(&TypeData::Pointer { pointee, .. }) => pointee,
            _ => Type::I8,
        }
    }

    /// The type at `index` of a struct, or the element of an array, a matrix or a vector whatever the index.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.type_data(ty) {
            None => ty.is_vector().then(|| ty.scalar()),
            Some(&TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. }) => Some(element),
            Some(TypeData::Struct(fields)) => fields.members.get(usize::try_from(index).ok()?).copied(),
            Some(other) => other.columns().map(|(column, _)| column),
        }
    }

    /// The type that the literal indices of `path` lead to inside `ty`.
    pub fn member_along(&self, ty: Type, path: &[Operand]) -> Option<Type> {
        path.iter().try_fold(ty, |ty, index| self.member(ty, index.as_lit()?.into()))
    }

    /// How many members, elements or lanes; 0 for a run-time array and for what has none.
    pub fn member_count(&self, ty: Type) -> u64 {
        match self.type_data(ty) {
            None if ty.is_vector() => ty.lanes().into(),
            Some(&TypeData::Array { length, .. }) => length.unwrap_or(0),
            Some(TypeData::Struct(fields)) => fields.members.len() as u64,
            Some(other) => other.columns().map_or(0, |(_, count)| count.into()),
            None => 0,
        }
    }

    /// The last member of a struct, with its offset; any other type itself.
    pub fn tail(&self, ty: Type) -> (u64, Type) {
        let last = self.struct_type(ty).and_then(|fields| fields.members.last().zip(self.offsets_of(ty).last()));
        last.map_or((0, ty), |(&member, &offset)| (offset, member))
    }

    /// All interned types, in no useful order.
    pub fn types(&self) -> impl Iterator<Item = &TypeData> {
        (0..self.types.len() as u32).map(|index| &self.types.get(index).data)
    }

    /// The bound for side tables indexed by [`Type::index`].
    pub fn has_images_or_samplers(&self) -> bool {
        let data = (0..self.type_count() as u32).map(|index| &self.types.get(index).data);
        data.into_iter().any(|data| matches!(data, TypeData::Builtin { op: op::OpTypeImage | op::OpTypeSampler, .. }))
    }

    pub fn type_count(&self) -> usize {
        self.types.len()
    }

    /// Whether there are more types than handles can tell apart.
    pub fn has_too_many_types(&self) -> bool {
        self.types.len() > Type::MAX_INDEX as usize
    }
}
