//! `llvm.matrix.*`, whose matrices are flat vectors that hold one column after another.
//!
//! ```text
//! llvm.matrix.transpose(<4 x float> %m, i32 2, i32 2)    becomes    G_SHUFFLE %m, undef, 0, 2, 1, 3
//! ```

use super::body::BodyBuilder;
use super::calls::Call;
use super::memory::volatility;
use super::operation::{Operation, Value};
use crate::base::Result;
use crate::ir::{Flags, Operand, Operands, Type, align_at};
use crate::tables::op;

#[derive(Clone, Copy)]
pub enum MatrixIntrinsic {
    Transpose,
    Multiply,
    Load,
    Store,
}

#[derive(Clone, Copy)]
struct Shape {
    rows: u32,
    columns: u32,
}

impl Shape {
    /// The row and the column of each lane.
    fn lanes(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.columns).flat_map(move |column| (0..self.rows).map(move |row| (row, column)))
    }

    fn lane(self, row: u32, column: u32) -> u32 {
        column * self.rows + row
    }
}

impl BodyBuilder<'_> {
    pub(super) fn matrix_intrinsic(&mut self, intrinsic: MatrixIntrinsic, call: &Call<'_>) -> Result<Value> {
        match (intrinsic, &call.arguments[..]) {
            (MatrixIntrinsic::Transpose, &[matrix, rows, columns]) => {
                let from = self.shape(matrix.ty, rows, columns)?;
                let to = Shape { rows: from.columns, columns: from.rows };
                self.pick(matrix, to.lanes().map(|(row, column)| from.lane(column, row)))
            }
            (MatrixIntrinsic::Multiply, &[a, b, rows, inner, columns]) => {
                let left = self.shape(a.ty, rows, inner)?;
                let right = self.shape(b.ty, inner, columns)?;
                self.shape(call.result, rows, columns)?;
                self.multiply((a, left), (b, right), call.flags)
            }
            (MatrixIntrinsic::Load, &[pointer, stride, is_volatile, rows, columns]) => {
                let shape = self.shape(call.result, rows, columns)?;
                let flags = volatility(self.site.registry.as_bits(is_volatile.operand) != Some(0));
                let element = call.result.scalar();
                let mut lanes = Operands::new();
                for [address, align] in self.addresses(shape, element, pointer, stride, call.alignments[0])? {
                    lanes.push(self.emit(op::G_LOAD, flags, element, &[address, align])?.operand);
                }
                self.emit(op::G_CONSTRUCT, Flags::empty(), call.result, &lanes)
            }
            (MatrixIntrinsic::Store, &[matrix, pointer, stride, is_volatile, rows, columns]) => {
                let shape = self.shape(matrix.ty, rows, columns)?;
                let flags = volatility(self.site.registry.as_bits(is_volatile.operand) != Some(0));
                let element = matrix.ty.scalar();
                let addresses = self.addresses(shape, element, pointer, stride, call.alignments[1])?;
                for (lane, [address, align]) in (0..).zip(addresses) {
                    let value =
                        self.emit(op::G_EXTRACT, Flags::empty(), element, &[matrix.operand, Operand::Lit(lane)])?;
                    self.emit(op::G_STORE, flags, Type::VOID, &[address, value.operand, align])?;
                }
                Ok(self.nothing())
            }
            _ => Err(self.site.error("these are not the arguments of this intrinsic")),
        }
    }

    fn shape(&self, ty: Type, rows: Value, columns: Value) -> Result<Shape> {
        let registry = self.site.registry;
        let number = |value: Value| u32::try_from(registry.as_bits(value.operand)?).ok();
        let shape = number(rows).zip(number(columns)).map(|(rows, columns)| Shape { rows, columns });
        let fits = |shape: &Shape| ty.is_vector() && shape.rows.checked_mul(shape.columns) == Some(ty.lanes());
        registry.spend_lanes(ty, self.site.loc())?;
        shape.filter(fits).ok_or_else(|| {
            self.site.error(format!("the rows and columns must be constants that make up {}", self.site.name(ty)))
        })
    }

    fn pick(&mut self, vector: Value, lanes: impl Iterator<Item = u32>) -> Result<Value> {
        let registry = self.site.registry;
        let sources = [vector.operand, registry.undef(vector.ty).into()];
        let operands: Operands = sources.into_iter().chain(lanes.map(Operand::Lit)).collect();
        let ty = vector.ty.vector(operands.len() as u32 - 2);
        registry.spend_lanes(ty, self.site.loc())?;
        self.add(Operation { op: op::G_SHUFFLE, flags: Flags::empty(), ty, operands })
    }

    /// The sum of the products of each column of `a` with that row of `b`, first to last.
    fn multiply(&mut self, (a, left): (Value, Shape), (b, right): (Value, Shape), flags: Flags) -> Result<Value> {
        let site = self.site;
        let result = Shape { rows: left.rows, columns: right.columns };
        let [multiply, add] = if a.ty.is_float() { [op::G_FMUL, op::G_FADD] } else { [op::G_MUL, op::G_ADD] };
        let product = |this: &mut Self, inner| {
            let x = this.pick(a, result.lanes().map(|(row, _)| left.lane(row, inner)))?;
            let y = this.pick(b, result.lanes().map(|(_, column)| right.lane(inner, column)))?;
            this.add(site.binary(multiply, flags, x, y)?)
        };
        let mut sum = product(self, 0)?;
        for inner in 1..left.columns {
            let term = product(self, inner)?;
            sum = self.add(site.binary(add, flags, sum, term)?)?;
        }
        Ok(sum)
    }

    /// The address and the alignment of each lane, where columns start `stride` elements apart.
    fn addresses(
        &mut self,
        shape: Shape,
        element: Type,
        pointer: Value,
        stride: Value,
        align: Option<u64>,
    ) -> Result<Vec<[Operand; 2]>> {
        let site = self.site;
        let registry = site.registry;
        let align = site.alignment(align.unwrap_or(registry.align_of(element)))?;
        let align = Operand::Lit(align_at(align, registry.size_of(element)));
        let mut column = pointer;
        let mut addresses = Vec::new();
        for (row, number) in shape.lanes() {
            if row == 0 && number > 0 {
                column = self.add(site.element_address(Flags::empty(), element, column, &[stride])?)?;
            }
            let row = Value::of(registry, registry.u32(row));
            addresses.push([self.add(site.element_address(Flags::empty(), element, column, &[row])?)?.operand, align]);
        }
        Ok(addresses)
    }
}
