//! Submits commands and waits for them, and copies between the host and the device.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use hashbrown::HashMap;

use super::logical::{Logical, Owned};
use super::memory::{self, Buffer, Image};
use super::refused;
use crate::base::{Error, Result};
use crate::runtime::Sampler;
use crate::runtime::driver::{Memory, lacks};

/// A buffer's contents go through a staging buffer in parts of this size, and one no larger is kept for the next copy.
const STAGING_BYTES: usize = 16 << 20;

const STAGES: vk::PipelineStageFlags = vk::PipelineStageFlags::from_raw(
    vk::PipelineStageFlags::COMPUTE_SHADER.as_raw() | vk::PipelineStageFlags::TRANSFER.as_raw(),
);

pub(super) struct Queue {
    pub device: Arc<Logical>,
    raw: vk::Queue,
    commands: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    timestamps: Owned<vk::QueryPool>,
    staging: Option<Buffer>,
    /// By their settings, and by whether their border is of integers.
    samplers: HashMap<(Sampler, bool), Owned<vk::Sampler>>,
    /// What is bound in the place of a null argument.
    pub null: Buffer,
    /// A submission has failed, so nothing on the device can be trusted.
    broken: Option<Error>,
}

impl Queue {
    pub fn new(device: Arc<Logical>) -> Result<Queue> {
        let family = device.adapter.family;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the device was opened with a queue of this family.
        unsafe {
            let pool = device.own(device.create_command_pool(&pool, None), ash::Device::destroy_command_pool)?;
            let commands = vk::CommandBufferAllocateInfo::default().command_pool(pool.handle).command_buffer_count(1);
            Ok(Queue {
                raw: device.get_device_queue(family, 0),
                commands: device.allocate_command_buffers(&commands).map_err(refused)?[0],
                pool,
                fence: device.own(device.create_fence(&Default::default(), None), ash::Device::destroy_fence)?,
                timestamps: device.own(device.create_query_pool(&queries, None), ash::Device::destroy_query_pool)?,
                staging: None,
                samplers: HashMap::new(),
                null: Buffer::new(&device, 16, Memory::Device)?,
                broken: None,
                device,
            })
        }
    }

    /// Runs the commands that `record` gives. All that they wrote is then visible to the host and to later commands.
    pub fn submit(&mut self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        use vk::AccessFlags as Access;
        self.broken.clone().map_or(Ok(()), Err)?;
        let device = &**self.device;
        let writes = Access::SHADER_WRITE | Access::TRANSFER_WRITE;
        let reads = Access::SHADER_READ | Access::UNIFORM_READ | Access::TRANSFER_READ | Access::HOST_READ;
        let barrier = [vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(reads | writes)];
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let commands = [self.commands];
        let fences = [self.fence.handle];
        // SAFETY: the last submission has finished, and `&mut self` keeps other threads from the queue and the pool.
        let submitted = (|| unsafe {
            device.reset_command_pool(self.pool.handle, Default::default())?;
            device.begin_command_buffer(self.commands, &begin)?;
            record(device, self.commands);
            let later = STAGES | vk::PipelineStageFlags::HOST;
            device.cmd_pipeline_barrier(self.commands, STAGES, later, Default::default(), &barrier, &[], &[]);
            device.end_command_buffer(self.commands)?;
            device.queue_submit(self.raw, &[vk::SubmitInfo::default().command_buffers(&commands)], fences[0])?;
            device.wait_for_fences(&fences, true, u64::MAX)?;
            device.reset_fences(&fences)
        })();
        submitted.map_err(|result| {
            // SAFETY: no other thread has the queue. The wait lets the objects in use be destroyed.
            let _ = unsafe { device.device_wait_idle() };
            self.broken.insert(refused(result)).clone()
        })
    }

