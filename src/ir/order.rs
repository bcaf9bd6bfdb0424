//! The order of a body's blocks and instructions: two levels of linked lists.

use std::iter::{from_fn, successors};

use cranelift_entity::packed_option::PackedOption;

use super::Body;
use super::body::BlockData;
use crate::base::{Block, Inst};
use crate::ir::Operand;
use crate::tables::Opcode;

impl Body {
    pub fn is_declaration(&self) -> bool {
        self.first_block.is_none()
    }

    pub fn entry(&self) -> Option<Block> {
        self.first_block.expand()
    }

    pub fn last_block(&self) -> Option<Block> {
        self.last_block.expand()
    }

    /// The bound for side tables indexed by [`Block`]; removed blocks count.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.entry(), |&block| self.next_block(block))
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    #[inline]
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].prev.expand()
    }

    /// A new block that is not in the order yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn append_block(&mut self, block: Block) {
        self.link_block(block, self.last_block, None.into());
    }

    pub fn append_new_block(&mut self) -> Block {
        let block = self.create_block();
        self.append_block(block);
        block
    }

    pub fn insert_block_after(&mut self, block: Block, after: Block) {
        self.link_block(block, after.into(), self.blocks[after].next);
    }

    fn link_block(&mut self, block: Block, prev: PackedOption<Block>, next: PackedOption<Block>) {
        self.join_blocks(prev, block.into());
        self.join_blocks(block.into(), next);
    }

    fn join_blocks(&mut self, prev: PackedOption<Block>, next: PackedOption<Block>) {
        self.is_swept = false;
        *prev.expand().map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) = next;
        *next.expand().map_or(&mut self.last_block, |next| &mut self.blocks[next].prev) = prev;
    }

    /// Takes `block` out of the order, with its instructions.
    pub fn remove_block(&mut self, block: Block) {
        let BlockData { prev, next, .. } = self.blocks[block];
        self.join_blocks(prev, next);
    }

    /// Makes these the function's blocks, in this order.
    pub fn set_block_order(&mut self, order: impl IntoIterator<Item = Block>) {
        self.join_blocks(None.into(), None.into());
        order.into_iter().for_each(|block| self.append_block(block));
    }

    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    /// The last instruction, which in a finished block is its terminator.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev.expand()
    }

    /// `None` for a parameter and for a removed instruction.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block.expand()
    }

    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        let mut next = self.first_inst(block);
        from_fn(move || next.inspect(|&inst| next = self.next_inst(inst)))
    }

    /// Every instruction of every block, in order.
    #[inline]
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> {
        let mut walk = Walk::new(self);
        from_fn(move || walk.next(self))
    }

    /// Puts `inst`, which is in no block, before `next`, or at the end of `block` if there is no `next`.
    #[inline]
    pub fn insert(&mut self, inst: Inst, block: Block, next: Option<Inst>) {
        let prev = next.map_or(self.blocks[block].last, |next| self.insts[next].prev);
        self.insts[inst].block = block.into();
        self.join_insts(block, prev, inst.into());
        self.join_insts(block, inst.into(), next.into());
    }

    /// Puts `inst`, which is in no block, at the start of the function.
    pub fn prepend(&mut self, inst: Inst) {
        self.entry().into_iter().for_each(|entry| self.insert(inst, entry, self.first_inst(entry)));
    }

    /// Puts `inst`, which is in no block, at the end of `block`.
    #[inline(always)]
    pub fn append(&mut self, inst: Inst, block: Block) {
        let ends = &mut self.blocks[block];
        let prev = std::mem::replace(&mut ends.last, inst.into());
        let data = &mut self.insts[inst];
        (data.block, data.prev, data.next) = (block.into(), prev, None.into());
        *prev.expand().map_or(&mut ends.first, |prev| &mut self.insts[prev].next) = inst.into();
    }

    #[inline]
    fn join_insts(&mut self, block: Block, prev: PackedOption<Inst>, next: PackedOption<Inst>) {
        let ends = &mut self.blocks[block];
        *prev.expand().map_or(&mut ends.first, |prev| &mut self.insts[prev].next) = next;
        *next.expand().map_or(&mut ends.last, |next| &mut self.insts[next].prev) = prev;
    }

    /// Takes `inst` out of its block, if it is in one. It may be inserted again.
    #[inline]
    pub fn remove(&mut self, inst: Inst) {
        self.is_swept = false;
        let data = &mut self.insts[inst];
        if let Some(block) = data.block.take() {
            let prev = data.prev.take();
            let next = data.next.take();
            self.join_insts(block, prev.into(), next.into());
        }
    }

    /// Removes each instruction whose opcode passes `test`. Only such instructions may use their results.
    pub fn remove_where(&mut self, test: impl Fn(Opcode) -> bool) {
        self.find_where(test).collect::<Vec<_>>().into_iter().for_each(|inst| self.remove(inst));
    }

    /// Moves `first` and all after it to a new block that follows, and leaves the old one without a terminator.
    ///
    /// The cost is the length of the tail, so split one block many times from back to front.
    pub fn split_block(&mut self, block: Block, first: Inst) -> Block {
        let tail = self.create_block();
        self.insert_block_after(tail, block);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.remove(inst);
            self.append(inst, tail);
        }
        for successor in self.successors(tail).collect::<Vec<_>>() {
            self.rename_predecessor(successor, block, tail);
        }
        tail
    }

    /// The targets of `block`'s terminator, in order, repeats included.
    #[inline]
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let terminator = self.last_inst(block).filter(|&inst| self.insts[inst].op.is_terminator());
        terminator.map_or(&[][..], |inst| self.operands(inst)).iter().filter_map(|operand| operand.as_block())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self.insts[inst].op.is_phi())
    }

    pub fn first_after_phis(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| !self.insts[inst].op.is_phi())
    }

    /// The value that `phi` takes from each predecessor.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Operand, Block)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((self.resolve(pair[0]), pair[1].as_block()?)))
    }

    /// Tells the phis of `block` that what came from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        let mut next = self.first_inst(block);
        while let Some(phi) = next.filter(|&inst| self.insts[inst].op.is_phi()) {
            self.rename_block_operands(phi, old, new);
            next = self.next_inst(phi);
        }
    }

    pub fn rename_block_operands(&mut self, inst: Inst, old: Block, new: Block) {
        for operand in self.operands_mut(inst).iter_mut().filter(|operand| **operand == Operand::Block(old)) {
            *operand = new.into();
        }
    }
}

/// A walk over all instructions that does not borrow the body, so that a pass can change it on the way.
///
/// The current instruction may be removed or replaced. What is inserted next to it is not visited.
pub struct Walk {
    block: Option<Block>,
    next: Option<Inst>,
}

impl Walk {
    pub fn new(body: &Body) -> Walk {
        Walk { block: body.entry(), next: body.entry().and_then(|entry| body.first_inst(entry)) }
    }

    #[inline]
    pub fn next(&mut self, body: &Body) -> Option<Inst> {
        loop {
            if let Some(inst) = self.next {
                self.next = body.next_inst(inst);
                return Some(inst);
            }
            self.block = body.next_block(self.block?);
            self.next = body.first_inst(self.block?);
        }
    }
}
