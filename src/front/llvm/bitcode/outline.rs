//! The first pass over a bitcode file: finds the module's blocks and globals, and the names that come after them.

use llvm_bitcode::schema::blocks::{BlockId, ModuleCode};

use super::stream::{Block, Entry, Record, SharedAbbreviations, damaged};
use crate::base::Result;
use crate::front::llvm::unsupported;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub triple: Vec<u8>,
    pub data_layout: Vec<u8>,
    pub abbreviations: SharedAbbreviations,
    /// The records of variables, functions and aliases, in the order of their value numbers.
    pub globals: Vec<Record<'a>>,
    blocks: Vec<Block<'a>>,
    strings: &'a [u8],
}

impl<'a> Outline<'a> {
    pub fn scan(input: &'a [u8]) -> Result<Self> {
        /// The least that a block takes. Fewer bytes at the end are padding.
        const BLOCK_HEADER_BYTES: usize = 8;
        let mut outline = Outline::default();
        let none = SharedAbbreviations::default();
        let mut reader = top_level(input).ok_or_else(|| damaged(0, "its wrapper holds no bitcode"))?.enter(&none);
        let mut record = Record::default();
        let mut module = None;
        while reader.bytes_left() > BLOCK_HEADER_BYTES
            && let Entry::Block(block) = reader.next(&mut record)?
        {
            match block.kind() {
                Some(BlockId::Module) if module.is_some() => {
                    return Err(unsupported(block.at, "a bitcode file with several modules"));
                }
                Some(BlockId::Module) => module = Some(block),
                Some(BlockId::Strtab) if block.enter(&none).next_record(&mut record)? => outline.strings = record.blob,
                _ => {}
            }
        }
        outline.module(module.ok_or_else(|| damaged(0, "it has no module"))?)?;
        Ok(outline)
    }

    fn module(&mut self, block: Block<'a>) -> Result<()> {
        const BLOCK_INFO: u64 = 0;
        /// The version in which names are in a table of strings, as they have been since LLVM 5.
        const VERSION: u64 = 2;
        let none = SharedAbbreviations::default();
        let mut reader = block.enter(&none);
        let mut record = Record::default();
        loop {
            match reader.next(&mut record)? {
                Entry::End => return Ok(()),
                Entry::Block(block) if block.id == BLOCK_INFO => self.abbreviations = SharedAbbreviations::read(block)?,
                Entry::Block(block) => self.blocks.push(block),
                Entry::Record => match record.kind() {
                    Some(ModuleCode::Version) if record.field(0)? != VERSION => {
                        return Err(unsupported(record.at, &format!("bitcode of format version {}", record.field(0)?)));
                    }
                    Some(ModuleCode::Triple) => self.triple = record.text(0),
                    Some(ModuleCode::Datalayout) => self.data_layout = record.text(0),
                    Some(ModuleCode::GlobalVar | ModuleCode::Function | ModuleCode::Alias) => {
                        self.globals.push(record.clone())
                    }
                    Some(ModuleCode::Ifunc) => return Err(unsupported(record.at, "an `ifunc`")),
                    Some(ModuleCode::Asm) => return Err(unsupported(record.at, "module-level inline assembly")),
                    _ => {}
                },
            }
        }
    }

    /// The module's blocks of one kind, in order.
    pub fn blocks(&self, id: BlockId) -> impl Iterator<Item = Block<'a>> {
        self.blocks.iter().copied().filter(move |block| block.kind() == Some(id))
    }

    /// The name of one of `globals`.
    pub fn name(&self, record: &Record<'_>) -> Result<&'a [u8]> {
        let start = record.index(0)?;
        let length = record.index(1)?;
        let name = self.strings.get(start..).and_then(|rest| rest.get(..length));
        name.ok_or_else(|| damaged(record.at, "a name is not in the table of strings"))
    }
}

/// The stream after the magic number, out of any wrapper.
fn top_level(input: &[u8]) -> Option<Block<'_>> {
    let word = |at: usize| Some(u32::from_le_bytes(*input.get(at..)?.first_chunk()?) as usize);
    let (start, length) = if input.starts_with(b"BC") { (0, input.len()) } else { (word(8)?, word(12)?) };
    let stream = input.get(start..)?.get(..length)?.strip_prefix(b"BC\xc0\xde")?;
    Some(Block::top_level(stream, start + 4))
}
