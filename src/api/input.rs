//! Tells the kinds of input apart by their contents, and hands each to its reader.

use super::{Module, Origin};
use crate::base::{Error, Loc, Result, limits};
use crate::front::llvm;
use crate::ir;
use crate::ir::Settings;

/// `triple` overrides the input's own. `settings_for` gives the settings for a triple.
pub(super) fn read(
    name: &str,
    bytes: Vec<u8>,
    triple: Option<&str>,
    settings_for: impl FnOnce(&str) -> Result<Settings>,
) -> Result<Module> {
    let name = name.to_owned();
    let is_bitcode = llvm::is_bitcode(&bytes);
    let parsed = if bytes.len() > limits::INPUT_BYTES {
        Err(Error::limit(Loc::UNKNOWN, format!("the input is past the limit of {} bytes", limits::INPUT_BYTES)))
    } else if let Some(reason) = llvm::foreign_reason(&bytes) {
        Err(Error::malformed(Loc::UNKNOWN, reason))
    } else if !is_bitcode && ir::text::is_mir(&bytes) {
        ir::text::parse(&bytes, triple)
    } else {
        llvm::read(&bytes, |own| {
            let triple = triple.unwrap_or(own);
            Ok((triple.to_owned(), settings_for(triple)?))
        })
    };
    let origin = if is_bitcode { Origin::Binary { name } } else { Origin::Text { name, text: bytes } };
    match parsed {
        Ok(mir) => Ok(Module::new(mir, origin)),
        Err(error) => {
            let place = origin.place_in_file(error.loc());
            Err(super::module::placed(error, place))
        }
    }
}
