//! Takes addresses apart, for the passes that give Vulkan its logical pointers.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

pub(crate) use super::blocks::end_of_block;
use super::constants::expand_constants;
use crate::base::Const;
use crate::ir::{Body, ConstData, Operand, Registry, Type};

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

/// The steps to a member `offset` bytes into `ty` whose type `is_wanted`: each a composite, and an index into it.
pub(crate) fn path_to(
    registry: &Registry,
    mut ty: Type,
    mut offset: u64,
    is_wanted: impl Fn(Type) -> bool,
) -> Option<SmallVec<[(Type, u32); 4]>> {
    let mut path = SmallVec::new();
    while offset != 0 || !is_wanted(ty) {
        let index = registry.index_at(ty, offset).filter(|&index| index < registry.member_count(ty))?;
        offset = offset.checked_sub(registry.offset_of(ty, index))?;
        path.push((ty, i32::try_from(index).ok()? as u32));
        ty = registry.member(ty, index)?;
    }
    Some(path)
}

/// Whether `ty` is a pointer or a handle, which Vulkan can neither store nor choose between.
#[inline]
pub(crate) fn is_reference(registry: &Registry, ty: Type) -> bool {
    ty.is_pointer()
        || ty.is_handle() && !registry.is_padding(ty) && !registry.is_opaque_value(ty) && !registry.is_object(ty)
}

/// Remembers which types have a reference anywhere inside.
#[derive(Default)]
pub(crate) struct References(TypeSearch);

impl References {
    #[inline]
    pub(crate) fn inside(&mut self, registry: &Registry, ty: Type) -> bool {
        self.0.finds(registry, ty, &|ty| is_reference(registry, ty))
    }
}

/// Remembers which aggregates pass one test, or have a member at any depth that does.
#[derive(Default)]
pub(crate) struct TypeSearch(Vec<Option<bool>>);

impl TypeSearch {
    #[inline(always)]
    pub(crate) fn finds(&mut self, registry: &Registry, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        match ty.index().filter(|_| ty.is_aggregate()) {
            Some(index) => self.finds_in_aggregate(registry, ty, index, test),
            None => test(ty),
        }
    }

    fn finds_in_aggregate(
        &mut self,
        registry: &Registry,
        ty: Type,
        index: usize,
        test: &impl Fn(Type) -> bool,
    ) -> bool {
        if self.0.len() <= index {
            self.0.resize(registry.type_count(), None);
        }
        self.0[index].unwrap_or_else(|| {
            let found = match registry.struct_type(ty) {
                Some(fields) => fields.members.iter().any(|&member| self.finds(registry, member, test)),
                None => registry.member(ty, 0).is_some_and(|element| self.finds(registry, element, test)),
            };
            *self.0[index].insert(found || test(ty))
        })
    }
}

/// Turns constant expressions over addresses into instructions, so that a global is only ever a whole operand.
#[derive(Default)]
pub(crate) struct AddressExpander {
    has_address: SecondaryMap<Const, Option<bool>>,
    /// No constant with a lower number is such an expression. Most modules have none, so no body is searched.
    first_expression: usize,
}

impl AddressExpander {
    pub(crate) fn run(&mut self, body: &mut Body, registry: &Registry) {
        let count = registry.const_count();
        let first = (self.first_expression..count).find(|&number| self.is_expression(registry, Const::new(number)));
        self.first_expression = first.unwrap_or(count);
        if first.is_none() {
            return;
        }
        for inst in body.users_of_constants(|constant| self.is_expression(registry, constant)) {
            expand_constants(body, registry, inst, &mut |constant| self.is_expression(registry, constant));
        }
    }

    #[inline]
    fn is_expression(&mut self, registry: &Registry, constant: Const) -> bool {
        matches!(registry.const_data(constant), ConstData::Op { .. } | ConstData::Composite(_))
            && self.has_address(registry, constant)
    }

    /// Whether `constant` is or holds a pointer.
    pub(crate) fn has_address(&mut self, registry: &Registry, constant: Const) -> bool {
        self.has_address[constant].unwrap_or_else(|| {
            let found = registry.const_type(constant).is_pointer()
                || registry
                    .const_parts(constant)
                    .iter()
                    .any(|part| part.as_const().is_some_and(|part| self.has_address(registry, part)));
            *self.has_address[constant].insert(found)
        })
    }
}
