//! Accesses to single texels, and what an image tells of itself.

use super::images::{Image, SAMPLED, STORAGE};
use super::stages::Stages;
use super::{Builder, Operand, Value, misuse};
use crate::base::{Error, Result};
use crate::ir::{self, Kind, Operands};
use crate::tables::grammar::spv::{Dim, ImageFormat, ImageOperands, Scope};
use crate::tables::{Opcode, op};

/// What [`Builder::image_atomic`] does to a texel. The image's format says whether it is signed, unsigned or a float.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Atomic {
    /// Adds the value.
    Add,
    /// Subtracts it, from an integer.
    Sub,
    /// Keeps the lesser.
    Min,
    /// Keeps the greater.
    Max,
    /// Keeps the bits that both have.
    And,
    /// Keeps the bits that either has.
    Or,
    /// Keeps the bits that only one has.
    Xor,
    /// Writes the value.
    Exchange,
}

impl Atomic {
    fn opcode(self, channel: Kind) -> Option<Opcode> {
        Some(match (self, channel) {
            (Atomic::Exchange, _) => op::OpAtomicExchange,
            (Atomic::Add, Kind::Float) => op::OpAtomicFAddEXT,
            (Atomic::Min, Kind::Float) => op::OpAtomicFMinEXT,
            (Atomic::Max, Kind::Float) => op::OpAtomicFMaxEXT,
            (_, Kind::Float) => return None,
            (Atomic::Add, _) => op::OpAtomicIAdd,
            (Atomic::Sub, _) => op::OpAtomicISub,
            (Atomic::Min, Kind::Signed) => op::OpAtomicSMin,
            (Atomic::Max, Kind::Signed) => op::OpAtomicSMax,
            (Atomic::Min, _) => op::OpAtomicUMin,
            (Atomic::Max, _) => op::OpAtomicUMax,
            (Atomic::And, _) => op::OpAtomicAnd,
            (Atomic::Or, _) => op::OpAtomicOr,
            (Atomic::Xor, _) => op::OpAtomicXor,
        })
    }
}

/// Single texels. The coordinates are `I32`s, and the last picks the layer, or the face of a cube.
impl Builder {
    /// The texel of a storage image, or of level 0 of a texture.
    #[track_caller]
    pub fn read_texel(&mut self, image: Value, coordinates: Value) -> Value {
        self.attempt(|b| {
            let image = b.image(image)?;
            if image.is_multisampled {
                return Err(misuse("this texture is multisampled; call `read_sample`"));
            }
            let level = image.is_mipmapped().then(|| (ImageOperands::Lod, b.module.registry.u32(0).into()));
            b.emit_read(&image, coordinates, level)
        })
    }

