//! The buffers that a module needs of its host besides the arguments. `docs/vulkan-host.md` gives their formats.

use serde::{Deserialize, Serialize};

use crate::front::{Module, Origin};
use crate::ir::{self, Host, PrintfString, TrapSite, Type};

/// A program-scope variable or a table. The host makes its buffer once, and binds it for each entry point whose
/// bindings have this place.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in it.
    pub binding: u32,
    /// Its size in bytes: a multiple of 4.
    pub size: u32,
    /// The bytes that it starts with, in hexadecimal. The rest are zeros.
    pub data: String,
}

impl Variable {
    /// The bytes of [`Variable::data`].
    pub fn bytes(&self) -> Vec<u8> {
        ir::from_hexadecimal(&self.data)
    }
}

/// The buffer that `printf` writes to, for each entry point whose bindings have this place.
///
/// It holds 32-bit words. The first two are zeros before a launch. After it, word 0 is how many words the calls asked
/// for and word 1 how many they got; if those differ, output was lost. The records start at word 2. Each is an index
/// into [`Printf::strings`], and then each lane of each argument of that format: in two words if it has 64 bits, the low
/// one first, and else in the low bits of one.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Printf {
    /// The descriptor set.
    pub set: u32,
    /// The binding in it.
    pub binding: u32,
    /// The formats, and the strings for `%s`.
    pub strings: Vec<Format>,
}

/// A string that `printf` takes.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Format {
    /// The string, without its final zero.
    pub text: String,
    /// What follows it in a record, if it is a format.
    pub arguments: Vec<FormatArgument>,
}

/// The type of an argument of `printf`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormatArgument {
    /// What a lane is.
    pub kind: ArgumentKind,
    /// The width of a lane. A float has 32 or 64 bits.
    pub bits: u32,
    /// 1 for a scalar.
    pub lanes: u32,
}

/// What a lane of an argument of `printf` is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// An integer, whose sign the format gives.
    Integer,
    /// A float.
    Float,
    /// An index into [`Printf::strings`]. It is all ones for null, and for an address that only `%p` can take.
    String,
}

/// The buffer of four 32-bit words in which an entry point that `reports_traps` names the first trap.
///
/// Word 0 is zero before a launch. If it is `n` afterwards, the trap is at `places[n - 1]`, and the other words are the
/// global id of the invocation. On OpenCL the buffer is one more argument, after the others.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Traps {
    /// On Vulkan, the descriptor set.
    pub set: Option<u32>,
    /// On Vulkan, the binding in it.
    pub binding: Option<u32>,
    /// Where each trap is.
    pub places: Vec<TrapPlace>,
}

/// Where a trap is: in the source if the input has debug information, and else in the input.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrapPlace {
    /// The name of the file.
    pub file: String,
    /// Counted from 1; 0 if it is unknown.
    pub line: u32,
}

pub(super) fn variables(module: &ir::Module) -> Vec<Variable> {
    let text = |text| module.registry.str(text).to_owned();
    let set = module.host.set.unwrap_or_default();
    let variables = module.host.variables.iter().zip(Host::FIRST_VARIABLE..);
    variables
        .map(|(it, binding)| Variable { name: text(it.name), set, binding, size: it.size, data: text(it.data) })
        .collect()
}

impl Printf {
    pub(crate) fn of(module: &ir::Module) -> Option<Printf> {
        let argument = |ty: &Type| match ty {
            _ if ty.is_pointer() => FormatArgument { kind: ArgumentKind::String, bits: 32, lanes: 1 },
            _ if ty.is_float() => FormatArgument { kind: ArgumentKind::Float, bits: ty.bits(), lanes: ty.lanes() },
            _ => FormatArgument { kind: ArgumentKind::Integer, bits: ty.bits(), lanes: ty.lanes() },
        };
        let format = |string: &PrintfString| Format {
            text: module.registry.str(string.text).to_owned(),
            arguments: string.arguments.iter().map(argument).collect(),
        };
        let set = module.host.set.filter(|_| !module.host.strings.is_empty())?;
        Some(Printf { set, binding: Host::PRINTF_BINDING, strings: module.host.strings.iter().map(format).collect() })
    }
}

pub(super) fn traps(module: &Module) -> Option<Traps> {
    let host = Some(&module.mir.host).filter(|host| !host.traps.is_empty())?;
    // Counting the lines anew for each trap would take quadratic time.
    let line_ends: Vec<usize> = match &module.origin {
        Origin::Text { text, .. } => memchr::memchr_iter(b'\n', text).collect(),
        _ => Vec::new(),
    };
    let place = |site: &TrapSite| match (site.line, &module.origin) {
        (Some((file, line)), _) => TrapPlace { file: module.mir.registry.str(file).to_owned(), line },
        (None, Origin::Text { name, .. }) if module.linked.find(site.loc).is_none() => TrapPlace {
            file: name.clone(),
            line: line_ends.partition_point(|&end| end < site.loc.0 as usize) as u32 + 1,
        },
        (None, _) => {
            let (file, line) = module.place(site.loc).map(|place| (place.file, place.line)).unwrap_or_default();
            TrapPlace { file, line }
        }
    };
    let binding = host.set.map(|_| Host::TRAP_BINDING);
    Some(Traps { set: host.set, binding, places: host.traps.iter().map(place).collect() })
}
