//! Reads LLVM bitcode: first the module's tables, then each body on its own.
//!
//! The record `BinOp [2, 1, 0]` names two values by their distance, and `add`; `translate` makes it a `G_ADD`.

mod attributes;
mod bits;
mod body;
mod calls;
mod constants;
mod instructions;
mod metadata;
mod outline;
mod stream;
mod types;

use self::attributes::{Attributes, Subject};
use self::constants::{Slot, Values};
use self::metadata::MetadataTable;
use self::outline::Outline;
use self::stream::{Record, SharedAbbreviations, damaged};
use self::types::Types;
use super::translate::hints::Hint;
use super::translate::intern;
use super::translate::intrinsics::Intrinsic;
use super::translate::memory::scope_named;
use super::translate::metadata::Attachment;
use super::translate::module::ModuleBuilder;
use super::translate::symbols::{self, FunctionHeader, GlobalValue, SymbolHeader, VariableHeader};
use super::{Bytes, Settings, shown, translate, unsupported};
use crate::base::{Func, Global, Result, parallel};
use crate::ir::{ConstData, Linkage, Module, Operand};
use hashbrown::HashMap;
use llvm_bitcode::schema::blocks::{BlockId, ModuleCode};
use smallvec::SmallVec;

/// Every file lists all the kinds of attachment that its LLVM knows.
const USUAL_KINDS: usize = 56;

/// Whether `input` starts like bitcode, bare or in the wrapper that Apple's tools add.
pub fn is_bitcode(input: &[u8]) -> bool {
    matches!(input, [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..])
}

pub(super) fn read(input: &[u8], settings: &Settings) -> Result<Module> {
    let outline = Outline::scan(input)?;
    let mut builder = ModuleBuilder::new(&shown(&outline.triple), settings)?;
    builder.set_data_layout(&outline.data_layout, 0)?;
    let (tables, mut definitions) = Tables::read(&outline, &mut builder)?;

    let threads = builder.may_use_threads() && parallel::pays(definitions.iter().map(body::estimated_size));
    let around = builder.surroundings(&tables);
    let bodies = parallel::try_map(threads, &mut definitions, |scratch, _, definition| {
        body::read(&tables, around, definition, scratch).or_else(|error| {
            let body = translate::unsupported::body(around.registry, &around.functions[definition.func], error)?;
            Ok(body::Contents { body, attachments: Vec::new(), param_names: Vec::new() })
        })
    })?;
    for (definition, read) in definitions.iter().zip(bodies) {
        let module = &mut builder.module;
        for (position, name) in read.param_names {
            module.functions[definition.func].params[position].name = Some(intern(&module.registry, &name));
        }
        module.bodies[definition.func] = read.body;
        let attachments = tables.attachments(&read.attachments, definition.metadata_base, definition.block.at)?;
        builder.describe_function(definition.func, &attachments, &definition.open_images, &tables)?;
    }
    builder.module.registry.type_names.extend(tables.types.builtin_names.iter().copied());
    builder.finish(&tables.metadata.named, &tables)
}

/// All that a module defines outside its bodies.
struct Tables<'a> {
    abbreviations: &'a SharedAbbreviations,
    types: Types,
    attributes: Attributes,
    /// Globals, then constants.
    values: Vec<Slot>,
    metadata: MetadataTable<'a>,
    /// The name of each kind of attachment, and what it means on an instruction.
    kinds: HashMap<u64, (SmallVec<[u8; 24]>, Option<Hint>)>,
    /// By their numbers in this module.
    sync_scopes: Vec<u32>,
    convergence_bundle: Option<u64>,
}

/// A function whose body is still to be read.
struct Definition<'a> {
    func: Func,
    block: stream::Block<'a>,
    /// Where its own metadata starts in the table.
    metadata_base: usize,
    /// The parameters whose types leave their access to its metadata.
    open_images: Vec<usize>,
}

