//! Puts each argument where the reflection says, and dispatches.

use std::time::Duration;

use ash::vk;
use slab::Slab;

use super::kernel::{COMPUTE, Constants, Kernel, descriptor_type};
use super::logical::Owned;
use super::memory::{Buffer, Image};
use super::queue::Queue;
use crate::base::{Error, Result};
use crate::emit::reflect::{Binding, DescriptorKind, Implicit, Passing};
use crate::runtime::argument::Arg;
use crate::runtime::driver::{Dispatch, Memory, lacks, within};
use crate::runtime::grid::RangeLimits;
use crate::runtime::{AddressMode, Texels};

/// The most invocations in a work-group whose size is left to the runtime, unless the grid needs more.
const USUAL_GROUP: u64 = 256;

pub(super) struct Launch<'a> {
    pub queue: &'a mut Queue,
    pub kernel: &'a mut Kernel,
    pub buffers: &'a Slab<Buffer>,
    pub images: &'a Slab<Image>,
    pub dispatch: &'a Dispatch<'a>,
}

enum Descriptor {
    Buffer([vk::DescriptorBufferInfo; 1]),
    Image([vk::DescriptorImageInfo; 1]),
    Texels(Owned<vk::BufferView>),
}

impl<'a> Launch<'a> {
    /// # Safety
    /// As [`Program::launch`](crate::runtime::Program::launch).
    pub unsafe fn run(mut self) -> Result<Duration> {
        let entry = self.dispatch.entry;
        let limits = &self.queue.device.adapter.limits;
        let (local, [x, y, z]) = self.groups()?;
        self.dispatch.check_local_memory(entry.workgroup_memory_size, limits.max_compute_shared_memory_size.into())?;

        let constants = self.constants(local)?;
        let mut values = vec![0; entry.push_constant_size as usize];
        let mut descriptors = Vec::with_capacity(entry.bindings.len());
        let mut values_at = None;
        for &(passing, arg) in self.dispatch.arguments {
            match (passing, arg) {
                (Passing::PushConstant { offset, size }, _) => self.put(&mut values, offset, size, arg),
                (Passing::Buffer { set, binding, offset, size }, _) => {
                    values_at = entry.binding(set, binding);
                    self.put(&mut values, offset, size, arg);
                }
                (Passing::Descriptor { set, binding }, _) if let Some(binding) = entry.binding(set, binding) => {
                    descriptors.push((binding, self.descriptor(binding, arg)?));
                }
                _ => {}
            }
        }
        if let Some(binding) = values_at {
            // A uniform buffer may be declared in rows of 16 bytes.
            values.resize(values.len().next_multiple_of(16), 0);
            let kept = self.kernel.values.take();
            let mut buffer = kept.map_or_else(|| Buffer::new(&self.queue.device, values.len(), Memory::Host), Ok)?;
            self.queue.write_buffer(&mut buffer, 0, &values)?;
            descriptors.push((binding, self.whole(binding, &buffer)?));
            self.kernel.values = Some(buffer);
        }
        values.truncate(entry.push_constant_size as usize);
        let is_given = |binding: &Binding| descriptors.iter().any(|&(given, _)| std::ptr::eq(given, binding));
        if let Some(it) = entry.bindings.iter().find(|it| it.sampler.is_none() && !is_given(it)) {
            return Err(Error::usage(format!(
                "no argument is for `{}`, at binding {} of set {}",
                it.name, it.binding, it.set
            )));
        }
        let pipeline = self.kernel.pipeline(&self.queue.device, entry, constants)?;
        self.write(&descriptors);

        let layout = self.kernel.layout.handle;
        let sets = &self.kernel.sets;
        // SAFETY: every descriptor is written, the grid is within the limits, and the caller vouches for the kernel.
        let record = |device: &ash::Device, commands| unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, sets, &[]);
            if !values.is_empty() {
                device.cmd_push_constants(commands, layout, COMPUTE, 0, &values);
            }
            device.cmd_dispatch(commands, x, y, z);
        };
        if self.dispatch.is_timed {
            self.queue.submit_timed(record)
        } else {
            self.queue.submit(record).map(|()| Duration::ZERO)
        }
    }

    /// The size of a work-group, and their number.
    fn groups(&self) -> Result<([u32; 3], [u32; 3])> {
        let range = self.dispatch.range;
        let device = &self.queue.device.adapter.limits;
        let mut limits = RangeLimits {
            local: device.max_compute_work_group_size.map(u64::from),
            invocations: device.max_compute_work_group_invocations.into(),
            id: u32::MAX.into(),
        };
        if let Some(size) = self.dispatch.entry.subgroup_size {
            let subgroups = &self.queue.device.adapter.subgroups;
            if subgroups.can_be_required && subgroups.sizes.contains(&size) && size.is_power_of_two() {
                limits.invocations = limits.invocations.min(u64::from(size) * u64::from(subgroups.most));
            } else if subgroups.sizes != (size..=size) {
                return Err(lacks(format_args!("sub-groups of {size}, which `{}` requires", self.dispatch.entry.name)));
            }
        }
        range.check(&limits)?;
        let most = device.max_compute_work_group_count.map(u64::from);
        let local = range.local.unwrap_or_else(|| choose_local(range.global, &limits, most));
        let count = [0, 1, 2].map(|axis| range.global[axis] / local[axis]);
        for axis in 0..3 {
            within(
                format_args!("the number of work-groups of {local:?} in dimension {axis}"),
                count[axis],
                most[axis],
            )?;
        }
        Ok((local.map(|size| size as u32), count.map(|count| count as u32)))
    }

    /// A buffer among the values is its address, and null is zeros.
    fn put(&self, values: &mut Vec<u8>, offset: u32, size: u32, arg: Arg) {
        values.resize(values.len().max(offset as usize + size as usize), 0);
        let bytes: &[u8] = match arg {
            Arg::Value(bytes, _) => bytes,
            Arg::Buffer(buffer) => &self.buffers[buffer.number].address.to_le_bytes(),
            _ => &[],
        };
        values[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn argument(&self, index: u32) -> Arg<'a> {
        self.dispatch.arguments.get(index as usize).map_or(Arg::Null, |&(_, arg)| arg)
    }

    fn constants(&self, local: [u32; 3]) -> Result<Constants> {
        let Dispatch { entry, range, arguments, .. } = *self.dispatch;
        let mut constants: Constants =
            entry.workgroup_size_ids.iter().flatten().zip(local).map(|(&id, size)| [id, size]).collect();
        for &pair in arguments {
            if let (Passing::Local { spec_id }, Arg::Local(size)) = pair {
                constants.push([spec_id, size as u32]);
            }
        }
        let format = |argument| match self.argument(argument) {
            Arg::Image(_, _, format) | Arg::Texels(Texels { format, .. }) => Ok(format),
            _ => Err(Error::usage(format!("argument {argument} of `{}` should be an image", entry.name))),
        };
        for (id, implicit) in entry.spec_constants.iter().filter_map(|it| Some((it.id, it.implicit?))) {
            let value = match implicit {
                Implicit::HighWord { .. } => continue,
                Implicit::WorkDim => range.dimensions as u32,
                Implicit::GlobalOffset { axis } => range.offset[axis as usize] as u32,
                Implicit::IsNull { argument } => matches!(self.argument(argument), Arg::Null).into(),
                Implicit::ChannelOrder { argument } => format(argument)?.0 as u32,
                Implicit::ChannelType { argument } => format(argument)?.1 as u32,
                Implicit::SamplerFlags { argument } => match self.argument(argument) {
                    Arg::Sampler(it) => {
                        let has_border = it.address_mode == AddressMode::ClampToBorder;
                        u32::from(it.normalized_coordinates) | u32::from(has_border) << 2 | u32::from(it.linear) << 5
                    }
                    _ => continue,
                },
            };
            constants.push([id, value]);
        }
        Ok(constants)
    }

    /// Whether the kernel scales the coordinates for the sampler at `binding`, which must then be normalized.
    fn is_scaled(&self, binding: &Binding) -> bool {
        let entry = self.dispatch.entry;
        let own = Passing::Descriptor { set: binding.set, binding: binding.binding };
        let argument = entry.arguments.iter().position(|it| it.passing == own).map(|index| index as u32);
        argument.is_some_and(|argument| {
            entry.spec_constants.iter().any(|it| it.implicit == Some(Implicit::SamplerFlags { argument }))
        })
    }

    fn whole(&self, binding: &Binding, buffer: &Buffer) -> Result<Descriptor> {
        let limits = &self.queue.device.adapter.limits;
        let limit = match binding.kind {
            DescriptorKind::UniformBuffer => limits.max_uniform_buffer_range,
            _ => limits.max_storage_buffer_range,
        };
        let limit = binding.max_size.map_or(limit, |most| most.min(limit));
        let what = format_args!("without device addresses, the size of the buffer for `{}`", binding.name);
        within(what, buffer.size as u64, limit)?;
        Ok(Descriptor::Buffer([vk::DescriptorBufferInfo::default().buffer(buffer.object.handle).range(vk::WHOLE_SIZE)]))
    }

    fn descriptor(&mut self, binding: &Binding, arg: Arg) -> Result<Descriptor> {
        let slot = vk::DescriptorImageInfo::default();
        match arg {
            Arg::Buffer(buffer) => self.whole(binding, &self.buffers[buffer.number]),
            Arg::Sampler(mut settings) => {
                settings.normalized_coordinates |= self.is_scaled(binding);
                Ok(Descriptor::Image([slot.sampler(self.queue.sampler(settings, binding.integer_border)?)]))
            }
            Arg::Texels(it) => {
                self.buffers[it.buffer.number].view(&self.queue.device, it.format, it.count).map(Descriptor::Texels)
            }
            Arg::Image(image, _, format) => {
                let image = &self.images[image.number];
                if binding.kind == DescriptorKind::StorageImage && !image.usage.contains(vk::ImageUsageFlags::STORAGE) {
                    return Err(lacks(format_args!("writable images of {format}")));
                }
                Ok(Descriptor::Image([slot.image_view(image.view.handle).image_layout(vk::ImageLayout::GENERAL)]))
            }
            Arg::Null | Arg::Value(..) | Arg::Local(_) => self.whole(binding, &self.queue.null),
        }
    }

    fn write(&self, descriptors: &[(&Binding, Descriptor)]) {
        let mut writes = Vec::with_capacity(descriptors.len());
        for (binding, descriptor) in descriptors {
            let slot = vk::WriteDescriptorSet::default()
                .dst_set(self.kernel.sets[binding.set as usize])
                .dst_binding(binding.binding)
                .descriptor_type(descriptor_type(binding));
            writes.push(match descriptor {
                Descriptor::Buffer(info) => slot.buffer_info(info),
                Descriptor::Image(info) => slot.image_info(info),
                Descriptor::Texels(view) => slot.texel_buffer_view(std::slice::from_ref(&view.handle)),
            });
        }
        // SAFETY: no submission is pending, and each argument has been checked to be of its binding's kind.
        unsafe { self.queue.device.update_descriptor_sets(&writes, &[]) }
    }
}

