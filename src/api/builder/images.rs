//! The declarations of images and samplers. `sampling` and `texels` access them.

use super::{Access, Argument, Binding, Builder, Operand, Space, Type, Value, misuse};
use crate::base::{Error, Result};
use crate::ir::{self, Decoration, Flags, GlobalData, Kind};
use crate::tables::grammar::spv::{self, Dim};
use crate::tables::op;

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
    /// Layers of cubes; the last coordinate picks one.
    CubeArray,
    /// A picture with several samples in each texel.
    D2Multisampled,
    /// Layers of such pictures.
    D2MultisampledArray,
}

impl Dimension {
    /// SPIR-V's `Dim`, `Arrayed` and `MS`.
    fn operands(self) -> [u32; 3] {
        match self {
            Dimension::D1 => [Dim::_1D, 0, 0],
            Dimension::D2 => [Dim::_2D, 0, 0],
            Dimension::D3 => [Dim::_3D, 0, 0],
            Dimension::Cube => [Dim::Cube, 0, 0],
            Dimension::Buffer => [Dim::Buffer, 0, 0],
            Dimension::D1Array => [Dim::_1D, 1, 0],
            Dimension::D2Array => [Dim::_2D, 1, 0],
            Dimension::CubeArray => [Dim::Cube, 1, 0],
            Dimension::D2Multisampled => [Dim::_2D, 0, 1],
            Dimension::D2MultisampledArray => [Dim::_2D, 1, 1],
        }
    }
}

/// What a shader reads from a texture or an attachment, which the format of the host's image must give.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Texel {
    /// `F32`s, from a float or a normalized format.
    Float,
    /// `F32`s, from a depth format.
    Depth,
    /// `I32`s, from a `SINT` format.
    Signed,
    /// `I32`s, from a `UINT` format.
    Unsigned,
}

impl Texel {
    fn channel(self) -> ir::Type {
        match self {
            Texel::Float | Texel::Depth => ir::Type::F32,
            Texel::Signed => ir::Type::signed(32),
            Texel::Unsigned => ir::Type::I32,
        }
    }
}

/// The values of an image type's `Sampled` operand.
const FOR_KERNELS: u32 = 0;
pub(super) const SAMPLED: u32 = 1;
pub(super) const STORAGE: u32 = 2;

/// An image, with what its type and its variable say of the instructions on it.
#[derive(Clone, Copy)]
pub(super) struct Image {
    pub handle: ir::Operand,
    /// The handle holds a sampler too.
    pub is_combined: bool,
    /// Without that sampler.
    pub ty: ir::Type,
    pub channel: ir::Type,
    pub dim: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub usage: u32,
    pub format: u32,
    pub is_readable: bool,
    pub is_writable: bool,
}

impl Image {
    /// The lanes of a coordinate, without the layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::_1D | Dim::Buffer => 1,
            Dim::_3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn size_type(&self) -> ir::Type {
        ir::Type::I32.with_lanes(self.axes() - u32::from(self.dim == Dim::Cube) + u32::from(self.is_arrayed))
    }

    pub fn is_mipmapped(&self) -> bool {
        self.usage == SAMPLED && self.dim != Dim::Buffer && !self.is_multisampled
    }
}

/// Images. Kernels take them as arguments, and use [`Builder::opencl`] on them; shaders bind them.
///
/// Where a method takes an image or a sampler, it takes the address that declaring it gave, or a handle from
/// [`Builder::load_descriptor`] or [`Builder::descriptor_at`]. A texel is four `F32`s, or four `I32`s for an integer format.
impl Builder {
    /// The type of a kernel's image argument.
    #[track_caller]
    pub fn image_type(&mut self, dimension: Dimension, access: Access) -> Type {
        let access = match access {
            Access::Read => "ReadOnly",
            Access::Write => "WriteOnly",
            Access::ReadWrite => "ReadWrite",
        };
        self.attempt(|b| {
            b.image_of(ir::Type::VOID, dimension.operands(), FOR_KERNELS, false, &["Unknown".into(), access.into()])
        })
    }

