//! One lane of an integer operation.

use super::{Binary, Bits, Operation, Scalar};
use crate::ir::Flags;
use crate::tables::{Opcode, op};

/// The bits of a result, and whether the operation itself made it poison.
pub type Computed<B> = (B, <B as Bits>::Bool);

/// For a division, when it has undefined behaviour.
pub fn division_fails<B: Bits>(op: Opcode, operands: &[&Scalar<B>]) -> Option<B::Bool> {
    let ([a, b], op::G_UDIV | op::G_UREM | op::G_SDIV | op::G_SREM) = (operands, op) else { return None };
    let may_be_least = a.poison.clone() | a.bits.equals(&B::sign_bit(a.bits.width()));
    let overflows = may_be_least & b.bits.inverted().is_zero() & matches!(op, op::G_SDIV | op::G_SREM).into();
    Some(b.poison.clone() | b.bits.is_zero() | overflows)
}

/// `width` is that of the result.
pub fn compute<B: Bits>(operation: Operation, width: u32, operands: &[&Scalar<B>]) -> Option<Computed<B>> {
    match operands {
        [x] => unary(operation, width, &x.bits),
        [a, b] if a.bits.width() == b.bits.width() => binary(operation, width, &a.bits, &b.bits),
        [a, b, count] => Some((funnel(operation.op, &a.bits, &b.bits, &count.bits)?, false.into())),
        _ => None,
    }
}

/// Whether `flag` is set and its promise is `broken`.
fn breaks<B: Bits>(flags: Flags, flag: Flags, broken: impl FnOnce() -> B::Bool) -> B::Bool {
    if flags.contains(flag) { broken() } else { false.into() }
}

fn unary<B: Bits>(Operation { op, flags, .. }: Operation, width: u32, x: &B) -> Option<Computed<B>> {
    let own = x.width();
    let bits = match op {
        op::G_ABS => B::choose(&x.is_negative(), &x.negated(), x),
        op::G_CTPOP => (0..own).fold(x.like(0), |sum, bit| sum.add(&x.field(bit, 1).resize(own))),
        op::G_CTLZ | op::G_CTLZ_ZERO_UNDEF => zeros_before(x, (0..own).rev()),
        op::G_CTTZ | op::G_CTTZ_ZERO_UNDEF => zeros_before(x, 0..own),
        op::G_BSWAP => reversed(x, 8),
        op::G_BITREVERSE => reversed(x, 1),
        op::G_TRUNC | op::G_ZEXT | op::G_PTRTOINT | op::G_INTTOPTR | op::G_ADDRSPACE_CAST => x.resize(width),
        op::G_SEXT => x.resize_signed(width),
        _ => return None,
    };
    let poison = match op {
        op::G_CTLZ_ZERO_UNDEF | op::G_CTTZ_ZERO_UNDEF => x.is_zero(),
        op::G_ZEXT => breaks::<B>(flags, Flags::NNEG, || x.is_negative()),
        op::G_TRUNC => {
            breaks::<B>(flags, Flags::NUW, || !bits.resize(own).equals(x))
                | breaks::<B>(flags, Flags::NSW, || !bits.resize_signed(own).equals(x))
        }
        _ => false.into(),
    };
    Some((bits.resize(width), poison))
}

/// How many of the bits at `positions` come before the first that is set.
fn zeros_before<B: Bits>(x: &B, positions: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator) -> B {
    positions.enumerate().rfold(x.like(x.width().into()), |later, (count, bit)| {
        B::choose(&x.field(bit, 1).is_zero(), &later, &x.like(count as u64))
    })
}

fn reversed<B: Bits>(x: &B, unit: u32) -> B {
    let place = |index: u32| x.field(index * unit, unit).resize(x.width()).shift_left(x.width() - (index + 1) * unit);
    (0..x.width() / unit).fold(x.like(0), |all, index| all.or(&place(index)))
}

/// The result of `op` with room to spare.
fn exact<B: Bits>(op: Binary, signed: bool, a: &B, b: &B) -> B {
    let width = if matches!(op, Binary::Mul) { a.width() * 2 } else { a.width() + 1 };
    let widen = |x: &B| if signed { x.resize_signed(width) } else { x.resize(width) };
    widen(a).apply(op, &widen(b))
}

pub fn overflows<B: Bits>(op: Binary, signed: bool, a: &B, b: &B) -> B::Bool {
    let exact = exact(op, signed, a, b);
    let wrapped = a.apply(op, b);
    !exact.equals(&if signed { wrapped.resize_signed(exact.width()) } else { wrapped.resize(exact.width()) })
}

fn shift_overflows<B: Bits>(signed: bool, a: &B, count: &B) -> B::Bool {
    !a.shl(count).apply(if signed { Binary::AShr } else { Binary::LShr }, count).equals(a)
}

