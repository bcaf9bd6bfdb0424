//! The machine IR: one container for generic and selected instructions alike.
//!
//! A [`Module`] has functions, each with a [`Body`] of blocks, and a [`Registry`] of the types, constants and globals
//! that they share. An instruction is its own register. `text` prints and reads all this; `analysis` and `transform`
//! hold what several passes need.
//!
//! ```text
//! %2: i32 = G_ADD nsw %0, i32 1      is selected in place as      %2: i32 = OpIAdd nsw %0, i32 1
//! ```

pub mod analysis;
mod body;
mod context;
mod cursor;
mod dead_code;
mod fold;
mod history;
mod host;
mod module;
mod order;
mod registry;
mod siblings;
pub mod slots;
mod specializations;
mod stage;
pub mod text;
pub mod transform;
mod uses;

pub use self::body::{Body, InstData, POISON_LANE};
pub use self::context::{Context, Settings};
pub use self::cursor::{Cursor, result_type};
pub use self::dead_code::DeadCode;
pub use self::fold::{fold, may_fold};
pub use self::history::{Cause, History, Step};
pub use self::host::{
    Host, HostVariable, Implicit, PrintfString, TrapSite, from_hexadecimal, spec_ids, to_hexadecimal,
};
pub use self::module::{
    Analysis, ArgumentPlace, EntryPoint, ExecutionMode, Function, KernelArgument, Module, NodeData, Param, Show,
};
pub use self::order::Walk;
pub use self::registry::*;
pub use self::siblings::operand_type;
pub use self::slots::Slots;
pub use self::specializations::{SpecValue, Specializations, parse_specializations};
pub use self::stage::{Properties, Stage};
pub use crate::tables::Flags;
