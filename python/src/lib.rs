//! `spvisel._native`, which the Python package in `package/` builds on.
//!
//! Only copies and immutable `bytes` cross over, so nothing that Python does to an array or a list can reach a call that
//! is running.

#![deny(unsafe_code)]

mod builder;
mod compiler;
mod convert;
mod data;
mod drivers;
mod failure;
mod runtime;

#[allow(unreachable_patterns, clippy::all, reason = "it is generated")]
mod generated {
    use pyo3::PyResult;
    use spvisel::Options;
    use spvisel::builder::*;

    use crate::convert::{Arguments, FromData, Mismatch, ToData, handle, hash, plain_enum};
    use crate::data::{Data, Handle};

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::builder::{Builder, call};
    #[pymodule_export]
    use crate::compiler::{Compiler, Module, Output};
    #[pymodule_export]
    use crate::data::Handle;
    #[pymodule_export]
    use crate::drivers::exit;
    #[pymodule_export]
    use crate::runtime::{Buffer, Device, Image, Program, devices};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
