//! The cost of a repeated launch through the runtime, beside a hand-written `ash` loop on the same Vulkan device.
//!
//! Both run 64 invocations of saxpy with a new factor each time, and wait for them. The loop keeps its pipeline and its
//! descriptors, and only records, submits and waits. The two take turns, and each keeps its least time for a batch.

use std::error::Error;
use std::time::{Duration, Instant};

use ash::vk;
use spvisel::runtime::{Device, Grid};
use spvisel::{Compiler, Options};

const COUNT: usize = 64;
const BATCH: u32 = 10;
const ROUNDS: u32 = 1000;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Gives the launch, and the second buffer. The end of the process frees what it makes.
///
/// # Safety
/// `words` are saxpy, for Vulkan 1.3.
unsafe fn by_hand(words: &[u32], name: &str) -> Result<(impl Fn(f32) -> Result<()> + use<>, *const f32)> {
    // SAFETY: every handle is this device's, and nothing is destroyed.
    unsafe {
        let loader = Box::leak(Box::new(ash::Entry::load()?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let is_same = |&it: &_| {
            instance.get_physical_device_properties(it).device_name_as_c_str().is_ok_and(|it| it.to_str() == Ok(name))
        };
        let physical = instance.enumerate_physical_devices()?.into_iter().find(is_same).ok_or("the device is gone")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let base = vk::PhysicalDeviceFeatures::default().shader_int64(true);
        let mut features = vk::PhysicalDeviceVulkan13Features::default().maintenance4(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&base);
        let device = instance.create_device(physical, &info.push_next(&mut features), None)?;

        let memories = instance.get_physical_device_memory_properties(physical).memory_types;
        let coherent =
            memories.iter().position(|it| it.property_flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT));
        let buffer = |fill: f32| -> Result<_> {
            let info =
                vk::BufferCreateInfo::default().size(4 * COUNT as u64).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let buffer = device.create_buffer(&info, None)?;
            let info =
                vk::MemoryAllocateInfo::default().allocation_size(device.get_buffer_memory_requirements(buffer).size);
            let memory = device.allocate_memory(&info.memory_type_index(coherent.ok_or("no memory")? as u32), None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped: *mut f32 = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast();
            std::slice::from_raw_parts_mut(mapped, COUNT).fill(fill);
            Ok((vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE), mapped))
        };
        let (xs, _) = buffer(1.0)?;
        let (ys, results) = buffer(0.0)?;

        let compute = vk::ShaderStageFlags::COMPUTE;
        let storage = vk::DescriptorType::STORAGE_BUFFER;
        let slot =
            vk::DescriptorSetLayoutBinding::default().descriptor_type(storage).descriptor_count(1).stage_flags(compute);
        let slots = [slot.binding(0), slot.binding(1)];
        let layouts = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots), None)?];
        let sizes = [vk::DescriptorPoolSize { ty: storage, descriptor_count: 2 }];
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let sets = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
        )?;
        let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(storage);
        device.update_descriptor_sets(&[write.buffer_info(&[xs, ys])], &[]);
        let push = [vk::PushConstantRange::default().stage_flags(compute).size(4)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&push);
        let layout = device.create_pipeline_layout(&info, None)?;
        let shader = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
        let places = [vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: 4 }];
        let width = (COUNT as u32).to_ne_bytes();
        let constants = vk::SpecializationInfo::default().map_entries(&places).data(&width);
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(shader).name(c"saxpy");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage.specialization_info(&constants)).layout(layout);
        let pipeline =
            device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|(_, it)| it)?[0];

        let pool = device.create_command_pool(&Default::default(), None)?;
        let commands = device.allocate_command_buffers(
            &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
        )?;
        let fence = device.create_fence(&Default::default(), None)?;
        let queue = device.get_device_queue(0, 0);
        let launch = move |a: f32| {
            use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
            let barrier = vk::MemoryBarrier::default().src_access_mask(Access::SHADER_WRITE);
            let barrier = [barrier.dst_access_mask(Access::SHADER_READ | Access::SHADER_WRITE | Access::HOST_READ)];
            device.reset_command_pool(pool, Default::default())?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            device.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
            device.cmd_push_constants(commands[0], layout, compute, 0, &a.to_ne_bytes());
            device.cmd_dispatch(commands[0], 1, 1, 1);
            let later = Stage::COMPUTE_SHADER | Stage::HOST;
            device.cmd_pipeline_barrier(
                commands[0],
                Stage::COMPUTE_SHADER,
                later,
                Default::default(),
                &barrier,
                &[],
                &[],
            );
            device.end_command_buffer(commands[0])?;
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], fence)?;
            device.wait_for_fences(&[fence], true, u64::MAX)?;
            Ok(device.reset_fences(&[fence])?)
        };
        Ok((launch, results.cast_const()))
    }
}

fn main() -> Result<()> {
    let compiler = Compiler::new(Options::new().target_env("vulkan1.3"))?;
    let module = compiler.read("saxpy.ll", include_str!("../examples/saxpy.ll"))?;
    let device = Device::open("vulkan")?;
    let program = device.compile_with(&compiler, module.clone())?;
    let xs = device.buffer(&[1.0f32; COUNT])?;
    let ys = device.zeros::<f32>(COUNT)?;
    // SAFETY: there is an element for each invocation.
    let by_runtime = |a: f32| {
        unsafe { program.launch("saxpy", Grid::new([COUNT]).local([COUNT]), &[&a, &xs, &ys]) }.map_err(Into::into)
    };
    // SAFETY: these are the words of saxpy.
    let (by_hand, results) = unsafe { by_hand(compiler.compile(module)?.words(), &device.info().name)? };

    let contestants: [&dyn Fn(f32) -> Result<()>; 2] = [&by_runtime, &by_hand];
    let mut least = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        for (launch, least) in contestants.iter().zip(&mut least) {
            let start = Instant::now();
            (0..BATCH).try_for_each(|a| launch(a as f32))?;
            *least = (start.elapsed() / BATCH).min(*least);
        }
    }
    let sum = (ROUNDS * (0..BATCH).sum::<u32>()) as f32;
    // SAFETY: the memory is mapped, and the device is idle.
    assert_eq!([ys.read()?[0], unsafe { *results }], [sum; 2]);
    let [runtime, hand] = least;
    let ratio = runtime.div_duration_f64(hand);
    println!("{}\nruntime {runtime:.1?}, by hand {hand:.1?}: {ratio:.2} times", device.info().name);
    Ok(())
}
