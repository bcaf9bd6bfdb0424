//! Reads of a texture through a sampler.

use super::images::Image;
use super::stages::Stages;
use super::{Builder, Operand, Value, misuse};
use crate::base::Result;
use crate::ir::{self, Kind, Operands};
use crate::tables::grammar::spv::{Dim, ImageOperands};
use crate::tables::op;

/// How [`Builder::sample_with`] and [`Builder::gather`] read a texture.
#[derive(Clone, Copy, PartialEq, Hash, Debug, Default)]
pub struct Sampling {
    bias: Option<Operand>,
    level: Option<Operand>,
    gradient: Option<[Operand; 2]>,
    min_level: Option<Operand>,
    /// With how many numbers were given.
    offset: Option<([i32; 3], usize)>,
    reference: Option<Operand>,
}

impl Sampling {
    /// At the level that neighbouring pixels suggest, with no offset and no comparison.
    pub fn new() -> Sampling {
        Sampling::default()
    }

    /// At this much more than the level that neighbouring pixels suggest.
    pub fn bias(self, bias: impl Into<Operand>) -> Sampling {
        Sampling { bias: Some(bias.into()), ..self }
    }

    /// At this level of detail.
    pub fn level(self, level: impl Into<Operand>) -> Sampling {
        Sampling { level: Some(level.into()), ..self }
    }

    /// At the level that suits coordinates which change by `dx` and `dy` from one pixel to the next.
    pub fn gradient(self, dx: impl Into<Operand>, dy: impl Into<Operand>) -> Sampling {
        Sampling { gradient: Some([dx.into(), dy.into()]), ..self }
    }

    /// At no finer level than this.
    pub fn min_level(self, level: impl Into<Operand>) -> Sampling {
        Sampling { min_level: Some(level.into()), ..self }
    }

    /// So many texels further along each axis. Every device takes -8 to 7.
    pub fn offset(self, texels: &[i32]) -> Sampling {
        let padded = std::array::from_fn(|axis| texels.get(axis).copied().unwrap_or(0));
        Sampling { offset: Some((padded, texels.len())), ..self }
    }

    /// Each texel counts as 1 if `reference` passes the sampler's comparison with it, and else as 0.
    pub fn compare(self, reference: impl Into<Operand>) -> Sampling {
        Sampling { reference: Some(reference.into()), ..self }
    }

    fn states_level(self) -> bool {
        self.level.is_some() || self.gradient.is_some()
    }
}

/// Sampling. The coordinates are `F32`s, and the last picks the layer, if there are layers.
impl Builder {
    /// Filters a texture. Only a fragment shader can, since neighbouring pixels pick the level.
    #[track_caller]
    pub fn sample(&mut self, texture: Value, sampler: Value, coordinates: Value) -> Value {
        self.attempt(|b| b.emit_sample("sample", [texture, sampler, coordinates], Sampling::new()))
    }

    /// Filters a texture at a level of detail, in any stage.
    #[track_caller]
    pub fn sample_level(
        &mut self,
        texture: Value,
        sampler: Value,
        coordinates: Value,
        level: impl Into<Operand>,
    ) -> Value {
        self.sample_with(texture, sampler, coordinates, Sampling::new().level(level))
    }

    /// Filters a texture with a bias, a level, a gradient, an offset or a comparison. A comparison gives one `F32`.
    #[track_caller]
    pub fn sample_with(&mut self, texture: Value, sampler: Value, coordinates: Value, how: Sampling) -> Value {
        self.attempt(|b| b.emit_sample("sample_with", [texture, sampler, coordinates], how))
    }

    /// One channel, from 0 to 3, of each of the four texels of level 0 that a linear filter would mix: the lower left,
    /// the lower right, the upper right and the upper left. `how` may have an offset, and for channel 0 a comparison.
    #[track_caller]
    pub fn gather(&mut self, texture: Value, sampler: Value, coordinates: Value, channel: u32, how: Sampling) -> Value {
        self.attempt(|b| {
            let (image, both) = b.pair(texture, sampler)?;
            if !matches!(image.dim, Dim::_2D | Dim::Cube) {
                return Err(misuse("`gather` needs a texture of two dimensions, or a cube"));
            } else if how != (Sampling { offset: how.offset, reference: how.reference, ..Sampling::new() }) {
                return Err(misuse("`gather` reads level 0, so it takes no bias, level or gradient"));
            }
            let (op, third) = match (b.reference(&image, how)?, channel) {
                (None, 0..=3) => (op::OpImageGather, b.module.registry.u32(channel).into()),
                (Some(reference), 0) => (op::OpImageDrefGather, reference),
                _ => return Err(misuse("the channels are 0 to 3, and a comparison takes channel 0")),
            };
            let mut operands = Operands::from_slice(&[both, b.position(&image, coordinates)?, third]);
            operands.extend(b.image_operands(&image, how)?);
            b.emit_texel(op, image.channel.vector(4), &operands)
        })
    }

