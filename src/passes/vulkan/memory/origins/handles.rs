//! The images and samplers that one instruction takes.

use smallvec::SmallVec;

use super::address::Address;
use super::trace::Addresses;
use crate::base::{Error, Inst, Result};
use crate::ir::{Body, InstData, Operand, Operands, Registry, Type};
use crate::passes::vulkan::memory::images::texel_of_use;

/// How many instructions and variables the handles of one instruction may come from.
const MAX_STEPS: usize = 8;

/// The handles that one instruction takes, with the instructions that make them from others, such as `OpSampledImage`.
pub struct HandleUse {
    /// Each after those that it needs; the last is the instruction itself.
    pub steps: SmallVec<[(Operand, Step); 4]>,
    pub texel: Option<Type>,
}

pub enum Step {
    Load(Address),
    Repeat(InstData, Operands),
}

impl HandleUse {
    pub fn of(body: &Body, registry: &Registry, addresses: &Addresses, inst: Inst) -> Result<HandleUse> {
        let mut steps = SmallVec::<[(Operand, Step); 4]>::new();
        let mut pending: Operands = [inst.into()].into_iter().collect();
        let unbound = "this handle does not come from a Vulkan resource";
        while let Some(value) = pending.pop() {
            let step = match (addresses.address(registry, value), value) {
                (Some(mut address), _) if steps.len() < MAX_STEPS => {
                    let ty = body.type_of(registry, value);
                    address.origin.retain(registry, |global| global.is_some_and(|it| it.is_opaque() && it.ty == ty));
                    Step::Load(address)
                }
                (None, Operand::Reg(made)) if steps.len() < MAX_STEPS && body.block_of(made).is_some() => {
                    let operands = body.resolved_operands(made);
                    let is_handle =
                        |operand: &Operand| operand.is_value() && body.type_of(registry, *operand).is_handle();
                    pending.extend(operands.iter().copied().filter(is_handle));
                    Step::Repeat(body[made], operands)
                }
                _ => return Err(Error::unsupported(body[inst].loc, unbound)),
            };
            steps.push((value, step));
        }
        steps.reverse();
        Ok(HandleUse { steps, texel: texel_of_use(body, registry, inst) })
    }

    /// Where each handle that it loads comes from.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.steps.iter().filter_map(|(_, step)| if let Step::Load(address) = step { Some(address) } else { None })
    }
}
