//! What the legalizer's rules cannot say as patterns. `td/classes/legalize.td` describes each hook.

use super::parts::Editor;
use super::types::{LegalTypes, check_part_count};
use crate::base::{Error, Inst, Result};
use crate::ir::{Cursor, Operand, Operands, Type, mask};
use crate::rules::{Hooked, Hooks};
use crate::tables::hooks::LegalizeHook;
use crate::tables::{Opcode, ResultRule, Traits, op};

pub struct LegalizeHooks<'a> {
    pub types: &'a LegalTypes<'a>,
    /// The type in which a loop counts bytes.
    pub counter: Type,
}

impl Hooks for LegalizeHooks<'_> {
    type Hook = LegalizeHook;

    fn run(&mut self, hook: LegalizeHook, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked> {
        let registry = cursor.registry;
        let opcode = cursor.body[root].op;
        let ty = cursor.body[root].ty;
        let mut editor = Editor { cursor, types: self.types };
        let first = arguments.first().map_or(Type::VOID, |&first| editor.type_of(first));
        let has_halves = first.is_int() && first.bits().is_multiple_of(2);
        Ok(Hooked::Value(match (hook, arguments) {
            (LegalizeHook::Low, &[value]) if has_halves => editor.half(value, 0),
            (LegalizeHook::High, &[value]) if has_halves => editor.half(value, 1),
            (LegalizeHook::Join, &[low, high]) if first.is_int() => {
                // A plain number has no place to take its type from.
                let high = if high.as_const().is_some() { editor.zext_or_trunc(first, high) } else { high };
                editor.join(low, high)
            }
            (LegalizeHook::Exp2, &[_, power]) if let Some(power) = registry.as_bits(power) => {
                registry.float(first, libm::exp2(power as f64)).into()
            }
            (LegalizeHook::Packed, [_]) => Type::int(registry.scalar_bits(first) * first.lanes()).into(),
            (LegalizeHook::Scalarize, []) if editor.common_lanes(root).is_some() => editor.piecewise(root, 1),
            (LegalizeHook::Partwise, []) => return Ok(editor.partwise(root).map_or(Hooked::Declined, Hooked::Value)),
            (LegalizeHook::LaneNumbers, []) if ty.is_vector() => editor.lane_numbers(ty),
            (LegalizeHook::Permute, &[vector, indices]) if editor.type_of(indices).lanes() == ty.lanes() => {
                editor.permute(ty, vector, indices)
            }
            (LegalizeHook::Memberwise, []) if opcode == op::G_SELECT => editor.select_members(root)?,
            (LegalizeHook::Reduce, &[Operand::Lit(step), vector, ref start @ ..])
                if let Some(step) = Opcode::from_number(step).filter(|&step| is_binary(step)) =>
            {
                editor.reduce(root, step, vector, start.first().copied())
            }
            (LegalizeHook::TestClasses, &[value, Operand::Lit(classes)]) if first.is_float() => {
                editor.test_classes(value, classes)
            }
            (LegalizeHook::Transfer, []) if matches!(opcode, op::G_MEMSET | op::G_MEMCPY | op::G_MEMMOVE) => {
                editor.transfer(root, self.counter);
                editor.body.remove(root);
                return Ok(Hooked::Done);
            }
            _ => return Err(Error::malformed(editor.loc, format!("a rule for {opcode} misuses {hook:?}"))),
        }))
    }
}

fn is_binary(opcode: Opcode) -> bool {
    let info = opcode.info();
    opcode.has(Traits::Elementwise) && info.operands.len() == 2 && info.result == ResultRule::OfOperand(0)
}

impl Editor<'_, '_> {
    fn select_members(&mut self, select: Inst) -> Result<Operand> {
        let ty = self.body[select].ty;
        let operands = self.body.resolved_operands(select);
        let count = self.registry.member_count(ty);
        check_part_count(count, self.loc)?;
        let member = |index| {
            let [a, b] = [operands[1], operands[2]].map(|aggregate| self.extract(aggregate, index));
            self.op(op::G_SELECT, &[operands[0], a, b])
        };
        let members: Operands = (0..count as u32).map(member).collect();
        Ok(self.build(op::G_CONSTRUCT, ty, &members))
    }

    fn reduce(&mut self, root: Inst, step: Opcode, vector: Operand, start: Option<Operand>) -> Operand {
        let ty = self.type_of(vector).scalar();
        let flags = self.body[root].flags;
        let mut total = start;
        for lane in self.lanes(vector) {
            let lane = self.scalar(lane);
            total = Some(total.map_or(lane, |total| self.build_with(step, ty, &[total, lane], flags)));
        }
        total.unwrap_or(vector)
    }

    /// Read as integers, the floats of one class and sign are a range, and neighbouring classes make one range.
    fn test_classes(&mut self, value: Operand, classes: u32) -> Operand {
        // The bits of LLVM's mask by growing magnitude: zero, subnormal, normal, infinite, signalling and quiet NaN.
        const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
        const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];
        let ty = self.type_of(value);
        let sign = 1 << (ty.bits() - 1);
        let normal = 1 << ty.mantissa_bits();
        let infinity = sign - normal;
        let starts: [u64; 7] = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
        let wanted = |order: [u32; 6]| order.map(|bit| classes >> bit & 1 != 0);
        let mut bits = self.bitcast(ty.as_int(), value);
        let mut sides = vec![(0, wanted(POSITIVE)), (sign, wanted(NEGATIVE))];
        if wanted(POSITIVE) == wanted(NEGATIVE) {
            bits = self.op_imm(op::G_AND, bits, mask(ty.bits() - 1) as i64);
            sides.pop();
        }
        let mut found = self.int(Type::BOOL.like(ty), 0);
        for (base, wanted) in sides {
            let mut class = 0;
            for run in wanted.chunk_by(|a, b| a == b) {
                let start = starts[class];
                let end = starts[class + run.len()];
                class += run.len();
                if run[0] {
                    let offset = self.op_imm(op::G_SUB, bits, (base + start) as i64);
                    let is_inside = self.op_imm(op::G_ICMP_ULT, offset, (end - start) as i64);
                    found = self.op(op::G_OR, &[found, is_inside]);
                }
            }
        }
        found
    }
}
