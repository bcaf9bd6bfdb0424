//! The passes that only OpenCL needs.

pub mod boolean_arguments;
pub mod loop_hints;
pub mod pointees;
