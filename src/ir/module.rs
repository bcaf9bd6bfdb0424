//! A module: functions, their bodies, and all that a front end says about them.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;

use super::{Body, Stage};
use crate::base::{Error, Func, Inst, Loc, Node, Result, Str};
use crate::ir::{Decoration, Host, Operand, Registry, Symbol, Type, TypeData};
use crate::tables::Opcode;
use crate::tables::grammar::{Capability, spv};
use crate::target::Env;

#[derive(Clone, Debug)]
pub struct Param {
    pub ty: Type,
    pub name: Option<Str>,
    /// What the front end says a pointer points to: the type of `byval` or `sret`, or of a typed pointer.
    pub pointee: Option<Type>,
    /// `FuncParamAttr` (`ByVal` among them), `Alignment` and any others.
    pub decorations: Vec<Decoration>,
}

impl Param {
    pub fn new(ty: Type) -> Param {
        Param { ty, name: None, pointee: None, decorations: Vec::new() }
    }

    /// Whether it has this `spv::FunctionParameterAttribute`.
    pub fn has_attribute(&self, attribute: u32) -> bool {
        self.decorations.contains(&Decoration::new(spv::Decoration::FuncParamAttr, &[Operand::Lit(attribute)]))
    }

    /// The type of the copy that the callee gets of what it points to, if it gets one.
    pub fn by_value(&self) -> Option<Type> {
        self.pointee.filter(|_| self.has_attribute(spv::FunctionParameterAttribute::ByVal))
    }
}

/// An execution mode, by its number in `grammar::spv::ExecutionMode`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ExecutionMode {
    pub mode: u32,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// From `grammar::spv::ExecutionModel`.
    pub model: u32,
    /// What the front end asked for, `ContractionOff` by default included. The printer leaves out the hints that the
    /// target cannot take, and merges the float modes.
    pub modes: Vec<ExecutionMode>,
    /// Where a kernel's arguments went, once it has become a shader.
    pub arguments: Vec<KernelArgument>,
    /// The largest work-group that a pass has made memory for.
    pub max_invocations: Option<u32>,
}

impl EntryPoint {
    pub fn new(model: u32) -> EntryPoint {
        EntryPoint { model, modes: Vec::new(), arguments: Vec::new(), max_invocations: None }
    }

    pub fn has_mode(&self, mode: u32) -> bool {
        self.modes.iter().any(|it| it.mode == mode)
    }

    /// Whether it is a constructor or a destructor, which no host launches.
    pub fn runs_itself(&self) -> bool {
        self.has_mode(spv::ExecutionMode::Initializer) || self.has_mode(spv::ExecutionMode::Finalizer)
    }

    /// The mode that gives the size of a work-group, by literals or by constants.
    pub fn size_mode(&self) -> Option<&ExecutionMode> {
        self.modes
            .iter()
            .find(|mode| matches!(mode.mode, spv::ExecutionMode::LocalSize | spv::ExecutionMode::LocalSizeId))
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct KernelArgument {
    pub name: Option<Str>,
    pub place: ArgumentPlace,
    /// It is a buffer, and the value that is passed is its device address.
    pub is_address: bool,
    /// Its type, if it is a number or a vector of them.
    pub number: Option<Type>,
}

/// How a host passes one argument of a kernel on Vulkan.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ArgumentPlace {
    Binding(u32),
    Push {
        offset: u32,
        size: u32,
    },
    /// A value in the buffer that holds them all, where they pass the limit on push constants.
    Buffer {
        binding: u32,
        offset: u32,
        size: u32,
    },
    Local {
        spec_id: u32,
    },
}

/// All of a function but its body: what other functions may look at while it compiles.
#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    pub result: Type,
    pub params: Vec<Param>,
    pub variadic: bool,
    /// A mask of `grammar::spv::FunctionControl`.
    pub control: u32,
    pub entry: Option<EntryPoint>,
    /// Its `DebugFunction`.
    pub debug: Option<Node>,
}

impl Function {
    pub fn new(symbol: Symbol, result: Type, params: Vec<Param>) -> Function {
        Function { symbol, result, params, variadic: false, control: 0, entry: None, debug: None }
    }

    /// Its type, as `OpTypeFunction` has it.
    pub fn ty(&self, registry: &Registry) -> Type {
        let params = self.params.iter().map(|param| param.ty).collect();
        registry.intern_type(TypeData::Function { result: self.result, params })
    }
}

