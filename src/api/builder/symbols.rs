//! Declares functions, entry points and global variables.

use super::stages::local_size;
use super::{Builder, Function, Linkage, ShaderStage, Space, Type, Value, misuse};
use crate::base::{Error, Func, Result};
use crate::ir::{self, EntryPoint, ExecutionMode, GlobalData, Param, Symbol};
use crate::tables::grammar::spv::{ExecutionMode as Mode, ExecutionModel};

/// Declarations. They may come at any time, also while a function is being built.
impl Builder {
    /// A function, to be defined with [`Builder::begin_function`] or imported with [`Builder::set_linkage`].
    #[track_caller]
    pub fn declare_function(&mut self, name: &str, params: &[Type], result: Type) -> Function {
        self.attempt(|b| b.declare(name, params, result, None))
    }

    /// An entry point that takes its buffers and values as arguments. It compiles for OpenCL and for Vulkan.
    #[track_caller]
    pub fn declare_kernel(&mut self, name: &str, params: &[Type]) -> Function {
        self.attempt(|b| {
            let mut entry = EntryPoint::new(ExecutionModel::Kernel);
            // An OpenCL driver fuses operations unless it is told not to.
            entry.modes.extend(
                b.fast_math.is_empty().then_some(ExecutionMode { mode: Mode::ContractionOff, operands: Vec::new() }),
            );
            b.declare(name, params, Type::VOID, Some(entry))
        })
    }

    /// An entry point for Vulkan alone. It has no arguments, and works on resources and stage variables.
    #[track_caller]
    pub fn declare_shader(&mut self, name: &str, stage: ShaderStage) -> Function {
        self.attempt(|b| b.declare(name, &[], Type::VOID, Some(stage.entry_point()?)))
    }

    /// Fixes the size of an entry point's work-groups, which for a kernel is otherwise the host's choice.
    #[track_caller]
    pub fn set_workgroup_size(&mut self, entry_point: Function, size: [u32; 3]) {
        self.attempt(|b| {
            let modes = &mut b.entry_point(entry_point)?.modes;
            modes.retain(|mode| mode.mode != Mode::LocalSize);
            local_size(size).map(|mode| modes.push(mode))
        });
    }

    /// The address of a variable that a work-group shares. It starts undefined.
    #[track_caller]
    pub fn workgroup_memory(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| {
            b.add_global(name, ty, Space::Workgroup, |b, data| {
                data.init = Some(b.module.registry.undef(data.ty));
                Ok(())
            })
        })
    }

    /// The address of a constant, such as a table to index.
    #[track_caller]
    pub fn constant_memory(&mut self, name: &str, contents: Value) -> Value {
        self.attempt(|b| {
            b.add_global(name, contents.ty(), Space::UniformConstant, |b, data| {
                (data.init, data.constant) = (Some(b.own_constant(contents)?), true);
                Ok(())
            })
        })
    }

    /// The address of a variable in any space. With no `initial` constant, it comes from outside the module, unless it
    /// holds ray queries or the like, of which there are no constants.
    #[track_caller]
    pub fn global_variable(&mut self, name: &str, ty: Type, space: Space, initial: Option<Value>) -> Value {
        self.attempt(|b| {
            b.add_global(name, ty, space, |b, data| {
                data.init = initial.map(|initial| b.own_constant(initial)).transpose()?;
                let registry = &b.module.registry;
                if std::iter::successors(Some(data.ty), |&ty| registry.member(ty, 0)).any(|ty| registry.is_object(ty)) {
                    data.init.get_or_insert(registry.undef(data.ty));
                }
                data.symbol.linkage = if data.init.is_some() { Linkage::Internal } else { Linkage::External };
                Ok(())
            })
        })
    }

    pub(super) fn add_global(
        &mut self,
        name: &str,
        ty: Type,
        space: Space,
        complete: impl FnOnce(&Builder, &mut GlobalData) -> Result<()>,
    ) -> Result<Value> {
        let mut data = GlobalData::new(self.symbol(name, Linkage::Internal), self.own_type(ty)?, space);
        complete(self, &mut data)?;
        let global = self.module.registry.globals.push(data);
        Ok(self.public_value(self.module.registry.address_of(global).into()))
    }

    fn declare(&mut self, name: &str, params: &[Type], result: Type, entry: Option<EntryPoint>) -> Result<Function> {
        let func = self.add_function(name, &self.own_types(params)?, self.own_type(result)?);
        self.module.functions[func].symbol.linkage =
            if entry.is_some() { Linkage::External } else { Linkage::Internal };
        self.module.functions[func].entry = entry;
        Ok(Function { index: func.as_u32(), owner: self.owner })
    }

    pub(super) fn add_function(&mut self, name: &str, params: &[ir::Type], result: ir::Type) -> Func {
        let symbol = self.symbol(name, Linkage::Internal);
        self.module.add_function(ir::Function::new(symbol, result, params.iter().copied().map(Param::new).collect()))
    }

    fn symbol(&mut self, name: &str, linkage: Linkage) -> Symbol {
        Symbol::new(self.module.registry.intern_str(name), linkage, self.loc())
    }

    pub(super) fn entry_point(&mut self, function: Function) -> Result<&mut EntryPoint> {
        let func = self.own_function(function)?;
        self.module.functions[func].entry.as_mut().ok_or_else(|| misuse("this function is no kernel or shader"))
    }

    /// Only builtins and imports may lack a body.
    pub(super) fn check_definitions(&self) -> Result<()> {
        let builtins: hashbrown::HashSet<Func> = self.builtins.values().copied().collect();
        let lacks_body = |&(func, function): &(Func, &ir::Function)| {
            let is_builtin = builtins.contains(&func);
            let is_import = function.symbol.linkage != Linkage::Internal && function.entry.is_none();
            self.module.bodies[func].is_declaration() && !is_builtin && !is_import
        };
        self.module.live_functions().find(lacks_body).map_or(Ok(()), |(func, function)| {
            let name = self.module.name_of(func);
            Err(Error::malformed(
                function.symbol.loc,
                format!("`{name}` is never defined; call `begin_function` for it, or import it with `set_linkage`"),
            ))
        })
    }

    pub(super) fn default_triple(&self) -> &'static str {
        if self.module.shaders().next().is_some() { "spirv-unknown-vulkan1.3" } else { "spirv64-unknown-unknown" }
    }
}
