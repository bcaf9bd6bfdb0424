//! Checks that a shader's control flow is structured.
//!
//! Blocks are visited in order, and each learns from the first branch or merge instruction that names it which
//! construct it is in. Every other branch to it must come from the same one, or be an exit that SPIR-V allows.

use cranelift_entity::SecondaryMap;

use super::Verdict;
use crate::base::limits::CONTROL_FLOW_NESTING;
use crate::base::{Block, Result};
use crate::ir::{Body, Operand};
use crate::tables::op;
use crate::verify::{at, require};

/// What holds for all the blocks that are directly in one construct.
#[derive(Clone, Copy, Default)]
struct Construct {
    /// Where a selection, a switch or a loop ends.
    merge: Option<Block>,
    /// That of the innermost switch, if no loop is between.
    switch_merge: Option<Block>,
    /// The innermost loop.
    cycle: Option<Loop>,
    /// It is the continue construct of that loop, or lies within that.
    continues: bool,
    depth: usize,
    /// If it is a case: the switch's header, and its own first block.
    case: Option<(Block, Block)>,
}

#[derive(Clone, Copy)]
struct Loop {
    header: Block,
    merge: Block,
    continue_target: Block,
    /// The number of its continue construct.
    continuing: usize,
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    construct: Option<usize>,
    /// A merge block, a continue target or a case: only its own header leads into it.
    is_reserved: bool,
    is_visited: bool,
    /// Of a loop's header.
    awaits_back_edge: bool,
    first_predecessor: Option<Block>,
    /// Of the first block of a case: that of the case that it falls through into.
    falls_into: Option<Block>,
    is_fallen_into: bool,
}

struct Walk<'a> {
    body: &'a Body,
    constructs: Vec<Construct>,
    blocks: SecondaryMap<Block, BlockState>,
    /// Under maximal reconvergence, paths may join only where a construct says so.
    joins_freely: bool,
}

pub fn check(body: &Body, joins_freely: bool) -> Result<()> {
    let mut walk = Walk { body, constructs: vec![Construct::default()], blocks: SecondaryMap::new(), joins_freely };
    body.entry().into_iter().for_each(|entry| walk.blocks[entry].construct = Some(0));
    let blame = |block| at(body.last_inst(block).map_or(crate::base::Loc::UNKNOWN, |last| body[last].loc));
    body.blocks().try_for_each(|block| walk.block(block).map_err(blame(block)))?;
    body.blocks().try_for_each(|block| walk.header(block).map_err(blame(block)))
}

