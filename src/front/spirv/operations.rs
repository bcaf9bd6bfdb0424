//! Any instruction that the reader has no code of its own for. A rule of `td/raise` makes it generic, or else it
//! stays, with the pointees and the signs that MIR's values lack.
//!
//! ```text
//! %x = OpIAdd %int %a %b, NoSignedWrap      becomes      %x: i32 = G_ADD nsw %a, %b
//! %t = OpImageRead %ivec4 %image %at                     %t = G_BITCAST (OpImageRead <4 x s32> %image, %at)
//! ```

use super::annotations::Decorations;
use super::body::BodyReader;
use super::stream::{Field, Instruction};
use super::types::DeclaredType;
use super::{Value, malformed};
use crate::base::{Inst, Result};
use crate::ir::{Flags, Kind, Operand, Operands, Slots, Space, Type};
use crate::rules::NoHooks;
use crate::tables::grammar::Roles;
use crate::tables::grammar::spv::{Decoration, FPRoundingMode};
use crate::tables::{Opcode, op};

const FLAGS: [(u32, Flags); 3] = [
    (Decoration::NoSignedWrap, Flags::NSW),
    (Decoration::NoUnsignedWrap, Flags::NUW),
    (Decoration::SaturatedConversion, Flags::SATURATE),
];

impl BodyReader<'_> {
    pub(super) fn operation(
        &mut self,
        instruction: Instruction,
        ty: Type,
        decorations: &mut Decorations,
    ) -> Result<Operand> {
        let op = instruction.op;
        let mut fields = instruction.words.fields(Slots::of_opcode(op), self.registry)?;
        self.leave_memory_model(&mut fields);
        let operands = fields.iter().map(|field| field.operand(|id| self.operand(id))).collect::<Result<Operands>>()?;
        let first = operands.first().filter(|first| first.is_value()).map_or(Type::VOID, |&first| self.type_of(first));
        let flags = self.flags(op, [ty, first], decorations);
        let inst = self.cursor().insert(op, ty, &operands);
        let since = self.body.inst_count();
        self.body[inst].flags = flags;
        // Only SPIR-V's own atomics take the address of a texel.
        let is_on_texel = first.space() == Some(Space::Image);
        let stays = is_on_texel || self.reader.floats.is_unusual && op.has_role(Roles::SeesSpecialFloats);
        if !stays && self.rewriter.rewrite(&mut self.body, inst, &mut NoHooks)? {
            let ill_typed = |why| malformed(format!("this {op} is ill-typed: {why}"));
            self.checker().replacement(inst, since, Opcode::is_generic).map_err(ill_typed)?;
            return Ok(inst.into());
        }
        let takes_image = matches!(first.kind(), Kind::Image | Kind::SampledImage) && !op.has_role(Roles::QueriesImage);
        self.pass_through(inst, instruction, &fields, is_on_texel || takes_image)
    }

    /// `types` are those of the result and of the first operand.
    fn flags(&self, op: Opcode, types: [Type; 2], decorations: &mut Decorations) -> Flags {
        let mut flags: Flags = FLAGS.iter().filter(|(kind, _)| decorations.take_flag(*kind)).map(|it| it.1).collect();
        flags |= match decorations.take_word(Decoration::FPRoundingMode) {
            None => Flags::empty(),
            Some(FPRoundingMode::RTE) => Flags::RTE,
            Some(FPRoundingMode::RTZ) => Flags::RTZ,
            Some(FPRoundingMode::RTP) => Flags::RTP,
            Some(_) => Flags::RTN,
        };
        let float = types.into_iter().find(|ty| ty.is_float());
        let allowed = self.reader.floats.flags(op, float, decorations);
        let is_of_floats = float.is_some() || types.iter().any(|ty| ty.is_interned());
        if is_of_floats && op.has_role(Roles::SeesSpecialFloats) { flags | allowed } else { flags }
    }

    /// `inst` is the last so far. With `has_texels` it reads or writes an image.
    fn pass_through(
        &mut self,
        inst: Inst,
        instruction: Instruction,
        fields: &[Field],
        has_texels: bool,
    ) -> Result<Operand> {
        let reader = self.reader;
        self.body.remove(inst);
        let op = instruction.op;
        // A string is bytes, whatever array holds it, and the types of functions in MIR have no pointees.
        let has_pointees = !matches!(op, op::CL_printf | op::OpAsmCallINTEL);
        let first_texel = if op == op::OpImageWrite { 2 } else { 3 };
        let takes_texels = has_texels && (op == op::OpImageWrite || op.has_role(Roles::AccessesAtomically));
        for (slot, field) in fields.iter().enumerate() {
            let operand = self.body.operands(inst)[slot];
            let (&Field::Id(id), true) = (field, operand.is_value()) else { continue };
            let declared = reader.ty(self.value(id)?.ty)?;
            let exact = match self.type_of(operand) {
                own if own.is_pointer() && has_pointees => self.typed_pointer(declared, own)?,
                _ if takes_texels && (slot == first_texel || slot > first_texel && op != op::OpImageWrite) => {
                    declared.interface
                }
                own => own,
            };
            self.body.operands_mut(inst)[slot] = self.convert(operand, exact)?;
        }
        self.body.append(inst, self.block);
        let Some(type_id) = instruction.result_type else { return Ok(inst.into()) };
        let declared = reader.ty(type_id)?;
        self.body[inst].ty = match declared.value {
            own if own.is_pointer() && has_pointees => self.typed_pointer(declared, own)?,
            _ if has_texels => declared.interface,
            own => own,
        };
        match declared.value.space() {
            Some(Space::Image) => Ok(inst.into()),
            _ => self.convert(inst.into(), declared.value),
        }
    }

    /// The pointer type `own`, with the pointee that the input has `declared`.
    fn typed_pointer(&self, declared: &DeclaredType, own: Type) -> Result<Type> {
        let (Some(pointee), Some(space)) = (declared.pointee, own.space()) else { return Ok(own) };
        self.registry.within_limits(self.registry.pointer_to(self.reader.ty(pointee)?.in_space(space), space))
    }

    /// What these become depends on the device, so `td/raise/kernels.td` has an intrinsic for each.
    pub(super) fn group_copy(&mut self, instruction: Instruction, ty: Type) -> Result<Operand> {
        let values = instruction.words.ids().map(|id| self.value(id)).collect::<Result<Vec<Value>>>()?;
        let (name, pointer, values) = match (instruction.op, &values[..]) {
            (op::OpGroupAsyncCopy, &[scope, to, from, count, stride, event]) => {
                ("spirv.group.copy", to, vec![to, from, scope, count, stride, event])
            }
            (op::OpGroupWaitEvents, &[_, _, events]) => ("spirv.group.wait", events, values.clone()),
            (op, _) => return Err(malformed(format!("{op} does not take {} operands", values.len()))),
        };
        let element = match self.reader.pointee(pointer.ty)? {
            _ if instruction.op == op::OpGroupWaitEvents => self.registry.builtin_type(op::OpTypeEvent, &[]),
            Some(element) if element.stored.is_numeric() => element.stored,
            _ => return Err(malformed("OpGroupAsyncCopy takes pointers to numbers")),
        };
        let mut operands = Operands::from_slice(&[self.reader.intern(name).into()]);
        operands.extend(values.iter().map(|value| value.operand).chain([self.registry.undef(element).into()]));
        self.emit(op::G_INTRINSIC, ty, &operands)
    }
}
