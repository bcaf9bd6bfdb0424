//! Images of one level, and samplers. A handle is the index of its argument, or the settings of a literal sampler.

use half::f16;

use super::Argument;
use super::machine::{Interpreter, Value, not_poison, undefined_behaviour};
use super::memory::{State, Variable};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::AddressMode;
use crate::ir::{Kind, Type, image, mask, sign_extend};
use crate::tables::grammar::spv::{Dim, ImageOperands, SamplerAddressingMode};
use crate::tables::op;
use crate::workbench::formats::{ChannelOrder, ChannelType, Extent, Format, Sampler};
use crate::workbench::semantics::{self, Bits, Number, Operation, Scalar};

/// Marks a literal sampler's handle. Below it are its addressing mode, and a bit each for normalized and linear.
const LITERAL: u64 = 1 << 31;

/// Four channels. A double holds any of them exactly.
#[derive(Clone, Copy)]
struct Texel {
    channels: [f64; 4],
    state: State,
}

#[derive(Clone, Copy)]
struct Image {
    address: u64,
    extent: Extent,
    format: Format,
}

/// Along each axis, and then the layer.
type Position = [i64; 4];

impl Image {
    fn address_of(&self, [x, y, z, layer]: Position) -> Option<u64> {
        let [width, height, depth] = self.extent.size;
        let mut axes = [(layer, self.extent.layers.unwrap_or(1)), (z, depth), (y, height), (x, width)].into_iter();
        let inside = |index: u64, (at, size): (i64, u32)| {
            (0..size.into()).contains(&at).then(|| index * u64::from(size) + at as u64)
        };
        Some(self.address + axes.try_fold(0, inside)? * self.format.size() as u64)
    }

    /// Where in a texel each of the channels in memory belongs.
    fn channels(&self) -> &'static [usize] {
        match self.format.0 {
            ChannelOrder::R => &[0],
            ChannelOrder::Rg => &[0, 1],
            ChannelOrder::Rgba => &[0, 1, 2, 3],
            ChannelOrder::Bgra => &[2, 1, 0, 3],
        }
    }

    fn channel_size(&self) -> usize {
        self.format.size() / self.channels().len()
    }

    /// What an image with no alpha channel has there is 1.
    fn black(&self) -> Texel {
        Texel { channels: [0.0, 0.0, 0.0, u8::from(self.channels().len() < 4).into()], state: State::Defined }
    }

    /// The least and the greatest number that a channel stores, and what stands for 1. `None` for floats.
    fn range(&self) -> Option<(f64, f64, f64)> {
        use ChannelType::{F16, F32, I8, I16, I32, Snorm8, Snorm16, U8, U16, U32, Unorm8, Unorm16};
        let unsigned = mask(8 * self.channel_size() as u32) as f64;
        let signed = (unsigned - 1.0) / 2.0;
        match self.format.1 {
            F16 | F32 => None,
            Unorm8 | Unorm16 => Some((0.0, unsigned, unsigned)),
            Snorm8 | Snorm16 => Some((-signed, signed, signed)),
            U8 | U16 | U32 => Some((0.0, unsigned, 1.0)),
            I8 | I16 | I32 => Some((-signed - 1.0, signed, 1.0)),
        }
    }

    fn decode(&self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self.range() {
            None if bytes.len() == 2 => f16::from_bits(bits as u16).into(),
            None => f32::from_bits(bits as u32).into(),
            Some((0.0, _, one)) => bits as f64 / one,
            Some((least, _, one)) => (sign_extend(bits, 8 * bytes.len() as u32) as f64).max(least) / one,
        }
    }

    fn encode(&self, channel: f64) -> u64 {
        match self.range() {
            None if self.channel_size() == 2 => f16::from_f64(channel).to_bits().into(),
            None => (channel as f32).to_bits().into(),
            Some((least, greatest, one)) => (channel * one).round_ties_even().clamp(least, greatest) as i64 as u64,
        }
    }

    fn check_texel_type(&self, ty: Type) -> Result<()> {
        match self.range().is_some_and(|(.., one)| one == 1.0) == ty.is_float() {
            true => Err(undefined_behaviour(format!("an image of `{}` has no texels of `{ty:?}`", self.format))),
            false => Ok(()),
        }
    }
}

fn numbers(value: &Value, is_signed: bool) -> impl Iterator<Item = f64> {
    value.scalars().into_iter().map(move |scalar| match scalar.ty.is_float() {
        true => semantics::float_of(scalar),
        false if is_signed => scalar.bits.signed() as f64,
        false => scalar.bits.saturated() as f64,
    })
}

