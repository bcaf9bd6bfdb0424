//! Turns instructions and initializers into the solver's constraints.
//!
//! Every value takes part, since an address may travel as integers or even as floats. An aggregate has one node for
//! each type of scalar or vector in it.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::solver::{Edge, Node, ObjectKind, Provenance, Solver, Transfer};
use crate::base::{Const, Func, Global, Inst};
use crate::ir::transform::addresses::{Step, gep_steps, is_reference};
use crate::ir::{Body, ConstData, Flags, Module, Operand, Registry, Space, Type, sign_extend};
use crate::passes::vulkan::memory::derivation::{is_decoded, loads_descriptor};
use crate::passes::vulkan::memory::{Congruence, Declaration, Displacement, Variable};
use crate::tables::{Traits, op};

/// No memory lies this close to null, and front ends use such numbers as marks.
pub const SMALL: u64 = 1 << 16;

/// An aggregate with more leaves than this is taken to hold each type anywhere.
const MAX_LEAVES: usize = 64;

/// A scalar or a vector at some offsets in an aggregate.
type Leaf = (Type, Congruence);

pub struct Constraints<'a> {
    pub module: &'a Module,
    pub registry: &'a Registry,
    pub solver: Solver,
    /// By function, value and type of leaf. Constants have no function, and a function stands for its result.
    nodes: HashMap<(Option<Func>, Operand, Type), Node>,
    /// Of wide values, by function, instruction and number.
    pub pieces: HashMap<(Func, Inst, u64), Node>,
    leaves: HashMap<Type, Rc<[Leaf]>>,
    /// Globals whose initializer is still to be read.
    uninitialized: Vec<(Global, Node)>,
    /// The leaves of all initial values.
    pub initializers: Vec<Node>,
    pub host_buffers: Vec<Node>,
    /// The program keeps addresses of buffers in pointers to private memory, as C does.
    is_flat: bool,
}

/// Whether a `G_GEP` may lead so far from its variable that 32 bits do not hold the offset.
pub fn may_go_far(body: &Body, registry: &Registry, gep: Inst) -> bool {
    let &[_, Operand::Type(element), ref indices @ ..] = body.operands(gep) else { return false };
    let is_far = |step| !matches!(step, Step::Fixed(bytes) if bytes.unsigned_abs() < SMALL);
    !body[gep].flags.contains(Flags::INBOUNDS) && gep_steps(registry, element, indices).any(is_far)
}

