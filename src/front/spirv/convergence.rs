//! Keeps a shader's subgroup operations in their loops.
//!
//! In SPIR-V a block that ends in a `break` is inside its loop, and runs once for each iteration in which some
//! invocations leave. In MIR it follows the loop, unless a token ties it there.
//!
//! ```text
//! loop { if (first) { subgroupAdd(x); break; } }      becomes      loop { %t = G_CONVERGENCE_LOOP …
//!                                                                         if (first) { G_CONVERGED %t; … } }
//! ```

use hashbrown::{HashMap, HashSet};

use crate::base::{Block, Inst};
use crate::ir::analysis::{Cfg, Dominators};
use crate::ir::{Body, Cursor, Operand, Registry, Type};
use crate::tables::{Opcode, Traits, op};

fn is_convergent(op: Opcode) -> bool {
    op.has(Traits::Convergent) || op == op::G_CALL
}

/// `loops` has the header and the merge block of each.
pub fn tie_to_loops(body: &mut Body, registry: &Registry, loops: &[(Block, Block)]) {
    if loops.is_empty() || body.find_where(is_convergent).next().is_none() {
        return;
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let headers: HashSet<Block> = loops.iter().map(|&(header, _)| header).collect();
    let header_of: HashMap<Block, Block> = loops.iter().map(|&(header, merge)| (merge, header)).collect();
    // For each node so far, the tokens that hold around it and in it. They differ in a header.
    let mut tokens: Vec<(Operand, Operand)> = Vec::new();
    for node in cfg.nodes() {
        let block = cfg.block(node);
        let Some(first) = body.first_after_phis(block) else { return };
        let mut cursor = Cursor::before(body, registry, first);
        let left = header_of.get(&block).and_then(|&header| cfg.node(header));
        let around = match left.filter(|&header| header < node && dominators.dominates(header, node)) {
            _ if node == 0 => cursor.insert(op::G_CONVERGENCE_ENTRY, Type::TOKEN, &[]).into(),
            Some(header) => tokens[header].0,
            None => tokens[dominators.parent(node)].1,
        };
        let inside = match headers.contains(&block) {
            true => cursor.insert(op::G_CONVERGENCE_LOOP, Type::TOKEN, &[around]).into(),
            false => around,
        };
        tokens.push((around, inside));
        let convergent: Vec<Inst> = body.insts(block).filter(|&inst| is_convergent(body[inst].op)).collect();
        for inst in convergent {
            Cursor::before(body, registry, inst).insert(op::G_CONVERGED, Type::VOID, &[inside]);
        }
    }
}
