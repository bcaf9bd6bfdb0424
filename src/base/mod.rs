//! What all other code rests on: handles, errors, limits and threads.

mod entity;
mod error;
mod hash_index;
pub mod limits;
pub mod parallel;

pub use self::entity::*;
pub use self::error::{Error, ErrorKind, Place, Result};
pub use self::hash_index::{HashIndex, spread};
