//! Turns each switch into a binary search. naga drops a fallthrough, and makes one of a case whose last statement is no
//! jump, which WGSL then cannot say.
//!
//! ```text
//! G_SWITCH %x, ^else, 1, ^a, 2, ^b    =>    if %x == 1 goto ^a;  if %x == 2 goto ^b else ^else
//! ```

use crate::base::Block;
use crate::ir::transform::Repair;
use crate::ir::{Body, Cursor, Operand, Registry, Type};
use crate::tables::op;

/// So many cases are tried one after another.
const FEW_CASES: usize = 3;

/// Says whether there was any.
pub(super) fn lower_switches(body: &mut Body, registry: &Registry, repair: &mut Repair) -> bool {
    let switches: Vec<_> = body.find_all(op::G_SWITCH).collect();
    for &switch in &switches {
        let operands = body.resolved_operands(switch);
        let Some(block) = body.block_of(switch) else { continue };
        for target in operands.iter().filter_map(|operand| operand.as_block()) {
            repair.demote_phis(body, registry, target);
        }
        let mut cases = operands[2..].as_chunks::<2>().0.to_vec();
        cases.sort_by_key(|&[value, _]| registry.as_bits(value));
        let mut cursor = Cursor::before(body, registry, switch);
        cursor.body.remove(switch);
        search(&mut cursor, block, operands[0], &cases, operands[1]);
    }
    !switches.is_empty()
}

/// Ends `block` with the first test. There is at least one case.
fn search(cursor: &mut Cursor, block: Block, selector: Operand, cases: &[[Operand; 2]], default: Operand) {
    let mut among = |cases: &[[Operand; 2]]| {
        if cases.is_empty() {
            return default;
        }
        let next = cursor.body.create_block();
        cursor.body.append_block(next);
        search(cursor, next, selector, cases, default);
        next.into()
    };
    let (comparison, bound, targets) = match cases {
        [[value, target], rest @ ..] if cases.len() <= FEW_CASES => (op::G_ICMP_EQ, *value, [*target, among(rest)]),
        _ => {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            (op::G_ICMP_ULT, upper[0][0], [among(lower), among(upper)])
        }
    };
    cursor.move_to(block, None);
    let condition = cursor.insert(comparison, Type::BOOL, &[selector, bound]).into();
    cursor.insert(op::G_BRCOND, Type::VOID, &[condition, targets[0], targets[1]]);
}
