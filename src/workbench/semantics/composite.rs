//! Operations on whole vectors and aggregates.

use super::rounding::{decode, encode};
use super::{Binary, Bits, Machine, Operation, Scalar, Value, integer};
use crate::base::Result;
use crate::ir::{Flags, Registry, Type};
use crate::tables::{Opcode, op};

/// `None` for the other operations.
pub fn compute<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    operation: Operation,
    operands: &[Value<B>],
) -> Result<Option<Value<B>>> {
    let registry = machine.registry();
    let Operation { op, ty, .. } = operation;
    let value = match (op, operands) {
        (op::G_COPY | op::G_NONUNIFORM, [Value::Scalar(x)]) => Some(Value::Scalar(Scalar { ty, ..x.clone() })),
        (op::G_COPY, [x]) => Some(Value::Composite(ty, x.members().into())),
        (op::G_FREEZE, [x]) => {
            Some(x.map(&|x| Scalar::new(x.ty, B::choose(&x.poison, &B::arbitrary(x.bits.width()), &x.bits))))
        }
        (op::G_SELECT, [condition, a, b]) => select(condition, a, b),
        (op::G_BITCAST, [x]) => Some(bitcast(registry, ty, x)?),
        (op::G_CONSTRUCT, parts) if ty.is_vector() => {
            Some(Value::Composite(ty, parts.iter().flat_map(Value::scalars).cloned().map(Value::Scalar).collect()))
        }
        (op::G_CONSTRUCT, members) => Some(Value::Composite(ty, members.into())),
        (op::G_EXTRACT, [composite, path @ ..]) => path.iter().try_fold(composite, member).cloned(),
        (op::G_INSERT, [composite, value, path @ ..]) => inserted(composite, value, path),
        (op::G_EXTRACT_DYNAMIC, [vector, Value::Scalar(index)]) => {
            let mut lanes = vector.members().iter().zip(0..);
            let outside = Value::poison(registry, ty)?;
            lanes.try_fold(outside, |other, (lane, number)| select(&is_lane(index, number), lane, &other))
        }
        (op::G_INSERT_DYNAMIC, [vector, value, Value::Scalar(index)]) => {
            let lanes = vector.members().iter().zip(0..).map(|(lane, at)| select(&is_lane(index, at), value, lane));
            let wide = index.bits.resize(index.bits.width().max(32));
            let outside = !wide.below(&wide.like(ty.lanes().into()));
            lanes.collect::<Option<_>>().map(|lanes| Value::Composite(ty, lanes).poisoned_if(&outside))
        }
        (op::G_SHUFFLE, [a, b, mask @ ..]) => {
            let lane = |index: &Value<B>| {
                let found = index.known().and_then(|index| a.members().iter().chain(b.members()).nth(index as usize));
                found.map_or_else(|| Value::undefined(registry, ty.scalar()), |lane| Ok(lane.clone()))
            };
            Some(Value::Composite(ty, mask.iter().map(lane).collect::<Result<_>>()?))
        }
        (op::G_LANE_NUMBERS, []) => {
            Some(Value::from_lanes(ty, |lane| Ok(Scalar::new(ty.scalar(), B::constant(ty.bits(), lane as u64))))?)
        }
        (op::G_PERMUTE, [vector, indices]) => {
            let lane = |index: &Value<B>| {
                let index = index.as_scalar()?;
                let mut lanes = vector.members().iter().zip(0..);
                lanes.try_fold(vector.members().last()?.clone(), |other, (it, at)| {
                    select(&is_lane(index, at), it, &other)
                })
            };
            indices.members().iter().map(lane).collect::<Option<_>>().map(|lanes| Value::Composite(ty, lanes))
        }
        (op::CL_shuffle | op::CL_shuffle2, [sources @ .., mask]) => {
            let lanes: Vec<_> = sources.iter().flat_map(Value::members).collect();
            let lane = |index: &Value<B>| Some(lanes[(index.known()? as usize).checked_rem(lanes.len())?].clone());
            mask.members().iter().map(lane).collect::<Option<_>>().map(|lanes| Value::Composite(ty, lanes))
        }
        (op::G_GEP, [base, element, indices @ ..]) => Some(Value::from_lanes(ty, |lane| {
            address(registry, ty.scalar(), base, element.ty(), indices, lane).ok_or_else(|| operation.unknown())
        })?),
        (op::G_FFREXP, [x]) => split_exponent(registry, ty, x),
        (op::G_SADDO | op::G_UADDO, [a, b]) => with_overflow(Binary::Add, op == op::G_SADDO, ty, a, b),
        (op::G_SSUBO | op::G_USUBO, [a, b]) => with_overflow(Binary::Sub, op == op::G_SSUBO, ty, a, b),
        (op::G_SMULO | op::G_UMULO, [a, b]) => with_overflow(Binary::Mul, op == op::G_SMULO, ty, a, b),
        (_, [start @ .., vector]) if let Some(op) = reduction_step(op) => {
            let mut lanes = start.iter().chain(vector.members()).cloned();
            let first = lanes.next().ok_or_else(|| operation.unknown())?;
            Some(
                lanes.try_fold(first, |all, lane| {
                    super::compute(machine, Operation { op, ..operation }, &[all, lane])
                })?,
            )
        }
        _ => return Ok(None),
    };
    value.map(Some).ok_or_else(|| operation.unknown())
}

