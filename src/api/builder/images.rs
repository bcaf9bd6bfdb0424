//! Images and samplers.

use super::{Access, Argument, Binding, Builder, Operand, Space, Type, Value, misuse};
use crate::base::Result;
use crate::ir::{self, ConstData, Kind, TypeData};
use crate::tables::grammar::spv::{self, ImageOperands};
use crate::tables::{Opcode, op};

/// The shape of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Dimension {
    /// A row.
    D1,
    /// A picture.
    D2,
    /// A volume.
    D3,
    /// The six faces of a cube.
    Cube,
    /// A row that lives in a buffer.
    Buffer,
    /// Layers of rows; the last coordinate picks one.
    D1Array,
    /// Layers of pictures; the last coordinate picks one.
    D2Array,
}

impl Dimension {
    /// SPIR-V's `Dim` and `Arrayed`.
    fn operands(self) -> (u32, u32) {
        match self {
            Dimension::D1 | Dimension::D1Array => (spv::Dim::_1D, (self == Dimension::D1Array).into()),
            Dimension::D2 | Dimension::D2Array => (spv::Dim::_2D, (self == Dimension::D2Array).into()),
            Dimension::D3 => (spv::Dim::_3D, 0),
            Dimension::Cube => (spv::Dim::Cube, 0),
            Dimension::Buffer => (spv::Dim::Buffer, 0),
        }
    }
}

/// The values of an image type's `Sampled` operand.
const FOR_KERNELS: u32 = 0;
const SAMPLED: u32 = 1;
const STORAGE: u32 = 2;

/// What an image's type says of the instructions on it.
struct Image {
    handle: ir::Operand,
    ty: ir::Type,
    texel: ir::Type,
    usage: u32,
    coordinates: u32,
}

/// Images. Kernels take them as arguments, and use [`Builder::opencl`] on them; shaders bind them.
///
/// Where a method takes an image or a sampler, it takes the address that declaring it gave, or a handle that was loaded
/// from an array of them. A texel is four `F32`s, or four `I32`s for an integer format.
impl Builder {
    /// The type of a kernel's image argument.
    #[track_caller]
    pub fn image_type(&mut self, dimension: Dimension, access: Access) -> Type {
        let access = match access {
            Access::Read => "ReadOnly",
            Access::Write => "WriteOnly",
            Access::ReadWrite => "ReadWrite",
        };
        self.attempt(|b| b.image_of(ir::Type::VOID, dimension, FOR_KERNELS, &["Unknown".into(), access.into()]))
    }

    /// The type of a sampler.
    #[track_caller]
    pub fn sampler_type(&mut self) -> Type {
        self.attempt(|b| b.builtin_type(op::OpTypeSampler, &[]))
    }

    /// The type of a texture of floats, which picking one from an array of them needs.
    #[track_caller]
    pub fn texture_type(&mut self, dimension: Dimension) -> Type {
        self.attempt(|b| b.image_of(ir::Type::F32, dimension, SAMPLED, &["Unknown".into()]))
    }

    /// An image of floats to sample or to read.
    #[track_caller]
    pub fn texture(&mut self, name: &str, binding: Binding, dimension: Dimension) -> Value {
        let ty = self.texture_type(dimension);
        self.descriptor(name, binding, ty)
    }

    /// An image to read and write, in a format as SPIR-V names it, such as `"Rgba8"` or `"R32ui"`.
    #[track_caller]
    pub fn storage_image(
        &mut self,
        name: &str,
        binding: Binding,
        dimension: Dimension,
        format: &str,
        access: Access,
    ) -> Value {
        self.attempt(|b| {
            let bits = if format.starts_with("R64") { 64 } else { 32 };
            let channel = match format.as_bytes() {
                [.., b'u', b'i'] => ir::Type::int(bits),
                [.., b'i'] => ir::Type::signed(bits),
                _ => ir::Type::F32,
            };
            let ty = b.image_of(channel, dimension, STORAGE, &[format.into()])?;
            b.resource(name, binding, ty, Space::UniformConstant, access)
        })
    }

    /// A sampler.
    #[track_caller]
    pub fn sampler(&mut self, name: &str, binding: Binding) -> Value {
        let ty = self.sampler_type();
        self.descriptor(name, binding, ty)
    }

    /// A resource of any opaque type, such as one from [`Builder::spirv_type`].
    #[track_caller]
    pub fn descriptor(&mut self, name: &str, binding: Binding, ty: Type) -> Value {
        self.attempt(|b| match b.own_type(ty)?.is_handle() {
            true => b.resource(name, binding, ty, Space::UniformConstant, Access::ReadWrite),
            false => Err(misuse("a descriptor holds an image, a sampler or another opaque type")),
        })
    }

    /// Filters a texture at float coordinates. Only a fragment shader can, since neighbouring pixels pick the level.
    #[track_caller]
    pub fn sample(&mut self, texture: Value, sampler: Value, coordinates: Value) -> Value {
        self.attempt(|b| b.emit_sample(op::OpImageSampleImplicitLod, [texture, sampler, coordinates], &[]))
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
        self.attempt(|b| {
            let level = level.into();
            if level.known_type().is_some_and(|ty| ty != ir::Type::F32) {
                return Err(misuse("a level of detail is an `f32`"));
            }
            let level = [ImageOperands::Lod.into(), b.settle(level, || Some(ir::Type::F32))?];
            b.emit_sample(op::OpImageSampleExplicitLod, [texture, sampler, coordinates], &level)
        })
    }

