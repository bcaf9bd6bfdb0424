//! The pass `narrow-indices`: computes in 32 bits what fits in 32 bits, or is only needed in 32 bits.
//!
//! Kernels count and index in `size_t`, and an access chain takes the low word. Many Vulkan devices lack 64-bit
//! integers, and all are slow at them.
//!
//! ```text
//! %wide: i64 = G_ZEXT %i
//! %is_inside = G_ICMP_ULT %wide, 100       %is_inside = G_ICMP_ULT %i, 100
//! %sum = G_ADD %wide, 1                    %index = G_ADD %i, 1
//! %index: i32 = G_TRUNC %sum
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Code;
use super::derivation::{is_comparison, signed_comparison};
use super::ranges::{Range, Ranges};
use crate::base::{Inst, Result};
use crate::ir::transform::place_for_operand;
use crate::ir::{Body, Cursor, DeadCode, Flags, Module, Operand, Operands, Registry, Settings, Type};
use crate::tables::{Opcode, op};

const WORDS: Type = Type::I32.vector(2);

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |dead_code: &mut DeadCode, cx, _, body| {
        let mut narrower = Narrower { body, registry: cx.registry, halves: SecondaryMap::new() };
        if narrower.has_longs() {
            narrower.narrow_by_range();
            dead_code.remove(narrower.body);
            narrower.narrow_by_demand();
        }
        dead_code.remove(body);
        Ok(())
    })
}

struct Narrower<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    halves: SecondaryMap<Inst, Option<Operand>>,
}

