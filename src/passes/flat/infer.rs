//! Gives a generic pointer the address space of all that it is computed from, through phis, selects, calls and returns.
//! One that is read from memory or made of an integer stays generic.
//!
//! ```text
//! %g: ptr(Generic) = G_ADDRSPACE_CAST %tile
//! %p: ptr(Generic) = G_GEP %g, i32, %i         =>    %p: ptr(Workgroup) = G_GEP %tile, i32, %i
//! G_STORE %list, %p                                  G_STORE %list, (G_ADDRSPACE_CAST %p)
//! ```

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use hashbrown::HashMap;

use crate::base::{Func, Inst};
use crate::ir::analysis::{Graph, Node};
use crate::ir::{Body, ConstData, Cursor, Function, Linkage, Module, Operand, Registry, Space, Type};
use crate::passes::calls::helpers;
use crate::passes::wrappers::address_taken;
use crate::tables::{Opcode, Traits, grammar, op};

pub fn run(module: &mut Module) {
    let flow = Flow::new(module);
    let spaces = flow.solve();
    let Flow { first_nodes, .. } = flow;
    let Module { registry, functions, bodies, .. } = module;
    let narrowed = |ty: Type, node: Node| match spaces[node] {
        Some(space) if is_generic(ty) => registry.in_space(ty, space),
        _ => ty,
    };
    let mut were_generic = SecondaryMap::<Func, EntitySet<Inst>>::new();
    for (func, body) in bodies.iter_mut().filter(|(_, body)| !body.is_declaration()) {
        for inst in (0..body.inst_count()).map(Inst::new) {
            were_generic[func].extend(is_generic(body[inst].ty).then_some(inst));
            body[inst].ty = narrowed(body[inst].ty, first_nodes[func] + inst.index());
        }
        let function = &mut functions[func];
        function.result = narrowed(function.result, first_nodes[func] + body.inst_count());
        function.params.iter_mut().zip(&body.params).for_each(|(param, &register)| param.ty = body[register].ty);
    }
    for (func, body) in bodies.iter_mut() {
        let result = functions[func].result;
        Casts { registry, functions, result, were_generic: &were_generic[func], made: HashMap::new() }.insert(body);
    }
}

fn is_generic(ty: Type) -> bool {
    ty.space() == Some(Space::Generic) && !ty.is_vector()
}

/// Whether a pointer that `opcode` gives is in the space of the pointers that it takes.
fn derives(opcode: Opcode) -> bool {
    matches!(opcode, op::G_GEP | op::G_BITCAST | op::G_COPY | op::G_FREEZE | op::G_PHI | op::G_SELECT)
}

/// Which generic pointer flows into which. Each function has a node for each instruction, and then one for its result.
struct Flow {
    first_nodes: SecondaryMap<Func, Node>,
    count: usize,
    edges: Vec<(Node, Node)>,
    sources: Vec<(Node, Space)>,
}

impl Flow {
    fn new(module: &Module) -> Flow {
        let mut flow = Flow { first_nodes: SecondaryMap::new(), count: 0, edges: Vec::new(), sources: Vec::new() };
        for (func, body) in module.bodies.iter() {
            flow.first_nodes[func] = flow.count;
            flow.count += body.inst_count() + 1;
        }
        let taken = address_taken(module);
        let is_local =
            |&func: &Func| module.functions[func].symbol.linkage == Linkage::Internal && !taken.contains(func);
        let mut local = EntitySet::new();
        local.extend(helpers(module).filter(is_local));
        for (func, body) in module.bodies.iter() {
            if !local.contains(func) {
                let first = flow.first_nodes[func];
                let signature = body.params.iter().map(|param| param.index()).chain([body.inst_count()]);
                flow.sources.extend(signature.map(|index| (first + index, Space::Generic)));
            }
            body.all_insts().for_each(|inst| flow.instruction(module, func, inst));
        }
        flow
    }

    fn result_of(&self, module: &Module, func: Func) -> Node {
        self.first_nodes[func] + module.bodies[func].inst_count()
    }

    fn instruction(&mut self, module: &Module, func: Func, inst: Inst) {
        let body = &module.bodies[func];
        let node = self.first_nodes[func] + inst.index();
        match (body[inst].op, body.operands(inst)) {
            (op::G_CALL, &[Operand::Func(callee), ref arguments @ ..]) => {
                for (param, &argument) in module.bodies[callee].params.iter().zip(arguments) {
                    self.add(module, func, argument, self.first_nodes[callee] + param.index());
                }
                self.edges.push((self.result_of(module, callee), node));
            }
            (op::G_RET | op::OpReturnValue, &[value]) => self.add(module, func, value, self.result_of(module, func)),
            _ if !is_generic(body[inst].ty) => {}
            (op::G_ADDRSPACE_CAST, &[pointer]) => match body.type_of(&module.registry, pointer).space() {
                Some(space @ (Space::Function | Space::Workgroup | Space::CrossWorkgroup)) => {
                    self.sources.push((node, space))
                }
                _ => self.sources.push((node, Space::Generic)),
            },
            (opcode, operands) if derives(opcode) => operands.iter().for_each(|&it| self.add(module, func, it, node)),
            _ => self.sources.push((node, Space::Generic)),
        }
    }

