//! Acceleration structures and ray pipelines.

use ash::vk::{self, BufferUsageFlags as Usage, ShaderStageFlags as Stage};
use spvisel::Output;

use super::pipelines::Resources;
use super::{Gpu, bytes};

pub enum Geometry<'a> {
    /// Three coordinates for each vertex.
    Triangles(&'a [f32]),
    /// The least and the greatest corner.
    Box([f32; 6]),
}

pub struct Instance<'a> {
    pub geometry: Geometry<'a>,
    pub is_opaque: bool,
    pub translation: [f32; 3],
    pub hit_group: u32,
}

type Shape<'a> = vk::AccelerationStructureGeometryKHR<'a>;

impl Gpu {
    fn input(&self, contents: &[u8]) -> vk::DeviceOrHostAddressConstKHR {
        let buffer = self.buffer_for(Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR, contents);
        vk::DeviceOrHostAddressConstKHR { device_address: buffer.address }
    }

    /// The structure, and its address.
    fn build(
        &self,
        ty: vk::AccelerationStructureTypeKHR,
        shape: Shape,
        count: usize,
    ) -> (vk::AccelerationStructureKHR, u64) {
        let extension = ash::khr::acceleration_structure::Device::new(&self.instance, &self.device);
        let shapes = [shape];
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(ty).geometries(&shapes);
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
        let mut sizes = Default::default();
        unsafe {
            let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            extension.get_acceleration_structure_build_sizes(on_device, &build, &[count as u32], &mut sizes);
            let size = sizes.acceleration_structure_size;
            let storage = self.buffer_for(Usage::ACCELERATION_STRUCTURE_STORAGE_KHR, &vec![0; size as usize]);
            let scratch = self.buffer(&vec![0; sizes.build_scratch_size as usize + 256]).address.next_multiple_of(256);
            let info = vk::AccelerationStructureCreateInfoKHR::default().ty(ty).buffer(storage.handle).size(size);
            let structure = extension.create_acceleration_structure(&info, None).unwrap();
            let build = build
                .dst_acceleration_structure(structure)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
            self.submit(|commands| extension.cmd_build_acceleration_structures(commands, &[build], &[&[range]]));
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
            (structure, extension.get_acceleration_structure_device_address(&info))
        }
    }

    /// A top-level structure, and its address. The custom index of each instance is 10 more than its own.
    pub fn scene(&self, instances: &[Instance]) -> (vk::AccelerationStructureKHR, u64) {
        let mut records = Vec::new();
        for (index, instance) in (10u32..).zip(instances) {
            let (ty, data, count) = match instance.geometry {
                Geometry::Triangles(points) => {
                    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                        .vertex_format(vk::Format::R32G32B32_SFLOAT)
                        .vertex_data(self.input(&bytes(points)))
                        .vertex_stride(12)
                        .max_vertex(points.len() as u32 / 3 - 1)
                        .index_type(vk::IndexType::NONE_KHR);
                    (
                        vk::GeometryTypeKHR::TRIANGLES,
                        vk::AccelerationStructureGeometryDataKHR { triangles },
                        points.len() / 9,
                    )
                }
                Geometry::Box(corners) => {
                    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                        .data(self.input(&bytes(&corners)))
                        .stride(24);
                    (vk::GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs }, 1)
                }
            };
            let flags = if instance.is_opaque { vk::GeometryFlagsKHR::OPAQUE } else { Default::default() };
            let shape = Shape::default().geometry_type(ty).geometry(data).flags(flags);
            let (_, address) = self.build(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, shape, count);
            let [x, y, z] = instance.translation;
            records.extend(bytes(&[1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z]));
            records.extend([index | 0xff << 24, instance.hit_group].into_iter().flat_map(u32::to_le_bytes));
            records.extend(address.to_le_bytes());
        }
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.input(&records));
        let shape = Shape::default().geometry_type(vk::GeometryTypeKHR::INSTANCES);
        let shape = shape.geometry(vk::AccelerationStructureGeometryDataKHR { instances: data });
        self.build(vk::AccelerationStructureTypeKHR::TOP_LEVEL, shape, instances.len())
    }

    /// Runs a ray pipeline on a square grid. Each of `groups` is some shaders, and the data of their record.
    pub fn trace(&self, groups: &[(&[&Output], &[u8])], resources: Resources, size: u32) {
        const STRIDE: usize = 64;
        let extension = ash::khr::ray_tracing_pipeline::Device::new(&self.instance, &self.device);
        let shaders: Vec<&Output> = groups.iter().flat_map(|(shaders, _)| shaders.iter().copied()).collect();
        let program = self.program(&shaders, resources);
        let mut stages = (0..).zip(&program.stages);
        // The table that each group is in: that for ray generation, misses, hits or calls.
        let mut places = Vec::new();
        let mut infos = Vec::new();
        for (shaders, _) in groups {
            let own: Vec<_> = stages.by_ref().take(shaders.len()).collect();
            let find = |wanted: Stage| {
                own.iter().find(|(_, it)| wanted.contains(it.stage)).map_or(vk::SHADER_UNUSED_KHR, |it| it.0)
            };
            let general = find(Stage::RAYGEN_KHR | Stage::MISS_KHR | Stage::CALLABLE_KHR);
            let ty = match (general, find(Stage::INTERSECTION_KHR)) {
                (vk::SHADER_UNUSED_KHR, vk::SHADER_UNUSED_KHR) => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
                (vk::SHADER_UNUSED_KHR, _) => vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP,
                _ => vk::RayTracingShaderGroupTypeKHR::GENERAL,
            };
            let info = vk::RayTracingShaderGroupCreateInfoKHR::default()
                .ty(ty)
                .general_shader(general)
                .closest_hit_shader(find(Stage::CLOSEST_HIT_KHR))
                .any_hit_shader(find(Stage::ANY_HIT_KHR))
                .intersection_shader(find(Stage::INTERSECTION_KHR));
            infos.push(info);
            places.push(match own[0].1.stage {
                Stage::RAYGEN_KHR => 0,
                Stage::MISS_KHR => 1,
                Stage::CALLABLE_KHR => 3,
                _ => 2,
            });
        }
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&program.stages)
            .groups(&infos)
            .max_pipeline_ray_recursion_depth(2)
            .layout(program.layout);
        let mut properties = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        unsafe {
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
            self.instance.get_physical_device_properties2(self.physical, &mut all);
            let pipeline =
                extension.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None);
            let pipeline = pipeline.unwrap()[0];
            let mut tables = [const { Vec::new() }; 4];
            for (index, (&place, (_, data))) in (0..).zip(places.iter().zip(groups)) {
                let handle_size = properties.shader_group_handle_size as usize;
                let mut record =
                    extension.get_ray_tracing_shader_group_handles(pipeline, index, 1, handle_size).unwrap();
                record.extend_from_slice(data);
                record.resize(STRIDE, 0);
                tables[place].extend(record);
            }
            let [generation, misses, hits, calls] = tables.map(|table| match table.len() as u64 {
                0 => Default::default(),
                size => {
                    let device_address = self.buffer_for(Usage::SHADER_BINDING_TABLE_KHR, &table).address;
                    vk::StridedDeviceAddressRegionKHR { device_address, stride: STRIDE as u64, size }
                }
            });
            self.run(&program, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline, |commands| {
                extension.cmd_trace_rays(commands, &generation, &misses, &hits, &calls, size, size, 1);
            });
        }
    }
}
