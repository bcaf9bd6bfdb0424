//! What each entry point takes, whatever the target, for a host that learns the types of its data at run time.
//!
//! ```
//! use spvisel::prototypes::ParameterKind;
//!
//! let compiler = spvisel::Compiler::new(spvisel::Options::new())?;
//! let source = "define spir_kernel void @k(ptr addrspace(1) %p) { store float 0.0, ptr addrspace(1) %p  ret void }";
//! let prototypes = compiler.prototypes(&compiler.read("k.ll", source)?)?;
//! assert_eq!(prototypes[0].parameters[0].kind, ParameterKind::Buffer { scalars: vec!["f32".to_owned()] });
//! # Ok::<(), spvisel::Error>(())
//! ```

mod accesses;

use std::borrow::Cow;

use self::accesses::{Accesses, Pointer};
use super::Compiler;
use crate::base::{Func, Result};
use crate::front::Module;
use crate::ir::text::type_name;
use crate::ir::{self, GlobalData, Space, Stage};
use crate::tables::grammar::spv::{Decoration, ExecutionModel};

/// What a kernel or a shader takes.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Prototype {
    /// The name to launch it by.
    pub name: String,
    /// Whether it has bindings, and no parameters.
    pub is_shader: bool,
    /// Those of a kernel, in order.
    pub parameters: Vec<Parameter>,
    /// For a shader, the module's buffers in set 0.
    pub buffers: Vec<BoundBuffer>,
}

/// A parameter of a kernel.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it takes.
    pub kind: ParameterKind,
}

/// What a parameter takes. Scalar types are spelled as in MIR: `i1`, `i32`, `f16`, `bf16` and so on.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number or a vector.
    Number {
        /// The type of a lane.
        scalar: String,
        /// 1 for a scalar.
        lanes: u32,
        /// Its size in bytes, with any padding.
        size: u64,
    },
    /// A struct or an array, by value.
    Aggregate {
        /// Its size in bytes.
        size: u64,
        /// The types of the numbers in it.
        scalars: Vec<String>,
    },
    /// Global or constant memory.
    Buffer {
        /// The types of the numbers that the module loads from it or stores to it. Buffers whose pointers meet, in a
        /// variable, a struct or a function, share theirs.
        scalars: Vec<String>,
    },
    /// Work-group memory.
    Local,
    /// An image, a sampler or another opaque object.
    Handle,
}

/// A buffer of a shader.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct BoundBuffer {
    /// Its binding in set 0.
    pub binding: u32,
    /// As for a kernel's buffer.
    pub scalars: Vec<String>,
}

impl Compiler {
    /// What each entry point of `module` takes.
    ///
    /// # Errors
    /// If the module has a shader, and [`Stage::Prepare`], which gives out the bindings, refuses it.
    pub fn prototypes(&self, module: &Module) -> Result<Vec<Prototype>> {
        let mut bound = Cow::Borrowed(module);
        if module.stage() < Stage::Prepare && module.mir.shaders().next().is_some() {
            self.run_until(bound.to_mut(), Stage::Prepare)?;
        }
        let mir = &module.mir;
        let accesses = Accesses::new(mir);
        let buffers = match &bound {
            Cow::Borrowed(_) => buffers(mir, &accesses),
            Cow::Owned(prepared) => buffers(&prepared.mir, &Accesses::new(&prepared.mir)),
        };
        let prototypes = mir.live_functions().filter_map(|(func, function)| {
            let is_shader = function.entry.as_ref()?.model != ExecutionModel::Kernel;
            let count = function.params.len().saturating_sub(mir.host.reporting.contains(&func).into());
            Some(Prototype {
                name: mir.name_of(func).to_owned(),
                is_shader,
                parameters: (0..count).map(|index| parameter(mir, &accesses, func, index)).collect(),
                buffers: if is_shader { buffers.clone() } else { Vec::new() },
            })
        });
        Ok(prototypes.collect())
    }
}

fn parameter(module: &ir::Module, accesses: &Accesses, func: Func, index: usize) -> Parameter {
    let registry = &module.registry;
    let param = &module.functions[func].params[index];
    let ty = param.by_value().unwrap_or(param.ty);
    let size = registry.size_of(ty);
    let kind = match ty.space() {
        _ if ty.is_handle() => ParameterKind::Handle,
        _ if ty.is_numeric() => {
            ParameterKind::Number { scalar: type_name(registry, ty.scalar()), lanes: ty.lanes(), size }
        }
        Some(Space::Workgroup) if !ty.is_vector() => ParameterKind::Local,
        Some(_) if !ty.is_vector() => {
            let pointer = module.bodies[func].params.get(index).map(|&param| Pointer::Register(func, param));
            let types = pointer.map_or(&[][..], |pointer| accesses.through(pointer));
            ParameterKind::Buffer { scalars: accesses::scalars(registry, types) }
        }
        _ => ParameterKind::Aggregate { size, scalars: accesses::scalars(registry, &[ty]) },
    };
    Parameter { name: param.name.map(|name| registry.str(name).to_owned()), kind }
}

fn buffers(module: &ir::Module, accesses: &Accesses) -> Vec<BoundBuffer> {
    let literal = |data: &GlobalData, kind| data.symbol.decoration(kind)?.operands.first()?.as_lit();
    let buffers = module.registry.live_globals().filter_map(|(global, data)| {
        let is_buffer = matches!(data.space, Space::StorageBuffer | Space::Uniform);
        literal(data, Decoration::DescriptorSet).filter(|&set| set == 0 && is_buffer)?;
        let scalars = accesses::scalars(&module.registry, accesses.through(Pointer::Global(global)));
        Some(BoundBuffer { binding: literal(data, Decoration::Binding)?, scalars })
    });
    buffers.collect()
}
