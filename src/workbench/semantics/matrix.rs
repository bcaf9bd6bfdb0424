//! Linear algebra, element by element. Sums run from the first term to the last.

use std::marker::PhantomData;

use super::{Bits, Machine, Operation, Value};
use crate::base::Result;
use crate::ir::Type;
use crate::tables::{Opcode, op};

/// Lists of elements: the columns of a matrix, or its rows.
type Lines<B> = Vec<Vec<Value<B>>>;

/// `None` for the other operations.
pub fn compute<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    operation: Operation,
    operands: &[Value<B>],
) -> Result<Option<Value<B>>> {
    let Operation { op, ty, .. } = operation;
    let registry = machine.registry();
    let takes_matrix = operands.iter().any(|operand| operand.ty().is_aggregate()) || op == op::OpOuterProduct;
    let types = || operands.iter().map(Value::ty).collect::<Vec<_>>();
    if op.is_generic() || !takes_matrix || registry.matrix_result(op, &types()) != Some(ty) {
        return Ok(None);
    }
    let first = columns(&operands[0]);
    let last = columns(&operands[operands.len() - 1]);
    let mut algebra =
        Algebra { machine, bits: PhantomData, operation: Operation { ty: first[0][0].ty(), ..operation } };
    let result = match op {
        op::OpMatrixTimesMatrix | op::OpMatrixTimesVector => algebra.product(&transposed(&first), &last)?,
        op::OpVectorTimesMatrix => algebra.product(&first, &last)?,
        op::OpOuterProduct => algebra.product(&transposed(&first), &transposed(&last))?,
        op::OpMatrixTimesScalar => algebra.each(op::G_FMUL, &first, &operands[1])?,
        op::OpTranspose => transposed(&first),
        op::GL_Determinant => return algebra.determinant(&first).map(Some),
        _ => algebra.inverse(&first)?,
    };
    let vector = |ty: Type, lanes: Vec<Value<B>>| Value::Composite(ty, lanes.into());
    Ok(Some(match registry.columns(ty) {
        Some((column, _)) => Value::Composite(ty, result.into_iter().map(|lanes| vector(column, lanes)).collect()),
        None => vector(ty, result.concat()),
    }))
}

/// A vector is one column.
fn columns<B: Bits>(value: &Value<B>) -> Lines<B> {
    let vectors = if value.ty().is_aggregate() { value.members() } else { std::slice::from_ref(value) };
    vectors.iter().map(|vector| vector.members().to_vec()).collect()
}

fn transposed<B: Bits>(lines: &Lines<B>) -> Lines<B> {
    (0..lines[0].len()).map(|index| lines.iter().map(|line| line[index].clone()).collect()).collect()
}

fn without<T: Clone>(list: &[T], index: usize) -> Vec<T> {
    [&list[..index], &list[index + 1..]].concat()
}

struct Algebra<'m, M, B> {
    machine: &'m mut M,
    bits: PhantomData<B>,
    /// Has the type of an element.
    operation: Operation,
}

impl<'a, B: Bits, M: Machine<'a, Bits = B>> Algebra<'_, M, B> {
    fn apply(&mut self, op: Opcode, operands: &[Value<B>]) -> Result<Value<B>> {
        super::compute(self.machine, Operation { op, ..self.operation }, operands)
    }

    fn each(&mut self, op: Opcode, matrix: &Lines<B>, scalar: &Value<B>) -> Result<Lines<B>> {
        let mut apply = |element: &Value<B>| self.apply(op, &[element.clone(), scalar.clone()]);
        matrix.iter().map(|column| column.iter().map(&mut apply).collect()).collect()
    }

    fn dot(&mut self, a: &[Value<B>], b: &[Value<B>]) -> Result<Value<B>> {
        let mut sum = self.apply(op::G_FMUL, &[a[0].clone(), b[0].clone()])?;
        for (a, b) in a.iter().zip(b).skip(1) {
            let term = self.apply(op::G_FMUL, &[a.clone(), b.clone()])?;
            sum = self.apply(op::G_FADD, &[sum, term])?;
        }
        Ok(sum)
    }

    fn product(&mut self, rows: &Lines<B>, columns: &Lines<B>) -> Result<Lines<B>> {
        columns.iter().map(|column| rows.iter().map(|row| self.dot(row, column)).collect()).collect()
    }

    /// The cofactors of one column's elements.
    fn cofactors(&mut self, matrix: &Lines<B>, column: usize) -> Result<Vec<Value<B>>> {
        let others = without(matrix, column);
        let cofactor = |row: usize| {
            let minor = self.determinant(&others.iter().map(|other| without(other, row)).collect())?;
            if (row + column).is_multiple_of(2) { Ok(minor) } else { self.apply(op::G_FNEG, &[minor]) }
        };
        (0..matrix.len()).map(cofactor).collect()
    }

    fn determinant(&mut self, matrix: &Lines<B>) -> Result<Value<B>> {
        if matrix.len() == 1 {
            return Ok(matrix[0][0].clone());
        }
        let cofactors = self.cofactors(matrix, 0)?;
        self.dot(&matrix[0], &cofactors)
    }

    fn inverse(&mut self, matrix: &Lines<B>) -> Result<Lines<B>> {
        let determinant = self.determinant(matrix)?;
        let cofactors = (0..matrix.len()).map(|column| self.cofactors(matrix, column)).collect::<Result<_>>()?;
        self.each(op::G_FDIV, &transposed(&cofactors), &determinant)
    }
}