impl Narrower<'_> {
    fn has_longs(&self) -> bool {
        self.body.params.iter().any(|&param| self.body[param].ty.scalar() == Type::I64)
            || self.body.has(|data| data.ty.scalar() == Type::I64)
            || self.body.find_all(op::G_BITCAST).any(|inst| self.is_split(inst))
    }

    /// Redoes on their low words the operations that look at all bits, where their operands have no more.
    fn narrow_by_range(&mut self) {
        let ranges = Ranges::new(self.body, self.registry);
        for inst in self.body.all_insts().collect::<Vec<_>>() {
            let operands = self.body.operands(inst);
            if !matches!(operands.len(), 1 | 2) || self.body.type_of(self.registry, operands[0]) != Type::I64 {
                continue;
            }
            let mut operands = Operands::from_slice(operands);
            let first = ranges.of(operands[0]);
            let last = ranges.of(operands[operands.len() - 1]);
            let Some((opcode, extension)) = in_words(self.body[inst].op, first, last) else {
                self.shift_exact_division(inst);
                continue;
            };
            let since = self.body.inst_count();
            let mut cursor = Cursor::before(self.body, self.registry, inst);
            operands.iter_mut().for_each(|operand| *operand = cursor.zext_or_trunc(Type::I32, *operand));
            if cursor.body[inst].ty == Type::I64 {
                let word = cursor.op(opcode, &operands);
                self.body.mutate(inst, extension, &[word]);
                self.body[inst].flags = Flags::empty();
            } else {
                self.body.mutate(inst, opcode, &operands);
                self.body[inst].flags -= Flags::NNEG;
            }
            self.body.record_pass(inst, since, "range");
        }
    }

    /// This is how unoptimized code takes the difference of two pointers.
    fn shift_exact_division(&mut self, inst: Inst) {
        if self.body[inst].op == op::G_SDIV
            && self.body[inst].flags.contains(Flags::EXACT)
            && let Some(divisor @ 1..) = self.registry.as_signed(self.body.operand(inst, 1))
            && divisor.count_ones() == 1
        {
            let distance = self.registry.int(Type::I64, divisor.ilog2().into());
            self.body.mutate(inst, op::G_ASHR, &[self.body.operand(inst, 0), distance.into()]);
        }
    }

    /// Replaces each truncation with the same arithmetic on low words, as far back as nothing needs the high ones.
    fn narrow_by_demand(&mut self) {
        let insts: Vec<Inst> = self.body.all_insts().collect();
        let whole = self.needed_whole(&insts);
        let mut phis = Vec::new();
        for &inst in &insts {
            if self.body[inst].ty.scalar() == Type::I64 {
                let is_extension = matches!(self.body[inst].op, op::G_ZEXT | op::G_SEXT | op::G_BITCAST);
                if let Some(slots) = self.sources(inst).filter(|_| is_extension || !whole.contains(inst)) {
                    self.halves[inst] = Some(self.low_half(inst, slots));
                    phis.extend(self.body[inst].op.is_phi().then_some(inst));
                }
            } else if self.is_truncation(inst)
                && let Some(half) = self.body.operand(inst, 0).as_reg().and_then(|source| self.halves[source])
            {
                let ty = self.body[inst].ty;
                let value = Cursor::before(self.body, self.registry, inst).zext_or_trunc(ty, half);
                self.body.replace(inst, value);
            } else if self.is_split(inst)
                && let long = self.body.operand(inst, 0)
                && (self.registry.as_bits(long).is_some() || self.joined(long).is_some())
            {
                let words = Code::before(self.body, self.registry, inst).words(long);
                self.body.replace(inst, words);
            }
        }
        for phi in phis {
            let mut inputs = self.body.resolved_operands(phi);
            for slot in (0..inputs.len()).step_by(2) {
                inputs[slot] = self.half(inputs[slot], place_for_operand(self.body, phi, slot));
            }
            if let Some(Operand::Reg(half)) = self.halves[phi] {
                self.body.set_operands(half, &inputs);
            }
        }
    }

    /// The instructions whose high words are used.
    fn needed_whole(&self, insts: &[Inst]) -> EntitySet<Inst> {
        let is_narrow = |inst: Inst| self.body[inst].ty.scalar() == Type::I64 && self.sources(inst).is_some();
        let mut whole = EntitySet::new();
        let mut users: Vec<Inst> =
            insts.iter().copied().filter(|&it| !is_narrow(it) && !self.is_truncation(it)).collect();
        while let Some(user) = users.pop() {
            let used = self.body.operands(user).iter().filter_map(|operand| operand.as_reg());
            users.extend(used.filter(|&used| is_narrow(used) && whole.insert(used)));
        }
        whole
    }

    fn is_truncation(&self, inst: Inst) -> bool {
        self.body[inst].op == op::G_TRUNC && self.body.type_of(self.registry, self.body.operand(inst, 0)).bits() == 64
    }

    /// Whether `inst` takes a 64-bit integer apart into two words, as is done to keep an address in memory.
    fn is_split(&self, inst: Inst) -> bool {
        self.body[inst].op == op::G_BITCAST
            && self.body[inst].ty == WORDS
            && self.body.type_of(self.registry, self.body.operand(inst, 0)) == Type::I64
    }

    /// The two words that `value` is made of, if it is.
    fn joined(&self, value: Operand) -> Option<Operand> {
        let source = self.body.operand(self.body.defined_by(value, op::G_BITCAST)?, 0);
        (self.body.type_of(self.registry, source) == WORDS).then_some(source)
    }

    fn distance(&self, shift: Inst) -> Option<u64> {
        self.registry.as_bits(self.body.operand(shift, 1))
    }

    /// How LLVM extends a value in place is `(x << 32) >> k`. That gives `x`, and how far it has moved left in all.
    fn extended_in_place(&self, shift: Inst) -> Option<(Operand, u64)> {
        let left = self.body.defined_by(self.body.operand(shift, 0), op::G_SHL)?;
        let moved = self.distance(left).filter(|&left| left <= 32)?.checked_sub(self.distance(shift)?)?;
        (moved < 32).then(|| (self.body.operand(left, 0), moved))
    }

    /// The operands to halve, if the low word of `inst` depends on no high one.
    fn sources(&self, inst: Inst) -> Option<std::ops::Range<usize>> {
        Some(match self.body[inst].op {
            op::G_ZEXT | op::G_SEXT | op::G_PHI => 0..0,
            op::G_BITCAST => self.joined(inst.into()).map(|_| 0..0)?,
            op::G_ASHR | op::G_LSHR => self.extended_in_place(inst).map(|_| 0..0)?,
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR => 0..2,
            op::G_SHL => self.distance(inst).map(|_| 0..2)?,
            op::G_EXTRACT | op::G_EXTRACT_DYNAMIC | op::G_FREEZE => {
                (self.body.type_of(self.registry, self.body.operand(inst, 0)).scalar() == Type::I64).then_some(0..1)?
            }
            op::G_CONSTRUCT => 0..self.body.operands(inst).len(),
            op::G_SELECT => 1..3,
            _ => return None,
        })
    }

    /// The low word of `value`, for `user`.
    fn half(&mut self, value: Operand, user: Inst) -> Operand {
        let ty = Type::I32.like(self.body.type_of(self.registry, value));
        match value {
            Operand::Reg(inst) if let Some(half) = self.halves[inst] => half,
            _ if self.registry.is_undef(value) => self.registry.undef(ty).into(),
            _ => Cursor::before(self.body, self.registry, user).zext_or_trunc(ty, value),
        }
    }

    /// A phi gets its inputs later.
    fn low_half(&mut self, inst: Inst, sources: std::ops::Range<usize>) -> Operand {
        let ty = Type::I32.like(self.body[inst].ty);
        let mut opcode = self.body[inst].op;
        let mut operands = self.body.resolved_operands(inst);
        for operand in &mut operands[sources] {
            *operand = self.half(*operand, inst);
        }
        match opcode {
            op::G_PHI => operands.clear(),
            op::G_BITCAST => {
                opcode = op::G_EXTRACT;
                operands.push(Operand::Lit(0));
            }
            op::G_AND if self.registry.as_bits(operands[1]) == Some(u32::MAX.into()) => return operands[0],
            op::G_SHL if self.distance(inst) >= Some(32) => return self.registry.null(ty).into(),
            op::G_ASHR | op::G_LSHR if let Some((source, moved)) = self.extended_in_place(inst) => {
                let half = self.half(source, inst);
                let mut cursor = Cursor::before(self.body, self.registry, inst);
                return if moved == 0 { half } else { cursor.op_imm(op::G_SHL, half, moved as i64) };
            }
            _ => {}
        }
        Cursor::before(self.body, self.registry, inst).build(opcode, ty, &operands)
    }
}

