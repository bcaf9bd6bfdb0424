//! Values as strings of bits: casts, shifts by a constant, and what memory holds of an odd type.

use super::parts::Editor;
use super::types::Action;
use crate::ir::{Operand, Operands, Type};
use crate::tables::{Opcode, op};

/// Some bits of a string: the low `bits` of a legal integer, whose other bits are zero.
#[derive(Clone, Copy)]
struct Field {
    value: Operand,
    bits: u32,
}

/// A string of bits, read from the least significant on. Past its end come zeros.
#[derive(Default)]
pub struct Bits {
    fields: Vec<Field>,
    next: usize,
    /// How much of the next field has been read.
    taken: u32,
}

impl Bits {
    /// Adds all of `value`, which is a legal integer of `bits` bits.
    pub fn push(&mut self, value: Operand, bits: u32) {
        self.fields.push(Field { value, bits });
    }

    /// The next run of at most `most` bits within one field: the field, where the run starts, and its length.
    fn advance(&mut self, most: u32) -> Option<(Field, u32, u32)> {
        let field = *self.fields.get(self.next).filter(|_| most > 0)?;
        let start = self.taken;
        let length = most.min(field.bits - start);
        self.taken += length;
        if self.taken == field.bits {
            (self.next, self.taken) = (self.next + 1, 0);
        }
        Some((field, start, length))
    }

    fn skip(&mut self, mut count: u32) {
        while let Some((.., length)) = self.advance(count) {
            count -= length;
        }
    }
}

impl Editor<'_, '_> {
    /// The bits of a number, a pointer or a vector of either.
    pub fn bits_of(&mut self, value: Operand) -> Bits {
        let mut bits = Bits::default();
        self.append(&mut bits, value, self.registry.scalar_bits(self.type_of(value)));
        bits
    }

    /// Adds the low `width` bits of each lane of `value`, whose other bits are zero.
    fn append(&mut self, bits: &mut Bits, value: Operand, width: u32) {
        let ty = self.type_of(value);
        match self.types.action(ty) {
            _ if width == 0 => {}
            Action::Legal if self.is_pair_of_words(ty) => {
                for lane in self.lanes(value) {
                    let scalar = self.scalar(lane);
                    let words = self.build(op::G_BITCAST, Type::I32.vector(2), &[scalar]);
                    self.append(bits, words, 32);
                }
            }
            Action::Legal if self.is_half_of_word(ty) => {
                for lane in self.lanes(value) {
                    let halves = [self.scalar(lane), self.registry.null(ty.scalar()).into()];
                    let halves = self.build(op::G_CONSTRUCT, ty.vector(2), &halves);
                    bits.push(self.bitcast(Type::I32, halves), width);
                }
            }
            Action::Legal => {
                for lane in self.lanes(value) {
                    let cast = if ty.is_pointer() { op::G_PTRTOINT } else { op::G_BITCAST };
                    let scalar = self.scalar(lane);
                    let integer = Type::int(self.registry.scalar_bits(ty));
                    bits.push(self.build(cast, integer, &[scalar]), width);
                }
            }
            Action::Narrow(half) => {
                self.append(bits, self.part(value, 0), width.min(half.bits()));
                self.append(bits, self.part(value, 1), width.saturating_sub(half.bits()));
            }
            _ => self.parts(value).into_iter().for_each(|part| self.append(bits, part, width)),
        }
    }

    /// The number, pointer or vector that the next bits make.
    pub fn read(&mut self, bits: &mut Bits, ty: Type) -> Operand {
        if ty.is_vector() {
            let lanes: Operands = (0..ty.lanes()).map(|_| self.read(bits, ty.scalar())).collect();
            return self.build(op::G_CONSTRUCT, ty, &lanes);
        }
        self.read_low(bits, ty, self.registry.scalar_bits(ty))
    }