/// The index of the texel that stands for `index`; `None` for the border.
fn wrapped(index: i64, size: u32, mode: AddressMode) -> Option<i64> {
    let size = i64::from(size);
    match mode {
        AddressMode::Repeat => Some(index.rem_euclid(size)),
        AddressMode::MirroredRepeat => Some(index.rem_euclid(2 * size)).map(|index| index.min(2 * size - 1 - index)),
        AddressMode::ClampToEdge => Some(index.clamp(0, size - 1)),
        AddressMode::ClampToBorder => (0..size).contains(&index).then_some(index),
    }
}

/// The operand for one bit of the image operands, which are a mask and then those of each bit.
fn parameter(operands: &[Value], bit: u32) -> Option<&Value> {
    let given = operands.first()?.known()? as u32;
    let before = given & (bit - 1);
    let index = 1 + before.count_ones() + u32::from(before & ImageOperands::Grad != 0);
    operands.get(index as usize).filter(|_| given & bit != 0)
}

fn not_modelled(what: &str) -> Error {
    Error::unsupported(Loc::UNKNOWN, format!("{what} is not modelled"))
}

impl Interpreter<'_> {
    /// The handle of type `ty` for an argument, if that is of the right kind.
    pub fn handle(&self, ty: Type, index: usize) -> Result<Value> {
        let field = |at: usize| self.registry.builtin_operands(ty, op::OpTypeImage)?.get(at)?.as_lit();
        let wanted = match (ty.kind(), &self.launch.arguments[index]) {
            (Kind::Sampler, Argument::Sampler(_)) => None,
            (Kind::Sampler, _) => Some("a sampler".to_owned()),
            (Kind::Image, _) if field(image::MULTISAMPLED) != Some(0) => return Err(not_modelled("multisampling")),
            (Kind::Image, given) => {
                let dimensions = match field(image::DIM).unwrap_or(Dim::_2D) {
                    Dim::_1D | Dim::Buffer => 1,
                    Dim::_2D => 2,
                    Dim::_3D => 3,
                    _ => return Err(not_modelled("an image of this shape")),
                };
                let has_layers = field(image::ARRAYED) != Some(0);
                let fits = matches!(given, Argument::Image(extent, format, bytes)
                    if (extent.dimensions, extent.layers.is_some()) == (dimensions, has_layers)
                        && !bytes.is_empty() && extent.texels().checked_mul(format.size()) == Some(bytes.len()));
                let layers = if has_layers { " and layers" } else { "" };
                (!fits)
                    .then(|| format!("an image of {dimensions} dimensions{layers}, with the bytes of all its texels"))
            }
            _ => return Err(not_modelled("a handle that is no image or sampler")),
        };
        wanted.map_or(Ok(self.pointer(ty, index as u64)), |it| {
            Err(Error::usage(format!("argument {index} should be {it}")))
        })
    }

    fn image(&mut self, handle: &Value) -> Result<Image> {
        let handle = handle.members().first().unwrap_or(handle);
        let mut index = not_poison(handle, "an image")?.saturated();
        if handle.ty().is_pointer() {
            index = self.load(self.registry.size_type(), index)?.known().unwrap_or(u64::MAX);
        }
        let Some(&Argument::Image(extent, format, _)) = self.launch.arguments.get(index as usize) else {
            return Err(undefined_behaviour("this is no image"));
        };
        Ok(Image { address: self.address_of(Variable::Argument(index as usize))?, extent, format })
    }

    fn sampler(&self, pair: &Value) -> Result<Sampler> {
        let handle = pair.members().get(1).and_then(Value::known).unwrap_or(LITERAL - 1);
        match self.launch.arguments.get(handle as usize) {
            Some(&Argument::Sampler(sampler)) => {
                let is_scaled = self.scaled_samplers.contains(&(handle as usize));
                Ok(Sampler { normalized_coordinates: sampler.normalized_coordinates || is_scaled, ..sampler })
            }
            _ if handle & LITERAL == 0 => Err(undefined_behaviour("this is no sampler")),
            _ => Ok(Sampler {
                address_mode: match (handle >> 2) as u32 & 7 {
                    SamplerAddressingMode::Clamp => AddressMode::ClampToBorder,
                    SamplerAddressingMode::Repeat => AddressMode::Repeat,
                    SamplerAddressingMode::RepeatMirrored => AddressMode::MirroredRepeat,
                    _ => AddressMode::ClampToEdge,
                },
                normalized_coordinates: handle & 2 != 0,
                linear: handle & 1 != 0,
            }),
        }
    }

    /// `None` for an instruction that is not about images.
    pub fn on_image(&mut self, operation: Operation, operands: &[Value]) -> Result<Option<Value>> {
        let Operation { op, ty, .. } = operation;
        let integers = |numbers: &[u32]| {
            let lane = |lane: usize| Number::constant(ty.bits(), numbers.get(lane).copied().unwrap_or(0).into());
            Value::from_lanes(ty, |index| Ok(Scalar::new(ty.scalar(), lane(index))))
        };
        Ok(Some(match (op, operands) {
            (op::OpConstantSampler, [_, _, _]) => {
                let settings = operands.iter().fold(0, |bits, setting| bits << 1 | setting.known().unwrap_or(0));
                self.pointer(ty, LITERAL | settings)
            }
            (op::OpSampledImage, [_, _]) => Value::Composite(ty, operands.into()),
            (op::OpImage, [pair]) => pair.members().first().ok_or_else(|| operation.unknown())?.clone(),
            (op::OpImageQuerySize | op::OpImageQuerySizeLod, [image, ..]) => {
                let extent = self.image(image)?.extent;
                integers(&[&extent.size[..extent.dimensions], extent.layers.as_slice()].concat())?
            }
            (op::OpImageQueryLevels, [_]) => integers(&[1])?,
            (op::OpImageQueryOrder, [image]) => {
                integers(&[self.image(image)?.format.0 as u32 - ChannelOrder::R as u32])?
            }
            (op::OpImageQueryFormat, [image]) => {
                integers(&[self.image(image)?.format.1 as u32 - ChannelType::Snorm8 as u32])?
            }
            (op::OpImageTexelPointer, [image, at, _]) => {
                let image = self.image(image)?;
                self.pointer(ty, texel_address(&image, at, &[])?)
            }
            (op::OpImageRead | op::OpImageFetch, [image, at, rest @ ..]) => {
                let image = self.image(image)?;
                let texel = self.read_texel(&image, texel_address(&image, at, rest)?)?;
                texel_value(&image, ty, texel)?
            }
            (op::OpImageWrite, [image, at, texel, rest @ ..]) => {
                let image = self.image(image)?;
                self.write_texel(&image, texel_address(&image, at, rest)?, texel)?;
                Value::of_type(ty)
            }
            (op::OpImageSampleExplicitLod | op::OpImageSampleImplicitLod, [pair, at, rest @ ..]) => {
                let image = self.image(pair)?;
                let corners = self.footprint(&image, self.sampler(pair)?, at, rest)?;
                let used = || corners.iter().filter(|(weight, _)| *weight != 0.0);
                let channels = [0, 1, 2, 3].map(|at| used().map(|(weight, texel)| weight * texel.channels[at]).sum());
                let state = used().map(|(_, texel)| texel.state).fold(State::Defined, State::max);
                texel_value(&image, ty, Texel { channels, state })?
            }
            (op::OpImageGather, [pair, at, channel, rest @ ..]) => {
                let image = self.image(pair)?;
                let corners = self.footprint(&image, Sampler { linear: true, ..self.sampler(pair)? }, at, rest)?;
                let (&[_, _, _, _], Some(channel @ 0..4)) = (&corners[..], channel.known()) else {
                    return Err(operation.unknown());
                };
                let channels = [2, 3, 1, 0].map(|corner| corners[corner].1.channels[channel as usize]);
                let state = corners.iter().map(|(_, texel)| texel.state).fold(State::Defined, State::max);
                texel_value(&image, ty, Texel { channels, state })?
            }
            _ => return Ok(None),
        }))
    }

    fn read_texel(&mut self, image: &Image, address: u64) -> Result<Texel> {
        let (bytes, states) = self.memory.read(address, image.format.size() as u64)?;
        let mut texel = Texel { state: states.iter().copied().fold(State::Defined, State::max), ..image.black() };
        for (&channel, bytes) in image.channels().iter().zip(bytes.chunks(image.channel_size())) {
            texel.channels[channel] = image.decode(bytes);
        }
        Ok(texel)
    }

    fn write_texel(&mut self, image: &Image, address: u64, texel: &Value) -> Result<()> {
        image.check_texel_type(texel.ty())?;
        let is_signed = image.range().is_some_and(|(least, ..)| least < 0.0);
        let given: Vec<_> = numbers(texel, is_signed).zip(texel.scalars()).collect();
        let ty = Type::int(8 * image.channel_size() as u32);
        for (&channel, at) in image.channels().iter().zip((address..).step_by(image.channel_size())) {
            let &(number, scalar) = given.get(channel).ok_or_else(|| undefined_behaviour("a texel lacks a channel"))?;
            let bits = Number::constant(ty.bits(), image.encode(number));
            self.store(at, &Value::Scalar(Scalar { ty, bits, ..scalar.clone() }))?;
        }
        Ok(())
    }

    /// The texels that a filter takes, with their weights. The first axis changes fastest.
    fn footprint(&mut self, image: &Image, sampler: Sampler, at: &Value, rest: &[Value]) -> Result<Vec<(f64, Texel)>> {
        let Extent { size, dimensions, layers } = image.extent;
        let at = coordinates(image, at)?;
        let offset = offset(rest);
        let layer =
            layers.map_or(0, |layers| (at[dimensions].round_ties_even() as i64).clamp(0, i64::from(layers) - 1));
        let mut corners = Vec::new();
        for corner in 0..if sampler.linear { 1 << dimensions } else { 1 } {
            let mut weight = 1.0;
            let mut position = [0, 0, 0, layer];
            for axis in 0..dimensions {
                let scale = if sampler.normalized_coordinates { size[axis] as f32 } else { 1.0 };
                let along = f64::from(at[axis] as f32 * scale) - if sampler.linear { 0.5 } else { 0.0 };
                let step = corner >> axis & 1;
                if sampler.linear {
                    weight *= 1.0 - (along.floor() + step as f64 - along).abs();
                }
                let index = (along.floor() as i64).saturating_add(step + offset[axis]);
                position[axis] = wrapped(index, size[axis], sampler.address_mode).unwrap_or(-1);
            }
            let texel = image.address_of(position).map(|address| self.read_texel(image, address));
            corners.push((weight, texel.unwrap_or(Ok(image.black()))?));
        }
        Ok(corners)
    }
}