fn compare<B: Bits>(op: Opcode, a: &B, b: &B) -> Option<B::Bool> {
    Some(match op {
        op::G_ICMP_EQ => a.equals(b),
        op::G_ICMP_NE => !a.equals(b),
        op::G_ICMP_ULT => a.below(b),
        op::G_ICMP_ULE => !b.below(a),
        op::G_ICMP_UGT => b.below(a),
        op::G_ICMP_UGE => !a.below(b),
        op::G_ICMP_SLT => a.less(b),
        op::G_ICMP_SLE => !b.less(a),
        op::G_ICMP_SGT => b.less(a),
        op::G_ICMP_SGE => !a.less(b),
        _ => return None,
    })
}

fn binary<B: Bits>(Operation { op, flags, .. }: Operation, width: u32, a: &B, b: &B) -> Option<Computed<B>> {
    let own = a.width();
    let signed_limit = || B::choose(&a.is_negative(), &B::sign_bit(own), &B::sign_bit(own).inverted());
    let saturating = |op, signed, limit: B| B::choose(&overflows(op, signed, a, b), &limit, &a.apply(op, b));
    let three_way = |less, greater| B::from_bool(&greater).resize(width).sub(&B::from_bool(&less).resize(width));
    let bits = match op {
        op::G_ADD => a.add(b),
        op::G_SUB => a.sub(b),
        op::G_MUL => a.mul(b),
        op::G_UDIV => a.apply(Binary::UDiv, b),
        op::G_SDIV => a.apply(Binary::SDiv, b),
        op::G_UREM => a.apply(Binary::URem, b),
        op::G_SREM => a.apply(Binary::SRem, b),
        op::G_AND => a.and(b),
        op::G_OR => a.or(b),
        op::G_XOR => a.xor(b),
        op::G_SHL => a.shl(b),
        op::G_LSHR => a.lshr(b),
        op::G_ASHR => a.ashr(b),
        op::G_SMIN => B::choose(&a.less(b), a, b),
        op::G_SMAX => B::choose(&a.less(b), b, a),
        op::G_UMIN => B::choose(&a.below(b), a, b),
        op::G_UMAX => B::choose(&a.below(b), b, a),
        op::G_SMULH | op::G_UMULH => exact(Binary::Mul, op == op::G_SMULH, a, b).field(own, own),
        op::G_SADDSAT => saturating(Binary::Add, true, signed_limit()),
        op::G_SSUBSAT => saturating(Binary::Sub, true, signed_limit()),
        op::G_UADDSAT => saturating(Binary::Add, false, B::all_ones(own)),
        op::G_USUBSAT => saturating(Binary::Sub, false, a.like(0)),
        op::G_SSHLSAT => B::choose(&shift_overflows(true, a, b), &signed_limit(), &a.shl(b)),
        op::G_USHLSAT => B::choose(&shift_overflows(false, a, b), &B::all_ones(own), &a.shl(b)),
        op::G_SCMP => three_way(a.less(b), b.less(a)),
        op::G_UCMP => three_way(a.below(b), b.below(a)),
        op::G_EXPECT => a.clone(),
        _ => B::from_bool(&compare(op, a, b)?),
    };
    let wraps = |overflows: &dyn Fn(bool) -> B::Bool| {
        breaks::<B>(flags, Flags::NSW, || overflows(true)) | breaks::<B>(flags, Flags::NUW, || overflows(false))
    };
    let too_far = || !b.below(&b.like(own.into()));
    let poison = match op {
        op::G_ADD => wraps(&|signed| overflows(Binary::Add, signed, a, b)),
        op::G_SUB => wraps(&|signed| overflows(Binary::Sub, signed, a, b)),
        op::G_MUL => wraps(&|signed| overflows(Binary::Mul, signed, a, b)),
        op::G_SHL => too_far() | wraps(&|signed| shift_overflows(signed, a, b)),
        op::G_LSHR | op::G_ASHR => too_far() | breaks::<B>(flags, Flags::EXACT, || !bits.shl(b).equals(a)),
        op::G_SSHLSAT | op::G_USHLSAT => too_far(),
        op::G_UDIV => breaks::<B>(flags, Flags::EXACT, || !a.apply(Binary::URem, b).is_zero()),
        op::G_SDIV => breaks::<B>(flags, Flags::EXACT, || !a.apply(Binary::SRem, b).is_zero()),
        op::G_OR => breaks::<B>(flags, Flags::DISJOINT, || !a.and(b).is_zero()),
        _ => false.into(),
    };
    Some((bits, poison))
}

fn funnel<B: Bits>(op: Opcode, high: &B, low: &B, count: &B) -> Option<B> {
    let width = high.width();
    let both = high.resize(width * 2).shift_left(width).or(&low.resize(width * 2));
    let count = count.apply(Binary::URem, &count.like(width.into())).resize(width * 2);
    match op {
        op::G_FSHL => Some(both.shl(&count).field(width, width)),
        op::G_FSHR => Some(both.lshr(&count).resize(width)),
        _ => None,
    }
}
