//! Copies and fills of a constant size become loads and stores of the members that lie there.
//!
//! Any way of cutting the bytes up is right. Following a type that the memory is known to have lets its variable keep
//! that type, or become a value.

use crate::base::Inst;
use crate::ir::transform::addresses::{Step, gep_steps};
use crate::ir::{Body, Cursor, Flags, Kind, Operand, Registry, Type, align_at};
use crate::tables::op;

/// An array of more accesses than this gets a loop.
const UNROLLED: u64 = 64;

/// A type that would take more accesses than this is ignored.
const MAX_ACCESSES: u64 = 2048;

/// How far back a pointer is followed.
const MAX_STEPS: usize = 16;

enum Piece {
    Value {
        offset: u64,
        ty: Type,
    },
    /// `count` values of `element`, each made of `pieces`.
    Loop {
        offset: u64,
        element: Type,
        count: u64,
        pieces: Vec<Piece>,
    },
}

/// A pointer is `offset` bytes into a `ty`.
#[derive(Clone, Copy)]
struct View {
    ty: Type,
    offset: u64,
    /// It is part of a declared resource, whose gaps hold nothing.
    is_resource: bool,
}

/// Tells whether it changed anything.
pub(super) fn expand(body: &mut Body, registry: &Registry) -> bool {
    let is_candidate = |&inst: &Inst| match body[inst].op {
        op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET => true,
        op::G_STORE => body.operands(inst)[1].as_const().is_some_and(|value| {
            let ty = registry.const_type(value);
            ty.is_aggregate() && registry.size_of(ty) > 8 * UNROLLED && registry.is_null(value)
        }),
        _ => false,
    };
    let candidates: Vec<Inst> = body.all_insts().filter(is_candidate).collect();
    // Backwards, since a loop splits its block.
    for &inst in candidates.iter().rev() {
        let since = body.inst_count();
        if expand_one(body, registry, inst).is_some() {
            body.record_pass(inst, since, "copy by member");
            body.remove(inst);
        }
    }
    !candidates.is_empty()
}

fn expand_one(body: &mut Body, registry: &Registry, inst: Inst) -> Option<()> {
    let opcode = body[inst].op;
    let operands = body.resolved_operands(inst);
    let align = |slot: usize| operands[slot].as_lit().unwrap_or(1).max(1);
    let to = Side { pointer: operands[0], align: align(if opcode == op::G_STORE { 2 } else { 3 }) };
    let (source, bytes) = match opcode {
        op::G_STORE => {
            (Source::Byte(registry.bits(Type::I8, 0).into()), registry.size_of(body.type_of(registry, operands[1])))
        }
        op::G_MEMSET => (Source::Byte(operands[1]), registry.as_bits(operands[2])?),
        _ => (Source::Memory(Side { pointer: operands[1], align: align(4) }), registry.as_bits(operands[2])?),
    };
    let from = if let Source::Memory(from) = source { Some(from) } else { None };
    let views =
        [Some(to), from].map(|side| view(body, registry, side?.pointer).filter(|view| view.covers(registry, bytes)));
    let unit = u64::from(from.map_or(to.align, |from| from.align.min(to.align)));
    let mut cutter = Cutter { registry, unit, skips_gaps: false, budget: MAX_ACCESSES };
    let best = views.iter().flatten().min_by_key(|view| !view.is_resource);
    let pieces = best.and_then(|&view| cutter.typed(view, bytes)).or_else(|| cutter.untyped(bytes))?;
    if opcode == op::G_MEMMOVE && pieces.iter().any(|piece| matches!(piece, Piece::Loop { .. })) {
        return None;
    }
    let flags = body[inst].flags & Flags::VOLATILE;
    Mover { cursor: Cursor::before(body, registry, inst), flags }.pieces(&pieces, to, source, inst);
    Some(())
}

impl View {
    /// Whether it says anything about `bytes` bytes from the pointer on.
    fn covers(self, registry: &Registry, bytes: u64) -> bool {
        let is_bytes =
            self.ty == Type::I8 || self.ty.kind() == Kind::Array && registry.member(self.ty, 0) == Some(Type::I8);
        let size = registry.size_of(self.ty);
        !is_bytes && size != 0 && (self.offset == 0 || self.offset.saturating_add(bytes) <= size)
    }
}

fn view(body: &Body, registry: &Registry, mut pointer: Operand) -> Option<View> {
    let mut offset = 0i64;
    let mut indexed = None;
    let at = |ty, offset: i64, is_resource| Some(View { ty, offset: offset.try_into().ok()?, is_resource });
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
                return indexed.filter(|view| view.offset < registry.size_of(view.ty)).or(whole);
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

struct Cutter<'a> {
    registry: &'a Registry,
    /// The alignment that both sides have.
    unit: u64,
    skips_gaps: bool,
    budget: u64,
}

