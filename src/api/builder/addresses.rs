//! Loads, stores and addresses. A pointer has no pointee, so the Builder remembers which lead into a type with a layout.
//!
//! ```text
//! element(F32, %weights, %i), where %weights is known to be a [8 x f32 stride 16]
//!                                   =>    G_GEP %weights, [8 x f32 stride 16], 0, %i
//! ```

use hashbrown::HashMap;

use super::{Builder, Operand, Type, Value, misuse};
use crate::base::Result;
use crate::base::limits::VALUE_PARTS;
use crate::ir::{self, Kind, Operands, align_at};
use crate::tables::op;

/// Empty, until the module has a type with a layout.
#[derive(Default)]
pub(super) struct Addresses {
    /// For each type with a layout anywhere inside, the same type without.
    pub plain: HashMap<ir::Type, ir::Type>,
    pointees: HashMap<Value, Pointee>,
}

#[derive(Clone, Copy)]
struct Pointee {
    ty: ir::Type,
    align: u32,
    /// It is an element, and a step by the size of its type may not reach the next.
    is_spaced: bool,
}

impl Builder {
    pub(super) fn plain(&self, ty: ir::Type) -> ir::Type {
        self.addresses.plain.get(&ty).copied().unwrap_or(ty)
    }

    pub(super) fn align_of(&self, ty: ir::Type) -> u32 {
        self.module.registry.align_of(ty) as u32
    }

    /// What `pointer` points to, if that is, or is in, a type with a layout.
    #[inline]
    fn pointee(&self, pointer: Value) -> Option<Pointee> {
        if self.addresses.plain.is_empty() {
            return None;
        }
        let registry = &self.module.registry;
        let operand = self.own_value(pointer).ok()?;
        let body = &self.inside().ok()?.body;
        let declared = match body.defined_by(operand, op::G_ALLOCA) {
            Some(alloca) => body.operand(alloca, 0).as_type(),
            None => registry.as_global(operand).map(|global| registry.globals[global].ty),
        };
        let whole = declared.filter(|&ty| self.plain(ty) != ty).map(|ty| self.whole(ty));
        whole.or_else(|| self.addresses.pointees.get(&pointer).copied())
    }

    fn whole(&self, ty: ir::Type) -> Pointee {
        Pointee { ty, align: self.align_of(ty), is_spaced: false }
    }

    /// `ty` and, level by level, what starts where it does.
    fn first_members(&self, ty: ir::Type) -> impl Iterator<Item = ir::Type> {
        let registry = &self.module.registry;
        std::iter::successors(Some(ty), |&ty| registry.member(ty, 0).filter(|_| registry.offset_of(ty, 0) == 0))
    }

    /// How a `ty` lies at `pointer`, and how aligned it is there.
    #[inline]
    fn as_stored(&self, ty: ir::Type, pointer: Value) -> Pointee {
        let Some(known) = self.pointee(pointer) else { return self.whole(ty) };
        let found = self.first_members(known.ty).find(|&stored| self.plain(stored) == self.plain(ty));
        let ty = found.unwrap_or(ty);
        Pointee { ty, align: known.align.min(self.align_of(ty)), ..known }
    }

    /// Whether a layout leaves gaps between the `element`s from `pointer` on.
    pub(super) fn has_gaps(&self, element: ir::Type, pointer: Value) -> bool {
        let registry = &self.module.registry;
        let is_sparse = |ty| {
            registry.member(ty, 0) == Some(element)
                && ty.kind() == Kind::Array
                && registry.stride_of(ty) != registry.size_of(element)
        };
        self.pointee(pointer).is_some_and(|known| known.is_spaced || self.first_members(known.ty).any(is_sparse))
    }

    pub(super) fn emit_load(&mut self, ty: ir::Type, pointer: Value, align: Option<u32>) -> Result<Value> {
        self.check_private(ty, pointer)?;
        let stored = self.as_stored(ty, pointer);
        let operands = [self.own_value(pointer)?, align.unwrap_or(stored.align).into()];
        let value = self.emit_value(op::G_LOAD, stored.ty, &operands)?;
        if stored.ty == ty { Ok(value) } else { self.convert(value, ty, &mut 0) }
    }

    pub(super) fn emit_store(&mut self, pointer: Value, value: Operand, align: Option<u32>) -> Result<()> {
        let mut value = self.settle(value, || None)?;
        let ty = self.inside()?.body.type_of(&self.module.registry, value);
        self.check_private(ty, pointer)?;
        let stored = self.as_stored(ty, pointer);
        if stored.ty != ty {
            let flags = std::mem::take(&mut self.next_flags);
            value =
                self.convert(self.public_value(value), stored.ty, &mut 0).and_then(|value| self.own_value(value))?;
            self.next_flags = flags;
        }
        let operands = [self.own_value(pointer)?, value, align.unwrap_or(stored.align).into()];
        self.emit(op::G_STORE, ir::Type::VOID, &operands).map(drop)
    }

