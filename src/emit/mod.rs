//! Prints a selected module as SPIR-V, and works out what it needs of the target on the way.
//!
//! ```text
//! %y: i64 = OpIAdd %x, 1    becomes           OpCapability Int64
//!                                        %1 = OpTypeInt 64 0
//!                                        %2 = OpConstant %1 1
//!                                        %4 = OpIAdd %1 %3 %2
//! ```
//!
//! One walk over the reachable functions does it all. A type, a constant or a variable is declared when something
//! first refers to it, so nothing unused is printed. Ids are provisional until the sections are joined, which numbers
//! them by first appearance: no handle shows in the output, and `spirv-as` gives the text the same ids.

mod auxdata;
mod buffer_blocks;
mod constants;
mod debug;
mod declarations;
mod declared;
mod decorations;
mod entry_points;
mod fast_path;
mod float_controls;
mod functions;
mod header;
mod instructions;
mod limits;
mod long_arrays;
mod needs;
mod output;
pub mod reflect;
mod requirements;
mod text;
mod types;
mod uses;
mod validity;
mod words;

use hashbrown::{HashMap, HashSet};

use self::debug::Lines;
use self::declarations::Declarations;
use self::functions::Functions;
use self::needs::Contents;
pub use self::output::Output;
pub use self::requirements::Requirement;
use self::requirements::{Requirements, Resolved};
pub use self::text::{instruction_count, to_text, to_text_with};
use self::uses::UseGraph;
use self::words::{Id, Sections, Words};
use crate::base::{Const, Error, Func, Global, Inst, Loc, Result};
use crate::ir::{Flags, Module, Operand, Registry, Settings, Type};
use crate::tables::Opcode;
use crate::tables::grammar::{Capability, Extension};
use crate::target::Device;
use crate::verify::selected::Memo;

/// A printed module.
#[derive(Clone, Debug)]
pub struct Binary {
    /// The module.
    pub words: Vec<u32>,
    /// The capabilities that it declares.
    pub capabilities: Vec<Capability>,
    /// The extensions that it declares.
    pub extensions: Vec<Extension>,
    /// The version if it had to be raised, the capabilities and the extensions, each with its cause.
    pub requirements: Vec<Requirement>,
    /// The execution modes that control floats, each with a width. An `FPFastMathDefault` counts as what it preserves.
    pub float_modes: Vec<(u32, u32)>,
    /// For each entry point, the globals that its call tree uses.
    pub interfaces: Vec<(Func, Vec<Global>)>,
    /// For each instruction of a body, in order: the index of its first word, and what it was printed from.
    pub origins: Vec<(usize, Func, Inst)>,
}

/// Prints `module`, whose instructions have been selected.
pub fn emit(module: &Module, settings: &Settings) -> Result<Binary> {
    let mut printer = Printer::new(module, settings);
    printer.roots()?;
    printer.validate_functions()?;
    printer.root_nodes()?;
    printer.auxdata()?;
    printer.source()?;
    let interfaces = printer.entry_points()?;
    printer.finish(interfaces)
}

struct Printer<'a> {
    module: &'a Module,
    registry: &'a Registry,
    device: &'a Device,
    is_vulkan: bool,
    decorated_flags: Flags,
    settings: &'a Settings,
    /// The code of the functions. Every other instruction is put together at its end too, then moved to its section.
    out: Words,
    sections: Sections,
    /// What is being printed, for causes and errors.
    loc: Loc,
    requirements: Requirements<'a>,
    declarations: Declarations,
    declared_sets: declared::DeclaredSets,
    functions: Functions,
    forms: fast_path::Forms,
    lines: Lines,
    split_initializers: HashMap<Global, Const>,
    /// The functions and the variables, or constants that lead to them, met since the current item began.
    uses: Vec<Operand>,
    /// The same for each finished function and constant.
    used_by: UseGraph,
    /// The narrow numbers that are declared, but so far only kept in memory.
    only_stored: Contents,
    /// The narrow numbers whose capability for arithmetic is required already.
    computed: Contents,
    /// The opcodes whose needs are known for a type of their first operand, with or without levels of an image.
    operations: HashSet<(Opcode, Type, bool)>,
    /// Whether floats are controlled through SPV_KHR_float_controls2.
    float_controls2: bool,
    /// Known once a pointer into a buffer is chosen at run time.
    chooses_between_buffers: Option<bool>,
    /// See [`Binary::float_modes`].
    float_modes: Vec<(u32, u32)>,
    /// See [`buffer_blocks::find`].
    buffer_blocks: Option<HashSet<Type>>,
    memo: Memo,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, settings: &'a Settings) -> Printer<'a> {
        let device = &settings.device;
        Printer {
            module,
            registry: &module.registry,
            device,
            is_vulkan: device.is_vulkan(),
            decorated_flags: decorations::decorated_flags(device),
            settings,
            // The functions take the first ids.
            out: Words::new(module.functions.len()),
            sections: Sections::default(),
            loc: Loc::UNKNOWN,
            requirements: Requirements::new(device),
            declarations: Declarations::default(),
            declared_sets: Default::default(),
            functions: Functions::new(module),
            forms: Default::default(),
            lines: Lines::new(module, settings.debug_info),
            split_initializers: if device.is_opencl() {
                long_arrays::split_initializers(&module.registry)
            } else {
                HashMap::new()
            },
            uses: Vec::new(),
            used_by: UseGraph::default(),
            only_stored: Contents::empty(),
            computed: Contents::empty(),
            operations: HashSet::new(),
            float_controls2: float_controls::uses_float_controls2(module, device),
            chooses_between_buffers: None,
            float_modes: Vec::new(),
            buffer_blocks: buffer_blocks::find(module, device),
            memo: Memo::default(),
        }
    }

    /// The first of `count` new ids.
    fn new_ids(&mut self, count: usize) -> Id {
        self.out.new_ids(count)
    }

    fn unsupported<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::unsupported(self.loc, message))
    }

    fn malformed<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::malformed(self.loc, message))
    }

    fn text(&self, text: &str) -> Operand {
        self.registry.intern_str(text).into()
    }

    fn finish(mut self, interfaces: Vec<(Func, Vec<Global>)>) -> Result<Binary> {
        let Resolved { version, capabilities, extensions, requirements } = self.header()?;
        self.validate(|validator| validator.header(version, &capabilities, &extensions))?;
        let (words, code_start) = self.out.finish(version, &self.sections)?;
        let mut origins = self.functions.origins;
        origins.iter_mut().for_each(|(word, ..)| *word += code_start);
        Ok(Binary { words, capabilities, extensions, requirements, float_modes: self.float_modes, interfaces, origins })
    }
}
