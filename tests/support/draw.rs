//! Draws off screen, since the runtime only computes. It runs in a worker, whose exit frees what is made here.

use std::error::Error;

use ash::vk;

use super::launch::Image;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// An image of RGBA bytes in memory that the host can see.
struct Picture {
    image: vk::Image,
    view: vk::ImageView,
    rows: Vec<&'static mut [u8]>,
}

fn whole() -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1)
}

/// Draws three vertices, with no vertex buffer, on a transparent square of `size` pixels, and returns its RGBA bytes.
///
/// Both entry points are called `main`. Binding 0 is `texture`, and binding 1 a sampler of the nearest texel.
///
/// # Safety
/// The modules are valid for Vulkan 1.3, and need no feature.
pub unsafe fn triangle(
    vertex: &[u32],
    fragment: &[u32],
    texture: &Image,
    size: usize,
) -> Result<Vec<u8>, Box<dyn Error>> {
    // SAFETY: every handle is this device's, and nothing is destroyed.
    unsafe {
        let loader = Box::leak(Box::new(ash::Entry::load()?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = instance.enumerate_physical_devices()?[0];
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        let device = instance.create_device(physical, &info, None)?;
        let memories = instance.get_physical_device_memory_properties(physical).memory_types;
        let coherent =
            memories.iter().position(|it| it.property_flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT));

        let picture = |width: usize, height: usize, usage| -> Result<Picture, vk::Result> {
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(FORMAT)
                .extent(vk::Extent3D { width: width as u32, height: height as u32, depth: 1 })
                .mip_levels(1)
                .array_layers(1)
                .samples(vk::SampleCountFlags::TYPE_1)
                .tiling(vk::ImageTiling::LINEAR)
                .initial_layout(vk::ImageLayout::PREINITIALIZED)
                .usage(usage);
            let image = device.create_image(&info, None)?;
            let info =
                vk::MemoryAllocateInfo::default().allocation_size(device.get_image_memory_requirements(image).size);
            let memory = device.allocate_memory(&info.memory_type_index(coherent.unwrap() as u32), None)?;
            device.bind_image_memory(image, memory, 0)?;
            let start: *mut u8 = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast();
            let colour = vk::ImageSubresource::default().aspect_mask(vk::ImageAspectFlags::COLOR);
            let vk::SubresourceLayout { offset, row_pitch, .. } = device.get_image_subresource_layout(image, colour);
            let row = |y| std::slice::from_raw_parts_mut(start.add((offset + y * row_pitch) as usize), 4 * width);
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view = device.create_image_view(&info.format(FORMAT).subresource_range(whole()), None)?;
            Ok(Picture { image, view, rows: (0..height as u64).map(row).collect() })
        };
        let canvas = picture(size, size, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
        let mut source = picture(texture.width, texture.height, vk::ImageUsageFlags::SAMPLED)?;
        let rows = source.rows.iter_mut().zip(texture.texels.chunks(4 * texture.width));
        rows.for_each(|(row, texels)| row.copy_from_slice(texels));

        let samplers = [device.create_sampler(&Default::default(), None)?];
        let slot =
            vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::FRAGMENT);
        let slots = [
            slot.binding(0).descriptor_type(vk::DescriptorType::SAMPLED_IMAGE),
            slot.binding(1).descriptor_type(vk::DescriptorType::SAMPLER).immutable_samplers(&samplers),
        ];
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
        let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
        let sizes = slots.map(|slot| vk::DescriptorPoolSize { ty: slot.descriptor_type, descriptor_count: 1 });
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        let sets = device.allocate_descriptor_sets(&info)?;
        let images = [vk::DescriptorImageInfo::default().image_view(source.view).image_layout(LAYOUT)];
        let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(slots[0].descriptor_type);
        device.update_descriptor_sets(&[write.image_info(&images)], &[]);
        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts), None)?;

        let shader = |words| device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None);
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).module(shader(vertex)?),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).module(shader(fragment)?),
        ];
        let area = [vk::Rect2D::from(vk::Extent2D { width: size as u32, height: size as u32 })];
        let viewports = [vk::Viewport::default().width(size as f32).height(size as f32).max_depth(1.0)];
        let masks = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut rendering);
        let pipelines =
            device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|(_, error)| error)?;

        let pool = device.create_command_pool(&Default::default(), None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?;
        let barrier = |images: &[vk::ImageMemoryBarrier]| {
            use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
            let memory = vk::MemoryBarrier::default().src_access_mask(Access::MEMORY_WRITE);
            let memory = [memory.dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ)];
            let later = Stage::ALL_COMMANDS | Stage::HOST;
            device.cmd_pipeline_barrier(
                commands[0],
                Stage::ALL_COMMANDS,
                later,
                Default::default(),
                &memory,
                &[],
                images,
            );
        };
        let transition =
            vk::ImageMemoryBarrier::default().old_layout(vk::ImageLayout::PREINITIALIZED).new_layout(LAYOUT);
        let attachment = vk::RenderingAttachmentInfo::default().image_view(canvas.view).image_layout(LAYOUT);
        let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR)];
        let pass = vk::RenderingInfo::default().render_area(area[0]).layer_count(1).color_attachments(&attachments);
        device.begin_command_buffer(commands[0], &Default::default())?;
        barrier(&[canvas.image, source.image].map(|image| transition.image(image).subresource_range(whole())));
        device.cmd_begin_rendering(commands[0], &pass);
        device.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::GRAPHICS, pipelines[0]);
        device.cmd_bind_descriptor_sets(commands[0], vk::PipelineBindPoint::GRAPHICS, layout, 0, &sets, &[]);
        device.cmd_draw(commands[0], 3, 1, 0, 0);
        device.cmd_end_rendering(commands[0]);
        barrier(&[]);
        device.end_command_buffer(commands[0])?;
        let queue = device.get_device_queue(0, 0);
        device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())?;
        device.queue_wait_idle(queue)?;
        Ok(canvas.rows.iter().flat_map(|row| row.iter().copied()).collect())
    }
}