    /// The texel of one level of a texture.
    #[track_caller]
    pub fn read_texel_level(&mut self, texture: Value, coordinates: Value, level: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let image = b.mipmapped(texture)?;
            b.emit_read(&image, coordinates, Some((ImageOperands::Lod, b.level(level.into())?)))
        })
    }

    /// One sample of a texel of a multisampled texture.
    #[track_caller]
    pub fn read_sample(&mut self, texture: Value, coordinates: Value, sample: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let image = b.multisampled(texture)?;
            let sample = b.typed(sample.into(), ir::Type::I32, "the number of a sample")?;
            b.emit_read(&image, coordinates, Some((ImageOperands::Sample, sample)))
        })
    }

    /// What an [`Builder::input_attachment`] holds at this fragment.
    #[track_caller]
    pub fn read_attachment(&mut self, attachment: Value) -> Value {
        self.attempt(|b| {
            b.only_in("read_attachment", Stages::FRAGMENT)?;
            let image = b.image_or_combined(attachment)?;
            if image.dim != Dim::SubpassData {
                return Err(misuse("this needs an `input_attachment`"));
            }
            let here = b.module.registry.null(ir::Type::I32.vector(2));
            b.emit_texel(op::OpImageRead, image.channel.vector(4), &[image.handle, here.into()])
        })
    }

    /// Writes the texel of a storage image.
    #[track_caller]
    pub fn write_texel(&mut self, image: Value, coordinates: Value, texel: Value) {
        self.attempt(|b| {
            let image = b.writable(image)?;
            let texel = b.channels(texel.into(), image.channel.vector(4), "a texel of this image")?;
            let coordinates = b.texel_position(&image, coordinates)?;
            b.emit(op::OpImageWrite, ir::Type::VOID, &[image.handle, coordinates, texel]).map(drop)
        });
    }

    /// Changes a texel of a storage image atomically, and gives its old value. The format is `R32ui`, `R32i`, `R32f`,
    /// `R64ui` or `R64i`. It is atomic for the whole device, and orders no other access.
    #[track_caller]
    pub fn image_atomic(
        &mut self,
        image: Value,
        coordinates: Value,
        operation: Atomic,
        value: impl Into<Operand>,
    ) -> Value {
        self.attempt(|b| {
            let image = b.writable(image)?;
            let op = operation.opcode(image.channel.kind());
            let op =
                op.ok_or_else(|| misuse("an image of floats has the atomics `Add`, `Min`, `Max` and `Exchange`"))?;
            b.emit_atomic(op, &image, coordinates, &[value.into()])
        })
    }

    /// Like [`Builder::image_atomic`]: writes `value` to a texel of integers if it holds `expected`.
    #[track_caller]
    pub fn image_atomic_cmpxchg(
        &mut self,
        image: Value,
        coordinates: Value,
        value: impl Into<Operand>,
        expected: impl Into<Operand>,
    ) -> Value {
        self.attempt(|b| match b.writable(image)? {
            image if image.channel.is_float() => Err(misuse("an atomic compares only the texels of integer formats")),
            image => b.emit_atomic(op::OpAtomicCompareExchange, &image, coordinates, &[value.into(), expected.into()]),
        })
    }
}

/// Queries. Each gives `I32`s.
impl Builder {
    /// The texels along each axis of an image, or of level 0 of a texture, and then its layers, if it has any.
    #[track_caller]
    pub fn image_size(&mut self, image: Value) -> Value {
        self.attempt(|b| match b.image(image)? {
            image if image.is_mipmapped() => b.emit_size(&image, b.module.registry.u32(0).into()),
            image => b.emit_value(op::OpImageQuerySize, image.size_type(), &[image.handle]),
        })
    }

    /// Like [`Builder::image_size`], of one level of a texture.
    #[track_caller]
    pub fn image_size_level(&mut self, texture: Value, level: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let image = b.mipmapped(texture)?;
            b.emit_size(&image, b.level(level.into())?)
        })
    }

    /// How many levels a texture has.
    #[track_caller]
    pub fn image_levels(&mut self, texture: Value) -> Value {
        self.attempt(|b| {
            b.mipmapped(texture).and_then(|it| b.emit_value(op::OpImageQueryLevels, ir::Type::I32, &[it.handle]))
        })
    }

    /// How many samples each texel of a multisampled texture has.
    #[track_caller]
    pub fn image_samples(&mut self, texture: Value) -> Value {
        self.attempt(|b| {
            let image = b.multisampled(texture)?;
            b.emit_value(op::OpImageQuerySamples, ir::Type::I32, &[image.handle])
        })
    }
}

impl Builder {
    fn mipmapped(&mut self, texture: Value) -> Result<Image> {
        let refusal = || misuse("a storage image, a buffer or a multisampled texture has no levels");
        Some(self.image(texture)?).filter(Image::is_mipmapped).ok_or_else(refusal)
    }

    fn multisampled(&mut self, texture: Value) -> Result<Image> {
        let refusal = || misuse("this needs a texture of `Dimension::D2Multisampled` or `D2MultisampledArray`");
        Some(self.image(texture)?).filter(|image| image.is_multisampled).ok_or_else(refusal)
    }

