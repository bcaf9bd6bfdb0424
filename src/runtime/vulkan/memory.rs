//! Buffers, images and samplers.

use std::sync::Arc;

use ash::vk;

use super::logical::{Block, Logical, Owned};
use super::refused;
use crate::base::Result;
use crate::runtime::driver::{Memory, lacks, within};
use crate::runtime::{ChannelOrder, ChannelType, Extent, Format, Sampler};

pub(super) struct Buffer {
    pub object: Owned<vk::Buffer>,
    block: Block,
    /// Whole words, since kernels may reach narrow values through them, and never 0.
    pub size: usize,
    pub memory: Memory,
    /// 0 unless addresses are enabled.
    pub address: u64,
}

impl Buffer {
    pub fn new(device: &Arc<Logical>, size: usize, memory: Memory) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        within("the size of a buffer", size as u64, device.adapter.max_allocation.min(isize::MAX as u64))?;
        let size = size.max(1).next_multiple_of(4);
        let mut usage = (Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            | (Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER);
        if device.address_of.is_some() {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the size is within the device's limit, and the memory meets the buffer's requirements.
        unsafe {
            let object = device.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let mut requirements = device.get_buffer_memory_requirements(object.handle);
            // As aligned as OpenCL's largest type, for kernels that take the address.
            requirements.alignment = requirements.alignment.max(128);
            let block = device.allocate(requirements, memory, true)?;
            let allocation = &block.allocation;
            device.bind_buffer_memory(object.handle, allocation.memory(), allocation.offset()).map_err(refused)?;
            let info = vk::BufferDeviceAddressInfo::default().buffer(object.handle);
            let address = device.address_of.map_or(0, |address_of| address_of(device.handle(), &info));
            Ok(Buffer { object, block, size, memory, address })
        }
    }

    /// The contents, if they are in the host's memory.
    pub fn mapped(&mut self) -> Option<&mut [u8]> {
        self.block.allocation.mapped_slice_mut().filter(|_| self.memory == Memory::Host)?.get_mut(..self.size)
    }

    pub fn view(&self, device: &Arc<Logical>, format: Format, count: usize) -> Result<Owned<vk::BufferView>> {
        within("the number of texels in a buffer", count as u64, device.adapter.limits.max_texel_buffer_elements)?;
        let missing = || lacks(format_args!("texel buffers of {format}"));
        let texel = texel_format(format).ok_or_else(missing)?;
        // The buffer has both usages, so the format must have both features.
        let needed = vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER | vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER;
        if !device.adapter.format(texel).buffer_features.contains(needed) {
            return Err(missing());
        }
        let info = vk::BufferViewCreateInfo::default()
            .buffer(self.object.handle)
            .format(texel)
            .range((count * format.size()) as u64);
        // SAFETY: the device has the format, and the buffer holds that many texels.
        device.own(unsafe { device.create_buffer_view(&info, None) }, ash::Device::destroy_buffer_view)
    }
}

/// Between calls it is in the general layout.
pub(super) struct Image {
    pub view: Owned<vk::ImageView>,
    pub object: Owned<vk::Image>,
    _block: Block,
    pub extent: Extent,
    pub format: Format,
    pub usage: vk::ImageUsageFlags,
}

impl Image {
    pub fn new(device: &Arc<Logical>, extent: Extent, format: Format) -> Result<Image> {
        use vk::{FormatFeatureFlags as Feature, ImageType, ImageUsageFlags as Usage, ImageViewType as View};
        let adapter = &device.adapter;
        let (ty, view_type) = match (extent.dimensions, extent.layers) {
            (1, None) => (ImageType::TYPE_1D, View::TYPE_1D),
            (1, Some(_)) => (ImageType::TYPE_1D, View::TYPE_1D_ARRAY),
            (2, None) => (ImageType::TYPE_2D, View::TYPE_2D),
            (2, Some(_)) => (ImageType::TYPE_2D, View::TYPE_2D_ARRAY),
            _ => (ImageType::TYPE_3D, View::TYPE_3D),
        };
        let missing = || lacks(format_args!("such images of {format}"));
        let texel = texel_format(format).ok_or_else(missing)?;
        let mut usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if adapter.format(texel).optimal_tiling_features.contains(Feature::STORAGE_IMAGE) {
            usage |= Usage::STORAGE;
        }
        let tiling = vk::ImageTiling::OPTIMAL;
        let instance = &adapter.instance.raw;
        // SAFETY: the instance has listed this device.
        let limits = unsafe {
            instance.get_physical_device_image_format_properties(
                adapter.physical,
                texel,
                ty,
                tiling,
                usage,
                Default::default(),
            )
        };
        let limits = limits.map_err(|_| missing())?;
        let vk::Extent3D { width, height, depth } = limits.max_extent;
        extent.check([width, height, depth].map(u64::from), limits.max_array_layers.into())?;
        let largest = limits.max_resource_size.min(adapter.max_allocation);
        within("the size of an image", (extent.texels() * format.size()) as u64, largest)?;

        let [width, height, depth] = extent.size;
        let info = vk::ImageCreateInfo::default()
            .image_type(ty)
            .format(texel)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(1)
            .array_layers(extent.layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(tiling)
            .usage(usage);
        // SAFETY: the device has said that it has such images, and the memory meets this one's requirements.
        unsafe {
            let object = device.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            let block = device.allocate(device.get_image_memory_requirements(object.handle), Memory::Device, false)?;
            let allocation = &block.allocation;
            device.bind_image_memory(object.handle, allocation.memory(), allocation.offset()).map_err(refused)?;
            let info = vk::ImageViewCreateInfo::default().image(object.handle).view_type(view_type).format(texel);
            let view = device.create_image_view(&info.subresource_range(Image::ALL), None);
            Ok(Image {
                view: device.own(view, ash::Device::destroy_image_view)?,
                object,
                _block: block,
                extent,
                format,
                usage,
            })
        }
    }

    pub const ALL: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        base_mip_level: 0,
        level_count: 1,
        base_array_layer: 0,
        layer_count: vk::REMAINING_ARRAY_LAYERS,
    };

