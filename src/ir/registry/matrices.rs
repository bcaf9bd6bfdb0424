//! Matrices, which are aggregates of their columns, and cooperative matrices, which only a driver sees into.

use super::{Operand, Registry, StructType, Type, TypeData};
use crate::tables::grammar::spv::{Decoration, Scope};
use crate::tables::{Opcode, op};

/// How the matrices in a member of a struct lie in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MatrixLayout {
    /// The bytes from one column to the next, or from one row to the next.
    pub stride: u32,
    pub is_row_major: bool,
}

/// A cooperative matrix of a sub-group, whose shape is no specialization constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Cooperative {
    pub element: Type,
    pub rows: u32,
    pub columns: u32,
    /// A `CooperativeMatrixUse`.
    pub usage: u32,
}

impl Cooperative {
    /// What MIR text calls each `CooperativeMatrixUse`.
    pub const USAGES: [&str; 3] = ["a", "b", "accumulator"];

    pub fn type_data(self, registry: &Registry) -> TypeData {
        let numbers = [Scope::Subgroup, self.rows, self.columns, self.usage].map(|number| registry.u32(number).into());
        let operands = std::iter::once(self.element.into()).chain(numbers).collect();
        TypeData::Builtin { op: op::OpTypeCooperativeMatrixKHR, operands }
    }
}

impl TypeData {
    pub fn matrix(column: Type, columns: u32) -> TypeData {
        TypeData::Builtin { op: op::OpTypeMatrix, operands: [column.into(), Operand::Lit(columns)].into() }
    }

    /// The type of a matrix's columns, and how many it has.
    pub fn columns(&self) -> Option<(Type, u32)> {
        let TypeData::Builtin { op: op::OpTypeMatrix, operands } = self else { return None };
        Some((operands.first()?.as_type()?, operands.get(1)?.as_lit()?))
    }

    pub fn is_cooperative(&self) -> bool {
        matches!(self, TypeData::Builtin { op: op::OpTypeCooperativeMatrixKHR, .. })
    }
}

/// Whether `kind` is one of the decorations that make up a [`MatrixLayout`].
pub fn is_matrix_decoration(kind: u32) -> bool {
    matches!(kind, Decoration::RowMajor | Decoration::ColMajor | Decoration::MatrixStride)
}

impl Registry {
    pub fn matrix(&self, column: Type, columns: u32) -> Type {
        self.intern_type(TypeData::matrix(column, columns))
    }

    /// The type of a matrix's columns, and how many it has.
    pub fn columns(&self, ty: Type) -> Option<(Type, u32)> {
        self.type_data(ty)?.columns()
    }

    /// [`Registry::columns`] of a matrix, or of the matrices in an array of any depth.
    pub fn columns_inside(&self, ty: Type) -> Option<(Type, u32)> {
        let element = |&array: &Type| self.member(array, 0).filter(|_| self.struct_type(array).is_none());
        std::iter::successors(Some(ty), element).find_map(|ty| self.columns(ty))
    }

    /// The layout of a member that is a matrix or an array of them. Undecorated, each is an array of its columns.
    pub fn matrix_layout(&self, fields: &StructType, member: u32) -> Option<MatrixLayout> {
        let (column, columns) = self.columns_inside(*fields.members.get(member as usize)?)?;
        let find = |kind| fields.member_decorations.iter().find(|(index, it)| *index == member && it.kind == kind);
        let is_row_major = find(Decoration::RowMajor).is_some();
        let line = if is_row_major { column.vector(columns) } else { column };
        let stated = find(Decoration::MatrixStride).and_then(|(_, it)| it.operands.first()?.as_lit());
        Some(MatrixLayout { stride: stated.unwrap_or(self.size_of(line) as u32), is_row_major })
    }

    /// What one of SPIR-V's instructions of linear algebra gives for operands of these types, if they suit it.
    pub fn matrix_result(&self, op: Opcode, operands: &[Type]) -> Option<Type> {
        let is_column = |ty: Type| ty.is_float() && (2..=4).contains(&ty.lanes());
        let matrix = |index: usize| self.columns(*operands.get(index)?);
        match (op, operands, matrix(0), matrix(1)) {
            (op::OpMatrixTimesMatrix, [_, _], Some((column, inner)), Some((other, columns))) => {
                (other == column.vector(inner)).then(|| self.matrix(column, columns))
            }
            (op::OpMatrixTimesVector, &[_, vector], Some((column, columns)), _) => {
                (vector == column.vector(columns)).then_some(column)
            }
            (op::OpVectorTimesMatrix, &[vector, _], _, Some((column, columns))) => {
                (vector == column).then(|| column.vector(columns))
            }
            (op::OpMatrixTimesScalar, &[ty, scalar], Some((column, _)), _) => (scalar == column.scalar()).then_some(ty),
            (op::OpOuterProduct, &[column, row], ..) => {
                let fits = is_column(column) && is_column(row) && column.scalar() == row.scalar();
                fits.then(|| self.matrix(column, row.lanes()))
            }
            (op::OpTranspose, [_], Some((column, columns)), _) => {
                Some(self.matrix(column.vector(columns), column.lanes()))
            }
            (op::GL_Determinant, [_], Some((column, columns)), _) => {
                (column.lanes() == columns).then_some(column.scalar())
            }
            (op::GL_MatrixInverse, &[ty], Some((column, columns)), _) => (column.lanes() == columns).then_some(ty),
            _ => None,
        }
    }

    /// The type of the elements of any cooperative matrix.
    pub fn cooperative_element(&self, ty: Type) -> Option<Type> {
        self.builtin_operands(ty, op::OpTypeCooperativeMatrixKHR)?.first()?.as_type()
    }

    pub fn cooperative(&self, ty: Type) -> Option<Cooperative> {
        let word = |operand: Operand| {
            let is_word = self.const_type(operand.as_const()?) == Type::I32;
            self.as_bits(operand).filter(|_| is_word).map(|bits| bits as u32)
        };
        let &[Operand::Type(element), scope, rows, columns, usage] =
            self.builtin_operands(ty, op::OpTypeCooperativeMatrixKHR)?
        else {
            return None;
        };
        let usage = word(usage).filter(|&usage| (usage as usize) < Cooperative::USAGES.len())?;
        (word(scope)? == Scope::Subgroup).then_some(Cooperative {
            element,
            rows: word(rows)?,
            columns: word(columns)?,
            usage,
        })
    }
}
