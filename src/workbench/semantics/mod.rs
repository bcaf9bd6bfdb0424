//! What each opcode computes, at any width and with poison.
//!
//! The definitions are written once, over [`Bits`]: the interpreter runs them on numbers and the prover on formulas.
//! They share no code with the compiler's constant folder, so that each checks the other. `td/meanings` states SPIR-V's
//! instructions in terms of the generic ones.

mod arithmetic;
mod bits;
mod composite;
mod float;
mod integer;
mod matrix;
mod meaning;
mod number;
mod rounding;
mod value;

use smallvec::SmallVec;

pub use self::bits::{Binary, Bits};
pub use self::integer::Computed;
pub use self::number::Number;
pub use self::value::{Scalar, Value};
#[cfg(feature = "prove")]
pub use self::{
    float::Float,
    meaning::{apply as apply_meaning, holds},
    rounding::{decode, encode},
};
use crate::base::{Error, Loc, Result};
use crate::ir::{Flags, Registry, Type};
use crate::tables::{Opcode, Rules, Traits, op};

/// The number that a float is.
pub fn float_of(scalar: &Scalar<Number>) -> f64 {
    rounding::decode(scalar.ty, &scalar.bits)
}

/// The bits of the `ty` that is nearest to `value`.
pub fn float_bits(ty: Type, value: f64) -> Number {
    rounding::encode(ty, value, 0, Flags::empty())
}

/// An instruction without its operands.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Opcode,
    pub flags: Flags,
    /// Of the result.
    pub ty: Type,
}

impl Operation {
    pub fn new(op: Opcode, ty: Type) -> Operation {
        Operation { op, flags: Flags::empty(), ty }
    }

    pub fn unknown(self) -> Error {
        Error::unsupported(Loc::UNKNOWN, format!("{} is not modelled", self.op))
    }
}

/// Whoever runs instructions.
pub trait Machine<'a> {
    type Bits: Bits;

    fn registry(&self) -> &'a Registry;

    /// They hold the meanings.
    fn rules(&self) -> &'a Rules;

    /// Some instructions promise less under Vulkan.
    fn is_vulkan(&self) -> bool;

    /// The program has undefined behaviour if `condition` holds.
    fn undefined_if(&mut self, condition: <Self::Bits as Bits>::Bool, why: &str) -> Result<()>;

    /// One lane of a float operation that rounds, on operands that are not all known.
    fn rounded(&mut self, _: Operation, _: &[&Scalar<Self::Bits>]) -> Option<Computed<Self::Bits>> {
        None
    }

    /// Runs an instruction that is no function of its operands.
    fn effect(&mut self, operation: Operation, operands: &[Value<Self::Bits>]) -> Result<Value<Self::Bits>>;
}

/// The result of an instruction. Literals among the `operands` are `i32` values.
pub fn compute<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    operation: Operation,
    operands: &[Value<B>],
) -> Result<Value<B>> {
    if let Some(rule) = meaning::find(machine.rules(), operation, operands, machine.is_vulkan()) {
        return meaning::apply(machine, rule, operation, operands);
    }
    if let Some(value) = matrix::compute(machine, operation, operands)? {
        return Ok(value);
    }
    if let Some(value) = composite::compute(machine, operation, operands)? {
        return Ok(value);
    }
    if !operation.op.has(Traits::Elementwise) || !operation.op.has(Traits::Pure) {
        return machine.effect(operation, operands);
    }
    let on_lane = Operation { ty: operation.ty.scalar(), ..operation };
    Value::from_lanes(operation.ty, |lane| {
        let scalars: Option<SmallVec<[_; 3]>> = operands.iter().map(|operand| operand.lane(lane)).collect();
        compute_lane(machine, on_lane, &scalars.ok_or_else(|| operation.unknown())?)
    })
}

fn compute_lane<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    operation: Operation,
    operands: &[&Scalar<B>],
) -> Result<Scalar<B>> {
    let on_floats = operation.ty.is_float() || operands.iter().any(|operand| operand.ty.is_float());
    let computed = if on_floats {
        float::compute(machine, operation, operands)
    } else {
        if let Some(fails) = integer::division_fails(operation.op, operands) {
            machine.undefined_if(fails, "a division by zero, by poison, or with overflow")?;
        }
        let width = machine.registry().scalar_bits(operation.ty);
        integer::compute(operation, width, operands)
    };
    let (bits, poison) = computed.ok_or_else(|| operation.unknown())?;
    // Masking is how bit fields are written into fresh memory.
    let undefined = match operation.op {
        op::G_AND | op::G_OR => operands.iter().all(|operand| operand.undefined),
        _ => operands.iter().any(|operand| operand.undefined),
    };
    let poison = operands.iter().fold(poison, |poison, operand| poison | operand.poison.clone());
    Ok(Scalar { ty: operation.ty, bits, poison, undefined })
}
