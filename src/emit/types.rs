//! Declares types.

use super::declarations::{Declaration, DeclaredType};
use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::Result;
use crate::ir::text::type_name;
use crate::ir::{Kind, Operand, Operands, StructType, Type, TypeData};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Decoration, FPEncoding};
use crate::tables::op;

impl Printer<'_> {
    pub fn describe_type(&mut self, ty: Type) -> Result<Declaration> {
        let declare = |op, operands: &[Operand]| Ok(Declaration::new(op, None, operands));
        if ty.is_vector() {
            return declare(op::OpTypeVector, &[ty.scalar().into(), ty.lanes().into()]);
        }
        if let Some(space) = ty.space() {
            return declare(op::OpTypePointer, &[space.storage_class().into(), self.registry.pointee(ty).into()]);
        }
        let types = |types: &[Type]| types.iter().map(|&ty| Operand::Type(ty)).collect::<Operands>();
        match (ty.kind(), self.registry.type_data(ty)) {
            (Kind::Void, _) => declare(op::OpTypeVoid, &[]),
            (Kind::Int, _) if ty.is_bool() => declare(op::OpTypeBool, &[]),
            (Kind::Int, _) => declare(op::OpTypeInt, &[ty.bits().into(), 0.into()]),
            (Kind::Signed, _) if self.is_vulkan => declare(op::OpTypeInt, &[ty.bits().into(), 1.into()]),
            (Kind::Float, _) => declare(op::OpTypeFloat, &[ty.bits().into()]),
            (Kind::BFloat, _) => declare(op::OpTypeFloat, &[ty.bits().into(), FPEncoding::BFloat16KHR.into()]),
            (_, Some(&TypeData::Array { element, length: None, .. })) => {
                declare(op::OpTypeRuntimeArray, &[element.into()])
            }
            (_, Some(&TypeData::Array { element, length: Some(length @ 1..), .. })) => {
                let length = self.registry.bits(if length <= u32::MAX.into() { Type::I32 } else { Type::I64 }, length);
                declare(op::OpTypeArray, &[element.into(), length.into()])
            }
            (_, Some(&TypeData::SpecArray { element, length, .. })) => {
                declare(op::OpTypeArray, &[element.into(), length.into()])
            }
            (_, Some(TypeData::Struct(fields))) => {
                limits::STRUCT_MEMBERS.check(fields.members.len(), self.loc)?;
                limits::STRUCT_DEPTH.check(self.registry.depth(ty) as usize, self.loc)?;
                declare(op::OpTypeStruct, &types(&fields.members))
            }
            (_, Some(TypeData::Function { result, params })) => {
                limits::PARAMETERS.check(params.len(), self.loc)?;
                let operands = std::iter::once(result).chain(params).map(|&ty| Operand::Type(ty)).collect();
                Ok(Declaration { op: op::OpTypeFunction, ty: None, operands })
            }
            (_, Some(&TypeData::Opaque(name))) => declare(op::OpTypeOpaque, &[name.into()]),
            (_, Some(TypeData::Builtin { op, operands })) if !op.is_generic() => declare(*op, operands),
            (Kind::Array, _) => self.unsupported("SPIR-V has no array of length zero"),
            (_, Some(TypeData::Builtin { op, .. })) => {
                self.unsupported(format!("{} has no type for {op} here", self.device.env()))
            }
            _ => self.unsupported(format!("{} has no type {}", self.device.env(), type_name(self.registry, ty))),
        }
    }

    pub fn define_type(&mut self, ty: Type, declaration: Declaration) -> Result<()> {
        let contents = self.require_type(ty, &declaration)?;
        let id = self.write(Section::Globals, declaration.op, Type::VOID, &declaration.operands)?;
        self.declarations.types.insert(ty, DeclaredType { id, contents });
        match self.registry.type_data(ty) {
            Some(&TypeData::Array { stride: Some(stride), .. } | &TypeData::SpecArray { stride: Some(stride), .. }) => {
                self.decorate(id, Decoration::ArrayStride, &[stride.into()])
            }
            Some(TypeData::Struct(fields)) => self.annotate_struct(id, ty, fields),
            Some(TypeData::Builtin { .. }) => {
                let first_names = || self.registry.type_names.iter().rev().copied().collect();
                let name = self.declarations.type_names.get_or_insert_with(first_names).get(&ty).copied();
                name.map_or(Ok(()), |name| self.name(id, name))
            }
            _ => {
                if declaration.op == op::OpTypeFloat {
                    self.declarations.floats.push(ty);
                }
                Ok(())
            }
        }
    }

    fn annotate_struct(&mut self, id: Id, ty: Type, fields: &StructType) -> Result<()> {
        if let Some(name) = fields.name {
            self.name(id, name)?;
        }
        for &(member, name) in &fields.member_names {
            self.name_part(id, Some(member), name)?;
        }
        if fields.packed {
            self.decorate(id, Decoration::CPacked, &[])?;
        }
        if fields.block {
            let is_buffer = self.buffer_blocks.as_ref().is_some_and(|blocks| blocks.contains(&ty));
            self.decorate(id, if is_buffer { Decoration::BufferBlock } else { Decoration::Block }, &[])?;
        }
        for (member, &offset) in fields.offsets.iter().enumerate() {
            self.write_enumerant(
                id,
                Some(member as u32),
                OperandKind::Decoration,
                Decoration::Offset,
                &[offset.into()],
            )?;
        }
        for (member, decoration) in &fields.member_decorations {
            self.write_enumerant(id, Some(*member), OperandKind::Decoration, decoration.kind, &decoration.operands)?;
        }
        Ok(())
    }
}
