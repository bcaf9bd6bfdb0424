//! One lane of a float operation. Those that never round are defined on the bits.

use super::integer::Computed;
use super::{Bits, Machine, Operation, Scalar, arithmetic};
use crate::ir::{Flags, Type};
use crate::tables::{Opcode, op};

/// Bits, read as an IEEE float.
pub struct Float<'a, B> {
    bits: &'a B,
    fraction_bits: u32,
}

impl<'a, B: Bits> Float<'a, B> {
    pub fn new(ty: Type, bits: &'a B) -> Float<'a, B> {
        Float { bits, fraction_bits: ty.mantissa_bits() }
    }

    fn sign_bit(&self) -> B {
        B::sign_bit(self.bits.width())
    }

    fn magnitude(&self) -> B {
        self.bits.and(&self.sign_bit().inverted())
    }

    fn least_normal(&self) -> B {
        self.bits.like(1 << self.fraction_bits)
    }

    fn infinity(&self) -> B {
        self.sign_bit().sub(&self.least_normal())
    }

    fn quiet_bit(&self) -> B {
        self.bits.like(1 << (self.fraction_bits - 1))
    }

    pub fn is_nan(&self) -> B::Bool {
        self.infinity().below(&self.magnitude())
    }

    /// The quiet NaN with its sign and its fraction.
    pub fn as_nan(&self) -> B {
        self.bits.or(&self.infinity()).or(&self.quiet_bit())
    }

    pub fn is_zero(&self) -> B::Bool {
        self.magnitude().is_zero()
    }

    fn is_infinite(&self) -> B::Bool {
        self.magnitude().equals(&self.infinity())
    }

    /// A signed integer that orders as the number does; both zeros are 0.
    fn rank(&self) -> B {
        B::choose(&self.bits.is_negative(), &self.magnitude().negated(), self.bits)
    }

    /// Whether it is in LLVM's mask of classes.
    fn is_in(&self, classes: u64) -> B::Bool {
        let small = self.magnitude().below(&self.least_normal());
        let quiet = !self.bits.and(&self.quiet_bit()).is_zero();
        let normal = !small.clone() & self.magnitude().below(&self.infinity());
        let by_size = [self.is_zero(), small & !self.is_zero(), normal, self.is_infinite()];
        let negative = by_size.iter().rev().map(|class| class.clone() & self.bits.is_negative());
        let positive = by_size.iter().map(|class| class.clone() & !self.bits.is_negative());
        let all = [self.is_nan() & !quiet.clone(), self.is_nan() & quiet].into_iter().chain(negative).chain(positive);
        all.zip(0..).filter(|(_, bit)| classes >> bit & 1 != 0).fold(false.into(), |any, (class, _)| any | class)
    }
}

pub fn compute<'a, B: Bits>(
    machine: &mut impl Machine<'a, Bits = B>,
    operation: Operation,
    operands: &[&Scalar<B>],
) -> Option<Computed<B>> {
    let (bits, mut poison) = match exact(operation.op, operands) {
        Some(bits) => (bits, B::Bool::from(false)),
        None if operands.iter().any(|operand| operand.bits.known().is_none()) => {
            machine.rounded(operation, operands)?
        }
        None => {
            let numbers: Option<Vec<_>> = operands.iter().map(|it| Some((it.ty, it.bits.known()?))).collect();
            let (bits, poison) = arithmetic::compute(operation, &numbers?)?;
            (B::from(bits), poison.into())
        }
    };
    let values = operands.iter().map(|operand| (operand.ty, &operand.bits)).chain([(operation.ty, &bits)]);
    for float in values.filter(|(ty, _)| ty.is_float()).map(|(ty, bits)| Float::new(ty, bits)) {
        if operation.flags.contains(Flags::NNAN) {
            poison = poison | float.is_nan();
        }
        if operation.flags.contains(Flags::NINF) {
            poison = poison | float.is_infinite();
        }
    }
    Some((bits, poison))
}

fn exact<B: Bits>(op: Opcode, operands: &[&Scalar<B>]) -> Option<B> {
    let (first, others) = operands.split_first()?;
    let a = Float::new(first.ty, &first.bits);
    Some(match (op, others) {
        (op::G_FNEG, []) => a.bits.xor(&a.sign_bit()),
        (op::G_FABS, []) => a.magnitude(),
        (op::G_FCANONICALIZE, []) => B::choose(&a.is_nan(), &a.as_nan(), a.bits),
        (op::G_IS_FPCLASS, [classes]) => B::from_bool(&a.is_in(classes.bits.known()?.saturated())),
        (op::G_FCOPYSIGN, [sign]) => a.magnitude().or(&sign.bits.and(&a.sign_bit())),
        (_, [second]) if second.ty == first.ty => {
            let b = Float::new(second.ty, &second.bits);
            compare(op, &a, &b).map(|holds| B::from_bool(&holds)).or_else(|| extremum(op, &a, &b))?
        }
        _ => return None,
    })
}

fn compare<B: Bits>(op: Opcode, a: &Float<B>, b: &Float<B>) -> Option<B::Bool> {
    use op::*;
    let x = a.rank();
    let y = b.rank();
    let unordered = a.is_nan() | b.is_nan();
    let holds = match op {
        G_FCMP_OEQ | G_FCMP_UEQ => x.equals(&y),
        G_FCMP_ONE | G_FCMP_UNE => !x.equals(&y),
        G_FCMP_OLT | G_FCMP_ULT => x.less(&y),
        G_FCMP_OLE | G_FCMP_ULE => !y.less(&x),
        G_FCMP_OGT | G_FCMP_UGT => y.less(&x),
        G_FCMP_OGE | G_FCMP_UGE => !x.less(&y),
        G_FCMP_ORD | G_FCMP_UNO => (op == G_FCMP_ORD).into(),
        _ => return None,
    };
    let takes_nan =
        matches!(op, G_FCMP_UEQ | G_FCMP_UNE | G_FCMP_ULT | G_FCMP_ULE | G_FCMP_UGT | G_FCMP_UGE | G_FCMP_UNO);
    Some(if takes_nan { unordered | holds } else { !unordered & holds })
}

fn extremum<B: Bits>(op: Opcode, a: &Float<B>, b: &Float<B>) -> Option<B> {
    let (a_is_beyond, tie) = match op {
        op::G_FMINNUM | op::G_FMINIMUM | op::G_FMINIMUMNUM => (a.rank().less(&b.rank()), a.bits.or(b.bits)),
        op::G_FMAXNUM | op::G_FMAXIMUM | op::G_FMAXIMUMNUM => (b.rank().less(&a.rank()), a.bits.and(b.bits)),
        _ => return None,
    };
    let tie = match op {
        op::G_FMINNUM | op::G_FMAXNUM => B::choose(&B::arbitrary(1).is_zero(), a.bits, b.bits),
        _ => tie,
    };
    let of_numbers = B::choose(&a.rank().equals(&b.rank()), &tie, &B::choose(&a_is_beyond, a.bits, b.bits));
    let nan = a.infinity().or(&a.quiet_bit());
    Some(match op {
        op::G_FMINIMUM | op::G_FMAXIMUM => B::choose(&(a.is_nan() | b.is_nan()), &nan, &of_numbers),
        _ => {
            B::choose(&a.is_nan(), &B::choose(&b.is_nan(), &nan, b.bits), &B::choose(&b.is_nan(), a.bits, &of_numbers))
        }
    })
}