/// The largest divisors of `global` that make a usual work-group, about as wide as it is high.
fn choose_local(global: [u64; 3], limits: &RangeLimits, most_groups: [u64; 3]) -> [u64; 3] {
    let mut local = [1; 3];
    let grow = |local: &mut [u64; 3], axis: usize, side: u64, invocations: u64| {
        let room = invocations.min(limits.invocations) / (local.iter().product::<u64>() / local[axis]);
        let largest = room.min(side).min(limits.local[axis]).min(global[axis]);
        local[axis] = (local[axis]..=largest).rfind(|&size| global[axis].is_multiple_of(size)).unwrap_or(local[axis]);
    };
    // A dimension that would have too many work-groups comes first.
    for axis in (0..3).filter(|&axis| global[axis] > most_groups[axis]) {
        grow(&mut local, axis, u64::MAX, USUAL_GROUP);
        if global[axis] / local[axis] > most_groups[axis] {
            grow(&mut local, axis, u64::MAX, u64::MAX);
        }
    }
    for side in [USUAL_GROUP.isqrt(), USUAL_GROUP] {
        (0..3).for_each(|axis| grow(&mut local, axis, side, USUAL_GROUP));
    }
    local
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_work_group_divides_the_grid() {
        let limits = RangeLimits { local: [1024, 1024, 64], invocations: 1024, id: u32::MAX.into() };
        let choose = |global| choose_local(global, &limits, [65535; 3]);
        assert_eq!(choose([1000, 1, 1]), [250, 1, 1]);
        assert_eq!(choose([1009, 1, 1]), [1, 1, 1]);
        assert_eq!(choose([1920, 1080, 1]), [16, 15, 1]);
        assert_eq!(choose([1, 1, 512]), [1, 1, 64]);
        assert_eq!(choose([1 << 25, 1, 1]), [1024, 1, 1]);
        assert_eq!(choose([64, 1 << 23, 1]), [1, 256, 1]);
    }
}
