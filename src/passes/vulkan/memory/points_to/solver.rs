//! Solves inclusion constraints, as in Andersen's analysis, with a worklist.
//!
//! A variable's contents are kept by 4-byte cell, so that a pointer in one member of a struct is not confused with a
//! number in another. A value that may point into many variables merges them, as in Steensgaard's analysis, which
//! keeps each fact small.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::ir::Space;
use crate::passes::vulkan::memory::{Congruence, Variable};

/// Past this many objects in one fact, those of one kind are merged.
const MAX_TARGETS: usize = 16;

/// Past this many cells that repeat at a step, a further one stands for all of its object.
const MAX_STRIDED_CELLS: usize = 256;

const CELL_BYTES: i64 = 4;

/// A value, or some bytes of memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(u32);
entity_impl!(Node);

/// A variable, or several that are no longer told apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(u32);
entity_impl!(Object);

bitflags::bitflags! {
    /// What else a value may be, or may have been through.
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub struct Provenance: u8 {
        /// Null, or a number too small to be an address.
        const SMALL = 1;
        /// Any number that is not made from the address of a variable. The host may have given it.
        const OUTSIDE = 1 << 1;
        /// It has come out of an integer, an aggregate, memory or a call.
        const DECODED = 1 << 2;
        /// It has been moved by what may not fit 32 bits.
        const FAR = 1 << 3;
        /// It depends on where the host has put a buffer. A difference of two addresses does not.
        const PLACED = 1 << 4;
        /// The low bits of a number from outside. Several of those can be put together again.
        const MASKED = 1 << 5;
        /// Its low bits may have been high bits of something else.
        const PIECE = 1 << 6;
        const NUMBER = Self::SMALL.bits() | Self::OUTSIDE.bits() | Self::MASKED.bits();
    }
}

/// What a value may be.
#[derive(Clone, Default, PartialEq)]
pub struct Fact {
    pub targets: SmallVec<[(Object, Congruence); 1]>,
    pub provenance: Provenance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ObjectKind {
    pub space: Space,
    /// The host binds it, and knows its address.
    pub is_host_buffer: bool,
    /// Of descriptors.
    pub is_array: bool,
}

struct ObjectData {
    kind: ObjectKind,
    merged_into: Option<Object>,
    variables: Vec<Variable>,
    cells: BTreeMap<Congruence, Cell>,
}

/// What is written at some offsets, and what a read finds there: all that is written at offsets that may be the same.
#[derive(Clone, Copy)]
struct Cell {
    written: Node,
    read: Node,
}

/// A load or a store of `value`, at some offsets from a pointer.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub value: Node,
    pub at: Congruence,
    pub bytes: u64,
    /// The pointer's type allows it to be a device address.
    pub may_leave: bool,
}

/// What follows from the fact of the node that has the edge.
#[derive(Clone, Copy)]
pub enum Edge {
    Move {
        to: Node,
        by: Congruence,
    },
    /// `to` keeps only a few low bits. Those of an address say how it is aligned, and are no address.
    Mask {
        to: Node,
    },
    /// As `Move`, and `to` may become a part of a wider number.
    Join {
        to: Node,
        by: Congruence,
    },
    /// `to` is the sum or the difference of the two, or is computed from them in some other way.
    Arithmetic {
        left: Node,
        right: Node,
        to: Node,
        is_difference: bool,
    },
    Load(Transfer),
    Store(Transfer),
}

pub struct Solver {
    facts: PrimaryMap<Node, Fact>,
    edges: SecondaryMap<Node, Vec<Edge>>,
    connected: HashSet<(Node, Node)>,
    objects: PrimaryMap<Object, ObjectData>,
    pending: VecDeque<Node>,
    /// New connections, along which nothing has flowed yet.
    fresh: Vec<(Node, Node)>,
    is_pending: EntitySet<Node>,
    /// What any buffer holds. Two of them may be the same memory.
    pub buffers: Node,
}

impl Solver {
    pub fn new() -> Solver {
        let mut facts = PrimaryMap::new();
        Solver {
            buffers: facts.push(Fact::default()),
            facts,
            edges: SecondaryMap::new(),
            connected: HashSet::new(),
            objects: PrimaryMap::new(),
            pending: VecDeque::new(),
            fresh: Vec::new(),
            is_pending: EntitySet::new(),
        }
    }

    pub fn node(&mut self) -> Node {
        self.facts.push(Fact::default())
    }

    pub fn fact(&self, node: Node) -> &Fact {
        &self.facts[node]
    }

