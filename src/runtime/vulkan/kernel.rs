//! What the driver keeps of a program: a layout and descriptor sets for each kernel, and a pipeline for each way in
//! which it is specialized.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use hashbrown::HashMap;

use super::logical::{Logical, Owned};
use super::{memory, refused};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::{Binding, DescriptorKind, EntryPoint};
use crate::runtime::Sampler;
use crate::runtime::driver::within;

pub(super) const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// A kernel that has this many pipelines forgets them before it makes another.
const MAX_PIPELINES: usize = 256;

/// The ids of 32-bit specialization constants, with their values.
pub(super) type Constants = Vec<[u32; 2]>;

pub(super) struct Program {
    words: Vec<u32>,
    shader: Option<Arc<Owned<vk::ShaderModule>>>,
    /// By their place in the reflection; each is made at its first launch.
    kernels: Vec<Option<Kernel>>,
}

impl Program {
    pub fn new(words: &[u32], entry_points: usize) -> Program {
        Program { words: words.to_vec(), shader: None, kernels: (0..entry_points).map(|_| None).collect() }
    }

    /// Drops all that a logical device has made.
    pub fn unload(&mut self) {
        self.shader = None;
        self.kernels.fill_with(|| None);
    }

    pub fn kernel(&mut self, device: &Arc<Logical>, index: usize, entry: &EntryPoint) -> Result<&mut Kernel> {
        let shader = match &mut self.shader {
            Some(shader) => shader,
            empty => {
                let info = vk::ShaderModuleCreateInfo::default().code(&self.words);
                // SAFETY: the module is valid, and all that it needs is enabled.
                let made = unsafe { device.create_shader_module(&info, None) };
                empty.insert(Arc::new(device.own(made, ash::Device::destroy_shader_module)?))
            }
        };
        Ok(match &mut self.kernels[index] {
            Some(kernel) => kernel,
            empty => empty.insert(Kernel::new(device, Arc::clone(shader), entry)?),
        })
    }
}

pub(super) struct Kernel {
    pipelines: HashMap<Constants, Owned<vk::Pipeline>>,
    shader: Arc<Owned<vk::ShaderModule>>,
    pub layout: Owned<vk::PipelineLayout>,
    /// Every set up to the last that it uses. No launch overlaps another, so one of each is enough.
    pub sets: Vec<vk::DescriptorSet>,
    /// Holds the values that are too many for push constants.
    pub values: Option<memory::Buffer>,
    _pool: Owned<vk::DescriptorPool>,
    _set_layouts: Vec<Owned<vk::DescriptorSetLayout>>,
    _samplers: Vec<Owned<vk::Sampler>>,
}

pub(super) fn descriptor_type(binding: &Binding) -> vk::DescriptorType {
    vk::DescriptorType::from_raw(binding.kind as i32)
}

fn check_limits(limits: &vk::PhysicalDeviceLimits, entry: &EntryPoint) -> Result<()> {
    use DescriptorKind as Kind;
    within("the size of the push constants", entry.push_constant_size.into(), limits.max_push_constants_size)?;
    let sets = entry.bindings.iter().map(|binding| u64::from(binding.set) + 1).max().unwrap_or(0);
    within("the number of descriptor sets", sets, limits.max_bound_descriptor_sets)?;
    let classes: [(_, &[_], _); 5] = [
        ("storage buffers", &[Kind::StorageBuffer], limits.max_per_stage_descriptor_storage_buffers),
        ("uniform buffers", &[Kind::UniformBuffer], limits.max_per_stage_descriptor_uniform_buffers),
        ("samplers", &[Kind::Sampler], limits.max_per_stage_descriptor_samplers),
        (
            "read-only images",
            &[Kind::SampledImage, Kind::UniformTexelBuffer],
            limits.max_per_stage_descriptor_sampled_images,
        ),
        (
            "writable images",
            &[Kind::StorageImage, Kind::StorageTexelBuffer],
            limits.max_per_stage_descriptor_storage_images,
        ),
    ];
    for (name, kinds, limit) in classes {
        let count = entry.bindings.iter().filter(|binding| kinds.contains(&binding.kind)).count();
        within(format_args!("the number of {name}"), count as u64, limit)?;
    }
    within("the number of descriptors", entry.bindings.len() as u64, limits.max_per_stage_resources)
}

