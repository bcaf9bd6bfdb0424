//! Tells the kinds of input apart by their contents, and hands each to its reader.

use super::{Module, Origin};
use crate::context::Settings;
use crate::entity::Loc;
use crate::error::{Error, Result};
use crate::{limits, llvm, mir};

/// `triple` overrides the input's own. `settings_for` gives the settings for a triple.
pub(super) fn read(
    name: &str,
    bytes: Vec<u8>,
    triple: Option<&str>,
    settings_for: impl FnOnce(&str) -> Result<Settings>,
) -> Result<Module> {
    let (name, is_bitcode) = (name.to_owned(), llvm::is_bitcode(&bytes));
    let parsed = if bytes.len() > limits::INPUT_BYTES {
        Err(Error::limit(Loc::UNKNOWN, format!("the input is past the limit of {} bytes", limits::INPUT_BYTES)))
    } else if let Some(reason) = llvm::foreign_reason(&bytes) {
        Err(Error::malformed(Loc::UNKNOWN, reason))
    } else if !is_bitcode && mir::text::is_mir(&bytes) {
        mir::text::parse(&bytes, triple)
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