impl<'a> Tables<'a> {
    fn read(outline: &'a Outline<'a>, builder: &mut ModuleBuilder<'_>) -> Result<(Self, Vec<Definition<'a>>)> {
        let abbreviations = &outline.abbreviations;
        let mut tables = Tables {
            abbreviations,
            types: Types::new(builder.target.clone()),
            attributes: Attributes::default(),
            values: Vec::new(),
            metadata: MetadataTable::default(),
            kinds: HashMap::with_capacity(USUAL_KINDS),
            sync_scopes: Vec::new(),
            convergence_bundle: None,
        };
        tables.read_vocabulary(outline, builder)?;

        let mut variables = Vec::new();
        let mut defined = Vec::new();
        let mut aliases = Vec::new();
        for record in &outline.globals {
            let value = match record.kind() {
                Some(ModuleCode::GlobalVar) => {
                    let (global, value) = tables.variable(record, outline.name(record)?, builder)?;
                    variables.extend(global.map(|global| (global, record)));
                    Slot::of_global(&builder.module.registry, value)
                }
                Some(ModuleCode::Function) => {
                    let (func, value) = tables.function(record, outline.name(record)?, builder)?;
                    defined.extend(func.filter(|_| record.optional(4) == 0).map(|func| (func, record)));
                    Slot::of_global(&builder.module.registry, value)
                }
                _ => {
                    aliases.push((tables.values.len(), record));
                    Slot::Unresolved
                }
            };
            tables.values.push(value);
        }
        let mut values = Values::of_module(std::mem::take(&mut tables.values));
        let blocks = outline.blocks(BlockId::Constants).map(|block| block.enter(abbreviations));
        values.read_constants(&builder.module.registry, &tables.types, blocks, &aliases, &mut Record::default())?;
        for (global, record) in variables {
            let initializer = match record.index(4)?.checked_sub(1).map(|id| values.constant(id, record.at)).transpose()
            {
                Ok(initializer) => initializer,
                Err(error) => {
                    builder.refuse_initializer(global, error)?;
                    continue;
                }
            };
            let attributes = tables.attributes.of(record.optional(14), Subject::Function);
            builder.complete_variable(
                global,
                initializer,
                stream::alignment(record.field(6)?, record.at)?,
                attributes,
            )?;
        }
        tables.values = values.into_slots();

        let mut definitions = tables.read_metadata(outline, defined)?;
        // One whose signature is refused has its body.
        definitions.retain(|definition| builder.module.bodies[definition.func].is_declaration());
        builder.describe_units(&tables.metadata.named, &tables)?;
        tables.describe_declarations(builder)?;
        Ok((tables, definitions))
    }

    /// Reads the tables that refer to no value.
    fn read_vocabulary(&mut self, outline: &Outline<'a>, builder: &ModuleBuilder<'_>) -> Result<()> {
        let abbreviations = self.abbreviations;
        let blocks = |id| outline.blocks(id).map(|block| block.enter(abbreviations));
        blocks(BlockId::Type).try_for_each(|block| self.types.read(&builder.module.registry, block))?;
        blocks(BlockId::ParamAttrGroup).try_for_each(|block| self.attributes.read_groups(block, &self.types))?;
        blocks(BlockId::ParamAttr).try_for_each(|block| self.attributes.read_lists(block))?;
        let mut record = Record::default();
        for mut block in blocks(BlockId::MetadataKind) {
            while block.next_record(&mut record)? {
                let name: SmallVec<_> = record.rest(1).iter().map(|&field| field as u8).collect();
                let hint = Hint::named(&name, builder.settings);
                self.kinds.insert(record.field(0)?, (name, hint));
            }
        }
        for mut block in blocks(BlockId::SyncScopeNames) {
            while block.next_record(&mut record)? {
                self.sync_scopes.push(scope_named(&record.text(0)));
            }
        }
        for mut block in blocks(BlockId::OperandBundleTags) {
            let mut tag = 0;
            while block.next_record(&mut record)? {
                if record.fields().iter().copied().eq(b"convergencectrl".map(u64::from)) {
                    self.convergence_bundle = Some(tag);
                }
                tag += 1;
            }
        }
        Ok(())
    }

    /// A variable whose type is refused is complete, so only its address is given.
    fn variable(
        &self,
        record: &Record<'_>,
        name: &[u8],
        builder: &mut ModuleBuilder<'_>,
    ) -> Result<(Option<Global>, GlobalValue)> {
        let at = record.at;
        let flags = record.field(3)?;
        let linkage = linkage(record.field(5)?);
        let space = builder.target.spaces.space(flags >> 2, at)?;
        let symbol = SymbolHeader { name, at, linkage, space, is_definition: record.field(4)? != 0 };
        match self.types.get(record.field(2)?, at) {
            Ok(ty) => {
                let (global, value) =
                    builder.declare_variable(VariableHeader { symbol, ty, is_constant: flags & 1 != 0 })?;
                Ok((Some(global), value))
            }
            Err(error) => Ok((None, builder.refuse_variable(symbol, error)?)),
        }
    }