    /// Two `F32`s: the level that [`Builder::sample`] would read, and the level of detail before the sampler clamps it.
    /// The coordinates have no layer.
    #[track_caller]
    pub fn query_level(&mut self, texture: Value, sampler: Value, coordinates: Value) -> Value {
        self.attempt(|b| {
            b.only_in("query_level", Stages::WithDerivatives)?;
            let (image, both) = b.pair(texture, sampler)?;
            let at = b.typed(coordinates.into(), ir::Type::F32.with_lanes(image.axes()), "the coordinates")?;
            b.emit_value(op::OpImageQueryLod, ir::Type::F32.vector(2), &[both, at])
        })
    }
}

impl Builder {
    fn emit_sample(
        &mut self,
        method: &'static str,
        [texture, sampler, at]: [Value; 3],
        how: Sampling,
    ) -> Result<Value> {
        let (image, both) = self.pair(texture, sampler)?;
        if [how.bias.is_some(), how.level.is_some(), how.gradient.is_some()].iter().filter(|&&it| it).count() > 1 {
            return Err(misuse("choose one of `bias`, `level` and `gradient`"));
        } else if how.level.is_some() && how.min_level.is_some() {
            return Err(misuse("`min_level` does not go with `level`; take the greater of the two"));
        } else if !how.states_level() {
            self.only_in(method, Stages::WithDerivatives)?;
        }
        let reference = self.reference(&image, how)?;
        let (op, ty) = match (reference, how.states_level()) {
            (None, false) => (op::OpImageSampleImplicitLod, image.channel.vector(4)),
            (None, true) => (op::OpImageSampleExplicitLod, image.channel.vector(4)),
            (Some(_), false) => (op::OpImageSampleDrefImplicitLod, image.channel),
            (Some(_), true) => (op::OpImageSampleDrefExplicitLod, image.channel),
        };
        let mut operands = Operands::from_slice(&[both, self.position(&image, at)?]);
        operands.extend(reference.into_iter().chain(self.image_operands(&image, how)?));
        self.emit_texel(op, ty, &operands)
    }

    /// The texture, and the sampled image of it and the sampler.
    fn pair(&mut self, texture: Value, sampler: Value) -> Result<(Image, ir::Operand)> {
        let image = self.image_or_combined(texture)?;
        if !image.is_mipmapped() {
            return Err(misuse("a storage image, a buffer or a multisampled texture is read without a sampler"));
        } else if image.is_combined && sampler == texture {
            return Ok((image, image.handle));
        }
        let sampler = self.handle(sampler)?;
        if sampler.inner_type().kind() != Kind::Sampler {
            return Err(misuse("sampling needs a texture and a sampler, or a `combined_texture` as both"));
        }
        let image = self.without_sampler(image)?;
        let both = self.module.registry.builtin_type(op::OpTypeSampledImage, &[image.ty.into()]);
        Ok((image, self.emit(op::OpSampledImage, both, &[image.handle, self.own_value(sampler)?])?.into()))
    }

    fn position(&self, image: &Image, coordinates: Value) -> Result<ir::Operand> {
        let ty = ir::Type::F32.with_lanes(image.axes() + u32::from(image.is_arrayed));
        self.typed(coordinates.into(), ty, "the coordinates")
    }

    fn reference(&self, image: &Image, how: Sampling) -> Result<Option<ir::Operand>> {
        if how.reference.is_some() && (image.dim == Dim::_3D || image.channel != ir::Type::F32) {
            return Err(misuse("a comparison needs a texture of `Texel::Depth`, which has no third dimension"));
        }
        how.reference.map(|it| self.typed(it, ir::Type::F32, "the reference of a comparison")).transpose()
    }

    /// The mask and its parameters, or nothing.
    fn image_operands(&self, image: &Image, how: Sampling) -> Result<Vec<ir::Operand>> {
        let registry = &self.module.registry;
        let float = |operand: Operand| self.typed(operand, ir::Type::F32, "a level of detail");
        // In the order of the mask's bits.
        let mut parameters = Vec::new();
        parameters.extend(how.bias.map(|bias| (ImageOperands::Bias, float(bias))));
        parameters.extend(how.level.map(|level| (ImageOperands::Lod, float(level))));
        for step in how.gradient.into_iter().flatten() {
            let ty = ir::Type::F32.with_lanes(image.axes());
            parameters.push((ImageOperands::Grad, self.typed(step, ty, "a gradient")));
        }
        if let Some((texels, count)) = how.offset {
            if image.dim == Dim::Cube {
                return Err(misuse("a cube takes no offset"));
            } else if count != image.axes() as usize {
                return Err(misuse(format!("the offset needs {} numbers, not {count}", image.axes())));
            }
            let ty = ir::Type::I32;
            let lanes: Vec<_> = texels[..count].iter().map(|&texels| registry.int(ty, texels.into())).collect();
            let offset = if count == 1 { lanes[0] } else { registry.composite(ty.vector(image.axes()), &lanes) };
            parameters.push((ImageOperands::ConstOffset, Ok(offset.into())));
        }
        parameters.extend(how.min_level.map(|level| (ImageOperands::MinLod, float(level))));
        let mask = parameters.iter().map(|&(bit, _)| bit).reduce(|mask, bit| mask | bit);
        mask.map(|mask| Ok(mask.into())).into_iter().chain(parameters.into_iter().map(|(_, value)| value)).collect()
    }
}
