//! Does linear algebra on columns, where the device has no matrices: on OpenCL, and of floats that it lacks.
//!
//! ```text
//! %y = OpMatrixTimesVector %m, %x    =>    %y = %m[0] * %x[0] + %m[1] * %x[1]
//! ```

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ir::{Body, Context, Cursor, Flags, Operand, Operands, Type, Walk};
use crate::tables::{Opcode, op};

pub fn run(body: &mut Body, cx: Context) {
    let registry = cx.registry;
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        let data = body[inst];
        if data.op.is_generic() {
            continue;
        }
        let operands = body.resolved_operands(inst);
        let types: SmallVec<[Type; 2]> = operands.iter().map(|&operand| body.type_of(registry, operand)).collect();
        let column = registry.columns(data.ty).map_or(data.ty, |(column, _)| column);
        let is_native = cx.device.is_vulkan() && column.is_in(cx.device.legal_types()) && column.scalar() != Type::BF16;
        // What is ill-typed is left for the signatures to refuse.
        if is_native || registry.matrix_result(data.op, &types) != Some(data.ty) {
            continue;
        }
        let since = body.inst_count();
        let cursor = Cursor::before(body, registry, inst);
        let value = Algebra { cursor, flags: data.flags, minors: HashMap::new() }.compute(data.op, data.ty, &operands);
        body.record_pass(inst, since, "matrix");
        body.replace(inst, value);
    }
    body.commit();
}

/// Some rows or some columns, by one bit each.
type Lines = u32;

struct Algebra<'a> {
    cursor: Cursor<'a>,
    flags: Flags,
    /// The determinants of parts of the operand, which the cofactors share.
    minors: HashMap<(Lines, Lines), Operand>,
}

impl Algebra<'_> {
    fn compute(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> Operand {
        let first = self.members(operands[0]);
        let last = operands[operands.len() - 1];
        let all = (1 << first.len()) - 1;
        match opcode {
            op::OpMatrixTimesVector => self.combine(&first, last),
            op::OpMatrixTimesMatrix => self.map(ty, last, |this, column| this.combine(&first, column)),
            op::OpVectorTimesMatrix => {
                let rows = self.rows(last);
                self.combine(&rows, operands[0])
            }
            op::OpMatrixTimesScalar => self.map(ty, operands[0], |this, column| this.scale(column, last)),
            op::OpOuterProduct => self.map(ty, last, |this, factor| this.scale(operands[0], factor)),
            op::OpTranspose => {
                let rows = self.rows(last);
                self.cursor.build(op::G_CONSTRUCT, ty, &rows)
            }
            op::GL_Determinant => self.minor(&first, all, all),
            _ => self.inverse(ty, &first),
        }
    }

    fn arithmetic(&mut self, opcode: Opcode, operands: &[Operand]) -> Operand {
        self.cursor.build_with(opcode, self.cursor.type_of(operands[0]), operands, self.flags)
    }

    fn members(&mut self, value: Operand) -> Operands {
        let count = self.cursor.registry.member_count(self.cursor.type_of(value)) as u32;
        (0..count).map(|index| self.cursor.extract(value, index)).collect()
    }

    /// A `ty` of what `change` makes of each member of `value`.
    fn map(&mut self, ty: Type, value: Operand, change: impl Fn(&mut Self, Operand) -> Operand) -> Operand {
        let members: Operands = self.members(value).into_iter().map(|member| change(self, member)).collect();
        self.cursor.build(op::G_CONSTRUCT, ty, &members)
    }

    fn rows(&mut self, matrix: Operand) -> Operands {
        let columns = self.members(matrix);
        transposed(&mut self.cursor, &columns)
    }

    fn scale(&mut self, vector: Operand, factor: Operand) -> Operand {
        let factors = self.cursor.splat(factor, self.cursor.type_of(vector));
        self.arithmetic(op::G_FMUL, &[vector, factors])
    }

    /// The sum of `vectors`, each times its lane of `weights`.
    fn combine(&mut self, vectors: &[Operand], weights: Operand) -> Operand {
        let weights = self.members(weights);
        let mut sum = self.scale(vectors[0], weights[0]);
        for (&vector, weight) in vectors.iter().zip(weights).skip(1) {
            let term = self.scale(vector, weight);
            sum = self.arithmetic(op::G_FADD, &[sum, term]);
        }
        sum
    }

    /// The determinant of the part with these rows and columns, by Laplace's expansion along its first column.
    fn minor(&mut self, matrix: &[Operand], rows: Lines, columns: Lines) -> Operand {
        if let Some(&known) = self.minors.get(&(rows, columns)) {
            return known;
        }
        let column = columns.trailing_zeros();
        let others = columns & !(1 << column);
        let term = |this: &mut Self, row: u32| {
            let element = this.cursor.extract(matrix[column as usize], row);
            if others == 0 {
                return element;
            }
            let minor = this.minor(matrix, rows & !(1 << row), others);
            this.arithmetic(op::G_FMUL, &[element, minor])
        };
        let mut sum = term(self, rows.trailing_zeros());
        let further = (0..Lines::BITS).filter(|row| rows >> row & 1 != 0).skip(1);
        for (row, sign) in further.zip([op::G_FSUB, op::G_FADD].into_iter().cycle()) {
            let next = term(self, row);
            sum = self.arithmetic(sign, &[sum, next]);
        }
        self.minors.insert((rows, columns), sum);
        sum
    }

    /// The adjugate over the determinant.
    fn inverse(&mut self, ty: Type, matrix: &[Operand]) -> Operand {
        let size = matrix.len() as u32;
        let all = (1 << size) - 1;
        let column_type = self.cursor.type_of(matrix[0]);
        let determinant = self.minor(matrix, all, all);
        let divisor = self.cursor.splat(determinant, column_type);
        let mut columns = Operands::new();
        for column in 0..size {
            let cofactor = |row: u32| {
                let minor = self.minor(matrix, all & !(1 << column), all & !(1 << row));
                if (row + column).is_multiple_of(2) { minor } else { self.arithmetic(op::G_FNEG, &[minor]) }
            };
            let cofactors: Operands = (0..size).map(cofactor).collect();
            let adjugate = self.cursor.build(op::G_CONSTRUCT, column_type, &cofactors);
            columns.push(self.arithmetic(op::G_FDIV, &[adjugate, divisor]));
        }
        self.cursor.build(op::G_CONSTRUCT, ty, &columns)
    }
}

/// The rows of a matrix from its columns, or its columns from its rows.
pub(super) fn transposed(cursor: &mut Cursor, lines: &[Operand]) -> Operands {
    let ty = cursor.type_of(lines[0]);
    let across = |index| {
        let elements: Operands = lines.iter().map(|&line| cursor.extract(line, index)).collect();
        cursor.build(op::G_CONSTRUCT, ty.vector(lines.len() as u32), &elements)
    };
    (0..ty.lanes()).map(across).collect()
}
