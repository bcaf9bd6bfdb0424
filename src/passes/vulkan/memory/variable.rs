//! The variables that pointers lead back to, as the program declared them.

use crate::base::{Const, Func, Global, Inst, Loc};
use crate::ir::{Module, Operand, Registry, Space, Type, TypeData};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Global(Global),
    /// A `G_ALLOCA`.
    Local(Func, Inst),
}

impl Variable {
    pub fn address(self, registry: &Registry) -> Operand {
        match self {
            Variable::Global(global) => registry.address_of(global).into(),
            Variable::Local(_, alloca) => alloca.into(),
        }
    }

    /// `None` for a local variable.
    pub fn global(self, registry: &Registry) -> Option<Declaration> {
        if let Variable::Global(global) = self { Some(Declaration::of_global(registry, global)) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub space: Space,
    /// What the program says it holds; of an array of descriptors, what each holds.
    pub ty: Type,
    /// The handle's type, if the program reaches it through the handle of a buffer.
    pub handle: Option<Type>,
    pub descriptors: Option<Length>,
    pub loc: Loc,
}

impl Declaration {
    pub fn of(module: &Module, variable: Variable) -> Declaration {
        match variable {
            Variable::Global(global) => Declaration::of_global(&module.registry, global),
            Variable::Local(func, alloca) => {
                let body = &module.bodies[func];
                let ty = body.type_of(&module.registry, body.operand(alloca, 0));
                Declaration { space: Space::Function, ty, handle: None, descriptors: None, loc: body[alloca].loc }
            }
        }
    }

    fn of_global(registry: &Registry, global: Global) -> Declaration {
        let data = &registry.globals[global];
        let element = registry.member(data.ty, 0).filter(|_| data.descriptor_array);
        let ty = element.unwrap_or(data.ty);
        let contents = registry.buffer_contents(ty).filter(|_| data.space != Space::Private);
        Declaration {
            space: data.space,
            ty: contents.unwrap_or(ty),
            handle: contents.map(|_| ty),
            descriptors: element.map(|_| Length::of(registry, data.ty)),
            loc: data.symbol.loc,
        }
    }

    /// Whether it is an image, a sampler or the like, and not memory.
    pub fn is_opaque(&self) -> bool {
        matches!(self.space, Space::UniformConstant | Space::TileImageEXT)
    }

    /// Whether it is a kernel's argument, which has no type of its own.
    pub fn is_untyped_buffer(&self, registry: &Registry) -> bool {
        let is_bytes =
            matches!(registry.type_data(self.ty), Some(TypeData::Array { element: Type::I8, length: None, .. }));
        self.space == Space::StorageBuffer && self.handle.is_none() && is_bytes
    }

    /// Whether it is a buffer of the host's own, and not one that only holds the module's variables.
    pub fn is_host_buffer(&self, registry: &Registry) -> bool {
        let last = registry.struct_type(self.ty).and_then(|fields| fields.members.last()).unwrap_or(&self.ty);
        let is_open = last.is_aggregate() && registry.size_of(*last) == 0;
        self.space == Space::StorageBuffer && (is_open || self.handle.is_some())
    }

    /// Whether a shader shares it with the host or another stage. Each shading language leaves an index undefined that
    /// leads out of its array in such a variable.
    pub fn is_shader_interface(&self, registry: &Registry) -> bool {
        match self.space {
            Space::StorageBuffer => self.is_host_buffer(registry) && !self.is_untyped_buffer(registry),
            space => !matches!(space, Space::Function | Space::Private | Space::Workgroup),
        }
    }

    pub fn is_read_only(&self) -> bool {
        self.space.is_read_only()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Fixed(u64),
    Specialized(Const),
    RunTime,
}

impl Length {
    /// Of an array type. One of no elements is how LLVM spells a run-time array.
    pub fn of(registry: &Registry, array: Type) -> Length {
        match (registry.type_data(array), registry.member_count(array)) {
            (Some(&TypeData::SpecArray { length, .. }), _) => Length::Specialized(length),
            (_, 0) => Length::RunTime,
            (_, count) => Length::Fixed(count),
        }
    }

    pub fn array_of(self, registry: &Registry, element: Type, stride: Option<u32>) -> Type {
        registry.intern_type(match self {
            Length::Fixed(count) => TypeData::Array { element, length: Some(count), stride },
            Length::Specialized(length) => TypeData::SpecArray { element, length, stride },
            Length::RunTime => TypeData::Array { element, length: None, stride },
        })
    }
}
