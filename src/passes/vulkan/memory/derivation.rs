//! How each instruction derives a pointer or a handle from another.

use smallvec::SmallVec;

use super::images::texel_type;
use super::{Bounds, Congruence, Term};
use crate::base::Inst;
use crate::ir::transform::addresses::{Step, gep_steps};
use crate::ir::{Body, Flags, Kind, Operand, Registry, Space, Type, mask};
use crate::tables::grammar::spv::MemorySemantics;
use crate::tables::{Opcode, Traits, op};

pub enum Derivation {
    Variable,
    /// The same address as this operand.
    Same(Operand),
    /// This operand, moved by [`Displacement::of`].
    Moved(Operand),
    /// A phi or a select.
    Merge,
    FromInteger(Operand),
    /// Made by a SPIR-V instruction, which is left to itself.
    Foreign,
}

impl Derivation {
    /// For an instruction whose result is a pointer or a handle.
    pub fn of(body: &Body, registry: &Registry, inst: Inst) -> Derivation {
        let first = || body.operand(inst, 0);
        match body[inst].op {
            op::G_ALLOCA => Derivation::Variable,
            op::G_GEP | op::G_RESOURCE_POINTER => Derivation::Moved(first()),
            op::G_PHI | op::G_SELECT => Derivation::Merge,
            op::G_INTTOPTR => Derivation::FromInteger(first()),
            op::G_BITCAST if !body.type_of(registry, first()).is_pointer() => Derivation::FromInteger(first()),
            op::G_COPY | op::G_FREEZE | op::G_BITCAST | op::G_ADDRSPACE_CAST | op::G_LOAD => Derivation::Same(first()),
            op::G_RESOURCE_BASE | op::G_TEXEL_POINTER => Derivation::Same(first()),
            _ => Derivation::Foreign,
        }
    }
}

/// Whether the result of `inst`, a pointer or a handle, comes out of data, so that only its bits tell its origin.
pub fn is_decoded(body: &Body, registry: &Registry, inst: Inst) -> bool {
    match body[inst].op {
        op::G_LOAD => !loads_descriptor(body, registry, inst),
        op::G_BITCAST => !body.type_of(registry, body.operand(inst, 0)).is_pointer(),
        op::G_INTTOPTR | op::G_EXTRACT | op::G_PARAM | op::G_CALL => true,
        opcode => opcode.has(Traits::IsAtomic),
    }
}

/// What `OpGenericPtrMemSemantics` gives for a pointer into `space`.
pub fn memory_semantics(space: Space) -> u32 {
    match space {
        Space::Function | Space::Private => 0,
        Space::Workgroup => MemorySemantics::WorkgroupMemory,
        _ => MemorySemantics::CrossWorkgroupMemory,
    }
}

/// The type that a pointer or a handle has as data.
pub fn address_type(registry: &Registry) -> Type {
    Type::I32.with_lanes(registry.pointer_bits() / 32)
}

/// The operands that `inst` turns into data, if they are pointers or handles. They are its last ones.
pub fn encoded_operands(body: &Body, inst: Inst) -> &[Operand] {
    let operands = body.operands(inst);
    match body[inst].op {
        op::G_PTRTOINT | op::G_CALL | op::G_RET | op::G_INSERT | op::G_CONSTRUCT | op::G_EXTRACT => operands,
        op::G_BITCAST if !body[inst].ty.is_pointer() => operands,
        op::G_PHI | op::G_SELECT | op::G_COPY | op::G_FREEZE if body[inst].ty.is_aggregate() => operands,
        opcode if opcode == op::G_STORE || opcode.has(Traits::IsAtomic) => &operands[1..],
        _ => &[],
    }
}

/// Whether `opcode` compares integers or pointers.
pub fn is_comparison(opcode: Opcode) -> bool {
    signed_comparison(opcode).is_some()
}