    pub fn size(&self) -> usize {
        self.extent.texels() * self.format.size()
    }

    /// All of it, to or from the start of a buffer.
    pub fn region(&self) -> vk::BufferImageCopy {
        let [width, height, depth] = self.extent.size;
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(self.extent.layers.unwrap_or(1)))
            .image_extent(vk::Extent3D { width, height, depth })
    }
}

fn texel_format(Format(order, ty): Format) -> Option<vk::Format> {
    use vk::Format as F;
    let [r, rg, rgba, bgra] = match ty {
        ChannelType::Snorm8 => [F::R8_SNORM, F::R8G8_SNORM, F::R8G8B8A8_SNORM, F::B8G8R8A8_SNORM],
        ChannelType::Unorm8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_UNORM],
        ChannelType::I8 => [F::R8_SINT, F::R8G8_SINT, F::R8G8B8A8_SINT, F::B8G8R8A8_SINT],
        ChannelType::U8 => [F::R8_UINT, F::R8G8_UINT, F::R8G8B8A8_UINT, F::B8G8R8A8_UINT],
        ChannelType::Snorm16 => [F::R16_SNORM, F::R16G16_SNORM, F::R16G16B16A16_SNORM, F::UNDEFINED],
        ChannelType::Unorm16 => [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16A16_UNORM, F::UNDEFINED],
        ChannelType::I16 => [F::R16_SINT, F::R16G16_SINT, F::R16G16B16A16_SINT, F::UNDEFINED],
        ChannelType::U16 => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16A16_UINT, F::UNDEFINED],
        ChannelType::F16 => [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16A16_SFLOAT, F::UNDEFINED],
        ChannelType::I32 => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT, F::UNDEFINED],
        ChannelType::U32 => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT, F::UNDEFINED],
        ChannelType::F32 => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT, F::UNDEFINED],
    };
    match order {
        ChannelOrder::R => Some(r),
        ChannelOrder::Rg => Some(rg),
        ChannelOrder::Rgba => Some(rgba),
        ChannelOrder::Bgra => Some(bgra).filter(|&format| format != F::UNDEFINED),
    }
}

pub(super) fn sampler(device: &Arc<Logical>, settings: Sampler, integer_border: bool) -> Result<Owned<vk::Sampler>> {
    let filter = if settings.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let mode = vk::SamplerAddressMode::from_raw(settings.address_mode as i32);
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .address_mode_u(mode)
        .address_mode_v(mode)
        .address_mode_w(mode)
        .border_color(if integer_border {
            vk::BorderColor::INT_TRANSPARENT_BLACK
        } else {
            vk::BorderColor::FLOAT_TRANSPARENT_BLACK
        })
        .unnormalized_coordinates(!settings.normalized_coordinates);
    // SAFETY: a sampler that repeats has normalized coordinates.
    device.own(unsafe { device.create_sampler(&info, None) }, ash::Device::destroy_sampler)
}