    /// Makes `node` the address of a new object.
    pub fn add_variable(&mut self, node: Node, variable: Variable, kind: ObjectKind) {
        let data = ObjectData { kind, merged_into: None, variables: vec![variable], cells: BTreeMap::new() };
        let targets = [(self.objects.push(data), Congruence::ZERO)].into();
        self.include(node, &Fact { targets, provenance: Provenance::empty() }, Congruence::ZERO);
    }

    pub fn mark(&mut self, node: Node, provenance: Provenance) {
        self.include(node, &Fact { targets: SmallVec::new(), provenance }, Congruence::ZERO);
    }

    pub fn add_edge(&mut self, from: Node, edge: Edge) {
        self.edges[from].push(edge);
        self.schedule(from);
    }

    pub fn leader(&self, mut object: Object) -> Object {
        while let Some(next) = self.objects[object].merged_into {
            object = next;
        }
        object
    }

    pub fn kind(&self, object: Object) -> ObjectKind {
        self.objects[object].kind
    }

    /// Those of all that `object` has been merged with, too.
    pub fn variables(&self, object: Object) -> &[Variable] {
        &self.objects[self.leader(object)].variables
    }

    pub fn host_buffers(&self, node: Node) -> impl Iterator<Item = Variable> {
        let objects = self.facts[node].targets.iter().filter(|&&(object, _)| self.kind(object).is_host_buffer);
        objects.flat_map(|&(object, _)| self.variables(object)).copied()
    }

    pub fn solve(&mut self) {
        while let Some(node) = self.pending.pop_front() {
            self.is_pending.remove(node);
            let fact = self.facts[node].clone();
            for number in 0..self.edges[node].len() {
                match self.edges[node][number] {
                    Edge::Move { to, by } => self.include(to, &fact, by),
                    Edge::Arithmetic { left, right, to, is_difference } => self.compute(left, right, to, is_difference),
                    Edge::Mask { to } if fact.provenance.contains(Provenance::PIECE) && !fact.targets.is_empty() => {
                        self.include(to, &fact, Congruence::ANY);
                    }
                    Edge::Mask { to } if fact.provenance.intersects(Provenance::OUTSIDE | Provenance::MASKED) => {
                        self.mark(to, Provenance::MASKED)
                    }
                    Edge::Mask { .. } => {}
                    Edge::Join { to, by } => {
                        self.include(to, &fact, by);
                        if fact.provenance.contains(Provenance::MASKED) {
                            self.mark(to, Provenance::OUTSIDE);
                        }
                    }
                    Edge::Load(transfer) => self.transfer(&fact, transfer, false),
                    Edge::Store(transfer) => self.transfer(&fact, transfer, true),
                }
            }
            while let Some((from, to)) = self.fresh.pop() {
                self.include(to, &self.facts[from].clone(), Congruence::ZERO);
            }
        }
    }

    fn schedule(&mut self, node: Node) {
        if self.is_pending.insert(node) {
            self.pending.push_back(node);
        }
    }

    fn include(&mut self, node: Node, other: &Fact, by: Congruence) {
        let mut fact = self.facts[node].clone();
        fact.provenance |= other.provenance;
        for &(object, offsets) in &other.targets {
            // An object that is merged already takes in more, so that a long list changes a fact only a few times.
            let absorbs = |&&(known, _): &&(Object, _)| {
                self.kind(known) == self.kind(object) && self.variables(known).len() > MAX_TARGETS
            };
            let object = fact.targets.iter().find(absorbs).map_or(object, |&(known, _)| self.merge(known, object));
            self.add_target(&mut fact, object, offsets.plus(by));
        }
        if fact.targets.len() > MAX_TARGETS {
            for (object, offsets) in take(&mut fact.targets) {
                let alike = fact.targets.iter().find(|&&(kept, _)| self.kind(kept) == self.kind(object));
                let object = alike.map_or(object, |&(kept, _)| self.merge(kept, object));
                self.add_target(&mut fact, object, offsets);
            }
        }
        if fact != self.facts[node] {
            self.facts[node] = fact;
            self.schedule(node);
        }
    }

    fn add_target(&self, fact: &mut Fact, object: Object, offsets: Congruence) {
        let leader = self.leader(object);
        match fact.targets.iter_mut().find(|(known, _)| self.leader(*known) == leader) {
            Some((_, known)) => *known = known.join(offsets),
            None => fact.targets.push((leader, offsets)),
        }
    }

