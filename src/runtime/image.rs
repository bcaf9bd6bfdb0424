//! Images, their formats, and samplers.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use opencl3::memory as cl;

use super::buffer::zeroed;
use super::device::Handle;
use super::driver::{Object, within};
use super::{AddressMode, Device};
use crate::base::{Error, Result};

/// The channels of a texel, in memory. The numbers are those of `get_image_channel_order`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum ChannelOrder {
    R = cl::CL_R,
    Rg = cl::CL_RG,
    Rgba = cl::CL_RGBA,
    Bgra = cl::CL_BGRA,
}

/// How a channel is stored. The numbers are those of `get_image_channel_data_type`.
///
/// A kernel sees `Unorm` as floats from 0 to 1, and `Snorm` as floats from -1 to 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum ChannelType {
    Snorm8 = cl::CL_SNORM_INT8,
    Snorm16 = cl::CL_SNORM_INT16,
    Unorm8 = cl::CL_UNORM_INT8,
    Unorm16 = cl::CL_UNORM_INT16,
    I8 = cl::CL_SIGNED_INT8,
    I16 = cl::CL_SIGNED_INT16,
    I32 = cl::CL_SIGNED_INT32,
    U8 = cl::CL_UNSIGNED_INT8,
    U16 = cl::CL_UNSIGNED_INT16,
    U32 = cl::CL_UNSIGNED_INT32,
    F16 = cl::CL_HALF_FLOAT,
    F32 = cl::CL_FLOAT,
}

/// How a texel is stored.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Format(pub ChannelOrder, pub ChannelType);

impl Format {
    /// Four floats.
    pub const RGBA_F32: Format = Format(ChannelOrder::Rgba, ChannelType::F32);
    /// Four bytes, which a kernel sees as floats from 0 to 1.
    pub const RGBA_UNORM8: Format = Format(ChannelOrder::Rgba, ChannelType::Unorm8);

    /// The bytes of a texel.
    pub fn size(self) -> usize {
        use ChannelType::{F16, F32, I8, I16, I32, Snorm8, Snorm16, U8, U16, U32, Unorm8, Unorm16};
        let channels = match self.0 {
            ChannelOrder::R => 1,
            ChannelOrder::Rg => 2,
            ChannelOrder::Rgba | ChannelOrder::Bgra => 4,
        };
        match self.1 {
            Snorm8 | Unorm8 | I8 | U8 => channels,
            Snorm16 | Unorm16 | I16 | U16 | F16 => channels * 2,
            I32 | U32 | F32 => channels * 4,
        }
    }

    /// Whether an image whose type has this SPIR-V format may be stored so. Front ends disagree on an integer's sign.
    pub(super) fn fits(self, stated: &str) -> bool {
        use ChannelType::{F16, F32, I8, I16, I32, Snorm8, Snorm16, U8, U16, U32, Unorm8, Unorm16};
        let channel = match self.1 {
            Snorm8 => "8Snorm",
            Snorm16 => "16Snorm",
            Unorm8 => "8",
            Unorm16 => "16",
            I8 | U8 => "8i",
            I16 | U16 => "16i",
            I32 | U32 => "32i",
            F16 => "16f",
            F32 => "32f",
        };
        stated == "Unknown" || stated.replace("ui", "i") == format!("{:?}{channel}", self.0)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.0, self.1)
    }
}

/// The size of an image in texels: `[width]`, `[width, height]` or `[width, height, depth]`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extent {
    /// 1 in the dimensions that it lacks.
    pub(super) size: [u32; 3],
    pub(super) dimensions: usize,
    pub(super) layers: Option<u32>,
}

impl<const N: usize> From<[u32; N]> for Extent {
    fn from(size: [u32; N]) -> Extent {
        Extent::new(&size)
    }
}

impl Extent {
    /// One image of one to three dimensions.
    pub fn new(size: &[u32]) -> Extent {
        Extent { size: [0, 1, 2].map(|axis| *size.get(axis).unwrap_or(&1)), dimensions: size.len(), layers: None }
    }

    /// An array of such images, which have one or two dimensions.
    #[must_use]
    pub fn layers(self, layers: u32) -> Extent {
        Extent { layers: Some(layers), ..self }
    }

    pub(super) fn check(self, limits: [u64; 3], layers: u64) -> Result<()> {
        for ((name, size), limit) in ["width", "height", "depth"].into_iter().zip(self.size).zip(limits) {
            within(format_args!("the {name} of an image"), size.into(), limit)?;
        }
        within("the number of layers of an image", self.layers.unwrap_or(0).into(), layers)
    }

    pub(super) fn texels(self) -> usize {
        self.size.iter().chain(&self.layers).fold(1, |count, &size| count.saturating_mul(size as usize))
    }
}

/// An image on a device. The host sees it as an array of `T`, row after row, with no gaps.
#[derive(Debug)]
pub struct Image<T> {
    pub(super) handle: Handle,
    extent: Extent,
    format: Format,
    element: PhantomData<T>,
}

impl Device {
    /// An image that holds a copy of `contents`.
    ///
    /// # Errors
    /// If `contents` have another size than the image, or the device has no such image.
    pub fn image<T: Pod>(&self, extent: impl Into<Extent>, format: Format, contents: &[T]) -> Result<Image<T>> {
        let extent = extent.into();
        if !(1..=3 - usize::from(extent.layers.is_some())).contains(&extent.dimensions) || extent.texels() == 0 {
            return Err(Error::usage("an image has one to three dimensions, its layers included, and none is 0"));
        }
        check_size(extent, format, contents)?;
        let number = self.driver().create_image(extent, format)?;
        let image = Image { handle: self.adopt(Object::Image, number), extent, format, element: PhantomData };
        image.write(contents).map(|()| image)
    }
}

fn check_size<T>(extent: Extent, format: Format, contents: &[T]) -> Result<()> {
    let wanted = extent.texels().saturating_mul(format.size());
    match size_of_val(contents) {
        given if given == wanted => Ok(()),
        given => Err(Error::usage(format!("the image takes {wanted} bytes, not {given}"))),
    }
}

impl<T: Pod> Image<T> {
    /// Its size.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// How its texels are stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// A copy of the contents.
    ///
    /// # Errors
    /// If the driver fails, or the host has no room.
    pub fn read(&self) -> Result<Vec<T>> {
        let mut contents = zeroed(self.extent.texels() * self.format.size() / size_of::<T>())?;
        self.handle.device.driver().read_image(self.handle.number, bytemuck::cast_slice_mut(&mut contents))?;
        Ok(contents)
    }

    /// Replaces the contents.
    ///
    /// # Errors
    /// If `contents` have another size than the image, or the driver fails.
    pub fn write(&self, contents: &[T]) -> Result<()> {
        check_size(self.extent, self.format, contents)?;
        self.handle.device.driver().write_image(self.handle.number, bytemuck::cast_slice(contents))
    }
}

/// How a kernel samples an image. A device makes its object for these settings once, and keeps it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Sampler {
    /// What lies outside the image. To repeat it, coordinates must be normalized.
    pub address_mode: AddressMode,
    /// Whether coordinates run from 0 to 1, and not over the texels.
    pub normalized_coordinates: bool,
    /// Whether it filters linearly, and does not take the nearest texel.
    pub linear: bool,
}

impl Default for Sampler {
    /// The nearest texel, by coordinates that count texels and are clamped to the edge.
    fn default() -> Sampler {
        Sampler { address_mode: AddressMode::ClampToEdge, normalized_coordinates: false, linear: false }
    }
}
