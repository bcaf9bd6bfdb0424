//! Makes layouts, descriptor sets and pipelines from the reflection, and runs them.

use ash::vk::{self, ShaderStageFlags as Stage};
use spvisel::Output;
use spvisel::reflect::{DataType, EntryPoint};

use super::memory::GENERAL;
use super::{Buffer, Gpu, Image};

#[derive(Clone, Copy)]
pub enum Resource {
    Buffer(Buffer),
    Image(Image),
    Sampler(vk::Sampler),
    Combined(Image, vk::Sampler),
    Scene(vk::AccelerationStructureKHR),
}

/// By the names of the variables. A name that comes several times fills an array.
pub type Resources<'a> = &'a [(&'a str, Resource)];

#[derive(Default)]
pub struct Draw<'a> {
    pub shaders: &'a [&'a Output],
    pub resources: Resources<'a>,
    pub colour: Option<Image>,
    pub depth: Option<Image>,
    /// The attributes of each vertex, by location and with no gaps.
    pub vertices: Option<Buffer>,
    /// How many vertices, or work-groups of the task or the mesh shader.
    pub count: u32,
}

pub(super) fn entry(shader: &Output) -> EntryPoint {
    shader.reflection().entry_point("main").unwrap().clone()
}

fn stage(entry: &EntryPoint) -> Stage {
    match entry.model.as_str() {
        "GLCompute" => Stage::COMPUTE,
        "Vertex" => Stage::VERTEX,
        "TessellationControl" => Stage::TESSELLATION_CONTROL,
        "TessellationEvaluation" => Stage::TESSELLATION_EVALUATION,
        "Geometry" => Stage::GEOMETRY,
        "Fragment" => Stage::FRAGMENT,
        "TaskEXT" => Stage::TASK_EXT,
        "MeshEXT" => Stage::MESH_EXT,
        "RayGenerationKHR" => Stage::RAYGEN_KHR,
        "IntersectionKHR" => Stage::INTERSECTION_KHR,
        "AnyHitKHR" => Stage::ANY_HIT_KHR,
        "ClosestHitKHR" => Stage::CLOSEST_HIT_KHR,
        "MissKHR" => Stage::MISS_KHR,
        "CallableKHR" => Stage::CALLABLE_KHR,
        other => panic!("{other} is no stage"),
    }
}

fn attribute_format(contents: &DataType) -> vk::Format {
    match (contents.scalar.as_deref().unwrap(), contents.lanes) {
        ("f32", 1) => vk::Format::R32_SFLOAT,
        ("f32", 2) => vk::Format::R32G32_SFLOAT,
        ("f32", 3) => vk::Format::R32G32B32_SFLOAT,
        ("i32", 2) => vk::Format::R32G32_SINT,
        other => panic!("no attribute here should be {other:?}"),
    }
}

/// The shaders of a pipeline, with their resources.
pub(super) struct Program {
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    pub layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
}

