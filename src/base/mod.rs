//! What all other code rests on: handles, errors, limits and threads.
//!
//! Handles are 32-bit indices into dense tables. An [`Error`] has a [`Loc`], an offset into the input, which becomes a
//! [`Place`] with a file and a line only when it reaches the user.

mod entity;
mod error;
mod hash_index;
pub mod limits;
pub mod parallel;

pub use self::entity::*;
pub use self::error::{Error, ErrorKind, Place, Result};
pub use self::hash_index::{HashIndex, spread};
