//! Finds and opens devices.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::driver::{Driver, Object, failure};
use super::{opencl, vulkan};
use crate::base::{Error, Result};
use crate::target::{Env, Profile};

/// The way to a device.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Api {
    /// Vulkan 1.1 or later.
    Vulkan,
    /// OpenCL, with a driver that reads SPIR-V.
    OpenCl,
}

impl Api {
    /// In the order that [`Device::any`] tries them.
    pub const ALL: &[Api] = &[Api::Vulkan, Api::OpenCl];

    /// `vulkan` or `opencl`.
    pub fn name(self) -> &'static str {
        match self {
            Api::Vulkan => "vulkan",
            Api::OpenCl => "opencl",
        }
    }

    /// Its devices, in the order of [`DeviceType`].
    ///
    /// # Errors
    /// If there is none. The message says what to install.
    pub fn devices(self) -> Result<Vec<DeviceInfo>> {
        Ok(self.candidates()?.into_iter().map(|candidate| candidate.info).collect())
    }

    fn candidates(self) -> Result<Vec<Candidate>> {
        let mut found = match self {
            Api::Vulkan => vulkan::candidates()?,
            Api::OpenCl => opencl::candidates()?,
        };
        found.sort_by_key(|candidate| candidate.info.ty);
        found.iter_mut().zip(0..).for_each(|(candidate, index)| candidate.info.index = index);
        Ok(found)
    }
}

/// What a device is, from the one that is likely to be fastest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum DeviceType {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// A GPU that shares the host's memory.
    IntegratedGpu,
    /// A virtual GPU, or an accelerator.
    Other,
    /// The host's processor.
    Cpu,
}

/// A device that can be opened.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The way to it.
    pub api: Api,
    /// Its place among the devices of that API.
    pub index: usize,
    /// What its driver calls it.
    pub name: String,
    /// What it is.
    pub ty: DeviceType,
    /// The latest environment that it runs.
    pub env: Env,
}

impl DeviceInfo {
    /// What [`Device::open`] takes, such as `vulkan:0`.
    pub fn id(&self) -> String {
        format!("{}:{}", self.api.name(), self.index)
    }
}

pub(super) struct Candidate {
    pub info: DeviceInfo,
    pub open: Box<dyn FnOnce() -> Result<Box<dyn Driver>>>,
}

/// An open device, which makes [buffers](Device::buffer), [images](Device::image) and [programs](Device::compile).
///
/// A clone is the same device. Threads may share it, and all that it has made; their calls take turns.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    info: DeviceInfo,
    profile: Arc<Profile>,
    driver: Mutex<Box<dyn Driver>>,
}

impl Device {
    /// The first Vulkan device, or else the first OpenCL device.
    ///
    /// # Errors
    /// If there is none. The message says what to install.
    pub fn any() -> Result<Device> {
        let mut reasons = Vec::new();
        for api in Api::ALL {
            match Device::open(api.name()) {
                Ok(device) => return Ok(device),
                Err(error) => reasons.push(error.to_string()),
            }
        }
        Err(failure(reasons.join("\n")))
    }

    /// The first device of `vulkan` or `opencl`, or the one with an [id](DeviceInfo::id) such as `vulkan:1`.
    ///
    /// # Errors
    /// If there is no such device.
    pub fn open(id: &str) -> Result<Device> {
        let (name, index) = id.split_once(':').unwrap_or((id, "0"));
        let (Some(api), Ok(index)) = (Api::ALL.iter().find(|api| api.name() == name), index.parse()) else {
            return Err(Error::usage(format!("`{id}` is no device: write vulkan, opencl, or an id such as vulkan:1")));
        };
        let candidates = api.candidates()?;
        let last = candidates.len().saturating_sub(1);
        let missing = || failure(format!("there is no device {id}; the last is {name}:{last}"));
        let Candidate { info, open } = candidates.into_iter().nth(index).ok_or_else(missing)?;
        let driver = open()?;
        let profile = Arc::new(Profile::of("the device".into(), info.env, driver.offer()));
        Ok(Device(Arc::new(Shared { info, profile, driver: Mutex::new(driver) })))
    }

    /// What it is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    pub(super) fn profile(&self) -> &Arc<Profile> {
        &self.0.profile
    }

    /// No [`Handle`] may be dropped while this is held.
    pub(super) fn driver(&self) -> MutexGuard<'_, Box<dyn Driver>> {
        self.0.driver.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn adopt(&self, object: Object, number: usize) -> Handle {
        Handle { device: self.clone(), object, number }
    }

    pub(super) fn owns(&self, handle: &Handle) -> bool {
        Arc::ptr_eq(&self.0, &handle.device.0)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(self.info()).finish()
    }
}

/// Keeps one of a driver's objects, and its device, alive.
pub(super) struct Handle {
    pub device: Device,
    object: Object,
    pub number: usize,
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.device.driver().release(self.object, self.number);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.number, self.device.info().id())
    }
}
