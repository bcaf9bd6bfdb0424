//! The table of metadata. Records stay as numbers until a node is asked for.

use std::ops::Range;

use llvm_bitcode::schema::blocks::{BlockId, FunctionCode, MetadataCode as Code};

use super::Tables;
use super::bits::Bits;
use super::constants::Slot;
use super::stream::{Block, BlockReader, Entry as StreamEntry, Record, SharedAbbreviations, damaged, signed};
use crate::base::Result;
use crate::front::llvm::translate::metadata::{Attachment, Metadata, MetadataNode, MetadataSource, NodeId};
use crate::ir::{Registry, sign_extend};

enum Entry<'a> {
    String(&'a [u8]),
    /// By its value number.
    Value(usize),
    Node(Node),
}

struct Node {
    code: Option<Code>,
    fields: Range<u32>,
    /// Where the metadata of the function that it is in starts.
    base: u32,
    at: u32,
}

/// The module's metadata, then that of each function. In the file, each function numbers its own after the module's.
#[derive(Default)]
pub(super) struct MetadataTable<'a> {
    entries: Vec<Entry<'a>>,
    fields: Vec<u64>,
    module_count: usize,
    pub named: Vec<Attachment<'a>>,
    pub global_attachments: Vec<Record<'a>>,
}

impl<'a> MetadataTable<'a> {
    pub fn read_module<'s>(&mut self, blocks: impl Iterator<Item = BlockReader<'a, 's>>) -> Result<()> {
        let mut lists = Vec::new();
        for block in blocks {
            self.read_block(block, 0, &mut lists, &mut Record::default())?;
        }
        self.module_count = self.entries.len();
        // A named list has no number in the file, but is handed out like a node.
        for (name, list) in lists {
            self.named.push((name.into(), NodeId(self.entries.len() as u32)));
            self.entries.push(Entry::Node(list));
        }
        Ok(())
    }

    /// Reads the metadata that comes before a body's instructions, and returns where it starts.
    pub fn read_function(
        &mut self,
        body: Block<'a>,
        abbreviations: &SharedAbbreviations,
        record: &mut Record<'a>,
    ) -> Result<usize> {
        let base = self.entries.len();
        let mut reader = body.enter(abbreviations);
        loop {
            match reader.next(record)? {
                StreamEntry::Block(block) if block.kind() == Some(BlockId::Metadata) => {
                    self.read_block(block.enter(abbreviations), base, &mut Vec::new(), record)?;
                }
                StreamEntry::Block(_) => {}
                StreamEntry::Record if record.kind() == Some(FunctionCode::DeclareBlocks) => {}
                _ => return Ok(base),
            }
        }
    }

    fn read_block(
        &mut self,
        mut block: BlockReader<'a, '_>,
        base: usize,
        lists: &mut Vec<(Vec<u8>, Node)>,
        record: &mut Record<'a>,
    ) -> Result<()> {
        let mut name = Vec::new();
        while block.next_record(record)? {
            match record.kind() {
                Some(Code::Strings) => {
                    self.strings(record).ok_or_else(|| damaged(record.at, "strings are cut short"))?
                }
                Some(Code::Value) => self.entries.push(Entry::Value(record.index(1)?)),
                Some(Code::Name) => name = record.text(0),
                Some(Code::NamedNode) => lists.push((std::mem::take(&mut name), self.store(record, base)?)),
                Some(Code::GlobalDeclAttachment) => self.global_attachments.push(record.clone()),
                Some(Code::Kind | Code::Index | Code::IndexOffset) => {}
                _ => {
                    let node = self.store(record, base)?;
                    self.entries.push(Entry::Node(node));
                }
            }
        }
        Ok(())
    }

    fn store(&mut self, record: &Record<'_>, base: usize) -> Result<Node> {
        let start = self.fields.len() as u32;
        self.fields.extend_from_slice(record.fields());
        let end = self.fields.len().try_into().map_err(|_| damaged(record.at, "there is too much metadata"))?;
        Ok(Node { code: record.kind(), fields: start..end, base: base as u32, at: record.at as u32 })
    }

    /// A count and an offset; the blob holds that many lengths, and from the offset on, the characters.
    fn strings(&mut self, record: &Record<'a>) -> Option<()> {
        let (lengths, mut characters) = record.blob.split_at_checked(record.optional(1).try_into().ok()?)?;
        let mut lengths = Bits::new(lengths);
        for _ in 0..record.optional(0) {
            let length = usize::try_from(lengths.variable(6)?).ok()?;
            lengths.left()?;
            self.entries.push(Entry::String(characters.split_off(..length)?));
        }
        Some(())
    }

    /// What `number` names in the function whose metadata starts at `base`.
    #[inline]
    pub fn id(&self, number: u64, base: usize) -> NodeId {
        let position =
            number.checked_sub(self.module_count as u64).map_or(number, |own| own.saturating_add(base as u64));
        NodeId(position.try_into().unwrap_or(u32::MAX))
    }

    /// `value` gives the slot of a value number.
    pub fn operand<'v>(&self, id: NodeId, value: impl FnOnce(usize) -> Option<&'v Slot>) -> Metadata<'a> {
        match self.entries.get(id.0 as usize) {
            Some(&Entry::String(text)) => Metadata::String(text.into()),
            Some(Entry::Node(_)) => Metadata::Node(id),
            Some(&Entry::Value(number)) if let Some(&Slot::Value { value, .. }) = value(number) => {
                Metadata::of_value(value)
            }
            _ => Metadata::Null,
        }
    }
}

