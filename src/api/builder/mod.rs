//! Builds a module from a front end's own syntax tree. `docs/builder.md` is the guide.
//!
//! ```
//! use spvisel::builder::{Builder, Type};
//!
//! let mut b = Builder::new();
//! let double = b.declare_kernel("double", &[Type::GLOBAL_POINTER]);
//! b.begin_function(double);
//! let (numbers, index) = (b.param(0), b.global_id(0));
//! let place = b.element(Type::F32, numbers, index);
//! let number = b.load(Type::F32, place);
//! let twice = b.fmul(number, 2.0);
//! b.store(place, twice);
//! b.ret_void();
//! b.end_function();
//!
//! let output = spvisel::Compiler::new(spvisel::Options::new())?.compile(b.finish()?)?;
//! assert!(output.to_text().contains("OpEntryPoint Kernel"));
//! # Ok::<(), spvisel::Error>(())
//! ```

mod addresses;
mod advice;
mod annotations;
mod binding;
mod construct;
mod cooperative;
mod debug;
pub(crate) mod editor;
mod escape;
mod function;
mod graphics;
mod handles;
mod images;
mod instructions;
mod layouts;
mod matrices;
mod opencl;
mod operand;
mod pass;
mod rays;
mod resources;
mod sampling;
mod stages;
mod structured;
mod subgroups;
mod symbols;
mod texels;
mod types;
mod variables;

use std::fmt;
use std::hash::BuildHasher;
use std::panic::Location;

use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use self::addresses::Addresses;
pub use self::cooperative::MatrixUse;
use self::debug::DebugInfo;
use self::function::Current;
pub use self::graphics::{Derivative, Qualifier};
pub use self::handles::{Block, Function, Type, Value, Variable};
use self::handles::{Failed, Owner};
pub use self::images::{Dimension, Texel};
pub use self::layouts::{Layout, MatrixOrder};
pub use self::operand::{Argument, Flag, Operand, Ordering, Scope};
pub use self::pass::{Edit, Instruction};
pub use self::rays::{Hit, Ray, RayFlag};
pub use self::resources::{Access, Binding};
pub use self::sampling::Sampling;
use self::stages::StagedCall;
pub use self::stages::{Domain, Primitive, ShaderStage, Spacing, Winding};
pub use self::subgroups::{QuadDirection, Reduction};
pub use self::texels::Atomic;
use crate::base::{Error, Func, Line, Loc, Result};
use crate::front::{Call, Module, Origin};
use crate::ir::{self, Flags};
pub use crate::ir::{Linkage, Space};
use crate::tables::op;
use crate::{target, verify};

/// Builds one [`Module`], a function at a time.
///
/// Methods return plain handles, so calls need no `?`. The first misuse is remembered, with what was wrong and where
/// the call was; later calls then do nothing, and [`Builder::finish`] returns the error.
pub struct Builder {
    module: ir::Module,
    /// Marks the handles that this builder gives out.
    owner: Owner,
    current: Option<Current>,
    /// What each [`Loc`] stands for.
    calls: Vec<Call>,
    caller: &'static Location<'static>,
    foreign_caller: PackedOption<Line>,
    line: PackedOption<Line>,
    error: Option<Error>,
    next_flags: Flags,
    fast_math: Flags,
    constants: verify::Items,
    passed: verify::Passed,
    /// How many instructions the last function had.
    latest_size: usize,
    /// The OpenCL builtins that have been declared, by mangled name, parameters and result.
    builtins: HashMap<(String, Vec<ir::Type>, ir::Type), Func>,
    debug: DebugInfo,
    staged_calls: Vec<StagedCall>,
    addresses: Addresses,
}

impl Default for Builder {
    fn default() -> Builder {
        Builder::new()
    }
}

impl Builder {
    /// An empty module with 64-bit pointers. Unless [`Options::target_env`](crate::Options::target_env) says otherwise,
    /// it compiles for Vulkan 1.3 if it has a shader, and else for OpenCL.
    pub fn new() -> Builder {
        Builder::around(ir::Module::new(String::new(), 64))
    }

    /// An empty module for a target triple, such as `spirv32` or `spirv64v1.4-unknown-unknown`.
    #[track_caller]
    pub fn with_triple(triple: &str) -> Builder {
        let bits = target::pointer_bits(triple);
        let mut builder = Builder::around(ir::Module::new(triple.to_owned(), *bits.as_ref().unwrap_or(&64)));
        builder.attempt(|_| bits.map(drop));
        builder
    }

    fn around(module: ir::Module) -> Builder {
        Builder {
            module,
            owner: Owner::from_random(std::hash::RandomState::new().hash_one(())),
            current: None,
            calls: Vec::new(),
            caller: Location::caller(),
            foreign_caller: None.into(),
            line: None.into(),
            error: None,
            next_flags: Flags::empty(),
            fast_math: Flags::empty(),
            constants: verify::Items::default(),
            passed: verify::Passed::default(),
            latest_size: 0,
            builtins: HashMap::new(),
            debug: DebugInfo::default(),
            staged_calls: Vec::new(),
            addresses: Addresses::default(),
        }
    }

    /// The first misuse so far, for a front end that would rather stop at once.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The verified module.
    ///
    /// # Errors
    /// The first misuse of any method.
    #[track_caller]
    pub fn finish(mut self) -> Result<Module> {
        self.attempt(|b| {
            b.outside_function("finish")?;
            b.check_definitions()?;
            b.check_stages()?;
            verify::symbols(&b.module)
        });
        if self.module.triple.is_empty() {
            self.module.triple = self.default_triple().to_owned();
        }
        self.error.map_or(Ok(Module::new(self.module, Origin::Builder(self.calls))), Err)
    }

    /// Runs the work of a public method. Those call no other, so that an error names the front end's call.
    #[inline]
    #[track_caller]
    fn attempt<T: Failed>(&mut self, work: impl FnOnce(&mut Builder) -> Result<T>) -> T {
        if self.error.is_some() {
            return T::FAILED;
        }
        self.caller = Location::caller();
        let outcome = work(self);
        // A call that made no instruction must not leave its flags to the next.
        self.next_flags = Flags::empty();
        outcome.unwrap_or_else(|error| {
            self.fail(error);
            T::FAILED
        })
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        let current = self.this_call();
        let call = self.calls.get(error.loc().0 as usize).filter(|_| !self.is_pass()).unwrap_or(&current);
        let place = call.place(&self.module.registry);
        let error = match call.line.expand() {
            Some(_) => {
                let caller = call.caller(&self.module.registry);
                Error::new(error.kind(), Loc::UNKNOWN, format!("{} (built at {caller})", error.message()))
            }
            None => error,
        };
        self.error = Some(error.with_place(place));
    }

    /// The place of the call that is running.
    #[inline]
    fn loc(&mut self) -> Loc {
        if let Some(loc) = self.current.as_ref().and_then(Current::fixed_loc) {
            return loc;
        }
        self.calls.push(self.this_call());
        Loc::at(self.calls.len() - 1)
    }

    #[inline]
    fn this_call(&self) -> Call {
        Call { caller: self.caller, foreign_caller: self.foreign_caller, line: self.line }
    }
}

#[cold]
fn misuse(message: impl Into<String>) -> Error {
    Error::malformed(Loc::UNKNOWN, message)
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("error", &self.error).finish_non_exhaustive()
    }
}

/// Runs the code in the guide.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/builder.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/graphics.md")]
struct GraphicsGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/matrices.md")]
struct MatricesGuide;

include!(concat!(env!("OUT_DIR"), "/builder.rs"));
