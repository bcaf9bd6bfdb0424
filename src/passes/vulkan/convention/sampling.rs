//! One read of an image through a sampler, and the code that makes up for what Vulkan's samplers lack.

use crate::base::Inst;
use crate::ir::{Body, Cursor, Flags, InstData, Operand, Operands, Registry, Type, image};
use crate::tables::grammar::spv::Dim;
use crate::tables::op;

// The bits of `Implicit::SamplerFlags`, which are OpenCL C's.
pub const NORMALIZED: u32 = 1;
const HAS_BORDER: u32 = 4;
pub const LINEAR: u32 = 0x20;

// OpenCL's numbers for the channel order and the channel type that are 0 in SPIR-V.
pub const CL_R: i64 = 0x10b0;
pub const CL_SNORM_INT8: i64 = 0x10d0;

/// The orders whose border is opaque: `CL_R`, `CL_RG`, `CL_RGB` and `CL_LUMINANCE`, as bits counted from the first.
const OPAQUE_ORDERS: i64 = 1 | 1 << 2 | 1 << 4 | 1 << 9;

/// A use of a sampler, as far as it decides how the host makes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Usage {
    pub is_integer: bool,
    /// Vulkan allows no unnormalized coordinates on this image.
    pub is_layered: bool,
}

fn has_flag(cursor: &mut Cursor, flags: Operand, bit: u32) -> Operand {
    let masked = cursor.op_imm(op::G_AND, flags, bit.into());
    cursor.op_imm(op::G_ICMP_NE, masked, 0)
}

fn lane(cursor: &mut Cursor, value: Operand, lane: u32) -> Operand {
    if cursor.type_of(value).is_vector() { cursor.extract(value, lane) } else { value }
}

/// A kernel's read of an image through a sampler.
pub struct Reading {
    pub inst: Inst,
    /// Its `OpSampledImage`.
    pub pair: Inst,
    dimensions: u32,
    is_arrayed: bool,
    pub usage: Usage,
}

impl Reading {
    pub fn of(body: &Body, registry: &Registry, inst: Inst) -> Option<Reading> {
        let pair = body.defined_by(body.operand(inst, 0), op::OpSampledImage)?;
        let fields = registry.builtin_operands(body.type_of(registry, body.operand(pair, 0)), op::OpTypeImage)?;
        let field = |index: usize| fields.get(index)?.as_lit();
        let dimensions =
            [Dim::_1D, Dim::_2D, Dim::_3D].iter().position(|&dim| Some(dim) == field(image::DIM))? as u32 + 1;
        let is_arrayed = field(image::ARRAYED)? != 0;
        let usage = Usage { is_integer: !body[inst].ty.is_float(), is_layered: is_arrayed || dimensions == 3 };
        let at = body.type_of(registry, body.operand(inst, 1));
        let is_kernels = field(image::SAMPLED)? == 0 && at.is_numeric() && at.lanes() >= dimensions;
        is_kernels.then_some(Reading { inst, pair, dimensions, is_arrayed, usage })
    }

    /// The coordinates for a normalized sampler that stands for one with these `flags`.
    pub fn normalized(&self, cursor: &mut Cursor, flags: Operand) -> Operand {
        let registry = cursor.registry;
        let mut at = cursor.body.operand(self.inst, 1);
        if !cursor.type_of(at).is_float() {
            at = cursor.build(op::G_SITOFP, Type::F32.like(cursor.type_of(at)), &[at]);
        }
        let ty = cursor.type_of(at);
        let [is_normalized, is_linear] = [NORMALIZED, LINEAR].map(|bit| has_flag(cursor, flags, bit));
        let size_type = Type::I32.with_lanes(self.dimensions + u32::from(self.is_arrayed));
        let size =
            cursor.build(op::OpImageQuerySizeLod, size_type, &[cursor.body.operand(self.pair, 0), cursor.u32(0)]);
        let mut lanes: Operands = (0..ty.lanes()).map(|number| lane(cursor, at, number)).collect();
        for (axis, given) in (0..self.dimensions).zip(&mut lanes) {
            // The middle of the nearest texel stays in it however the division rounds.
            let corner = cursor.op(op::G_FFLOOR, &[*given]);
            let middle = cursor.op(op::G_FADD, &[corner, registry.float(ty.scalar(), 0.5).into()]);
            let texels = cursor.build(op::G_SELECT, ty.scalar(), &[is_linear, *given, middle]);
            let extent = lane(cursor, size, axis);
            let extent = cursor.build(op::G_UITOFP, ty.scalar(), &[extent]);
            let scaled = cursor.build_with(op::G_FDIV, ty.scalar(), &[texels, extent], Flags::FPMATH);
            *given = cursor.build(op::G_SELECT, ty.scalar(), &[is_normalized, *given, scaled]);
        }
        if ty.is_vector() { cursor.build(op::G_CONSTRUCT, ty, &lanes) } else { lanes[0] }
    }

    /// Gives the border in place of a texel of four integers that lies outside the image, whose channels have `order`.
    pub fn select_border(&self, body: &mut Body, registry: &Registry, flags: Operand, order: Operand) {
        let opcode = body[self.inst].op;
        let InstData { ty, .. } = body[self.inst];
        let operands = body.resolved_operands(self.inst);
        let cursor = &mut Cursor::before(body, registry, self.inst);
        let mut is_outside = cursor.int(Type::BOOL, 0);
        for axis in 0..self.dimensions {
            let at = lane(cursor, operands[1], axis);
            for (test, edge) in [(op::G_FCMP_OLT, 0.0), (op::G_FCMP_OGE, 1.0)] {
                let is_past = cursor.op(test, &[at, registry.float(cursor.type_of(at), edge).into()]);
                is_outside = cursor.op(op::G_OR, &[is_outside, is_past]);
            }
        }
        let has_border = has_flag(cursor, flags, HAS_BORDER);
        let is_border = cursor.op(op::G_AND, &[is_outside, has_border]);
        let position = cursor.op_imm(op::G_SUB, order, CL_R);
        let position = cursor.op_imm(op::G_UMIN, position, 31);
        let opaque = cursor.op(op::G_LSHR, &[cursor.int(Type::I32, OPAQUE_ORDERS), position]);
        let alpha = cursor.op_imm(op::G_AND, opaque, 1);
        let words = Type::I32.vector(4);
        let border = cursor.build(op::G_INSERT, words, &[registry.null(words).into(), alpha, Operand::Lit(3)]);
        let texel = cursor.build(opcode, ty, &operands);
        let texel = cursor.bitcast(words, texel);
        let chosen = cursor.build(op::G_SELECT, words, &[is_border, border, texel]);
        let chosen = cursor.bitcast(ty, chosen);
        body.replace(self.inst, chosen);
    }
}
