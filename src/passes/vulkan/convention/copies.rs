//! Copies and fills of a constant size become loads and stores of the members that lie there.
//!
//! Any way of cutting the bytes up is right. Following a type that the memory is known to have lets its variable keep
//! that type, or become a value.
//!
//! ```text
//! %v = G_ALLOCA {f32, i32}          %a = G_LOAD f32 %p
//! G_MEMCPY %v, %p, 8          =>    %b = G_LOAD i32 %p + 4
//! %x = G_LOAD i32 %v + 4            %x is %b
//! ```

use super::variables::promote;
use crate::base::{Inst, Result};
use crate::ir::transform::addresses::{Step, gep_steps};
use crate::ir::transform::transfer::{Piece, Transfer};
use crate::ir::{Body, Cursor, Kind, Module, Operand, Registry, Settings, Type};
use crate::tables::op;

/// An array of more accesses than this gets a loop.
const UNROLLED: u64 = 64;

/// A type that would take more accesses than this is ignored.
const MAX_ACCESSES: u64 = 2048;

/// How far back a pointer is followed.
const MAX_STEPS: usize = 16;

/// A pointer is `offset` bytes into a `ty`.
#[derive(Clone, Copy)]
struct Pointee {
    ty: Type,
    offset: u64,
    /// It is part of a declared resource, whose gaps hold nothing.
    is_resource: bool,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let registry = cx.registry;
        let is_candidate = |&inst: &Inst| match body[inst].op {
            op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET => true,
            op::G_STORE => body.operands(inst)[1].as_const().is_some_and(|value| {
                let ty = registry.const_type(value);
                ty.is_aggregate() && registry.size_of(ty) > 8 * UNROLLED && registry.is_null(value)
            }),
            _ => false,
        };
        let may_copy = |opcode| matches!(opcode, op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET | op::G_STORE);
        if !body.find_where(may_copy).any(|inst| is_candidate(&inst)) {
            return Ok(());
        }
        let candidates: Vec<Inst> = body.all_insts().filter(is_candidate).collect();
        // Backwards, since a loop splits its block.
        candidates.iter().rev().for_each(|&inst| _ = expand(body, registry, inst));
        promote(body, registry);
        Ok(())
    })
}

fn expand(body: &mut Body, registry: &Registry, inst: Inst) -> Option<()> {
    if let (op::G_STORE, &[to, zeros, align]) = (body[inst].op, body.operands(inst)) {
        let bytes = registry.bits(Type::I64, registry.size_of(body.type_of(registry, zeros)));
        body.mutate(inst, op::G_MEMSET, &[to, registry.null(Type::I8).into(), bytes.into(), align]);
    }
    let bytes = registry.as_bits(body.operand(inst, 2))?;
    let transfer = Transfer::of(body, inst);
    let known = [transfer.to, transfer.from].map(|side| pointee(body, registry, side.value));
    let best = known.into_iter().flatten().filter(|it| it.covers(registry, bytes)).min_by_key(|it| !it.is_resource);
    let words = Pointee { ty: Type::int(transfer.unit() * 8), offset: 0, is_resource: false };
    let pieces = best.into_iter().chain([words]).find_map(|pointee| pointee.pieces(registry, bytes))?;
    if body[inst].op == op::G_MEMMOVE && pieces.iter().any(|piece| piece.repeat.is_some()) {
        return None;
    }
    let since = body.inst_count();
    transfer.emit(&mut Cursor::before(body, registry, inst), &pieces, inst);
    body.record_pass(inst, since, "copy by member");
    body.remove(inst);
    Some(())
}

impl Pointee {
    /// Whether it says anything about `bytes` bytes from the pointer on.
    fn covers(self, registry: &Registry, bytes: u64) -> bool {
        let is_bytes =
            self.ty == Type::I8 || self.ty.kind() == Kind::Array && registry.member(self.ty, 0) == Some(Type::I8);
        let size = registry.size_of(self.ty);
        !is_bytes && size != 0 && (self.offset == 0 || self.offset.saturating_add(bytes) <= size)
    }

    fn pieces(self, registry: &Registry, bytes: u64) -> Option<Vec<Piece>> {
        let size = registry.size_of(self.ty);
        let ty = if bytes > size { registry.array(self.ty, bytes.div_ceil(size)) } else { self.ty };
        let skips_gaps = self.is_resource;
        let mut splitter = Splitter { registry, bytes: bytes.into(), skips_gaps, budget: MAX_ACCESSES, pieces: vec![] };
        splitter.split(ty, -i128::from(self.offset))?;
        Some(splitter.pieces)
    }
}

