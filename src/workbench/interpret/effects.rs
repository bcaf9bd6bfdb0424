//! The instructions that touch memory.

use super::machine::{Interpreter, Value, not_poison, undefined_behaviour};
use super::memory::{Owner, State};
use crate::base::Result;
use crate::ir::{Registry, Type};
use crate::tables::{Opcode, grammar, op};
use crate::workbench::semantics::{self, Bits, Machine, Number, Operation, Scalar};

fn is_hint(op: Opcode) -> bool {
    grammar::instruction(op.index()).is_some_and(|instruction| instruction.set.is_non_semantic())
        || matches!(
            op,
            op::G_FENCE
                | op::G_LIFETIME_START
                | op::G_LIFETIME_END
                | op::G_LOOP_HINT
                | op::G_BRANCH_HINT
                | op::G_DEBUG_VALUE
                | op::G_DEBUG_DECLARE
                | op::G_CONVERGENCE_ENTRY
                | op::G_CONVERGENCE_ANCHOR
                | op::G_CONVERGENCE_LOOP
                | op::G_CONVERGED
                | op::OpNop
                | op::OpLifetimeStart
                | op::OpLifetimeStop
                | op::OpLoopMerge
                | op::OpSelectionMerge
                | op::OpLoopControlINTEL
                | op::CL_prefetch
        )
}

fn number(value: &Value, role: &str) -> Result<u64> {
    Ok(not_poison(value, role)?.saturated())
}

fn aligned(pointer: &Value, align: &Value) -> Result<u64> {
    let address = number(pointer, "an address")?;
    let align = align.known().unwrap_or(1).max(1);
    match address % align {
        0 => Ok(address),
        _ => Err(undefined_behaviour(format!("an address is not aligned to {align} bytes, as the access promises"))),
    }
}

/// The address in a lane of `pointers`, if `mask` chooses that lane.
fn chosen(pointers: &Value, mask: &Value, lane: usize) -> Result<Option<u64>> {
    let of = |value: &Value, role| number(value.members().get(lane).unwrap_or(value), role);
    (of(mask, "a mask")? != 0).then(|| of(pointers, "an address")).transpose()
}

fn state_of(scalar: &Scalar<Number>) -> State {
    match (scalar.poison, scalar.undefined) {
        (true, _) => State::Poison,
        (_, true) => State::Undefined,
        _ => State::Defined,
    }
}

