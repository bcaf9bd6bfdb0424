//! What the image builtins need to know of an image's type, and literal samplers.

use super::pointers::origin;
use crate::base::{Error, Result};
use crate::ir::{ConstData, Cursor, Operand, Operands, Type, image};
use crate::tables::grammar::spv::Dim;
use crate::tables::op;

/// A vector of the width, height, depth and layers.
pub(super) fn size(cursor: &mut Cursor, handle: Operand, is_vulkan: bool) -> Option<Operand> {
    let registry = cursor.registry;
    let image_type = cursor.type_of(handle);
    let field = |index: usize| registry.builtin_operands(image_type, op::OpTypeImage)?.get(index)?.as_lit();
    let dim = field(image::DIM)?;
    let is_arrayed = field(image::ARRAYED)? != 0;
    let ty = registry.extent_of(image_type)?;
    let dimensions = ty.lanes() - u32::from(is_arrayed);
    // On Vulkan an image that can be written is a storage image, which has no levels.
    let has_levels = dim != Dim::Buffer
        && field(image::MULTISAMPLED)? == 0
        && (!is_vulkan || registry.is_read_only_image(image_type));
    let zero = cursor.u32(0);
    let size = match has_levels {
        true => cursor.build(op::OpImageQuerySizeLod, ty, &[handle, zero]),
        false => cursor.build(op::OpImageQuerySize, ty, &[handle]),
    };
    let lanes = (0..4).map(|lane| match lane {
        0 if !ty.is_vector() => size,
        3 if is_arrayed => cursor.extract(size, dimensions),
        _ if lane < dimensions => cursor.extract(size, lane),
        _ => zero,
    });
    let lanes: Operands = lanes.collect();
    Some(cursor.build(op::G_CONSTRUCT, Type::I32.vector(4), &lanes))
}

/// The sampler for a mask of OpenCL C's `CLK_*` constants, which may be held in a constant global.
pub(super) fn literal_sampler(cursor: &Cursor, ty: Type, bits: Operand) -> Result<Operand> {
    let registry = cursor.registry;
    let from_global = || {
        let load = cursor.body.defined_by(bits, op::G_LOAD)?;
        let global = &registry.globals[registry.as_global(origin(cursor, cursor.body.operand(load, 0)))?];
        registry.as_bits(global.init.filter(|_| global.constant)?.into())
    };
    let bits = registry.as_bits(bits).or_else(from_global);
    let bits =
        bits.ok_or_else(|| Error::unsupported(cursor.loc, "the settings of a sampler must be a constant"))? as u32;
    let normalized = bits & 1;
    let addressing = bits >> 1 & 7;
    let is_linear = bits >> 5 & 1;
    if addressing > 4 {
        return Err(Error::malformed(cursor.loc, format!("the sampler {bits:#x} has no valid addressing mode")));
    }
    let operands = [addressing, normalized, is_linear].map(Operand::Lit).into();
    Ok(registry.intern_const(ty, ConstData::Op { op: op::OpConstantSampler, operands }).into())
}
