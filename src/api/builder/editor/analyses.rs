//! What a pass can learn of a function. Each answer is of the moment when it was asked for, and no edit changes it.

use hashbrown::HashMap;

use super::{Block, Editor, Value};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};

/// The edges, the dominators and the natural loops of a function. A loop goes by its header.
pub struct ControlFlow {
    blocks: Vec<Block>,
    nodes: HashMap<Block, Node>,
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
}

/// Which instructions use each value.
#[derive(Default)]
pub struct Uses(HashMap<Value, Vec<Value>>);

impl Editor<'_> {
    /// That of the open function; `None` if there is none.
    pub fn control_flow(&self) -> Option<ControlFlow> {
        let cfg = Cfg::new(self.body().ok().filter(|body| !body.is_declaration())?);
        let dominators = Dominators::new(&cfg);
        let blocks: Vec<Block> =
            cfg.blocks().iter().map(|&block| self.builder.public_block(block).ok()).collect::<Option<_>>()?;
        let nodes = blocks.iter().copied().zip(cfg.nodes()).collect();
        Some(ControlFlow { blocks, nodes, loops: Loops::new(&cfg, &dominators), dominators, cfg })
    }

    /// Those in the open function.
    pub fn uses(&self) -> Uses {
        let mut uses = Uses::default();
        for user in self.blocks().into_iter().flat_map(|block| self.instructions(block)) {
            self.values(user).into_iter().for_each(|value| uses.0.entry(value).or_default().push(user));
        }
        uses
    }
}

impl Uses {
    /// The instructions that take `value`, in order, and once for each operand.
    pub fn of(&self, value: Value) -> &[Value] {
        self.0.get(&value).map_or(&[], Vec::as_slice)
    }
}

impl ControlFlow {
    /// The blocks that the entry reaches, in reverse post-order. Nothing is known of any other.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The blocks that `block` branches to.
    pub fn successors(&self, block: Block) -> Vec<Block> {
        self.nodes.get(&block).map_or_else(Vec::new, |&node| self.blocks_of(self.cfg.successors(node)))
    }

    /// The blocks that branch to `block`.
    pub fn predecessors(&self, block: Block) -> Vec<Block> {
        self.nodes.get(&block).map_or_else(Vec::new, |&node| self.blocks_of(self.cfg.predecessors(node)))
    }

    /// Whether every path to `below` passes `above`. A block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.nodes
            .get(&above)
            .zip(self.nodes.get(&below))
            .is_some_and(|(&above, &below)| self.dominators.dominates(above, below))
    }

    /// The last other block that dominates `block`; `None` for the entry.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        Some(self.blocks[self.dominators.parent(*self.nodes.get(&block)?)]).filter(|&parent| parent != block)
    }

    /// The innermost loop that holds `block`.
    pub fn loop_of(&self, block: Block) -> Option<Block> {
        Some(self.blocks[self.loops.innermost(*self.nodes.get(&block)?)?])
    }

    /// The loop around the loop of `header`.
    pub fn outer_loop(&self, header: Block) -> Option<Block> {
        Some(self.blocks[self.loops.around(*self.nodes.get(&header)?)?])
    }

    /// Whether the loop of `header` holds `block`, itself or in an inner loop.
    pub fn is_in_loop(&self, block: Block, header: Block) -> bool {
        std::iter::successors(self.loop_of(block), |&inner| self.outer_loop(inner)).any(|around| around == header)
    }

    fn blocks_of(&self, nodes: &[Node]) -> Vec<Block> {
        nodes.iter().map(|&node| self.blocks[node]).collect()
    }
}
