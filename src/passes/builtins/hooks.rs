//! The Rust side of the rules. `td/classes/builtins.td` says what each hook takes and gives.

use super::names::Builtin;
use super::{enqueue, images, spirv};
use crate::base::{Error, Inst, Result};
use crate::ir::{Context, Cursor, Operand, Type};
use crate::rules::{Hooked, Hooks};
use crate::tables::hooks::BuiltinHook;
use crate::tables::{Opcode, op};

/// The hooks for one call.
pub(super) struct CallHooks<'a> {
    pub cx: Context<'a>,
    pub builtin: &'a Builtin<'a>,
    /// A hook may have looked at more of a register than its type.
    pub saw_definitions: bool,
}

impl Hooks for CallHooks<'_> {
    type Hook = BuiltinHook;

    fn run(&mut self, hook: BuiltinHook, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked> {
        use BuiltinHook::*;
        let registry = cursor.registry;
        let result = cursor.body[root].ty;
        let number = |operand| registry.as_bits(operand);
        let opcode = Opcode::from_number;
        let sees_only_types = matches!(hook, Fit | DeclaredPointee | HandleType | WithSampler | ImageSize | IsReadOnly);
        self.saw_definitions |= !sees_only_types && arguments.iter().any(|argument| argument.as_reg().is_some());
        let value = match (hook, arguments) {
            (Fit, &[value]) => fit(cursor, value, result),
            (DeclaredPointee, &[index]) => {
                number(index).and_then(|index| self.builtin.pointee(index as usize)).map(Operand::Type)
            }
            (HandleType, &[Operand::Lit(op)]) => opcode(op).map(|op| registry.builtin_type(op, &[]).into()),
            (ByGrammar, &[Operand::Lit(op), ref operands @ ..]) if let Some(op) = opcode(op) => {
                spirv::instruction(cursor, root, op, operands)?;
                return Ok(Hooked::Done);
            }
            (MemberAddress, &[Operand::Lit(op), base, ref path @ ..]) => {
                let address =
                    opcode(op).and_then(|op| spirv::member_address(cursor, op, base, self.builtin.pointee(0), path));
                let why = "the type that this access chain goes into is unknown, or has no such member";
                Some(address.ok_or_else(|| Error::unsupported(cursor.loc, why))?)
            }
            (SpecConstant, &[id, default]) => spirv::spec_constant(registry, id, default),
            (LiteralSampler, &[bits]) => Some(images::literal_sampler(cursor, result, bits)?),
            (WithSampler, &[image, _])
                if self.cx.device.is_vulkan() && !registry.is_read_only_image(cursor.type_of(image)) =>
            {
                return Err(Error::unsupported(
                    cursor.loc,
                    "on Vulkan only a read-only image can be read with a sampler",
                ));
            }
            (WithSampler, &[image, sampler]) => {
                let ty = registry.builtin_type(op::OpTypeSampledImage, &[cursor.type_of(image).into()]);
                Some(cursor.build(op::OpSampledImage, ty, &[image, sampler]))
            }
            (ImageSize, &[image]) => images::size(cursor, image, self.cx.device.is_vulkan()),
            (IsReadOnly, &[image]) => Some(registry.bool(registry.is_read_only_image(cursor.type_of(image))).into()),
            (BuildRange, &[dimensions, out, ref sizes @ ..]) => {
                number(dimensions).and_then(|dimensions| enqueue::build_range(cursor, dimensions, out, sizes))
            }
            (EnqueueKernel, _) => enqueue::enqueue_kernel(cursor, arguments),
            (QueryKernel, &[Operand::Lit(op), ref rest @ ..]) => {
                opcode(op).and_then(|op| enqueue::query_kernel(cursor, op, rest))
            }
            _ => None,
        };
        Ok(value.map_or(Hooked::Declined, Hooked::Value))
    }
}

/// The hook `Fit`.
pub fn fit(cursor: &mut Cursor, value: Operand, result: Type) -> Option<Operand> {
    let ty = cursor.type_of(value);
    (ty == result || ty == result.scalar()).then(|| cursor.splat(value, result))
}
