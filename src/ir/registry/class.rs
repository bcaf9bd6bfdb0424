//! Which of the tables' sets a type belongs to.

use super::ty::KINDS;
use super::{Kind, Space, Type};
use crate::tables::TypeSet;

/// Widths from here on are all alike.
const WIDE: usize = 65;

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

const fn classify(ty: Type) -> TypeSet {
    let low = ty.width_or_space() as usize;
    element(ty.kind(), if low < WIDE { low } else { WIDE }).union(shape(ty.lane_field() as usize))
}

const fn slot(ty: Type) -> usize {
    (ty.to_bits().wrapping_mul(MULTIPLIER) >> 25) as usize
}

/// Chosen to give each of the common types a slot to itself.
const MULTIPLIER: u32 = 0x3ad4_494b;

/// The classes of the common types, looked up because every instruction is classified in every pass.
static COMMON: [(Type, TypeSet); 128] = {
    const NUMBERS: [Type; 8] = [Type::BOOL, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];
    const LANES: [u32; 4] = [0, 2, 3, 4];
    const VECTORS: usize = NUMBERS.len() * LANES.len();
    const SPACES: usize = 5;
    let mut table = [(Type::VOID, classify(Type::VOID)); 128];
    let mut index = 0;
    while index < VECTORS + SPACES {
        let ty = match index.checked_sub(VECTORS) {
            None => NUMBERS[index / LANES.len()].vector(LANES[index % LANES.len()]),
            Some(space) => Type::pointer(Space::ALL[space]),
        };
        assert!(slot(ty) != slot(Type::VOID) && table[slot(ty)].0.is_void());
        table[slot(ty)] = (ty, classify(ty));
        index += 1;
    }
    table
};

/// The classes of the interned types, by their kind and their address space.
static INTERNED: [[TypeSet; 32]; KINDS.len()] = {
    let mut table = [[TypeSet::empty(); 32]; KINDS.len()];
    let mut index = 0;
    while index < 32 * KINDS.len() {
        table[index / 32][index % 32] = element(KINDS[index / 32], index % 32).union(shape(0));
        index += 1;
    }
    table
};

impl Type {
    /// Its element bit and its shape bit.
    #[inline(always)]
    pub fn class(self) -> TypeSet {
        #[inline(never)]
        fn uncommon(ty: Type) -> TypeSet {
            if ty.is_interned() { INTERNED[ty.kind() as usize][ty.width_or_space() as usize] } else { classify(ty) }
        }
        match COMMON[slot(self)] {
            (common, class) if common == self => class,
            _ => uncommon(self),
        }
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
