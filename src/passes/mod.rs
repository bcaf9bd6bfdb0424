//! The passes that take generic MIR to SPIR-V's instructions: `table` lists them, and `driver` runs them.
//!
//! ```text
//! %y = G_CALL @_Z3absi, %x    builtins     %y = G_ABS %x    select-instructions    %y = CL_s_abs %x
//! ```

mod builtins;
mod called_kernels;
mod calls;
mod collectives;
mod combine;
mod driver;
mod dynamic_shared;
mod flat;
mod intrinsics;
pub mod legalize;
mod loop_control;
pub mod matrices;
mod opencl;
pub mod placement;
mod poison;
mod relocations;
pub mod select;
mod specialize;
mod table;
mod traps;
mod vulkan;
mod warps;
mod wrap_flags;
mod wrappers;

pub(crate) use self::builtins::demangle::{Element, demangle};
#[cfg(feature = "prove")]
pub(crate) use self::builtins::fit;
pub use self::calls::unresolved::warnings;
pub use self::driver::{Driver, UserPass};
pub use self::table::Pass;
pub use self::vulkan::convention::printf::conversions;
pub use self::warps::is_warp_operation;
