//! `!fpmath`, which lets a division or a square root be less than correctly rounded.
//!
//! ```text
//! %q = fdiv float %x, %y, !fpmath !{float 2.5}   =>   %q = G_FDIV fpmath %x, %y
//! ```

use std::sync::atomic::Ordering;

use super::body::BodyBuilder;
use super::metadata::{Attachment, MetadataSource, NodeId};
use crate::base::{Inst, Result};
use crate::ir::{Decoration, Flags, Module, Operand, Type};
use crate::tables::grammar::Extension;
use crate::tables::grammar::spv::{Decoration as Kind, SourceLanguage};
use crate::tables::op;

/// OpenCL C's bounds, in ulp.
const DIVISION_ERROR: f32 = 2.5;
const ROOT_ERROR: f32 = 3.0;

impl BodyBuilder<'_> {
    pub(super) fn max_error(&mut self, inst: Inst, id: NodeId) -> Result<()> {
        let around = self.around;
        let Some(bits) = around.node(id)?.operand(0).number(around.registry) else { return Ok(()) };
        let bits = bits as u32;
        if around.settings.extensions.contains(Extension::SPV_INTEL_fp_max_error) {
            self.body.decorate(inst, Decoration::new(Kind::FPMaxErrorDecorationINTEL, &[Operand::Lit(bits)]));
        }
        let bound = match self.body[inst].op {
            op::G_FDIV => DIVISION_ERROR,
            // A call may be of the builtin `sqrt`.
            op::G_FSQRT | op::G_CALL | op::G_INTRINSIC => ROOT_ERROR,
            _ => return Ok(()),
        };
        if f32::from_bits(bits) >= bound {
            self.body[inst].flags |= Flags::FPMATH;
            around.has_fpmath.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// For a module that has some `!fpmath`: gives it back to the divisions of OpenCL C that LLVM's optimizer made without
/// it. Clang puts it on all of a file's divisions of floats, or on none.
pub(super) fn restore(module: &mut Module, named: &[Attachment<'_>], metadata: &dyn MetadataSource) -> Result<()> {
    if !matches!(module.source.language, Some((SourceLanguage::OpenCL_C | SourceLanguage::CPP_for_OpenCL, _))) {
        return Ok(());
    }
    // What is linked from several compilers' output may be partly in another language.
    if let Some((_, producers)) = named.iter().find(|(name, _)| **name == *b"llvm.ident") {
        let producers = metadata.children(&module.registry, *producers)?;
        if producers.windows(2).any(|pair| pair[0].operand(0).string() != pair[1].operand(0).string()) {
            return Ok(());
        }
    }
    for body in module.bodies.values_mut() {
        for division in body.find_all(op::G_FDIV).collect::<Vec<_>>() {
            if body[division].ty.scalar() == Type::F32 {
                body[division].flags |= Flags::FPMATH;
            }
        }
    }
    Ok(())
}