    /// An intrinsic is no function of the module.
    fn function(
        &self,
        record: &Record<'_>,
        name: &[u8],
        builder: &mut ModuleBuilder<'_>,
    ) -> Result<(Option<Func>, GlobalValue)> {
        const PTX_KERNEL: u64 = 71;
        const SPIR_KERNEL: u64 = 76;
        if let Some(intrinsic) = Intrinsic::named(name, &builder.module.registry, builder.settings) {
            return Ok((None, GlobalValue::Intrinsic(intrinsic)));
        }
        let at = record.at;
        let list = record.field(6)?;
        if record.optional(12) != 0 || record.optional(15) != 0 {
            return Err(unsupported(at, "data in front of a function's code"));
        }
        let signature = self.types.signature(record.field(2)?, at)?;
        let linkage = linkage(record.field(5)?);
        let space = builder.target.spaces.space(record.optional(18), at)?;
        let symbol = SymbolHeader { name, at, linkage, space, is_definition: record.field(4)? == 0 };
        let is_kernel = matches!(record.field(3)?, SPIR_KERNEL | PTX_KERNEL);
        if let Some(error) =
            [&signature.result].into_iter().chain(&signature.params).find_map(|&id| self.types.get(id, at).err())
        {
            return builder.refuse_function(symbol, is_kernel, error).map(|(func, value)| (Some(func), value));
        }
        let mut params = Vec::with_capacity(signature.params.len());
        for (position, &id) in signature.params.iter().enumerate() {
            let attributes = self.attributes.of(list, Subject::Parameter(position));
            params.push(symbols::param(builder.site(at), self.types.get(id, at)?, self.types.pointee(id), attributes)?);
        }
        let header = FunctionHeader {
            symbol,
            attributes: self.attributes.of(list, Subject::Function),
            is_kernel,
            result: self.types.get(signature.result, at)?,
            result_attributes: self.attributes.of(list, Subject::Result),
            params,
            variadic: signature.variadic,
        };
        builder.declare_function(header).map(|(func, value)| (Some(func), value))
    }

    /// Reads the module's metadata and each body's, so that one table names every node.
    fn read_metadata(
        &mut self,
        outline: &Outline<'a>,
        defined: Vec<(Func, &Record<'_>)>,
    ) -> Result<Vec<Definition<'a>>> {
        let blocks = outline.blocks(BlockId::Metadata).map(|block| block.enter(self.abbreviations));
        self.metadata.read_module(blocks)?;
        if outline.blocks(BlockId::Function).count() != defined.len() {
            return Err(damaged(0, "there is not one body for each defined function"));
        }
        let scratch = &mut Record::default();
        let definition = |((func, record), block): ((Func, &Record<'_>), stream::Block<'a>)| {
            let metadata_base = self.metadata.read_function(block, self.abbreviations, scratch)?;
            let params = &self.types.signature(record.field(2)?, record.at)?.params;
            let is_open = |&position: &usize| self.types.open_images.binary_search(&params[position]).is_ok();
            Ok(Definition { func, block, metadata_base, open_images: (0..params.len()).filter(is_open).collect() })
        };
        defined.into_iter().zip(outline.blocks(BlockId::Function)).map(definition).collect()
    }

    /// Applies the attachments of variables, and of functions that have no body.
    fn describe_declarations(&self, builder: &mut ModuleBuilder<'_>) -> Result<()> {
        for record in &self.metadata.global_attachments {
            let attachments = self.attachments(record.rest(1), 0, record.at)?;
            let Some(&Slot::Value { value, .. }) = self.values.get(record.index(0)?) else { continue };
            let Operand::Const(address) = value.operand else { continue };
            match *builder.module.registry.const_data(address) {
                ConstData::Global(global) => builder.describe_variable(global, &attachments, self)?,
                ConstData::Function(func) => builder.describe_function(func, &attachments, &[], self)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads pairs of a kind and a node.
    fn attachments(&self, fields: &[u64], metadata_base: usize, at: usize) -> Result<Vec<Attachment<'_>>> {
        let mut attachments = Vec::with_capacity(fields.len() / 2);
        for &[kind, node] in fields.as_chunks().0 {
            let (name, _) = self.kinds.get(&kind).ok_or_else(|| damaged(at, "a kind of metadata has no name"))?;
            attachments.push((Bytes::from(&name[..]), self.metadata.id(node, metadata_base)));
        }
        Ok(attachments)
    }
}

fn linkage(code: u64) -> Linkage {
    match code {
        3 | 9 | 13 | 14 => Linkage::Internal,
        4 | 11 | 18 | 19 => Linkage::LinkOnce,
        1 | 8 | 10 | 16 | 17 => Linkage::Weak,
        12 => Linkage::AvailableExternally,
        _ => Linkage::External,
    }
}
