//! The Vulkan objects of one submission: made, recorded, waited for, read back and destroyed.
//!
//! Every `unsafe` call here passes handles that this session made and still owns.

use std::sync::MutexGuard;

use ash::vk;

use super::super::{Arg, Format, Image, Result, Sampler};
use super::device::{self, Gpu};
use super::inspect::Inspector;

/// Makes an object and has the session destroy it.
macro_rules! create {
    ($session:expr, $create:ident, $destroy:ident, $info:expr) => {{
        let handle = unsafe { $session.device().$create($info, None)? };
        $session.defer(move |device| unsafe { device.$destroy(handle, None) });
        handle
    }};
}

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A buffer that the host can see.
#[derive(Clone, Copy)]
pub struct Mapped {
    buffer: vk::Buffer,
    at: *mut u8,
}

/// What holds an argument on the device.
#[derive(Clone, Copy)]
pub enum Bound {
    Buffer(Mapped),
    Image { image: vk::Image, view: vk::ImageView, staging: Mapped },
    Sampler(vk::Sampler),
}

/// A command buffer being recorded, and everything that it uses.
pub struct Session {
    gpu: MutexGuard<'static, Gpu>,
    pub commands: vk::CommandBuffer,
    cleanup: Vec<Cleanup>,
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cleanup.drain(..).rev().for_each(|destroy| destroy(&self.gpu.device));
    }
}

impl Session {
    pub fn begin() -> Result<Self> {
        let mut session = Session { gpu: device::lock()?, commands: vk::CommandBuffer::null(), cleanup: Vec::new() };
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(session.gpu.queue_family);
        let pool = create!(session, create_command_pool, destroy_command_pool, &info);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        session.commands = unsafe { session.device().allocate_command_buffers(&info)?[0] };
        unsafe { session.device().begin_command_buffer(session.commands, &Default::default())? };
        Ok(session)
    }

    pub fn device(&self) -> &ash::Device {
        &self.gpu.device
    }

    pub fn defer(&mut self, destroy: impl FnOnce(&ash::Device) + 'static) {
        self.cleanup.push(Box::new(destroy));
    }