/// A SPIR-V instruction outside any function. Nodes refer to one another without cycles.
#[derive(Clone, Debug)]
pub struct NodeData {
    pub op: Opcode,
    pub ty: Type,
    pub operands: Vec<Operand>,
}

/// What the module was compiled from.
#[derive(Clone, Debug, Default)]
pub struct SourceInfo {
    /// A `grammar::spv::SourceLanguage` and its version.
    pub language: Option<(u32, u32)>,
    pub extensions: Vec<Str>,
    /// For `OpModuleProcessed`.
    pub processes: Vec<Str>,
}

/// Spells an operand as MIR text does.
pub type Show<'a> = &'a mut dyn FnMut(Operand) -> String;

/// What a pass has found out about a module.
pub trait Analysis: Any + Send + Sync {
    /// What to print beside the instructions of `func`.
    fn comments(&self, registry: &Registry, func: Func, show: Show) -> Vec<(Inst, String)>;
}

#[derive(Clone)]
pub struct Module {
    /// The last stage that has run.
    pub stage: Stage,
    /// The last pass that has run, unless it ended `stage`.
    pub pass: Option<Cow<'static, str>>,
    /// What one pass has found out for the next. It lasts until the stage ends, and is no part of MIR text.
    pub analysis: Option<Arc<dyn Analysis>>,
    /// It may hold SPIR-V that the built-in rules did not make, so it is checked after selection.
    pub has_foreign_spirv: bool,
    /// False once a pass has seen that it has none of `td/opcodes/warp.td`.
    pub may_have_warps: bool,
    /// As the input gave it; options may override it.
    pub triple: String,
    /// The environment that it is meant for. Once a pass has run, no other will do.
    pub env: Option<Env>,
    pub registry: Registry,
    pub functions: PrimaryMap<Func, Function>,
    /// Apart from `functions`, so that each can change on its own thread.
    pub bodies: PrimaryMap<Func, Body>,
    pub nodes: PrimaryMap<Node, NodeData>,
    /// The nodes to print although no instruction refers to them: compile units, debug globals.
    pub root_nodes: Vec<Node>,
    pub source: SourceInfo,
    /// Capabilities and extensions that the front end asks for outright.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Str>,
    pub host: Host,
}

impl Module {
    pub fn new(triple: String, pointer_bits: u32) -> Module {
        Module {
            stage: Stage::Read,
            pass: None,
            analysis: None,
            has_foreign_spirv: false,
            may_have_warps: true,
            triple,
            env: None,
            registry: Registry::new(pointer_bits),
            functions: PrimaryMap::new(),
            bodies: PrimaryMap::new(),
            nodes: PrimaryMap::new(),
            root_nodes: Vec::new(),
            source: SourceInfo::default(),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            host: Host::default(),
        }
    }

    /// Whether no pass has run.
    pub fn is_as_read(&self) -> bool {
        self.stage == Stage::Read && self.pass.is_none()
    }

    /// What the pass before has left in [`Module::analysis`].
    pub fn take_analysis<T: Analysis>(&mut self) -> Result<Arc<T>> {
        let found = self.analysis.take().and_then(|found| (found as Arc<dyn Any + Send + Sync>).downcast().ok());
        found.ok_or_else(|| Error::internal(Loc::UNKNOWN, "a pass lacks the analysis that it needs"))
    }

    /// Whether on Vulkan an address from outside is a device address.
    pub fn has_device_addresses(&self) -> bool {
        self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses.enumerant().value)
    }

    /// Declares a function, with an empty body.
    pub fn add_function(&mut self, function: Function) -> Func {
        self.bodies.push(Body::default());
        self.functions.push(function)
    }

    /// Drops a function that nothing refers to any more.
    pub fn remove_function(&mut self, func: Func) {
        self.functions[func].symbol.removed = true;
        // What was done to it still counts in statistics.
        let history = std::mem::take(&mut self.bodies[func]).history;
        self.bodies[func].history = history;
    }

    /// The functions that have not been removed.
    pub fn live_functions(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.symbol.removed)
    }

    /// The entry points other than kernels.
    pub fn shaders(&self) -> impl Iterator<Item = (Func, &Function)> {
        let is_shader = |entry: &EntryPoint| entry.model != spv::ExecutionModel::Kernel;
        self.live_functions().filter(move |(_, function)| function.entry.as_ref().is_some_and(is_shader))
    }

    pub fn name_of(&self, func: Func) -> &str {
        self.registry.str(self.functions[func].symbol.name)
    }
}
