//! Cooperative matrices, which a sub-group holds and multiplies together, on tensor cores where there are any.

use super::advice::method;
use super::{Builder, MatrixOrder, Operand, Space, Type, Value, misuse};
use crate::base::Result;
use crate::ir::{self, Cooperative, Operands};
use crate::tables::grammar::spv::{CooperativeMatrixLayout, CooperativeMatrixOperands, CooperativeMatrixUse};
use crate::tables::{Opcode, op};

/// The part that a cooperative matrix plays in `A * B + Accumulator`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MatrixUse {
    /// The left factor, of M rows and K columns.
    A,
    /// The right factor, of K rows and N columns.
    B,
    /// The addend and the result, of M rows and N columns.
    Accumulator,
}

/// The operations on lanes that SPIR-V has for whole cooperative matrices.
#[rustfmt::skip]
const ELEMENTWISE: [(Opcode, Opcode); 20] = [
    (op::G_FADD, op::OpFAdd), (op::G_FSUB, op::OpFSub), (op::G_FMUL, op::OpFMul), (op::G_FDIV, op::OpFDiv),
    (op::G_FNEG, op::OpFNegate), (op::G_ADD, op::OpIAdd), (op::G_SUB, op::OpISub), (op::G_MUL, op::OpIMul),
    (op::G_SDIV, op::OpSDiv), (op::G_UDIV, op::OpUDiv), (op::G_FPEXT, op::OpFConvert), (op::G_FPTRUNC, op::OpFConvert),
    (op::G_SEXT, op::OpSConvert), (op::G_ZEXT, op::OpUConvert), (op::G_TRUNC, op::OpUConvert),
    (op::G_FPTOSI, op::OpConvertFToS), (op::G_FPTOUI, op::OpConvertFToU), (op::G_SITOFP, op::OpConvertSToF),
    (op::G_UITOFP, op::OpConvertUToF), (op::G_BITCAST, op::OpBitcast),
];

/// Cooperative matrices. Each invocation of a sub-group holds some elements, and all must load, multiply and store
/// together, with the same addresses and strides. `fadd`, `fmul`, `add`, `fptrunc` and their kin work on each element.
impl Builder {
    /// The type of a cooperative matrix of numbers. A device has only some shapes.
    #[track_caller]
    pub fn cooperative_matrix_type(&mut self, element: Type, rows: u32, columns: u32, usage: MatrixUse) -> Type {
        self.attempt(|b| {
            let element = b.own_type(element)?;
            if element.is_vector() || !matches!(element.bits(), 8 | 16 | 32 | 64) || rows == 0 || columns == 0 {
                return Err(misuse("a cooperative matrix has at least one row and column, of scalars of 8 to 64 bits"));
            }
            let usage = match usage {
                MatrixUse::A => CooperativeMatrixUse::MatrixAKHR,
                MatrixUse::B => CooperativeMatrixUse::MatrixBKHR,
                MatrixUse::Accumulator => CooperativeMatrixUse::MatrixAccumulatorKHR,
            };
            b.intern(Cooperative { element, rows, columns, usage }.type_data(&b.module.registry))
        })
    }

