//! Cooperative matrices. Counted row by row, the elements are dealt out to the lanes of a sub-group in turn.

use super::machine::{Interpreter, Value, not_poison, undefined_behaviour};
use super::memory::{Owner, Variable};
use super::schedule::Lane;
use crate::base::{Error, Loc, Result};
use crate::ir::{Cooperative, Kind, Type, align_at};
use crate::tables::grammar::spv::{CooperativeMatrixLayout, CooperativeMatrixOperands as Operands};
use crate::tables::op;
use crate::workbench::semantics::{self, Bits, Number, Operation, Scalar};

/// The most elements that a matrix may have.
const MAX_ELEMENTS: u64 = 1 << 16;

fn number(value: &Value, role: &str) -> Result<u64> {
    Ok(not_poison(value, role)?.saturated())
}

impl Interpreter<'_> {
    pub fn is_cooperative(&self, ty: Type) -> bool {
        ty.kind() == Kind::Handle && self.registry.cooperative_element(ty).is_some()
    }

    fn shape(&self, ty: Type) -> Result<Cooperative> {
        let is_small = |shape: &Cooperative| u64::from(shape.rows) * u64::from(shape.columns) <= MAX_ELEMENTS;
        let message = "only a sub-group's cooperative matrix of a small, fixed shape is modelled";
        self.registry.cooperative(ty).filter(is_small).ok_or_else(|| Error::unsupported(Loc::UNKNOWN, message))
    }

    /// How many lanes share a matrix.
    fn holders(&self) -> usize {
        self.grid.subgroup.min(self.grid.local.iter().product()) as usize
    }

    /// How many elements each lane holds.
    fn length(&self, ty: Type) -> Result<usize> {
        self.shape(ty).map(|shape| ((shape.rows * shape.columns) as usize).div_ceil(self.holders()))
    }

    /// A constant comes as one scalar, which is zero or undefined.
    fn elements(&self, matrix: &Value) -> Result<Vec<Value>> {
        let Value::Scalar(whole) = matrix else { return Ok(matrix.members().to_vec()) };
        let ty = self.shape(whole.ty)?.element;
        let element = Scalar { ty, bits: whole.bits.resize(ty.bits()), ..whole.clone() };
        Ok(vec![Value::Scalar(element); self.length(whole.ty)?])
    }

    /// What one lane does to its own elements. `None` for an instruction that has no matrix, or only moves it.
    pub fn on_elements(&mut self, operation: Operation, operands: &[Value]) -> Result<Option<Value>> {
        let Operation { op, ty, .. } = operation;
        if !self.is_cooperative(ty) && !operands.iter().any(|operand| self.is_cooperative(operand.ty())) {
            return Ok(None);
        }
        let index_in = |elements: &[Value], index: &Value| {
            let index = Some(number(index, "an index")? as usize).filter(|&index| index < elements.len());
            index.ok_or_else(|| undefined_behaviour("an index is past this invocation's elements of the matrix"))
        };
        let elements = match (op, operands) {
            (op::OpCooperativeMatrixLengthKHR, [matrix]) => {
                return Ok(Some(Value::new(ty, Number::constant(ty.bits(), self.length(matrix.ty())? as u64))));
            }
            (op::G_COOPERATIVE_EXTRACT | op::OpCompositeExtract, [matrix, index])
                if self.is_cooperative(matrix.ty()) =>
            {
                let elements = self.elements(matrix)?;
                return Ok(Some(elements[index_in(&elements, index)?].clone()));
            }
            (op::G_COOPERATIVE_INSERT, [matrix, value, index]) | (op::OpCompositeInsert, [value, matrix, index])
                if self.is_cooperative(ty) =>
            {
                let mut elements = self.elements(matrix)?;
                let index = index_in(&elements, index)?;
                elements[index] = value.clone();
                elements
            }
            (op::OpCompositeConstruct, [value]) if self.is_cooperative(ty) => vec![value.clone(); self.length(ty)?],
            (op::G_SELECT, [condition, yes, no]) => {
                self.elements(if number(condition, "a condition")? == 0 { no } else { yes })?
            }
            _ if op.is_generic()
                || operands.is_empty()
                || !operands[0].ty().is_handle()
                || !self.is_cooperative(ty) =>
            {
                return Ok(None);
            }
            _ => {
                let element = self.shape(ty)?.element;
                let op = match op {
                    op::OpMatrixTimesScalar if element.is_float() => op::OpFMul,
                    op::OpMatrixTimesScalar => op::OpIMul,
                    other => other,
                };
                let length = self.length(ty)?;
                let spread =
                    |it: &Value| if it.ty().is_handle() { self.elements(it) } else { Ok(vec![it.clone(); length]) };
                let lists = operands.iter().map(spread).collect::<Result<Vec<_>>>()?;
                let each = |index: usize| {
                    let scalars: Vec<_> = lists.iter().filter_map(|list| list.get(index).cloned()).collect();
                    semantics::compute(self, Operation { op, ty: element, ..operation }, &scalars)
                };
                (0..length).map(each).collect::<Result<_>>()?
            }
        };
        Ok(Some(Value::Composite(ty, elements.into())))
    }

    /// Where the elements are of the matrix in the variable at `address`, which has no room for them.
    pub fn elements_at(&mut self, address: u64, ty: Type) -> Result<u64> {
        self.memory.read(address, self.registry.size_of(ty))?;
        let variable = Variable::Elements(address, ty);
        if let Some(&known) = self.current.variables.get(&variable) {
            return Ok(known);
        }
        let size = self.registry.size_of(self.shape(ty)?.element) * self.length(ty)? as u64;
        let elements = self.memory.allocate(Owner::Variable, size)?;
        Ok(*self.current.variables.entry(variable).or_insert(elements))
    }

    pub fn load_elements(&mut self, ty: Type, address: u64) -> Result<Value> {
        let array = self.registry.array(self.shape(ty)?.element, self.length(ty)? as u64);
        let elements = self.elements_at(address, ty)?;
        Ok(Value::Composite(ty, self.load(array, elements)?.members().into()))
    }

    pub fn store_elements(&mut self, address: u64, matrix: &Value) -> Result<()> {
        let ty = matrix.ty();
        let array = self.registry.array(self.shape(ty)?.element, self.length(ty)? as u64);
        let elements = self.elements_at(address, ty)?;
        self.store(elements, &Value::Composite(array, self.elements(matrix)?.into()))
    }

    /// A load, a store or a product.
    pub fn cooperate(&mut self, operation: Operation, lanes: &[Lane]) -> Result<Vec<Value>> {
        let Operation { op, ty, .. } = operation;
        if lanes.len() != self.holders() {
            let why =
                format!("only {} of the {} invocations of a sub-group reach this matrix", lanes.len(), self.holders());
            return Err(undefined_behaviour(why));
        }
        let all = match op {
            op::OpCooperativeMatrixLoadKHR => {
                let element = self.shape(ty)?.element;
                let addresses = self.addresses(ty, lanes, 1)?;
                addresses.into_iter().map(|address| self.load(element, address)).collect::<Result<_>>()?
            }
            op::OpCooperativeMatrixStoreKHR => {
                let addresses = self.addresses(lanes[0].operands[1].ty(), lanes, 2)?;
                addresses.into_iter().zip(self.gather(lanes, 1)?).try_for_each(|(at, it)| self.store(at, &it))?;
                return Ok(vec![Value::of_type(ty); lanes.len()]);
            }
            _ => self.multiply_add(ty, lanes)?,
        };
        let padding = Value::undefined(self.registry, self.shape(ty)?.element)?;
        let length = self.length(ty)?;
        let share = |lane: usize| {
            (0..length).map(|index| all.get(lane + index * lanes.len()).unwrap_or(&padding).clone()).collect()
        };
        Ok((0..lanes.len()).map(|lane| Value::Composite(ty, share(lane))).collect())
    }

    /// All elements of the matrix that is this operand.
    fn gather(&self, lanes: &[Lane], operand: usize) -> Result<Vec<Value>> {
        let shape = self.shape(lanes[0].operands[operand].ty())?;
        let shares = lanes.iter().map(|lane| self.elements(&lane.operands[operand])).collect::<Result<Vec<_>>>()?;
        let all = 0..(shape.rows * shape.columns) as usize;
        Ok(all.map(|index| shares[index % lanes.len()][index / lanes.len()].clone()).collect())
    }

    /// The address of each element. The stride follows the layout among the operands.
    fn addresses(&self, ty: Type, lanes: &[Lane], layout_at: usize) -> Result<Vec<u64>> {
        let agreed = |operand: usize| {
            let mut given =
                lanes.iter().map(|lane| lane.operands.get(operand).map_or(Ok(0), |it| number(it, "an operand")));
            let first = given.next().unwrap_or(Ok(0))?;
            let differs =
                || undefined_behaviour("a matrix's address and stride must be the same in the whole sub-group");
            given.all(|other| other.is_ok_and(|other| other == first)).then_some(first).ok_or_else(differs)
        };
        let Cooperative { element, rows, columns, .. } = self.shape(ty)?;
        let size = self.registry.size_of(element);
        let pointer = lanes[0].operands[0].ty();
        let counts_elements = self.is_vulkan && pointer.kind() != Kind::TypedPointer;
        let unit = if counts_elements { size } else { self.registry.size_of(self.registry.pointee(pointer)) };
        let start = agreed(0)?;
        let stride = agreed(layout_at + 1)?.wrapping_mul(unit);
        let is_by_rows = agreed(layout_at)? == u64::from(CooperativeMatrixLayout::RowMajorKHR);
        let align = align_at(16, size * u64::from(if is_by_rows { columns } else { rows }));
        if self.is_vulkan && !(start | stride).is_multiple_of(align.into()) {
            return Err(undefined_behaviour(format!(
                "this matrix's address and stride must be multiples of {align} bytes"
            )));
        }
        let [down, across] = if is_by_rows { [stride, size] } else { [size, stride] };
        let row = |row: u64| {
            (0..columns.into()).map(move |column: u64| row.wrapping_mul(down).wrapping_add(column.wrapping_mul(across)))
        };
        Ok((0..rows.into()).flat_map(row).map(|offset| start.wrapping_add(offset)).collect())
    }

    /// Floats are summed as doubles, and rounded once.
    fn multiply_add(&self, ty: Type, lanes: &[Lane]) -> Result<Vec<Value>> {
        let [a, b, c] = [0, 1, 2].map(|operand| self.gather(lanes, operand));
        let [a, b, c] = [a?, b?, c?];
        let Cooperative { element, rows, columns, .. } = self.shape(ty)?;
        let mask = lanes[0].operands.get(3).and_then(Value::known).unwrap_or(0) as u32;
        let inner = a.len() / rows.max(1) as usize;
        let columns = columns as usize;
        if b.len() != inner * columns
            || c.len() != rows as usize * columns
            || mask & Operands::SaturatingAccumulationKHR != 0
        {
            return Err(Operation::new(op::OpCooperativeMatrixMulAddKHR, ty).unknown());
        }
        let widened = |it: &Scalar<Number>, sign: u32| {
            if mask & sign != 0 { it.bits.resize_signed(64) } else { it.bits.resize(64) }
        };
        let entry = |(index, addend): (usize, &Value)| {
            let mut sum = addend.as_scalar()?.clone();
            let mut float = if element.is_float() { semantics::float_of(&sum) } else { 0.0 };
            let mut integer = widened(&sum, Operands::MatrixCSignedComponentsKHR);
            for k in 0..inner {
                let x = a[index / columns * inner + k].as_scalar()?;
                let y = b[k * columns + index % columns].as_scalar()?;
                sum.poison |= x.poison || y.poison;
                sum.undefined |= x.undefined || y.undefined;
                if element.is_float() {
                    float += semantics::float_of(x) * semantics::float_of(y);
                } else {
                    let x = widened(x, Operands::MatrixASignedComponentsKHR);
                    integer = integer.add(&x.mul(&widened(y, Operands::MatrixBSignedComponentsKHR)));
                }
            }
            let bits =
                if element.is_float() { semantics::float_bits(element, float) } else { integer.resize(element.bits()) };
            Some(Value::Scalar(Scalar { ty: element, bits, ..sum }))
        };
        let entries: Option<_> = c.iter().enumerate().map(entry).collect();
        entries.ok_or_else(|| Error::internal(self.loc, "an element of a matrix is no scalar"))
    }
}
