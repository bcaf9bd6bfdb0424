//! Loads handles from their variables, and accesses the texels that the program sees as memory.

use crate::ir::image::{FORMAT, SAMPLED};
use crate::ir::{Kind, Operand, Operands, Space, Type};
use crate::passes::vulkan::memory::Code;
use crate::passes::vulkan::memory::chains::{Atomic, Fixups, Layout, Lowering};
use crate::passes::vulkan::memory::images::{WITH_SAMPLER, image_operands, texel_type};
use crate::passes::vulkan::memory::origins::{Access, Action, Address};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, op};

/// A variable as it has been declared in the end.
pub struct Declared<'a> {
    pub layout: &'a Layout,
    pub variable: Operand,
    /// What it holds; of an array of descriptors, what each holds.
    pub ty: Type,
}

impl Declared<'_> {
    pub fn pointer(&self, code: &mut Code, address: &Address) -> Operand {
        let mut path = self.layout.prefix(code, address);
        path.truncate(self.layout.declaration.descriptors.is_some().into());
        self.layout.chain(code, self.variable, &path, self.ty, address.flags())
    }

    pub fn load(&self, code: &mut Code, address: &Address) -> Operand {
        let pointer = self.pointer(code, address);
        code.build_with(op::OpLoad, self.ty, &[pointer], address.flags())
    }

    /// Does what `access` does to memory on the texel that it points into.
    pub fn access_texel(&self, lowering: &mut Lowering, access: &Access, operands: &[Operand]) -> Operand {
        let registry = lowering.code.registry;
        let (Some(image), Some(channel)) = (image_operands(registry, self.ty), texel_type(registry, self.ty)) else {
            return lowering.give_up(Fixups::IMPOSSIBLE, access.ty);
        };
        if matches!(access.action, Action::Length) {
            let image = self.load(lowering.code, &access.address);
            return lowering.code.build(op::OpImageQuerySize, Type::I32, &[image]);
        }
        let mut chain = lowering.start(&access.address, access.align);
        // Descend to a channel, and not to a texel of the same size as the value.
        lowering.descend(&mut chain, access.ty.scalar());
        let (&[.., index, lane], true) = (&chain.path[..], access.ty.is_numeric() && chain.offset.is_zero()) else {
            return lowering.give_up(Fixups::IMPOSSIBLE, access.ty);
        };
        if chain.shape.ty.is_vector() || chain.shape.ty.bits() != access.ty.bits() || channel == Type::F64 {
            return lowering.give_up(Fixups::IMPOSSIBLE, access.ty);
        }
        let index = access.address.coordinates.unwrap_or(index);
        if registry.extent_of(self.ty) != Some(lowering.code.type_of(index)) {
            return lowering.give_up(Fixups::IMPOSSIBLE, access.ty);
        }
        let is_single = has_one_channel(image[FORMAT]);
        let code = &mut *lowering.code;
        if let Action::Atomic(opcode) = access.action {
            if channel != access.ty || !is_single {
                return lowering.give_up(Fixups::IMPOSSIBLE, access.ty);
            }
            let variable = self.pointer(code, &access.address);
            let ty = registry.pointer_to(channel, Space::Image);
            let texel =
                code.build_with(op::OpImageTexelPointer, ty, &[variable, index, code.word(0)], access.address.flags());
            return Atomic { op: opcode, ty: access.ty, operands }.on(code, texel);
        }
        let texel = Texel { handle: self.load(code, &access.address), index, lane, channel };
        let read = if image[SAMPLED] == WITH_SAMPLER { op::OpImageFetch } else { op::OpImageRead };
        match access.action {
            Action::Load => texel.load(code, read, access.ty),
            Action::Store if read == op::OpImageRead => texel.store(code, operands[1], is_single),
            _ => lowering.give_up(Fixups::IMPOSSIBLE, access.ty),
        }
    }
}

/// By the format's name: `R32f`, but not `Rg32f` or `R11fG11fB10f`.
fn has_one_channel(format: Operand) -> bool {
    let format = format.as_lit().and_then(|format| OperandKind::ImageFormat.enumerant(format));
    format.is_some_and(|format| format.name().starts_with('R') && !format.name().contains(['g', 'G']))
}

/// The channels of one texel, from `lane` on.
struct Texel {
    handle: Operand,
    index: Operand,
    lane: Operand,
    channel: Type,
}

impl Texel {
    /// The four channels, as signless numbers.
    fn read(&self, code: &mut Code, read: Opcode) -> Operand {
        let texel = code.build(read, self.channel.vector(4), &[self.handle, self.index]);
        code.reinterpret(self.signless().vector(4), texel)
    }

    fn signless(&self) -> Type {
        if self.channel.is_float() { self.channel } else { self.channel.as_int() }
    }

    /// What the program's `ty` is among the channels, before they are widened.
    fn narrow(&self, ty: Type) -> Type {
        if self.channel.is_float() { Type::float(ty.bits()).like(ty) } else { ty.as_int() }
    }

    fn load(&self, code: &mut Code, read: Opcode, ty: Type) -> Operand {
        let texel = self.read(code, read);
        let channel = self.signless();
        let lane = |number: u32| {
            let lane = code.word_op(op::G_ADD, self.lane, number.into());
            match code.registry.as_bits(lane) {
                Some(lane) => code.extract(channel, texel, lane.min(3) as u32),
                None => code.build(op::G_EXTRACT_DYNAMIC, channel, &[texel, lane]),
            }
        };
        let lanes: Operands =
            if ty.lanes() == 4 { [texel].into_iter().collect() } else { (0..ty.lanes()).map(lane).collect() };
        let wide = if let [only] = lanes[..] { only } else { code.build(op::G_CONSTRUCT, channel.like(ty), &lanes) };
        let value = code.build(if channel.is_float() { op::G_FPTRUNC } else { op::G_TRUNC }, self.narrow(ty), &[wide]);
        code.reinterpret(ty, value)
    }

    fn store(&self, code: &mut Code, value: Operand, has_one_channel: bool) -> Operand {
        let ty = code.type_of(value);
        let channel = self.signless();
        let widen = match self.channel.kind() {
            Kind::Int => op::G_ZEXT,
            Kind::Signed => op::G_SEXT,
            _ => op::G_FPEXT,
        };
        let value = code.reinterpret(self.narrow(ty), value);
        let value = code.build(widen, channel.like(ty), &[value]);
        // A vector is a whole texel. A scalar may be one channel of several, and the others must stay.
        let is_whole = code.registry.as_bits(self.lane) == Some(0) && (ty.is_vector() || has_one_channel);
        let mut texel = match is_whole {
            true if ty.lanes() == 4 => value,
            true => code.registry.null(channel.vector(4)).into(),
            false => self.read(code, op::OpImageRead),
        };
        for number in (0..ty.lanes()).filter(|_| ty.lanes() < 4) {
            let scalar = if ty.is_vector() { code.extract(channel, value, number) } else { value };
            let lane = code.word_op(op::G_ADD, self.lane, number.into());
            texel = match code.registry.as_bits(lane) {
                Some(lane) => {
                    code.build(op::G_INSERT, channel.vector(4), &[texel, scalar, Operand::Lit(lane.min(3) as u32)])
                }
                None => code.build(op::G_INSERT_DYNAMIC, channel.vector(4), &[texel, scalar, lane]),
            };
        }
        let texel = code.reinterpret(self.channel.vector(4), texel);
        code.build(op::OpImageWrite, Type::VOID, &[self.handle, self.index, texel])
    }
}
