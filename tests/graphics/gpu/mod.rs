//! A host that knows of its shaders only what their reflection says, under Khronos's validation layer.
//!
//! It waits for each command, keeps every image in the general layout, and frees nothing.

mod memory;
mod pipelines;
mod rays;

use std::ffi::{CStr, CString, c_void};
use std::sync::Mutex;

use ash::vk;
use spvisel::Output;

pub use self::memory::{Buffer, Image, bytes, words};
pub use self::pipelines::{Draw, Resource};
pub use self::rays::{Geometry, Instance};

pub struct Gpu {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    pool: vk::CommandPool,
    complaints: &'static Mutex<Vec<String>>,
}

unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    complaints: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a message, and the list that `Gpu::open` gave it.
    let (message, complaints) =
        unsafe { (CStr::from_ptr((*data).p_message), &*complaints.cast::<Mutex<Vec<String>>>()) };
    complaints.lock().unwrap().push(message.to_string_lossy().into_owned());
    vk::FALSE
}

#[derive(Default)]
struct Features {
    base: vk::PhysicalDeviceFeatures,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    v13: vk::PhysicalDeviceVulkan13Features<'static>,
    mesh: vk::PhysicalDeviceMeshShaderFeaturesEXT<'static>,
    structures: vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>,
    queries: vk::PhysicalDeviceRayQueryFeaturesKHR<'static>,
    pipelines: vk::PhysicalDeviceRayTracingPipelineFeaturesKHR<'static>,
    floats: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
}

impl Features {
    fn flag(&mut self, name: &str) -> &mut vk::Bool32 {
        match name {
            "geometryShader" => &mut self.base.geometry_shader,
            "tessellationShader" => &mut self.base.tessellation_shader,
            "sampleRateShading" => &mut self.base.sample_rate_shading,
            "shaderSampledImageArrayDynamicIndexing" => &mut self.base.shader_sampled_image_array_dynamic_indexing,
            "shaderStorageImageArrayDynamicIndexing" => &mut self.base.shader_storage_image_array_dynamic_indexing,
            "shaderUniformBufferArrayDynamicIndexing" => &mut self.base.shader_uniform_buffer_array_dynamic_indexing,
            "shaderUniformBufferArrayNonUniformIndexing" => {
                &mut self.v12.shader_uniform_buffer_array_non_uniform_indexing
            }
            "shaderStorageBufferArrayDynamicIndexing" => &mut self.base.shader_storage_buffer_array_dynamic_indexing,
            "shaderSampledImageArrayNonUniformIndexing" => {
                &mut self.v12.shader_sampled_image_array_non_uniform_indexing
            }
            "shaderStorageImageArrayNonUniformIndexing" => {
                &mut self.v12.shader_storage_image_array_non_uniform_indexing
            }
            "shaderStorageBufferArrayNonUniformIndexing" => {
                &mut self.v12.shader_storage_buffer_array_non_uniform_indexing
            }
            "shaderDemoteToHelperInvocation" => &mut self.v13.shader_demote_to_helper_invocation,
            "scalarBlockLayout" => &mut self.v12.scalar_block_layout,
            "meshShader" => &mut self.mesh.mesh_shader,
            "taskShader" => &mut self.mesh.task_shader,
            "accelerationStructure" => &mut self.structures.acceleration_structure,
            "rayQuery" => &mut self.queries.ray_query,
            "rayTracingPipeline" => &mut self.pipelines.ray_tracing_pipeline,
            "shaderImageFloat32AtomicAdd" => &mut self.floats.shader_image_float32_atomic_add,
            _ => panic!("no shader here should need {name}"),
        }
    }
}

impl Gpu {
    /// A device with just the features and the extensions that `shaders` ask for.
    pub fn open(shaders: &[&Output]) -> Gpu {
        let mut features = Features::default();
        let mut extensions = Vec::new();
        for entry in shaders.iter().flat_map(|shader| shader.reflection().entry_points) {
            entry.features.iter().for_each(|name| *features.flag(name) = vk::TRUE);
            extensions.extend(entry.extensions.into_iter().flat_map(CString::new));
        }
        // The host's own needs.
        features.v13.dynamic_rendering = vk::TRUE;
        features.v12.buffer_device_address = vk::TRUE;
        extensions.sort();
        extensions.dedup();
        let has = |name: &CStr| extensions.iter().any(|it| **it == *name);
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&features.base)
            .push_next(&mut features.v12)
            .push_next(&mut features.v13);
        let optional: [(_, &mut dyn vk::ExtendsDeviceCreateInfo); 5] = [
            (ash::ext::mesh_shader::NAME, &mut features.mesh),
            (ash::khr::acceleration_structure::NAME, &mut features.structures),
            (ash::khr::ray_query::NAME, &mut features.queries),
            (ash::khr::ray_tracing_pipeline::NAME, &mut features.pipelines),
            (ash::ext::shader_atomic_float::NAME, &mut features.floats),
        ];
        for (_, structure) in optional.into_iter().filter(|(name, _)| has(name)) {
            device = device.push_next(structure);
        }

        let complaints: &Mutex<Vec<String>> = Box::leak(Box::default());
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(complain))
            .user_data(std::ptr::from_ref(complaints).cast_mut().cast());
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let debugging = [ash::ext::debug_utils::NAME.as_ptr()];
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&debugging);
        // SAFETY: here and in the other files, each handle is this device's, and nothing is destroyed.
        unsafe {
            let loader = Box::leak(Box::new(ash::Entry::load().unwrap()));
            let instance = loader.create_instance(&info, None).expect("this test needs Khronos's validation layer");
            let debugger = ash::ext::debug_utils::Instance::new(loader, &instance);
            debugger.create_debug_utils_messenger(&messenger, None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let device = instance.create_device(physical, &device, None).unwrap();
            let pool = device.create_command_pool(&Default::default(), None).unwrap();
            Gpu { instance, physical, device, pool, complaints }
        }
    }

    /// Runs the commands that `record` gives, unless the layer has objected to anything so far.
    fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let device = &self.device;
        let check = || {
            let complaints = self.complaints.lock().unwrap().join("\n");
            assert!(complaints.is_empty(), "{complaints}");
        };
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        let written = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        check();
        unsafe {
            let commands = device.allocate_command_buffers(&info).unwrap();
            device.begin_command_buffer(commands[0], &Default::default()).unwrap();
            record(commands[0]);
            let later = all | vk::PipelineStageFlags::HOST;
            device.cmd_pipeline_barrier(commands[0], all, later, Default::default(), &[written], &[], &[]);
            device.end_command_buffer(commands[0]).unwrap();
            check();
            let queue = device.get_device_queue(0, 0);
            let work = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[work], vk::Fence::null()).unwrap();
            device.queue_wait_idle(queue).unwrap();
        }
        check();
    }
}
