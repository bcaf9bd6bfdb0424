//! Which of the tables' sets a type belongs to.

use super::ty::KINDS;
use super::{Kind, Space, Type};
use crate::tables::TypeSet;

/// Widths and lane counts from here on are all alike.
const WIDE: usize = 65;
const LONG: usize = 17;

const fn element(kind: Kind, low: usize) -> TypeSet {
    match (kind, low) {
        (Kind::Int, 1) => TypeSet::I1,
        (Kind::Int, 8) => TypeSet::I8,
        (Kind::Int, 16) => TypeSet::I16,
        (Kind::Int, 32) => TypeSet::I32,
        (Kind::Int, 64) => TypeSet::I64,
        (Kind::Int, WIDE) => TypeSet::WideInt,
        (Kind::Int, _) => TypeSet::OddInt,
        (Kind::Signed, _) => TypeSet::SignedInt,
        (Kind::Float, 16) => TypeSet::F16,
        (Kind::Float, 32) => TypeSet::F32,
        (Kind::Float, _) => TypeSet::F64,
        (Kind::BFloat, _) => TypeSet::BF16,
        (Kind::Pointer | Kind::TypedPointer, _) if low >= Space::ALL.len() => TypeSet::OtherPtr,
        (Kind::Pointer | Kind::TypedPointer, _) => match Space::ALL[low] {
            Space::Function => TypeSet::FunctionPtr,
            Space::CrossWorkgroup => TypeSet::GlobalPtr,
            Space::UniformConstant => TypeSet::ConstantPtr,
            Space::Workgroup => TypeSet::LocalPtr,
            Space::Generic => TypeSet::GenericPtr,
            _ => TypeSet::OtherPtr,
        },
        (Kind::Void, _) => TypeSet::Void,
        (Kind::Token, _) => TypeSet::Token,
        (Kind::Array, _) => TypeSet::Array,
        (Kind::Struct, _) => TypeSet::Struct,
        (Kind::Image, _) => TypeSet::Image,
        (Kind::Sampler, _) => TypeSet::Sampler,
        (Kind::SampledImage, _) => TypeSet::SampledImage,
        (Kind::Handle, _) => TypeSet::OtherHandle,
        (Kind::Function | Kind::Opaque, _) => TypeSet::OtherType,
    }
}

const fn shape(lanes: usize) -> TypeSet {
    match lanes {
        0 => TypeSet::Scalar,
        2 => TypeSet::V2,
        3 => TypeSet::V3,
        4 => TypeSet::V4,
        8 => TypeSet::V8,
        16 => TypeSet::V16,
        _ => TypeSet::OddVector,
    }
}

/// The numbers of the bits, looked up because every instruction is classified in every pass.
static BITS: ([[u8; WIDE + 1]; KINDS.len()], [u8; LONG + 1]) = {
    let (mut elements, mut shapes, mut index) = ([[0; WIDE + 1]; KINDS.len()], [0; LONG + 1], 0);
    while index < KINDS.len() * (WIDE + 1) {
        let (kind, low) = (index / (WIDE + 1), index % (WIDE + 1));
        elements[kind][low] = element(KINDS[kind], low).bits().trailing_zeros() as u8;
        shapes[index % (LONG + 1)] = shape(index % (LONG + 1)).bits().trailing_zeros() as u8;
        index += 1;
    }
    (elements, shapes)
};

impl Type {
    /// Its element bit and its shape bit.
    #[inline]
    pub fn class(self) -> TypeSet {
        let element = BITS.0[self.kind() as usize][(self.width_or_space() as usize).min(WIDE)];
        let shape = BITS.1[(self.lane_field() as usize).min(LONG)];
        TypeSet::from_bits_retain(1 << (element & 63) | 1 << (shape & 63))
    }

    #[inline]
    pub fn is_in(self, set: TypeSet) -> bool {
        set.contains(self.class())
    }

    /// The first scalar type, in the order of common use, that `set` holds; void if it holds none.
    pub fn first_in(set: TypeSet) -> Type {
        [Type::I32, Type::F32, Type::BOOL, Type::I8, Type::I16, Type::I64, Type::F16, Type::F64, Type::BF16]
            .into_iter()
            .find(|ty| set.contains(ty.class() & TypeSet::ELEMENTS))
            .unwrap_or(Type::VOID)
    }
}
