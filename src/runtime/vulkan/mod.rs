//! Vulkan: one compute queue, and one command buffer that is recorded, submitted and waited for at each call.
//!
//! Features are fixed when a logical device is made, and only those that a reflection names are enabled. So the
//! logical device is made at the first need, and made again when a program needs more, with all contents moved over.
//! Addresses could not move, so a device that gives them out takes every feature in `features.rs` at once.

mod adapter;
mod cooperative;
mod features;
mod kernel;
mod launch;
mod logical;
mod memory;
mod properties;
mod queue;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use slab::Slab;

use self::adapter::Adapter;
pub(super) use self::adapter::candidates;
use self::kernel::Program;
use self::logical::Logical;
use self::memory::{Buffer, Image};
use self::queue::Queue;
use super::buffer::zeroed;
use super::driver::{Dispatch, Driver, Memory, Object, failure};
use super::{Extent, Format};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::Reflection;
use crate::target::Offer;

const ADDRESSES: &str = "bufferDeviceAddress";

fn refused(result: vk::Result) -> Error {
    match result {
        vk::Result::ERROR_DEVICE_LOST => failure(
            "the device is lost, as when a kernel runs for too long or leaves its memory; open it again to go on",
        ),
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Error::limit(Loc::UNKNOWN, "the device is out of memory"),
        vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::limit(Loc::UNKNOWN, "the host is out of memory"),
        _ => failure(format!("the Vulkan driver failed with {result:?}")),
    }
}

/// Features and extensions, by their names.
#[derive(Clone, Default, PartialEq, Eq)]
struct Enabled {
    features: BTreeSet<String>,
    extensions: BTreeSet<String>,
}

impl Enabled {
    fn and(mut self, more: Enabled) -> Enabled {
        self.features.extend(more.features);
        self.extensions.extend(more.extensions);
        self
    }
}

struct Vulkan {
    adapter: Arc<Adapter>,
    enabled: Enabled,
    /// None until the first need.
    queue: Option<Queue>,
    buffers: Slab<Buffer>,
    images: Slab<Image>,
    programs: Slab<Program>,
}

impl Vulkan {
    fn new(adapter: Adapter) -> Vulkan {
        Vulkan {
            adapter: Arc::new(adapter),
            enabled: Enabled::default(),
            queue: None,
            buffers: Slab::new(),
            images: Slab::new(),
            programs: Slab::new(),
        }
    }

    /// Adds what the adapter offers to what is enabled. If that fails, all is as before.
    fn enable(&mut self, more: Enabled) -> Result<()> {
        let mut wanted = self.enabled.clone().and(more);
        if wanted == self.enabled {
            return Ok(());
        } else if self.enabled.features.contains(ADDRESSES) && self.queue.is_some() {
            let late: Vec<_> = wanted.extensions.difference(&self.enabled.extensions).map(String::as_str).collect();
            let message =
                format!("a program that needs {} must be loaded before any that uses addresses", late.join(", "));
            return Err(Error::usage(message));
        } else if wanted.features.contains(ADDRESSES) {
            wanted = wanted.and(self.adapter.all_offered());
        }
        if let Some(old) = &mut self.queue {
            let mut new = Queue::new(Logical::open(&self.adapter, &wanted)?)?;
            let mut moved = |buffer: &mut Buffer| {
                let mut contents = zeroed(buffer.size)?;
                old.read_buffer(buffer, 0, &mut contents)?;
                let mut copy = Buffer::new(&new.device, buffer.size, buffer.memory)?;
                new.write_buffer(&mut copy, 0, &contents).map(|()| copy)
            };
            let buffers =
                self.buffers.iter_mut().map(|(key, buffer)| Ok((key, moved(buffer)?))).collect::<Result<_>>()?;
            let mut moved = |image: &Image| {
                let mut contents = zeroed(image.size())?;
                old.read_image(image, &mut contents)?;
                let copy = Image::new(&new.device, image.extent, image.format)?;
                new.write_image(&copy, &contents).map(|()| copy)
            };
            self.images = self.images.iter().map(|(key, image)| Ok((key, moved(image)?))).collect::<Result<_>>()?;
            self.buffers = buffers;
            self.programs.iter_mut().for_each(|(_, program)| program.unload());
            self.queue = Some(new);
        }
        self.enabled = wanted;
        Ok(())
    }
}

/// The queue of a [`Vulkan`], which leaves its other fields free to borrow.
macro_rules! queue {
    ($vulkan:ident) => {
        match &mut $vulkan.queue {
            Some(queue) => queue,
            empty => empty.insert(Queue::new(Logical::open(&$vulkan.adapter, &$vulkan.enabled)?)?),
        }
    };
}

impl Driver for Vulkan {
    fn offer(&self) -> Offer {
        self.adapter.offer()
    }

    fn create_buffer(&mut self, size: usize, memory: Memory) -> Result<usize> {
        Ok(self.buffers.insert(Buffer::new(&queue!(self).device, size, memory)?))
    }

    fn clear_buffer(&mut self, buffer: usize) -> Result<()> {
        queue!(self).clear_buffer(&self.buffers[buffer])
    }

    fn write_buffer(&mut self, buffer: usize, offset: usize, bytes: &[u8]) -> Result<()> {
        queue!(self).write_buffer(&mut self.buffers[buffer], offset, bytes)
    }

    fn read_buffer(&mut self, buffer: usize, offset: usize, bytes: &mut [u8]) -> Result<()> {
        queue!(self).read_buffer(&mut self.buffers[buffer], offset, bytes)
    }

    fn buffer_address(&mut self, buffer: usize) -> Result<u64> {
        if !self.enabled.features.contains(ADDRESSES) {
            let addresses = Enabled { features: [ADDRESSES.to_owned()].into(), ..Enabled::default() };
            self.adapter.check_offers(&addresses, &BTreeSet::new())?;
            self.enable(addresses)?;
        }
        Ok(self.buffers[buffer].address)
    }

    fn create_image(&mut self, extent: Extent, format: Format) -> Result<usize> {
        Ok(self.images.insert(Image::new(&queue!(self).device, extent, format)?))
    }

    fn write_image(&mut self, image: usize, bytes: &[u8]) -> Result<()> {
        queue!(self).write_image(&self.images[image], bytes)
    }

    fn read_image(&mut self, image: usize, bytes: &mut [u8]) -> Result<()> {
        queue!(self).read_image(&self.images[image], bytes)
    }

    unsafe fn load(&mut self, words: &[u32], reflection: &Reflection) -> Result<usize> {
        self.enable(self.adapter.needs_of(reflection)?)?;
        Ok(self.programs.insert(Program::new(words, reflection.entry_points.len())))
    }

    unsafe fn launch(&mut self, dispatch: &Dispatch) -> Result<Duration> {
        let queue = queue!(self);
        let kernel = self.programs[dispatch.program].kernel(&queue.device, dispatch.index, dispatch.entry)?;
        // SAFETY: the caller vouches for the kernel.
        unsafe { launch::Launch { queue, kernel, buffers: &self.buffers, images: &self.images, dispatch }.run() }
    }

    fn release(&mut self, object: Object, number: usize) {
        match object {
            Object::Buffer => drop(self.buffers.remove(number)),
            Object::Image => drop(self.images.remove(number)),
            Object::Program => drop(self.programs.remove(number)),
        }
    }
}
