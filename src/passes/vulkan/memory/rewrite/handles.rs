//! Instructions that take images and samplers. Each handle is loaded from its variable right before them, in a branch
//! of its own if the program chooses among several.

use super::Rewriter;
use crate::ir::{Flags, InstData, Operand, Operands, Type};
use crate::passes::vulkan::memory::Code;
use crate::passes::vulkan::memory::origins::{HandleUse, Step, Target};
use crate::tables::op;

impl Rewriter<'_> {
    /// Emits the steps after those that gave `values`, and gives the value of the last.
    pub fn with_handles(&self, code: &mut Code, usage: &HandleUse, values: &[Operand], result: Type) -> Operand {
        let go_on = |code: &mut Code, value| self.with_handles(code, usage, &[values, &[value]].concat(), result);
        match usage.steps.get(values.len()) {
            None => values.last().copied().unwrap_or_else(|| code.undef(result)),
            Some((_, Step::Load(address))) => {
                self.addresses.switch(code, &address.origin, None, result, |code, target| {
                    let Target::Variable(variable) = target else { return code.undef(result) };
                    let for_texel = self.declared.get(&(variable, usage.texel));
                    let handle = for_texel.unwrap_or(&self.declared[&(variable, None)]).load(code, address);
                    go_on(code, handle)
                })
            }
            Some((_, Step::Repeat(data, operands))) => {
                let value = repeat(code, &usage.steps[..values.len()], values, data, operands);
                go_on(code, value)
            }
        }
    }
}

/// An instruction again, with `values` for the results of the steps that are `done`.
fn repeat(
    code: &mut Code,
    done: &[(Operand, Step)],
    values: &[Operand],
    data: &InstData,
    operands: &[Operand],
) -> Operand {
    let InstData { op: opcode, ty, mut flags, .. } = *data;
    let renewed = |old: &Operand| done.iter().position(|(value, _)| value == old).map_or(*old, |step| values[step]);
    let operands: Operands = operands.iter().map(renewed).collect();
    let registry = code.registry;
    let first = operands.first().map_or(Type::VOID, |&first| code.type_of(first));
    let ty = match (opcode, registry.builtin_operands(first, op::OpTypeSampledImage)) {
        (op::OpSampledImage, _) => registry.builtin_type(op::OpTypeSampledImage, &[first.into()]),
        (op::OpImage, Some(&[Operand::Type(image)])) => image,
        _ => ty,
    };
    let is_nonuniform = |(_, step): &(Operand, Step)| matches!(step, Step::Load(address) if address.is_nonuniform);
    if ty.is_handle() && done.iter().any(is_nonuniform) {
        flags |= Flags::NONUNIFORM;
    }
    code.build_with(opcode, ty, &operands, flags)
}
