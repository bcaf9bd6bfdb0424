//! What the interpreter and the runtime both know of images and samplers.

use std::fmt;

use crate::emit::reflect::AddressMode;

/// The channels of a texel, in memory. The numbers are those of `get_image_channel_order`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum ChannelOrder {
    R = 0x10b0,
    Rg = 0x10b2,
    Rgba = 0x10b5,
    Bgra = 0x10b6,
}

/// How a channel is stored. The numbers are those of `get_image_channel_data_type`.
///
/// A kernel sees `Unorm` as floats from 0 to 1, and `Snorm` as floats from -1 to 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum ChannelType {
    Snorm8 = 0x10d0,
    Snorm16 = 0x10d1,
    Unorm8 = 0x10d2,
    Unorm16 = 0x10d3,
    I8 = 0x10d7,
    I16 = 0x10d8,
    I32 = 0x10d9,
    U8 = 0x10da,
    U16 = 0x10db,
    U32 = 0x10dc,
    F16 = 0x10dd,
    F32 = 0x10de,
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
    pub(crate) size: [u32; 3],
    pub(crate) dimensions: usize,
    pub(crate) layers: Option<u32>,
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

    pub(crate) fn texels(self) -> usize {
        self.size.iter().chain(&self.layers).fold(1, |count, &size| count.saturating_mul(size as usize))
    }
}

/// How a kernel samples an image.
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
