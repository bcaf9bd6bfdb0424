//! Arithmetic on floats that the device lacks. Each is held as its bits.
//!
//! ```text
//! %sum: half = G_FADD %a, %b      =>    G_FPTRUNC (G_FADD (G_FPEXT %a), (G_FPEXT %b))
//! %sum: double = G_FADD %a, %b    =>    G_ROUTINE "soft_add", %a, %b
//! ```
//!
//! A float has two digits more than twice a half's, so rounding a sum, a product, a quotient or a root twice does no
//! harm.

use super::driver::Legalizer;
use super::parts::Editor;
use crate::base::{Error, Inst, Result};
use crate::ir::{Body, Kind, Operand, Type};
use crate::rules::Rewriter;
use crate::tables::{Predicates, RuleSet, Traits, op};

impl Legalizer<'_> {
    /// Takes a step with `inst`, which has halves or doubles that the device lacks, unless it only moves them.
    pub(super) fn soften(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        if self.rewrite_by(RuleSet::Softenings, body, inst)?
            || self.edit(body, inst, "compute in float", |editor, inst| editor.in_floats(inst))
        {
            return Ok(true);
        }
        if body[inst].op == op::CL_printf {
            let why = "with no doubles or halves, `printf` takes only floats, and doubles that were floats";
            let is_done = self.edit(body, inst, "print floats", |editor, inst| editor.print_floats(inst));
            return is_done.then_some(true).ok_or_else(|| Error::unsupported(body[inst].loc, why));
        }
        if self.cx.device.is_vulkan() || body[inst].op.has(Traits::IsAtomic) {
            return self.lowerings.rewrite(body, inst, &mut self.hooks);
        }
        // OpenCL.std has nothing for such a type, so it takes the formulas that stand in for that set on Vulkan.
        Rewriter::new(self.cx, RuleSet::Lowerings).assuming(Predicates::Vulkan).rewrite(body, inst, &mut self.hooks)
    }
}

impl Editor<'_, '_> {
    /// Redoes generic arithmetic on bfloats, or on halves that the device lacks, in floats.
    pub fn in_floats(&mut self, inst: Inst) -> Option<Operand> {
        let opcode = self.body[inst].op;
        let works_on_bits = matches!(
            opcode,
            op::G_SELECT | op::G_FREEZE | op::G_IS_FPCLASS | op::G_FNEG | op::G_FABS | op::G_FCOPYSIGN
        );
        let converts = matches!(opcode, op::G_FPEXT | op::G_FPTRUNC | op::G_SITOFP | op::G_UITOFP);
        let is_arithmetic = opcode.is_generic() && opcode.has(Traits::Elementwise) && opcode.has(Traits::Pure);
        if !is_arithmetic || works_on_bits || converts {
            return None;
        }
        let types = self.types;
        self.through_floats(inst, |ty| ty.kind() == Kind::BFloat || ty.bits() == 16 && types.is_soft(ty))
    }

    /// Likewise a SPIR-V instruction on such halves, for which there is no rule.
    pub fn spirv_in_floats(&mut self, inst: Inst) -> Option<Operand> {
        let types = self.types;
        let data = self.body[inst];
        let is_arithmetic = !data.op.is_generic() && data.op.has(Traits::Pure) && data.ty.is_numeric();
        is_arithmetic.then(|| self.through_floats(inst, |ty| ty.bits() == 16 && types.is_soft(ty)))?
    }

    /// C widens each float that it prints, except on a device with no doubles.
    fn print_floats(&mut self, inst: Inst) -> Option<Operand> {
        let mut operands = self.body.resolved_operands(inst);
        for operand in operands.iter_mut().filter(|operand| self.types.is_soft(self.type_of(**operand))) {
            *operand = self.before_widening(*operand)?;
        }
        let ty = self.body[inst].ty;
        Some(self.reissue(inst, ty, &operands))
    }

    /// The float that an emulated double was made of.
    fn before_widening(&self, value: Operand) -> Option<Operand> {
        if self.type_of(value) != Type::F64 {
            return None;
        }
        if let Some(known) = self.registry.as_float(value) {
            let is_exact = f64::from(known as f32) == known || known.is_nan();
            return is_exact.then(|| self.registry.float(Type::F32, known).into());
        }
        let call = self.body.defined_by(self.part(value, 0), op::G_CALL)?;
        (self.registry.str(self.body.operand(call, 0).as_str()?) == "soft_extend").then(|| self.body.operand(call, 2))
    }

    fn through_floats(&mut self, inst: Inst, is_narrow: impl Fn(Type) -> bool) -> Option<Operand> {
        if !self.types_in(inst).any(&is_narrow) {
            return None;
        }
        let ty = self.body[inst].ty;
        let mut operands = self.body.resolved_operands(inst);
        for operand in &mut operands {
            let narrow = self.type_of(*operand);
            if is_narrow(narrow) {
                *operand = self.build(op::G_FPEXT, Type::F32.like(narrow), &[*operand]);
            }
        }
        if !is_narrow(ty) {
            return Some(self.reissue(inst, ty, &operands));
        }
        let wide = self.reissue(inst, Type::F32.like(ty), &operands);
        Some(self.build(op::G_FPTRUNC, ty, &[wide]))
    }
}