    /// The larger one leads, so that chains of leaders stay short.
    fn merge(&mut self, a: Object, b: Object) -> Object {
        let mut pair = [a, b].map(|object| self.leader(object));
        pair.sort_by_key(|&object| self.objects[object].variables.len());
        let [merged, leader] = pair;
        if merged != leader {
            self.objects[merged].merged_into = Some(leader);
            let variables = take(&mut self.objects[merged].variables);
            self.objects[leader].variables.extend(variables);
            for (offsets, old) in take(&mut self.objects[merged].cells) {
                let new = self.cell(leader, offsets);
                self.connect(old.written, new.written);
                self.connect(new.read, old.read);
            }
        }
        leader
    }

    /// An address plus any number is still that address, so the result is a plain number only if both may be.
    fn compute(&mut self, left: Node, right: Node, to: Node, is_difference: bool) {
        let [a, b] = [left, right].map(|node| self.facts[node].clone());
        let [a_number, b_number] = [&a, &b].map(|fact| fact.provenance & Provenance::NUMBER);
        let mut provenance = Provenance::empty();
        if !a_number.is_empty() && !b_number.is_empty() {
            provenance |= a_number | b_number;
        }
        if is_difference && !b.targets.is_empty() {
            provenance |= a_number | Provenance::SMALL;
        }
        let is_placed = |fact: &Fact, other| {
            fact.provenance.contains(Provenance::PLACED) && self.host_buffers(other).next().is_none()
        };
        provenance.set(Provenance::PLACED, is_placed(&a, right) || !is_difference && is_placed(&b, left));
        self.include(to, &Fact { provenance, ..a }, Congruence::ANY);
        self.include(to, &Fact { provenance, ..b }, Congruence::ANY);
    }

    fn transfer(&mut self, pointer: &Fact, transfer: Transfer, is_store: bool) {
        let Transfer { value, at, bytes, may_leave } = transfer;
        let mut is_outside = pointer.provenance.contains(Provenance::OUTSIDE) && may_leave;
        let mut is_in_buffer = is_outside;
        for &(object, offsets) in &pointer.targets {
            let space = self.kind(object).space;
            if !matches!(space, Space::Function | Space::Private | Space::Workgroup) {
                is_outside = true;
                is_in_buffer |= matches!(space, Space::StorageBuffer | Space::UniformConstant)
                    || space.is_between_stages() && !space.is_read_only();
                continue;
            }
            for offsets in cells_of(offsets.plus(at), bytes) {
                let cell = self.cell(self.leader(object), offsets);
                if is_store { self.connect(value, cell.written) } else { self.connect(cell.read, value) }
            }
        }
        if is_in_buffer {
            if is_store { self.connect(value, self.buffers) } else { self.connect(self.buffers, value) }
        }
        if is_outside && !is_store {
            self.mark(value, Provenance::OUTSIDE);
        }
    }

    fn connect(&mut self, from: Node, to: Node) {
        if self.connected.insert((from, to)) {
            self.edges[from].push(Edge::Move { to, by: Congruence::ZERO });
            self.fresh.push((from, to));
        }
    }

    fn cell(&mut self, object: Object, offsets: Congruence) -> Cell {
        let cells = &self.objects[object].cells;
        if let Some(&cell) = cells.get(&offsets) {
            return cell;
        }
        let strided = || cells.range(Congruence::ANY..);
        if offsets.step > 1 && strided().nth(MAX_STRIDED_CELLS).is_some() {
            return self.cell(object, Congruence::ANY);
        }
        let others = if offsets.step == 0 { strided() } else { cells.range(..) };
        let aliases: Vec<Cell> = others.filter(|(other, _)| other.intersects(offsets)).map(|(_, &cell)| cell).collect();
        let cell = Cell { written: self.node(), read: self.node() };
        self.objects[object].cells.insert(offsets, cell);
        for alias in aliases.into_iter().chain([cell]) {
            self.connect(alias.written, cell.read);
            self.connect(cell.written, alias.read);
        }
        cell
    }
}

/// The cells that an access of `bytes` bytes at one of `offsets` may touch.
fn cells_of(offsets: Congruence, bytes: u64) -> impl Iterator<Item = Congruence> {
    let is_regular = offsets.step % CELL_BYTES == 0;
    let inside = offsets.excess.rem_euclid(CELL_BYTES);
    let count = if is_regular { (inside as u64 + bytes).div_ceil(CELL_BYTES as u64) } else { 1 };
    (0..count as i64).map(move |number| match is_regular {
        true => offsets.plus(Congruence::new(0, number * CELL_BYTES - inside)),
        false => Congruence::ANY,
    })
}
