//! The blocks, abbreviations and records of LLVM's bitstream container.
//!
//! Only the codes come from `llvm-bitcode`. Its own reader allocates whatever length a record claims, cannot leave a
//! block for later or hand one to another thread, and takes longer than parsing the same module as text.

use llvm_bitcode::schema::blocks::BlockId;
use smallvec::SmallVec;

use super::bits::{Bits, Number};
use crate::base::{Error, Result, limits};
use crate::front::llvm::malformed;

/// A block that has been found but not entered.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub id: u64,
    abbreviation_width: u8,
    bytes: &'a [u8],
    /// The offset of `bytes` in the input.
    pub at: usize,
}

impl<'a> Block<'a> {
    /// The stream after the magic number, which reads like a block with no end marker.
    pub fn top_level(bytes: &'a [u8], at: usize) -> Self {
        Block { id: u64::MAX, abbreviation_width: 2, bytes, at }
    }

    pub fn byte_count(self) -> usize {
        self.bytes.len()
    }

    pub fn kind(self) -> Option<BlockId> {
        u8::try_from(self.id).ok()?.try_into().ok()
    }

    pub fn enter<'s>(self, shared: &'s SharedAbbreviations) -> BlockReader<'a, 's> {
        BlockReader {
            bits: Bits::new(self.bytes),
            abbreviation_width: self.abbreviation_width,
            end: self.at + self.bytes.len(),
            shared: if self.at > shared.at { shared.of(self.id) } else { &[] },
            own: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Number(Number),
    Char6,
    /// A count, then that many values in the encoding that follows.
    Array,
    Blob,
}

struct Abbreviation {
    /// Of the code, and then of the fields.
    encodings: SmallVec<[Encoding; 8]>,
    /// How many fields come first that are plain numbers.
    numbers: usize,
}

/// The abbreviations that a block-info block gives to every later block of a kind.
#[derive(Default)]
pub(super) struct SharedAbbreviations {
    /// Indexed by block id. LLVM IR uses none past 31.
    by_block: [Vec<Abbreviation>; 32],
    /// The offset of the block-info block. Zig writes the module's metadata before it.
    at: usize,
}

impl SharedAbbreviations {
    pub fn read(block: Block<'_>) -> Result<Self> {
        const SET_BLOCK_ID: u64 = 1;
        let none = Self::default();
        let mut shared = Self { at: block.at, ..Self::default() };
        let mut reader = block.enter(&none);
        let mut record = Record::default();
        let mut subject = None;
        loop {
            let entry = reader.next(&mut record)?;
            if let Some(list) = subject.and_then(|id| shared.by_block.get_mut(id)) {
                Vec::append(list, &mut reader.own);
            }
            match entry {
                Entry::End => return Ok(shared),
                Entry::Record if record.code == SET_BLOCK_ID => subject = Some(record.index(0)?),
                _ => {}
            }
        }
    }

    fn of(&self, block_id: u64) -> &[Abbreviation] {
        usize::try_from(block_id).ok().and_then(|id| self.by_block.get(id)).map_or(&[], Vec::as_slice)
    }
}

/// One record. It is reused from one to the next, so reading allocates nothing.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub code: u64,
    /// The first `length` are the fields. It never shrinks, so that they can be written in place.
    buffer: Vec<u64>,
    length: usize,
    pub blob: &'a [u8],
    /// The offset in the input.
    pub at: usize,
}

impl Clone for Record<'_> {
    fn clone(&self) -> Self {
        Record { buffer: self.fields().to_vec(), ..*self }
    }
}

