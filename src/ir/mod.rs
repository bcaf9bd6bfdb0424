//! The machine IR: one container for generic and selected instructions alike.

pub mod analysis;
mod body;
mod context;
mod cursor;
mod dead_code;
mod fold;
mod history;
mod module;
mod order;
mod registry;
mod siblings;
pub mod slots;
mod stage;
pub mod text;
pub mod transform;

pub use self::body::{Body, InstData, POISON_LANE};
pub use self::context::{Context, Settings};
pub use self::cursor::{Cursor, result_type};
pub use self::dead_code::DeadCode;
pub use self::fold::fold;
pub use self::history::{Cause, History, Step};
pub use self::module::{
    Analysis, ArgumentPlace, EntryPoint, ExecutionMode, Function, KernelArgument, Module, NodeData, Param, Show,
};
pub use self::order::Walk;
pub use self::registry::*;
pub use self::siblings::operand_type;
pub use self::slots::Slots;
pub use self::stage::{Properties, Stage};
pub use crate::tables::Flags;
