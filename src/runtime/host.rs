//! The buffers that a program needs beside its arguments: its variables, and those that tell of `printf` and of traps.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use super::argument::Arg;
use super::buffer::zeroed;
use super::driver::{Driver, Memory, failure};
use super::{Buffer, Device};
use crate::base::{Error, ErrorKind, Loc, Place, Result};
use crate::emit::reflect::{EntryPoint, Passing, Reflection};
use crate::workbench::printf;

/// What OpenCL promises a kernel.
const PRINTF_BYTES: usize = 1 << 20;

/// The words that the calls asked for, and those that they got.
type PrintfHeader = [u32; 2];

/// The number of the trap, and the global id.
type TrapRecord = [u32; 4];

pub(super) struct Host {
    /// In the order of the reflection.
    variables: Vec<Buffer<u8>>,
    printf: Option<Buffer<u8>>,
    traps: Option<Buffer<u8>>,
    pub output: Mutex<Box<dyn Write + Send>>,
}

/// What a launch has left in them.
#[derive(Default)]
pub(super) struct Report {
    printed: Vec<u32>,
    is_cut_short: bool,
    trap: TrapRecord,
}

/// In the host's memory, and ready for a launch.
fn mailbox<Header: bytemuck::Pod>(device: &Device, more: usize) -> Result<Buffer<u8>> {
    let buffer = device.allocate(more.saturating_add(size_of::<Header>()), Memory::Host)?;
    buffer.write(0, bytemuck::bytes_of(&Header::zeroed())).map(|()| buffer)
}

/// Reads the start of a mailbox, and makes it ready again.
fn take<const N: usize>(driver: &mut dyn Driver, mailbox: &Buffer<u8>) -> Result<[u32; N]> {
    let mut header = [0; N];
    driver.read_buffer(mailbox.handle.number, 0, bytemuck::cast_slice_mut(&mut header))?;
    if header != [0; N] {
        driver.write_buffer(mailbox.handle.number, 0, bytemuck::cast_slice(&[0u32; N]))?;
    }
    Ok(header)
}

impl Host {
    pub fn new(device: &Device, reflection: &Reflection) -> Result<Host> {
        let mut variables = Vec::new();
        for variable in &reflection.variables {
            variables.push_mut(device.zeros(variable.size as usize)?).write(0, &variable.bytes())?;
        }
        Ok(Host {
            variables,
            printf: reflection.printf.as_ref().map(|_| mailbox::<PrintfHeader>(device, PRINTF_BYTES)).transpose()?,
            traps: reflection.traps.as_ref().map(|_| mailbox::<TrapRecord>(device, 0)).transpose()?,
            output: Mutex::new(Box::new(std::io::stdout())),
        })
    }

    pub fn set_printf_capacity(&mut self, bytes: usize) -> Result<()> {
        if let Some(buffer) = &mut self.printf {
            *buffer = mailbox::<PrintfHeader>(&buffer.handle.device, bytes & !3)?;
        }
        Ok(())
    }

    /// What `entry` takes after its own arguments.
    pub fn arguments<'a>(
        &'a self,
        reflection: &Reflection,
        entry: &EntryPoint,
        arguments: &mut Vec<(Passing, Arg<'a>)>,
    ) {
        let variables = reflection.variables.iter().map(|it| (it.set, it.binding)).zip(&self.variables);
        let printf = reflection.printf.as_ref().map(|it| (it.set, it.binding)).zip(self.printf.as_ref());
        for ((set, binding), buffer) in variables.chain(printf) {
            arguments.push((Passing::Descriptor { set, binding }, Arg::Buffer(&buffer.handle)));
        }
        if let (true, Some(traps), Some(buffer)) = (entry.reports_traps, &reflection.traps, &self.traps) {
            let descriptor = traps.set.zip(traps.binding).map(|(set, binding)| Passing::Descriptor { set, binding });
            arguments.push((descriptor.unwrap_or(Passing::GlobalPointer), Arg::Buffer(&buffer.handle)));
        }
    }

    /// Comes right after a launch of `entry`, before another thread has the driver.
    pub fn collect(&self, driver: &mut dyn Driver, entry: &EntryPoint) -> Result<Report> {
        let mut report = Report::default();
        if let Some(buffer) = &self.printf {
            let [asked, granted]: PrintfHeader = take(driver, buffer)?;
            let start = size_of::<PrintfHeader>();
            report.is_cut_short = asked != granted;
            report.printed = zeroed((granted as usize).min((buffer.len() - start) / 4))?;
            driver.read_buffer(buffer.handle.number, start, bytemuck::cast_slice_mut(&mut report.printed))?;
        }
        if let Some(buffer) = self.traps.as_ref().filter(|_| entry.reports_traps) {
            report.trap = take(driver, buffer)?;
        }
        Ok(report)
    }

    /// Prints what the kernel printed, and gives its trap.
    pub fn deliver(&self, report: &Report, reflection: &Reflection, entry: &EntryPoint) -> Result<()> {
        let mut written = Ok(());
        if let (Some(strings), Some(buffer)) = (&reflection.printf, &self.printf) {
            let mut text = printf::text(strings, &report.printed);
            if report.is_cut_short {
                printf::note_loss(&mut text, buffer.len() - size_of::<PrintfHeader>());
            }
            if !text.is_empty() {
                let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
                written = output.write_all(&text).and_then(|()| output.flush());
            }
        }
        let [number, invocation @ ..] = report.trap;
        let Some(index) = number.checked_sub(1) else {
            return written.map_err(|error| failure(format!("cannot write what `{}` printed: {error}", entry.name)));
        };
        let error =
            Error::new(ErrorKind::Trap, Loc::UNKNOWN, format!("`{}` trapped in invocation {invocation:?}", entry.name));
        Err(match reflection.traps.as_ref().and_then(|traps| traps.places.get(index as usize)) {
            Some(it) => error.with_place(Place { file: it.file.clone(), line: it.line, column: 0, source_line: None }),
            None => error,
        })
    }
}
