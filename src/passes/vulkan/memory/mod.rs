//! Logical addressing: turns pointers that can go anywhere into access chains on typed variables.
//!
//! As in SPIR-T's `qptr`, it takes three passes:
//!
//! ```text
//! %p = G_GEP @buffer, i8, %bytes    origins:  the load reads @buffer at 4 * %i   (where %bytes = G_SHL %i, 2)
//! %x: f32 = G_LOAD %p, 4            layouts:  @buffer is an array of f32
//!                                   rewrite:  %p = OpAccessChain @buffer, 0, %i
//! ```
//!
//! The last two lower each access with the same code, `chains`, once as a trial and once for real, so they cannot
//! disagree.

mod chains;
mod code;
mod derivation;
mod images;
pub mod layouts;
pub mod long_atomics;
pub mod long_integers;
pub mod narrowing;
mod offset;
pub mod origins;
mod points_to;
mod ranges;
pub mod reuse;
pub mod rewrite;
pub mod size_builtin;
mod variable;

use self::code::Code;
use self::derivation::{Derivation, Displacement};
use self::offset::{Bounds, Congruence, Offset, Term, gcd};
use self::variable::{Declaration, Length, Variable};
