//! OpenCL C's builtin types, by name.

use super::{Operand, Registry, Type};
use crate::grammar::spv::{AccessQualifier, Dim};
use crate::tables::op;

impl Registry {
    /// The type that OpenCL C calls `name` and then `_t`: `sampler`, `image2d_array`, `pipe`. Mangled names leave out
    /// some of the underscores. Only images and pipes have an `access`.
    pub fn opencl_type(&self, name: &str, access: u32) -> Option<Type> {
        let plain = |op| Some(self.builtin_type(op, &[]));
        match name {
            "sampler" => plain(op::OpTypeSampler),
            "event" => plain(op::OpTypeEvent),
            "clk_event" | "clkevent" => plain(op::OpTypeDeviceEvent),
            "queue" => plain(op::OpTypeQueue),
            "reserve_id" | "reserveid" => plain(op::OpTypeReserveId),
            "pipe" => Some(self.builtin_type(op::OpTypePipe, &[Operand::Lit(access)])),
            _ => {
                let (shape, traits) = name.split_at_checked("image1d".len())?;
                let has = |word: &str| u32::from(traits.contains(word));
                let dimension = match shape {
                    "image1d" if has("buffer") == 1 => Dim::Buffer,
                    "image1d" => Dim::_1D,
                    "image2d" => Dim::_2D,
                    "image3d" => Dim::_3D,
                    _ => return None,
                };
                let fields = [dimension, has("depth"), has("array"), has("msaa"), 0, 0, access].map(Operand::Lit);
                Some(self.builtin_type(op::OpTypeImage, &[&[Type::VOID.into()], &fields[..]].concat()))
            }
        }
    }
}

/// Takes `_ro`, `_wo` or `_rw` off the end of a type's name, and gives it as an `AccessQualifier`.
pub fn split_access(name: &str) -> (&str, Option<u32>) {
    match name.rsplit_once('_') {
        Some((name, "ro")) => (name, Some(AccessQualifier::ReadOnly)),
        Some((name, "wo")) => (name, Some(AccessQualifier::WriteOnly)),
        Some((name, "rw")) => (name, Some(AccessQualifier::ReadWrite)),
        _ => (name, None),
    }
}
