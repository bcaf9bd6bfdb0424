//! Which of the tables' sets a type belongs to.

use super::{Kind, Space, Type};
use crate::tables::TypeSet;

impl Type {
    /// Its element bit and its shape bit.
    #[inline]
    pub fn class(self) -> TypeSet {
        let element = match (self.kind(), self.bits()) {
            (Kind::Int, 1) => TypeSet::I1,
            (Kind::Int, 8) => TypeSet::I8,
            (Kind::Int, 16) => TypeSet::I16,
            (Kind::Int, 32) => TypeSet::I32,
            (Kind::Int, 64) => TypeSet::I64,
            (Kind::Int, ..64) => TypeSet::OddInt,
            (Kind::Int, _) => TypeSet::WideInt,
            (Kind::Signed, _) => TypeSet::SignedInt,
            (Kind::Float, 16) => TypeSet::F16,
            (Kind::Float, 32) => TypeSet::F32,
            (Kind::Float, _) => TypeSet::F64,
            (Kind::BFloat, _) => TypeSet::BF16,
            (Kind::Pointer | Kind::TypedPointer, _) => match self.space() {
                Some(Space::Function) => TypeSet::FunctionPtr,
                Some(Space::CrossWorkgroup) => TypeSet::GlobalPtr,
                Some(Space::UniformConstant) => TypeSet::ConstantPtr,
                Some(Space::Workgroup) => TypeSet::LocalPtr,
                Some(Space::Generic) => TypeSet::GenericPtr,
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
        };
        let shape = match self.lanes() {
            _ if !self.is_vector() => TypeSet::Scalar,
            2 => TypeSet::V2,
            3 => TypeSet::V3,
            4 => TypeSet::V4,
            8 => TypeSet::V8,
            16 => TypeSet::V16,
            _ => TypeSet::OddVector,
        };
        element | shape
    }

    #[inline]
    pub fn is_in(self, set: TypeSet) -> bool {
        set.is_all() || set.contains(self.class())
    }

    /// The first scalar type, in the order of common use, that `set` holds; void if it holds none.
    pub fn first_in(set: TypeSet) -> Type {
        [Type::I32, Type::F32, Type::BOOL, Type::I8, Type::I16, Type::I64, Type::F16, Type::F64, Type::BF16]
            .into_iter()
            .find(|ty| set.contains(ty.class() & TypeSet::ELEMENTS))
            .unwrap_or(Type::VOID)
    }
}
