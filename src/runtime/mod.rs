//! Runs kernels on a device, through Vulkan or OpenCL. `docs/runtime.md` is the manual.
//!
//! ```no_run
//! use spvisel::runtime::Device;
//! use spvisel::{Compiler, Options};
//!
//! let module = Compiler::new(Options::new())?.read("saxpy.ll", include_str!("../../examples/saxpy.ll"))?;
//! let device = Device::any()?;
//! let program = device.compile(module)?;
//! let xs = device.buffer(&[1.0f32, 2.0, 3.0])?;
//! let ys = device.buffer(&[10.0f32, 20.0, 30.0])?;
//! // SAFETY: each invocation touches one element of each buffer, and there are three.
//! unsafe { program.launch("saxpy", 3, &[&2.0f32, &xs, &ys])? };
//! assert_eq!(ys.read()?, [12.0, 24.0, 36.0]);
//! # Ok::<(), spvisel::Error>(())
//! ```
//!
//! Drivers are loaded at run time, so building needs none. Every call has finished on the device when it returns.
//!
//! The files here check what they are given against the reflection, in the same way for both APIs. `vulkan/` and
//! `opencl/` check it against the device's limits and call the driver, behind the trait in `driver.rs`.

#![warn(clippy::undocumented_unsafe_blocks)]

mod argument;
mod buffer;
mod device;
mod driver;
mod grid;
mod host;
mod image;
mod opencl;
mod program;
mod vulkan;

pub use self::argument::{Argument, Local, Null, Value};
pub use self::buffer::{Buffer, Texels};
pub use self::device::{Api, Device, DeviceInfo, DeviceType};
pub use self::grid::Grid;
pub use self::image::Image;
pub use self::program::Program;
pub use crate::emit::reflect::AddressMode;
pub use crate::workbench::formats::{ChannelOrder, ChannelType, Extent, Format, Sampler};
