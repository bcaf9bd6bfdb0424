//! The values of registers.

use std::rc::Rc;

use super::{Bits, Number};
use crate::base::{Const, Error, Loc, Result};
use crate::ir::{ConstData, Registry, Type};

/// The most bytes that one register may hold.
const MAX_VALUE_BYTES: u64 = 1 << 20;

/// A number, a pointer or a handle, by its bits.
#[derive(Clone)]
pub struct Scalar<B: Bits> {
    pub ty: Type,
    pub bits: B,
    /// It comes from an operation that broke a promise, and spoils all that is computed from it.
    pub poison: B::Bool,
    /// It comes from `undef` or from fresh memory. Its bits are arbitrary, so masking can mend it.
    pub undefined: bool,
}

impl<B: Bits> Scalar<B> {
    pub fn new(ty: Type, bits: B) -> Scalar<B> {
        Scalar { ty, bits, poison: false.into(), undefined: false }
    }
}

#[derive(Clone)]
pub enum Value<B: Bits> {
    Scalar(Scalar<B>),
    /// A vector or an aggregate. With no members, it also stands for a type operand and for void.
    Composite(Type, Rc<[Value<B>]>),
}

impl<B: Bits> Value<B> {
    pub fn new(ty: Type, bits: B) -> Value<B> {
        Value::Scalar(Scalar::new(ty, bits))
    }

    pub fn of_type(ty: Type) -> Value<B> {
        Value::Composite(ty, Rc::new([]))
    }

    pub fn literal(word: u32) -> Value<B> {
        Value::new(Type::I32, B::constant(32, word.into()))
    }

    /// `bits` in every lane of `ty`.
    pub fn splat(ty: Type, bits: B) -> Value<B> {
        let lane = Value::new(ty.scalar(), bits);
        if ty.is_vector() { Value::Composite(ty, vec![lane; ty.lanes() as usize].into()) } else { lane }
    }

    /// A scalar or a vector.
    pub fn from_lanes(ty: Type, mut lane: impl FnMut(usize) -> Result<Scalar<B>>) -> Result<Value<B>> {
        if !ty.is_vector() {
            return lane(0).map(Value::Scalar);
        }
        let lanes = (0..ty.lanes() as usize).map(|index| lane(index).map(Value::Scalar));
        Ok(Value::Composite(ty, lanes.collect::<Result<_>>()?))
    }

    /// A vector or an aggregate.
    pub fn from_members(
        registry: &Registry,
        ty: Type,
        mut member: impl FnMut(u64, Type) -> Result<Value<B>>,
    ) -> Result<Value<B>> {
        let count = registry.member_count(ty);
        if registry.size_of(ty).max(count) > MAX_VALUE_BYTES {
            return Err(Error::limit(Loc::UNKNOWN, format!("a value to interpret has over {MAX_VALUE_BYTES} bytes")));
        }
        let members = (0..count).map(|index| member(index, registry.member(ty, index).unwrap_or(Type::VOID)));
        Ok(Value::Composite(ty, members.collect::<Result<_>>()?))
    }

    /// A value of any type, with each scalar made from its type and its width.
    pub fn filled(registry: &Registry, ty: Type, scalar: &impl Fn(Type, u32) -> Scalar<B>) -> Result<Value<B>> {
        if ty.is_vector() || ty.is_aggregate() {
            return Value::from_members(registry, ty, |_, member| Value::filled(registry, member, scalar));
        }
        let width = if ty.is_numeric() { ty.bits() } else { registry.pointer_bits() };
        Ok(Value::Scalar(scalar(ty, width)))
    }

    pub fn undefined(registry: &Registry, ty: Type) -> Result<Value<B>> {
        Value::filled(registry, ty, &|ty, width| Scalar { undefined: true, ..Scalar::new(ty, B::arbitrary(width)) })
    }

    pub fn poison(registry: &Registry, ty: Type) -> Result<Value<B>> {
        Ok(Value::undefined(registry, ty)?.poisoned_if(&true.into()))
    }

    /// The value of a constant. `other` gives those that depend on where things are or on how they are run.
    pub fn constant(
        registry: &Registry,
        constant: Const,
        other: &mut impl FnMut(Const) -> Result<Value<B>>,
    ) -> Result<Value<B>> {
        let ty = registry.const_type(constant);
        match registry.const_data(constant) {
            &ConstData::Bits(bits) => Ok(Value::new(ty, B::constant(registry.scalar_bits(ty), bits))),
            ConstData::Wide(words) => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                Ok(Value::new(ty, Number::from_bytes(ty.bits(), &bytes).into()))
            }
            ConstData::Null => Value::filled(registry, ty, &|ty, width| Scalar::new(ty, B::constant(width, 0))),
            ConstData::Undef => Value::undefined(registry, ty),
            ConstData::Composite(members) => {
                Value::from_members(registry, ty, |index, _| Value::constant(registry, members[index as usize], other))
            }
            _ => other(constant),
        }
    }

    pub fn ty(&self) -> Type {
        match *self {
            Value::Scalar(Scalar { ty, .. }) | Value::Composite(ty, _) => ty,
        }
    }

    pub fn members(&self) -> &[Value<B>] {
        match self {
            Value::Scalar(_) => &[],
            Value::Composite(_, members) => members,
        }
    }

    pub fn as_scalar(&self) -> Option<&Scalar<B>> {
        match self {
            Value::Scalar(scalar) => Some(scalar),
            Value::Composite(..) => None,
        }
    }

    /// A lane of a vector. A scalar stands for every lane.
    pub fn lane(&self, index: usize) -> Option<&Scalar<B>> {
        self.as_scalar().or_else(|| self.members().get(index)?.as_scalar())
    }

    /// The number in a literal or a constant.
    pub fn known(&self) -> Option<u64> {
        Some(self.as_scalar()?.bits.known()?.saturated())
    }

    /// Every scalar in it, in order.
    pub fn scalars(&self) -> Vec<&Scalar<B>> {
        match self {
            Value::Scalar(scalar) => vec![scalar],
            Value::Composite(_, members) => members.iter().flat_map(Value::scalars).collect(),
        }
    }

    pub fn map(&self, change: &impl Fn(&Scalar<B>) -> Scalar<B>) -> Value<B> {
        match self {
            Value::Scalar(scalar) => Value::Scalar(change(scalar)),
            Value::Composite(ty, members) => Value::Composite(*ty, members.iter().map(|it| it.map(change)).collect()),
        }
    }

    pub fn poisoned_if(&self, condition: &B::Bool) -> Value<B> {
        self.map(&|scalar| Scalar { poison: scalar.poison.clone() | condition.clone(), ..scalar.clone() })
    }
}
