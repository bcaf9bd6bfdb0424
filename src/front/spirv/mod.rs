//! The SPIR-V reader: kernels and shaders are raised to generic MIR, and what has no generic form stays as it is.
//!
//! ```text
//! %p = OpAccessChain %ptr_int %array %i              %p = G_GEP @array, [4 x i32], 0, %i
//! %x = OpLoad %int %p                      becomes   %x: i32 = G_LOAD %p, 4
//! %y = OpExtInst %int %glsl FindSMsb %x              %y: i32 = GL_FindSMsb %x
//! ```
//!
//! `stream` splits the words, and `outline` collects what is said of ids before they are defined. Then come the
//! declarations in their order, and last each `body`. The rules of `td/raise` do the arithmetic.

mod addresses;
mod annotations;
mod body;
mod composites;
mod constants;
mod control;
mod convergence;
mod cooperative;
mod debug;
mod entry_points;
mod floats;
mod forms;
mod memory;
mod operations;
mod outline;
mod stream;
mod symbols;
mod types;

use std::cell::Cell;

use hashbrown::HashMap;

use self::floats::Floats;
use self::memory::Sharing;
use self::outline::Outline;
pub use self::stream::is_spirv;
use self::stream::{Id, Instruction};
use self::types::DeclaredType;
use super::Settings;
use crate::base::{Error, Func, Global, Loc, Node, Result, Str, limits};
use crate::ir::{Function, Linkage, Module, Operand, Symbol, Type};
use crate::tables::grammar::{Roles, Set};
use crate::tables::op;
use crate::verify;

/// What an id stands for, unless it is a type.
#[derive(Clone, Copy)]
enum Definition {
    Value(Value),
    Function(Func),
    String(Str),
    Node(Node),
    Set(Set),
    /// A set whose instructions change nothing that a program does, and which MIR has no opcodes for.
    SkippedSet,
    /// A variable that is a block of built-ins. Each member has become a global, from this one on.
    BuiltIns {
        first: Global,
        count: u32,
        is_arrayed: bool,
    },
    /// The result of an instruction that was left out.
    Skipped,
}

/// A register or a constant, and the type that the input gave it.
#[derive(Clone, Copy)]
struct Value {
    operand: Operand,
    ty: Id,
}

struct Reader<'a> {
    settings: &'a Settings<'a>,
    outline: &'a Outline<'a>,
    module: Module,
    types: HashMap<Id, DeclaredType>,
    definitions: HashMap<Id, Definition>,
    checks: verify::Items,
    floats: Floats,
    has_cooperative_matrices: bool,
    /// The constant that is the built-in `WorkgroupSize`, which overrides the size of every entry point.
    workgroup_size: Option<Operand>,
    /// The one variable that stands for all blocks in workgroup memory, since they overlap.
    workgroup_blocks: Option<Global>,
    sharing: Cell<Sharing>,
    /// How much has been spelled out that the input only implies.
    implied: Cell<u64>,
}

/// Reads a module of at most [`limits::INPUT_BYTES`], in either byte order.
pub fn read(input: &[u8], settings: &Settings) -> Result<Module> {
    let words = stream::words(input)?;
    let outline = Outline::of(&words)?;
    let mut reader = Reader::new(&outline, settings);
    for &instruction in &outline.declarations {
        reader.declaration(instruction).map_err(|error| error.or_at(instruction.loc))?;
    }
    reader.entry_points()?;
    for (func, function) in reader.module.functions.keys().zip(&outline.functions) {
        let (body, debug) = body::read(&reader, func, function)?;
        reader.module.bodies[func] = body;
        reader.module.functions[func].debug = debug;
    }
    reader.make_coherent();
    Ok(reader.module)
}

