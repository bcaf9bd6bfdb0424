//! Buffers of words that know which words are ids, and their joining into a module.

use std::ops::Range;

use super::limits;
use crate::entity::Loc;
use crate::error::Result;
use crate::grammar::Version;

pub const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;
/// Khronos has assigned this tool no number.
const GENERATOR: u32 = 0;

/// A provisional id.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Id(pub u32);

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

const SECTIONS: [Section; 14] = {
    use Section::*;
    [
        Capabilities, Imports, MemoryModel, EntryPoints, ExecutionModes, Strings, Names, Processes, Aliasing,
        Annotations, Globals, NonSemantic, FunctionDeclarations, Trailer,
    ]
};

#[derive(Default)]
pub struct Sections([Words; SECTIONS.len()]);

impl Sections {
    pub fn get(&mut self, section: Section) -> &mut Words {
        &mut self.0[section as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Section, &Words)> {
        SECTIONS.into_iter().zip(&self.0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Words::len).sum()
    }
}

#[derive(Default)]
pub struct Words {
    words: Vec<u32>,
    is_id: Vec<bool>,
}

impl Words {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
        self.is_id.reserve(words);
    }

    #[inline]
    pub fn literal(&mut self, word: u32) {
        self.words.push(word);
        self.is_id.push(false);
    }

    #[inline]
    pub fn id(&mut self, id: Id) {
        self.words.push(id.0);
        self.is_id.push(true);
    }

    pub fn string(&mut self, text: &str) {
        let (whole, rest) = text.as_bytes().as_chunks::<4>();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.words.extend(whole.iter().chain([&last]).map(|&bytes| u32::from_le_bytes(bytes)));
        self.is_id.resize(self.words.len(), false);
    }

    /// Sets `bits` in a literal that was written before.
    #[inline]
    pub fn set_bits(&mut self, index: usize, bits: u32) {
        self.words[index] |= bits;
    }

    pub fn truncate(&mut self, length: usize) {
        self.words.truncate(length);
        self.is_id.truncate(length);
    }

    /// Moves the words from `start` on to the end of `other`.
    pub fn move_tail(&mut self, start: usize, other: &mut Words) {
        other.words.extend_from_slice(&self.words[start..]);
        other.is_id.extend_from_slice(&self.is_id[start..]);
        self.truncate(start);
    }
}

/// Builds the module, and numbers its ids in the order in which they first appear.
pub struct Joiner {
    words: Vec<u32>,
    /// By provisional id; 0 until it appears.
    numbers: Vec<u32>,
    last_number: u32,
}

impl Joiner {
    pub fn new(provisional_ids: u32, version: Version, length: usize) -> Joiner {
        let mut words = Vec::with_capacity(HEADER_WORDS + length);
        words.extend([MAGIC, version.word(), GENERATOR, 0, 0]);
        Joiner { words, numbers: vec![0; provisional_ids as usize], last_number: 0 }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn append(&mut self, from: &Words, range: Range<usize>) {
        let (numbers, last_number) = (&mut self.numbers, &mut self.last_number);
        self.words.extend(from.words[range.clone()].iter().zip(&from.is_id[range]).map(|(&word, &is_id)| {
            if !is_id {
                return word;
            }
            let number = &mut numbers[word as usize];
            if *number == 0 {
                *last_number += 1;
                *number = *last_number;
            }
            *number
        }));
    }

    pub fn finish(mut self) -> Result<Vec<u32>> {
        limits::IDS.check(self.last_number as usize, Loc::UNKNOWN)?;
        self.words[3] = self.last_number + 1;
        Ok(self.words)
    }
}
