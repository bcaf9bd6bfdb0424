//! What the runtime asks of an API. A driver owns all its objects, and the rest of the runtime holds their numbers.

use std::fmt::Display;
use std::time::Duration;

use super::argument::Arg;
use super::grid::Range;
use super::{Extent, Format};
use crate::base::{Error, ErrorKind, Loc, Result};
use crate::emit::reflect::{EntryPoint, Passing, Reflection};
use crate::target::Offer;

/// Where the memory of a buffer is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    Device,
    /// For what the host reads or writes at each launch.
    Host,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Object {
    Buffer,
    Image,
    Program,
}

/// One launch, whose arguments fit the entry point.
pub(super) struct Dispatch<'a> {
    pub program: usize,
    /// The place of `entry` in the reflection.
    pub index: usize,
    pub entry: &'a EntryPoint,
    pub arguments: &'a [(Passing, Arg<'a>)],
    pub range: Range,
    pub is_timed: bool,
}

impl Dispatch<'_> {
    /// `declared` are the bytes that the kernel takes beside its arguments.
    pub fn check_local_memory(&self, declared: u64, limit: u64) -> Result<()> {
        let mut total = declared;
        for (&(_, arg), argument) in self.arguments.iter().zip(&self.entry.arguments) {
            match (arg, argument.fixed_size) {
                (Arg::Local(size), Some(fixed)) if size as u64 > fixed => {
                    let message =
                        format!("a local argument of {size} bytes is past the {fixed} that it was compiled for");
                    return Err(Error::usage(message));
                }
                (Arg::Local(size), None) => total = total.saturating_add(size as u64),
                _ => {}
            }
        }
        within("the size of local memory", total, limit)
    }
}

/// Sizes and offsets are in bytes, and the caller keeps them within the object.
pub(super) trait Driver: Send {
    /// What a module may use. A launch checks the limits, so that one kernel past them does not stop the others.
    fn offer(&self) -> Offer;

    /// The contents are undefined.
    fn create_buffer(&mut self, size: usize, memory: Memory) -> Result<usize>;
    fn clear_buffer(&mut self, buffer: usize) -> Result<()>;
    fn write_buffer(&mut self, buffer: usize, offset: usize, bytes: &[u8]) -> Result<()>;
    fn read_buffer(&mut self, buffer: usize, offset: usize, bytes: &mut [u8]) -> Result<()>;
    fn buffer_address(&mut self, buffer: usize) -> Result<u64>;

    /// The contents are undefined.
    fn create_image(&mut self, extent: Extent, format: Format) -> Result<usize>;
    fn write_image(&mut self, image: usize, bytes: &[u8]) -> Result<()>;
    fn read_image(&mut self, image: usize, bytes: &mut [u8]) -> Result<()>;

    /// # Safety
    /// `words` are a valid module for this API, and `reflection` is theirs.
    unsafe fn load(&mut self, words: &[u32], reflection: &Reflection) -> Result<usize>;

    /// Waits for the kernel. The time is zero unless it was asked for.
    ///
    /// # Safety
    /// As [`Program::launch`](super::Program::launch).
    unsafe fn launch(&mut self, dispatch: &Dispatch) -> Result<Duration>;

    fn release(&mut self, object: Object, number: usize);
}

pub(super) fn failure(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Driver, Loc::UNKNOWN, message)
}

pub(super) fn lacks(what: impl Display) -> Error {
    Error::unsupported(Loc::UNKNOWN, format!("the device lacks {what}"))
}

/// Refuses an `amount` that is past the device's `limit`.
pub(super) fn within(what: impl Display, amount: u64, limit: impl Into<u64>) -> Result<()> {
    let limit = limit.into();
    if amount <= limit {
        return Ok(());
    }
    Err(Error::limit(Loc::UNKNOWN, format!("{what} is {amount}, past the device's limit of {limit}")))
}