    fn writable(&mut self, value: Value) -> Result<Image> {
        let image = self.image(value)?;
        if image.usage != STORAGE {
            return Err(misuse("a texture cannot be written; this needs a `storage_image`"));
        } else if !image.is_writable {
            return Err(misuse("this image was declared with `Access::Read`, so it cannot be written"));
        }
        Ok(image)
    }

    fn level(&self, level: Operand) -> Result<ir::Operand> {
        self.typed(level, ir::Type::I32, "the number of a level")
    }

    fn texel_position(&self, image: &Image, coordinates: Value) -> Result<ir::Operand> {
        let lanes = (image.axes() + u32::from(image.is_arrayed)).min(3);
        self.typed(coordinates.into(), ir::Type::I32.with_lanes(lanes), "the coordinates")
    }

    /// `value` as the channels `ty`, which may be marked as signed.
    fn channels(&mut self, value: Operand, ty: ir::Type, what: &str) -> Result<ir::Operand> {
        if ty.kind() != Kind::Signed {
            return self.typed(value, ty, what);
        }
        self.emit(op::G_BITCAST, ty, &[self.typed(value, ty.as_int(), what)?]).map(Into::into)
    }

    /// Emits what gives the channels `ty`, and takes off their sign.
    pub(super) fn emit_texel(&mut self, op: Opcode, ty: ir::Type, operands: &[ir::Operand]) -> Result<Value> {
        let texel = self.emit(op, ty, operands)?.into();
        match ty.kind() {
            Kind::Signed => self.emit_value(op::G_BITCAST, ty.as_int(), &[texel]),
            _ => Ok(self.public_value(texel)),
        }
    }

    /// `detail` is one image operand with its parameter.
    fn emit_read(&mut self, image: &Image, coordinates: Value, detail: Option<(u32, ir::Operand)>) -> Result<Value> {
        let op = match image.usage {
            SAMPLED if image.dim == Dim::Cube => return Err(misuse("a cube texture is read only through a sampler")),
            SAMPLED => op::OpImageFetch,
            _ if !image.is_readable => return Err(write_only()),
            _ => op::OpImageRead,
        };
        let mut operands = Operands::from_slice(&[image.handle, self.texel_position(image, coordinates)?]);
        operands.extend(detail.into_iter().flat_map(|(bit, parameter)| [bit.into(), parameter]));
        self.emit_texel(op, image.channel.vector(4), &operands)
    }

    fn emit_size(&mut self, image: &Image, level: ir::Operand) -> Result<Value> {
        self.emit_value(op::OpImageQuerySizeLod, image.size_type(), &[image.handle, level])
    }

    fn emit_atomic(&mut self, op: Opcode, image: &Image, coordinates: Value, values: &[Operand]) -> Result<Value> {
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        if ![R32ui, R32i, R32f, R64ui, R64i].contains(&image.format) {
            return Err(misuse("an atomic needs an image whose format is `R32ui`, `R32i`, `R32f`, `R64ui` or `R64i`"));
        } else if !image.is_readable {
            return Err(write_only());
        }
        let registry = &self.module.registry;
        let pointer = registry.pointer_to(image.channel, ir::Space::Image);
        let [zero, scope] = [0, Scope::Device].map(|number| ir::Operand::from(registry.u32(number)));
        let at = self.texel_position(image, coordinates)?;
        let texel = self.emit(op::OpImageTexelPointer, pointer, &[image.handle, at, zero])?;
        let mut operands = Operands::from_slice(&[texel.into(), scope]);
        // An exchange that compares has a second order, for when it fails.
        operands.extend(values.iter().map(|_| zero));
        for &value in values {
            operands.push(self.channels(value, image.channel, "the value of this atomic")?);
        }
        self.emit_texel(op, image.channel, &operands)
    }
}

fn write_only() -> Error {
    misuse("this image was declared with `Access::Write`, so it cannot be read")
}