impl Cutter<'_> {
    fn typed(&mut self, view: View, bytes: u64) -> Option<Vec<Piece>> {
        let size = self.registry.size_of(view.ty);
        let mut pieces = Vec::new();
        let ty = if bytes > size { self.registry.array(view.ty, bytes.div_ceil(size)) } else { view.ty };
        self.skips_gaps = view.is_resource;
        self.cut(ty, -i128::from(view.offset), bytes, &mut pieces)?;
        Some(pieces)
    }

    fn untyped(&mut self, bytes: u64) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        let size = self.unit.min(4);
        (self.skips_gaps, self.budget) = (false, MAX_ACCESSES);
        self.cut(self.registry.array(Type::int(size as u32 * 8), bytes.div_ceil(size)), 0, bytes, &mut pieces)?;
        Some(pieces)
    }

    /// Adds the pieces of a `ty` at `start` that lie in the first `bytes` bytes.
    fn cut(&mut self, ty: Type, start: i128, bytes: u64, pieces: &mut Vec<Piece>) -> Option<()> {
        let registry = self.registry;
        let end = start + i128::from(registry.size_of(ty));
        if end <= start.max(0) || start >= bytes.into() {
            return Some(());
        }
        let mut covered = start;
        if let Some(fields) = registry.struct_type(ty) {
            for (&member, &offset) in fields.members.iter().zip(registry.offsets_of(ty)) {
                let offset = start + i128::from(offset);
                self.gap(covered, offset, bytes, pieces)?;
                self.cut(member, offset, bytes, pieces)?;
                covered = covered.max(offset + i128::from(registry.size_of(member)));
            }
        } else if !registry.is_padding(ty) {
            covered += i128::from(registry.store_size_of(ty));
            let is_plain = !ty.is_aggregate() && (!ty.is_numeric() || matches!(ty.bits(), 8 | 16 | 32 | 64));
            if is_plain && start >= 0 && covered <= bytes.into() {
                self.add(Piece::Value { offset: start as u64, ty }, pieces)?;
            } else if ty.is_aggregate() || is_plain && ty.is_vector() {
                self.elements(ty, start, bytes, pieces)?;
            } else {
                self.raw(start, covered, bytes, pieces)?;
            }
        }
        self.gap(covered, end, bytes, pieces)
    }

    fn elements(&mut self, ty: Type, start: i128, bytes: u64, pieces: &mut Vec<Piece>) -> Option<()> {
        let registry = self.registry;
        let element = registry.member(ty, 0)?;
        let stride = i128::from(registry.stride_of(ty).max(1));
        let size = registry.size_of(element);
        let mut number = (-start).max(0) / stride;
        let count = i128::from(registry.member_count(ty));
        let whole = count.min((i128::from(bytes) - start) / stride);
        while number < count && start + number * stride < bytes.into() {
            let offset = start + number * stride;
            let left = (whole - number).max(0) as u64;
            let budget = self.budget;
            if offset >= 0 && left > 1 && stride == size.into() {
                let mut inner = Vec::new();
                self.cut(element, 0, size, &mut inner)?;
                let cost = budget - self.budget;
                if left.saturating_mul(cost.max(1)) > UNROLLED
                    || inner.iter().any(|piece| matches!(piece, Piece::Loop { .. }))
                {
                    pieces.push(Piece::Loop { offset: offset as u64, element, count: left, pieces: inner });
                    number = whole;
                    continue;
                }
                self.budget = budget - (left * cost).min(budget);
                let copies =
                    (0..left).flat_map(|copy| inner.iter().map(move |piece| (offset as u64 + copy * size, piece)));
                pieces.extend(copies.filter_map(|(base, piece)| match *piece {
                    Piece::Value { offset, ty } => Some(Piece::Value { offset: base + offset, ty }),
                    Piece::Loop { .. } => None,
                }));
                number = whole;
                continue;
            }
            self.budget = self.budget.checked_sub(1)?;
            self.cut(element, offset, bytes, pieces)?;
            self.gap(offset + i128::from(size), offset + stride, bytes, pieces)?;
            number += 1;
        }
        Some(())
    }

    /// Padding is copied too: another member of a union may have data there.
    fn gap(&mut self, start: i128, end: i128, bytes: u64, pieces: &mut Vec<Piece>) -> Option<()> {
        if self.skips_gaps { Some(()) } else { self.raw(start, end, bytes, pieces) }
    }

    fn raw(&mut self, start: i128, end: i128, bytes: u64, pieces: &mut Vec<Piece>) -> Option<()> {
        let [mut offset, end] = [start, end].map(|edge| edge.clamp(0, bytes.into()) as u64);
        while offset < end {
            let size = [4, 2, 1].into_iter().find(|&size| offset.is_multiple_of(size) && size <= end - offset)?;
            self.add(Piece::Value { offset, ty: Type::int(size as u32 * 8) }, pieces)?;
            offset += size;
        }
        Some(())
    }

    fn add(&mut self, piece: Piece, pieces: &mut Vec<Piece>) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        pieces.push(piece);
        Some(())
    }
}