/// Offsets compare as signed, since a loop may step to just before an array.
pub fn signed_comparison(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::G_ICMP_EQ | op::G_ICMP_NE => opcode,
        op::G_ICMP_ULT | op::G_ICMP_SLT => op::G_ICMP_SLT,
        op::G_ICMP_ULE | op::G_ICMP_SLE => op::G_ICMP_SLE,
        op::G_ICMP_UGT | op::G_ICMP_SGT => op::G_ICMP_SGT,
        op::G_ICMP_UGE | op::G_ICMP_SGE => op::G_ICMP_SGE,
        _ => return None,
    })
}

/// Whether `load` gets a handle from its descriptor, and not from a variable that the program put it in.
pub fn loads_descriptor(body: &Body, registry: &Registry, load: Inst) -> bool {
    let space = body.type_of(registry, body.operand(load, 0)).space();
    body[load].ty.is_handle()
        && matches!(space, Some(Space::UniformConstant | Space::StorageBuffer | Space::Uniform | Space::TileImageEXT))
}

/// The values that a phi or a select chooses among.
pub fn merged_values(body: &Body, inst: Inst) -> impl Iterator<Item = Operand> {
    let condition = usize::from(body[inst].op == op::G_SELECT);
    body.operands(inst)[condition..].iter().filter(|operand| operand.is_value()).map(|&value| body.resolve(value))
}

/// What a `G_GEP` or a `G_RESOURCE_POINTER` adds. The indices have not been brought to 32 bits yet.
#[derive(Default)]
pub struct Displacement {
    pub constant: i64,
    pub terms: SmallVec<[Term; 4]>,
    /// Which of an array of descriptors.
    pub descriptor: Option<Operand>,
    /// It steps from one element to another, as only a language with pointer arithmetic can.
    pub is_arithmetic: bool,
    is_confined: bool,
}

impl Displacement {
    pub fn of(body: &Body, registry: &Registry, inst: Inst) -> Displacement {
        Displacement::within(body, registry, inst, false)
    }

    /// With `is_confined`, an index into an array or a vector is known to stay in it.
    pub fn within(body: &Body, registry: &Registry, inst: Inst, is_confined: bool) -> Displacement {
        let mut displacement = Displacement { is_confined, ..Displacement::default() };
        let mut operands = body.resolved_operands(inst);
        let (element, first) = match operands[..] {
            [base, Operand::Type(element), ..] => {
                let array = registry.as_global(base).map(|global| &registry.globals[global]);
                match array.filter(|global| global.descriptor_array).map(|global| global.ty) {
                    Some(array) if array == element && operands.len() > 3 => (registry.member(array, 0), 3),
                    Some(array) if registry.member(array, 0) == Some(element) && operands.len() > 2 => {
                        (Some(element), 2)
                    }
                    _ => return displacement.with_steps(body, registry, element, &operands[2..]),
                }
            }
            [handle, index] => {
                let handle = body.type_of(registry, handle);
                return match (registry.buffer_contents(handle), texel_type(registry, handle)) {
                    (Some(contents), _) if contents.is_aggregate() => {
                        displacement.with_steps(body, registry, contents, &[registry.u32(0).into(), index])
                    }
                    (_, Some(texel)) => displacement.with_steps(body, registry, texel.vector(4), &[index]),
                    _ => displacement,
                };
            }
            _ => return displacement,
        };
        displacement.descriptor = Some(std::mem::replace(&mut operands[first], registry.u32(0).into()));
        displacement.with_steps(body, registry, element.unwrap_or(Type::I8), &operands[first..])
    }

    pub fn offsets(&self) -> Congruence {
        let step = |offsets: Congruence, term: &Term| offsets.plus(Congruence::new(term.stride, 0));
        self.terms.iter().fold(Congruence::new(0, self.constant), step)
    }