fn member<'v, B: Bits>(composite: &'v Value<B>, index: &Value<B>) -> Option<&'v Value<B>> {
    composite.members().get(usize::try_from(index.known()?).ok()?)
}

fn inserted<B: Bits>(composite: &Value<B>, value: &Value<B>, path: &[Value<B>]) -> Option<Value<B>> {
    let Some((index, rest)) = path.split_first() else { return Some(value.clone()) };
    let changed = inserted(member(composite, index)?, value, rest)?;
    let mut members = composite.members().to_vec();
    members[index.known()? as usize] = changed;
    Some(Value::Composite(composite.ty(), members.into()))
}

fn is_lane<B: Bits>(index: &Scalar<B>, number: u64) -> Value<B> {
    let wide = index.bits.resize(index.bits.width().max(32));
    Value::Scalar(Scalar { ty: Type::BOOL, bits: B::from_bool(&wide.equals(&wide.like(number))), ..index.clone() })
}

fn select<B: Bits>(condition: &Value<B>, a: &Value<B>, b: &Value<B>) -> Option<Value<B>> {
    let (Value::Scalar(test), Value::Scalar(a), Value::Scalar(b)) = (condition, a, b) else {
        let pairs = a.members().iter().zip(b.members()).enumerate();
        let members = pairs.map(|(index, (a, b))| select(condition.members().get(index).unwrap_or(condition), a, b));
        return a.as_scalar().is_none().then_some(Value::Composite(a.ty(), members.collect::<Option<_>>()?));
    };
    let holds = !test.bits.is_zero();
    let poison = test.poison.clone() | (holds.clone() & a.poison.clone()) | (!holds.clone() & b.poison.clone());
    let chosen = test.bits.known().map(|test| if test.is_zero() { b } else { a });
    let undefined = chosen.is_some_and(|chosen| chosen.undefined);
    Some(Value::Scalar(Scalar { ty: a.ty, bits: B::choose(&holds, &a.bits, &b.bits), poison, undefined }))
}

/// Lane 0 has the lowest bits.
fn bitcast<B: Bits>(registry: &Registry, ty: Type, x: &Value<B>) -> Result<Value<B>> {
    let parts = x.scalars();
    let width = registry.scalar_bits(ty);
    let part_width = parts.first().map_or(0, |part| part.bits.width());
    if width == 0 || part_width * parts.len() as u32 != width * ty.lanes() {
        return Err(Operation::new(op::G_BITCAST, ty).unknown());
    }
    Value::from_lanes(ty, |lane| {
        let start = lane as u32 * width;
        let mut made = Scalar { undefined: true, ..Scalar::new(ty.scalar(), B::constant(width, 0)) };
        for index in start / part_width..(start + width).div_ceil(part_width) {
            let part = parts[index as usize];
            let part_start = index * part_width;
            let piece = part.bits.field(start.saturating_sub(part_start), width);
            made.bits = made.bits.or(&piece.shift_left(part_start.saturating_sub(start)));
            made.poison = made.poison | part.poison.clone();
            made.undefined &= part.undefined;
        }
        Ok(made)
    })
}

