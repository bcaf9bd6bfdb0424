//! A function's block: its constants, instructions, locations and attachments.

use std::mem::take;

use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;
use llvm_bitcode::schema::blocks::{BlockId, FunctionCode as Code, ValueSymtabCode};

use super::constants::{Slot, Values};
use super::stream::{self, Entry, Record, damaged};
use super::{Definition, Tables};
use crate::base::{Block, Inst, Line, Result};
use crate::front::llvm::translate::body::{BodyBuilder, Surroundings};
use crate::front::llvm::translate::hints::Hint;
use crate::front::llvm::translate::lines::Location;
use crate::front::llvm::translate::metadata::NodeId;
use crate::front::llvm::translate::operation::Value;
use crate::ir::{Body, Type};
use crate::verify::Passed;

/// A high estimate of its instructions.
pub(super) fn estimated_size(definition: &Definition<'_>) -> usize {
    const BYTES_PER_INSTRUCTION: usize = 6;
    definition.block.byte_count() / BYTES_PER_INSTRUCTION
}

/// What a function's block holds.
pub(super) struct Contents {
    pub body: Body,
    /// Pairs of a kind and a node.
    pub attachments: Vec<u64>,
    pub param_names: Vec<(usize, Vec<u8>)>,
}

/// What is kept from one body to the next.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    record: Record<'a>,
    values: Values,
    blocks: Vec<Block>,
    instructions: Vec<PackedOption<Inst>>,
    passed: Passed,
}

pub(super) struct BodyReader<'t> {
    pub tables: &'t Tables<'t>,
    pub builder: BodyBuilder<'t>,
    pub values: Values,
    /// The convergence token of the call that comes next.
    pub token: Option<Value>,
    metadata_base: usize,
    /// The values that were used before their definitions, by their numbers.
    placeholders: HashMap<usize, Value>,
    blocks: Vec<Block>,
    blocks_begun: usize,
    /// What each LLVM instruction became. Attachments come after all of them.
    instructions: Vec<PackedOption<Inst>>,
    line: Option<Line>,
}

pub(super) fn read<'t>(
    tables: &'t Tables<'t>,
    around: Surroundings<'t>,
    definition: &Definition<'t>,
    scratch: &mut Scratch<'t>,
) -> Result<Contents> {
    let mut reader = definition.block.enter(tables.abbreviations);
    let bytes = reader.bytes_left();
    let param_count = around.functions[definition.func].params.len();
    let size = estimated_size(definition);
    let mut this = BodyReader {
        tables,
        builder: BodyBuilder::new(around, definition.func, size, &mut scratch.passed),
        values: take(&mut scratch.values),
        token: None,
        metadata_base: definition.metadata_base,
        placeholders: HashMap::new(),
        blocks: take(&mut scratch.blocks),
        blocks_begun: 0,
        instructions: take(&mut scratch.instructions),
        line: None,
    };
    this.values.enter_function(&tables.values);
    this.blocks.clear();
    this.instructions.clear();
    (0..param_count).for_each(|position| this.values.push(Slot::of(this.builder.param(position))));
    let record = &mut scratch.record;
    let mut attachments = Vec::new();
    let mut param_names = Vec::new();
    loop {
        match reader.next(record)? {
            Entry::Record => this.record(record, bytes)?,
            Entry::Block(block) => match block.kind() {
                Some(BlockId::Constants) => {
                    let block = std::iter::once(block.enter(tables.abbreviations));
                    this.values.read_constants(around.registry, &tables.types, block, &[], record)?;
                }
                Some(BlockId::MetadataAttachment) => this.attachments(block, record, &mut attachments)?,
                Some(BlockId::ValueSymtab) => param_names = this.param_names(block, record, param_count)?,
                _ => {}
            },
            Entry::End if this.placeholders.is_empty() && this.blocks_begun == this.blocks.len() => {
                (scratch.values, scratch.blocks, scratch.instructions) = (this.values, this.blocks, this.instructions);
                return Ok(Contents { body: this.builder.finish()?, attachments, param_names });
            }
            Entry::End => return Err(damaged(record.at, "a function uses a value or a block that it does not define")),
        }
    }
}