impl MetadataSource for Tables<'_> {
    fn node(&self, _: &Registry, id: NodeId) -> Result<MetadataNode<'_>> {
        let table = &self.metadata;
        let Some(Entry::Node(node)) = table.entries.get(id.0 as usize) else {
            return Err(damaged(0, "a number does not name a metadata node"));
        };
        let fields = &table.fields[node.fields.start as usize..node.fields.end as usize];
        let exact = |number| table.operand(table.id(number, node.base as usize), |value| self.values.get(value));
        let optional = |field: u64| field.checked_sub(1).map_or(Metadata::Null, exact);
        let unnamed = |operand| (&b""[..], operand);

        let (kind, fields) = match node.code {
            Some(Code::Node | Code::DistinctNode) => ("", fields.iter().copied().map(optional).map(unnamed).collect()),
            Some(Code::NamedNode) => ("", fields.iter().copied().map(exact).map(unnamed).collect()),
            Some(Code::Expression) => {
                ("DIExpression", fields.iter().skip(1).copied().map(Metadata::Number).map(unnamed).collect())
            }
            code => {
                let (kind, layout) = code.map_or(("unknown", &[][..]), layout);
                let field = |&(position, name, encoding): &(usize, &'static str, Encoding)| {
                    let field = *fields.get(position)?;
                    let operand = match encoding {
                        Encoding::Reference => optional(field),
                        Encoding::Size(bit) if fields[0] & bit != 0 => optional(field),
                        Encoding::Number | Encoding::Size(_) => Metadata::Number(field),
                        Encoding::Enumerator if fields[0] & IS_UNSIGNED != 0 => Metadata::Number(signed(field) as u64),
                        Encoding::Enumerator => {
                            Metadata::Number(sign_extend(signed(field) as u64, fields[1] as u32) as u64)
                        }
                        Encoding::OptionalNumber => Metadata::Number(field.checked_sub(1)?),
                        Encoding::ExactReference => exact(field),
                    };
                    Some((name.as_bytes(), operand))
                };
                (kind, layout.iter().filter_map(field).collect())
            }
        };
        Ok(MetadataNode { at: node.at as usize, kind: kind.as_bytes(), fields })
    }
}

/// A bit of an enumerator's first field.
const IS_UNSIGNED: u64 = 2;

