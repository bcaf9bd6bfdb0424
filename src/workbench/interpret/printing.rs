//! `printf`, as an instruction and as the records that it has become on Vulkan.

use super::machine::{Interpreter, Value, not_poison, undefined_behaviour};
use super::memory::Variable;
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::{ArgumentKind, Format, FormatArgument, Printf};
use crate::ir::Type;
use crate::passes::conversions;
use crate::workbench::printf;
use crate::workbench::semantics::{self, Bits};

/// What OpenCL promises a kernel, for the records of its calls.
pub const CAPACITY: usize = 1 << 20;

/// The most text that a launch may print.
const MAX_TEXT: usize = 1 << 26;

impl Interpreter<'_> {
    /// Makes the record that Vulkan's buffer would hold, and prints that.
    pub fn printf(&mut self, format: &Value, values: &[Value]) -> Result<()> {
        let text = self.string_at(format)?;
        let mut letters = conversions(&text).collect::<Vec<_>>().into_iter();
        let mut strings = vec![Format { text, arguments: Vec::new() }];
        let mut words = vec![0];
        for value in values {
            let ty = value.ty();
            let letter = letters.next();
            let (kind, bits) = match ty {
                _ if ty.is_pointer() => (ArgumentKind::String, 32),
                _ if ty.is_float() => (ArgumentKind::Float, 64),
                _ => (ArgumentKind::Integer, ty.bits().min(64)),
            };
            strings[0].arguments.push(FormatArgument { kind, bits, lanes: ty.lanes() });
            for scalar in value.scalars() {
                let number = match kind {
                    _ if scalar.poison => return Err(undefined_behaviour("`printf` is given poison")),
                    ArgumentKind::String if letter != Some('s') || scalar.bits.is_zero() => u64::MAX,
                    ArgumentKind::String => {
                        strings.push(Format { text: self.string_at(value)?, arguments: Vec::new() });
                        strings.len() as u64 - 1
                    }
                    ArgumentKind::Float => semantics::float_of(scalar).to_bits(),
                    ArgumentKind::Integer => scalar.bits.resize(64).saturated(),
                };
                words.push(number as u32);
                words.extend((bits == 64).then_some((number >> 32) as u32));
            }
        }
        self.printed.extend(printf::text(&Printf { set: 0, binding: 0, strings }, &words));
        match self.printed.len() > MAX_TEXT {
            true => Err(Error::limit(Loc::UNKNOWN, format!("the launch prints more than {MAX_TEXT} bytes"))),
            false => Ok(()),
        }
    }

    fn string_at(&mut self, pointer: &Value) -> Result<String> {
        let mut bytes = Vec::new();
        for address in not_poison(pointer, "a string's address")?.saturated().. {
            match self.memory.read(address, 1)?.0[0] {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Prints the records in Vulkan's buffer.
    pub fn print_records(&mut self) -> Result<()> {
        let (Some(&address), Some(strings)) = (self.shared.get(&Variable::Printf), Printf::of(self.module)) else {
            return Ok(());
        };
        let [asked, granted] = [0, 4].map(|at| self.load(Type::I32, address + at).map(|it| it.known().unwrap_or(0)));
        let granted = granted?;
        let (bytes, _) = self.memory.read(address + 8, 4 * granted)?;
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        self.printed.extend(printf::text(&strings, &words));
        if asked? != granted {
            printf::note_loss(&mut self.printed, CAPACITY);
        }
        Ok(())
    }
}