impl<'t> BodyReader<'t> {
    /// `bytes` is the size of the whole body.
    #[inline]
    fn record(&mut self, record: &Record<'_>, bytes: usize) -> Result<()> {
        match record.kind() {
            Some(Code::DeclareBlocks) => {
                let count = record.index(0)?;
                if count / 8 > bytes || !self.blocks.is_empty() {
                    return Err(damaged(record.at, "a function claims more blocks than it can hold"));
                }
                self.blocks.extend((0..count).map(|_| self.builder.create_block()));
            }
            Some(Code::DebugLoc) => {
                let [scope, inlined_at] =
                    [2, 3].map(|field| record.optional(field).checked_sub(1).map(|node| self.node(node)));
                let line = record.field(0)? as u32;
                let column = record.field(1)? as u32;
                self.line =
                    scope.map_or(Ok(None), |scope| self.builder.line(Location { line, column, scope, inlined_at }))?;
                self.builder.set_line(self.line);
            }
            Some(Code::DebugLocAgain) => self.builder.set_line(self.line),
            Some(Code::OperandBundle) if Some(record.field(0)?) == self.tables.convergence_bundle => {
                self.token = Some(self.typed_value(&mut Fields::from(record, 1))?);
            }
            Some(Code::OperandBundle | Code::BlockaddrUsers | Code::DebugRecordLabel) => {}
            Some(
                code @ (Code::DebugRecordValue
                | Code::DebugRecordValueSimple
                | Code::DebugRecordDeclare
                | Code::DebugRecordAssign),
            ) => self.debug_record(code, record)?,
            code => {
                if !self.builder.is_in_block() {
                    let block = self.block(self.blocks_begun as u64)?;
                    self.builder.begin_block(block)?;
                    self.blocks_begun += 1;
                }
                self.builder.begin_instruction(record.at);
                let value = self.instruction(code, &mut Fields::from(record, 0))?;
                self.instructions.push(self.builder.current().into());
                self.define(value)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, value: Value) -> Result<()> {
        if value.ty.is_void() {
            return Ok(());
        }
        if !self.placeholders.is_empty()
            && let Some(placeholder) = self.placeholders.remove(&self.values.len())
        {
            self.builder.resolve_placeholder(placeholder, value)?;
        }
        self.values.push(Slot::of(value));
        Ok(())
    }

    /// Applies those of instructions, and adds the function's to `own`.
    fn attachments<'a>(&mut self, block: stream::Block<'a>, record: &mut Record<'a>, own: &mut Vec<u64>) -> Result<()> {
        let mut reader = block.enter(self.tables.abbreviations);
        while reader.next_record(record)? {
            if record.fields().len().is_multiple_of(2) {
                own.extend_from_slice(record.fields());
                continue;
            }
            let Some(inst) = self.instructions.get(record.index(0)?).and_then(|inst| inst.expand()) else { continue };
            for &[kind, node] in record.rest(1).as_chunks().0 {
                if let Some(&(_, Some(hint))) = self.tables.kinds.get(&kind)
                    && hint != Hint::Location
                {
                    self.builder.attach(inst, hint, self.node(node))?;
                }
            }
        }
        Ok(())
    }

    fn param_names<'a>(
        &self,
        block: stream::Block<'a>,
        record: &mut Record<'a>,
        count: usize,
    ) -> Result<Vec<(usize, Vec<u8>)>> {
        let mut reader = block.enter(self.tables.abbreviations);
        let mut names = Vec::new();
        while reader.next_record(record)? {
            let position = record.index(0)?.wrapping_sub(self.tables.values.len());
            if record.kind() == Some(ValueSymtabCode::Entry) && position < count {
                names.push((position, record.text(1)));
            }
        }
        Ok(names)
    }

    pub fn node(&self, number: u64) -> NodeId {
        self.tables.metadata.id(number, self.metadata_base)
    }

    #[inline]
    pub fn block(&self, number: u64) -> Result<Block> {
        let block = usize::try_from(number).ok().and_then(|number| self.blocks.get(number));
        block.copied().ok_or_else(|| damaged(self.builder.site.at, "a number does not name a block"))
    }

    #[inline(always)]
    pub fn ty(&self, fields: &mut Fields<'_>) -> Result<Type> {
        self.tables.types.get(fields.take()?, fields.at)
    }

    /// The number that a field names by its distance back from the next value. It wraps at 32 bits.
    #[inline]
    pub fn absolute(&self, distance: u64) -> usize {
        (self.values.len() as u32).wrapping_sub(distance as u32) as usize
    }

    /// Reads a value, which its type follows only if it is not defined yet.
    #[inline(always)]
    pub fn typed_value(&mut self, fields: &mut Fields<'_>) -> Result<Value> {
        let id = self.absolute(fields.take()?);
        match self.values.get(id) {
            Some(&Slot::Value { value, .. }) => Ok(value),
            Some(_) => self.values.value(id, fields.at),
            None => self.any_value(id, self.ty(fields)?),
        }
    }

    /// Reads a value whose type is known.
    #[inline(always)]
    pub fn value(&mut self, fields: &mut Fields<'_>, ty: Type) -> Result<Value> {
        self.numbered_value(self.absolute(fields.take()?), ty)
    }

    #[inline(always)]
    pub fn numbered_value(&mut self, id: usize, ty: Type) -> Result<Value> {
        match self.values.get(id) {
            Some(&Slot::Value { value, .. }) if value.ty == ty => Ok(value),
            _ => self.any_value(id, ty),
        }
    }

    #[inline(never)]
    fn any_value(&mut self, id: usize, ty: Type) -> Result<Value> {
        let value = match id < self.values.len() {
            true => self.values.value(id, self.builder.site.at)?,
            false => *self.placeholders.entry(id).or_insert_with(|| self.builder.placeholder(ty)),
        };
        self.builder.site.expect_type(value.ty, ty).map(|()| value)
    }
}

/// The fields of a record that have not been read yet.
pub(super) struct Fields<'r> {
    pub rest: &'r [u64],
    pub at: usize,
}

impl<'r> Fields<'r> {
    #[inline]
    fn from(record: &'r Record<'_>, position: usize) -> Self {
        Fields { rest: record.rest(position), at: record.at }
    }

    #[inline(always)]
    pub fn take(&mut self) -> Result<u64> {
        self.rest.split_off_first().copied().ok_or_else(|| damaged(self.at, "a record is too short"))
    }

    /// A field that is left out when it would be zero.
    #[inline]
    pub fn optional(&mut self) -> u64 {
        self.rest.split_off_first().copied().unwrap_or(0)
    }
}