#[derive(Clone, Copy)]
struct Side {
    pointer: Operand,
    align: u32,
}

#[derive(Clone, Copy)]
enum Source {
    Memory(Side),
    Byte(Operand),
}

struct Mover<'a> {
    cursor: Cursor<'a>,
    flags: Flags,
}

impl Mover<'_> {
    /// All loads come before all stores, so that the two sides may overlap. The cursor is before `next`.
    fn pieces(&mut self, pieces: &[Piece], to: Side, source: Source, next: Inst) {
        let mut values = Vec::new();
        for piece in pieces {
            if let &Piece::Value { offset, ty } = piece {
                values.push((offset, self.value(source, offset, ty)));
            }
        }
        for (offset, value) in values {
            let to = self.moved(to, offset);
            let store = self.cursor.store(to.pointer, value, to.align);
            self.cursor.body[store].flags = self.flags;
        }
        for piece in pieces {
            if let &Piece::Loop { offset, element, count, ref pieces } = piece {
                self.repeat(count, next, |mover, index, next| {
                    let to = mover.element(to, offset, element, count, index);
                    let source = match source {
                        Source::Memory(from) => Source::Memory(mover.element(from, offset, element, count, index)),
                        byte => byte,
                    };
                    mover.pieces(pieces, to, source, next);
                });
            }
        }
    }

    fn value(&mut self, source: Source, offset: u64, ty: Type) -> Operand {
        let registry = self.cursor.registry;
        match source {
            Source::Memory(from) => {
                let from = self.moved(from, offset);
                self.cursor.build_with(op::G_LOAD, ty, &[from.pointer, Operand::Lit(from.align)], self.flags)
            }
            Source::Byte(byte) if registry.as_bits(byte) == Some(0) => registry.null(ty).into(),
            Source::Byte(byte) => {
                let int = if ty.is_numeric() { ty.scalar().as_int() } else { registry.size_type() };
                let wide = self.cursor.zext_or_trunc(int, byte);
                let repeated = self.cursor.op_imm(op::G_MUL, wide, 0x0101_0101_0101_0101);
                let lanes = self.cursor.splat(repeated, ty);
                if ty.is_numeric() { self.cursor.bitcast(ty, lanes) } else { lanes }
            }
        }
    }

    fn moved(&mut self, side: Side, offset: u64) -> Side {
        let align = align_at(side.align, offset);
        Side { pointer: self.cursor.offset_by(side.pointer, offset as i64), align }
    }

    fn element(&mut self, side: Side, offset: u64, element: Type, count: u64, index: Operand) -> Side {
        let first = self.moved(side, offset);
        let registry = self.cursor.registry;
        let operands = [first.pointer, registry.array(element, count).into(), self.cursor.u32(0), index];
        let align = align_at(first.align, registry.size_of(element));
        Side { pointer: self.cursor.build(op::G_GEP, self.cursor.type_of(first.pointer), &operands), align }
    }

    /// A loop before `next` that runs `count` times, at least once.
    fn repeat(&mut self, count: u64, next: Inst, fill: impl FnOnce(&mut Self, Operand, Inst)) {
        let cursor = &mut self.cursor;
        let ty = if count <= i32::MAX as u64 { Type::I32 } else { Type::I64 };
        let before = cursor.block();
        let header = cursor.body.create_block();
        let after = cursor.body.split_block(before, next);
        cursor.body.insert_block_after(header, before);
        cursor.move_to(before, None);
        cursor.insert(op::G_BR, Type::VOID, &[header.into()]);
        cursor.move_to(header, None);
        let index = cursor.insert(op::G_PHI, ty, &[]);
        let following = cursor.insert(op::G_ADD, ty, &[index.into(), cursor.int(ty, 1)]);
        let is_last = cursor.op_imm(op::G_ICMP_EQ, following.into(), count as i64);
        cursor.insert(op::G_BRCOND, Type::VOID, &[is_last, after.into(), header.into()]);
        cursor.body.set_operands(index, &[cursor.int(ty, 0), before.into(), following.into(), header.into()]);
        cursor.move_to(header, Some(following));
        fill(self, index.into(), following);
        self.cursor.move_to(after, Some(next));
    }
}
