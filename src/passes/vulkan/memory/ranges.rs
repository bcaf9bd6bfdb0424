//! The least and the greatest value that each 64-bit integer of a function can have, in one walk.
//!
//! ```text
//! ^loop:  %i = G_PHI 0, ^entry, %next, ^loop       0 to 252
//!         %next = G_ADD %i, 4                      4 to 256
//!         %done = G_ICMP_EQ %next, 256
//!         G_BRCOND %done, ^exit, ^loop
//! ```
//!
//! No range rests on `nsw` or `nuw`: a result that might wrap can be anything.

use cranelift_entity::SecondaryMap;

use crate::base::{Block, Inst};
use crate::ir::{Body, Flags, Operand, Registry, Type};
use crate::tables::{Opcode, op};

/// Of a number that is read as signed. Both ends belong to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range {
    min: i64,
    max: i64,
}

impl Range {
    const ANY: Range = Range { min: i64::MIN, max: i64::MAX };

    fn new(min: i128, max: i128) -> Range {
        min.try_into().and_then(|min| Ok(Range { min, max: max.try_into()? })).unwrap_or(Range::ANY)
    }

    fn ends(self) -> [i128; 2] {
        [self.min.into(), self.max.into()]
    }

    pub fn union(self, other: Range) -> Range {
        Range { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn is_natural(self) -> bool {
        self.min >= 0
    }

    /// Whether `extension`, which is `G_ZEXT` or `G_SEXT`, gives each value back from its low word.
    pub fn fits(self, extension: Opcode) -> bool {
        match extension {
            op::G_ZEXT => self.is_natural() && self.max <= u32::MAX.into(),
            _ => self.min >= i32::MIN.into() && self.max <= i32::MAX.into(),
        }
    }

    pub fn extension(self) -> Option<Opcode> {
        [op::G_ZEXT, op::G_SEXT].into_iter().find(|&extension| self.fits(extension))
    }

    pub fn is_within(self, min: i64, max: i64) -> bool {
        min <= self.min && self.max <= max
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Range, operation: impl Fn(i128, i128) -> i128) -> Range {
        let results = self.ends().map(|a| other.ends().map(|b| operation(a, b)));
        let [[a, b], [c, d]] = results;
        Range::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}

pub struct Ranges<'a> {
    registry: &'a Registry,
    known: SecondaryMap<Inst, Range>,
}

impl<'a> Ranges<'a> {
    pub fn new(body: &Body, registry: &'a Registry) -> Ranges<'a> {
        let mut ranges = Ranges { registry, known: SecondaryMap::with_default(Range::ANY) };
        for inst in body.all_insts().filter(|&inst| body[inst].ty == Type::I64) {
            ranges.known[inst] = ranges.compute(body, inst).unwrap_or(Range::ANY);
        }
        ranges
    }

    /// A register that the walk has not come to can be anything.
    pub fn of(&self, value: Operand) -> Range {
        match value {
            Operand::Reg(inst) => self.known[inst],
            _ => self.registry.as_signed(value).map_or(Range::ANY, |known| Range { min: known, max: known }),
        }
    }

    fn compute(&self, body: &Body, inst: Inst) -> Option<Range> {
        let operands = body.operands(inst);
        let first = *operands.first()?;
        let a = self.of(first);
        let b = self.of(*operands.last()?);
        let up_to = |max: i64| Range { min: 0, max };
        let natural = |range: Range| range.is_natural().then_some(range.max);
        let bits = body.type_of(self.registry, first).bits();
        Some(match body[inst].op {
            op::G_ZEXT if body[inst].flags.contains(Flags::NNEG) => {
                up_to(self.greatest(body, first).min((1 << (bits - 1)) - 1))
            }
            op::G_ZEXT => up_to(self.greatest(body, first)),
            op::G_SEXT => Range::new(-1 << (bits - 1), (1 << (bits - 1)) - 1),
            op::G_ADD => a.corners(b, |a, b| a + b),
            op::G_SUB => a.corners(b, |a, b| a - b),
            op::G_MUL => a.corners(b, |a, b| a * b),
            op::G_SHL if b.is_within(0, 62) => a.corners(b, |a, b| a << b),
            op::G_ASHR if b.is_within(0, 63) => a.corners(b, |a, b| a >> b),
            op::G_LSHR if b.is_within(0, 63) && a.is_natural() => a.corners(b, |a, b| a >> b),
            op::G_LSHR if b.is_within(1, 63) => up_to((u64::MAX >> b.min) as i64),
            op::G_UDIV => up_to(natural(a)? / b.min.max(1)),
            op::G_SMIN => a.corners(b, i128::min),
            op::G_SMAX => a.corners(b, i128::max),
            op::G_UMAX => up_to(natural(a)?.max(natural(b)?)),
            op::G_AND | op::G_UMIN | op::G_UREM => up_to(natural(a).into_iter().chain(natural(b)).min()?),
            op::G_OR | op::G_XOR => up_to(i64::MAX >> ((natural(a)? | natural(b)?).leading_zeros() - 1)),
            op::G_SELECT => self.of(operands[1]).union(b),
            op::G_PHI => self.of_phi(body, inst)?,
            _ => return None,
        })
    }

    /// Of an integer of up to 32 bits that is read as unsigned.
    fn greatest(&self, body: &Body, value: Operand) -> i64 {
        let all = crate::ir::mask(body.type_of(self.registry, value).bits());
        let bound = value.as_reg().and_then(|inst| {
            let last = self.registry.as_bits(*body.operands(inst).last()?)?;
            match body[inst].op {
                op::G_AND | op::G_UMIN | op::G_UREM => Some(last),
                op::G_LSHR => all.checked_shr(last.try_into().ok()?),
                op::G_UDIV => all.checked_div(last),
                _ => None,
            }
        });
        bound.unwrap_or(all) as i64
    }

    fn of_phi(&self, body: &Body, phi: Inst) -> Option<Range> {
        let step_of = |value: Operand| {
            let next = body.defined_by(value, op::G_ADD).filter(|&next| body.operand(next, 0) == phi.into())?;
            self.registry.as_signed(body.operand(next, 1)).filter(|&step| step != 0)
        };
        let (steps, starts): (Vec<_>, Vec<_>) = body.incoming(phi).partition(|&(value, _)| step_of(value).is_some());
        let start = starts.iter().map(|&(value, _)| self.of(value)).reduce(Range::union)?;
        match steps[..] {
            [] => Some(start),
            [(next, latch)] => self.of_counter(body, Counter { phi, start, step: step_of(next)?, next, latch }),
            _ => None,
        }
    }

    /// A counter is bounded by the test that its loop repeats on.
    fn of_counter(&self, body: &Body, Counter { phi, start, step, next, latch }: Counter) -> Option<Range> {
        let branch = body.last_inst(latch).filter(|&branch| body[branch].op == op::G_BRCOND)?;
        let &[Operand::Reg(test), if_true, if_false] = body.operands(branch) else { return None };
        let (&[tested, limit], true) = (body.operands(test), if_true != if_false) else { return None };
        let repeats_if = if_true == body.block_of(phi)?.into();
        let step = i128::from(step);
        // The value with which the loop is repeated is this far past the one that is tested.
        let lead = match tested {
            _ if tested == next => 0,
            _ if tested == phi.into() => step,
            _ => return None,
        };
        let [first, last] = start.ends();
        let [least, most] = self.of(limit).ends();
        let range = match (body[test].op, repeats_if) {
            (op::G_ICMP_EQ, false) | (op::G_ICMP_NE, true) => {
                let end = least + lead - step;
                let is_met = first == last && least == most && (end - first) % step == 0 && (end - first) / step >= 0;
                is_met.then(|| Range::new(first.min(end), first.max(end)))?
            }
            (op::G_ICMP_ULT, true) | (op::G_ICMP_UGE, false) if step > 0 && first >= 0 && least >= 0 => {
                Range::new(first, last.max(most - 1 + lead))
            }
            (op::G_ICMP_SLT, true) | (op::G_ICMP_SGE, false) if step > 0 => {
                Range::new(first, last.max(most - 1 + lead))
            }
            (op::G_ICMP_SGT, true) | (op::G_ICMP_SLE, false) if step < 0 => {
                Range::new(first.min(least + 1 + lead), last)
            }
            _ => return None,
        };
        // All this holds only if no step wraps.
        range.ends().into_iter().all(|end| i64::try_from(end + step).is_ok()).then_some(range)
    }
}

/// A phi that starts in some range, and takes `next`, which is `step` more, from the block `latch`.
struct Counter {
    phi: Inst,
    start: Range,
    step: i64,
    next: Operand,
    latch: Block,
}