impl Kernel {
    fn new(device: &Arc<Logical>, shader: Arc<Owned<vk::ShaderModule>>, entry: &EntryPoint) -> Result<Kernel> {
        check_limits(&device.adapter.limits, entry)?;
        let mut samplers = Vec::new();
        let mut set_layouts = Vec::new();
        for set in 0..=entry.bindings.iter().map(|binding| binding.set).max().unwrap_or(0) {
            let bindings = || entry.bindings.iter().filter(|binding| binding.set == set);
            let mut literal = |binding: &Binding| -> Result<Option<vk::Sampler>> {
                let Some(it) = binding.sampler else { return Ok(None) };
                let settings = Sampler {
                    address_mode: it.address_mode,
                    normalized_coordinates: it.normalized_coordinates,
                    linear: it.linear,
                };
                Ok(Some(samplers.push_mut(memory::sampler(device, settings, binding.integer_border)?).handle))
            };
            let literals = bindings().map(&mut literal).collect::<Result<Vec<_>>>()?;
            let mut slots = Vec::new();
            for (binding, literal) in bindings().zip(&literals) {
                let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.binding).stage_flags(COMPUTE);
                let slot = slot.descriptor_type(descriptor_type(binding)).descriptor_count(1);
                slots.push(if literal.is_some() { slot.immutable_samplers(literal.as_slice()) } else { slot });
            }
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            // SAFETY: the bindings differ, and are within the device's limits.
            let made = unsafe { device.create_descriptor_set_layout(&info, None) };
            set_layouts.push(device.own(made, ash::Device::destroy_descriptor_set_layout)?);
        }

        let handles: Vec<_> = set_layouts.iter().map(|layout| layout.handle).collect();
        let push = [vk::PushConstantRange::default().stage_flags(COMPUTE).size(entry.push_constant_size)];
        let push = &push[..usize::from(entry.push_constant_size > 0)];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&handles).push_constant_ranges(push);
        let size = |binding| vk::DescriptorPoolSize { ty: descriptor_type(binding), descriptor_count: 1 };
        let sizes: Vec<_> = entry.bindings.iter().map(size).collect();
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(handles.len() as u32).pool_sizes(&sizes);
        // SAFETY: the layouts are this device's, and the pool has room for them.
        unsafe {
            let pool = device.own(device.create_descriptor_pool(&pool, None), ash::Device::destroy_descriptor_pool)?;
            let sets = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&handles);
            Ok(Kernel {
                pipelines: HashMap::new(),
                shader,
                layout: device
                    .own(device.create_pipeline_layout(&layout, None), ash::Device::destroy_pipeline_layout)?,
                sets: device.allocate_descriptor_sets(&sets).map_err(refused)?,
                values: None,
                _pool: pool,
                _set_layouts: set_layouts,
                _samplers: samplers,
            })
        }
    }

    /// `constants` give a work-group and local memory that are within the device's limits.
    pub fn pipeline(
        &mut self,
        device: &Arc<Logical>,
        entry: &EntryPoint,
        constants: Constants,
    ) -> Result<vk::Pipeline> {
        if let Some(known) = self.pipelines.get(&constants) {
            return Ok(known.handle);
        } else if self.pipelines.len() >= MAX_PIPELINES {
            self.pipelines.clear();
        }
        let place =
            |(offset, &[constant_id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry { constant_id, offset, size: 4 };
        let places: Vec<_> = (4..).step_by(8).zip(&constants).map(place).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&places).data(bytemuck::cast_slice(&constants));
        let name = CString::new(entry.name.as_str())
            .map_err(|_| Error::unsupported(Loc::UNKNOWN, "the name of the entry point holds a zero byte"))?;
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(COMPUTE)
            .module(self.shader.handle)
            .name(&name)
            .specialization_info(&specialization);
        let mut subgroups = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(size) = entry.subgroup_size.filter(|_| device.adapter.subgroups.can_be_required) {
            subgroups.required_subgroup_size = size;
            stage = stage.push_next(&mut subgroups);
        }
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout.handle)];
        // SAFETY: the layout is what the reflection gives for this entry point.
        let made = unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &info, None) };
        let pipeline =
            device.own(made.map(|all| all[0]).map_err(|(_, result)| result), ash::Device::destroy_pipeline)?;
        Ok(self.pipelines.entry(constants).or_insert(pipeline).handle)
    }
}
