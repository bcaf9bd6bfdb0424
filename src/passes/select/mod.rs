//! Selection: every generic instruction becomes SPIR-V's, by the patterns in `td/select`.
//!
//! ```text
//! %y = G_SMAX %a, %b    becomes    %y = CL_s_max %a, %b    or, for Vulkan,    %y = GL_SMax %a, %b
//! ```

mod constants;
mod hooks;
pub mod tiles;

use self::hooks::SelectHooks;
use crate::base::{Error, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::{Body, Context, DeadCode, Module, Settings};
use crate::rules::{Rewriter, settle};
use crate::tables::RuleSet;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    constants::select_initializers(module, settings)?;
    module.for_each_body(settings, |dead_code: &mut DeadCode, cx, _, body| {
        let mut selector = Selector::new(cx);
        selector.body(body)?;
        if selector.rewriter.left_dead_code {
            dead_code.remove(body);
        }
        Ok(())
    })
}

struct Selector<'a> {
    hooks: SelectHooks<'a>,
    rewriter: Rewriter<'a>,
}

impl<'a> Selector<'a> {
    fn new(cx: Context<'a>) -> Selector<'a> {
        Selector { hooks: SelectHooks::new(cx), rewriter: Rewriter::new(cx, RuleSet::Selections) }
    }

    /// From the last instruction to the first, so that a pattern finds the operands' definitions still generic.
    fn body(&mut self, body: &mut Body) -> Result<()> {
        let mut block = body.last_block();
        while let Some(current) = block {
            let mut next = body.last_inst(current);
            while let Some(inst) = next {
                next = body.prev_inst(inst);
                settle(
                    body,
                    inst,
                    #[inline(always)]
                    |body, inst| self.inst(body, inst),
                )?;
            }
            block = body.prev_block(current);
        }
        self.hooks.finish(body);
        Ok(())
    }

    /// Selects `inst`, and says whether its rule may have left anything generic.
    #[inline(always)]
    fn inst(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        let since = body.inst_count();
        match body[inst].op.is_generic() {
            true if self.rewriter.rewrite(body, inst, &mut self.hooks)? => {
                Ok(body[inst].op.is_generic() || body.inst_count() > since)
            }
            true if body[inst].op.extended().is_none() => Err(self.no_rule(body, inst)),
            _ => Ok(false),
        }
    }

    #[cold]
    fn no_rule(&self, body: &Body, inst: Inst) -> Error {
        let registry = self.hooks.cx.registry;
        let values = body.operands(inst).iter().filter(|operand| operand.is_value()).take(4);
        let types: Vec<_> = values.map(|&value| type_name(registry, body.type_of(registry, value))).collect();
        let data = &body[inst];
        let env = self.hooks.cx.device.env();
        Error::unsupported(
            data.loc,
            format!("{env} has no {} from ({}) to {}", data.op, types.join(", "), type_name(registry, data.ty)),
        )
    }
}