/// One for each axis, and then any for the layer.
fn coordinates(image: &Image, at: &Value) -> Result<Vec<f64>> {
    let count = image.extent.dimensions + usize::from(image.extent.layers.is_some());
    let scalars = at.scalars();
    match scalars.get(..count) {
        Some(used) if !used.iter().any(|scalar| scalar.poison) => Ok(numbers(at, true).take(count).collect()),
        _ => Err(undefined_behaviour("a coordinate is poison, or missing")),
    }
}

fn offset(operands: &[Value]) -> [i64; 3] {
    let given = parameter(operands, ImageOperands::ConstOffset).or(parameter(operands, ImageOperands::Offset));
    let mut axes = given.into_iter().flat_map(|offset| numbers(offset, true));
    [(); 3].map(|()| axes.next().unwrap_or(0.0) as i64)
}

fn texel_address(image: &Image, at: &Value, operands: &[Value]) -> Result<u64> {
    let at = coordinates(image, at)?;
    let offset = offset(operands);
    let dimensions = image.extent.dimensions;
    let mut position = [0, 0, 0, at.get(dimensions).map_or(0, |&layer| layer as i64)];
    (0..dimensions).for_each(|axis| position[axis] = (at[axis] as i64).saturating_add(offset[axis]));
    let level = parameter(operands, ImageOperands::Lod).and_then(Value::known).unwrap_or(0);
    image.address_of(position).filter(|_| level == 0).ok_or_else(|| {
        let size = &image.extent.size[..dimensions];
        let at: Vec<_> = at.iter().map(|&it| it as i64).collect();
        Error::malformed(Loc::UNKNOWN, format!("out of bounds: texel {at:?} of level {level}, in an image of {size:?}"))
    })
}

fn texel_value(image: &Image, ty: Type, texel: Texel) -> Result<Value> {
    image.check_texel_type(ty)?;
    Value::from_lanes(ty, |lane| {
        let channel = texel.channels[lane % 4];
        let bits = if ty.is_float() {
            semantics::float_bits(ty, channel)
        } else {
            Number::constant(ty.bits(), channel as i64 as u64)
        };
        let poison = texel.state == State::Poison;
        Ok(Scalar { ty: ty.scalar(), bits, poison, undefined: texel.state != State::Defined })
    })
}
