//! The one error type: whose fault it is, what went wrong, and where.

use std::fmt;
use std::ops::Range;

use crate::base::Loc;

/// The result of anything that can refuse its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its own language.
    Malformed,
    /// The input is fine, but the target cannot express it.
    Unsupported,
    /// The input is past one of the limits in `docs/limits.md`.
    Limit,
    /// The options make no sense.
    Usage,
    /// A bug in spvisel.
    Internal,
    /// There is no driver, or it has failed, or its device is lost.
    Driver,
    /// A kernel has trapped on a device.
    Trap,
}

/// Where in a file an [`Error`] points.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The name that the input was given, or the Rust file that called the Builder.
    pub file: String,
    /// Counted from 1; 0 in a binary file.
    pub line: u32,
    /// In characters, counted from 1; 0 in bitcode, and for a trap. In SPIR-V, the offset of the instruction in words.
    pub column: u32,
    /// The text of the line, where the input is text.
    pub source_line: Option<String>,
}

impl Place {
    /// The place of byte `offset` of `text`.
    pub(crate) fn in_text(file: &str, text: &[u8], offset: usize) -> Place {
        let offset = offset.min(text.len());
        let Range { start, end } = line_around(text, offset);
        let decode = |bytes| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        Place {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', &text[..start]).count() as u32 + 1,
            column: decode(&text[start..offset]).chars().count() as u32 + 1,
            source_line: Some(decode(&text[start..end]).trim_end_matches('\r').to_owned()),
        }
    }
}

fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline);
    start..end
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (0, 0) => write!(f, "{}", self.file),
            (0, word) => write!(f, "{}, word {word}", self.file),
            (line, 0) => write!(f, "{}:{line}", self.file),
            _ => write!(f, "{}:{}:{}", self.file, self.line, self.column),
        }
    }
}

/// Why there is no module.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    loc: Loc,
    place: Option<Place>,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong, if one place is to blame.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The same error in the terms of a program that wraps this library.
    ///
    /// A message that advises a setting names its method, as `Options::library` or `Options::target_env("vulkan1.3")`.
    /// `rename` gets such a method's name and any argument, and gives what stands there instead.
    #[must_use]
    pub fn rename_options(mut self, rename: impl Fn(&str, Option<&str>) -> Option<String>) -> Error {
        let renamed = |quoted: &str| {
            let call = quoted.strip_prefix("Options::").or_else(|| quoted.strip_prefix("Compiler::"))?;
            match call.strip_suffix("\")").and_then(|call| call.split_once("(\"")) {
                Some((method, argument)) => rename(method, Some(argument)),
                None => rename(call, None),
            }
        };
        let parts = self.0.message.split('`').map(|part| renamed(part).unwrap_or_else(|| part.to_owned()));
        self.0.message = parts.collect::<Vec<_>>().join("`");
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, loc: Loc, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, message: message.into(), loc, place: None }))
    }

    pub(crate) fn malformed(loc: Loc, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Malformed, loc, message)
    }

    pub(crate) fn unsupported(loc: Loc, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unsupported, loc, message)
    }

    pub(crate) fn limit(loc: Loc, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, loc, message)
    }

    pub(crate) fn usage(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Usage, Loc::UNKNOWN, message)
    }

    /// `name` is none of the entry points, or is empty where there are several.
    pub(crate) fn no_entry_point<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        let names: Vec<_> = known.map(|name| format!("`{name}`")).collect();
        Error::usage(match name {
            _ if names.is_empty() => "the module has no entry point".to_owned(),
            "" => format!("name one of the entry points: {}", names.join(", ")),
            _ => format!("there is no entry point `{name}`; the module has {}", names.join(", ")),
        })
    }

    pub(crate) fn internal(loc: Loc, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Internal, loc, message)
    }

    pub(crate) fn loc(&self) -> Loc {
        self.0.loc
    }

    /// Blames `loc`, unless something more exact is known.
    pub(crate) fn or_at(mut self, loc: Loc) -> Error {
        if self.0.loc == Loc::UNKNOWN {
            self.0.loc = loc;
        }
        self
    }

    pub(crate) fn with_place(mut self, place: Place) -> Error {
        self.0.place = Some(place);
        self
    }

    /// Turns the offset into a line and a column of `text`.
    pub(crate) fn located_in(self, file: &str, text: &[u8]) -> Error {
        match self.0.loc {
            Loc(offset) if self.0.place.is_none() && self.0.loc != Loc::UNKNOWN => {
                self.with_place(Place::in_text(file, text, offset as usize))
            }
            _ => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        if self.kind() == ErrorKind::Internal {
            write!(f, "internal error: ")?;
        }
        write!(f, "{}", self.message())
    }
}

impl std::error::Error for Error {}
