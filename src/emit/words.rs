//! The buffer that a module is written in.
//!
//! Until the end, a word with its top bit set is a provisional id. A literal that has that bit gets a provisional id
//! too, whose final number is the literal. So one plain pass over the words numbers all ids.

use std::hint::select_unpredictable;

use wide::i32x4;

use super::limits;
use crate::base::{Loc, Result};
use crate::tables::grammar::Version;

pub const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;
/// Khronos has assigned this tool no number.
const GENERATOR: u32 = 0;

/// Enough for the sections of a small module, which then never grow.
const FIRST_SECTION_WORDS: usize = 64;

/// The most words that [`Words::try_append`] has room for.
pub const SHORT: usize = 16;

/// A provisional id.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Id(pub u32);

const PROVISIONAL: u32 = 1 << 31;

/// `literal`, if it can stand in the buffer as it is.
#[inline(always)]
pub fn small(literal: u32) -> Option<u32> {
    (literal & PROVISIONAL == 0).then_some(literal)
}

impl Id {
    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0 | PROVISIONAL
    }
}

/// The parts of a module in their order. The function definitions follow the declarations.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Section {
    Capabilities,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Strings,
    Names,
    Processes,
    Aliasing,
    Annotations,
    Globals,
    NonSemantic,
    FunctionDeclarations,
    /// Non-semantic instructions that refer to functions.
    Trailer,
}

#[derive(Default)]
pub struct Sections([Vec<u32>; Section::Trailer as usize + 1]);

impl Sections {
    pub fn get(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.0[section as usize]
    }
}

pub struct Words {
    words: Vec<u32>,
    id_count: usize,
    /// The provisional ids that stand for literals.
    literals: Vec<(Id, u32)>,
}

impl Words {
    pub fn new(id_count: usize) -> Words {
        Words { words: Vec::new(), id_count, literals: Vec::new() }
    }

    pub fn new_ids(&mut self, count: usize) -> Id {
        self.id_count += count;
        Id((self.id_count - count) as u32)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
    }

    /// Appends the first `length` of `words`, which are what [`Id::word`] gives, or literals that are known to be small.
    #[inline(always)]
    pub fn append<const N: usize>(&mut self, words: [u32; N], length: usize) {
        // A copy of a fixed length needs no call.
        self.words.extend_from_slice(&words);
        self.words.truncate(self.words.len() - N + length);
    }

    /// Lets `fill` write a short instruction, and say how long it is. Nothing stays if it gives up.
    #[inline(always)]
    pub fn try_append(&mut self, fill: impl FnOnce(&mut [u32; SHORT]) -> Option<usize>) -> bool {
        let start = self.words.len();
        self.words.extend_from_slice(&[0; SHORT]);
        let length = self.words.last_chunk_mut().and_then(fill);
        self.words.truncate(start + length.unwrap_or(0));
        length.is_some()
    }

    #[inline(always)]
    pub fn id(&mut self, id: Id) {
        self.words.push(id.word());
    }

    #[inline(always)]
    pub fn literal(&mut self, literal: u32) {
        let word = self.word_for(literal);
        self.words.push(word);
    }

    /// What stands for `literal` until the end.
    #[inline(always)]
    pub fn word_for(&mut self, literal: u32) -> u32 {
        small(literal).unwrap_or_else(|| self.stand_in(literal))
    }

    #[cold]
    fn stand_in(&mut self, literal: u32) -> u32 {
        let id = self.new_ids(1);
        self.literals.push((id, literal));
        id.word()
    }

    pub fn string(&mut self, text: &str) {
        let (whole, rest) = text.as_bytes().as_chunks::<4>();
        whole.iter().for_each(|&bytes| self.literal(u32::from_le_bytes(bytes)));
        self.literal(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
    }

    /// Adds `bits` to a small literal that was written before.
    #[inline(always)]
    pub fn add_bits(&mut self, index: usize, bits: u32) {
        self.words[index] = self.word_for(self.words[index] | bits);
    }

    /// Moves the words from `start` on to the end of `section`.
    pub fn move_tail(&mut self, start: usize, section: &mut Vec<u32>) {
        if section.capacity() == 0 {
            section.reserve(FIRST_SECTION_WORDS);
        }
        section.extend_from_slice(&self.words[start..]);
        self.words.truncate(start);
    }

    /// Puts the header and `sections` around the code, in place, and numbers the ids in order of first appearance.
    /// Gives the module and the index at which the code starts.
    pub fn finish(self, version: Version, sections: &Sections) -> Result<(Vec<u32>, usize)> {
        let Words { mut words, id_count, literals } = self;
        let [before @ .., trailer] = &sections.0;
        let code_start = HEADER_WORDS + before.iter().map(Vec::len).sum::<usize>();
        let code_length = words.len();
        words.resize(code_start + code_length, 0);
        words.copy_within(..code_length, code_start);
        words.extend_from_slice(trailer);
        let mut next = HEADER_WORDS;
        for section in before {
            words[next..][..section.len()].copy_from_slice(section);
            next += section.len();
        }

        let mut numbers = vec![0; id_count];
        literals.into_iter().for_each(|(id, literal)| numbers[id.0 as usize] = literal);
        let length = words.len();
        words.resize(HEADER_WORDS + (length - HEADER_WORDS).next_multiple_of(RUN), 0);
        let last_number = number_ids(words[HEADER_WORDS..].as_chunks_mut().0, &mut numbers);
        words.truncate(length);
        limits::IDS.check(last_number as usize, Loc::UNKNOWN)?;
        words[..HEADER_WORDS].copy_from_slice(&[MAGIC, version.word(), GENERATOR, last_number + 1, 0]);
        Ok((words, code_start))
    }
}

/// How many words are searched for ids at once.
const RUN: usize = 64;

/// Gives each provisional id its entry of `numbers`, or the next number if that is zero. Returns the last.
fn number_ids(runs: &mut [[u32; RUN]], numbers: &mut [u32]) -> u32 {
    let mut last_number = 0;
    for run in runs {
        // A branch on each word would be mispredicted, so the top bits are gathered first.
        let top_bits = |&four: &[u32; 4]| u64::from(bytemuck::cast::<_, i32x4>(four).is_negative().to_bitmask());
        let mut ids = run.as_chunks().0.iter().rfold(0u64, |ids, four| ids << 4 | top_bits(four));
        while ids != 0 {
            let word = &mut run[ids.trailing_zeros() as usize % RUN];
            let number = &mut numbers[(*word & !PROVISIONAL) as usize];
            last_number += u32::from(*number == 0);
            *number = select_unpredictable(*number == 0, last_number, *number);
            *word = *number;
            ids &= ids - 1;
        }
    }
    last_number
}