    /// A cooperative matrix with `value` in each element.
    #[track_caller]
    pub fn cooperative_fill(&mut self, ty: Type, value: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_fill(b.own_type(ty)?, value.into()))
    }

    /// Reads a cooperative matrix from an array in a buffer or in work-group memory. `pointer` is its first element, and
    /// its rows, or its columns, are `stride` elements apart. Both must be aligned to a row, or a column, up to 16 bytes.
    #[track_caller]
    pub fn cooperative_load(
        &mut self,
        ty: Type,
        pointer: Value,
        stride: impl Into<Operand>,
        order: MatrixOrder,
    ) -> Value {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            let operands = b.place_of_matrix(ty, pointer, stride.into(), order)?;
            b.emit_value(op::OpCooperativeMatrixLoadKHR, ty, &operands)
        })
    }

    /// Writes a cooperative matrix where [`Builder::cooperative_load`] would read it.
    #[track_caller]
    pub fn cooperative_store(&mut self, pointer: Value, matrix: Value, stride: impl Into<Operand>, order: MatrixOrder) {
        self.attempt(|b| {
            let value = b.own_value(matrix)?;
            let [address, layout, stride] = b.place_of_matrix(matrix.inner_type(), pointer, stride.into(), order)?;
            b.emit(op::OpCooperativeMatrixStoreKHR, ir::Type::VOID, &[address, value, layout, stride]).map(drop)
        });
    }

    /// `a * b + accumulator`. Integers count as signed.
    #[track_caller]
    pub fn cooperative_multiply_add(&mut self, a: Value, b: Value, accumulator: Value) -> Value {
        self.attempt(|builder| builder.emit_multiply_add([a, b, accumulator], true))
    }

    /// Like [`Builder::cooperative_multiply_add`], with integers that count as unsigned.
    #[track_caller]
    pub fn cooperative_multiply_add_unsigned(&mut self, a: Value, b: Value, accumulator: Value) -> Value {
        self.attempt(|builder| builder.emit_multiply_add([a, b, accumulator], false))
    }

    /// How many elements of such a matrix each invocation holds, as an `I32`. Which they are is up to the device.
    #[track_caller]
    pub fn cooperative_length(&mut self, ty: Type) -> Value {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            b.element_of(ty)?;
            b.emit_value(op::OpCooperativeMatrixLengthKHR, ir::Type::I32, &[ty.into()])
        })
    }

    /// One of this invocation's elements, by an `I32` below [`Builder::cooperative_length`].
    #[track_caller]
    pub fn cooperative_extract(&mut self, matrix: Value, index: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let operands = [b.own_value(matrix)?, b.typed(index.into(), ir::Type::I32, "the index")?];
            b.emit_value(op::G_COOPERATIVE_EXTRACT, b.element_of(matrix.inner_type())?, &operands)
        })
    }

    /// A copy with one of this invocation's elements changed.
    #[track_caller]
    pub fn cooperative_insert(&mut self, matrix: Value, index: impl Into<Operand>, value: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let whole = b.own_value(matrix)?;
            let value = b.typed(value.into(), b.element_of(matrix.inner_type())?, "the element")?;
            let index = b.typed(index.into(), ir::Type::I32, "the index")?;
            b.emit_value(op::G_COOPERATIVE_INSERT, matrix.inner_type(), &[whole, value, index])
        })
    }
}

impl Builder {
    fn element_of(&self, matrix: ir::Type) -> Result<ir::Type> {
        self.module.registry.cooperative_element(matrix).ok_or_else(|| {
            let name = self.name_of(matrix);
            misuse(format!("`{name}` is no cooperative matrix; make its type with `cooperative_matrix_type`"))
        })
    }

    /// Refuses a plain access to a cooperative matrix in memory that others can see.
    pub(super) fn check_private(&self, ty: ir::Type, pointer: Value) -> Result<()> {
        let is_private = matches!(pointer.ty().space(), Some(Space::Function | Space::Private | Space::Generic));
        match ty.is_handle() && !is_private && self.module.registry.cooperative_element(ty).is_some() {
            true => Err(misuse(
                "this memory holds a matrix by its elements; call `cooperative_load` or `cooperative_store`",
            )),
            false => Ok(()),
        }
    }

    fn emit_fill(&mut self, ty: ir::Type, value: Operand) -> Result<Value> {
        let value = self.typed(value, self.element_of(ty)?, "the element")?;
        self.emit_value(op::OpCompositeConstruct, ty, &[value])
    }

    /// The pointer, the layout and the stride of a load or a store.
    fn place_of_matrix(
        &mut self,
        ty: ir::Type,
        pointer: Value,
        stride: Operand,
        order: MatrixOrder,
    ) -> Result<[ir::Operand; 3]> {
        use Space::{CrossWorkgroup, Generic, PhysicalStorageBuffer, StorageBuffer, Workgroup};
        let element = self.element_of(ty)?;
        let address = self.own_value(pointer)?;
        let Some(space @ (Workgroup | StorageBuffer | CrossWorkgroup | PhysicalStorageBuffer | Generic)) =
            pointer.ty().space()
        else {
            let needs = "a cooperative matrix lies in a storage buffer, a kernel's buffer or work-group memory";
            return Err(self.misfit(needs, &[pointer]));
        };
        if self.has_gaps(element, pointer) {
            return Err(misuse(
                "a cooperative matrix lies in an array with no gaps; lay that out by `Std430` or `Scalar`",
            ));
        }
        let stride = self.typed(stride, ir::Type::I32, "the stride")?;
        let registry = &self.module.registry;
        let shape = registry.cooperative(ty);
        let (layout, line) = match order {
            MatrixOrder::RowMajor => (CooperativeMatrixLayout::RowMajorKHR, shape.map(|shape| shape.columns)),
            MatrixOrder::ColumnMajor => (CooperativeMatrixLayout::ColumnMajorKHR, shape.map(|shape| shape.rows)),
        };
        let size = registry.size_of(element);
        let unit = u64::from(ir::align_at(16, size * u64::from(line.unwrap_or(1)))) / size;
        if let Some(stride) = registry.as_bits(stride).filter(|stride| !stride.is_multiple_of(unit)) {
            return Err(misuse(format!(
                "the stride of this matrix must be a multiple of {unit}, so pad {stride} to one"
            )));
        }
        let layout = registry.u32(layout).into();
        let typed = registry.pointer_to(element, space);
        let address =
            if typed == pointer.inner_type() { address } else { self.emit(op::G_BITCAST, typed, &[address])?.into() };
        Ok([address, layout, stride])
    }

