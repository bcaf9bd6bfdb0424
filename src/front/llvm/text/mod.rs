//! Reads LLVM IR as text: first an outline of the module, then its declarations, then each body on its own.
//!
//! `%y = add i32 %x, 1` is a [`keywords::Keyword`] and two values, which `translate` makes a `G_ADD`.

mod attributes;
mod body;
mod calls;
mod constants;
mod declarations;
mod dwarf;
mod floats;
mod instructions;
mod keywords;
mod memo;
mod metadata;
mod operations;
mod outline;
mod repeats;
mod scanner;
mod search;
mod symbols;
mod types;

use std::sync::OnceLock;

use smallvec::SmallVec;

use self::declarations::Declarations;
use self::memo::Memo;
use self::outline::Outline;
use self::scanner::Scanner;
use super::translate::module::ModuleBuilder;
use super::translate::source_target::SourceTarget;
use super::translate::symbols::GlobalValue;
use super::translate::{intern, unsupported};
use super::{Settings, foreign, past_limit, shown};
use crate::base::{Error, Loc, Result, limits, parallel};
use crate::ir::{Module, Registry, Type};

pub(super) fn read(text: &[u8], settings: &Settings) -> Result<Module> {
    let start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let outline = Outline::scan(text, start).map_err(|error| {
        let fails_at_once = error.loc() == Loc::at(Scanner::new(text, start).at());
        foreign::by_words(text)
            .filter(|_| fails_at_once)
            .map_or(error, |reason| Error::malformed(Loc::at(start), reason))
    })?;
    let (triple, triple_at) =
        outline.triple.as_ref().map_or(("".into(), Loc::UNKNOWN), |(at, text)| (shown(text), Loc::at(*at)));
    let mut builder = ModuleBuilder::new(&triple, settings).map_err(|error| error.or_at(triple_at))?;
    if let Some((at, layout)) = &outline.data_layout {
        builder.set_data_layout(layout, *at)?;
    }
    let named_types = outline.types.iter().map(|_| NamedType::default()).collect();
    let globals = outline.globals.iter().map(|_| OnceLock::new()).collect();
    Source { text, outline, target: builder.target.clone(), named_types, globals }.read(builder)
}

/// A module's text, and what its names have turned out to stand for.
struct Source<'a> {
    text: &'a [u8],
    outline: Outline<'a>,
    target: SourceTarget,
    /// In the order of the outline's.
    named_types: Vec<NamedType>,
    /// Likewise, each with how deeply its constant nests if it is an alias.
    globals: Vec<OnceLock<(GlobalValue, u32)>>,
}

#[derive(Default)]
struct NamedType {
    by_value: OnceLock<Type>,
    /// What a pointer to it is, if its name is that of a builtin type.
    as_builtin: OnceLock<Type>,
}

impl Source<'_> {
    fn read(&self, mut builder: ModuleBuilder<'_>) -> Result<Module> {
        builder.describe_units(&self.outline.named_metadata, self)?;
        let (mut definitions, memo) = Declarations::read(self, &mut builder)?;
        let threads = builder.may_use_threads() && parallel::pays(definitions.iter().map(body::estimated_size));
        let around = builder.surroundings(self);
        let bodies = parallel::try_map(threads, &mut definitions, |scratch, _, definition| {
            body::read(self, around, definition, &memo, scratch).or_else(|error| {
                *scratch = Default::default();
                unsupported::body(around.registry, &around.functions[definition.func], error)
            })
        })?;
        for (definition, body) in definitions.iter().zip(bodies) {
            builder.module.bodies[definition.func] = body;
        }
        let registry = &mut builder.module.registry;
        for ((name, _), named) in self.outline.types.iter().zip(&self.named_types) {
            let name = named.as_builtin.get().map(|&ty| (ty, intern(registry, name.text())));
            registry.type_names.extend(name);
        }
        builder.finish(&self.outline.named_metadata, self)
    }
}

/// Reads the types, constants, attributes and metadata that can stand anywhere in a module.
struct Parser<'a, 'm> {
    scanner: Scanner<'a>,
    source: &'m Source<'a>,
    registry: &'m Registry,
    depth: u32,
    /// The greatest `depth` so far.
    deepest: u32,
    /// The named types whose definitions are being read.
    open_types: SmallVec<[usize; 2]>,
    /// Lent to the parsers that read much.
    memo: Memo<'a>,
    /// What the last typed pointer pointed to.
    last_pointee: Option<Type>,
    /// The named type that the last builtin type was spelled with.
    last_builtin_struct: Option<usize>,
}

impl<'a, 'm> Parser<'a, 'm> {
    fn new(source: &'m Source<'a>, registry: &'m Registry, scanner: Scanner<'a>) -> Self {
        Parser {
            scanner,
            source,
            registry,
            depth: 0,
            deepest: 0,
            open_types: SmallVec::new(),
            memo: Memo::default(),
            last_pointee: None,
            last_builtin_struct: None,
        }
    }

    /// Every recursion goes through here, which bounds it.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn reach_depth(&mut self, depth: u32) -> Result<()> {
        if depth > limits::NESTING {
            return Err(past_limit(
                self.scanner.at(),
                &format!("types and constants may nest {} deep", limits::NESTING),
            ));
        }
        self.deepest = self.deepest.max(depth);
        Ok(())
    }

    /// Reads a definition that is referred to here, and comes back.
    fn elsewhere<T>(&mut self, there: Scanner<'a>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let here = std::mem::replace(&mut self.scanner, there);
        let result = self.nested(read);
        self.scanner = here;
        result
    }
}
