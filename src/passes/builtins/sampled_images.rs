//! SPIR-V wants a sampled image made in the block that uses it, and LLVM hoists the call that makes one out of loops.

use crate::base::{Error, Result};
use crate::ir::{Body, Cursor, Registry, Walk};
use crate::tables::op;

/// Makes each sampled image again right before each use. Vulkan's logical addressing does the same for all handles.
pub(super) fn make_at_uses(body: &mut Body, registry: &Registry) -> Result<()> {
    let mut walk = Walk::new(body);
    while let Some(user) = walk.next(body) {
        for slot in 0..body.operands(user).len() {
            let Some(made) = body.defined_by(body.operand(user, slot), op::OpSampledImage) else { continue };
            if matches!(body[user].op, op::G_COPY | op::G_FREEZE) {
                body.replace(user, made.into());
                break;
            }
            if body[user].op.is_generic() && body[user].op != op::G_DEBUG_VALUE {
                let message =
                    format!("a sampled image must go straight to an image instruction, not {}", body[user].op);
                return Err(Error::unsupported(body[user].loc, message));
            }
            let ty = body[made].ty;
            let operands = body.resolved_operands(made);
            let again = Cursor::before(body, registry, user).insert(op::OpSampledImage, ty, &operands);
            body.operands_mut(user)[slot] = again.into();
        }
    }
    Ok(())
}