impl Record<'_> {
    #[inline(always)]
    pub fn fields(&self) -> &[u64] {
        &self.buffer[..self.length]
    }

    /// Adds `count` fields, for the caller to fill.
    #[inline(always)]
    fn grow(&mut self, count: usize) -> &mut [u64] {
        const USUAL_FIELDS: usize = 32;
        let start = self.length;
        self.length += count;
        if self.length > self.buffer.len() {
            self.buffer.resize(self.length + USUAL_FIELDS, 0);
        }
        &mut self.buffer[start..self.length]
    }

    /// The code, as one of the codes `K` of its block.
    #[inline]
    pub fn kind<K: TryFrom<u8>>(&self) -> Option<K> {
        u8::try_from(self.code).ok()?.try_into().ok()
    }

    /// A field that must be there.
    #[inline]
    pub fn field(&self, position: usize) -> Result<u64> {
        self.fields().get(position).copied().ok_or_else(|| damaged(self.at, "a record is too short"))
    }

    /// A field that older versions leave out, when it counts as zero.
    #[inline]
    pub fn optional(&self, position: usize) -> u64 {
        self.fields().get(position).copied().unwrap_or(0)
    }

    /// A field that indexes a table.
    #[inline]
    pub fn index(&self, position: usize) -> Result<usize> {
        Ok(usize::try_from(self.field(position)?).unwrap_or(usize::MAX))
    }

    /// The fields from `position` on.
    #[inline]
    pub fn rest(&self, position: usize) -> &[u64] {
        self.fields().get(position..).unwrap_or_default()
    }

    /// The fields from `position` on, as the bytes of a string.
    pub fn text(&self, position: usize) -> Vec<u8> {
        text(self.rest(position))
    }
}

/// Fields that hold a byte each.
pub(super) fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// Decodes an alignment: one more than its logarithm, or 0 for none.
#[inline]
pub(super) fn alignment(field: u64, at: usize) -> Result<Option<u64>> {
    match field {
        0 => Ok(None),
        1..=64 => Ok(Some(1 << (field - 1))),
        _ => Err(damaged(at, "an alignment is too large")),
    }
}

/// Decodes a field whose lowest bit is its sign.
pub(super) fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 0 => (field >> 1) as i64,
        _ => -((field >> 1) as i64),
    }
}

pub(super) enum Entry<'a> {
    Record,
    Block(Block<'a>),
    End,
}

// The ids that entries start with. Higher ones are of abbreviations.
const END: u64 = 0;
const BLOCK: u64 = 1;
const ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;

/// A position inside a block.
pub(super) struct BlockReader<'a, 's> {
    bits: Bits<'a>,
    abbreviation_width: u8,
    end: usize,
    shared: &'s [Abbreviation],
    own: Vec<Abbreviation>,
}

impl<'a> BlockReader<'a, '_> {
    fn at(&self) -> usize {
        self.end - self.bytes_left()
    }

    pub fn bytes_left(&self) -> usize {
        self.bits.rest().len()
    }

    /// Reads the next entry. A record goes into `record`; a block is stepped over.
    #[inline]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        let entry = loop {
            break match self.id_and_record(record) {
                Some(END) => Some(Entry::End),
                Some(BLOCK) => self.block().map(Entry::Block),
                Some(ABBREVIATION) if self.abbreviation().is_some() => continue,
                Some(ABBREVIATION) | None => None,
                Some(_) => Some(Entry::Record),
            };
        };
        entry.ok_or_else(|| damaged(record.at, "the bitstream is cut short or has a bad record"))
    }

    /// Reads the next record, passing over blocks. Returns whether there was one.
    pub fn next_record(&mut self, record: &mut Record<'a>) -> Result<bool> {
        loop {
            match self.next(record)? {
                Entry::Record => return Ok(true),
                Entry::End => return Ok(false),
                Entry::Block(_) => {}
            }
        }
    }

    /// Reads the id that starts an entry, and if that is a record's, the record.
    #[inline(never)]
    fn id_and_record(&mut self, record: &mut Record<'a>) -> Option<u64> {
        record.at = self.at();
        record.length = 0;
        let mut bits = self.bits;
        let id = bits.fixed(self.abbreviation_width);
        if id == UNABBREVIATED {
            bits.plain_numbers(
                #[inline(always)]
                |plain| {
                    record.code = plain.number()?;
                    let count = plain.number()?;
                    (count <= plain.most_left()?).then_some(())?;
                    for field in record.grow(count as usize) {
                        *field = plain.number()?;
                    }
                    Some(())
                },
            )?;
        } else if let Some(index) = id.checked_sub(UNABBREVIATED + 1) {
            let index = usize::try_from(index).ok()?;
            let abbreviation = self.shared.get(index).or_else(|| self.own.get(index - self.shared.len()))?;
            abbreviated(&mut bits, abbreviation, record)?;
        }
        self.bits = bits;
        bits.left().and(Some(id))
    }

    #[inline(never)]
    fn abbreviation(&mut self) -> Option<()> {
        abbreviation(&mut self.bits).map(|abbreviation| self.own.push(abbreviation))
    }

    #[inline(never)]
    fn block(&mut self) -> Option<Block<'a>> {
        let id = self.bits.variable(8)?;
        let abbreviation_width = self.bits.variable(4).filter(|width| (2..=32).contains(width))? as u8;
        self.bits.align();
        let words = self.bits.fixed(32);
        let at = self.at();
        Some(Block { id, abbreviation_width, bytes: self.bits.blob(words * 4)?, at })
    }
}