    /// The type of a sampler.
    #[track_caller]
    pub fn sampler_type(&mut self) -> Type {
        self.attempt(|b| b.builtin_type(op::OpTypeSampler, &[]))
    }

    /// The type of a texture of floats.
    #[track_caller]
    pub fn texture_type(&mut self, dimension: Dimension) -> Type {
        self.attempt(|b| b.texture_of(dimension, Texel::Float))
    }

    /// An image of floats to sample or to read.
    #[track_caller]
    pub fn texture(&mut self, name: &str, binding: Binding, dimension: Dimension) -> Value {
        let ty = self.texture_type(dimension);
        self.descriptor(name, binding, ty)
    }

    /// An image of depths, of integers or of floats, to sample or to read.
    #[track_caller]
    pub fn typed_texture(&mut self, name: &str, binding: Binding, dimension: Dimension, texel: Texel) -> Value {
        let ty = self.attempt(|b| b.texture_of(dimension, texel));
        self.descriptor(name, binding, ty)
    }

    /// A texture and a sampler in one descriptor. Where a method takes the two, give it as both.
    #[track_caller]
    pub fn combined_texture(&mut self, name: &str, binding: Binding, dimension: Dimension, texel: Texel) -> Value {
        let ty = self.attempt(|b| match dimension {
            Dimension::Buffer => Err(misuse("a buffer has no sampler; call `typed_texture`")),
            _ => b.builtin_type(op::OpTypeSampledImage, &[b.texture_of(dimension, texel)?.into()]),
        });
        self.descriptor(name, binding, ty)
    }

    /// The input attachment `index` of the subpass, for [`Builder::read_attachment`].
    #[track_caller]
    pub fn input_attachment(&mut self, name: &str, binding: Binding, index: u32, texel: Texel) -> Value {
        self.attempt(|b| {
            let ty = b.image_of(texel.channel(), [Dim::SubpassData, 0, 0], STORAGE, false, &["Unknown".into()])?;
            let address = b.resource(name, binding, ty, Space::UniformConstant, Access::ReadWrite)?;
            let index = Decoration::new(spv::Decoration::InputAttachmentIndex, &[index.into()]);
            b.symbol_of(address.into()).map(|symbol| symbol.decorations.push(index))?;
            Ok(address)
        })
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
            let shape @ [.., 0] = dimension.operands() else {
                return Err(misuse("only a texture can be multisampled"));
            };
            let ty = b.image_of(channel, shape, STORAGE, false, &[format.into()])?;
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

    /// The handle of an image, a sampler or an acceleration structure, to pass to a function or to keep in a variable.
    #[track_caller]
    pub fn load_descriptor(&mut self, descriptor: Value) -> Value {
        self.attempt(|b| match b.handle(descriptor)? {
            handle if handle.inner_type().is_handle() => Ok(handle),
            _ => Err(no_descriptor()),
        })
    }

    /// The type of the handle that [`Builder::load_descriptor`] or [`Builder::descriptor_at`] gives.
    #[track_caller]
    pub fn descriptor_type(&mut self, descriptor: Value) -> Type {
        self.attempt(|b| {
            let ty =
                b.declaration_of(descriptor)?.map_or(descriptor.inner_type(), |data| b.module.registry.held_by(data));
            if ty.is_handle() { Ok(b.public_type(ty)) } else { Err(no_descriptor()) }
        })
    }

    /// One of an array of descriptors: the handle of an image, a sampler or an acceleration structure, or the address of
    /// a buffer. The index may differ between invocations.
    #[track_caller]
    pub fn descriptor_at(&mut self, array: Value, index: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let index = b.typed(index.into(), ir::Type::I32, "the index")?;
            let registry = &b.module.registry;
            let array_type = b.declaration_of(array)?.filter(|data| data.descriptor_array).map(|data| data.ty);
            let Some((ty, element)) = array_type.and_then(|ty| Some((ty, registry.member(ty, 0)?))) else {
                return Err(misuse("this needs a resource that was declared with `Binding::array`"));
            };
            let count = registry.member_count(ty);
            match registry.as_bits(index) {
                Some(index) if index >= count => return Err(misuse(format!("the array has only {count} descriptors"))),
                Some(_) => {}
                None => b.next_flags |= Flags::NONUNIFORM,
            }
            let address = b.emit_element(b.public_type(element), array, b.public_value(index).into())?;
            if element.is_handle() { b.emit_load(element, address, None) } else { Ok(address) }
        })
    }
}