impl Walk<'_> {
    fn open(&mut self, construct: Construct) -> usize {
        self.constructs.push(construct);
        self.constructs.len() - 1
    }

    fn reserve(&mut self, block: Block, construct: usize) -> Verdict {
        let place = &mut self.blocks[block];
        require!(place.construct.is_none(), "this header names a block that already has a place in another construct");
        (place.construct, place.is_reserved) = (Some(construct), true);
        Ok(())
    }

    fn block(&mut self, block: Block) -> Verdict {
        let body = self.body;
        let own = self.blocks[block].construct.ok_or("no earlier branch or merge instruction names this block")?;
        self.blocks[block].is_visited = true;
        let Some(branch) = body.last_inst(block) else { return Ok(()) };
        let outer = self.constructs[own];
        let inner = Construct { depth: outer.depth + 1, case: None, ..outer };
        let mut targets: Vec<Block> = body.successors(block).collect();
        targets.sort_unstable();
        targets.dedup();
        require!(!targets.is_empty() || !outer.continues, "a continue construct can end only in its loop's back edge");

        let merge = body.prev_inst(branch).map(|merge| (body[merge].op, body.operands(merge)));
        let is_selection = matches!(merge, Some((op::OpSelectionMerge, _)));
        require!(is_selection || body[branch].op != op::OpSwitch, "a switch needs an OpSelectionMerge");
        let from = match merge {
            Some((op::OpSelectionMerge, &[Operand::Block(merge), ..])) => {
                self.reserve(merge, own)?;
                if body[branch].op == op::OpSwitch {
                    return self.cases(
                        block,
                        &targets,
                        Construct { merge: Some(merge), switch_merge: Some(merge), ..inner },
                    );
                }
                self.open(Construct { merge: Some(merge), ..inner })
            }
            Some((op::OpLoopMerge, &[Operand::Block(merge), Operand::Block(continue_target), ..])) => {
                self.reserve(merge, own)?;
                let cycle = Some(Loop { header: block, merge, continue_target, continuing: self.constructs.len() });
                let within = Construct { merge: Some(merge), switch_merge: None, cycle, continues: true, ..inner };
                let continuing = self.open(within);
                self.blocks[block].awaits_back_edge = true;
                if continue_target == block {
                    require!(
                        targets.contains(&block),
                        "a header that is its own continue target must branch to itself"
                    );
                    continuing
                } else {
                    self.reserve(continue_target, continuing)?;
                    self.open(Construct { continues: outer.continues, ..within })
                }
            }
            _ => own,
        };
        require!(self.constructs[from].depth <= CONTROL_FLOW_NESTING, "control flow nests too deeply here");
        let mut onward = 0;
        for &target in &targets {
            if !self.exits(from, target, &targets)? {
                self.enter(block, from, target)?;
                onward += 1;
            }
        }
        require!(is_selection || onward <= 1, "a branch that leaves no construct needs an OpSelectionMerge");
        Ok(())
    }

    /// What can be said of a header only once all blocks have been visited.
    fn header(&self, block: Block) -> Verdict {
        require!(!self.blocks[block].awaits_back_edge, "nothing branches back to this loop's header");
        if self.body.last_inst(block).is_none_or(|branch| self.body[branch].op != op::OpSwitch) {
            return Ok(());
        }
        let mut targets = self.body.successors(block);
        let default = targets.next();
        let mut cases = targets.collect::<Vec<_>>();
        cases.dedup();
        let default = default.filter(|default| !cases.contains(default));
        for (position, &case) in cases.iter().enumerate() {
            let own = |case| self.blocks[case].construct.and_then(|it| self.constructs[it].case) == Some((block, case));
            let falls_into = |case| self.blocks[case].falls_into.filter(|_| own(case));
            // The default has no place in the list, so what falls into it falls on to where it does.
            let next =
                falls_into(case).and_then(|next| if Some(next) == default { falls_into(next) } else { Some(next) });
            let is_listed_next = next.is_none() || next.as_ref() == cases.get(position + 1);
            require!(is_listed_next, "a case can fall through only into the one that is listed next");
        }
        Ok(())
    }

    fn cases(&mut self, header: Block, targets: &[Block], case: Construct) -> Verdict {
        require!(case.depth <= CONTROL_FLOW_NESTING, "control flow nests too deeply here");
        targets.iter().filter(|&&target| Some(target) != case.merge).try_for_each(|&target| {
            let construct = self.open(Construct { case: Some((header, target)), ..case });
            self.reserve(target, construct)
        })
    }

    /// Whether a branch to `target`, one of `targets`, is a structured way out of the construct `from`.
    fn exits(&mut self, from: usize, target: Block, targets: &[Block]) -> Result<bool, String> {
        let construct = self.constructs[from];
        let is_exit = match construct.cycle {
            Some(cycle) if target == cycle.header => {
                require!(
                    from == cycle.continuing,
                    "only the end of a continue construct may branch back to the header"
                );
                require!(std::mem::take(&mut self.blocks[target].awaits_back_edge), "this loop has two back edges");
                let ends_here = targets.iter().all(|&other| other == cycle.header || other == cycle.merge);
                require!(ends_here, "beside a back edge there can only be the way out of the loop");
                return Ok(true);
            }
            Some(cycle) if target == cycle.merge || target == cycle.continue_target => {
                let is_continuing = self.blocks[cycle.continue_target].is_visited && construct.continues;
                let is_last = target == cycle.merge && targets.contains(&cycle.header);
                require!(!is_continuing || is_last, "a continue construct can end only in its loop's back edge");
                true
            }
            _ if let Some((header, own)) = construct.case
                && self.blocks[target]
                    .construct
                    .is_some_and(|it| self.constructs[it].case == Some((header, target))) =>
            {
                let is_only_way = match self.blocks[own].falls_into.replace(target) {
                    Some(earlier) => earlier == target,
                    None => !std::mem::replace(&mut self.blocks[target].is_fallen_into, true),
                };
                require!(is_only_way, "a case falls through into one other at most, and from one other at most");
                true
            }
            _ => construct.merge == Some(target) || construct.switch_merge == Some(target),
        };
        require!(!is_exit || !self.blocks[target].is_visited, "a block must come after those that lead to it");
        Ok(is_exit)
    }

    fn enter(&mut self, block: Block, from: usize, target: Block) -> Verdict {
        let place = &mut self.blocks[target];
        require!(!place.is_visited, "only a loop's header may be branched back to");
        let is_within = !place.is_reserved && *place.construct.get_or_insert(from) == from;
        require!(is_within, "this branch leaves or enters a construct, and not by a way that SPIR-V allows");
        let joins = *place.first_predecessor.get_or_insert(block) != block;
        require!(self.joins_freely || !joins, "under maximal reconvergence, paths may join only at a merge block");
        Ok(())
    }
}
