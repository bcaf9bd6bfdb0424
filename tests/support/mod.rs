//! What the tests share: the command, outside tools, drivers and the case format.
//!
//! Tools are found on `PATH`, and drivers through `OCL_ICD_VENDORS` and `VK_ICD_FILENAMES`. A missing one fails the
//! test, so a test that needs one is `#[ignore]`d.
#![allow(dead_code, unused_imports)]

pub mod case;
mod driver;
mod launch;
pub mod numbers;
mod source;
mod tools;

pub use driver::*;
pub use launch::{Arg, Format, Image, Launch, Sampler};
pub use tools::*;