    pub fn shader(&mut self, words: &[u32]) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        Ok(create!(self, create_shader_module, destroy_shader_module, &info))
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let (index, _) = ((0..).zip(self.gpu.memory.memory_types_as_slice()))
            .find(|(index, kind)| needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags))
            .ok_or("the device has no suitable memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(create!(self, allocate_memory, free_memory, &info))
    }

    fn buffer(&mut self, contents: &[u8]) -> Result<Mapped> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let usage = (Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            | (Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER);
        let size = contents.len().next_multiple_of(4).max(4) as u64;
        let buffer =
            create!(self, create_buffer, destroy_buffer, &vk::BufferCreateInfo::default().size(size).usage(usage));
        let needs = unsafe { self.device().get_buffer_memory_requirements(buffer) };
        let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
        unsafe {
            self.device().bind_buffer_memory(buffer, memory, 0)?;
            let at: *mut u8 = self.device().map_memory(memory, 0, size, Default::default())?.cast();
            at.copy_from(contents.as_ptr(), contents.len());
            Ok(Mapped { buffer, at })
        }
    }

    /// Makes an image in the general layout and records the upload of its texels.
    pub fn image(&mut self, host: &Image, usage: vk::ImageUsageFlags) -> Result<Bound> {
        host.check_size()?;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format(host.format))
            .extent(region(host).image_extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let image = create!(self, create_image, destroy_image, &info);
        let memory =
            self.allocate(unsafe { self.device().get_image_memory_requirements(image) }, Default::default())?;
        unsafe { self.device().bind_image_memory(image, memory, 0)? };
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(info.format)
            .subresource_range(whole);
        let view = create!(self, create_image_view, destroy_image_view, &info);
        let staging = self.buffer(&host.texels)?;
        let general = vk::ImageLayout::GENERAL;
        self.barrier(&[vk::ImageMemoryBarrier::default().image(image).new_layout(general).subresource_range(whole)]);
        unsafe {
            self.device().cmd_copy_buffer_to_image(self.commands, staging.buffer, image, general, &[region(host)])
        };
        self.barrier(&[]);
        Ok(Bound::Image { image, view, staging })
    }

    fn sampler(&mut self, settings: Sampler) -> Result<vk::Sampler> {
        let filter = if settings.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .unnormalized_coordinates(!settings.normalized);
        Ok(create!(self, create_sampler, destroy_sampler, &info))
    }

    /// Orders everything recorded so far before everything that follows, the host's reads included.
    fn barrier(&self, transitions: &[vk::ImageMemoryBarrier]) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let memory = [vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ)];
        let (from, to) = (Stage::ALL_COMMANDS, Stage::ALL_COMMANDS | Stage::HOST);
        unsafe {
            self.device().cmd_pipeline_barrier(self.commands, from, to, Default::default(), &memory, &[], transitions);
        }
    }

    /// Puts the buffers, images and samplers among `args` in set 0, and the values in the push constants.
    pub fn bind(
        &mut self,
        point: vk::PipelineBindPoint,
        module: &Inspector,
        args: &[Arg],
    ) -> Result<(vk::PipelineLayout, Vec<Option<Bound>>)> {
        let (mut bound, mut descriptors, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for arg in args {
            let (default, object) = match arg {
                Arg::Buffer(bytes) => (vk::DescriptorType::STORAGE_BUFFER, Bound::Buffer(self.buffer(bytes)?)),
                Arg::Image(host) => {
                    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE;
                    (vk::DescriptorType::SAMPLED_IMAGE, self.image(host, usage)?)
                }
                Arg::Sampler(settings) => (vk::DescriptorType::SAMPLER, Bound::Sampler(self.sampler(*settings)?)),
                Arg::Value(_) | Arg::Local(_) => {
                    values.resize(values.len().next_multiple_of(arg.bytes().len().next_power_of_two()), 0);
                    values.extend(arg.bytes());
                    bound.push(None);
                    continue;
                }
            };
            let (kind, texel) = module.descriptor(descriptors.len() as u32).unwrap_or((default, vk::Format::UNDEFINED));
            descriptors.push((kind, texel, object));
            bound.push(Some(object));
        }
        values.resize(values.len().next_multiple_of(4).max(4), 0);

        let (set_layout, set) = self.descriptor_set(descriptors.iter().map(|&(kind, ..)| kind))?;
        for (binding, (kind, texel, object)) in (0..).zip(descriptors) {
            let slot = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
            self.write_descriptor(slot, texel, object)?;
        }
        let stages = vk::ShaderStageFlags::ALL;
        let (sets, ranges) =
            ([set_layout], [vk::PushConstantRange::default().stage_flags(stages).size(values.len() as u32)]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        let layout = create!(self, create_pipeline_layout, destroy_pipeline_layout, &info);
        unsafe {
            self.device().cmd_bind_descriptor_sets(self.commands, point, layout, 0, &[set], &[]);
            self.device().cmd_push_constants(self.commands, layout, stages, 0, &values);
        }
        Ok((layout, bound))
    }

    fn descriptor_set(
        &mut self,
        kinds: impl Iterator<Item = vk::DescriptorType>,
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let slot = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL);
        let slots: Vec<_> =
            (0..).zip(kinds).map(|(binding, kind)| slot.binding(binding).descriptor_type(kind)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
        let layouts = [create!(self, create_descriptor_set_layout, destroy_descriptor_set_layout, &info)];
        let sizes: Vec<_> =
            slots.iter().map(|slot| vk::DescriptorPoolSize { ty: slot.descriptor_type, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, &info);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        Ok((layouts[0], unsafe { self.device().allocate_descriptor_sets(&info)?[0] }))
    }

    fn write_descriptor(&mut self, slot: vk::WriteDescriptorSet, texel: vk::Format, object: Bound) -> Result<()> {
        let (buffers, views, images);
        let write = match object {
            Bound::Buffer(Mapped { buffer, .. }) if texel == vk::Format::UNDEFINED => {
                buffers = [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)];
                slot.buffer_info(&buffers)
            }
            Bound::Buffer(Mapped { buffer, .. }) => {
                let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(texel).range(vk::WHOLE_SIZE);
                views = [create!(self, create_buffer_view, destroy_buffer_view, &info)];
                slot.texel_buffer_view(&views)
            }
            Bound::Image { view, .. } => {
                images = [vk::DescriptorImageInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL)];
                slot.image_info(&images)
            }
            Bound::Sampler(sampler) => {
                images = [vk::DescriptorImageInfo::default().sampler(sampler)];
                slot.image_info(&images)
            }
        };
        unsafe { self.device().update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    /// Runs what was recorded, then copies buffers and images back into the arguments that they were made from.
    pub fn finish(self, args: &mut [Arg], bound: &[Option<Bound>]) -> Result<()> {
        self.barrier(&[]);
        for pair in args.iter().zip(bound) {
            if let (Arg::Image(host), &Some(Bound::Image { image, staging, .. })) = pair {
                let (layout, regions) = (vk::ImageLayout::GENERAL, [region(host)]);
                unsafe {
                    self.device().cmd_copy_image_to_buffer(self.commands, image, layout, staging.buffer, &regions)
                };
            }
        }
        self.barrier(&[]);
        let commands = [self.commands];
        let submit = [vk::SubmitInfo::default().command_buffers(&commands)];
        unsafe {
            self.device().end_command_buffer(self.commands)?;
            self.device().queue_submit(self.gpu.queue, &submit, vk::Fence::null())?;
            self.device().queue_wait_idle(self.gpu.queue)?;
        }
        for pair in args.iter_mut().zip(bound) {
            if let (Arg::Buffer(bytes), Some(Bound::Buffer(mapped)))
            | (Arg::Image(Image { texels: bytes, .. }), Some(Bound::Image { staging: mapped, .. })) = pair
            {
                unsafe { mapped.at.copy_to(bytes.as_mut_ptr(), bytes.len()) };
            }
        }
        Ok(())
    }
}

pub fn format(format: Format) -> vk::Format {
    match format {
        Format::R32Float => vk::Format::R32_SFLOAT,
        Format::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        Format::Rgba32Int => vk::Format::R32G32B32A32_SINT,
        Format::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
    }
}

fn region(image: &Image) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1),
        )
        .image_extent(vk::Extent3D { width: image.width as u32, height: image.height as u32, depth: 1 })
}
