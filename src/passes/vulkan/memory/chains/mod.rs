//! Lowers one access onto the type that its variable has, or might have.
//!
//! ```text
//! a load of i16 at 4 * %i + 2,     %p = OpAccessChain @v, %i
//! from an array of i32             %word: i32 = G_LOAD %p, 4
//!                                  %high = G_LSHR %word, 16
//!                                  %x: i16 = G_TRUNC %high
//! ```

mod atomic;
mod cooperative;
mod descend;
mod lowering;
mod shape;
mod transfer;
mod view;

pub use self::atomic::Atomic;
pub use self::descend::Fixups;
pub use self::lowering::{Budget, Layout, Lowering, sharing_scope};
pub use self::shape::{Parts, Shape, Shapes, Style, UNBOUNDED, storable};
use super::origins::{Access, Action, Address};
use crate::ir::Operand;

impl Lowering<'_, '_, '_> {
    /// Does `access` at `address`. `operands` are its instruction's.
    pub fn perform(&mut self, access: &Access, address: &Address, operands: &[Operand]) -> Operand {
        let chain = self.start(address, access.align);
        match access.action {
            Action::Load => self.transfer(chain, access.ty, None),
            Action::Store => self.transfer(chain, access.ty, Some(operands[1])),
            Action::Atomic(op) => self.atomic(chain, Atomic { op, ty: access.ty, operands }),
            Action::Pointer(_) => self.exact_pointer(chain, access.ty),
            Action::Cooperative(op, matrix) => self.cooperative(chain, op, matrix, access.ty, operands),
            Action::Length | Action::Handles(_) | Action::Optional => self.variable,
        }
    }
}