    /// The texel of a texture or a storage image at integer coordinates.
    #[track_caller]
    pub fn read_texel(&mut self, image: Value, coordinates: Value) -> Value {
        self.attempt(|b| {
            let image = b.image(image)?;
            let op = if image.usage == SAMPLED { op::OpImageFetch } else { op::OpImageRead };
            b.emit_texel(op, &image, &[image.handle, b.coordinates(&image, coordinates, ir::Type::I32)?])
        })
    }

    /// Writes the texel of a storage image at integer coordinates.
    #[track_caller]
    pub fn write_texel(&mut self, image: Value, coordinates: Value, texel: Value) {
        self.attempt(|b| {
            let image = b.image(image)?;
            let mut value = b.own_value(texel)?;
            if image.usage != STORAGE || texel.inner_type() != unsigned(image.texel) {
                return Err(misuse(format!(
                    "this needs a storage image and a texel of type `{:?}`",
                    unsigned(image.texel)
                )));
            } else if image.texel.kind() == Kind::Signed {
                value = b.emit(op::G_BITCAST, image.texel, &[value])?.into();
            }
            let coordinates = b.coordinates(&image, coordinates, ir::Type::I32)?;
            b.emit(op::OpImageWrite, ir::Type::VOID, &[image.handle, coordinates, value]).map(drop)
        });
    }
}

fn unsigned(ty: ir::Type) -> ir::Type {
    if ty.kind() == Kind::Signed { ty.as_int() } else { ty }
}

impl Builder {
    /// `rest` is the format, and for kernels the access.
    fn image_of(&self, channel: ir::Type, dimension: Dimension, usage: u32, rest: &[Argument]) -> Result<Type> {
        let (dim, arrayed) = dimension.operands();
        let shape = [self.public_type(channel).into(), dim.into(), 0.into(), arrayed.into(), 0.into(), usage.into()];
        self.builtin_type(op::OpTypeImage, &[&shape, rest].concat())
    }

    /// Loads the handle, if `value` is the address of a global.
    fn handle(&mut self, value: Value) -> Result<Value> {
        let registry = &self.module.registry;
        match self.own_value(value)?.as_const().map(|address| registry.const_data(address)) {
            Some(&ConstData::Global(global)) => self.emit_load(registry.globals[global].ty, value, None),
            _ => Ok(value),
        }
    }

    fn image(&mut self, value: Value) -> Result<Image> {
        use ir::Operand::{Lit, Type};
        let value = self.handle(value)?;
        if let Some(TypeData::Builtin { op: op::OpTypeImage, operands }) =
            self.module.registry.type_data(value.inner_type())
            && let [Type(channel), Lit(dim), _, Lit(arrayed), _, Lit(usage @ (SAMPLED | STORAGE)), ..] = **operands
        {
            let axes = match dim {
                spv::Dim::_1D | spv::Dim::Buffer => 1,
                spv::Dim::_3D | spv::Dim::Cube => 3,
                _ => 2,
            };
            let handle = self.own_value(value)?;
            let ty = value.inner_type();
            return Ok(Image { handle, ty, texel: channel.vector(4), usage, coordinates: axes + arrayed.min(1) });
        }
        Err(misuse(
            "this is no texture or storage image; for a kernel's image, call `opencl` with `read_imagef` or the like",
        ))
    }

    fn coordinates(&self, image: &Image, coordinates: Value, scalar: ir::Type) -> Result<ir::Operand> {
        let operand = self.own_value(coordinates)?;
        let wanted = scalar.with_lanes(image.coordinates);
        let misfit = || misuse(format!("the coordinates must be `{wanted:?}`, not `{:?}`", coordinates.ty()));
        (coordinates.inner_type() == wanted).then_some(operand).ok_or_else(misfit)
    }

    fn emit_sample(
        &mut self,
        op: Opcode,
        [texture, sampler, coordinates]: [Value; 3],
        rest: &[ir::Operand],
    ) -> Result<Value> {
        let image = self.image(texture)?;
        let sampler = self.handle(sampler)?;
        if image.usage != SAMPLED || sampler.inner_type().kind() != Kind::Sampler {
            return Err(misuse("sampling needs a texture and a sampler"));
        }
        let coordinates = self.coordinates(&image, coordinates, ir::Type::F32)?;
        let both = self.module.registry.builtin_type(op::OpTypeSampledImage, &[image.ty.into()]);
        let both = self.emit(op::OpSampledImage, both, &[image.handle, self.own_value(sampler)?])?;
        self.emit_texel(op, &image, &[&[both.into(), coordinates], rest].concat())
    }

    fn emit_texel(&mut self, op: Opcode, image: &Image, operands: &[ir::Operand]) -> Result<Value> {
        let texel = self.emit(op, image.texel, operands)?.into();
        match unsigned(image.texel) {
            ty if ty == image.texel => Ok(self.public_value(texel)),
            ty => self.emit_value(op::G_BITCAST, ty, &[texel]),
        }
    }
}
