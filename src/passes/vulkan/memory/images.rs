//! Images and samplers: their types on Vulkan, and texel buffers that the program sees as memory.

use super::access::Access;
use super::atomic::Atomic;
use super::code::Code;
use super::locate::Effort;
use super::roots::Storage;
use super::sites::{Action, Site};
use super::trace::Address;
use crate::base::Inst;
use crate::ir::image::{ACCESS, FORMAT, SAMPLED, TEXEL};
use crate::ir::{Body, Kind, Operand, Operands, Registry, Space, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, op};

// The values of an image's `Sampled` operand.
const WITH_SAMPLER: Operand = Operand::Lit(1);
const AS_STORAGE: Operand = Operand::Lit(2);

fn image_operands(registry: &Registry, ty: Type) -> Option<&[Operand]> {
    registry.builtin_operands(ty, op::OpTypeImage).filter(|operands| operands.len() > FORMAT)
}

/// The type of an image's channels, if it states one.
pub(super) fn texel_type(registry: &Registry, image: Type) -> Option<Type> {
    image_operands(registry, image)?[TEXEL].as_type().filter(|ty| ty.is_numeric())
}

/// The channels that `inst` reads from an image or writes to one.
pub(super) fn texel_of_use(body: &Body, registry: &Registry, inst: Inst) -> Option<Type> {
    let texel = match body[inst].op {
        op::OpImageWrite => body.type_of(registry, body.resolve(*body.operands(inst).get(2)?)),
        opcode if opcode.name().starts_with("OpImageQuery") => return None,
        _ => body[inst].ty,
    };
    texel.is_numeric().then(|| texel.scalar())
}

/// Whether `ty` is an image of a kernel, which leaves its channels' type to each instruction.
pub(super) fn is_untyped_image(registry: &Registry, ty: Type) -> bool {
    image_operands(registry, ty).is_some() && texel_type(registry, ty).is_none()
}

/// Whether `ty` is an image that states this `AccessQualifier`.
pub(super) fn has_access(registry: &Registry, ty: Type, access: u32) -> bool {
    image_operands(registry, ty).and_then(|operands| operands.get(ACCESS)) == Some(&Operand::Lit(access))
}

/// The Vulkan type for the handle `ty`. `used_as` is for an image that states no channel type.
pub(super) fn for_vulkan(registry: &Registry, ty: Type, used_as: Type) -> Type {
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

/// Vulkan reads and writes narrow channels as 32 bits.
fn widened(channel: Type) -> Type {
    match channel.kind() {
        _ if channel.bits() >= 32 => channel,
        Kind::Int => Type::I32,
        Kind::Signed => Type::signed(32),
        _ => Type::F32,
    }
}

/// The variable of an image or a sampler, with the type that one use needs.
#[derive(Clone)]
pub(super) struct Descriptor {
    pub ty: Type,
    /// For a texel buffer that is accessed through pointers, its shape is an array of texels.
    pub storage: Storage,
}

impl Descriptor {
    fn pointer(&self, code: &mut Code, address: &Address) -> Operand {
        let path = self.storage.prefix(code, address);
        self.storage.chain(code, &path, self.ty, address.flags())
    }

    pub fn load(&self, code: &mut Code, address: &Address) -> Operand {
        let pointer = self.pointer(code, address);
        code.build_with(op::OpLoad, self.ty, &[pointer], address.flags())
    }

    /// Does what `site` does to memory on the texel that it points into.
    pub fn access(&self, access: &mut Access, site: &Site, operands: &[Operand]) -> Operand {
        let registry = access.code.registry;
        let (Some(image), Some(channel)) = (image_operands(registry, self.ty), texel_type(registry, self.ty)) else {
            return access.give_up(Effort::IMPOSSIBLE, site.ty);
        };
        if site.action == Action::Length {
            let image = self.load(access.code, &site.address);
            return access.code.build(op::OpImageQuerySize, Type::I32, &[image]);
        }
        let mut place = access.start(&site.address, site.align);
        // Descend to a channel, and not to a texel of the same size as the value.
        access.descend(&mut place, site.ty.scalar());
        let (&[.., index, lane], true) = (&place.path[..], site.ty.is_numeric() && place.offset.is_zero()) else {
            return access.give_up(Effort::IMPOSSIBLE, site.ty);
        };
        if place.shape.ty.is_vector() || place.shape.ty.bits() != site.ty.bits() || channel == Type::F64 {
            return access.give_up(Effort::IMPOSSIBLE, site.ty);
        }
        let is_single = has_one_channel(image[FORMAT]);
        let code = &mut *access.code;
        if let Action::Atomic(opcode) = site.action {
            if channel != site.ty || !is_single {
                return access.give_up(Effort::IMPOSSIBLE, site.ty);
            }
            let variable = self.pointer(code, &site.address);
            let ty = registry.pointer_to(channel, Space::Image);
            let texel =
                code.build_with(op::OpImageTexelPointer, ty, &[variable, index, code.word(0)], site.address.flags());
            return Atomic { op: opcode, ty: site.ty, operands }.on(code, texel);
        }
        let texel = Texel { handle: self.load(code, &site.address), index, lane, channel };
        let read = if image[SAMPLED] == WITH_SAMPLER { op::OpImageFetch } else { op::OpImageRead };
        match site.action {
            Action::Load => texel.load(code, read, site.ty),
            Action::Store if read == op::OpImageRead => texel.store(code, operands[1], is_single),
            _ => access.give_up(Effort::IMPOSSIBLE, site.ty),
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