impl<'a> Constraints<'a> {
    pub fn new(module: &'a Module, functions: &[Func]) -> Constraints<'a> {
        let registry = &module.registry;
        let flattens = |body: &Body, cast: Inst| {
            let from = body.type_of(registry, body.operand(cast, 0)).space();
            body[cast].ty.space() == Some(Space::Function)
                && matches!(from, Some(Space::CrossWorkgroup | Space::StorageBuffer | Space::PhysicalStorageBuffer))
        };
        let mut bodies = functions.iter().map(|&func| &module.bodies[func]);
        let mut constraints = Constraints {
            module,
            registry,
            solver: Solver::new(),
            nodes: HashMap::new(),
            pieces: HashMap::new(),
            leaves: HashMap::new(),
            uninitialized: Vec::new(),
            initializers: Vec::new(),
            host_buffers: Vec::new(),
            is_flat: bodies.any(|body| body.find_all(op::G_ADDRSPACE_CAST).any(|cast| flattens(body, cast))),
        };
        for &func in functions {
            let body = &module.bodies[func];
            body.params.iter().copied().chain(body.all_insts()).for_each(|inst| constraints.instruction(func, inst));
        }
        while let Some((global, address)) = constraints.uninitialized.pop() {
            constraints.initializer(global, address);
        }
        constraints
    }

    /// Whether a pointer of this type may be a device address.
    pub fn may_leave(&self, pointer: Type) -> bool {
        match pointer.space() {
            Some(Space::Function) => self.is_flat,
            Some(Space::Workgroup | Space::Private) | None => false,
            Some(_) => true,
        }
    }

    /// The node of a scalar or a vector that some instruction has used or made.
    pub fn find(&self, func: Func, value: Operand) -> Option<Node> {
        let ty = self.module.bodies[func].type_of(self.registry, value);
        self.nodes.get(&(value.as_reg().map(|_| func), value, ty)).copied()
    }

    /// The same for each leaf of any value.
    pub fn find_leaves(&self, func: Func, value: Operand) -> impl Iterator<Item = Node> {
        let ty = self.module.bodies[func].type_of(self.registry, value);
        let types = self.leaves.get(&ty).into_iter().flat_map(|leaves| leaves.iter().map(|&(ty, _)| ty)).chain([ty]);
        types.filter_map(move |ty| self.nodes.get(&(value.as_reg().map(|_| func), value, ty)).copied())
    }

    pub fn node(&mut self, func: Option<Func>, value: Operand, leaf: Type) -> Node {
        let key = (func.filter(|_| value.as_reg().is_some()), value, leaf);
        if let Some(&node) = self.nodes.get(&key) {
            return node;
        }
        let node = self.solver.node();
        self.nodes.insert(key, node);
        if let Operand::Const(constant) = value {
            self.constant(constant, leaf, node);
        }
        node
    }

    pub fn type_of(&self, func: Option<Func>, value: Operand) -> Type {
        match func {
            Some(func) => self.module.bodies[func].type_of(self.registry, value),
            None => value.as_const().map_or(Type::VOID, |constant| self.registry.const_type(constant)),
        }
    }

    pub fn scalar(&mut self, func: Option<Func>, value: Operand) -> Node {
        self.node(func, value, self.type_of(func, value))
    }

    pub fn leaves(&mut self, ty: Type) -> Rc<[Leaf]> {
        if let Some(leaves) = self.leaves.get(&ty) {
            return leaves.clone();
        }
        let registry = self.registry;
        let members: Vec<Leaf> = match (registry.struct_type(ty), registry.member(ty, 0)) {
            (Some(fields), _) => {
                let offsets = registry.offsets_of(ty).iter().map(|&offset| Congruence::new(0, offset as i64));
                fields.members.iter().copied().zip(offsets).collect()
            }
            (None, Some(element)) if ty.is_aggregate() => {
                vec![(element, Congruence::new(registry.stride_of(ty).min(1 << 60) as i64, 0))]
            }
            _ => return self.leaves.entry(ty).or_insert([(ty, Congruence::ZERO)].into()).clone(),
        };
        let mut leaves = Vec::new();
        for (member, start) in members {
            leaves.extend(self.leaves(member).iter().map(|&(leaf, offsets)| (leaf, offsets.plus(start))));
        }
        if leaves.len() > MAX_LEAVES {
            let mut seen = HashSet::new();
            leaves.retain(|&(leaf, _)| seen.insert(leaf));
            leaves.iter_mut().for_each(|(_, offsets)| *offsets = Congruence::ANY);
        }
        self.leaves.entry(ty).or_insert(leaves.into()).clone()
    }

    fn constant(&mut self, constant: Const, leaf: Type, node: Node) {
        let registry = self.registry;
        let is_small = |bits: u64| sign_extend(bits, leaf.bits().clamp(1, 64)).unsigned_abs() < SMALL;
        match *registry.const_data(constant) {
            ConstData::Global(global) => {
                // Its address may be spelled with several types.
                let plain = registry.address_of(global);
                if plain != constant {
                    let address = self.scalar(None, plain.into());
                    return self.flow(address, node, Congruence::ZERO);
                }
                self.add_variable(node, Variable::Global(global));
                self.uninitialized.push((global, node));
            }
            ConstData::Null | ConstData::Undef => self.solver.mark(node, Provenance::SMALL),
            ConstData::Bits(bits) if is_small(bits) => self.solver.mark(node, Provenance::SMALL),
            ConstData::Composite(ref members) => {
                for &member in members {
                    let ty = registry.const_type(member);
                    let is_lane = !registry.const_type(constant).is_aggregate();
                    if is_lane || self.leaves(ty).iter().any(|&(inner, _)| inner == leaf) {
                        let from = self.node(None, member.into(), if is_lane { ty } else { leaf });
                        self.flow(from, node, Congruence::ZERO);
                    }
                }
            }
            ConstData::Op { op, ref operands } => self.operation(None, op, operands, node),
            _ => self.solver.mark(node, Provenance::OUTSIDE),
        }
    }

    fn add_variable(&mut self, node: Node, variable: Variable) {
        let declaration = Declaration::of(self.module, variable);
        let is_host_buffer = declaration.is_host_buffer(self.registry);
        let kind = ObjectKind { space: declaration.space, is_host_buffer, is_array: declaration.descriptors.is_some() };
        self.solver.add_variable(node, variable, kind);
        self.host_buffers.extend(is_host_buffer.then_some(node));
    }

    fn initializer(&mut self, global: Global, address: Node) {
        let Some(init) = self.registry.globals[global].init.filter(|&init| !self.registry.is_undef(init.into())) else {
            return;
        };
        self.transfer(None, address, false, init.into(), Edge::Store);
        for &(leaf, _) in self.leaves(self.registry.const_type(init)).iter() {
            let node = self.node(None, init.into(), leaf);
            self.initializers.push(node);
        }
    }

    pub fn flow(&mut self, from: Node, to: Node, by: Congruence) {
        self.solver.add_edge(from, Edge::Move { to, by });
    }

    /// Copies the leaves of a `ty`, which both values have.
    fn copy(&mut self, ty: Type, from: (Func, Operand), to: (Func, Operand)) {
        for &(leaf, _) in self.leaves(ty).iter() {
            let [from, to] = [from, to].map(|(func, value)| self.node(Some(func), value, leaf));
            self.flow(from, to, Congruence::ZERO);
        }
    }

    fn transfer(
        &mut self,
        func: Option<Func>,
        pointer: Node,
        may_leave: bool,
        value: Operand,
        edge: fn(Transfer) -> Edge,
    ) {
        for &(leaf, at) in self.leaves(self.type_of(func, value)).iter() {
            let value = self.node(func, value, leaf);
            if self.registry.scalar_bits(leaf) < self.registry.pointer_bits() {
                self.solver.mark(value, Provenance::PIECE);
            }
            self.solver
                .add_edge(pointer, edge(Transfer { value, at, bytes: self.registry.store_size_of(leaf), may_leave }));
        }
    }

    fn instruction(&mut self, func: Func, inst: Inst) {
        let registry = self.registry;
        let body = &self.module.bodies[func];
        let opcode = body[inst].op;
        let ty = body[inst].ty;
        let operands = body.operands(inst);
        let values = || operands.iter().copied().filter(|operand| operand.is_value());
        let type_of = |value| body.type_of(registry, value);
        let result = (func, Operand::Reg(inst));
        let node = self.scalar(Some(func), inst.into());
        values().for_each(|value| _ = self.scalar(Some(func), value));
        if is_reference(registry, ty) && is_decoded(body, registry, inst) {
            self.solver.mark(node, Provenance::DECODED);
        }
        if ty.space() == Some(Space::PhysicalStorageBuffer) {
            self.solver.mark(node, Provenance::OUTSIDE);
        }
        let is_foreign = !opcode.is_generic() && opcode != op::OpGenericPtrMemSemantics;
        if is_foreign {
            values()
                .filter(|&value| type_of(value).is_pointer())
                .for_each(|pointer| self.unknown_access(func, inst, pointer));
        }
        match opcode {
            _ if self.by_piece(func, inst) => {}
            op::G_PARAM => {}
            op::G_ALLOCA => self.add_variable(node, Variable::Local(func, inst)),
            op::G_LOAD if loads_descriptor(body, registry, inst) => {
                self.operation(Some(func), op::G_COPY, operands, node)
            }
            op::G_RESOURCE_BASE | op::G_TEXEL_POINTER => self.operation(Some(func), op::G_COPY, &operands[..1], node),
            op::G_GEP | op::G_RESOURCE_POINTER => {
                let base = self.scalar(Some(func), operands[0]);
                self.flow(base, node, Displacement::of(body, registry, inst).offsets());
                if registry.pointer_bits() > 32 && may_go_far(body, registry, inst) {
                    self.solver.mark(node, Provenance::FAR);
                }
            }
            op::G_CALL => {
                let Operand::Func(callee) = operands[0] else { return };
                for (&param, argument) in self.module.bodies[callee].params.iter().zip(values()) {
                    self.copy(type_of(argument), (func, argument), (callee, param.into()));
                }
                self.copy(ty, (callee, callee.into()), result);
            }
            op::G_RET => values().for_each(|value| self.copy(type_of(value), (func, value), (func, func.into()))),
            _ if matches!(opcode, op::G_LOAD | op::G_STORE) || opcode.has(Traits::IsAtomic) => self.access(func, inst),
            op::G_EXTRACT if type_of(operands[0]).is_aggregate() => self.extract(func, inst),
            op::G_PHI | op::G_SELECT | op::G_COPY | op::G_FREEZE | op::G_INSERT | op::G_CONSTRUCT
                if ty.is_aggregate() =>
            {
                let chosen = values().skip(usize::from(opcode == op::G_SELECT));
                chosen.for_each(|value| self.copy(type_of(value), (func, value), result));
                if let Some(vector) = self.vector_along(func, inst, 2).filter(|_| opcode == op::G_INSERT) {
                    let from = self.scalar(Some(func), operands[1]);
                    let to = self.node(Some(func), inst.into(), vector);
                    self.flow(from, to, Congruence::ZERO);
                }
            }
            _ if ty.is_void() => {}
            // A length or a texel owes nothing to the address of its resource.
            _ if (is_foreign || opcode == op::G_RESOURCE_LENGTH)
                && !is_reference(registry, ty)
                && values().any(|value| is_reference(registry, type_of(value))) =>
            {
                for &(leaf, _) in self.leaves(ty).iter() {
                    let node = self.node(Some(func), inst.into(), leaf);
                    self.solver.mark(node, Provenance::OUTSIDE);
                }
            }
            _ => {
                for &(leaf, _) in self.leaves(ty).iter() {
                    let node = self.node(Some(func), inst.into(), leaf);
                    self.operation(Some(func), opcode, operands, node);
                }
            }
        }
    }

    /// The vector that the path of `inst`, from the operand `first` on, ends in a lane of.
    fn vector_along(&self, func: Func, inst: Inst, first: usize) -> Option<Type> {
        let body = &self.module.bodies[func];
        let (_, path) = body.operands(inst).get(first..)?.split_last()?;
        let whole = body.type_of(self.registry, body.operand(inst, 0));
        self.registry.member_along(whole, path).filter(|outer| outer.is_vector())
    }

    fn extract(&mut self, func: Func, inst: Inst) {
        let body = &self.module.bodies[func];
        let whole = body.operand(inst, 0);
        match self.vector_along(func, inst, 1) {
            Some(vector) => {
                let from = self.node(Some(func), whole, vector);
                let to = self.scalar(Some(func), inst.into());
                self.flow(from, to, Congruence::ZERO);
            }
            None => self.copy(body[inst].ty, (func, whole), (func, inst.into())),
        }
    }

    /// A SPIR-V instruction may read or write anything through a pointer that it takes.
    fn unknown_access(&mut self, func: Func, inst: Inst, pointer: Operand) {
        let may_leave = self.may_leave(self.type_of(Some(func), pointer));
        let pointer = self.scalar(Some(func), pointer);
        let written = self.solver.node();
        self.solver.mark(written, Provenance::OUTSIDE);
        let store = Transfer { value: written, at: Congruence::ANY, bytes: 1, may_leave };
        self.solver.add_edge(pointer, Edge::Store(store));
        if !self.module.bodies[func][inst].ty.is_pointer() {
            let value = self.scalar(Some(func), inst.into());
            self.solver.add_edge(pointer, Edge::Load(Transfer { value, ..store }));
        }
    }

    fn access(&mut self, func: Func, inst: Inst) {
        let body = &self.module.bodies[func];
        let opcode = body[inst].op;
        let operands = body.operands(inst);
        let pointer = self.scalar(Some(func), operands[0]);
        let may_leave = self.may_leave(body.type_of(self.registry, operands[0]));
        if !body[inst].ty.is_void() {
            self.transfer(Some(func), pointer, may_leave, inst.into(), Edge::Load);
        }
        let stored = match opcode {
            op::G_LOAD | op::G_ATOMIC_LOAD => return,
            op::G_STORE => operands[1],
            op::G_ATOMIC_STORE | op::G_ATOMIC_XCHG => operands[3],
            op::G_ATOMIC_CMPXCHG => operands[4],
            _ => {
                let value = self.solver.node();
                self.operation(Some(func), op::G_ADD, &[inst.into(), operands[3]], value);
                let bytes = self.registry.store_size_of(body[inst].ty);
                return self
                    .solver
                    .add_edge(pointer, Edge::Store(Transfer { value, at: Congruence::ZERO, bytes, may_leave }));
            }
        };
        self.transfer(Some(func), pointer, may_leave, stored, Edge::Store);
    }
}
