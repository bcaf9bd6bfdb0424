//! Gives a function with many returns a single one. Mesa nests all that follows an early return, which `layout` cannot
//! flatten unless the return is an edge.
//!
//! ```text
//! ^a: G_RET %x                ^a: G_BR ^exit       ^exit: %r = G_PHI %x, ^a, %y, ^b
//! ^b: G_RET %y        =>      ^b: G_BR ^exit              G_RET %r
//! ```

use crate::ir::{Body, Cursor, Registry, Type};
use crate::tables::op;

const MOST_RETURNS: usize = 16;

pub(super) fn merge_returns(body: &mut Body, registry: &Registry) {
    if body.block_count() <= MOST_RETURNS {
        return;
    }
    let ends = body.blocks().filter_map(|block| Some((block, body.last_inst(block)?)));
    let returns: Vec<_> = ends.filter(|&(_, last)| body[last].op == op::G_RET).collect();
    if returns.len() <= MOST_RETURNS {
        return;
    }
    let exit = body.create_block();
    body.append_block(exit);
    let mut incoming = Vec::new();
    for &(block, last) in &returns {
        incoming.extend(body.resolved_operands(last).iter().flat_map(|&value| [value, block.into()]));
        body.mutate(last, op::G_BR, &[exit.into()]);
    }
    let loc = body[returns[0].1].loc;
    let mut cursor = Cursor::at_end(body, registry, exit, loc);
    let result = incoming.first().map(|&value| cursor.insert(op::G_PHI, cursor.type_of(value), &incoming).into());
    cursor.insert(op::G_RET, Type::VOID, result.as_slice());
}
