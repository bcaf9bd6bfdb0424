//! What a Vulkan shader works on: buffers, push constants, and the inputs and outputs of its stage.

use super::{Builder, Space, Type, Value, escape, misuse};
use crate::base::Result;
use crate::ir::{self, Decoration, GlobalData, TypeData};
use crate::tables::grammar::{OperandKind, spv};
use crate::tables::op;

/// Where the host binds a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Binding {
    set: u32,
    number: Option<u32>,
    count: Option<u32>,
}

impl Binding {
    /// This binding of this descriptor set.
    pub const fn new(set: u32, number: u32) -> Binding {
        Binding { set, number: Some(number), count: None }
    }

    /// The lowest binding of the set that is free. The reflection says which that was.
    pub const fn next_in(set: u32) -> Binding {
        Binding { set, number: None, count: None }
    }

    /// An array of `count` descriptors there. [`Builder::element`] picks one.
    pub const fn array(self, count: u32) -> Binding {
        Binding { count: Some(count), ..self }
    }
}

/// What code may do with a buffer or an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Access {
    /// Only read it.
    Read,
    /// Only write it.
    Write,
    /// Both.
    ReadWrite,
}

fn decorate(data: &mut GlobalData, kind: u32, operand: u32) {
    data.symbol.decorations.push(Decoration::new(kind, &[operand.into()]));
}

/// The resources of shaders. Each method gives an address, to `load`, `store` and index like any other.
impl Builder {
    /// A storage buffer, usually of a [`Builder::runtime_array_type`] or of a struct that ends in one.
    #[track_caller]
    pub fn storage_buffer(&mut self, name: &str, binding: Binding, contents: Type, access: Access) -> Value {
        self.attempt(|b| b.resource(name, binding, contents, Space::StorageBuffer, access))
    }

    /// How many elements fit in the run-time array that is, or ends, a storage buffer, as an `I32`.
    #[track_caller]
    pub fn array_length(&mut self, buffer: Value) -> Value {
        self.attempt(|b| {
            let registry = &b.module.registry;
            let operand = b.own_value(buffer)?;
            let data = registry.as_global(operand).map(|global| &registry.globals[global]);
            let is_open = |data: &GlobalData| {
                let tail = registry.type_data(registry.tail(data.ty).1);
                matches!(tail, Some(TypeData::Array { length: None, .. })) && !data.descriptor_array
            };
            if buffer.ty().space() != Some(Space::StorageBuffer) || !data.is_none_or(is_open) {
                return Err(misuse(
                    "only one `storage_buffer` that ends in a `runtime_array_type` has a length; a kernel takes a count",
                ));
            }
            b.emit_value(op::G_RESOURCE_LENGTH, ir::Type::I32, &[operand])
        })
    }

    /// A uniform buffer. To match GLSL or WGSL, give it a type that is [`Builder::laid_out`].
    #[track_caller]
    pub fn uniform_buffer(&mut self, name: &str, binding: Binding, contents: Type) -> Value {
        self.attempt(|b| b.resource(name, binding, contents, Space::Uniform, Access::ReadWrite))
    }

    /// The push constants. A shader can use only one such block.
    #[track_caller]
    pub fn push_constants(&mut self, name: &str, contents: Type) -> Value {
        self.attempt(|b| b.add_global(name, contents, Space::PushConstant, |_, _| Ok(())))
    }

    /// What a vertex buffer or the previous stage provides at `location`.
    #[track_caller]
    pub fn stage_input(&mut self, name: &str, location: u32, ty: Type) -> Value {
        self.attempt(|b| b.stage_variable(name, ty, Space::Input, (spv::Decoration::Location, location)))
    }

    /// What the next stage or a colour attachment gets at `location`.
    #[track_caller]
    pub fn stage_output(&mut self, name: &str, location: u32, ty: Type) -> Value {
        self.attempt(|b| b.stage_variable(name, ty, Space::Output, (spv::Decoration::Location, location)))
    }

    /// A built-in output, by its name in SPIR-V, such as `"Position"` or `"FragDepth"`. Ask for each once.
    #[track_caller]
    pub fn builtin_output(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| {
            b.stage_variable(
                name,
                ty,
                Space::Output,
                (spv::Decoration::BuiltIn, escape::enumerants(OperandKind::BuiltIn, name)?),
            )
        })
    }

    fn stage_variable(&mut self, name: &str, ty: Type, space: Space, (kind, operand): (u32, u32)) -> Result<Value> {
        if kind == spv::Decoration::Location && (ty.scalar() == Type::BOOL || ty.space().is_some()) {
            return Err(misuse("stages pass numbers to one another, and neither booleans nor pointers"));
        }
        self.add_global(name, ty, space, |_, data| {
            decorate(data, kind, operand);
            Ok(())
        })
    }

    pub(super) fn resource(
        &mut self,
        name: &str,
        binding: Binding,
        ty: Type,
        space: Space,
        access: Access,
    ) -> Result<Value> {
        let ty = match binding.count {
            Some(0) => return Err(misuse("an array of descriptors has at least one")),
            Some(count) => self.array_of(ty, Some(count.into()))?,
            None => ty,
        };
        self.add_global(name, ty, space, |b, data| {
            decorate(data, spv::Decoration::DescriptorSet, binding.set);
            match binding.number {
                Some(number) => decorate(data, spv::Decoration::Binding, number),
                None => data.implicit_binding = Some(b.module.registry.globals.len() as u32),
            }
            match access {
                Access::Read => data.symbol.decorations.push(Decoration::new(spv::Decoration::NonWritable, &[])),
                Access::Write => data.symbol.decorations.push(Decoration::new(spv::Decoration::NonReadable, &[])),
                Access::ReadWrite => {}
            }
            data.descriptor_array = binding.count.is_some();
            Ok(())
        })
    }
}
