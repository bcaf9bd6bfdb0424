//! Matrices of two to four columns.

use super::advice::method;
use super::{Builder, Operand, Type, Value, misuse};
use crate::base::{Error, Result};
use crate::ir::{self, Operands, TypeData};
use crate::tables::{Opcode, op};

/// Matrices. One is an aggregate of its columns, so [`Builder::construct`], [`Builder::extract`], [`Builder::insert`] and
/// [`Builder::member`] take it. `fadd`, `fmul`, `fneg`, `fpext` and their kin work on each element, and take a scalar too.
impl Builder {
    /// A matrix of 2 to 4 `columns`, each a vector of 2 to 4 floats.
    #[track_caller]
    pub fn matrix_type(&mut self, column: Type, columns: u32) -> Type {
        self.attempt(|b| b.intern(TypeData::matrix(b.own_type(column)?, columns)))
    }

    /// The constant with ones on its diagonal.
    #[track_caller]
    pub fn identity_matrix(&mut self, ty: Type) -> Value {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            let registry = &b.module.registry;
            let no_matrix = || misuse(format!("`{}` is no matrix; make its type with `matrix_type`", b.name_of(ty)));
            let (column, count) = registry.columns(ty).ok_or_else(no_matrix)?;
            let unit = |index: u32| {
                let lane = |row| registry.float(column.scalar(), u8::from(row == index).into());
                registry.composite(column, &(0..column.lanes()).map(lane).collect::<Vec<_>>())
            };
            b.checked_constant(registry.composite(ty, &(0..count).map(unit).collect::<Vec<_>>()))
        })
    }

    /// The product of two matrices, of a matrix and a column vector, or of a row vector and a matrix.
    #[track_caller]
    pub fn matrix_multiply(&mut self, left: Value, right: Value) -> Value {
        let op = match (left.ty().lanes(), right.ty().lanes()) {
            (Some(_), _) => op::OpVectorTimesMatrix,
            (_, Some(_)) => op::OpMatrixTimesVector,
            _ => op::OpMatrixTimesMatrix,
        };
        let need = "`matrix_multiply` takes a matrix and a matrix or a vector of the same floats, with as many columns \
                    on the left as rows on the right (a scalar goes to `fmul`, two vectors to `dot`, and cooperative \
                    matrices to `cooperative_multiply_add`)";
        self.attempt(|b| b.emit_algebra(op, &[left, right], need))
    }

    /// The matrix that is a `column` times a `row`.
    #[track_caller]
    pub fn outer_product(&mut self, column: Value, row: Value) -> Value {
        let need = "`outer_product` takes two vectors of 2 to 4 of the same floats";
        self.attempt(|b| b.emit_algebra(op::OpOuterProduct, &[column, row], need))
    }

    /// The matrix whose columns are the rows of `matrix`.
    #[track_caller]
    pub fn transpose(&mut self, matrix: Value) -> Value {
        self.attempt(|b| b.emit_algebra(op::OpTranspose, &[matrix], "`transpose` takes a value of a `matrix_type`"))
    }

    /// The determinant of a square matrix.
    #[track_caller]
    pub fn determinant(&mut self, matrix: Value) -> Value {
        self.attempt(|b| b.emit_algebra(op::GL_Determinant, &[matrix], "`determinant` takes a square matrix"))
    }

    /// The inverse of a square matrix. That of a singular one is undefined.
    #[track_caller]
    pub fn inverse(&mut self, matrix: Value) -> Value {
        self.attempt(|b| b.emit_algebra(op::GL_MatrixInverse, &[matrix], "`inverse` takes a square matrix"))
    }

    /// The sum of the products of two vectors' lanes, which are floats.
    #[track_caller]
    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        self.attempt(|builder| {
            let operands = builder.own_values(&[a, b])?;
            let ty = a.inner_type();
            if ty != b.inner_type() || ty.kind() != ir::Kind::Float || ty.lanes() < 2 {
                return Err(builder.misfit("`dot` takes two vectors of floats of one type", &[a, b]));
            }
            builder.next_flags |= builder.fast_math;
            builder.emit_value(op::OpDot, ty.scalar(), &operands)
        })
    }
}

impl Builder {
    pub(super) fn name_of(&self, ty: ir::Type) -> String {
        ir::text::type_name(&self.module.registry, ty)
    }

    /// The error for values of this builder that are not what a method `needs`.
    #[cold]
    pub(super) fn misfit(&self, needs: &str, values: &[Value]) -> Error {
        let types: Vec<_> = values.iter().map(|value| format!("`{}`", self.name_of(value.inner_type()))).collect();
        misuse(format!("{needs}, not {}", types.join(" and ")))
    }

    fn emit_algebra(&mut self, op: Opcode, values: &[Value], needs: &str) -> Result<Value> {
        let operands = self.own_values(values)?;
        let types: Vec<_> = values.iter().map(|value| value.inner_type()).collect();
        let ty = self.module.registry.matrix_result(op, &types).ok_or_else(|| self.misfit(needs, values))?;
        self.next_flags |= self.fast_math;
        self.emit_value(op, ty, &operands)
    }

    /// An operation on lanes, done on each column. `matrix` is among the `operands`.
    pub(super) fn on_columns(
        &mut self,
        op: Opcode,
        stated: Option<Type>,
        matrix: Value,
        operands: &[Operand],
    ) -> Result<Value> {
        let flags = std::mem::take(&mut self.next_flags);
        let ty = self.own_type(stated.unwrap_or(matrix.ty()))?;
        let registry = &self.module.registry;
        let count = registry.member_count(matrix.inner_type()) as u32;
        let method = method(op);
        let no_matrix = || misuse(format!("{method} does not make a matrix of this; `extract` each column for it"));
        let (column, _) = registry.columns(ty).filter(|&(_, columns)| columns == count).ok_or_else(no_matrix)?;
        let mut columns = Operands::new();
        for index in 0..count {
            let mut lanes = Vec::new();
            for &operand in operands {
                lanes.push(match operand.value() {
                    Some(value) if value.ty() == matrix.ty() => self.emit_extract(value, index)?.into(),
                    Some(value) if value.inner_type().is_numeric() && !value.inner_type().is_vector() => {
                        self.emit_splat(value, column.lanes())?.into()
                    }
                    Some(value) => {
                        let needs = format!("{method} takes matrices of one type, or a matrix and a scalar");
                        return Err(self.misfit(&needs, &[matrix, value]));
                    }
                    None => operand,
                });
            }
            self.next_flags = flags;
            let made = self.emit_generic(op, stated.map(|_| self.public_type(column)), &lanes)?;
            columns.push(self.own_value(made).ok().filter(|_| made.inner_type() == column).ok_or_else(no_matrix)?);
        }
        self.emit_construct(ty, &columns)
    }
}