    fn emit_multiply_add(&mut self, matrices: [Value; 3], is_signed: bool) -> Result<Value> {
        let mut operands = self.own_values(&matrices)?;
        let shapes = matrices.map(|matrix| self.module.registry.cooperative(matrix.inner_type()));
        let fits = |a: Cooperative, b: Cooperative, c: Cooperative| {
            use CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
            [a.usage, b.usage, c.usage] == [MatrixAKHR, MatrixBKHR, MatrixAccumulatorKHR]
                && [a.rows, a.columns, b.columns] == [c.rows, b.rows, c.columns]
                && [a, b].iter().all(|factor| factor.element.is_float() == c.element.is_float())
        };
        let element = match shapes {
            [Some(a), Some(b), Some(c)] if fits(a, b, c) => c.element,
            _ => {
                let needs = "a cooperative product takes an `A` of M x K, a `B` of K x N and an `Accumulator` of M x N, all \
                             of floats or all of integers";
                return Err(self.misfit(needs, &matrices));
            }
        };
        let signs = CooperativeMatrixOperands::MatrixASignedComponentsKHR
            | CooperativeMatrixOperands::MatrixBSignedComponentsKHR
            | CooperativeMatrixOperands::MatrixCSignedComponentsKHR
            | CooperativeMatrixOperands::MatrixResultSignedComponentsKHR;
        operands.extend((is_signed && element.is_int()).then_some(signs.into()));
        self.emit_value(op::OpCooperativeMatrixMulAddKHR, matrices[2].inner_type(), &operands)
    }

    /// An operation on lanes, done on each element. `matrix` is among the `operands`.
    pub(super) fn on_elements(
        &mut self,
        op: Opcode,
        stated: Option<Type>,
        matrix: Value,
        operands: &[Operand],
    ) -> Result<Value> {
        let method = method(op);
        let Some(&(_, whole)) = ELEMENTWISE.iter().find(|&&(generic, _)| generic == op) else {
            return Err(misuse(format!(
                "{method} takes no cooperative matrix; loop up to `cooperative_length`, with `cooperative_extract` and \
                 `cooperative_insert`"
            )));
        };
        let from = matrix.inner_type();
        let ty = self.own_type(stated.unwrap_or(matrix.ty()))?;
        let element = self.element_of(ty)?;
        if stated.is_some() && ty == from {
            return Ok(matrix);
        }
        let registry = &self.module.registry;
        if registry.cooperative(from).map(|shape| Cooperative { element, ..shape }) != registry.cooperative(ty) {
            let names = [from, ty].map(|ty| self.name_of(ty));
            return Err(misuse(format!(
                "{method} keeps the shape and the use, so it cannot turn `{}` into `{}`",
                names[0], names[1]
            )));
        }
        let samples = Operands::from_elem(registry.undef(self.element_of(from)?).into(), operands.len());
        self.checker()?.inst(op, element, &samples).map_err(|why| self.ill_formed(op, element, &samples, &why))?;
        let flags = std::mem::take(&mut self.next_flags);
        let mut settled = Operands::new();
        for &operand in operands {
            let value = match operand.value() {
                Some(value) if value.ty() == matrix.ty() => value,
                Some(value) if !value.inner_type().is_numeric() => {
                    let needs = format!("{method} takes cooperative matrices of one type, or one and a scalar");
                    return Err(self.misfit(&needs, &[matrix, value]));
                }
                _ => self.emit_fill(from, operand)?,
            };
            settled.push(self.own_value(value)?);
        }
        self.next_flags = flags;
        self.emit_value(whole, ty, &settled)
    }
}
