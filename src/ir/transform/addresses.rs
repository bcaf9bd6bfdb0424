//! Takes addresses apart, for the passes that give Vulkan its logical pointers.

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use crate::base::{Block, Const, Inst};
use crate::ir::{Body, ConstData, Cursor, Operand, Registry, Type, Walk};
use crate::tables::op;

/// What one index of a `G_GEP` adds to the address.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Fixed(i64),
    /// `within` is the array or vector that is indexed; the first index has none.
    Indexed {
        index: Operand,
        element: Type,
        stride: u64,
        within: Option<Type>,
    },
}

/// The steps of a `G_GEP` over `element`s.
pub(crate) fn gep_steps(registry: &Registry, element: Type, indices: &[Operand]) -> impl Iterator<Item = Step> {
    let mut current = None;
    indices.iter().map(move |&index| {
        let known = registry.as_signed(index);
        let within = current;
        let (element, stride) = match within {
            None => (element, registry.size_of(element)),
            Some(ty) => (registry.member(ty, known.unwrap_or(0) as u64).unwrap_or(Type::I8), registry.stride_of(ty)),
        };
        current = Some(element);
        match (known, within) {
            (Some(known), Some(ty)) => Step::Fixed(registry.offset_of(ty, known as u64) as i64),
            (Some(known), None) => Step::Fixed(known.wrapping_mul(stride as i64)),
            (None, _) => Step::Indexed { index, element, stride, within },
        }
    })
}

/// The bytes that a `G_GEP` with these operands adds, if they are constant.
pub(crate) fn fixed_offset(registry: &Registry, operands: &[Operand]) -> Option<i64> {
    let [_, Operand::Type(element), indices @ ..] = operands else { return None };
    gep_steps(registry, *element, indices).try_fold(0i64, |sum, step| match step {
        Step::Fixed(bytes) => Some(sum.wrapping_add(bytes)),
        Step::Indexed { .. } => None,
    })
}

/// Whether `ty` is a pointer or a handle, which Vulkan can neither store nor choose between.
pub(crate) fn is_reference(registry: &Registry, ty: Type) -> bool {
    ty.is_pointer() || ty.is_handle() && !registry.is_padding(ty)
}

/// Remembers which types have a reference anywhere inside.
#[derive(Default)]
pub(crate) struct References(Vec<Option<bool>>);

impl References {
    #[inline]
    pub(crate) fn inside(&mut self, registry: &Registry, ty: Type) -> bool {
        let Some(index) = ty.index().filter(|_| ty.is_aggregate()) else { return is_reference(registry, ty) };
        if self.0.len() <= index {
            self.0.resize(registry.type_count(), None);
        }
        self.0[index].unwrap_or_else(|| {
            let found = match registry.struct_type(ty) {
                Some(fields) => fields.members.iter().any(|&member| self.inside(registry, member)),
                None => registry.member(ty, 0).is_some_and(|element| self.inside(registry, element)),
            };
            *self.0[index].insert(found)
        })
    }
}

/// Before the terminator of `block` and the hints that belong to it.
pub(crate) fn end_of_block(body: &Body, block: Block) -> Option<Inst> {
    let is_hint = |inst: &Inst| matches!(body[*inst].op, op::G_LOOP_HINT | op::G_BRANCH_HINT);
    std::iter::successors(body.last_inst(block), |&inst| body.prev_inst(inst).filter(is_hint)).last()
}

/// The instruction before which to compute an operand of `inst`. For a phi, that ends the block that it comes from.
pub(crate) fn place_for_operand(body: &Body, inst: Inst, slot: usize) -> Inst {
    let edge = body.operands(inst).get(slot + 1).and_then(|from| from.as_block()).filter(|_| body[inst].op.is_phi());
    edge.and_then(|from| end_of_block(body, from)).unwrap_or(inst)
}

/// Turns constant expressions over addresses into instructions, so that a global is only ever a whole operand.
#[derive(Default)]
pub(crate) struct AddressExpander {
    has_address: SecondaryMap<Const, Option<bool>>,
}

impl AddressExpander {
    pub(crate) fn run(&mut self, body: &mut Body, registry: &Registry) {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for slot in 0..body.operands(inst).len() {
                let Operand::Const(constant) = body.operands(inst)[slot] else { continue };
                if !self.is_expression(registry, constant) {
                    continue;
                }
                let place = place_for_operand(body, inst, slot);
                let mut cursor = Cursor::before(body, registry, place);
                let value = self.expand(&mut cursor, constant, &mut HashMap::new());
                body.operands_mut(inst)[slot] = value;
            }
        }
    }

    #[inline]
    fn is_expression(&mut self, registry: &Registry, constant: Const) -> bool {
        matches!(registry.const_data(constant), ConstData::Op { .. } | ConstData::Composite(_))
            && self.has_address(registry, constant)
    }

    fn has_address(&mut self, registry: &Registry, constant: Const) -> bool {
        self.has_address[constant].unwrap_or_else(|| {
            let found = registry.const_type(constant).is_pointer()
                || registry
                    .const_parts(constant)
                    .iter()
                    .any(|part| part.as_const().is_some_and(|part| self.has_address(registry, part)));
            *self.has_address[constant].insert(found)
        })
    }

    fn expand(&mut self, cursor: &mut Cursor, constant: Const, done: &mut HashMap<Const, Operand>) -> Operand {
        let registry = cursor.registry;
        if !self.is_expression(registry, constant) {
            return constant.into();
        }
        if let Some(&value) = done.get(&constant) {
            return value;
        }
        let mut operands = registry.const_parts(constant);
        for operand in &mut operands {
            if let Operand::Const(part) = *operand {
                *operand = self.expand(cursor, part, done);
            }
        }
        let opcode = match registry.const_data(constant) {
            &ConstData::Op { op, .. } => op,
            _ => op::G_CONSTRUCT,
        };
        *done.entry(constant).or_insert(cursor.insert(opcode, registry.const_type(constant), &operands).into())
    }
}
