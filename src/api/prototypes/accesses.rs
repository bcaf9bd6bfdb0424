//! The types that are loaded and stored through each pointer, by Steensgaard's analysis: pointers that meet are one
//! class, and so are all the pointers that a class's memory holds.
//!
//! ```text
//! G_STORE %variable, %p       %p is among the contents of %variable,
//! %q = G_LOAD %variable       and so is %q,
//! %x: f32 = G_LOAD %q         so `f32` is accessed through %p.
//! ```

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use crate::base::{Func, Global, Inst};
use crate::ir::text::type_name;
use crate::ir::{ConstData, Kind, Module, Operand, Registry, Type};
use crate::passes::{Element, demangle};
use crate::tables::{Opcode, Traits, op};

/// What may be an address, or hold one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pointer {
    Register(Func, Inst),
    Global(Global),
    Returned(Func),
}

type Class = usize;

const HALF_LOADS: [Opcode; 3] = [op::CL_vload_half, op::CL_vload_halfn, op::CL_vloada_halfn];
const HALF_STORES: [Opcode; 6] = [
    op::CL_vstore_half,
    op::CL_vstore_half_r,
    op::CL_vstore_halfn,
    op::CL_vstore_halfn_r,
    op::CL_vstorea_halfn,
    op::CL_vstorea_halfn_r,
];

pub struct Accesses<'a> {
    module: &'a Module,
    numbers: HashMap<Pointer, Class>,
    classes: UnionFind<Class>,
    /// By representative: the class of the pointers in its memory, and the types of its accesses.
    contents: HashMap<Class, Class>,
    types: HashMap<Class, Vec<Type>>,
    accesses: Vec<(Class, Type)>,
}