fn no_descriptor() -> Error {
    misuse("this is no image, sampler or acceleration structure")
}

impl Builder {
    /// `rest` is the format, and for kernels the access.
    fn image_of(
        &self,
        channel: ir::Type,
        [dim, arrayed, multisampled]: [u32; 3],
        usage: u32,
        is_depth: bool,
        rest: &[Argument],
    ) -> Result<Type> {
        let numbers = [dim, is_depth.into(), arrayed, multisampled, usage].map(Argument::from);
        self.builtin_type(op::OpTypeImage, &[&[self.public_type(channel).into()], &numbers[..], rest].concat())
    }

    fn texture_of(&self, dimension: Dimension, texel: Texel) -> Result<Type> {
        self.image_of(texel.channel(), dimension.operands(), SAMPLED, texel == Texel::Depth, &["Unknown".into()])
    }

    /// The global whose address `value` is.
    fn declaration_of(&self, value: Value) -> Result<Option<&GlobalData>> {
        let registry = &self.module.registry;
        Ok(registry.as_global(self.own_value(value)?).map(|global| &registry.globals[global]))
    }

    /// Loads the handle, if `value` is the address of a global.
    pub(super) fn handle(&mut self, value: Value) -> Result<Value> {
        match self.declaration_of(value)? {
            Some(data) if data.descriptor_array => Err(misuse("this is an array; pick one with `descriptor_at`")),
            Some(data) if data.ty.is_handle() => self.emit_load(data.ty, value, None),
            _ => Ok(value),
        }
    }

    pub(super) fn image_or_combined(&mut self, value: Value) -> Result<Image> {
        use ir::Operand::{Lit, Type};
        let declaration = self.declaration_of(value)?;
        let lacks = |kind| declaration.is_none_or(|data| data.symbol.decoration(kind).is_none());
        let is_readable = lacks(spv::Decoration::NonReadable);
        let is_writable = lacks(spv::Decoration::NonWritable);
        let value = self.handle(value)?;
        let registry = &self.module.registry;
        let ty = match registry.builtin_operands(value.inner_type(), op::OpTypeSampledImage) {
            Some(&[Type(image)]) => image,
            _ => value.inner_type(),
        };
        match registry.builtin_operands(ty, op::OpTypeImage) {
            Some(&[Type(channel), Lit(dim), _, Lit(arrayed), Lit(samples), Lit(usage @ 1..), Lit(format), ..]) => {
                Ok(Image {
                    handle: self.own_value(value)?,
                    is_combined: value.inner_type().kind() == Kind::SampledImage,
                    ty,
                    channel,
                    dim,
                    is_arrayed: arrayed != 0,
                    is_multisampled: samples != 0,
                    usage,
                    format,
                    is_readable,
                    is_writable,
                })
            }
            _ => Err(misuse(
                "this is no texture or storage image; for a kernel's image, call `opencl` with `read_imagef` or the like",
            )),
        }
    }

    pub(super) fn without_sampler(&mut self, image: Image) -> Result<Image> {
        if !image.is_combined {
            return Ok(image);
        }
        let handle = self.emit(op::OpImage, image.ty, &[image.handle])?.into();
        Ok(Image { handle, is_combined: false, ..image })
    }

    /// A texture or a storage image.
    pub(super) fn image(&mut self, value: Value) -> Result<Image> {
        match self.image_or_combined(value)? {
            Image { dim: Dim::SubpassData, .. } => Err(misuse("an input attachment is read with `read_attachment`")),
            image => self.without_sampler(image),
        }
    }
}
