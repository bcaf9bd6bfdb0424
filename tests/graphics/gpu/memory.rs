//! Buffers, images and samplers.

use ash::vk::{self, BufferUsageFlags as Usage, ImageUsageFlags as ImageUsage};

use super::Gpu;

pub(super) const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub fn words(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub(super) handle: vk::Buffer,
    pub(super) address: u64,
    mapped: *const [u8],
}

impl Buffer {
    pub fn read(self) -> Vec<u8> {
        unsafe { &*self.mapped }.to_vec()
    }
}

/// A square of texels of four bytes each.
#[derive(Clone, Copy)]
pub struct Image {
    handle: vk::Image,
    pub(super) view: vk::ImageView,
    pub(super) format: vk::Format,
    pub(super) size: u32,
}

impl Image {
    fn aspect(self) -> vk::ImageAspectFlags {
        if self.format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn level(self, level: u32) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect()).mip_level(level).layer_count(1);
        let size = self.size >> level;
        vk::BufferImageCopy::default().image_subresource(layers).image_extent(vk::Extent3D {
            width: size,
            height: size,
            depth: 1,
        })
    }
}

impl Gpu {
    fn allocate(&self, needs: vk::MemoryRequirements) -> vk::DeviceMemory {
        let memories = unsafe { self.instance.get_physical_device_memory_properties(self.physical) }.memory_types;
        let index = memories.iter().position(|it| it.property_flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT));
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index.unwrap() as u32);
        unsafe { self.device.allocate_memory(&info.push_next(&mut flags), None) }.unwrap()
    }

    pub fn buffer(&self, contents: &[u8]) -> Buffer {
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER;
        self.buffer_for(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, contents)
    }

    pub(super) fn buffer_for(&self, usage: Usage, contents: &[u8]) -> Buffer {
        let device = &self.device;
        let info =
            vk::BufferCreateInfo::default().size(contents.len() as u64).usage(usage | Usage::SHADER_DEVICE_ADDRESS);
        unsafe {
            let handle = device.create_buffer(&info, None).unwrap();
            let memory = self.allocate(device.get_buffer_memory_requirements(handle));
            device.bind_buffer_memory(handle, memory, 0).unwrap();
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap();
            let mapped = std::slice::from_raw_parts_mut(start.cast(), contents.len());
            mapped.copy_from_slice(contents);
            let address = device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Buffer { handle, address, mapped }
        }
    }

    /// An image with these levels. With none, it has one, which is undefined.
    pub fn image(&self, format: vk::Format, size: u32, levels: &[&[u8]]) -> Image {
        let device = &self.device;
        let usage = match format {
            vk::Format::D32_SFLOAT => ImageUsage::DEPTH_STENCIL_ATTACHMENT,
            _ => ImageUsage::COLOR_ATTACHMENT | ImageUsage::STORAGE,
        };
        let count = levels.len().max(1) as u32;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size, height: size, depth: 1 })
            .mip_levels(count)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | ImageUsage::SAMPLED | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST);
        unsafe {
            let handle = device.create_image(&info, None).unwrap();
            device.bind_image_memory(handle, self.allocate(device.get_image_memory_requirements(handle)), 0).unwrap();
            let image = Image { handle, view: vk::ImageView::null(), format, size };
            let whole =
                vk::ImageSubresourceRange::default().aspect_mask(image.aspect()).level_count(count).layer_count(1);
            let transition =
                vk::ImageMemoryBarrier::default().image(handle).new_layout(GENERAL).subresource_range(whole);
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            self.submit(|commands| {
                device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[transition])
            });
            for (level, texels) in (0..).zip(levels) {
                let from = self.buffer(texels).handle;
                self.submit(|commands| {
                    device.cmd_copy_buffer_to_image(commands, from, handle, GENERAL, &[image.level(level)])
                });
            }
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(vk::ImageViewType::TYPE_2D);
            Image {
                view: device.create_image_view(&info.format(format).subresource_range(whole), None).unwrap(),
                ..image
            }
        }
    }

    /// The texels of level 0.
    pub fn read(&self, image: Image) -> Vec<[u8; 4]> {
        let to = self.buffer(&vec![0; (4 * image.size * image.size) as usize]);
        self.submit(|commands| unsafe {
            self.device.cmd_copy_image_to_buffer(commands, image.handle, GENERAL, to.handle, &[image.level(0)]);
        });
        to.read().as_chunks().0.to_vec()
    }

    /// It takes the nearest texel of the nearest level, and clamps to the edge. Its comparison is "less or equal".
    pub fn sampler(&self, compares: bool) -> vk::Sampler {
        let info = vk::SamplerCreateInfo::default()
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        unsafe { self.device.create_sampler(&info, None) }.unwrap()
    }
}