/// What does on low words what `opcode` does on operands in these ranges, and what extends its result.
fn in_words(opcode: Opcode, first: Range, last: Range) -> Option<(Opcode, Opcode)> {
    let both = first.union(last);
    let is_distance = last.is_within(0, 31);
    if both.fits(op::G_ZEXT) {
        let unsigned = match opcode {
            op::G_UDIV | op::G_SDIV => op::G_UDIV,
            op::G_UREM | op::G_SREM => op::G_UREM,
            op::G_UMIN | op::G_SMIN => op::G_UMIN,
            op::G_UMAX | op::G_SMAX => op::G_UMAX,
            op::G_LSHR | op::G_ASHR if is_distance => op::G_LSHR,
            op::G_UITOFP | op::G_SITOFP => op::G_UITOFP,
            _ => match signed_comparison(opcode)? {
                op::G_ICMP_SLT => op::G_ICMP_ULT,
                op::G_ICMP_SLE => op::G_ICMP_ULE,
                op::G_ICMP_SGT => op::G_ICMP_UGT,
                op::G_ICMP_SGE => op::G_ICMP_UGE,
                equality => equality,
            },
        };
        return Some((unsigned, op::G_ZEXT));
    }
    // Extending the sign keeps the unsigned order too.
    let is_same = match opcode {
        op::G_UMIN | op::G_UMAX | op::G_SMIN | op::G_SMAX | op::G_SITOFP => true,
        op::G_ASHR => is_distance,
        // The least word divided by -1 is no word.
        op::G_SDIV | op::G_SREM => last.is_within(0, i64::MAX),
        _ => is_comparison(opcode),
    };
    (is_same && both.fits(op::G_SEXT)).then_some((opcode, op::G_SEXT))
}
