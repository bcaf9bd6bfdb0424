//! Turns errors and panics into the exceptions of `_errors.py`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;
use spvisel::{Error, ErrorKind, Place};

/// A thread of Python's may have as little as 32 KiB, and the library and the drivers need more.
pub const STACK_BYTES: usize = 4 << 20;

/// An exception that needs no interpreter yet.
pub struct Failure {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Failure {
        Failure { kind, message: message.into(), place: None }
    }

    pub fn at(self, place: Option<Place>) -> Failure {
        Failure { place, ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let keyword =
            |name: &str, value: Option<&str>| value.map_or_else(|| name.to_owned(), |it| format!("{name}={it:?}"));
        let error = error.rename_options(|name, value| Some(keyword(name, value)));
        Failure::new(error.kind(), error.message()).at(error.place().cloned())
    }
}

impl From<Failure> for PyErr {
    fn from(Failure { kind, message, place }: Failure) -> PyErr {
        let place = place.map(|place| (place.file, place.line, place.column, place.source_line));
        Python::attach(|py| {
            let arguments = (format!("{kind:?}"), message, place);
            let exception = py.import("spvisel._errors").and_then(|errors| errors.call_method1("of_kind", arguments));
            exception.map_or_else(|error| error, PyErr::from_value)
        })
    }
}

/// Runs `work` with room on the stack, and catches its panic.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || catch_unwind(AssertUnwindSafe(work))).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Failure::new(ErrorKind::Internal, text.unwrap_or("a panic"))
    })
}

/// As [`guarded`], without the GIL.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Failure> + Send) -> PyResult<T> {
    Ok(py.detach(|| guarded(work))??)
}
