//! A module on its way through the stages.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;

use crate::base::{Error, ErrorKind, Func, Global, Line, Loc, Place, Result, limits};
use crate::ir::{self, Linkage, Registry, Stage};

/// A program in spvisel's machine IR, from a [`Builder`](crate::builder::Builder) or
/// [`Compiler::read`](crate::Compiler::read).
///
/// It prints as MIR text, which `Compiler::read` takes back at any stage.
#[derive(Clone)]
pub struct Module {
    pub(crate) mir: ir::Module,
    pub(crate) origin: Origin,
    pub(crate) linked: Linked,
    /// A pass that gave up leaves MIR that no other could trust.
    pub(crate) failure: Option<Error>,
    /// Gives back the module as it was before its first pass, unless that is more than what its input says.
    pub(crate) reader: Option<Reader>,
    /// No pass has run since it was read or built, though MIR text may have been through some before.
    pub(crate) is_fresh: bool,
    /// What to try if the module is refused.
    pub(crate) without_exports: Option<WithoutExports>,
}

/// Reads an input as it was read the first time.
pub(crate) type Reader = Arc<dyn Fn(Vec<u8>) -> Result<Module> + Send + Sync>;

/// The program as it was read, but with none of the exports that its entry points do not need.
#[derive(Clone)]
pub(crate) struct WithoutExports {
    /// Only of a module that cannot be read again.
    pub copy: Option<Box<ir::Module>>,
    pub functions: Vec<Func>,
    pub variables: Vec<Global>,
}

/// What a [`Loc`] points into.
#[derive(Clone)]
pub(crate) enum Origin {
    Text { name: String, text: Vec<u8> },
    Binary { name: String, bytes: Vec<u8> },
    Spirv { name: String },
    Builder(Vec<Call>),
}

/// Where the code that was taken from libraries came from. Its [`Loc`]s lie past the end of any input.
#[derive(Clone, Default)]
pub(crate) struct Linked {
    pub origins: Vec<Origin>,
    places: Vec<(usize, Loc)>,
}

impl Linked {
    const FIRST: usize = limits::INPUT_BYTES + 1;

    /// What stands for `loc` of one of the origins.
    pub fn add(&mut self, origin: usize, loc: Loc) -> Loc {
        self.places.push((origin, loc));
        Loc::at(Linked::FIRST + self.places.len() - 1)
    }

    /// The reverse of [`Linked::add`].
    pub fn find(&self, loc: Loc) -> Option<(usize, Loc)> {
        self.places.get((loc.0 as usize).checked_sub(Linked::FIRST)?).copied()
    }
}

/// One call of the Builder, and the source location that was set then.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub caller: &'static Location<'static>,
    /// The line of another language, which takes the place of `caller`.
    pub foreign_caller: PackedOption<Line>,
    pub line: PackedOption<Line>,
}

impl Call {
    pub fn place(&self, registry: &Registry) -> Place {
        self.place_of(registry, self.line.expand().or(self.foreign_caller.expand()))
    }

    pub fn caller(&self, registry: &Registry) -> Place {
        self.place_of(registry, self.foreign_caller.expand())
    }

    fn place_of(&self, registry: &Registry, line: Option<Line>) -> Place {
        let (file, line, column) = match line.map(|line| registry.line(line)) {
            Some(source) => (registry.str(source.file), source.line, source.column),
            None => (self.caller.file(), self.caller.line(), self.caller.column()),
        };
        Place { file: file.to_owned(), line, column, source_line: None }
    }
}

impl Module {
    pub(crate) fn new(mir: ir::Module, origin: Origin) -> Module {
        let linked = Linked::default();
        Module { mir, origin, linked, failure: None, reader: None, is_fresh: true, without_exports: None }
    }

    /// Starts again without the exports, if one of them may be the cause of `error`, and tells whether it has.
    pub(crate) fn give_up_exports(&mut self, error: &Error) -> bool {
        let is_refusal = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit);
        let Some(program) = self.without_exports.take().filter(|_| is_refusal) else { return false };
        let read_again = || self.input().and_then(|(reader, input)| reader(input.to_vec()).ok());
        let Some(mir) = program.copy.map(|copy| *copy).or_else(|| Some(read_again()?.mir)) else { return false };
        self.mir = mir;
        self.failure = None;
        // This linkage still exports those that the entry points use.
        program.functions.into_iter().for_each(|func| self.mir.functions[func].symbol.linkage = Linkage::LinkOnce);
        for global in program.variables {
            self.mir.registry.globals[global].symbol.linkage = Linkage::LinkOnce;
        }
        true
    }

    /// What it takes to read it again, if that can be done.
    pub(crate) fn input(&self) -> Option<(&Reader, &[u8])> {
        let (Origin::Text { text: input, .. } | Origin::Binary { bytes: input, .. }) = &self.origin else {
            return None;
        };
        Some((self.reader.as_ref()?, input))
    }

    /// The last stage that has run to its end.
    pub fn stage(&self) -> Stage {
        self.mir.stage
    }

    /// The last pass that has run, if the module is in the middle of a stage.
    pub fn pass(&self) -> Option<&str> {
        self.mir.pass.as_deref()
    }

    pub(crate) fn last_stage_begun(&self) -> Stage {
        let next = Stage::ALL.iter().find(|&&stage| stage > self.stage());
        next.copied().filter(|_| self.mir.pass.is_some()).unwrap_or(self.stage())
    }

    /// How many instructions its functions hold.
    pub fn instruction_count(&self) -> usize {
        self.mir.bodies.values().map(|body| body.all_insts().count()).sum()
    }

    /// The place in the input that `loc` stands for. In a front end's own source, if it told the Builder of one.
    pub(crate) fn place(&self, loc: Loc) -> Option<Place> {
        let (origin, loc) =
            self.linked.find(loc).map_or((&self.origin, loc), |(at, loc)| (&self.linked.origins[at], loc));
        let Origin::Builder(calls) = origin else { return origin.place_in_file(loc) };
        Some(calls.get(loc.0 as usize)?.place(&self.mir.registry))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        let place = self.place(error.loc());
        placed(error, place)
    }
}

/// An error in a rule file comes with its place.
pub(super) fn placed(error: Error, place: Option<Place>) -> Error {
    match place {
        Some(place) if error.place().is_none() => error.with_place(place),
        _ => error,
    }
}

impl Origin {
    pub(super) fn place_in_file(&self, loc: Loc) -> Option<Place> {
        match self {
            Origin::Text { name, text } if loc != Loc::UNKNOWN => Some(Place::in_text(name, text, loc.0 as usize)),
            Origin::Spirv { name } if loc != Loc::UNKNOWN => {
                Some(Place { file: name.clone(), line: 0, column: loc.0 / 4, source_line: None })
            }
            Origin::Text { name, .. } | Origin::Binary { name, .. } | Origin::Spirv { name } => {
                Some(Place { file: name.clone(), line: 0, column: 0, source_line: None })
            }
            Origin::Builder(_) => None,
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ir::text::print(&self.mir))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
