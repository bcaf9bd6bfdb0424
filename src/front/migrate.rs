//! Gives stored MIR the meaning that it had in the release that wrote it.
//!
//! ```text
//! stage legalize, for Vulkan:    G_FMA %a, %b, %c      becomes      G_FMA afn %a, %b, %c
//! ```

use crate::ir::{Flags, Module, Stage};
use crate::tables::grammar::Extension;
use crate::tables::op;
use crate::target::Device;

/// 0.1.0 left every `G_FMA` to GLSL.std.450's, which need not be fused. Today's legalizer leaves only those with `afn`.
pub fn migrate(module: &mut Module, device: &Device) {
    if module.stage == Stage::Legalize && device.is_vulkan() && !device.allows(Extension::SPV_KHR_fma) {
        for body in module.bodies.values_mut() {
            body.find_all(op::G_FMA).collect::<Vec<_>>().into_iter().for_each(|inst| body[inst].flags |= Flags::AFN);
        }
    }
}