    /// [`Queue::submit`], and the time that the device took.
    pub fn submit_timed(&mut self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<Duration> {
        let bits = Some(self.device.adapter.timestamp_bits).filter(|&bits| bits > 0).ok_or_else(|| lacks("a clock"))?;
        let pool = self.timestamps.handle;
        // SAFETY: the pool has two queries, and the queue can write timestamps.
        self.submit(|device, commands| unsafe {
            device.cmd_reset_query_pool(commands, pool, 0, 2);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::TOP_OF_PIPE, pool, 0);
            record(device, commands);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, 1);
        })?;
        let mut stamps = [0u64; 2];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: both queries have been written.
        unsafe { self.device.get_query_pool_results(pool, 0, &mut stamps, flags) }.map_err(refused)?;
        let ticks = stamps[1].wrapping_sub(stamps[0]) & u64::MAX >> 64u32.saturating_sub(bits);
        Ok(Duration::from_nanos((ticks as f64 * f64::from(self.device.adapter.limits.timestamp_period)) as u64))
    }

    pub fn sampler(&mut self, settings: Sampler, integer_border: bool) -> Result<vk::Sampler> {
        if let Some(known) = self.samplers.get(&(settings, integer_border)) {
            return Ok(known.handle);
        }
        let made = memory::sampler(&self.device, settings, integer_border)?;
        Ok(self.samplers.entry((settings, integer_border)).or_insert(made).handle)
    }

    pub fn clear_buffer(&mut self, buffer: &Buffer) -> Result<()> {
        // SAFETY: the buffer outlives the submission.
        self.submit(|device, commands| unsafe {
            device.cmd_fill_buffer(commands, buffer.object.handle, 0, vk::WHOLE_SIZE, 0)
        })
    }

    pub fn write_buffer(&mut self, buffer: &mut Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        if let Some(contents) = buffer.mapped() {
            contents[offset..][..bytes.len()].copy_from_slice(bytes);
            return Ok(());
        }
        (offset..).step_by(STAGING_BYTES).zip(bytes.chunks(STAGING_BYTES)).try_for_each(|(offset, part)| {
            let region = [vk::BufferCopy::default().dst_offset(offset as u64).size(part.len() as u64)];
            // SAFETY: the region lies within both buffers.
            self.upload(part, |device, commands, from| unsafe {
                device.cmd_copy_buffer(commands, from, buffer.object.handle, &region);
            })
        })
    }

    pub fn read_buffer(&mut self, buffer: &mut Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        if let Some(contents) = buffer.mapped() {
            bytes.copy_from_slice(&contents[offset..][..bytes.len()]);
            return Ok(());
        }
        (offset..).step_by(STAGING_BYTES).zip(bytes.chunks_mut(STAGING_BYTES)).try_for_each(|(offset, part)| {
            let region = [vk::BufferCopy::default().src_offset(offset as u64).size(part.len() as u64)];
            // SAFETY: the region lies within both buffers.
            self.download(part, |device, commands, to| unsafe {
                device.cmd_copy_buffer(commands, buffer.object.handle, to, &region);
            })
        })
    }

    pub fn write_image(&mut self, image: &Image, bytes: &[u8]) -> Result<()> {
        let general = vk::ImageLayout::GENERAL;
        let discard = [vk::ImageMemoryBarrier::default()
            .image(image.object.handle)
            .subresource_range(Image::ALL)
            .new_layout(general)
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)];
        // SAFETY: the staging buffer holds the whole image, which the barrier puts in the layout that the copy names.
        self.upload(&bytes[..image.size()], |device, commands, from| unsafe {
            device.cmd_pipeline_barrier(commands, STAGES, STAGES, Default::default(), &[], &[], &discard);
            device.cmd_copy_buffer_to_image(commands, from, image.object.handle, general, &[image.region()]);
        })
    }

    pub fn read_image(&mut self, image: &Image, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the staging buffer has room for the whole image, which was written when it was made.
        self.download(&mut bytes[..image.size()], |device, commands, to| unsafe {
            let general = vk::ImageLayout::GENERAL;
            device.cmd_copy_image_to_buffer(commands, image.object.handle, general, to, &[image.region()]);
        })
    }

    fn upload(&mut self, bytes: &[u8], copy: impl FnOnce(&ash::Device, vk::CommandBuffer, vk::Buffer)) -> Result<()> {
        self.staged(bytes.len(), |queue, staging| {
            queue.write_buffer(staging, 0, bytes)?;
            queue.submit(|device, commands| copy(device, commands, staging.object.handle))
        })
    }

    fn download(
        &mut self,
        bytes: &mut [u8],
        copy: impl FnOnce(&ash::Device, vk::CommandBuffer, vk::Buffer),
    ) -> Result<()> {
        self.staged(bytes.len(), |queue, staging| {
            queue.submit(|device, commands| copy(device, commands, staging.object.handle))?;
            queue.read_buffer(staging, 0, bytes)
        })
    }

    fn staged(&mut self, size: usize, transfer: impl FnOnce(&mut Queue, &mut Buffer) -> Result<()>) -> Result<()> {
        let kept = self.staging.take().filter(|kept| kept.size >= size);
        let mut staging = kept.map_or_else(|| Buffer::new(&self.device, size, Memory::Host), Ok)?;
        let outcome = transfer(self, &mut staging);
        self.staging = Some(staging).filter(|staging| staging.size <= STAGING_BYTES);
        outcome
    }
}
