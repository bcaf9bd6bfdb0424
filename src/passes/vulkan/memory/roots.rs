//! The variables that pointers lead back to.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use hashbrown::HashMap;

use super::code::Code;
use super::shape::{Length, Shape};
use super::trace::Address;
use crate::base::{Global, Inst, Loc};
use crate::ir::{Body, Flags, Operand, Operands, Registry, Space, Type};
use crate::tables::op;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Root(u32);
entity_impl!(Root, "root");

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Global(Global),
    Local(Inst),
}

pub(super) struct RootData {
    pub variable: Variable,
    pub space: Space,
    /// What the program says it holds; of an array of descriptors, what each holds.
    pub declared: Type,
    /// The handle's type, if the program reaches it through the handle of a buffer.
    pub handle: Option<Type>,
    pub descriptors: Option<Length>,
    pub loc: Loc,
    /// The accesses that can reach it, by their index among the module's.
    pub sites: Vec<u32>,
}

impl RootData {
    /// Whether it is an image, a sampler or the like, and not memory.
    pub fn is_opaque(&self) -> bool {
        self.space == Space::UniformConstant
    }
}

#[derive(Default)]
pub(super) struct Roots {
    pub all: PrimaryMap<Root, RootData>,
    globals: SecondaryMap<Global, Option<Root>>,
    /// Of the function that is being traced.
    locals: HashMap<Inst, Root>,
    in_initializers: Vec<Root>,
}

impl Roots {
    pub fn start_function(&mut self) {
        self.locals = HashMap::new();
    }

    pub fn known_global(&self, global: Global) -> Option<Root> {
        self.globals[global]
    }

    pub fn of_global(&mut self, registry: &Registry, global: Global) -> Root {
        *self.globals[global].get_or_insert_with(|| {
            let data = &registry.globals[global];
            let element = registry.member(data.ty, 0).filter(|_| data.descriptor_array);
            let ty = element.unwrap_or(data.ty);
            let contents = registry.buffer_contents(ty).filter(|_| data.space != Space::Private);
            self.all.push(RootData {
                variable: Variable::Global(global),
                space: data.space,
                declared: contents.unwrap_or(ty),
                handle: contents.map(|_| ty),
                descriptors: element.map(|_| Length::of(registry, data.ty)),
                loc: data.symbol.loc,
                sites: Vec::new(),
            })
        })
    }

    pub fn of_local(&mut self, body: &Body, registry: &Registry, alloca: Inst) -> Root {
        *self.locals.entry(alloca).or_insert_with(|| {
            self.all.push(RootData {
                variable: Variable::Local(alloca),
                space: Space::Function,
                declared: body.type_of(registry, body.operand(alloca, 0)),
                handle: None,
                descriptors: None,
                loc: body[alloca].loc,
                sites: Vec::new(),
            })
        })
    }

    /// The variables whose address is in an initializer, in the order of their tags, which all functions share.
    pub fn in_initializers(&self) -> &[Root] {
        &self.in_initializers
    }

    pub fn note_in_initializer(&mut self, root: Root) {
        self.in_initializers.push(root);
    }
}

impl Index<Root> for Roots {
    type Output = RootData;

    fn index(&self, root: Root) -> &RootData {
        &self.all[root]
    }
}

impl IndexMut<Root> for Roots {
    fn index_mut(&mut self, root: Root) -> &mut RootData {
        &mut self.all[root]
    }
}

/// A variable with the type that it has been given.
#[derive(Clone)]
pub(super) struct Storage {
    /// Its address.
    pub variable: Operand,
    pub space: Space,
    pub shape: Rc<Shape>,
    /// The shape is the only member of a block.
    pub is_wrapped: bool,
    pub is_array: bool,
    /// The shape comes from the type that the program declared.
    pub is_declared: bool,
    /// It is shared with the host or another stage, and its gaps hold nothing.
    pub is_interface: bool,
}

impl Storage {
    /// The indices that lead to the shape.
    pub fn prefix(&self, code: &Code, address: &Address) -> Operands {
        let descriptor = self.is_array.then(|| address.descriptor.unwrap_or_else(|| code.word(0)));
        descriptor.into_iter().chain(self.is_wrapped.then(|| code.word(0))).collect()
    }

    pub fn chain(&self, code: &mut Code, path: &[Operand], pointee: Type, flags: Flags) -> Operand {
        if path.is_empty() || code.is_trial() {
            return self.variable;
        }
        let operands: Operands = [self.variable].into_iter().chain(path.iter().copied()).collect();
        let pointer = code.registry.pointer_to(pointee, self.space);
        code.build_with(op::OpAccessChain, pointer, &operands, flags & Flags::NONUNIFORM)
    }
}
