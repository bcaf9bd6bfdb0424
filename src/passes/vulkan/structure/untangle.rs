//! Gives each cycle with several entries one header, which switches to the block that was meant.

use hashbrown::HashMap;

use super::repair::Repair;
use super::tangles::Detour;
use crate::base::{Block, Loc};
use crate::ir::analysis::Cfg;
use crate::ir::{Body, Cursor, Operand, Operands, Registry, Type};
use crate::tables::op;

/// Sends each of the sorted `detours` through a block that names its target, and on to the new header.
pub(super) fn untangle(body: &mut Body, registry: &Registry, cfg: &Cfg, detours: &[Detour], repair: &mut Repair) {
    let mut redirected: HashMap<(Block, Block), Block> = HashMap::new();
    for tangle in detours.chunk_by(|a, b| a.tangle == b.tangle) {
        let first = body.first_inst(cfg.block(tangle[0].to));
        let loc = first.map_or(Loc::UNKNOWN, |first| body[first].loc);
        let header = new_block(body);
        let mut arrivals = Operands::new();
        let mut cases = Operands::new();
        for (number, entry) in tangle.chunk_by(|a, b| a.to == b.to).enumerate() {
            let number = Operand::from(registry.u32(number as u32));
            let target = cfg.block(entry[0].to);
            repair.demote_phis(body, registry, target);
            cases.extend([number, target.into()]);
            // Edges from inside and outside stay apart, or the block between would be another entry.
            for side in entry.chunk_by(|a, b| a.from_inside == b.from_inside) {
                let between = new_block(body);
                Cursor::at_end(body, registry, between, loc).insert(op::G_BR, Type::VOID, &[header.into()]);
                arrivals.extend([number, between.into()]);
                redirected.extend(side.iter().map(|detour| ((cfg.block(detour.from), target), between)));
            }
        }
        let mut cursor = Cursor::at_end(body, registry, header, loc);
        // The first entry is the default, so its number makes room for the selector.
        cases[0] = cursor.insert(op::G_PHI, Type::I32, &arrivals).into();
        cursor.insert(op::G_SWITCH, Type::VOID, &cases);
    }
    for &block in cfg.blocks() {
        let Some(terminator) = body.last_inst(block) else { continue };
        for operand in body.operands_mut(terminator) {
            if let Some(&between) = operand.as_block().and_then(|target| redirected.get(&(block, target))) {
                *operand = between.into();
            }
        }
    }
    repair.note_dispatch();
}

fn new_block(body: &mut Body) -> Block {
    let block = body.create_block();
    body.append_block(block);
    block
}
