//! Takes types apart as SPIR-V sees them, for which matrices are composites too.

use crate::ir::image::{ARRAYED, DIM};
use crate::ir::{Kind, Operand, Registry, Type, TypeData};
use crate::tables::grammar::spv::Dim;
use crate::tables::{Opcode, op};

#[derive(Clone, Copy)]
pub struct Parts<'a>(pub &'a Registry);

impl<'a> Parts<'a> {
    /// The instruction that declares `ty`, unless it is a number, a vector or a pointer.
    pub fn opcode(self, ty: Type) -> Option<Opcode> {
        Some(match self.0.type_data(ty)? {
            TypeData::Array { length: None, .. } => op::OpTypeRuntimeArray,
            TypeData::Array { .. } | TypeData::SpecArray { .. } => op::OpTypeArray,
            TypeData::Struct(_) => op::OpTypeStruct,
            TypeData::Function { .. } => op::OpTypeFunction,
            TypeData::Opaque(_) => op::OpTypeOpaque,
            TypeData::Builtin { op, .. } => *op,
            TypeData::Pointer { .. } => return None,
        })
    }

    fn operands(self, ty: Type) -> &'a [Operand] {
        match self.0.type_data(ty) {
            Some(TypeData::Builtin { operands, .. }) => operands,
            _ => &[],
        }
    }

    /// What a vector, an array, a matrix or a sampled image is made of. Any other type is its own.
    pub fn element(self, ty: Type) -> Type {
        match ty.kind() {
            Kind::Array => self.0.member(ty, 0).unwrap_or(ty),
            Kind::Handle | Kind::SampledImage => self.operands(ty).first().and_then(|it| it.as_type()).unwrap_or(ty),
            _ => ty.scalar(),
        }
    }

    fn image(self, ty: Type) -> Type {
        if ty.kind() == Kind::SampledImage { self.element(ty) } else { ty }
    }

    pub fn texel(self, image: Type) -> Option<Type> {
        self.operands(self.image(image)).first()?.as_type()
    }

    /// An operand of a type's instruction, or of that of a sampled image's image, if it is a known number.
    pub fn field(self, ty: Type, index: usize) -> Option<u64> {
        self.number(*self.operands(self.image(ty)).get(index)?)
    }

    pub fn number(self, operand: Operand) -> Option<u64> {
        operand.as_lit().map(u64::from).or_else(|| self.0.as_bits(operand))
    }

    /// How many lanes, columns, elements or members, if that is fixed. A scalar has one.
    pub fn count(self, ty: Type) -> Option<u64> {
        match self.0.type_data(ty) {
            Some(&TypeData::Array { length, .. }) => length,
            Some(TypeData::Struct(fields)) => Some(fields.members.len() as u64),
            Some(TypeData::Builtin { op: op::OpTypeMatrix, .. }) => self.field(ty, 1),
            None | Some(TypeData::Pointer { .. }) => Some(ty.lanes().into()),
            Some(_) => None,
        }
    }

    pub fn is_composite(self, ty: Type) -> bool {
        ty.is_vector()
            || ty.is_aggregate()
            || matches!(self.opcode(ty), Some(op::OpTypeMatrix | op::OpTypeCooperativeMatrixKHR))
    }

    /// The member at `index`, which may be unknown except in a struct. Bounds of other composites are not checked.
    pub fn member(self, ty: Type, index: Option<u64>) -> Option<Type> {
        match ty.kind() {
            Kind::Struct => self.0.member(ty, index?),
            _ => self.is_composite(ty).then(|| self.element(ty)),
        }
    }

    /// The dimensions of an image, and how many more lanes its layers take. A cube has `cube` dimensions.
    pub fn dimensions(self, image: Type, cube: u32) -> Option<(u32, u32)> {
        let dimensions = match self.field(image, DIM)? as u32 {
            Dim::_1D | Dim::Buffer => 1,
            Dim::_3D => 3,
            Dim::Cube => cube,
            _ => 2,
        };
        Some((dimensions, self.field(image, ARRAYED)?.min(1) as u32))
    }
}
