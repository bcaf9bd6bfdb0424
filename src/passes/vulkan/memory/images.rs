//! The types of images and samplers on Vulkan.

use crate::base::Inst;
use crate::ir::image::{ACCESS, FORMAT, SAMPLED, TEXEL, widened};
use crate::ir::{Body, Operand, Operands, Registry, Type};
use crate::tables::op;

// The values of an image's `Sampled` operand.
pub const WITH_SAMPLER: Operand = Operand::Lit(1);
const AS_STORAGE: Operand = Operand::Lit(2);

pub fn image_operands(registry: &Registry, ty: Type) -> Option<&[Operand]> {
    registry.builtin_operands(ty, op::OpTypeImage).filter(|operands| operands.len() > FORMAT)
}

/// The type of an image's channels, if it states one.
pub fn texel_type(registry: &Registry, image: Type) -> Option<Type> {
    image_operands(registry, image)?[TEXEL].as_type().filter(|ty| ty.is_numeric())
}

/// The channels that `inst` reads from an image or writes to one.
pub fn texel_of_use(body: &Body, registry: &Registry, inst: Inst) -> Option<Type> {
    let texel = match body[inst].op {
        op::OpImageWrite => body.type_of(registry, body.resolve(*body.operands(inst).get(2)?)),
        opcode if opcode.has_role(crate::tables::grammar::Roles::QueriesImage) => return None,
        _ => body[inst].ty,
    };
    texel.is_numeric().then(|| texel.scalar())
}

/// Whether `ty` is an image of a kernel, which leaves its channels' type to each instruction.
pub fn is_untyped_image(registry: &Registry, ty: Type) -> bool {
    image_operands(registry, ty).is_some() && texel_type(registry, ty).is_none()
}

/// Whether `ty` is an image that states this `AccessQualifier`.
pub fn has_access(registry: &Registry, ty: Type, access: u32) -> bool {
    image_operands(registry, ty).and_then(|operands| operands.get(ACCESS)) == Some(&Operand::Lit(access))
}

/// The Vulkan type for the handle `ty`. `used_as` is for an image that states no channel type.
pub fn for_vulkan(registry: &Registry, ty: Type, used_as: Type) -> Type {
    if let Some(&[Operand::Type(image)]) = registry.builtin_operands(ty, op::OpTypeSampledImage) {
        return registry.builtin_type(op::OpTypeSampledImage, &[for_vulkan(registry, image, used_as).into()]);
    }
    let Some(operands) = image_operands(registry, ty) else { return ty };
    let mut vulkan = Operands::from_slice(&operands[..=FORMAT]);
    vulkan[TEXEL] = widened(texel_type(registry, ty).unwrap_or(used_as)).into();
    if vulkan[SAMPLED] == Operand::Lit(0) {
        vulkan[SAMPLED] = if registry.is_read_only_image(ty) { WITH_SAMPLER } else { AS_STORAGE };
    }
    registry.builtin_type(op::OpTypeImage, &vulkan)
}
