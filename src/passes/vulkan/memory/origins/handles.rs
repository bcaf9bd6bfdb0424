//! The handles that one instruction takes, and its pointers to what it takes whole: a ray query, a payload, an image.

use smallvec::SmallVec;

use super::address::{Address, Origin};
use super::trace::Addresses;
use crate::base::{Error, Inst, Result};
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Body, InstData, Operand, Operands, Registry, Space, Type};
use crate::passes::vulkan::memory::Declaration;
use crate::passes::vulkan::memory::images::texel_of_use;
use crate::tables::grammar::Roles;
use crate::tables::{Traits, op};

/// How many instructions and variables the handles of one instruction may come from.
const MAX_STEPS: usize = 8;

/// The handles that one instruction takes, with the instructions that make them from others, such as `OpSampledImage`.
pub struct HandleUse {
    /// Each after those that it needs; the last is the instruction itself.
    pub steps: Vec<(Operand, Step)>,
    pub texel: Option<Type>,
}

pub enum Step {
    Load(Address),
    /// The address itself.
    Point(Address),
    Repeat(InstData, Operands),
}

/// Whether a `ty` is made anew in front of each use. The address of a texel is, like the image that it is in.
pub fn is_handle(registry: &Registry, ty: Type) -> bool {
    ty.is_handle() && is_reference(registry, ty) || ty.is_pointer() && ty.space() == Some(Space::Image)
}

impl HandleUse {
    pub fn of(body: &Body, registry: &Registry, addresses: &Addresses, inst: Inst) -> Result<HandleUse> {
        let refuse = |why: &str| Err(Error::unsupported(body[inst].loc, why));
        let root = body[inst].op;
        let is_atomic = root.has(Traits::IsAtomic) || root.has_role(Roles::AccessesAtomically);
        let mut steps = Vec::with_capacity(MAX_STEPS / 2);
        // Each value, and whether its user takes its address.
        let mut pending = SmallVec::<[(Operand, bool); 4]>::from_slice(&[(inst.into(), false)]);
        while let Some((value, by_address)) = pending.pop() {
            let ty = body.type_of(registry, value);
            let step = match (addresses.address(registry, value), value) {
                (Some(mut address), _) if steps.len() < MAX_STEPS => {
                    if ty.is_handle() {
                        let holds_it = |it: Declaration| it.is_opaque() && it.ty == ty;
                        address.origin.retain(registry, |global| global.is_some_and(holds_it));
                    }
                    // A choice would need a branch after the end of the block.
                    if root.is_terminator() && !matches!(address.origin, Origin::Variable(_)) {
                        return refuse("the payload must be one known variable");
                    }
                    if by_address { Step::Point(address) } else { Step::Load(address) }
                }
                (None, Operand::Reg(made)) if steps.len() < MAX_STEPS && body.block_of(made).is_some() => {
                    let opcode = body[made].op;
                    if opcode == op::OpImageTexelPointer && !is_atomic {
                        return refuse("the address of a texel is only for atomics");
                    }
                    let operands = body.resolved_operands(made);
                    for &operand in operands.iter().filter(|operand| operand.is_value()) {
                        let ty = body.type_of(registry, operand);
                        if is_handle(registry, ty) || ty.is_pointer() && opcode.has_role(Roles::TakesObjects) {
                            pending.push((operand, ty.is_pointer() || opcode == op::OpImageTexelPointer));
                        }
                    }
                    Step::Repeat(body[made], operands)
                }
                _ => return refuse("this handle does not come from a Vulkan resource"),
            };
            steps.push((value, step));
        }
        steps.reverse();
        Ok(HandleUse { steps, texel: texel_of_use(body, registry, inst) })
    }

    /// Where each thing that it takes comes from.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.steps.iter().filter_map(|(_, step)| match step {
            Step::Load(address) | Step::Point(address) => Some(address),
            Step::Repeat(..) => None,
        })
    }
}