impl Gpu {
    /// All bindings are in set 0.
    pub(super) fn program(&self, shaders: &[&Output], resources: Resources) -> Program {
        let device = &self.device;
        let mut bindings: Vec<_> = shaders.iter().flat_map(|shader| entry(shader).bindings).collect();
        bindings.sort_by_key(|binding| binding.binding);
        bindings.dedup_by_key(|binding| binding.binding);
        let slot = |binding: &spvisel::reflect::Binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding)
                .descriptor_type(vk::DescriptorType::from_raw(binding.kind as i32))
                .descriptor_count(binding.count.unwrap())
                .stage_flags(Stage::ALL)
        };
        let slots: Vec<_> = bindings.iter().map(slot).collect();
        let size = |it: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: it.descriptor_type,
            descriptor_count: it.descriptor_count,
        };
        let sizes: Vec<_> = slots.iter().map(size).collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let layouts = [device.create_descriptor_set_layout(&info, None).unwrap()];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info).unwrap()[0];
            for (binding, slot) in bindings.iter().zip(&slots) {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(slot.binding);
                for (index, &(_, resource)) in (0..).zip(resources.iter().filter(|(name, _)| *name == binding.name)) {
                    self.describe(write.descriptor_type(slot.descriptor_type).dst_array_element(index), resource);
                }
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            let load = |shader: &&Output| {
                let module =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(shader.words()), None);
                vk::PipelineShaderStageCreateInfo::default()
                    .name(c"main")
                    .stage(stage(&entry(shader)))
                    .module(module.unwrap())
            };
            Program {
                stages: shaders.iter().map(load).collect(),
                layout: device.create_pipeline_layout(&info, None).unwrap(),
                set,
            }
        }
    }

    fn describe(&self, write: vk::WriteDescriptorSet, resource: Resource) {
        let update = |write: vk::WriteDescriptorSet| unsafe { self.device.update_descriptor_sets(&[write], &[]) };
        let info = vk::DescriptorImageInfo::default().image_layout(GENERAL);
        match resource {
            Resource::Buffer(buffer) => {
                update(
                    write.buffer_info(&[vk::DescriptorBufferInfo::default()
                        .buffer(buffer.handle)
                        .range(vk::WHOLE_SIZE)]),
                );
            }
            Resource::Image(image) => update(write.image_info(&[info.image_view(image.view)])),
            Resource::Sampler(sampler) => update(write.image_info(&[info.sampler(sampler)])),
            Resource::Combined(image, sampler) => {
                update(write.image_info(&[info.image_view(image.view).sampler(sampler)]))
            }
            Resource::Scene(scene) => {
                let scenes = [scene];
                let mut scenes =
                    vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
                update(write.descriptor_count(1).push_next(&mut scenes));
            }
        }
    }

    pub(super) fn run(
        &self,
        program: &Program,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        record: impl FnOnce(vk::CommandBuffer),
    ) {
        self.submit(|commands| unsafe {
            self.device.cmd_bind_pipeline(commands, point, pipeline);
            self.device.cmd_bind_descriptor_sets(commands, point, program.layout, 0, &[program.set], &[]);
            record(commands);
        });
    }

    /// Runs a compute shader on a grid of so many invocations.
    pub fn dispatch(&self, shader: &Output, resources: Resources, [width, height]: [u32; 2]) {
        let program = self.program(&[shader], resources);
        let [x, y, _] = entry(shader).workgroup_size.unwrap();
        let info = vk::ComputePipelineCreateInfo::default().stage(program.stages[0]).layout(program.layout);
        let pipeline = unsafe { self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        self.run(&program, vk::PipelineBindPoint::COMPUTE, pipeline.unwrap()[0], |commands| unsafe {
            self.device.cmd_dispatch(commands, width / x, height / y, 1);
        });
    }

    /// Clears the colours to 0 and the depths to 1, and draws the nearest fragments.
    pub fn draw(&self, draw: &Draw) {
        let device = &self.device;
        let program = self.program(draw.shaders, draw.resources);
        let size = draw.colour.or(draw.depth).unwrap().size;
        let area = vk::Rect2D::from(vk::Extent2D { width: size, height: size });
        let pipeline = self.graphics_pipeline(draw, &program, area);
        let attach = |image: Image| {
            let attachment = vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(GENERAL);
            attachment.load_op(vk::AttachmentLoadOp::CLEAR)
        };
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let colour = draw.colour.map(attach);
        let depth = draw.depth.map_or_else(Default::default, |image| attach(image).clear_value(far));
        let pass = vk::RenderingInfo::default().render_area(area).layer_count(1);
        self.run(&program, vk::PipelineBindPoint::GRAPHICS, pipeline, |commands| unsafe {
            device.cmd_begin_rendering(commands, &pass.color_attachments(colour.as_slice()).depth_attachment(&depth));
            draw.vertices.inspect(|buffer| device.cmd_bind_vertex_buffers(commands, 0, &[buffer.handle], &[0]));
            match program.stages[0].stage {
                Stage::VERTEX => device.cmd_draw(commands, draw.count, 1, 0, 0),
                _ => ash::ext::mesh_shader::Device::new(&self.instance, device)
                    .cmd_draw_mesh_tasks(commands, draw.count, 1, 1),
            }
            device.cmd_end_rendering(commands);
        });
    }

    fn graphics_pipeline(&self, draw: &Draw, program: &Program, area: vk::Rect2D) -> vk::Pipeline {
        let mut attributes = Vec::new();
        let mut stride = 0;
        for input in entry(draw.shaders[0]).inputs {
            let format = attribute_format(&input.contents);
            attributes.push(vk::VertexInputAttributeDescription {
                location: input.location,
                binding: 0,
                format,
                offset: stride,
            });
            stride += input.contents.size as u32;
        }
        let buffers = draw.vertices.map(|_| vk::VertexInputBindingDescription::default().stride(stride));
        let second = draw.shaders.get(1).map(|shader| entry(shader));
        let (topology, patch) = match &second {
            Some(it) if stage(it) == Stage::TESSELLATION_CONTROL => {
                (vk::PrimitiveTopology::PATCH_LIST, it.inputs[0].contents.arrays[0].length.unwrap() as u32)
            }
            Some(it) if it.modes.iter().any(|mode| mode.name == "InputPoints") => {
                (vk::PrimitiveTopology::POINT_LIST, 1)
            }
            _ => (vk::PrimitiveTopology::TRIANGLE_LIST, 1),
        };
        let size = area.extent.width as f32;
        let viewports = [vk::Viewport::default().width(size).height(size).max_depth(1.0)];
        let scissors = [area];
        let mask = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let masks = draw.colour.map(|_| mask);
        let formats = draw.colour.map(|image| image.format);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(buffers.as_slice())
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(masks.as_slice());
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(formats.as_slice())
            .depth_attachment_format(draw.depth.map(|image| image.format).unwrap_or_default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&program.stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(program.layout)
            .push_next(&mut rendering);
        unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }.unwrap()[0]
    }
}