impl<'a> Machine<'a> for Interpreter<'a> {
    type Bits = Number;

    fn registry(&self) -> &'a Registry {
        self.registry
    }

    fn rules(&self) -> &'a crate::tables::Rules {
        self.rules
    }

    fn is_vulkan(&self) -> bool {
        self.is_vulkan
    }

    fn undefined_if(&mut self, condition: bool, why: &str) -> Result<()> {
        if condition { Err(undefined_behaviour(why)) } else { Ok(()) }
    }

    fn effect(&mut self, operation: Operation, operands: &[Value]) -> Result<Value> {
        let registry = self.registry;
        let Operation { op, ty, .. } = operation;
        match (op, operands) {
            // The handle of a buffer is its address.
            (op::G_LOAD, [pointer, _]) if registry.buffer_contents(ty).is_some() => {
                return Ok(self.pointer(ty, number(pointer, "an address")?));
            }
            (op::G_RESOURCE_POINTER, [buffer, index]) if let Some(contents) = registry.buffer_contents(buffer.ty()) => {
                let offset = registry.offset_of(contents, number(index, "an index")?);
                return Ok(self.pointer(ty, number(buffer, "a buffer")?.wrapping_add(offset)));
            }
            (op::G_RESOURCE_BASE, [buffer]) => return Ok(self.pointer(ty, number(buffer, "a buffer")?)),
            (op::G_RESOURCE_LENGTH, [buffer]) if let Some(contents) = registry.buffer_contents(buffer.ty()) => {
                let length = self.memory.bytes_from(number(buffer, "a buffer")?) / registry.stride_of(contents).max(1);
                return Ok(Value::new(ty, Number::constant(ty.bits(), length)));
            }
            (op::G_LOAD, [pointer, align]) => return self.load(ty, aligned(pointer, align)?),
            (op::G_STORE, [pointer, value, align]) => self.store(aligned(pointer, align)?, value)?,
            (op::G_LOAD_IF, [pointers, mask, otherwise]) => {
                return Value::from_lanes(ty, |lane| {
                    let value =
                        chosen(pointers, mask, lane)?.map(|address| self.load(ty.scalar(), address)).transpose()?;
                    value.as_ref().unwrap_or(otherwise).lane(lane).cloned().ok_or_else(|| operation.unknown())
                });
            }
            (op::G_STORE_IF, [pointers, mask, value]) => {
                for (lane, scalar) in value.scalars().into_iter().enumerate() {
                    let address = chosen(pointers, mask, lane)?;
                    address.into_iter().try_for_each(|address| self.store(address, &Value::Scalar(scalar.clone())))?;
                }
            }
            (op::G_ALLOCA, [element, _, count @ ..]) => return self.variable(ty, element.ty(), count.first()),
            (op::OpVariableLengthArrayINTEL, [count]) => return self.variable(ty, registry.pointee(ty), Some(count)),
            (op::OpVariable, [_, initial @ ..]) => {
                let pointer = self.variable(ty, registry.pointee(ty), None)?;
                initial.iter().try_for_each(|value| self.store(number(&pointer, "an address")?, value))?;
                return Ok(pointer);
            }
            (op::OpAccessChain | op::OpInBoundsAccessChain, [base, path @ ..]) => {
                return self.access_chain(ty, base, &Value::literal(0), path);
            }
            (op::OpPtrAccessChain | op::OpInBoundsPtrAccessChain, [base, step, path @ ..]) => {
                return self.access_chain(ty, base, step, path);
            }
            (op::G_RESOURCE_LENGTH | op::OpArrayLength, [pointer, ..]) => {
                let (start, contents) = self.buffer_at(pointer).ok_or_else(|| operation.unknown())?;
                let (offset, array) = registry.tail(contents);
                let length = self.memory.bytes_from(start).saturating_sub(offset) / registry.stride_of(array).max(1);
                return Ok(Value::new(ty, Number::constant(ty.bits(), length)));
            }
            (op::G_MEMCPY | op::G_MEMMOVE, [to, from, size, to_align, from_align]) => match number(size, "a size")? {
                0 => {}
                size => {
                    let to = aligned(to, to_align)?;
                    let from = aligned(from, from_align)?;
                    self.undefined_if(op == op::G_MEMCPY && to != from && to.abs_diff(from) < size, "a copy overlaps")?;
                    self.copy(to, from, size)?;
                }
            },
            (op::OpCopyMemory, [to, from, ..]) => {
                let size = registry.store_size_of(registry.pointee(to.ty()));
                self.copy(number(to, "an address")?, number(from, "an address")?, size)?;
            }
            (op::G_MEMSET, [to, Value::Scalar(byte), size, align]) => {
                let size = number(size, "a size")?;
                let state = state_of(byte);
                let to = if size == 0 { 0 } else { aligned(to, align)? };
                let (bytes, states) = self.memory.open(to, size, (state != State::Defined).then_some(self.loc))?;
                bytes.fill(byte.bits.saturated() as u8);
                states.fill(state);
            }
            (op::G_BUILTIN, [builtin]) => return self.builtin(number(builtin, "a builtin")? as u32, ty),
            (op::OpUndef, []) => return Value::undefined(registry, ty),
            (op::G_ASSUME, [holds]) => {
                self.undefined_if(number(holds, "an assumption")? == 0, "an assumption is false")?
            }
            (op::CL_printf, [format, values @ ..]) => {
                self.printf(format, values)?;
                return Ok(Value::new(ty, Number::constant(ty.bits(), 0)));
            }
            _ if is_hint(op) => {}
            _ => return self.on_image(operation, operands)?.ok_or_else(|| operation.unknown()),
        }
        Ok(Value::of_type(ty))
    }
}

