//! The blocks, abbreviations and records of LLVM's bitstream container.
//!
//! `llvm-bitcode` reads the bits. Its block iterator is not used: it allocates whatever length a
//! record claims, and cannot leave a block for later or hand one to another thread.

use llvm_bitcode::Cursor;
use llvm_bitcode::schema::blocks::BlockId;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::limits;
use crate::llvm::malformed;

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

    pub fn kind(self) -> Option<BlockId> {
        u8::try_from(self.id).ok()?.try_into().ok()
    }

    pub fn enter<'s>(self, shared: &'s SharedAbbreviations) -> BlockReader<'a, 's> {
        BlockReader {
            cursor: Cursor::new(self.bytes),
            abbreviation_width: self.abbreviation_width,
            end: self.at + self.bytes.len(),
            shared: shared.of(self.id),
            own: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Char6,
    /// A count, then that many values in the encoding that follows.
    Array,
    Blob,
}

type Abbreviation = SmallVec<[Encoding; 8]>;

/// The abbreviations that a block-info block gives to every block of a kind.
#[derive(Default)]
pub(super) struct SharedAbbreviations {
    /// Indexed by block id. LLVM IR uses none past 31.
    by_block: [Vec<Abbreviation>; 32],
}

impl SharedAbbreviations {
    pub fn read(block: Block<'_>) -> Result<Self> {
        const SET_BLOCK_ID: u64 = 1;
        let (none, mut shared) = (Self::default(), Self::default());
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
#[derive(Clone, Default)]
pub(super) struct Record<'a> {
    pub code: u64,
    pub fields: Vec<u64>,
    pub blob: &'a [u8],
    /// The offset in the input.
    pub at: usize,
}

impl Record<'_> {
    /// The code, as one of the codes `K` of its block.
    #[inline]
    pub fn kind<K: TryFrom<u8>>(&self) -> Option<K> {
        u8::try_from(self.code).ok()?.try_into().ok()
    }

    /// A field that must be there.
    #[inline]
    pub fn field(&self, position: usize) -> Result<u64> {
        self.fields.get(position).copied().ok_or_else(|| damaged(self.at, "a record is too short"))
    }

    /// A field that older versions leave out, when it counts as zero.
    #[inline]
    pub fn optional(&self, position: usize) -> u64 {
        self.fields.get(position).copied().unwrap_or(0)
    }

    /// A field that indexes a table.
    #[inline]
    pub fn index(&self, position: usize) -> Result<usize> {
        Ok(usize::try_from(self.field(position)?).unwrap_or(usize::MAX))
    }

    /// The fields from `position` on.
    #[inline]
    pub fn rest(&self, position: usize) -> &[u64] {
        self.fields.get(position..).unwrap_or_default()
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

/// A position inside a block.
pub(super) struct BlockReader<'a, 's> {
    cursor: Cursor<'a>,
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
        self.cursor.unconsumed_bit_len() / 8
    }

    /// Reads the next entry. A record goes into `record`; a block is stepped over.
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        record.at = self.at();
        self.entry(record).ok_or_else(|| damaged(record.at, "the bitstream is cut short or has a bad record"))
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

    fn entry(&mut self, record: &mut Record<'a>) -> Option<Entry<'a>> {
        record.fields.clear();
        loop {
            match self.cursor.read(self.abbreviation_width).ok()? {
                0 => return Some(Entry::End),
                1 => return self.block().map(Entry::Block),
                2 => self.own.push(abbreviation(&mut self.cursor)?),
                3 => {
                    record.code = variable(&mut self.cursor, 6)?;
                    array(&mut self.cursor, Encoding::Variable(6), &mut record.fields)?;
                    return Some(Entry::Record);
                }
                id => {
                    let index = usize::try_from(id - 4).ok()?;
                    let encodings = self.shared.get(index).or_else(|| self.own.get(index - self.shared.len()))?;
                    return abbreviated(&mut self.cursor, encodings, record).map(|()| Entry::Record);
                }
            }
        }
    }

    fn block(&mut self) -> Option<Block<'a>> {
        let id = variable(&mut self.cursor, 8)?;
        let abbreviation_width = u8::try_from(variable(&mut self.cursor, 4)?).ok()?;
        self.cursor.align32().ok()?;
        let words = self.cursor.read(32).ok()?;
        let at = self.at();
        Some(Block { id, abbreviation_width, bytes: bytes(&mut self.cursor, words * 4)?, at })
    }
}

fn abbreviation(cursor: &mut Cursor<'_>) -> Option<Abbreviation> {
    let count = variable(cursor, 5).filter(|&count| count <= limits::BITCODE_ABBREVIATION_FIELDS)?;
    let mut encoding = || {
        if cursor.read(1).ok()? == 1 {
            return variable(cursor, 8).map(Encoding::Literal);
        }
        Some(match cursor.read(3).ok()? {
            kind @ (1 | 2) => match (kind, variable(cursor, 5)?) {
                (_, 0) => Encoding::Literal(0),
                (1, width @ 1..=32) => Encoding::Fixed(width as u8),
                (_, width @ 2..=32) => Encoding::Variable(width as u8),
                _ => return None,
            },
            3 => Encoding::Array,
            4 => Encoding::Char6,
            5 => Encoding::Blob,
            _ => return None,
        })
    };
    (0..count).map(|_| encoding()).collect()
}

fn abbreviated<'a>(cursor: &mut Cursor<'a>, encodings: &[Encoding], record: &mut Record<'a>) -> Option<()> {
    let (&code, mut rest) = encodings.split_first()?;
    record.code = scalar(cursor, code)?;
    loop {
        match *rest {
            [] => return Some(()),
            [Encoding::Array, element] => return array(cursor, element, &mut record.fields),
            [Encoding::Blob] => {
                let length = variable(cursor, 6)?;
                cursor.align32().ok()?;
                record.blob = bytes(cursor, length)?;
                return cursor.align32().ok();
            }
            [encoding, ..] => record.fields.push(scalar(cursor, encoding)?),
        }
        rest = &rest[1..];
    }
}

fn array(cursor: &mut Cursor<'_>, element: Encoding, fields: &mut Vec<u64>) -> Option<()> {
    // Elements that take no bits would let a short record claim any length.
    let takes_bits = !matches!(element, Encoding::Literal(_));
    let count = variable(cursor, 6).filter(|&count| takes_bits || count <= limits::BITCODE_ABBREVIATION_FIELDS)?;
    for _ in 0..count {
        fields.push(scalar(cursor, element)?);
    }
    Some(())
}

#[inline]
fn scalar(cursor: &mut Cursor<'_>, encoding: Encoding) -> Option<u64> {
    const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    match encoding {
        Encoding::Literal(value) => Some(value),
        Encoding::Fixed(width) => cursor.read(width).ok(),
        Encoding::Variable(width) => variable(cursor, width),
        Encoding::Char6 => Some(CHAR6[cursor.read(6).ok()? as usize].into()),
        Encoding::Array | Encoding::Blob => None,
    }
}

/// Reads a number in chunks of `width` bits, the top bit of each saying that another follows.
#[inline]
pub(super) fn variable(cursor: &mut Cursor<'_>, width: u8) -> Option<u64> {
    let more = 1 << (width - 1);
    let (mut value, mut shift) = (0, 0);
    loop {
        let chunk = cursor.read(width).ok()?;
        value |= (chunk & (more - 1)).checked_shl(shift)?;
        if chunk & more == 0 {
            return Some(value);
        }
        shift += u32::from(width) - 1;
    }
}

fn bytes<'a>(cursor: &mut Cursor<'a>, length: u64) -> Option<&'a [u8]> {
    let length = usize::try_from(length).ok().filter(|&length| length <= cursor.unconsumed_bit_len() / 8)?;
    cursor.read_bytes(length).ok()
}

#[cold]
pub(super) fn damaged(at: usize, what: &str) -> Error {
    malformed(at, format!("the bitcode is damaged: {what}"))
}
