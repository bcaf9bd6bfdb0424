//! `G_MEMCPY`, `G_MEMMOVE` and `G_MEMSET` of a constant size as loads and stores. The caller chooses the pieces.
//!
//! ```text
//! G_MEMCPY %to, %from, 6    =>    %a = G_LOAD i32 %from;  %b = G_LOAD i16 %from + 4
//!                                 G_STORE %to, %a;        G_STORE %to + 4, %b
//! ```

use smallvec::SmallVec;

use crate::base::Inst;
use crate::ir::{Body, Cursor, Flags, Operand, Space, Type, align_at};
use crate::tables::op;

/// A value that is moved as a whole, or an array that a loop moves.
#[derive(Clone)]
pub(crate) struct Piece {
    pub offset: u64,
    /// For a loop, the type of one element.
    pub ty: Type,
    /// For a loop, its trip count and the pieces of one element.
    pub repeat: Option<(u64, Vec<Piece>)>,
}

/// An operand of a transfer, with the alignment that it has if it is a pointer.
#[derive(Clone, Copy)]
pub(crate) struct Aligned {
    pub value: Operand,
    pub align: u32,
}

/// What the three instructions share.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub to: Aligned,
    /// A pointer, or the byte to fill with.
    pub from: Aligned,
    pub flags: Flags,
}

impl Transfer {
    pub(crate) fn of(body: &Body, inst: Inst) -> Transfer {
        let operands = body.resolved_operands(inst);
        // A fill has only one alignment.
        let align = |slot: usize| operands.get(slot).unwrap_or(&operands[3]).as_lit().unwrap_or(1).max(1);
        let [to, from] = [0, 1].map(|slot| Aligned { value: operands[slot], align: align(slot + 3) });
        Transfer { to, from, flags: body[inst].flags & Flags::VOLATILE }
    }

    /// The most bytes that an access moves where no type says otherwise. More than 4 would ask more of a device.
    pub(crate) fn unit(self) -> u32 {
        self.to.align.min(self.from.align).min(4)
    }

    /// Inserts the accesses before `next`, where the cursor is. Outside loops all loads come before all stores, so the
    /// two sides may overlap.
    pub(crate) fn emit(self, cursor: &mut Cursor, pieces: &[Piece], next: Inst) {
        let singles = || pieces.iter().filter(|piece| piece.repeat.is_none());
        let values: SmallVec<[Operand; 8]> = singles().map(|piece| self.read(cursor, piece)).collect();
        for (piece, value) in singles().zip(values) {
            let to = self.to.moved(cursor, piece.offset);
            cursor.build_with(op::G_STORE, Type::VOID, &[to.value, value, Operand::Lit(to.align)], self.flags);
        }
        for piece in pieces {
            let Some((count, ref inner)) = piece.repeat else { continue };
            counted_loop(cursor, count, next, |cursor, index, next| {
                let [to, from] = [self.to, self.from].map(|side| side.element(cursor, piece, count, index));
                Transfer { to, from, ..self }.emit(cursor, inner, next);
            });
        }
    }

    fn read(self, cursor: &mut Cursor, piece: &Piece) -> Operand {
        if !cursor.type_of(self.from.value).is_pointer() {
            return repeated_byte(cursor, self.from.value, piece.ty);
        }
        let from = self.from.moved(cursor, piece.offset);
        cursor.build_with(op::G_LOAD, piece.ty, &[from.value, Operand::Lit(from.align)], self.flags)
    }
}

impl Aligned {
    fn moved(self, cursor: &mut Cursor, offset: u64) -> Aligned {
        Aligned { value: cursor.offset_by(self.value, offset as i64), align: align_at(self.align, offset) }
    }

    fn element(self, cursor: &mut Cursor, array: &Piece, count: u64, index: Operand) -> Aligned {
        let ty = cursor.type_of(self.value);
        if !ty.is_pointer() {
            return self;
        }
        let first = self.moved(cursor, array.offset);
        let operands = [first.value, cursor.registry.array(array.ty, count).into(), cursor.u32(0), index];
        let align = align_at(first.align, cursor.registry.size_of(array.ty));
        Aligned { value: cursor.build(op::G_GEP, ty, &operands), align }
    }
}

/// The `ty` that has `byte` in each of its bytes.
pub(crate) fn repeated_byte(cursor: &mut Cursor, byte: Operand, ty: Type) -> Operand {
    if cursor.registry.as_bits(byte) == Some(0) {
        return cursor.registry.null(ty).into();
    }
    let int = if ty.is_numeric() { ty.scalar().as_int() } else { cursor.registry.size_type() };
    let wide = cursor.zext_or_trunc(int, byte);
    let repeated = if int == Type::I8 { wide } else { cursor.op_imm(op::G_MUL, wide, 0x0101_0101_0101_0101) };
    let lanes = cursor.splat(repeated, ty);
    if ty.is_numeric() { cursor.bitcast(ty, lanes) } else { lanes }
}

/// A loop before `next` that runs `count` times, at least once.
fn counted_loop(cursor: &mut Cursor, count: u64, next: Inst, fill: impl FnOnce(&mut Cursor, Operand, Inst)) {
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
    fill(cursor, index.into(), following);
    cursor.move_to(after, Some(next));
}

/// A pointer of type `pointer` to a new variable, into which the `ty` at `source` is copied at the cursor.
pub(crate) fn local_copy(cursor: &mut Cursor, ty: Type, source: Aligned, pointer: Type) -> Operand {
    let registry = cursor.registry;
    let align = Operand::Lit(registry.align_of(ty) as u32);
    let copy = cursor.body.create(op::G_ALLOCA, Type::pointer(Space::Function), &[ty.into(), align], cursor.loc);
    cursor.body.prepend(copy);
    let bytes = registry.bits(registry.size_type(), registry.size_of(ty)).into();
    cursor.insert(op::G_MEMCPY, Type::VOID, &[copy.into(), source.value, bytes, align, Operand::Lit(source.align)]);
    cursor.cast_pointer(pointer, copy.into())
}
