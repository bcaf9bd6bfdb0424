//! Reads a line by repeating an earlier one.
//!
//! In what a compiler writes, four lines in five differ from an earlier one only in the numbers of their values and
//! labels. Such a line is not parsed: it gives the earlier line's instruction, with other operands.

use std::ops::Range;

use hashbrown::HashTable;
use wide::{u8x16, u32x4};

use super::body::{BodyParser, Local};
use super::keywords::keyword;
use super::scanner::{Scanner, short_number, starts_with_word};
use super::search::{CHUNK, bytes_through, positions};
use crate::base::{Result, span, spread};
use crate::front::llvm::translate::body::Head;
use crate::front::llvm::translate::operation::Value;
use crate::ir::{Operand, Type};

/// Longer lines, and those with more names, are always parsed.
const MOST_CHUNKS: usize = 24;
const MOST_NAMES: usize = 12;
/// With this many lines remembered, all are forgotten.
const MOST_LINES: usize = 3584;
const USUAL_LINES: usize = 224;

/// A line of text, taken apart into the numbers of its names and all the rest.
struct Line {
    /// The text, sixteen bytes at a time. Each `%` and the line break end a chunk early.
    chunks: [u8x16; MOST_CHUNKS],
    chunk_count: usize,
    /// Each number, and how much of the input is left at its `%`.
    names: [(u32, u32); MOST_NAMES],
    name_count: usize,
    hash: u32,
    /// How much of the input is left at the line break.
    left: usize,
}

impl Line {
    #[inline(always)]
    fn read(&mut self, mut rest: &[u8]) -> Option<()> {
        let mut chunk_count = 0;
        let mut name_count = 0;
        let mut sum = u32x4::default();
        let mut add = |chunk: u8x16| {
            *self.chunks.get_mut(chunk_count)? = chunk;
            chunk_count += 1;
            sum = (sum << 5u32) + sum + bytemuck::cast::<u8x16, u32x4>(chunk);
            Some(())
        };
        loop {
            let (bytes, after) = rest.split_first_chunk()?;
            let chunk = u8x16::from_array(*bytes);
            let stops = positions(chunk, *b"%\n");
            if stops == 0 {
                add(chunk)?;
                rest = after;
                continue;
            }
            let stop = stops.trailing_zeros() as usize % CHUNK;
            add(bytes_through(chunk, stop))?;
            self.left = rest.len() - stop;
            if rest[stop] == b'\n' {
                break;
            }
            rest = &rest[stop + 1..];
            if let Some((number, after)) = short_number(rest) {
                *self.names.get_mut(name_count)? = (number, self.left as u32);
                (name_count, rest) = (name_count + 1, after);
            } else if !starts_with_word(rest) {
                // It would look as if a number had been taken out here.
                return None;
            }
        }
        let [low, high]: [u64; 2] = bytemuck::cast(sum);
        let product = u128::from(low ^ 0x9e37_79b9_7f4a_7c15) * u128::from(high ^ 0xc2b2_ae3d_27d4_eb4f);
        self.hash = (((product >> 64) as u64 ^ product as u64) >> 24) as u32;
        (self.chunk_count, self.name_count) = (chunk_count, name_count);
        Some(())
    }

    fn chunks(&self) -> &[u8x16] {
        &self.chunks[..self.chunk_count]
    }

    fn names(&self) -> &[(u32, u32)] {
        &self.names[..self.name_count]
    }
}

/// Where one of a line's names goes.
#[derive(Clone, Copy)]
struct Blank {
    operand: u32,
    /// Void for a label.
    ty: Type,
}

/// A line that gave one instruction. The ranges are of the lists in [`Repeats`].
struct Known {
    hash: u32,
    head: Head,
    chunks: Range<u32>,
    operands: Range<u32>,
    first_blank: u32,
}

/// The lines that have been met, in any function.
pub(super) struct Repeats {
    /// The line being read, if `is_new`.
    line: Line,
    is_new: bool,
    numbers: HashTable<u16>,
    known: Vec<Known>,
    chunks: Vec<u8x16>,
    operands: Vec<Operand>,
    blanks: Vec<Blank>,
}

impl Default for Repeats {
    fn default() -> Repeats {
        let chunks = [u8x16::default(); MOST_CHUNKS];
        let names = [(0, 0); MOST_NAMES];
        Repeats {
            line: Line { chunks, chunk_count: 0, names, name_count: 0, hash: 0, left: 0 },
            is_new: false,
            numbers: HashTable::with_capacity(USUAL_LINES),
            known: Vec::with_capacity(USUAL_LINES),
            chunks: Vec::with_capacity(5 * USUAL_LINES),
            operands: Vec::with_capacity(3 * USUAL_LINES),
            blanks: Vec::with_capacity(2 * USUAL_LINES),
        }
    }
}