    fn add(&mut self, module: &Module, func: Func, value: Operand, to: Node) {
        match value {
            _ if !is_generic(module.bodies[func].type_of(&module.registry, value)) => {}
            Operand::Reg(inst) => self.edges.push((self.first_nodes[func] + inst.index(), to)),
            Operand::Const(_) if !is_in_every_space(&module.registry, value) => self.sources.push((to, Space::Generic)),
            _ => {}
        }
    }

    /// The space of each node that any source reaches. Each changes at most twice.
    fn solve(&self) -> Vec<Option<Space>> {
        let graph = Graph::new(self.count, &self.edges);
        let mut spaces = vec![None; self.count];
        let mut pending = self.sources.clone();
        while let Some((node, space)) = pending.pop() {
            let joined = if spaces[node].is_none_or(|known| known == space) { space } else { Space::Generic };
            if spaces[node].replace(joined) != Some(joined) {
                pending.extend(graph.successors(node).iter().map(|&next| (next, joined)));
            }
        }
        spaces
    }
}

fn is_in_every_space(registry: &Registry, pointer: Operand) -> bool {
    pointer.as_const().is_some_and(|it| matches!(registry.const_data(it), ConstData::Null | ConstData::Undef))
}

/// Makes the uses of one function's pointers agree with their new types.
struct Casts<'a> {
    registry: &'a Registry,
    functions: &'a PrimaryMap<Func, Function>,
    result: Type,
    were_generic: &'a EntitySet<Inst>,
    made: HashMap<(Inst, Space), Operand>,
}

impl Casts<'_> {
    fn insert(&mut self, body: &mut Body) {
        let registry = self.registry;
        let insts: Vec<Inst> = body.all_insts().collect();
        for &inst in &insts {
            for position in 0..body.operands(inst).len() {
                let pointer = body.operands(inst)[position];
                let was_generic = match pointer {
                    Operand::Reg(source) => self.were_generic.contains(source),
                    Operand::Const(constant) => is_generic(registry.const_type(constant)),
                    _ => false,
                };
                if let Some(space) = was_generic.then(|| self.wanted(body, inst, position)).flatten() {
                    body.operands_mut(inst)[position] = self.cast(body, pointer, space);
                }
            }
        }
        for cast in insts.into_iter().filter(|&inst| body[inst].op == op::G_ADDRSPACE_CAST).collect::<Vec<_>>() {
            let pointer = body.operand(cast, 0);
            let ty = body[cast].ty;
            if body.type_of(registry, pointer).space() == ty.space() {
                let same = Cursor::before(body, registry, cast).bitcast(ty, pointer);
                body.replace(cast, same);
            }
        }
        body.commit();
    }

    /// The space that an operand must be in, unless any will do.
    fn wanted(&self, body: &Body, inst: Inst, position: usize) -> Option<Space> {
        let opcode = body[inst].op;
        let ty = body[inst].ty;
        let operands = body.operands(inst);
        let space_of = |position: usize| body.type_of(self.registry, operands[position]).space();
        let opencl = grammar::instruction(op::CL_vloadn.index()).map(|it| it.set);
        let wanted = match (opcode, operands) {
            (op::G_CALL, &[Operand::Func(callee), ..]) => {
                self.functions[callee].params.get(position - 1).and_then(|param| param.ty.space())
            }
            (op::G_RET | op::OpReturnValue, _) => self.result.space(),
            (op::G_ADDRSPACE_CAST, _) if space_of(0) == ty.space() => return None,
            (op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET | op::G_DEBUG_DECLARE, _) => return None,
            _ if position == 0 && (matches!(opcode, op::G_LOAD | op::G_STORE) || opcode.has(Traits::IsAtomic)) => {
                return None;
            }
            _ if derives(opcode) => ty.space(),
            (_, &[a, b]) if opcode.is_generic() && ty == Type::BOOL => {
                match [a, b].map(|it| is_in_every_space(self.registry, it)) {
                    [false, true] => space_of(0),
                    [true, false] => space_of(1),
                    _ => space_of(0).filter(|_| space_of(0) == space_of(1)),
                }
            }
            // These take pointers into any space.
            (op::G_ROUTINE, _) if !ty.is_pointer() => return None,
            _ if grammar::instruction(opcode.index()).map(|it| it.set) == opencl => return None,
            _ => None,
        };
        wanted.or(Some(Space::Generic))
    }

    fn cast(&mut self, body: &mut Body, pointer: Operand, space: Space) -> Operand {
        let registry = self.registry;
        let old = body.type_of(registry, pointer);
        let ty = registry.in_space(old, space);
        match pointer {
            _ if old == ty => pointer,
            Operand::Reg(source) => *self.made.entry((source, space)).or_insert_with(|| {
                Cursor::after(body, registry, source).insert(op::G_ADDRSPACE_CAST, ty, &[pointer]).into()
            }),
            _ if registry.is_undef(pointer) => registry.undef(ty).into(),
            _ => registry.null(ty).into(),
        }
    }
}
