//! Tells the kinds of input apart by their contents, and hands each to its reader.

use super::{Module, Origin};
use crate::context::Settings;
use crate::entity::Loc;
use crate::error::{Error, Result};
use crate::{limits, mir};

/// Raw bitcode, and bitcode in its wrapper.
const BITCODE: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// How files that are given by mistake start, and what to tell their user.
const MISTAKES: [(&[&[u8]], &str); 4] = [
    (&[b"\xFF\xFE", b"\xFE\xFF"], "this file is UTF-16; save it as UTF-8"),
    (
        &[b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"],
        "this is SPIR-V already, which is what spvisel writes; `spirv-dis` shows it as text",
    ),
    (&[b"; SPIR-V"], "this is SPIR-V assembly, which is what spvisel writes; `spirv-as` assembles it"),
    (&[b"\x7FELF", b"!<arch>"], "this is an object file or an archive; have clang write LLVM IR, with `-emit-llvm`"),
];

/// `settings` are those for the default triple, since the module's own is not known yet.
pub(super) fn read(name: &str, bytes: Vec<u8>, triple: Option<&str>, settings: &Settings) -> Result<Module> {
    let (name, is_bitcode) = (name.to_owned(), BITCODE.iter().any(|magic| bytes.starts_with(magic)));
    let parsed = refuse_mistakes(&bytes, is_bitcode).and_then(|()| {
        if !is_bitcode && mir::text::is_mir(&bytes) {
            mir::text::parse(&bytes, triple)
        } else {
            read_llvm(&bytes, triple, settings)
        }
    });
    let origin = if is_bitcode { Origin::Binary { name } } else { Origin::Text { name, text: bytes } };
    match parsed {
        Ok(mir) => Ok(Module { mir, origin }),
        Err(error) => {
            let place = origin.place_in_file(error.loc());
            Err(super::module::placed(error, place))
        }
    }
}

fn read_llvm(_bytes: &[u8], _triple: Option<&str>, _settings: &Settings) -> Result<mir::Module> {
    Err(Error::unsupported(Loc::UNKNOWN, "this is no MIR text"))
}

fn refuse_mistakes(bytes: &[u8], is_bitcode: bool) -> Result<()> {
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Error::limit(
            Loc::UNKNOWN,
            format!("the input is past the limit of {} bytes", limits::INPUT_BYTES),
        ));
    }
    // Without a byte-order mark, UTF-16 shows by the zero in its first character.
    let is_unmarked_utf16 = !is_bitcode && matches!(bytes, [0, 1..=255, 0, ..] | [1..=255, 0, _, 0, ..]);
    let starts_with = |starts: &[&[u8]]| starts.iter().any(|start| bytes.starts_with(start));
    let mistake =
        if is_unmarked_utf16 { MISTAKES.first() } else { MISTAKES.iter().find(|(starts, _)| starts_with(starts)) };
    mistake.map_or(Ok(()), |&(_, advice)| Err(Error::malformed(Loc::UNKNOWN, advice)))
}
