//! Runs a kernel or a compute shader with no driver, after any stage.
//!
//! ```
//! use spvisel::interpret::{Argument, Launch};
//!
//! let source = r#"
//!     target triple = "spirv64"
//!     define spir_kernel void @twice(ptr addrspace(1) %p) {
//!       %x = load i8, ptr addrspace(1) %p
//!       %y = shl i8 %x, 1
//!       store i8 %y, ptr addrspace(1) %p
//!       ret void
//!     }"#;
//! let compiler = spvisel::Compiler::new(spvisel::Options::new())?;
//! let module = compiler.read("twice.ll", source)?;
//! let mut launch = Launch::new("twice", vec![Argument::Buffer(vec![21])]);
//! let poison = launch.run(&compiler, &module)?;
//! assert!(poison.is_empty());
//! assert_eq!(launch.arguments[0].bytes(), [42]);
//! # Ok::<(), spvisel::Error>(())
//! ```

mod bind;
mod constructors;
mod cooperative;
mod effects;
mod grid;
mod groups;
mod images;
mod machine;
mod memory;
mod printing;
mod schedule;
mod variables;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::constructors::evaluate;
use self::machine::{Interpreter, Outcome};
pub use super::formats::{ChannelOrder, ChannelType, Extent, Format, Sampler};
use crate::base::{Place, Result};
pub use crate::emit::reflect::AddressMode;
use crate::front::Module;
use crate::ir::{EntryPoint, Operand, Stage};
use crate::passes::{Driver, is_warp_operation, matrices};
use crate::tables::{RuleSet, op};

/// One argument of a kernel.
///
/// On Vulkan the n-th buffer, image or sampler is binding n of set 0, and the values are the push constants. With device addresses
/// a buffer is one more value.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// Global or constant memory. After a run it holds what the kernel left there.
    Buffer(Vec<u8>),
    /// A value, by its bytes in little-endian order.
    Value(Vec<u8>),
    /// Work-group memory of this many bytes.
    Local(usize),
    /// An image of one level, or a texel buffer, row after row with no gaps. A run updates it like a buffer.
    Image(Extent, Format, Vec<u8>),
    /// A sampler.
    Sampler(Sampler),
    /// The buffer that is the earlier argument with this index, once more.
    Alias(usize),
}

impl Argument {
    fn is_buffer(&self) -> bool {
        matches!(self, Argument::Buffer(_) | Argument::Alias(_))
    }

    /// The contents of a buffer, an image or a value.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Argument::Buffer(bytes) | Argument::Value(bytes) | Argument::Image(.., bytes) => bytes,
            Argument::Local(_) | Argument::Alias(_) | Argument::Sampler(_) => &[],
        }
    }
}

/// One run of an entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The entry point's name. It may be empty if the module has only one.
    pub entry: String,
    /// The kernel's arguments, in order.
    pub arguments: Vec<Argument>,
    /// The number of invocations in each of up to three dimensions. Empty means one work-group.
    pub global: Vec<u32>,
    /// The size of a work-group. Empty means the size that the module requires, or else 1.
    pub local: Vec<u32>,
    /// How many instructions may run, in all invocations together. It starts at a billion.
    pub step_limit: u64,
    /// The size of a full sub-group: a power of two up to 128. `None` means the size that the module requires, or else 32.
    pub subgroup_size: Option<u32>,
    /// What the last run printed, also if that ended in an error.
    pub printed: String,
}

/// Bytes of a buffer that a kernel left without a meaningful value.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Poison {
    /// The buffer's index among the arguments.
    pub argument: usize,
    /// A run of such bytes.
    pub bytes: Range<usize>,
    /// They come from `undef`, from a `poison` constant or from fresh memory, as a struct's padding may, and not from
    /// an operation that went wrong.
    pub is_undefined: bool,
    /// The instruction that stored the first of them.
    pub stored_at: Option<Place>,
}

