//! Errors and panics, in a form that C can read.

use std::ffi::CString;
use std::panic::{self, AssertUnwindSafe};

use spvisel::{Error, ErrorKind};

const MALFORMED: i32 = 1;
const UNSUPPORTED: i32 = 2;
const LIMIT: i32 = 3;
pub const USAGE: i32 = 4;
const INTERNAL: i32 = 5;

#[derive(Clone)]
pub struct Failure {
    pub status: i32,
    pub diagnostic: CString,
    pub message: CString,
    pub line: u32,
    pub column: u32,
}

/// A message may quote a zero from the input, which would end it early.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}

impl Failure {
    fn new(status: i32, message: &str) -> Failure {
        Failure { status, diagnostic: c_string(message), message: c_string(message), line: 0, column: 0 }
    }

    pub fn usage(message: &str) -> Failure {
        Failure::new(USAGE, message)
    }
}

/// The option, or the function, that stands for a method of the Rust library.
fn option(method: &str, argument: Option<&str>) -> Option<String> {
    let name = match method {
        "link" => return Some("spvisel_compile_linked".to_owned()),
        "add_rules" => "rules",
        other => &other.replace('_', "-"),
    };
    Some(argument.map_or_else(|| name.to_owned(), |value| format!("{{\"{name}\", \"{value}\"}}")))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let error = error.rename_options(option);
        let status = match error.kind() {
            ErrorKind::Malformed => MALFORMED,
            ErrorKind::Unsupported => UNSUPPORTED,
            ErrorKind::Limit => LIMIT,
            ErrorKind::Usage => USAGE,
            _ => INTERNAL,
        };
        let (line, column) = error.place().map_or((0, 0), |place| (place.line, place.column));
        Failure { diagnostic: c_string(&error.to_string()), line, column, ..Failure::new(status, error.message()) }
    }
}

/// A compiler never changes, so a panic leaves nothing half done that a later call could see.
pub fn catch_panics<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let said = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(Failure::new(INTERNAL, &format!("internal error: {}", said.unwrap_or("a panic"))))
    })
}

#[test]
fn a_panic_becomes_an_internal_error() {
    let failure = catch_panics::<()>(|| panic!("index {}", 7)).err().unwrap();
    assert_eq!((failure.status, failure.message.as_c_str()), (INTERNAL, c"internal error: index 7"));
}