#[derive(Clone, Copy)]
enum Encoding {
    Number,
    /// An integer whose width is the second field.
    Enumerator,
    /// One more than the number, or 0 for none.
    OptionalNumber,
    /// One more than the metadata's number, or 0 for none.
    Reference,
    ExactReference,
    /// A reference if the record's first field has this bit, as it does from LLVM 21 on, else a number.
    Size(u64),
}

/// The kind of a debug record, and those of its fields that are of use: where each is, and its name in text.
#[rustfmt::skip]
fn layout(code: Code) -> (&'static str, &'static [(usize, &'static str, Encoding)]) {
    use Encoding::{Enumerator, ExactReference, Number, OptionalNumber, Reference, Size};
    match code {
        Code::Location => ("DILocation", &[
            (1, "line", Number), (2, "column", Number), (3, "scope", ExactReference), (4, "inlinedAt", Reference),
        ]),
        Code::File => ("DIFile", &[(1, "filename", Reference), (2, "directory", Reference)]),
        Code::CompileUnit => ("DICompileUnit", &[
            (1, "language", Number), (2, "file", Reference), (9, "enums", Reference), (10, "retainedTypes", Reference),
            (12, "globals", Reference),
        ]),
        Code::Subprogram => ("DISubprogram", &[
            (1, "scope", Reference), (2, "name", Reference), (3, "linkageName", Reference), (4, "file", Reference),
            (5, "line", Number), (6, "type", Reference), (7, "scopeLine", Number), (9, "spFlags", Number),
            (11, "flags", Number), (12, "unit", Reference),
        ]),
        Code::LexicalBlock => ("DILexicalBlock", &[
            (1, "scope", Reference), (2, "file", Reference), (3, "line", Number), (4, "column", Number),
        ]),
        Code::LexicalBlockFile => ("DILexicalBlockFile", &[(1, "scope", Reference), (2, "file", Reference)]),
        Code::Namespace => ("DINamespace", &[(1, "scope", Reference), (2, "name", Reference)]),
        Code::BasicType => ("DIBasicType", &[(2, "name", Reference), (3, "size", Size(2)), (5, "encoding", Number)]),
        Code::DerivedType => ("DIDerivedType", &[
            (1, "tag", Number), (2, "name", Reference), (3, "file", Reference), (4, "line", Number),
            (5, "scope", Reference), (6, "baseType", Reference), (7, "size", Size(2)), (9, "offset", Size(2)),
            (10, "flags", Number), (12, "dwarfAddressSpace", OptionalNumber),
        ]),
        Code::CompositeType => ("DICompositeType", &[
            (1, "tag", Number), (2, "name", Reference), (3, "file", Reference), (4, "line", Number),
            (5, "scope", Reference), (6, "baseType", Reference), (7, "size", Size(4)), (10, "flags", Number),
            (11, "elements", Reference), (15, "identifier", Reference),
        ]),
        Code::SubroutineType => ("DISubroutineType", &[(1, "flags", Number), (2, "types", Reference)]),
        Code::Subrange => ("DISubrange", &[
            (1, "count", Reference), (2, "lowerBound", Reference), (3, "upperBound", Reference),
        ]),
        Code::Enumerator => ("DIEnumerator", &[(2, "name", Reference), (3, "value", Enumerator)]),
        Code::GlobalVarExpr => ("DIGlobalVariableExpression", &[(1, "var", Reference)]),
        Code::GlobalVar => ("DIGlobalVariable", &[
            (1, "scope", Reference), (2, "name", Reference), (3, "linkageName", Reference), (4, "file", Reference),
            (5, "line", Number), (6, "type", Reference), (7, "isLocal", Number), (8, "isDefinition", Number),
        ]),
        Code::LocalVar => ("DILocalVariable", &[
            (1, "scope", Reference), (2, "name", Reference), (3, "file", Reference), (4, "line", Number),
            (5, "type", Reference), (6, "arg", Number), (7, "flags", Number),
        ]),
        _ => ("unknown", &[]),
    }
}