impl Launch {
    /// A launch of one work-group.
    pub fn new(entry: &str, arguments: Vec<Argument>) -> Launch {
        Launch {
            entry: entry.to_owned(),
            arguments,
            global: Vec::new(),
            local: Vec::new(),
            step_limit: 1_000_000_000,
            subgroup_size: None,
            printed: String::new(),
        }
    }

    /// Where the buffer with this index among the arguments lies, in a module with 64-bit pointers. Write that into
    /// a buffer or a value to hand the kernel a pointer, as a host does with a device address.
    pub fn address_of(argument: usize) -> u64 {
        (argument as u64).wrapping_add(1) << 41
    }

    pub(crate) fn interpret(&mut self, driver: &Driver, module: &Module) -> Result<Vec<Poison>> {
        let module = runnable(driver, module)?;
        let routines = boxcar::Vec::new();
        let mut interpreter = Interpreter::new(&module.mir, &driver.settings, self, &routines)?;
        let outcome = interpreter.run();
        let printed = interpreter.print_records().map(|()| String::from_utf8_lossy(&interpreter.printed).into_owned());
        drop(interpreter);
        self.printed = printed?;
        let Outcome { buffers, trap } = outcome.map_err(|error| module.locate(error))?;
        let mut found = Vec::new();
        for (argument, buffer) in buffers {
            found.extend(buffer.poison().map(|(bytes, is_undefined, loc)| Poison {
                argument,
                bytes,
                is_undefined,
                stored_at: module.place(loc),
            }));
            if let Argument::Buffer(bytes) | Argument::Image(.., bytes) = &mut self.arguments[argument] {
                *bytes = buffer.bytes;
            }
        }
        trap.map_or(Ok(found), |trap| Err(module.locate(trap)))
    }
}

/// Until `prepare`, a builtin is only a name, and a shader's resources have no bindings.
fn runnable<'m>(driver: &Driver, module: &'m Module) -> Result<Cow<'m, Module>> {
    let mir = &module.mir;
    let has_builtins = mir.live_functions().any(|(func, _)| mir.bodies[func].is_declaration())
        || mir
            .bodies
            .values()
            .any(|body| body.find_where(|it| it == op::G_INTRINSIC || is_warp_operation(it)).next().is_some())
        || mir.registry.live_globals().any(|(_, global)| global.init.is_none());
    let last = match mir.stage {
        // A kernel's arguments are half way to their bindings in the middle of the stage.
        Stage::Read if mir.shaders().next().is_some() || mir.pass.is_some() => Stage::Prepare.name(),
        Stage::Read if mir.functions.values().any(|it| it.entry.as_ref().is_some_and(EntryPoint::runs_itself)) => {
            "constructors"
        }
        Stage::Read if has_builtins || matrices::layouts::is_needed(&mir.registry) => "builtins",
        _ => return with_formulas(driver, Cow::Borrowed(module)),
    };
    let mut module = module.clone();
    driver.run_until(&mut module, last, None)?;
    // What a warp does has its meaning from the last pass of the stage.
    if module.mir.may_have_warps {
        driver.run_until(&mut module, Stage::Prepare.name(), None)?;
    }
    with_formulas(driver, Cow::Owned(module))
}

/// A routine that a rule defines, such as libdevice's `j0`, has no code until `legalize`.
fn with_formulas<'m>(driver: &Driver, mut module: Cow<'m, Module>) -> Result<Cow<'m, Module>> {
    let mir = &module.mir;
    let formulas = driver.settings.rules.table(RuleSet::Routines);
    let is_formula =
        |name: Operand| name.as_str().is_some_and(|name| !formulas.named(mir.registry.str(name)).is_empty());
    if mir.bodies.values().any(|body| body.find_all(op::G_ROUTINE).any(|call| is_formula(body.operand(call, 0)))) {
        driver.run_until(module.to_mut(), Stage::Legalize.name(), None)?;
    }
    Ok(module)
}
