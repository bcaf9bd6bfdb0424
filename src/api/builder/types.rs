//! Types and constants.

use super::{Builder, Function, Operand, Space, Type, Value};
use crate::base::{Const, Result};
use crate::ir::text::Checks;
use crate::ir::{self, ConstData, StructType, TypeData};

/// Types. Unless [`Builder::laid_out`] says otherwise, memory is as in OpenCL C on both APIs: a vector of three takes the
/// room of four.
impl Builder {
    /// An array of `length` elements.
    #[track_caller]
    pub fn array_type(&mut self, element: Type, length: u64) -> Type {
        self.attempt(|b| b.array_of(element, Some(length)))
    }

    /// An array that fills the rest of a storage buffer.
    #[track_caller]
    pub fn runtime_array_type(&mut self, element: Type) -> Type {
        self.attempt(|b| b.array_of(element, None))
    }

    /// An array whose `length` is a [`Builder::spec_constant`]. It may be a whole variable, or end a struct that is one.
    #[track_caller]
    pub fn specialized_array_type(&mut self, element: Type, length: Value) -> Type {
        self.attempt(|b| {
            let registry = &b.module.registry;
            let is_specialized =
                |&length: &Const| matches!(registry.const_data(length), ConstData::Spec { .. } | ConstData::Op { .. });
            let fixed = || super::misuse("this length must come from `spec_constant`; for a number, use `array_type`");
            let length = b.own_value(length)?.as_const().filter(is_specialized).ok_or_else(fixed)?;
            b.aggregate(TypeData::SpecArray { element: b.own_type(element)?, length, stride: None })
        })
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<u64>) -> Result<Type> {
        self.aggregate(TypeData::Array { element: self.own_type(element)?, length, stride: None })
    }

    /// A struct with each member aligned. The name is only for debuggers, and may be empty.
    #[track_caller]
    pub fn struct_type(&mut self, name: &str, members: &[Type]) -> Type {
        self.attempt(|b| b.struct_of(name, members, false))
    }

    /// Like `struct_type`, with a name for each member, which the reflection and debuggers show.
    #[track_caller]
    pub fn named_struct_type(&mut self, name: &str, members: &[(&str, Type)]) -> Type {
        self.attempt(|b| {
            let registry = &b.module.registry;
            b.aggregate(TypeData::Struct(StructType {
                name: (!name.is_empty()).then(|| registry.intern_str(name)),
                members: members.iter().map(|&(_, ty)| b.own_type(ty)).collect::<Result<_>>()?,
                member_names: (0..).zip(members.iter().map(|(name, _)| registry.intern_str(name))).collect(),
                ..StructType::default()
            }))
        })
    }

    /// A struct with no padding.
    #[track_caller]
    pub fn packed_struct_type(&mut self, name: &str, members: &[Type]) -> Type {
        self.attempt(|b| b.struct_of(name, members, true))
    }

    fn struct_of(&mut self, name: &str, members: &[Type], packed: bool) -> Result<Type> {
        let name = (!name.is_empty()).then(|| self.module.registry.intern_str(name));
        self.aggregate(TypeData::Struct(StructType {
            name,
            members: self.own_types(members)?.into(),
            packed,
            ..StructType::default()
        }))
    }

    /// A pointer that names its pointee. Only [`Builder::instruction`] and [`Builder::opencl`] care: `bitcast` to it.
    #[track_caller]
    pub fn typed_pointer_type(&mut self, pointee: Type, space: Space) -> Type {
        self.attempt(|b| b.intern(TypeData::Pointer { pointee: b.own_type(pointee)?, space }))
    }

    /// The integer as wide as a pointer: OpenCL's `size_t`.
    pub fn size_type(&self) -> Type {
        self.public_type(self.module.registry.size_type())
    }

    /// The bytes between neighbours in an array of `ty`; `None` for another builder's type.
    pub fn size_of(&self, ty: Type) -> Option<u64> {
        self.own_type(ty).ok().map(|ty| self.module.registry.size_of(ty))
    }

    /// The type of a member of a struct, or of the elements of an array, a matrix or a vector, with any layout it has.
    pub fn member_type(&self, ty: Type, member: u32) -> Option<Type> {
        let ty = self.own_type(ty).ok()?;
        self.module.registry.member(self.wrapped(ty).unwrap_or(ty), member.into()).map(|ty| self.public_type(ty))
    }

    /// Where a member of a struct, an array or a vector starts, in bytes; `None` if there is no such member.
    pub fn offset_of(&self, ty: Type, member: u32) -> Option<u64> {
        let registry = &self.module.registry;
        let ty = self.own_type(ty).ok()?;
        let ty = match self.wrapped(ty) {
            Some(matrix) if registry.columns(matrix).is_some() => {
                let layout = registry.matrix_layout(registry.struct_type(ty)?, 0)?;
                let element = registry.size_of(registry.member(matrix, 0)?.scalar());
                return Some(u64::from(member) * if layout.is_row_major { element } else { layout.stride.into() });
            }
            inner => inner.unwrap_or(ty),
        };
        registry.member(ty, member.into()).map(|_| registry.offset_of(ty, member.into()))
    }
}

/// Constants. They may be made anywhere, and used in any function.
impl Builder {
    /// A number or a boolean of type `ty`; for a vector, in every lane.
    #[track_caller]
    pub fn constant(&mut self, ty: Type, number: impl Into<Operand>) -> Value {
        self.attempt(|b| Ok(b.public_value(b.number(number.into(), Some(b.own_type(ty)?))?.into())))
    }

    /// An integer or a float by its bits, lowest word first, padded with zeros or cut to fit.
    #[track_caller]
    pub fn constant_bits(&mut self, ty: Type, words: &[u64]) -> Value {
        self.attempt(|b| match b.own_type(ty)? {
            ty if ty.is_numeric() => b.checked_constant(b.module.registry.wide(ty, words.to_vec())),
            _ => Err(super::misuse("only numbers have bits")),
        })
    }

    /// Zero, of any type.
    #[track_caller]
    pub fn zero(&mut self, ty: Type) -> Value {
        self.attempt(|b| b.checked_constant(b.module.registry.null(b.own_type(ty)?)))
    }

    /// A value that the compiler may choose.
    #[track_caller]
    pub fn undefined(&mut self, ty: Type) -> Value {
        self.attempt(|b| b.checked_constant(b.module.registry.undef(b.own_type(ty)?)))
    }

    /// A scalar that the host may override, by its `id`, when it loads the module.
    ///
    /// A kernel on Vulkan takes its work-group size and the sizes of its local arrays from the lowest ids.
    #[track_caller]
    pub fn spec_constant(&mut self, ty: Type, id: u32, default: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            b.constant_from(ty, ConstData::Spec { id, default: b.number(default.into(), Some(ty))? })
        })
    }

    /// The address of a function, for [`Builder::call_indirect`]. It needs SPV_INTEL_function_pointers.
    #[track_caller]
    pub fn function_address(&mut self, function: Function) -> Value {
        self.attempt(|b| {
            b.constant_from(ir::Type::pointer(Space::Function), ConstData::Function(b.own_function(function)?))
        })
    }

    pub(super) fn constant_from(&mut self, ty: ir::Type, data: ConstData) -> Result<Value> {
        self.checked_constant(self.module.registry.intern_const(ty, data))
    }

    pub(super) fn checked_constant(&mut self, constant: Const) -> Result<Value> {
        self.constants.constant(&self.module.registry, constant, true).map(|()| self.public_value(constant.into()))
    }
}