fn address<B: Bits>(
    registry: &Registry,
    ty: Type,
    base: &Value<B>,
    mut element: Type,
    indices: &[Value<B>],
    lane: usize,
) -> Option<Scalar<B>> {
    let mut address = Scalar { ty, ..base.lane(lane)?.clone() };
    for (depth, index) in indices.iter().enumerate() {
        let index = index.lane(lane)?;
        let steps = |stride| index.bits.resize_signed(address.bits.width()).mul(&address.bits.like(stride));
        let (offset, inner) = match registry.struct_type(element) {
            _ if depth == 0 => (steps(registry.size_of(element)), element),
            Some(_) => {
                let field = index.bits.known()?.saturated();
                (address.bits.like(registry.offset_of(element, field)), registry.member(element, field)?)
            }
            None => (steps(registry.stride_of(element)), registry.member(element, 0)?),
        };
        element = inner;
        address.bits = address.bits.add(&offset);
        address.poison = address.poison | index.poison.clone();
        address.undefined |= index.undefined;
    }
    Some(address)
}

/// A struct of two scalars or vectors, from the two results of each lane.
fn pair<B: Bits>(ty: Type, shape: Type, lane: impl Fn(usize) -> Option<[Scalar<B>; 2]>) -> Option<Value<B>> {
    let lanes: Vec<_> = (0..shape.lanes() as usize).map(lane).collect::<Option<_>>()?;
    let half =
        |half: usize| Value::from_lanes(lanes[0][half].ty.like(shape), |lane| Ok(lanes[lane][half].clone())).ok();
    Some(Value::Composite(ty, [half(0)?, half(1)?].into()))
}

fn with_overflow<B: Bits>(op: Binary, signed: bool, ty: Type, a: &Value<B>, b: &Value<B>) -> Option<Value<B>> {
    pair(ty, a.ty(), |lane| {
        let a = a.lane(lane)?;
        let b = b.lane(lane)?;
        let poison = a.poison.clone() | b.poison.clone();
        let undefined = a.undefined || b.undefined;
        let result = Scalar { ty: a.ty, bits: a.bits.apply(op, &b.bits), poison, undefined };
        let bits = B::from_bool(&integer::overflows(op, signed, &a.bits, &b.bits));
        Some([result.clone(), Scalar { ty: Type::BOOL, bits, ..result }])
    })
}

fn split_exponent<B: Bits>(registry: &Registry, ty: Type, x: &Value<B>) -> Option<Value<B>> {
    let exponent_type = registry.member(ty, 1)?.scalar();
    pair(ty, x.ty(), |lane| {
        let x = x.lane(lane).filter(|x| x.ty.is_float())?;
        let (fraction, exponent) = libm::frexp(decode(x.ty, x.bits.known()?));
        let bits = B::constant(32, exponent as u64).resize_signed(exponent_type.bits());
        let fraction = Scalar { bits: encode(x.ty, fraction, 0, Flags::empty()).into(), ..x.clone() };
        Some([fraction, Scalar { ty: exponent_type, bits, ..x.clone() }])
    })
}

/// The operation that a reduction folds its lanes with.
fn reduction_step(reduction: Opcode) -> Option<Opcode> {
    #[rustfmt::skip]
    const STEPS: [(Opcode, Opcode); 15] = [
        (op::G_VECREDUCE_ADD, op::G_ADD), (op::G_VECREDUCE_MUL, op::G_MUL), (op::G_VECREDUCE_AND, op::G_AND),
        (op::G_VECREDUCE_OR, op::G_OR), (op::G_VECREDUCE_XOR, op::G_XOR), (op::G_VECREDUCE_SMIN, op::G_SMIN),
        (op::G_VECREDUCE_SMAX, op::G_SMAX), (op::G_VECREDUCE_UMIN, op::G_UMIN), (op::G_VECREDUCE_UMAX, op::G_UMAX),
        (op::G_VECREDUCE_FADD, op::G_FADD), (op::G_VECREDUCE_FMUL, op::G_FMUL),
        (op::G_VECREDUCE_FMINNUM, op::G_FMINNUM), (op::G_VECREDUCE_FMAXNUM, op::G_FMAXNUM),
        (op::G_VECREDUCE_FMINIMUM, op::G_FMINIMUM), (op::G_VECREDUCE_FMAXIMUM, op::G_FMAXIMUM),
    ];
    STEPS.iter().find(|&&(op, _)| op == reduction).map(|&(_, step)| step)
}
