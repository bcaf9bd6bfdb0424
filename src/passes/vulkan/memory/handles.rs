//! Instructions that take images and samplers. Each handle is loaded from its variable right before them, in a branch
//! of its own if the program chooses among several.

use smallvec::SmallVec;

use super::code::Code;
use super::images::{Descriptor, texel_of_use};
use super::rewrite::{Placement, Placements};
use super::roots::{Root, Roots};
use super::trace::{Address, Origin, Trace};
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::{Body, Flags, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, op};

/// How many instructions and variables the handles of one instruction may come from.
const MAX_STEPS: usize = 8;

/// The handles that one instruction takes, with the instructions that make them from others, such as `OpSampledImage`.
pub(super) struct HandleUse {
    /// Each after those that it needs; the last is the instruction itself.
    steps: SmallVec<[(Operand, Step); 4]>,
    pub texel: Option<Type>,
}

enum Step {
    Load { address: Address, ty: Type },
    Repeat { op: Opcode, ty: Type, flags: Flags, operands: Operands },
}

impl HandleUse {
    pub fn of(body: &Body, registry: &Registry, roots: &Roots, trace: &Trace, inst: Inst) -> Result<HandleUse> {
        let mut steps = SmallVec::<[(Operand, Step); 4]>::new();
        let mut pending: Operands = [inst.into()].into_iter().collect();
        while let Some(value) = pending.pop() {
            let step = match (trace.address(registry, roots, value), value) {
                (Some(address), _) if steps.len() < MAX_STEPS => {
                    Step::Load { address, ty: body.type_of(registry, value) }
                }
                (None, Operand::Reg(made)) if steps.len() < MAX_STEPS && body.block_of(made).is_some() => {
                    let data = body[made];
                    let operands = body.resolved_operands(made);
                    let is_handle =
                        |operand: &Operand| operand.is_value() && body.type_of(registry, *operand).is_handle();
                    pending.extend(operands.iter().copied().filter(is_handle));
                    Step::Repeat { op: data.op, ty: data.ty, flags: data.flags, operands }
                }
                _ => {
                    return Err(Error::unsupported(body[inst].loc, "this handle does not come from a Vulkan resource"));
                }
            };
            steps.push((value, step));
        }
        steps.reverse();
        Ok(HandleUse { steps, texel: texel_of_use(body, registry, inst) })
    }

    /// The variables that it may use.
    pub fn roots<'a>(&'a self, roots: &'a Roots) -> impl Iterator<Item = Root> {
        self.steps.iter().flat_map(|(_, step)| match step {
            Step::Load { address, ty } => candidates(roots, address, *ty),
            Step::Repeat { .. } => SmallVec::new(),
        })
    }

    /// How many copies of the instruction it takes.
    pub fn copies(&self) -> usize {
        let count = |(_, step): &(Operand, Step)| match step {
            Step::Load { address, .. } => address.origin.roots().len().max(1),
            Step::Repeat { .. } => 1,
        };
        self.steps.iter().map(count).fold(1, usize::saturating_mul)
    }
}

fn candidates(roots: &Roots, address: &Address, ty: Type) -> SmallVec<[Root; 4]> {
    let matches = |&root: &Root| roots[root].is_opaque() && roots[root].declared == ty;
    address.origin.roots().iter().copied().filter(matches).collect()
}

pub(super) struct HandleRewriter<'a> {
    pub usage: &'a HandleUse,
    pub roots: &'a Roots,
    pub trace: &'a Trace,
    pub placements: &'a Placements,
    /// The values of the steps so far.
    pub values: Operands,
    pub is_nonuniform: bool,
}

impl HandleRewriter<'_> {
    /// Emits the remaining steps, and gives the value of the last.
    pub fn emit(&mut self, code: &mut Code, result: Type) -> Result<Operand> {
        let usage = self.usage;
        let (address, ty) = match usage.steps.get(self.values.len()) {
            None => return Ok(self.values.last().copied().unwrap_or_else(|| code.undef(result))),
            Some((_, Step::Load { address, ty })) => (address, *ty),
            Some((_, Step::Repeat { op, ty, flags, operands })) => {
                let value = self.repeat(code, *op, *ty, *flags, operands);
                return self.go_on(code, value, result);
            }
        };
        self.is_nonuniform |= address.is_nonuniform;
        let roots = candidates(self.roots, address, ty);
        let tags: SmallVec<[u32; 4]> = roots.iter().map(|&root| self.trace.tag(root)).collect();
        let selector = if let Origin::Among { tag, .. } = address.origin { tag } else { code.word(0) };
        let mut fork = code.fork(selector, &tags);
        for (arm, &root) in roots.iter().enumerate() {
            code.enter(&fork, arm);
            let handle = self.descriptor(root)?.load(code, address);
            let value = self.go_on(code, handle, result)?;
            code.leave(&mut fork, value);
        }
        Ok(code.join(fork, result))
    }

    fn go_on(&mut self, code: &mut Code, value: Operand, result: Type) -> Result<Operand> {
        self.values.push(value);
        let last = self.emit(code, result);
        self.values.pop();
        last
    }

    fn descriptor(&self, root: Root) -> Result<&Descriptor> {
        let variants = match &self.placements[root] {
            Some(Placement::Descriptors(variants)) => &variants[..],
            _ => &[],
        };
        let for_texel = variants.iter().find(|(texel, _)| Some(*texel) == self.usage.texel).or(variants.first());
        for_texel
            .map(|(_, descriptor)| descriptor)
            .ok_or_else(|| Error::internal(Loc::UNKNOWN, "a handle has no variable"))
    }

    fn repeat(&self, code: &mut Code, opcode: Opcode, ty: Type, mut flags: Flags, operands: &[Operand]) -> Operand {
        let renewed = |old: &Operand| {
            let mut done = self.usage.steps.iter().zip(&self.values);
            done.find(|((value, _), _)| value == old).map_or(*old, |(_, &new)| new)
        };
        let operands: Operands = operands.iter().map(renewed).collect();
        let registry = code.registry;
        let first = operands.first().map_or(Type::VOID, |&first| code.type_of(first));
        let ty = match (opcode, registry.builtin_operands(first, op::OpTypeSampledImage)) {
            (op::OpSampledImage, _) => registry.builtin_type(op::OpTypeSampledImage, &[first.into()]),
            (op::OpImage, Some(&[Operand::Type(image)])) => image,
            _ => ty,
        };
        if ty.is_handle() && self.is_nonuniform {
            flags |= Flags::NONUNIFORM;
        }
        code.build_with(opcode, ty, &operands, flags)
    }
}
