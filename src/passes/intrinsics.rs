//! Expands the intrinsics whose rules depend on the device, which the readers do not know.
//!
//! ```text
//! %y: f32 = G_INTRINSIC "llvm.spv.frac.f32", %x    becomes, for Vulkan,    %y: f32 = GL_Fract %x
//! ```

use super::warps::is_warp_operation;
use crate::base::{Error, Result};
use crate::ir::{Module, Operand, Settings, Stage};
use crate::rules::intrinsics::{refusal, span_of_intrinsic};
use crate::rules::{Call, NoHooks, Rewriter};
use crate::tables::{RuleSet, op};
use crate::verify::Checker;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let have_warps = module.map_bodies(settings, |(): &mut (), cx, func, body| {
        // The same look at each opcode spares the pass `warps` its own.
        let found: Vec<_> = body.find_where(|opcode| opcode == op::G_INTRINSIC || is_warp_operation(opcode)).collect();
        for &call in &found {
            if body[call].op != op::G_INTRINSIC {
                continue;
            }
            let operands = body.resolved_operands(call);
            let name = operands[0].as_str().map_or("", |name| cx.registry.str(name));
            let mut rewriter = Rewriter::new(cx, RuleSet::Intrinsics);
            let rules = &rewriter.table().rules[span_of_intrinsic(rewriter.table(), name)];
            let arguments = Call { arguments: &operands[1..], signs: &[] };
            let since = body.inst_count();
            let takes_values = arguments.arguments.iter().copied().all(Operand::is_value);
            if !takes_values || !rewriter.rewrite_by(rules, body, call, Some(arguments), &mut NoHooks)? {
                return Err(refusal(name, rules, body[call].loc));
            }
            // The types are the input's, and all that follows trusts them.
            let result = cx.functions[func].result;
            let checker = Checker { registry: cx.registry, functions: cx.functions, body, result, stage: Stage::Read };
            checker.replacement(call, since, |_| true).map_err(|why| Error::malformed(body[call].loc, why))?;
        }
        Ok(!found.is_empty() && body.find_where(is_warp_operation).next().is_some())
    })?;
    module.may_have_warps = have_warps.contains(&true);
    Ok(())
}
