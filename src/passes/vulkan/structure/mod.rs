//! Gives any control-flow graph the structured form that Vulkan demands. `docs/control-flow.md` shows the idea.
//!
//! ```text
//! entry: G_BRCOND %c, then, join          entry: OpSelectionMerge join
//! then:  G_BR join                  =>           G_BRCOND %c, then, join
//! join:  …                                then:  G_BR join
//! ```
//!
//! `annotations` takes the hints out of the body, and [`make_reducible`] gives every cycle one header. `placement` nests
//! the blocks, `layout` routes their edges into a `plan`, `rewire` carries that out, and [`Repair`] restores SSA form.
//!
//! This runs on legal code just before selection, so it makes only what is legal everywhere, and merge instructions.
//! It may leave a merge block unreachable: no later pass may drop or reorder blocks.

mod annotations;
mod labels;
mod layout;
mod placement;
mod plan;
mod returns;
mod rewire;
mod switches;

use self::annotations::Annotations;
use self::layout::lay_out;
use self::placement::FlowGraph;
use crate::base::limits::CONTROL_FLOW_NESTING;
use crate::base::{Error, Loc, Result};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};
use crate::ir::transform::{Repair, is_reducible, make_reducible, order_blocks};
use crate::ir::{Body, Context, Module, Settings};
use crate::tables::Predicates;

/// Structures every function, and consumes its convergence tokens and its loop and branch hints.
pub(crate) fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, _, body| structure(body, cx))
}

fn structure(body: &mut Body, Context { registry, device, .. }: Context<'_>) -> Result<()> {
    let annotations = Annotations::take_from(body, device);
    order_blocks(body);
    if body.entry() == body.last_block() {
        return Ok(());
    }
    returns::merge_returns(body, registry);
    let mut repair = Repair::new(body);
    let mut cfg = Cfg::new(body);
    let mut dominators = Dominators::new(&cfg);
    if !is_reducible(&cfg, &dominators) {
        let loops = checked(Loops::new(&cfg, &dominators), body, &cfg)?;
        make_reducible(body, registry, &cfg, &dominators, &loops, &mut repair);
        cfg = Cfg::new(body);
        dominators = Dominators::new(&cfg);
    }
    let is_naga = device.satisfies(Predicates::ReadByNaga);
    let rewrite_switches = if is_naga { switches::lower_switches } else { switches::split_switches };
    if rewrite_switches(body, registry, &mut repair) {
        cfg = Cfg::new(body);
        dominators = Dominators::new(&cfg);
    }
    let loops = Loops::extended(&cfg, &dominators, &annotations.token_uses(&cfg, &dominators));
    let loops = checked(loops, body, &cfg)?;
    let flow = FlowGraph {
        graph: &cfg,
        dominators: &dominators,
        loops: &loops,
        info: &annotations.info(body, &cfg),
        has_preheaders: is_naga,
    };
    let plan = lay_out(flow).ok_or_else(|| too_deep(body, &cfg, deepest(&loops, &cfg)))?;
    let merges = rewire::rewire(body, registry, &cfg, &plan, &annotations, &mut repair);
    repair.finish(body, registry);
    for (merge, block) in merges {
        body.insert(merge, block, body.last_inst(block));
    }
    Ok(())
}

fn deepest(loops: &Loops, cfg: &Cfg) -> Node {
    cfg.nodes().max_by_key(|&node| loops.depth(node)).unwrap_or(0)
}

/// Refuses deep loops early, since some steps take time in proportion to the depth.
fn checked(loops: Loops, body: &Body, cfg: &Cfg) -> Result<Loops> {
    let node = deepest(&loops, cfg);
    if loops.depth(node) > CONTROL_FLOW_NESTING { Err(too_deep(body, cfg, node)) } else { Ok(loops) }
}

fn too_deep(body: &Body, cfg: &Cfg, node: Node) -> Error {
    let loc = body.last_inst(cfg.block(node)).map_or(Loc::UNKNOWN, |inst| body[inst].loc);
    Error::limit(
        loc,
        format!("loops nest too deeply here: SPIR-V allows {CONTROL_FLOW_NESTING} levels of control flow"),
    )
}