    fn with_steps(mut self, body: &Body, registry: &Registry, element: Type, indices: &[Operand]) -> Displacement {
        self.is_arithmetic = indices.first().is_some_and(|&first| registry.as_signed(first).is_none_or(|it| it < 0));
        for step in gep_steps(registry, element, indices) {
            match step {
                Step::Fixed(bytes) => self.constant = self.constant.wrapping_add(bytes),
                Step::Indexed { stride: 0, .. } => {}
                Step::Indexed { index, stride, within, .. } => {
                    // An array of one is how C spells a member of any length.
                    let bounds =
                        match within.filter(|_| self.is_confined).map(|ty| (ty.kind(), registry.member_count(ty))) {
                            Some((Kind::Array, 0 | 1)) => Bounds::up_to(u64::MAX),
                            Some((_, count)) => Bounds::up_to(count.saturating_sub(1)),
                            None => Bounds::ANY,
                        };
                    let term = Term { index, stride: stride.min(1 << 60) as i64, bounds };
                    self.terms.push(unscale(body, registry, term));
                }
            }
        }
        self
    }
}

/// How far to look into the computation of an index.
const DEPTH: u32 = 4;

/// Moves constant factors from the index to the stride, and drops extensions from 32 bits.
fn unscale(body: &Body, registry: &Registry, mut term: Term) -> Term {
    for _ in 0..DEPTH {
        let Some(inst) = term.index.as_reg() else { break };
        let (data, &[value, ref rest @ ..]) = (body[inst], body.operands(inst)) else { break };
        let value = body.resolve(value);
        let is_exact = data.ty == Type::I64 || data.ty == Type::I32 && data.flags.intersects(Flags::NSW | Flags::NUW);
        let factor = match (data.op, rest.first().and_then(|&operand| registry.as_signed(operand))) {
            (op::G_ZEXT | op::G_SEXT, _) if body.type_of(registry, value) == Type::I32 => 1,
            (op::G_SHL, Some(bits @ 0..24)) if is_exact => 1 << bits,
            (op::G_MUL, Some(factor @ 1..0x100_0000)) if is_exact => factor,
            _ => break,
        };
        let Some(stride) = term.stride.checked_mul(factor).filter(|&stride| stride <= 1 << 32) else { break };
        let Bounds { min, max } = term.bounds;
        let bounds =
            if term.bounds == Bounds::ANY { Bounds::ANY } else { Bounds { min: min / factor, max: max / factor } };
        term = Term { index: value, stride, bounds };
    }
    Term { bounds: term.bounds.and(bounds_of(body, registry, term.index, DEPTH)), ..term }
}

/// Bounds on `value` as a signed number.
fn bounds_of(body: &Body, registry: &Registry, value: Operand, depth: u32) -> Bounds {
    if let Some(known) = registry.as_signed(value) {
        return Bounds::new(known.into(), known.into());
    }
    let Some(inst) = value.as_reg().filter(|_| depth > 0) else { return Bounds::ANY };
    let operand = |number| bounds_of(body, registry, body.operand(inst, number), depth - 1);
    let natural = |number| Some(operand(number)).filter(|bounds| bounds.min >= 0).map(|bounds| bounds.max as u64);
    let max = match body[inst].op {
        op::G_SELECT => {
            let a = operand(1);
            let b = operand(2);
            return Bounds { min: a.min.min(b.min), max: a.max.max(b.max) };
        }
        op::G_SEXT => return operand(0),
        op::G_ZEXT => natural(0).or(Some(mask(body.type_of(registry, body.operand(inst, 0)).bits()))),
        op::G_AND | op::G_UMIN => natural(1).or_else(|| natural(0)),
        op::G_UREM => natural(1).map(|divisor| divisor.saturating_sub(1)),
        op::G_OR | op::G_XOR => natural(1).zip(natural(0)).map(|(a, b)| (a.max(b) + 1).next_power_of_two() - 1),
        _ => None,
    };
    max.map_or(Bounds::ANY, Bounds::up_to)
}
