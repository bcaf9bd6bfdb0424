//! Images, buffers and the other types that only a driver sees into: their operands, and OpenCL C's names for them.

use super::{Operand, Registry, Type, TypeData};
use crate::tables::grammar::Roles;
use crate::tables::grammar::spv::{AccessQualifier, Dim};
use crate::tables::{Opcode, op};

/// Where each operand of `OpTypeImage` is.
pub mod image {
    use crate::ir::{Kind, Type};

    pub const TEXEL: usize = 0;
    pub const DIM: usize = 1;
    pub const DEPTH: usize = 2;
    pub const ARRAYED: usize = 3;
    pub const MULTISAMPLED: usize = 4;
    pub const SAMPLED: usize = 5;
    pub const FORMAT: usize = 6;
    /// Only a kernel's image has it.
    pub const ACCESS: usize = 7;

    /// Vulkan reads and writes narrow channels as 32 bits.
    pub fn widened(channel: Type) -> Type {
        match channel.kind() {
            _ if channel.bits() >= 32 => channel,
            Kind::Int => Type::I32,
            Kind::Signed => Type::signed(32),
            _ => Type::F32,
        }
    }
}

impl TypeData {
    /// Whether it is data, as a cooperative matrix is, and refers to nothing. Such types have a null value.
    pub fn is_opaque_value(&self) -> bool {
        matches!(self, TypeData::Builtin { op, .. } if op.has_role(Roles::HasNull) && *op != op::OpTypeMatrix)
    }
}

impl Registry {
    pub fn builtin_type(&self, op: Opcode, operands: &[Operand]) -> Type {
        self.intern_type(TypeData::Builtin { op, operands: operands.into() })
    }

    /// The operands of `ty`, if it is the builtin type that `opcode` declares.
    pub fn builtin_operands(&self, ty: Type, opcode: Opcode) -> Option<&[Operand]> {
        match self.type_data(ty)? {
            TypeData::Builtin { op, operands } if *op == opcode => Some(operands),
            _ => None,
        }
    }

    /// What the buffer holds that a handle of type `ty` stands for.
    pub fn buffer_contents(&self, ty: Type) -> Option<Type> {
        self.builtin_operands(ty, op::G_TYPE_BUFFER)?.first()?.as_type()
    }

    pub fn is_opaque_value(&self, ty: Type) -> bool {
        self.type_data(ty).is_some_and(TypeData::is_opaque_value)
    }

    /// Whether `ty` is a ray query or the like, which only a variable can hold.
    pub fn is_object(&self, ty: Type) -> bool {
        matches!(self.type_data(ty), Some(TypeData::Builtin { op, .. }) if op.has_role(Roles::DeclaresObject))
    }

    pub fn is_padding(&self, ty: Type) -> bool {
        self.builtin_operands(ty, op::G_TYPE_PADDING).is_some()
    }

    /// Whether `ty` is an image that a shader reads through a sampler, or that a kernel may not write.
    pub fn is_read_only_image(&self, ty: Type) -> bool {
        let Some(operands) = self.builtin_operands(ty, op::OpTypeImage) else { return false };
        match operands.get(image::SAMPLED) {
            Some(Operand::Lit(0)) => {
                operands.get(image::ACCESS).is_none_or(|&it| it == AccessQualifier::ReadOnly.into())
            }
            sampled => sampled == Some(&Operand::Lit(1)),
        }
    }

    /// What reading an image gives on Vulkan, if it states the type of its channels.
    pub fn channels_of(&self, image: Type) -> Option<Type> {
        let channel = self.builtin_operands(image, op::OpTypeImage)?.get(image::TEXEL)?.as_type()?;
        channel.is_numeric().then(|| image::widened(channel).vector(4))
    }

    /// The type of an image's size: an `i32` for each dimension, and one for the layers.
    pub fn extent_of(&self, image: Type) -> Option<Type> {
        let field = |index: usize| self.builtin_operands(image, op::OpTypeImage)?.get(index)?.as_lit();
        let dimensions = match field(image::DIM)? {
            Dim::_1D | Dim::Buffer => 1,
            Dim::_3D => 3,
            _ => 2,
        };
        Some(Type::I32.with_lanes(dimensions + u32::from(field(image::ARRAYED)? != 0)))
    }

    /// The type that OpenCL C calls `name` and then `_t`: `sampler`, `image2d_array`, `pipe`. Mangled names leave out
    /// some of the underscores. Only images and pipes have an `access`.
    pub fn opencl_type(&self, name: &str, access: u32) -> Option<Type> {
        let plain = |op| Some(self.builtin_type(op, &[]));
        match name {
            "sampler" => plain(op::OpTypeSampler),
            "event" => plain(op::OpTypeEvent),
            "clk_event" | "clkevent" => plain(op::OpTypeDeviceEvent),
            "queue" => plain(op::OpTypeQueue),
            "reserve_id" | "reserveid" => plain(op::OpTypeReserveId),
            "pipe" => Some(self.builtin_type(op::OpTypePipe, &[Operand::Lit(access)])),
            _ => {
                let (shape, traits) = name.split_at_checked("image1d".len())?;
                let has = |word: &str| u32::from(traits.contains(word));
                let dimension = match shape {
                    "image1d" if has("buffer") == 1 => Dim::Buffer,
                    "image1d" => Dim::_1D,
                    "image2d" => Dim::_2D,
                    "image3d" => Dim::_3D,
                    _ => return None,
                };
                let fields = [dimension, has("depth"), has("array"), has("msaa"), 0, 0, access].map(Operand::Lit);
                Some(self.builtin_type(op::OpTypeImage, &[&[Type::VOID.into()], &fields[..]].concat()))
            }
        }
    }
}

/// Takes `_ro`, `_wo` or `_rw` off the end of a type's name, and gives it as an `AccessQualifier`.
pub fn split_access(name: &str) -> (&str, Option<u32>) {
    match name.rsplit_once('_') {
        Some((name, "ro")) => (name, Some(AccessQualifier::ReadOnly)),
        Some((name, "wo")) => (name, Some(AccessQualifier::WriteOnly)),
        Some((name, "rw")) => (name, Some(AccessQualifier::ReadWrite)),
        _ => (name, None),
    }
}