fn pointee(body: &Body, registry: &Registry, mut pointer: Operand) -> Option<Pointee> {
    let mut offset = 0i64;
    let mut indexed = None;
    let at = |ty, offset: i64, is_resource| Some(Pointee { ty, offset: offset.try_into().ok()?, is_resource });
    for _ in 0..MAX_STEPS {
        let Some(inst) = pointer.as_reg() else {
            return indexed.or_else(|| at(registry.globals[registry.as_global(pointer)?].ty, offset, false));
        };
        match (body[inst].op, body.operands(inst)) {
            (op::G_ALLOCA, &[Operand::Type(ty), ..]) => return indexed.or(at(ty, offset, false)),
            (op::G_RESOURCE_POINTER, &[handle, index]) => {
                let contents = registry.buffer_contents(body.type_of(registry, handle))?;
                let part =
                    registry.member(contents, registry.as_bits(index).unwrap_or(0)).filter(|_| contents.is_aggregate());
                let whole = at(part.unwrap_or(contents), offset, indexed.is_none());
                return indexed.filter(|it| it.offset < registry.size_of(it.ty)).or(whole);
            }
            (op::G_RESOURCE_BASE, &[handle]) => {
                return indexed.or(at(registry.buffer_contents(body.type_of(registry, handle))?, offset, true));
            }
            (op::G_GEP, [_, Operand::Type(element), indices @ ..]) => {
                let steps: Vec<Step> = gep_steps(registry, *element, indices).collect();
                for step in steps.into_iter().rev() {
                    match step {
                        Step::Fixed(bytes) => offset = offset.wrapping_add(bytes),
                        Step::Indexed { element, .. } => indexed = indexed.or(at(element, offset, false)),
                    }
                }
            }
            (op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_COPY, _) => {}
            _ => break,
        }
        pointer = body.operand(inst, 0);
    }
    indexed
}

/// Collects the pieces that lie in the first `bytes` bytes. It gives `None` once the budget is spent.
struct Splitter<'a> {
    registry: &'a Registry,
    bytes: i128,
    skips_gaps: bool,
    budget: u64,
    pieces: Vec<Piece>,
}

impl Splitter<'_> {
    /// Adds those of a `ty` at `start`.
    fn split(&mut self, ty: Type, start: i128) -> Option<()> {
        let registry = self.registry;
        let end = start + i128::from(registry.size_of(ty));
        if end <= start.max(0) || start >= self.bytes {
            return Some(());
        }
        let mut covered = start;
        if let Some(fields) = registry.struct_type(ty) {
            for (&member, &offset) in fields.members.iter().zip(registry.offsets_of(ty)) {
                let offset = start + i128::from(offset);
                self.gap(covered, offset)?;
                self.split(member, offset)?;
                covered = covered.max(offset + i128::from(registry.size_of(member)));
            }
        } else if !registry.is_padding(ty) {
            covered += i128::from(registry.store_size_of(ty));
            let is_plain = !ty.is_aggregate() && (!ty.is_numeric() || matches!(ty.bits(), 8 | 16 | 32 | 64));
            if is_plain && start >= 0 && covered <= self.bytes {
                self.add(start as u64, ty)?;
            } else if ty.is_aggregate() || is_plain && ty.is_vector() {
                self.elements(ty, start)?;
            } else {
                self.integers(start, covered)?;
            }
        }
        self.gap(covered, end)
    }

    fn elements(&mut self, ty: Type, start: i128) -> Option<()> {
        let element = self.registry.member(ty, 0)?;
        let stride = i128::from(self.registry.stride_of(ty).max(1));
        let size = i128::from(self.registry.size_of(element));
        let end = self.bytes.min(start + stride * i128::from(self.registry.member_count(ty)));
        let mut offset = start + (-start).max(0) / stride * stride;
        while offset < end {
            let whole = (end - offset) / stride;
            if offset >= 0 && whole > 1 && stride == size {
                self.whole_elements(element, offset as u64, whole as u64)?;
                offset += whole * stride;
            } else {
                self.budget = self.budget.checked_sub(1)?;
                self.split(element, offset)?;
                self.gap(offset + size, offset + stride)?;
                offset += stride;
            }
        }
        Some(())
    }

    fn whole_elements(&mut self, ty: Type, offset: u64, count: u64) -> Option<()> {
        let size = self.registry.size_of(ty);
        let mut one = Splitter { bytes: size.into(), pieces: Vec::new(), ..*self };
        one.split(ty, 0)?;
        let cost = count.saturating_mul((self.budget - one.budget).max(1));
        if cost > UNROLLED || one.pieces.iter().any(|piece| piece.repeat.is_some()) {
            self.budget = one.budget;
            self.pieces.push(Piece { offset, ty, repeat: Some((count, one.pieces)) });
            return Some(());
        }
        let mut starts = (0..count).map(|index| offset + index * size);
        starts.try_for_each(|start| one.pieces.iter().try_for_each(|piece| self.add(start + piece.offset, piece.ty)))
    }

    /// Padding is copied too: another member of a union may have data there.
    fn gap(&mut self, start: i128, end: i128) -> Option<()> {
        if self.skips_gaps { Some(()) } else { self.integers(start, end) }
    }

    fn integers(&mut self, start: i128, end: i128) -> Option<()> {
        let [mut offset, end] = [start, end].map(|edge| edge.clamp(0, self.bytes) as u64);
        while offset < end {
            let size = [4, 2, 1].into_iter().find(|&size| offset.is_multiple_of(size) && size <= end - offset)?;
            self.add(offset, Type::int(size as u32 * 8))?;
            offset += size;
        }
        Some(())
    }

    fn add(&mut self, offset: u64, ty: Type) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        self.pieces.push(Piece { offset, ty, repeat: None });
        Some(())
    }
}
