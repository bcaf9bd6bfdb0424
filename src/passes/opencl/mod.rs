//! The passes that only OpenCL needs.
//!
//! | Pass | Before | After |
//! |---|---|---|
//! | `boolean_arguments` | `kernel @k(%flag: i1)` | `kernel @k(%byte: i8)` |
//! | `workgroup_variables` | a helper names `@tile` | it takes a pointer |
//! | `pointees` | `%p: ptr` | `%p: ptr to f32`, and casts |
//! | `loop_hints` | `G_LOOP_HINT` in a latch | `OpLoopMerge` in the header |

pub mod boolean_arguments;
pub mod chosen_handles;
pub mod explicit_layouts;
pub mod loop_hints;
pub mod pointees;
pub mod workgroup_variables;