    /// The scalar whose low `width` bits are the next ones, and whose others are zero.
    fn read_low(&mut self, bits: &mut Bits, ty: Type, width: u32) -> Operand {
        match self.types.action(ty) {
            Action::Widen(wide) => {
                let part = self.read_low(bits, wide, width);
                self.whole(ty, &[part])
            }
            Action::Narrow(half) => {
                let low = self.read_low(bits, half, width.min(half.bits()));
                let high = self.read_low(bits, half, width.saturating_sub(half.bits()));
                self.whole(ty, &[low, high])
            }
            _ if self.is_pair_of_words(ty) => {
                let words = self.read(bits, Type::I32.vector(2));
                self.build(op::G_BITCAST, ty, &[words])
            }
            _ if self.is_half_of_word(ty) => {
                let word = self.read_word(bits, Type::I32, width);
                let halves = self.bitcast(ty.vector(2), word);
                self.extract(halves, 0)
            }
            _ => {
                let integer = self.read_word(bits, Type::int(self.registry.scalar_bits(ty)), width);
                self.build(if ty.is_pointer() { op::G_INTTOPTR } else { op::G_BITCAST }, ty, &[integer])
            }
        }
    }

    /// Whether `ty` holds doubles, on a device that has no integer for their bits.
    fn is_pair_of_words(&self, ty: Type) -> bool {
        ty.scalar() == Type::F64 && !self.types.is_legal(Type::I64)
    }

    /// Likewise of halves.
    fn is_half_of_word(&self, ty: Type) -> bool {
        ty.is_float() && ty.bits() == 16 && !self.types.is_legal(Type::I16)
    }

    fn read_word(&mut self, bits: &mut Bits, ty: Type, width: u32) -> Operand {
        let mut word = self.int(ty, 0);
        let mut filled = 0;
        while let Some((field, start, length)) = bits.advance(width - filled) {
            let run = self.op_imm(op::G_LSHR, field.value, start.into());
            let mut run = self.zext_or_trunc(ty, run);
            if start + length < field.bits && filled + length < ty.bits() {
                run = self.low_bits(run, length);
            }
            let run = self.op_imm(op::G_SHL, run, filled.into());
            word = self.op(op::G_OR, &[word, run]);
            filled += length;
        }
        word
    }

    /// A shift of a narrowed integer, if its distance is known. It moves words, where the rule would select them.
    pub fn shift_by_constant(&mut self, opcode: Opcode, value: Operand, mut distance: Operand) -> Option<Operand> {
        // If the upper parts of the distance are not zero, the result is poison.
        while self.action_of(distance) != Action::Legal {
            distance = self.part(distance, 0);
        }
        let ty = self.type_of(value);
        let distance = self.registry.as_bits(distance)?.min(ty.bits().into()) as u32;
        let mut bits = Bits::default();
        let word = self.types.widest();
        if opcode == op::G_SHL {
            bits.push(self.int(Type::int(word), 0), word);
            bits.fields = bits.fields.repeat(distance.div_ceil(word) as usize);
            bits.skip(distance.next_multiple_of(word) - distance);
        }
        self.append(&mut bits, value, ty.bits());
        if opcode == op::G_ASHR {
            let sign = self.op_imm(op::G_ASHR, bits.fields.last()?.value, (word - 1).into());
            (0..distance.div_ceil(word)).for_each(|_| bits.push(sign, word));
        }
        if opcode != op::G_SHL {
            bits.skip(distance);
        }
        Some(self.read(&mut bits, ty))
    }

    /// `G_TRUNC`, `G_ZEXT` or `G_SEXT` from or to an integer that is widened or narrowed.
    pub fn resize_integer(&mut self, opcode: Opcode, ty: Type, value: Operand) -> Operand {
        let resize = |editor: &mut Self, ty, value| match opcode {
            op::G_SEXT => editor.sext_or_trunc(ty, value),
            _ => editor.zext_or_trunc(ty, value),
        };
        match (self.action_of(value), self.types.action(ty)) {
            (Action::Widen(wide), _) => {
                let mut held = self.part(value, 0);
                if opcode == op::G_SEXT {
                    let extra = (wide.bits() - self.type_of(value).bits()).into();
                    held = self.op_imm(op::G_SHL, held, extra);
                    held = self.op_imm(op::G_ASHR, held, extra);
                }
                resize(self, ty, held)
            }
            (_, Action::Widen(wide)) => {
                let held = resize(self, wide, value);
                if opcode == op::G_ZEXT { self.whole(ty, &[held]) } else { self.cleared(ty, held) }
            }
            (_, Action::Narrow(half)) if opcode != op::G_TRUNC => {
                let low = resize(self, half, value);
                let high = match opcode {
                    op::G_SEXT => self.op_imm(op::G_ASHR, low, (half.bits() - 1).into()),
                    _ => self.int(half, 0),
                };
                self.whole(ty, &[low, high])
            }
            _ => resize(self, ty, self.part(value, 0)),
        }
    }
}