    /// The same value, as a type that differs only in its layout. `parts` counts what has been moved.
    fn convert(&mut self, value: Value, to: ir::Type, parts: &mut u64) -> Result<Value> {
        let from = value.inner_type();
        if from == to {
            return Ok(value);
        } else if self.wrapped(from).is_some() {
            return self.emit_extract(value, 0).and_then(|inner| self.convert(inner, to, parts));
        } else if let Some(inner) = self.wrapped(to) {
            let inner = self.convert(value, inner, parts)?;
            return self.emit_construct(to, &[self.own_value(inner)?]);
        }
        let count = self.module.registry.member_count(to);
        *parts = parts.saturating_add(count);
        if *parts > VALUE_PARTS {
            return Err(misuse(format!(
                "this value has over {VALUE_PARTS} parts to lay out; copy its elements in a loop"
            )));
        }
        let mut members = Operands::new();
        for index in 0..count {
            let member = self.emit_extract(value, index as u32)?;
            let member = self.convert(member, self.module.registry.member(to, index).unwrap_or(to), parts)?;
            members.push(self.own_value(member)?);
        }
        self.emit_construct(to, &members)
    }

    pub(super) fn emit_element(&mut self, element: Type, pointer: Value, index: Operand) -> Result<Value> {
        let element = self.own_type(element)?;
        let index = self.settle(index, || None)?;
        let known = self.pointee(pointer);
        let registry = &self.module.registry;
        let holds = |&ty: &ir::Type| {
            ty.kind() != Kind::Struct && registry.member(ty, 0).is_some_and(|it| self.plain(it) == self.plain(element))
        };
        if let Some(known) = known {
            let array = self.first_members(known.ty).find(holds);
            if let Some(ty) = array {
                return self.step_into(Pointee { ty, ..known }, pointer, index);
            } else if known.is_spaced && self.plain(known.ty) == self.plain(element) {
                return Err(misuse(
                    "this is an element of an array with a stride; index the array itself with the sum",
                ));
            }
        }
        let stored = self.as_stored(element, pointer);
        let address = self.emit_gep(pointer, stored.ty, &[index])?;
        let align = align_at(stored.align, self.module.registry.size_of(stored.ty));
        Ok(self.remember(address, pointer, stored.ty, Pointee { align, is_spaced: false, ..stored }))
    }

    pub(super) fn emit_member(&mut self, aggregate: Type, pointer: Value, index: Operand) -> Result<Value> {
        let mut stored = self.as_stored(self.own_type(aggregate)?, pointer);
        let index = self.settle(index, || None)?;
        let mut pointer = pointer;
        if let Some(inner) = self.wrapped(stored.ty) {
            pointer = self.step_into(stored, pointer, self.module.registry.u32(0).into())?;
            stored.ty = inner;
        }
        self.step_into(stored, pointer, index)
    }

    fn step_into(&mut self, outer: Pointee, pointer: Value, index: ir::Operand) -> Result<Value> {
        let address = self.emit_gep(pointer, outer.ty, &[self.module.registry.u32(0).into(), index])?;
        let registry = &self.module.registry;
        let number = registry.as_bits(index).unwrap_or(0);
        let ty = registry.member(outer.ty, number).unwrap_or(outer.ty);
        let (step, is_spaced) = match outer.ty.kind() {
            Kind::Struct => (registry.offset_of(outer.ty, number), false),
            // Only the struct around a matrix knows where its columns are.
            _ if registry.columns(outer.ty).is_some() => (registry.size_of(ty.scalar()), true),
            _ => (registry.stride_of(outer.ty), registry.stride_of(outer.ty) != registry.size_of(ty)),
        };
        Ok(self.remember(address, pointer, outer.ty, Pointee { ty, align: align_at(outer.align, step), is_spaced }))
    }

    /// Notes what `address` points to, if it comes from a `base`, or through a type, with a layout.
    fn remember(&mut self, address: Value, base: Value, through: ir::Type, pointee: Pointee) -> Value {
        if self.plain(through) != through || self.pointee(base).is_some() {
            self.addresses.pointees.insert(address, pointee);
        }
        address
    }

    fn emit_gep(&mut self, pointer: Value, element: ir::Type, indices: &[ir::Operand]) -> Result<Value> {
        let mut operands = Operands::from_slice(&[self.own_value(pointer)?, element.into()]);
        operands.extend_from_slice(indices);
        let ty = pointer.inner_type();
        self.emit_value(op::G_GEP, ty.space().map_or(ty, |space| ir::Type::pointer(space).like(ty)), &operands)
    }
}