/// Whether the token here cannot go on with an instruction of the line before.
#[inline(always)]
fn starts_statement(scanner: &Scanner<'_>) -> bool {
    matches!(scanner.rest(), [b'%' | b'0'..=b'9' | b'}', ..] | [b'b', b'r', b' ', ..])
        || keyword(scanner.peek_word()).is_some()
        || scanner.is_at_label()
}

impl BodyParser<'_, '_> {
    /// Reads the rest of the line, if it repeats a known one.
    #[inline(always)]
    pub fn repeat(&mut self, repeats: &mut Repeats) -> Result<Option<Value>> {
        let mut scanner = self.parser.scanner;
        let line = &mut repeats.line;
        if line.read(scanner.rest()).is_none() {
            return Ok(None);
        }
        let is_same = |known: &Known| repeats.chunks[span(&known.chunks)] == *line.chunks();
        let found = repeats.numbers.find(spread(line.hash), |&n| is_same(&repeats.known[usize::from(n)]));
        let Some(known) = found.map(|&number| &repeats.known[usize::from(number)]) else {
            repeats.is_new = true;
            return Ok(None);
        };
        let end = scanner.at() + scanner.rest().len();
        scanner.advance(scanner.rest().len() - line.left);
        if !starts_statement(&scanner) {
            return Ok(None);
        }
        self.enter_block()?;
        let operands = &mut repeats.operands[span(&known.operands)];
        for (&(number, left), blank) in line.names().iter().zip(&repeats.blanks[known.first_blank as usize..]) {
            operands[blank.operand as usize] = match self.locals.get_numbered(number).copied() {
                // A name for a constant may have made another instruction of the line.
                Some(Local::Value(Value { operand: operand @ Operand::Reg(_), ty })) if ty == blank.ty => operand,
                Some(Local::Block(block) | Local::ExpectedBlock(block)) if blank.ty.is_void() => block.into(),
                None if let Some(operand) = self.use_early(number, blank.ty, end - left as usize) => operand,
                _ => return Ok(None),
            };
        }
        let value = self.builder.repeat(known.head, operands)?;
        if value.is_some() {
            self.parser.scanner = scanner;
        }
        Ok(value)
    }

    /// Remembers the line that has just been parsed from `start` on, if it is new and only its names could matter.
    #[inline(never)]
    pub fn remember(&mut self, repeats: &mut Repeats, mut start: Scanner<'_>, value: Value) -> Option<()> {
        std::mem::take(&mut repeats.is_new).then_some(())?;
        start.advance(start.rest().len() - repeats.line.left);
        (start.at() == self.parser.scanner.at() && starts_statement(&start)).then_some(())?;
        let (head, operands) = self.builder.repeatable(value)?;
        let is_local = |operand: &&Operand| matches!(operand, Operand::Reg(_) | Operand::Block(_));
        let names = repeats.line.names();
        (operands.iter().filter(is_local).count() == names.len()).then_some(())?;

        let mut blanks = [Blank { operand: 0, ty: Type::VOID }; MOST_NAMES];
        for (index, &(number, _)) in names.iter().enumerate() {
            let (local, ty) = match *self.locals.get_numbered(number)? {
                Local::Value(value) | Local::ExpectedValue(value) => (value.operand.as_reg()?.into(), value.ty),
                Local::Block(block) | Local::ExpectedBlock(block) => (Operand::Block(block), Type::VOID),
            };
            let operand = operands.iter().position(|&operand| operand == local)? as u32;
            // Of two names for one value, there is no telling which went where.
            blanks[..index].iter().all(|blank| blank.operand != operand).then_some(())?;
            blanks[index] = Blank { operand, ty };
        }
        let count = names.len();
        repeats.add(head, operands, &blanks[..count]);
        Some(())
    }
}

impl Repeats {
    /// Makes sure that no line is remembered that [`BodyParser::repeat`] has not seen.
    pub fn begin_line(&mut self) {
        self.is_new = false;
    }

    fn add(&mut self, head: Head, operands: &[Operand], blanks: &[Blank]) {
        if self.known.len() == MOST_LINES {
            *self = Repeats::default();
            return;
        }
        fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
            list.extend_from_slice(items);
            (list.len() - items.len()) as u32..list.len() as u32
        }
        let hash = self.line.hash;
        let number = self.known.len() as u16;
        self.known.push(Known {
            hash,
            head,
            chunks: append(&mut self.chunks, self.line.chunks()),
            operands: append(&mut self.operands, operands),
            first_blank: append(&mut self.blanks, blanks).start,
        });
        self.numbers.insert_unique(spread(hash), number, |&number| spread(self.known[usize::from(number)].hash));
    }
}