impl<'a> Reader<'a> {
    fn new(outline: &'a Outline<'a>, settings: &'a Settings<'a>) -> Reader<'a> {
        let mut module = Module::new(outline.triple(), outline.pointer_bits);
        module.has_foreign_spirv = true;
        let unnamed = module.registry.intern_str("");
        // Calls, constants and AuxData may name a function before its signature is known.
        let mut definitions = HashMap::new();
        for function in &outline.functions {
            let symbol = Symbol::new(unnamed, Linkage::Internal, function.header.loc);
            let func = module.add_function(Function::new(symbol, Type::VOID, Vec::new()));
            definitions.extend(function.header.result.map(|id| (id, Definition::Function(func))));
        }
        Reader {
            settings,
            outline,
            module,
            types: HashMap::new(),
            definitions,
            checks: verify::Items::default(),
            floats: Floats::default(),
            has_cooperative_matrices: false,
            workgroup_size: None,
            workgroup_blocks: None,
            sharing: Cell::default(),
            implied: Cell::new(outline.implied),
        }
    }

    /// Reads an instruction that stands outside the bodies.
    fn declaration(&mut self, mut instruction: Instruction) -> Result<()> {
        let definition = match instruction.op {
            op::OpCapability => return self.capability(instruction),
            op::OpSource | op::OpSourceExtension | op::OpModuleProcessed => return self.source(instruction),
            op::OpTypeForwardPointer => return self.forward_pointer(instruction),
            op::OpFunction => return self.signature(instruction),
            op::OpString => Definition::String(self.intern(&instruction.words.string()?)),
            op::OpExtInstImport => import(&instruction.words.string()?)?,
            op::OpExtInst | op::OpExtInstWithForwardRefsKHR => self.non_semantic(instruction)?,
            op::OpVariable | op::OpUntypedVariableKHR => self.variable(instruction)?,
            op if op.has_role(Roles::DeclaresAliasing) => self.node(op, Type::VOID, instruction.words)?,
            op::OpAsmTargetINTEL => self.node(instruction.op, Type::VOID, instruction.words)?,
            op::OpAsmINTEL => self.node(instruction.op, self.ty(instruction.ty()?)?.value, instruction.words)?,
            _ if instruction.declares_type() => return self.declare_type(instruction),
            _ => Definition::Value(self.constant(instruction)?),
        };
        self.definitions.insert(instruction.id()?, definition);
        Ok(())
    }

    fn intern(&self, text: &str) -> Str {
        self.module.registry.intern_str(text)
    }

    fn definition(&self, id: Id) -> Result<Definition> {
        self.definitions.get(&id).copied().ok_or_else(|| match self.types.contains_key(&id) {
            true => malformed(format!("{id} is a type, which cannot stand here")),
            false => malformed(format!("{id} is not defined here")),
        })
    }

    /// What `id` is as an operand of a SPIR-V instruction in MIR.
    fn operand(&self, id: Id) -> Result<Operand> {
        if let Some(declared) = self.types.get(&id) {
            return Ok(declared.value.into());
        }
        match self.definition(id)? {
            Definition::Function(func) => Ok(func.into()),
            Definition::String(text) => Ok(text.into()),
            Definition::Node(node) => Ok(node.into()),
            _ => Ok(self.value(id)?.operand),
        }
    }

    fn value(&self, id: Id) -> Result<Value> {
        match self.definition(id)? {
            Definition::Value(value) => Ok(value),
            Definition::BuiltIns { .. } => Err(unsupported("a block of built-ins can only be accessed by its members")),
            _ => Err(malformed(format!("{id} is no value"))),
        }
    }

    fn function(&self, id: Id) -> Result<Func> {
        self.operand(id)?.as_func().ok_or_else(|| malformed(format!("{id} is no function")))
    }

    /// Called before `count` things are spelled out that the input only implies.
    fn spend(&self, count: u64) -> Result<()> {
        self.implied.set(spend(self.implied.get(), count)?);
        Ok(())
    }
}

fn import(name: &str) -> Result<Definition> {
    // OpenCL's sets of debug information are older than the prefix.
    let is_skipped =
        name.starts_with("NonSemantic.") || ["DebugInfo", "OpenCL.DebugInfo.100", "SPIRV.debug"].contains(&name);
    // Later versions of this set only add instructions, and operands at the end of the old ones.
    let name =
        if name.starts_with("NonSemantic.Shader.DebugInfo.") { "NonSemantic.Shader.DebugInfo.100" } else { name };
    match Set::from_name(name).filter(|&set| set != Set::CORE) {
        Some(set) => Ok(Definition::Set(set)),
        None if is_skipped => Ok(Definition::SkippedSet),
        None => Err(unsupported(format!("the instruction set `{name}` is not supported"))),
    }
}

fn spend(spent: u64, count: u64) -> Result<u64> {
    let most = limits::IMPLIED_MEMBERS;
    let message = || format!("past a limit: groups, replication and logical copies may imply {most} members in all");
    Some(spent.saturating_add(count)).filter(|&sum| sum <= most).ok_or_else(|| Error::limit(Loc::UNKNOWN, message()))
}

/// The caller that knows the instruction gives this and [`unsupported`] their place.
#[cold]
fn malformed(message: impl Into<String>) -> Error {
    Error::malformed(Loc::UNKNOWN, message)
}

#[cold]
fn unsupported(message: impl Into<String>) -> Error {
    Error::unsupported(Loc::UNKNOWN, message)
}