fn abbreviation(bits: &mut Bits<'_>) -> Option<Abbreviation> {
    let count = bits.variable(5).filter(|&count| count <= limits::BITCODE_ABBREVIATION_FIELDS)?;
    let mut encoding = || {
        if bits.fixed(1) == 1 {
            return bits.variable(8).map(Number::literal).map(Encoding::Number);
        }
        Some(match bits.fixed(3) {
            kind @ (1 | 2) => Encoding::Number(match (kind, bits.variable(5)?) {
                (_, 0) => Number::literal(0),
                (1, width @ 1..=32) => Number::fixed(width as u8),
                (_, width @ 2..=32) => Number::variable(width as u8),
                _ => return None,
            }),
            3 => Encoding::Array,
            4 => Encoding::Char6,
            5 => Encoding::Blob,
            _ => return None,
        })
    };
    let encodings: SmallVec<_> = (0..count).map(|_| encoding()).collect::<Option<_>>()?;
    let numbers = encodings.iter().skip(1).take_while(|it| matches!(it, Encoding::Number(_))).count();
    Some(Abbreviation { encodings, numbers })
}

#[inline(always)]
fn abbreviated<'a>(bits: &mut Bits<'a>, abbreviation: &Abbreviation, record: &mut Record<'a>) -> Option<()> {
    let (&code, encodings) = abbreviation.encodings.split_first()?;
    record.code = match code {
        Encoding::Number(Number { width: 0, base, .. }) => base,
        _ => scalar(bits, code)?,
    };
    let (numbers, rest) = encodings.split_at(abbreviation.numbers);
    for (field, &encoding) in record.grow(numbers.len()).iter_mut().zip(numbers) {
        let Encoding::Number(number) = encoding else { return None };
        *field = bits.number(number)?;
    }
    if !rest.is_empty() {
        *bits = other_fields(*bits, rest, record)?;
    }
    Some(())
}

/// Reads the fields from the first that is no plain number on, and gives the position after them.
#[inline(never)]
fn other_fields<'a>(mut bits: Bits<'a>, mut rest: &[Encoding], record: &mut Record<'a>) -> Option<Bits<'a>> {
    loop {
        match *rest {
            [] => {}
            [Encoding::Array, element] => array(&mut bits, element, record)?,
            [Encoding::Blob] => record.blob = bits.variable(6).and_then(|length| bits.blob(length))?,
            [encoding, ..] => {
                record.grow(1)[0] = scalar(&mut bits, encoding)?;
                rest = &rest[1..];
                continue;
            }
        }
        return Some(bits);
    }
}

/// Reads a count, then that many elements.
#[inline(always)]
fn array(bits: &mut Bits<'_>, element: Encoding, record: &mut Record<'_>) -> Option<()> {
    let count = bits.variable(6)?;
    // Elements that take no bits would let a short record claim any length.
    let takes_bits = !matches!(element, Encoding::Number(Number { width: 0, .. }));
    let most = if takes_bits { bits.left()? } else { limits::BITCODE_ABBREVIATION_FIELDS };
    (count <= most).then_some(())?;
    for field in record.grow(count as usize) {
        *field = scalar(bits, element)?;
    }
    Some(())
}

#[inline(always)]
fn scalar(bits: &mut Bits<'_>, encoding: Encoding) -> Option<u64> {
    const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    match encoding {
        Encoding::Number(number) => bits.number(number),
        Encoding::Char6 => Some(CHAR6[bits.fixed(6) as usize].into()),
        Encoding::Array | Encoding::Blob => None,
    }
}

#[cold]
pub(super) fn damaged(at: usize, what: &str) -> Error {
    malformed(at, format!("the bitcode is damaged: {what}"))
}
