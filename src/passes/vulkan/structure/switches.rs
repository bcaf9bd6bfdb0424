//! Rewrites the switches that a consumer would get wrong.
//!
//! ```text
//! G_SWITCH %x, ^else, 1, ^a, 2, ^b         =>    if %x == 1 goto ^a;  if %x == 2 goto ^b else ^else
//! G_SWITCH %x, ^else, 1, ^a, 2, ^b, …      =>    G_SWITCH %x, ^else, 1, ^ab, 2, ^ab, …;  ^ab: G_SWITCH %x, ^a, 2, ^b
//! ```

use hashbrown::HashMap;

use crate::base::{Block, Inst};
use crate::ir::transform::Repair;
use crate::ir::{Body, Cursor, Operand, Registry, Type};
use crate::tables::op;

/// So many cases are tried one after another.
const FEW_CASES: usize = 3;

/// Mesa nests each case inside the one before, and lavapipe runs what lies deeper than 80 levels for every invocation.
const MOST_TARGETS: usize = 24;

/// Makes a switch of switches of each that has too many targets. Says whether there was any.
pub(super) fn split_switches(body: &mut Body, registry: &Registry, repair: &mut Repair) -> bool {
    let long: Vec<_> =
        body.find_all(op::G_SWITCH).filter(|&it| body.operands(it).len() > 2 + 2 * MOST_TARGETS).collect();
    let mut has_split = false;
    for switch in long {
        while split(body, registry, repair, switch) {
            has_split = true;
        }
    }
    has_split
}

/// Each target keeps a single way in from the switch, so none becomes a join.
fn split(body: &mut Body, registry: &Registry, repair: &mut Repair, switch: Inst) -> bool {
    let mut operands = body.resolved_operands(switch);
    let (selector, default) = (operands[0], operands[1]);
    let cases = operands[2..].as_chunks_mut::<2>().0;
    let mut numbers = HashMap::new();
    let mut targets = Vec::new();
    for &[_, target] in cases.iter().filter(|case| case[1] != default) {
        numbers.entry(target).or_insert_with(|| {
            targets.push(target);
            targets.len() - 1
        });
    }
    if targets.len() <= MOST_TARGETS {
        return false;
    }
    for target in targets.iter().filter_map(|target| target.as_block()) {
        repair.demote_phis(body, registry, target);
    }
    let width = (targets.len().isqrt() + 1).min(MOST_TARGETS);
    let mut groups: Vec<_> =
        targets.chunks(width).map(|group| (body.create_block(), vec![selector, group[0]])).collect();
    for [value, target] in cases {
        let Some(&number) = numbers.get(target) else { continue };
        let (block, inner) = &mut groups[number / width];
        if *target != inner[1] {
            inner.extend([*value, *target]);
        }
        *target = (*block).into();
    }
    body.mutate(switch, op::G_SWITCH, &operands);
    let mut cursor = Cursor::before(body, registry, switch);
    for (block, inner) in groups {
        cursor.body.append_block(block);
        cursor.move_to(block, None);
        let (opcode, operands) = if inner.len() > 2 { (op::G_SWITCH, &inner[..]) } else { (op::G_BR, &inner[1..]) };
        cursor.insert(opcode, Type::VOID, operands);
    }
    true
}

/// Turns each switch into a binary search, and says whether there was any. naga drops a fallthrough, and makes one of a
/// case whose last statement is no jump, which WGSL then cannot say.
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