impl<'a> Accesses<'a> {
    pub fn new(module: &'a Module) -> Accesses<'a> {
        let mut found = Accesses {
            module,
            numbers: HashMap::new(),
            classes: UnionFind::new_empty(),
            contents: HashMap::new(),
            types: HashMap::new(),
            accesses: Vec::new(),
        };
        for (func, _) in module.live_functions() {
            module.bodies[func].all_insts().for_each(|inst| found.visit(func, inst));
        }
        let mut seen = HashSet::new();
        for (class, ty) in std::mem::take(&mut found.accesses) {
            let class = found.classes.find_mut(class);
            if seen.insert((class, ty)) {
                found.types.entry(class).or_default().push(ty);
            }
        }
        found
    }

    pub fn through(&self, pointer: Pointer) -> &[Type] {
        let class = self.numbers.get(&pointer).map(|&class| self.classes.find(class));
        class.and_then(|class| self.types.get(&class)).map_or(&[], Vec::as_slice)
    }

    fn visit(&mut self, func: Func, inst: Inst) {
        let body = &self.module.bodies[func];
        let opcode = body[inst].op;
        let result = Operand::Reg(inst);
        match (opcode, &body.resolved_operands(inst)[..]) {
            (op::G_LOAD | op::OpLoad | op::OpCooperativeMatrixLoadKHR, &[pointer, ..])
            | (op::CL_vloadn, &[_, pointer, ..]) => self.access(func, pointer, result),
            (op::G_STORE | op::OpStore | op::OpCooperativeMatrixStoreKHR, &[pointer, value, ..])
            | (op::G_ATOMIC_STORE, &[pointer, .., value])
            | (op::CL_vstoren, &[value, _, pointer]) => {
                self.access(func, pointer, value);
            }
            (_, &[pointer, ..]) if opcode.has(Traits::IsAtomic) => self.access(func, pointer, result),
            (_, &[_, pointer, ..]) if HALF_LOADS.contains(&opcode) => self.note(func, pointer, Type::F16),
            (_, &[_, _, pointer, ..]) if HALF_STORES.contains(&opcode) => self.note(func, pointer, Type::F16),
            (op::G_MEMCPY | op::G_MEMMOVE, &[to, from, ..]) => {
                if let Some(to) = self.class_of(func, to) {
                    self.flow(func, from, to);
                }
            }
            (op::G_RET, &[value]) => {
                let returned = self.number(Pointer::Returned(func));
                self.flow(func, value, returned);
            }
            (op::G_CALL, &[Operand::Func(callee), ref arguments @ ..]) => self.call(func, inst, callee, arguments),
            (op::G_GEP, &[base, ..]) => self.derive(func, inst, &[base]),
            (op::G_PTRTOINT | op::G_ADD | op::G_SUB | op::G_AND | op::G_OR, operands) => {
                self.derive(func, inst, operands);
            }
            (_, operands) if may_hold_address(body[inst].ty) => self.derive(func, inst, operands),
            _ => {}
        }
    }

    fn access(&mut self, func: Func, pointer: Operand, value: Operand) {
        let Some(class) = self.class_of(func, pointer) else { return };
        self.accesses.push((class, self.module.bodies[func].type_of(&self.module.registry, value)));
        if let Some(value) = self.class_of(func, value) {
            let contents = *self.contents.entry(self.classes.find_mut(class)).or_insert(value);
            self.unite(contents, value);
        }
    }

    fn call(&mut self, func: Func, inst: Inst, callee: Func, arguments: &[Operand]) {
        let body = &self.module.bodies[callee];
        if body.is_declaration() {
            return self.call_builtin(func, inst, callee, arguments);
        }
        for (&param, &argument) in body.params.iter().zip(arguments) {
            if let Some(param) = self.class_of(callee, param.into()) {
                self.flow(func, argument, param);
            }
        }
        let returned = self.number(Pointer::Returned(callee));
        self.flow(func, inst.into(), returned);
    }

    fn call_builtin(&mut self, func: Func, inst: Inst, callee: Func, arguments: &[Operand]) {
        let body = &self.module.bodies[func];
        let result = body[inst].ty;
        if result.is_pointer() {
            self.derive(func, inst, arguments);
        }
        let Some(builtin) = demangle(self.module.name_of(callee)) else { return };
        for (param, &argument) in builtin.params.iter().zip(arguments).filter(|(param, _)| param.indirect) {
            let ty = match param.element {
                Element::Signed(bits) | Element::Unsigned(bits) => Type::int(bits.into()),
                Element::Float(bits) => Type::float(bits.into()),
                // The Builder's calls name no pointee.
                _ if builtin.name.contains("_half") => Type::F16,
                _ if builtin.name.starts_with("vstore") => body.type_of(&self.module.registry, arguments[0]),
                _ if builtin.name.starts_with("vload") || builtin.name.starts_with("atom") => result,
                _ => continue,
            };
            self.note(func, argument, ty);
        }
    }

    fn note(&mut self, func: Func, pointer: Operand, ty: Type) {
        let class = self.class_of(func, pointer);
        self.accesses.extend(class.map(|class| (class, ty)));
    }

    /// The result of `inst` may be any address among `operands`.
    fn derive(&mut self, func: Func, inst: Inst, operands: &[Operand]) {
        for &operand in operands {
            if let Some(class) = self.class_of(func, operand) {
                let result = self.number(Pointer::Register(func, inst));
                self.unite(result, class);
            }
        }
    }

    fn flow(&mut self, func: Func, value: Operand, into: Class) {
        if let Some(class) = self.class_of(func, value) {
            self.unite(into, class);
        }
    }

    /// An integer has a class only if it was made of an address.
    fn class_of(&mut self, func: Func, value: Operand) -> Option<Class> {
        match value {
            Operand::Reg(inst) if may_hold_address(self.module.bodies[func][inst].ty) => {
                Some(self.number(Pointer::Register(func, inst)))
            }
            Operand::Reg(inst) => self.numbers.get(&Pointer::Register(func, inst)).copied(),
            Operand::Const(constant) => match *self.module.registry.const_data(constant) {
                ConstData::Global(global) => Some(self.number(Pointer::Global(global))),
                ConstData::Op { ref operands, .. } => self.class_of(func, *operands.first()?),
                _ => None,
            },
            _ => None,
        }
    }

    fn number(&mut self, pointer: Pointer) -> Class {
        *self.numbers.entry(pointer).or_insert_with(|| self.classes.new_set())
    }

    fn unite(&mut self, a: Class, b: Class) {
        let mut pending = Some([a, b]);
        while let Some(pair) = pending.take() {
            let [a, b] = pair.map(|class| self.classes.find_mut(class));
            if self.classes.union(a, b) {
                let contents = [a, b].map(|class| self.contents.remove(&class));
                let kept = contents[0].or(contents[1]);
                self.contents.extend(kept.map(|kept| (self.classes.find_mut(a), kept)));
                pending = contents[0].zip(contents[1]).map(Into::into);
            }
        }
    }
}

fn may_hold_address(ty: Type) -> bool {
    ty.is_pointer() || ty.is_aggregate()
}

/// The names of the numbers that `types` are made of, in order. A pointer is an integer.
pub fn scalars(registry: &Registry, types: &[Type]) -> Vec<String> {
    let mut names = BTreeSet::new();
    let mut seen = HashSet::new();
    let mut pending = types.to_vec();
    while let Some(ty) = pending.pop() {
        match registry.struct_type(ty) {
            _ if !seen.insert(ty) => {}
            Some(fields) => pending.extend(&fields.members),
            None if ty.is_pointer() => pending.push(registry.size_type()),
            None if ty.kind() == Kind::Signed => pending.push(ty.as_int()),
            None if ty.is_numeric() => drop(names.insert(type_name(registry, ty.scalar()))),
            None => pending.extend(registry.cooperative_element(ty).or(registry.member(ty, 0))),
        }
    }
    names.into_iter().collect()
}
