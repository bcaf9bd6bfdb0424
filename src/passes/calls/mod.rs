//! The passes that leave only direct calls of defined functions, with no cycle among them, which is all that either API
//! has. `docs/calls.md` describes them for users.
//!
//! | File | Before | After |
//! |---|---|---|
//! | `panics` | a call that only works on its own variables, and never returns | a trap |
//! | `unreached` | a function that no entry point reaches | nothing |
//! | `indirect` | `G_CALL_INDIRECT %f, %x` | a switch among the functions whose address is taken |
//! | `variadic` | `G_CALL @sum, 2, %a, %b` | `G_CALL @sum, 2, %area`, with `%a` and `%b` stored there |
//! | `guards` | `__cxa_guard_acquire` | a loop in which one invocation initializes and the rest wait |
//! | `unresolved` | a call of a function with no definition | a trap, an import or an error |
//! | `constructors` | a kernel that is to run first | initializers |
//! | `recursion` | functions that call one another | a loop, with an explicit stack |
//!
//! `reach` finds what `unreached` and `indirect` need to know.

pub mod constructors;
pub mod guards;
pub mod indirect;
pub mod panics;
mod reach;
pub mod recursion;
pub mod unreached;
pub mod unresolved;
pub mod variadic;

use super::flat;
use crate::base::Func;
use crate::ir::{Function, Linkage, Module, Settings, Symbol};

/// How much a module has to do with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Only its entry points count, and it must define all that they use.
    Program,
    /// A program that OpenCL may yet link. It keeps its imports, and its exports as long as they compile.
    Linkable,
    /// Other modules may use all that it exports, and define what it lacks.
    Library,
}

impl Role {
    pub(super) fn of(module: &Module, settings: &Settings) -> Role {
        let is_launched = |function: &Function| function.entry.as_ref().is_some_and(|entry| !entry.runs_itself());
        if settings.device.is_vulkan() {
            Role::Program
        } else if settings.library || !module.live_functions().any(|(_, function)| is_launched(function)) {
            Role::Library
        } else if flat::has_flat_kernels(module) {
            // Its functions get other signatures than another module would expect.
            Role::Program
        } else {
            Role::Linkable
        }
    }

    /// Whether a definition is kept although nothing in the module uses it.
    fn exports(self, symbol: &Symbol) -> bool {
        match self {
            Role::Program => false,
            Role::Linkable => !matches!(symbol.linkage, Linkage::Internal | Linkage::LinkOnce),
            Role::Library => symbol.linkage != Linkage::Internal,
        }
    }
}

/// The functions with a body that are no entry points.
pub(super) fn helpers(module: &Module) -> impl Iterator<Item = Func> {
    let is_helper = |func: Func| module.functions[func].entry.is_none() && !module.bodies[func].is_declaration();
    module.functions.keys().filter(move |&func| is_helper(func))
}
