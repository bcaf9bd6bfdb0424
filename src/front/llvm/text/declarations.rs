//! The headers of functions, and global variables.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::memo::Memo;
use super::outline::{GlobalKind, GlobalOutline};
use super::scanner::{Name, Scanner};
use super::{Parser, Source};
use crate::base::{Func, Global, Result};
use crate::front::llvm::translate::attribute::Attribute;
use crate::front::llvm::translate::intrinsics::Intrinsic;
use crate::front::llvm::translate::metadata::Attachment;
use crate::front::llvm::translate::module::ModuleBuilder;
use crate::front::llvm::translate::symbols::{self, FunctionHeader, GlobalValue, SymbolHeader, VariableHeader};
use crate::front::llvm::translate::{builtin_types, intern};
use crate::front::llvm::unsupported;
use crate::ir::{Linkage, Param, Registry, Space, Type};

/// SPIR-V allows a function fewer.
const MOST_RESERVED_PARAMS: usize = 256;

/// A function whose body is still to be read.
pub(super) struct Definition<'a> {
    pub func: Func,
    pub body: Range<usize>,
    /// The name of each parameter that has one.
    pub param_names: Vec<Option<Name<'a>>>,
}

/// What can be read only once every global has been declared, since it may refer to any.
enum Pending<'a> {
    Function { func: Func, attachments: SmallVec<[Attachment<'a>; 2]>, open_images: Vec<usize> },
    Variable { global: Global, rest: Scanner<'a>, has_initializer: bool },
}

/// The state while a module's globals are declared.
pub(super) struct Declarations<'a, 's> {
    source: &'s Source<'a>,
    attribute_groups: HashMap<u64, Vec<Attribute<'a>>>,
    pending: Vec<Pending<'a>>,
    memo: Memo<'a>,
    definitions: Vec<Definition<'a>>,
}

/// A function's parameter list.
#[derive(Default)]
struct Params<'a> {
    params: Vec<Param>,
    names: Vec<Option<Name<'a>>>,
    open_images: Vec<usize>,
    variadic: bool,
}

/// What may follow a function's parameters or a variable's initializer.
#[derive(Default)]
struct Trailer<'a, 'g> {
    attributes: Cow<'g, [Attribute<'a>]>,
    attachments: SmallVec<[Attachment<'a>; 2]>,
    space: Option<Space>,
    align: Option<u64>,
}

impl<'a, 's> Declarations<'a, 's> {
    /// Reads all of a module but its bodies and its named metadata.
    pub fn read(source: &'s Source<'a>, builder: &mut ModuleBuilder<'_>) -> Result<(Vec<Definition<'a>>, Memo<'a>)> {
        let mut this = Declarations {
            source,
            attribute_groups: HashMap::with_capacity(source.outline.attribute_groups.len()),
            pending: Vec::new(),
            memo: Memo::default(),
            definitions: Vec::new(),
        };
        let is_function = |global: &&GlobalOutline| matches!(global.kind, GlobalKind::Function { .. });
        let functions = source.outline.globals.iter().filter(is_function).count();
        builder.module.functions.reserve(functions);
        builder.module.bodies.reserve(functions);
        for &(number, at) in &source.outline.attribute_groups {
            let group = this.parser(&builder.module.registry, at..source.text.len()).attribute_group()?;
            this.attribute_groups.entry(number).or_default().extend(group);
        }
        for (outline, slot) in source.outline.globals.iter().zip(&source.globals) {
            let value = match &outline.kind {
                GlobalKind::Alias => continue,
                GlobalKind::Variable => this.variable(outline, builder)?,
                GlobalKind::Function { body } => this.function(outline, body.clone(), builder)?,
            };
            slot.get_or_init(|| (value, 0));
        }
        for pending in std::mem::take(&mut this.pending) {
            this.complete(pending, builder)?;
        }
        Ok((this.definitions, this.memo))
    }

    fn parser<'m>(&self, registry: &'m Registry, span: Range<usize>) -> Parser<'a, 'm>
    where
        's: 'm,
    {
        Parser::new(self.source, registry, Scanner::new(&self.source.text[..span.end], span.start))
    }

    fn function(
        &mut self,
        outline: &GlobalOutline<'a>,
        body: Option<Range<usize>>,
        builder: &mut ModuleBuilder<'_>,
    ) -> Result<GlobalValue> {
        let name = outline.name.text();
        let registry = &builder.module.registry;
        if let Some(intrinsic) = Intrinsic::named(name, registry, builder.settings) {
            return Ok(GlobalValue::Intrinsic(intrinsic));
        }
        let mut parser = self.parser(registry, outline.header.clone());
        parser.memo = std::mem::take(&mut self.memo);
        let mut attachments = SmallVec::new();
        while parser.scanner.peek() == b'!' {
            attachments.push((parser.scanner.metadata_name(), parser.node_reference()?));
        }
        let mut prefix = SmallVec::<[Attribute<'a>; 4]>::new();
        let signature = parser.signature(&mut prefix, body.is_some());
        let mut symbol = SymbolHeader {
            name,
            at: outline.at,
            linkage: prefix.iter().find_map(|word| linkage(&word.name)).unwrap_or(Linkage::External),
            space: self.source.target.spaces.default_space(),
            is_definition: body.is_some(),
        };
        let is_kernel = prefix.iter().any(|word| word.is("spir_kernel") || word.is("ptx_kernel"));
        let (result, Params { params, names, open_images, variadic }) = match signature {
            Ok(signature) => signature,
            Err(error) => {
                drop(parser);
                return builder.refuse_function(symbol, is_kernel, error).map(|(_, value)| value);
            }
        };
        let mut trailer = trailer(&mut parser, &self.attribute_groups)?;
        attachments.append(&mut trailer.attachments);
        self.memo = std::mem::take(&mut parser.memo);
        drop(parser);

        symbol.space = trailer.space.unwrap_or(symbol.space);
        let header = FunctionHeader {
            symbol,
            attributes: &trailer.attributes,
            is_kernel,
            result,
            result_attributes: &prefix,
            params,
            variadic,
        };
        let (func, value) = builder.declare_function(header)?;
        if !attachments.is_empty() {
            self.pending.push(Pending::Function { func, attachments, open_images });
        }
        self.definitions.extend(body.map(|body| Definition { func, body, param_names: names }));
        Ok(value)
    }

    fn variable(&mut self, outline: &GlobalOutline<'a>, builder: &mut ModuleBuilder<'_>) -> Result<GlobalValue> {
        let mut parser = self.parser(&builder.module.registry, outline.header.clone());
        let mut stated_linkage = None;
        let mut space = parser.default_space();
        let mut has_initializer = true;
        let is_constant = loop {
            space = parser.optional_space()?.unwrap_or(space);
            match parser.scanner.peek_word() {
                b"global" | b"constant" => break parser.scanner.word() == b"constant",
                b"external" | b"extern_weak" => has_initializer = false,
                word => stated_linkage = stated_linkage.or(linkage(word)),
            }
            parser.scanner.skip_token()?;
        };
        let ty = parser.ty();
        let rest = parser.scanner;
        drop(parser);
        let linkage = stated_linkage.unwrap_or(Linkage::External);
        let symbol =
            SymbolHeader { name: outline.name.text(), at: outline.at, linkage, space, is_definition: has_initializer };
        let ty = match ty {
            Ok(ty) => ty,
            Err(error) => return builder.refuse_variable(symbol, error),
        };
        let (global, value) = builder.declare_variable(VariableHeader { symbol, ty, is_constant })?;
        self.pending.push(Pending::Variable { global, rest, has_initializer });
        Ok(value)
    }

    fn complete(&self, pending: Pending<'a>, builder: &mut ModuleBuilder<'_>) -> Result<()> {
        match pending {
            Pending::Function { func, attachments, open_images } => {
                builder.describe_function(func, &attachments, &open_images, self.source)
            }
            Pending::Variable { global, rest, has_initializer } => {
                let registry = &builder.module.registry;
                let mut parser = Parser::new(self.source, registry, rest);
                let initializer =
                    match has_initializer.then(|| parser.constant(registry.globals[global].ty)).transpose() {
                        Ok(initializer) => initializer,
                        Err(error) => {
                            drop(parser);
                            return builder.refuse_initializer(global, error);
                        }
                    };
                let trailer = trailer(&mut parser, &self.attribute_groups)?;
                drop(parser);
                builder.complete_variable(global, initializer, trailer.align, &trailer.attributes)?;
                builder.describe_variable(global, &trailer.attachments, self.source)
            }
        }
    }
}

fn linkage(word: &[u8]) -> Option<Linkage> {
    Some(match word {
        b"private" | b"internal" => Linkage::Internal,
        b"linkonce" | b"linkonce_odr" => Linkage::LinkOnce,
        b"weak" | b"weak_odr" | b"common" => Linkage::Weak,
        b"available_externally" => Linkage::AvailableExternally,
        _ => return None,
    })
}

/// Reads to the end of a definition's header.
fn trailer<'a, 'g>(
    parser: &mut Parser<'a, '_>,
    groups: &'g HashMap<u64, Vec<Attribute<'a>>>,
) -> Result<Trailer<'a, 'g>> {
    let mut trailer = Trailer::default();
    while !parser.scanner.is_at_end() {
        let scanner = &mut parser.scanner;
        match (scanner.peek(), scanner.peek_word()) {
            (b',', _) => scanner.advance(1),
            (b'!', _) => trailer.attachments.push((scanner.metadata_name(), parser.node_reference()?)),
            (b'#', _) => {
                scanner.advance(1);
                let group = groups.get(&scanner.number()?).map_or(&[][..], Vec::as_slice);
                if trailer.attributes.is_empty() {
                    trailer.attributes = group.into();
                } else {
                    trailer.attributes.to_mut().extend_from_slice(group);
                }
            }
            (_, b"addrspace") => trailer.space = parser.optional_space()?,
            (_, word @ (b"unnamed_addr" | b"local_unnamed_addr")) => scanner.advance(word.len()),
            (_, b"comdat") => drop(parser.attribute()?),
            (_, b"align") => {
                scanner.word();
                trailer.align = Some(scanner.number()?);
            }
            (_, b"section" | b"partition" | b"gc" | b"code_model") => {
                scanner.word();
                scanner.string()?;
            }
            // Nothing unwinds to it, and it may be declared further down, so it is only stepped over.
            (_, b"personality") => {
                scanner.word();
                parser.ty()?;
                parser.scanner.skip_constant()?;
            }
            (_, b"prefix" | b"prologue") => {
                return Err(unsupported(scanner.at(), "data in front of a function's code"));
            }
            _ => trailer.attributes.to_mut().push(parser.attribute()?),
        }
    }
    Ok(trailer)
}

impl<'a> Parser<'a, '_> {
    /// Reads the words before a function's result into `prefix`, and then its result, its name and its parameters.
    fn signature(
        &mut self,
        prefix: &mut SmallVec<[Attribute<'a>; 4]>,
        is_definition: bool,
    ) -> Result<(Type, Params<'a>)> {
        let result = loop {
            match self.optional_type()? {
                Some(ty) => break ty,
                None => prefix.push(self.attribute()?),
            }
        };
        if self.scanner.peek() != b'@' {
            return Err(self.scanner.expected("the function's name"));
        }
        self.scanner.name()?;
        Ok((result, self.params(is_definition)?))
    }

    fn params(&mut self, is_definition: bool) -> Result<Params<'a>> {
        // The header has a comma for each but the last parameter, and few others.
        let room = (memchr::memchr_iter(b',', self.scanner.rest()).count() + 1).min(MOST_RESERVED_PARAMS);
        let names = Vec::with_capacity(if is_definition { room } else { 0 });
        let mut list = Params { params: Vec::with_capacity(room), names, ..Params::default() };
        let mut attributes = SmallVec::<[Attribute<'a>; 6]>::new();
        self.scanner.expect(b'(')?;
        while self.scanner.list_continues(list.params.is_empty(), b')')? {
            if self.scanner.eat_word(b"...") {
                list.variadic = true;
                self.scanner.expect(b')')?;
                break;
            }
            let site = self.site(self.scanner.at());
            (self.last_pointee, self.last_builtin_struct) = (None, None);
            let ty = self.ty()?;
            let pointee = self.last_pointee;
            let spelling = self.last_builtin_struct.map(|index| self.source.outline.types[index].0.text());
            if ty.is_handle() && spelling.is_some_and(builtin_types::leaves_access_open) {
                list.open_images.push(list.params.len());
            }
            attributes.clear();
            while !matches!(self.scanner.peek(), b'%' | b',' | b')') {
                // By far the commonest, and it means nothing in SPIR-V.
                if !self.scanner.eat_word(b"noundef") {
                    attributes.push(self.attribute()?);
                }
            }
            let mut param = symbols::param(site, ty, pointee, &attributes)?;
            let name = (self.scanner.peek() == b'%').then(|| self.scanner.name()).transpose()?;
            if is_definition {
                param.name = name
                    .as_ref()
                    .map(Name::text)
                    .filter(|text| !text.is_empty())
                    .map(|text| intern(self.registry, text));
                list.names.push(name);
            }
            list.params.push(param);
        }
        Ok(list)
    }
}
