//! The pass `reuse-addresses`: makes each address, handle and id of an invocation once.
//!
//! ```text
//! %a = G_MUL %i, 16;  %p = OpAccessChain @b, 0, %a         %a = G_MUL %i, 16;  %p = OpAccessChain @b, 0, %a
//! %x = G_LOAD %p                                      =>   %x = G_LOAD %p
//! %c = G_MUL %i, 16;  %q = OpAccessChain @b, 0, %c         G_STORE %p, %y
//! G_STORE %q, %y
//! ```
//!
//! This is local value numbering, of only what `rewrite-accesses` and the builtins repeat at each use. A value serves
//! its own block, or every block if it is in the first, so no dominators are needed. Numbering all instructions across
//! blocks takes only another 1% off optimized kernels.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::{Inst, Result};
use crate::ir::{Body, Module, Operand, Registry, Settings, Space, Type, Walk};
use crate::tables::grammar::spv::BuiltIn;
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.optimize {
        return Ok(());
    }
    // A shader may leave a descriptor unbound, as long as it does not come to load it.
    let all_are_bound =
        module.live_functions().all(|(_, function)| function.entry.as_ref().is_none_or(|it| !it.arguments.is_empty()));
    module.for_each_body(settings, |values: &mut Values, cx, _, body| {
        values.known.clear();
        values.known.shrink_to(body.inst_count(), |&(_, hash)| hash);
        // What goes has the operands of what stays.
        body.without_orphans(|body| {
            let mut walk = Walk::new(body);
            while let Some(inst) = walk.next(body) {
                if let Some(reach) = reach(body, cx.registry, inst, all_are_bound) {
                    values.reuse(body, inst, reach);
                }
            }
        });
        Ok(())
    })
}

/// Where the value of an instruction can stand for an equal one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Only in its block, even if that is the first.
    OwnBlock,
    /// In its block, or from the first block in all.
    Dominated,
    /// It has no operand that is a register, and may move to the first block.
    Anywhere,
}

#[inline]
fn reach(body: &Body, registry: &Registry, inst: Inst, all_are_bound: bool) -> Option<Reach> {
    let data = &body[inst];
    match data.op {
        op::G_ADD | op::G_MUL | op::G_SHL | op::G_LSHR if data.ty == Type::I32 => Some(Reach::Dominated),
        op::OpAccessChain => Some(Reach::Dominated),
        op::OpSampledImage => Some(Reach::OwnBlock),
        // Some of the others change while a shader runs.
        op::G_BUILTIN => {
            let ids = BuiltIn::NumWorkgroups..=BuiltIn::LocalInvocationIndex;
            ids.contains(&body.operand(inst, 0).as_lit()?).then_some(Reach::Anywhere)
        }
        op::OpLoad if body.type_of(registry, body.operand(inst, 0)).space() == Some(Space::UniformConstant) => {
            let is_variable = matches!(body.operands(inst), [Operand::Const(_)]);
            Some(if is_variable && all_are_bound { Reach::Anywhere } else { Reach::Dominated })
        }
        _ => None,
    }
}

#[derive(Default)]
struct Values {
    /// The latest instruction for each value, with its hash.
    known: HashTable<(Inst, u64)>,
    hasher: DefaultHashBuilder,
}

impl Values {
    fn reuse(&mut self, body: &mut Body, inst: Inst, reach: Reach) {
        if !body.decorations(inst).is_empty() {
            return;
        }
        body.refresh(inst);
        let mut hasher = self.hasher.build_hasher();
        hasher.write_usize(body[inst].op.index());
        body.operands(inst).iter().for_each(|operand| hasher.write_u64(operand.to_bits()));
        let hash = hasher.finish();
        let meaning = |inst: Inst| (body[inst].op, body[inst].ty, body[inst].flags, body.operands(inst));
        let entry = self.known.entry(hash, |&(known, _)| meaning(known) == meaning(inst), |&(_, hash)| hash);
        let (known, _) = entry.or_insert((inst, hash)).into_mut();
        let home = body.block_of(*known);
        if *known == inst {
            return;
        }
        match reach {
            _ if home == body.block_of(inst) => {}
            Reach::Dominated | Reach::Anywhere if home == body.entry() => {}
            Reach::Anywhere => {
                body.remove(*known);
                body.prepend(*known);
            }
            Reach::OwnBlock | Reach::Dominated => {
                *known = inst;
                return;
            }
        }
        let known = *known;
        body.record_pass(inst, body.inst_count(), "reuse");
        body.replace(inst, known.into());
    }
}
