//! Images on a device.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::buffer::zeroed;
use super::device::Handle;
use super::driver::{Object, within};
use super::{ChannelType, Device, Extent, Format};
use crate::base::{Error, Result};

impl Format {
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

impl Extent {
    pub(super) fn check(self, limits: [u64; 3], layers: u64) -> Result<()> {
        for ((name, size), limit) in ["width", "height", "depth"].into_iter().zip(self.size).zip(limits) {
            within(format_args!("the {name} of an image"), size.into(), limit)?;
        }
        within("the number of layers of an image", self.layers.unwrap_or(0).into(), layers)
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
