//! The pass `narrow-indices`: computes in 32 bits what is only needed in 32 bits.
//!
//! Kernels do their index arithmetic in `size_t`, and an access chain takes its low half. Narrowing it leaves most of
//! them with no need for 64-bit integers, which many Vulkan devices lack and all are slow at.
//!
//! ```text
//! %wide: i64 = G_ZEXT %i
//! %sum = G_ADD %wide, 1              %index = G_ADD %i, 1
//! %index: i32 = G_TRUNC %sum
//! ```

use cranelift_entity::SecondaryMap;

use super::Code;
use crate::base::{Inst, Result};
use crate::ir::{Body, Cursor, DeadCode, Module, Operand, Operands, Registry, Settings, Type, Walk};
use crate::tables::op;

const WORDS: Type = Type::I32.vector(2);

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |dead_code: &mut DeadCode, cx, _, body| {
        narrow(body, cx.registry);
        dead_code.remove(body);
        Ok(())
    })
}

fn narrow(body: &mut Body, registry: &Registry) {
    let mut narrower = Narrower { body, registry, halves: SecondaryMap::new() };
    if !narrower.body.all_insts().any(|inst| narrower.is_truncation(inst) || narrower.is_split(inst)) {
        return;
    }
    // Every low half that is cheap to have is made, and those that nobody asks for are dead code.
    let mut walk = Walk::new(narrower.body);
    while let Some(inst) = walk.next(narrower.body) {
        if narrower.body[inst].ty.scalar() == Type::I64 {
            narrower.halves[inst] = narrower.low_half(inst);
        } else if narrower.is_truncation(inst)
            && let Some(half) = narrower.known(narrower.body.operand(inst, 0))
        {
            let ty = narrower.body[inst].ty;
            let value = Cursor::before(narrower.body, registry, inst).zext_or_trunc(ty, half);
            narrower.body.replace(inst, value);
        } else if narrower.is_split(inst)
            && let whole = narrower.body.operand(inst, 0)
            && (registry.as_bits(whole).is_some() || narrower.joined(whole).is_some())
        {
            let words = Code::before(narrower.body, registry, inst).words(whole);
            narrower.body.replace(inst, words);
        }
    }
}

struct Narrower<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    halves: SecondaryMap<Inst, Option<Operand>>,
}

impl Narrower<'_> {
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

    /// The low half of `value`, if it can be had without `value`.
    fn known(&self, value: Operand) -> Option<Operand> {
        let ty = Type::I32.like(self.body.type_of(self.registry, value));
        let of_constant = || Some(self.registry.bits(ty, self.registry.as_bits(value)?).into());
        value.as_reg().map_or_else(of_constant, |inst| self.halves[inst])
    }

    fn low_half(&mut self, inst: Inst) -> Option<Operand> {
        let opcode = self.body[inst].op;
        let ty = Type::I32.like(self.body[inst].ty);
        let amount = |inst: Inst| self.registry.as_bits(self.body.operand(inst, 1));
        let halved = match opcode {
            op::G_ZEXT | op::G_SEXT => 0..0,
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR => 0..2,
            op::G_SHL if amount(inst)? < 32 => 0..2,
            op::G_EXTRACT | op::G_EXTRACT_DYNAMIC | op::G_FREEZE => 0..1,
            op::G_SELECT => 1..3,
            op::G_BITCAST => {
                let words = self.joined(inst.into())?;
                return Some(Cursor::before(self.body, self.registry, inst).extract(words, 0));
            }
            // How LLVM extends a value in place: `(x << 32) >> k`.
            op::G_ASHR | op::G_LSHR => {
                let left = self.body.defined_by(self.body.operand(inst, 0), op::G_SHL)?;
                let kept =
                    amount(left).filter(|&left| left <= 32)?.checked_sub(amount(inst)?).filter(|&kept| kept < 32)?;
                let half = self.known(self.body.operand(left, 0))?;
                let mut cursor = Cursor::before(self.body, self.registry, inst);
                return Some(if kept == 0 { half } else { cursor.op_imm(op::G_SHL, half, kept as i64) });
            }
            _ => return None,
        };
        let mut operands: Operands = self.body.resolved_operands(inst);
        for operand in &mut operands[halved] {
            *operand = self.known(*operand)?;
        }
        if opcode == op::G_AND && self.registry.as_bits(operands[1]) == Some(u32::MAX.into()) {
            return Some(operands[0]);
        }
        Some(Cursor::before(self.body, self.registry, inst).build(opcode, ty, &operands))
    }
}