impl Interpreter<'_> {
    fn variable(&mut self, ty: Type, element: Type, count: Option<&Value>) -> Result<Value> {
        let count = count.map_or(Ok(1), |count| number(count, "a count"))?;
        let size = self.size_of(element)?.saturating_mul(count);
        let address = self.memory.allocate(Owner::Variable, size)?;
        self.current.frames.last_mut().into_iter().for_each(|frame| frame.variables.push(address));
        Ok(self.pointer(ty, address))
    }

    /// A logical pointer may not leave its array, even for other bytes of the same variable.
    fn access_chain(&mut self, ty: Type, base: &Value, step: &Value, path: &[Value]) -> Result<Value> {
        let pointee = self.registry.pointee(base.ty());
        if let (Some(element), [index]) = (self.registry.cooperative_element(pointee), path) {
            let elements = self.elements_at(number(base, "an address")?, pointee)?;
            let offset = number(index, "an index")?.wrapping_mul(self.registry.size_of(element));
            return Ok(self.pointer(ty, elements.wrapping_add(offset)));
        }
        let mut inner = pointee;
        let mut strays = false;
        for index in path.iter().map(|index| index.known().unwrap_or(0)) {
            strays |= (1..=index).contains(&self.registry.member_count(inner));
            inner = self.registry.member(inner, index).unwrap_or(Type::VOID);
        }
        let operands = [&[base.clone(), Value::of_type(pointee), step.clone()], path].concat();
        Ok(semantics::compute(self, Operation::new(op::G_GEP, ty), &operands)?.poisoned_if(&(strays && self.is_vulkan)))
    }

    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Result<()> {
        let (bytes, states) = self.memory.read(from, size).map(|(bytes, states)| (bytes.to_vec(), states.to_vec()))?;
        let blame = states.iter().any(|&state| state != State::Defined).then_some(self.loc);
        let target = self.memory.open(to, size, blame)?;
        target.0.copy_from_slice(&bytes);
        target.1.copy_from_slice(&states);
        Ok(())
    }

    /// The lanes of a vector lie bit to bit, where the elements of an array are padded.
    fn offset_in(&self, ty: Type, index: u64) -> u64 {
        if ty.is_vector() {
            index * self.registry.store_size_of(ty.scalar())
        } else {
            self.registry.offset_of(ty, index)
        }
    }

    /// The integer that stands in memory for a vector whose lanes are no whole bytes.
    fn packed(&self, ty: Type) -> Option<Type> {
        (ty.is_vector() && !ty.bits().is_multiple_of(8)).then(|| Type::int(ty.bits() * ty.lanes()))
    }

    pub fn load(&mut self, ty: Type, address: u64) -> Result<Value> {
        let registry = self.registry;
        if let Some(packed) = self.packed(ty) {
            let bits = self.load(packed, address)?;
            return semantics::compute(self, Operation::new(op::G_BITCAST, ty), &[bits]);
        } else if self.is_cooperative(ty) {
            return self.load_elements(ty, address);
        } else if ty.is_vector() || ty.is_aggregate() {
            let load = |index, member| self.load(member, address.wrapping_add(self.offset_in(ty, index)));
            return Value::from_members(registry, ty, load);
        }
        let (bytes, states) = self.memory.read(address, registry.store_size_of(ty))?;
        let width = if ty.is_numeric() { ty.bits() } else { registry.pointer_bits() };
        let poison = states.contains(&State::Poison);
        let undefined = !states.contains(&State::Defined);
        Ok(Value::Scalar(Scalar { ty, bits: Number::from_bytes(width, bytes), poison, undefined }))
    }

    pub fn store(&mut self, address: u64, value: &Value) -> Result<()> {
        let ty = value.ty();
        if let Some(packed) = self.packed(ty) {
            let bits = semantics::compute(self, Operation::new(op::G_BITCAST, packed), std::slice::from_ref(value))?;
            return self.store(address, &bits);
        } else if self.is_cooperative(ty) {
            return self.store_elements(address, value);
        }
        let Value::Scalar(scalar) = value else {
            let mut members = value.members().iter().zip(0..);
            return members.try_for_each(|(it, index)| self.store(address.wrapping_add(self.offset_in(ty, index)), it));
        };
        let size = self.registry.store_size_of(ty);
        let state = state_of(scalar);
        let (bytes, states) = self.memory.open(address, size, (state != State::Defined).then_some(self.loc))?;
        scalar.bits.write_to(bytes);
        states.fill(state);
        Ok(())
    }
}
