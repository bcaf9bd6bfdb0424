//! Instructions that take handles, ray queries or payloads. Each is fetched from its variable right before them, in a
//! branch of its own if the program chooses among several.

use super::Rewriter;
use super::texels::Declared;
use crate::base::{Error, Loc, Result};
use crate::ir::{Flags, InstData, Operand, Operands, Space, Type};
use crate::passes::vulkan::memory::Code;
use crate::passes::vulkan::memory::chains::{Lowering, Parts};
use crate::passes::vulkan::memory::origins::{Address, HandleUse, Step, Target};
use crate::tables::op;

impl Rewriter<'_> {
    /// Emits the steps after those that gave `values`, and gives the value of the last.
    pub fn with_handles(
        &self,
        code: &mut Code,
        usage: &HandleUse,
        values: &mut Operands,
        result: Type,
    ) -> Result<Operand> {
        let go_on = |code: &mut Code, values: &mut Operands, value| {
            values.push(value);
            let last = self.with_handles(code, usage, values, result);
            values.pop();
            last
        };
        match usage.steps.get(values.len()) {
            None => Ok(values.last().copied().unwrap_or_else(|| code.undef(result))),
            Some((_, step @ (Step::Load(address) | Step::Point(address)))) => {
                let mut outcome = Ok(());
                let value = self.addresses.switch(code, &address.origin, None, result, |code, target| {
                    let Target::Variable(variable) = target else { return code.undef(result) };
                    let for_texel = self.declared.get(&(variable, usage.texel));
                    let declared = for_texel.unwrap_or_else(|| &self.declared[&(variable, None)]);
                    let taken = match step {
                        Step::Load(_) => Ok(declared.load(code, address)),
                        _ => point(code, declared, address),
                    };
                    let value = taken.and_then(|taken| go_on(code, values, taken));
                    value.map_err(|error| outcome = Err(error)).unwrap_or_else(|()| code.undef(result))
                });
                outcome.map(|()| value)
            }
            Some((_, Step::Repeat(data, operands))) => {
                let value = repeat(code, &usage.steps[..values.len()], values, data, operands);
                go_on(code, values, value)
            }
        }
    }
}

/// The pointer to a ray query or the like in an invocation's own memory, and else to a whole variable or descriptor.
fn point(code: &mut Code, declared: &Declared, address: &Address) -> Result<Operand> {
    let refuse = |why| Err(Error::unsupported(Loc::UNKNOWN, why));
    let layout = declared.layout;
    if !matches!(layout.declaration.space, Space::Function | Space::Private) {
        let is_whole = address.total(code).is_zero();
        return if is_whole {
            Ok(declared.pointer(code, address))
        } else {
            refuse("this takes a whole variable, and no part")
        };
    }
    let registry = code.registry;
    let mut lowering = Lowering::new(code, layout, declared.variable, Flags::empty());
    let mut chain = lowering.start(address, 1);
    loop {
        // All such objects count as one size, so the way to a ray query leads to any.
        lowering.descend(&mut chain, registry.builtin_type(op::OpTypeRayQueryKHR, &[]));
        // An index into an array of them stays in that array.
        let Parts::Members(members) = &chain.shape.parts else { break };
        let Some(number) = members.iter().rposition(|&(start, _)| start <= chain.offset.constant) else { break };
        chain.enter_member(lowering.code, number, &members[number]);
    }
    match registry.is_object(chain.shape.ty) && chain.offset.is_zero() {
        true => Ok(lowering.pointer(&chain)),
        false => refuse("this takes the address of a ray query or of a payload, and gets that of plain memory"),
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
    let opcode = data.op;
    let InstData { ty, mut flags, .. } = *data;
    let renewed = |old: &Operand| done.iter().position(|(value, _)| value == old).map_or(*old, |step| values[step]);
    let mut operands = Operands::from_slice(operands);
    operands.iter_mut().for_each(|operand| *operand = renewed(operand));
    let registry = code.registry;
    let first = operands.first().map_or(Type::VOID, |&first| code.type_of(first));
    let ty = match (opcode, registry.builtin_operands(first, op::OpTypeSampledImage)) {
        (op::OpSampledImage, _) => registry.builtin_type(op::OpTypeSampledImage, &[first.into()]),
        (op::OpImage, Some(&[Operand::Type(image)])) => image,
        _ => ty,
    };
    let is_nonuniform =
        |(_, step): &(Operand, Step)| matches!(step, Step::Load(it) | Step::Point(it) if it.is_nonuniform);
    if (ty.is_handle() || opcode == op::OpImageTexelPointer) && done.iter().any(is_nonuniform) {
        flags |= Flags::NONUNIFORM;
    }
    code.build_with(opcode, ty, &operands, flags)
}
