//! Does another way what the device's profile lacks, where that takes more than a rule of the legalizer.
//!
//! | Pass | Without | Before | After |
//! |---|---|---|---|
//! | `discards` | demotion | `OpDemoteToHelperInvocation` | `OpKill` |
//! | `subgroups` | that operation or size | `OpGroupNonUniformShuffle` | `G_WARP_SHUFFLE` |
//! | `float-atomics` | that atomic on floats | `G_ATOMIC_FADD` | a loop on the word |
//! | `push-constants` | room for them | `global PushConstant` | `global StorageBuffer` |
//! | `block-layouts` | scalar layout | `{f32, <4 x f32>}` | `[5 x i32]` |

pub mod block_layouts;
pub mod discards;
pub mod float_atomics;
pub mod push_constants;
pub mod subgroups;
pub(super) mod variables;
mod words;
