//! Where modules come from. `read` tells LLVM IR, bitcode, SPIR-V and MIR text apart by their contents, and hands each
//! to its reader; a [`Module`] keeps its input, so that errors can point into it.
//!
//! ```text
//! %y = add nsw i32 %x, 1      becomes      %y: i32 = G_ADD nsw %x, i32 1
//! ```

mod link;
mod llvm;
mod migrate;
mod module;
mod spirv;

pub use self::link::link;
pub use self::llvm::Settings;
pub use self::migrate::migrate;
pub use self::module::Module;
pub(crate) use self::module::{Call, Origin, WithoutExports};
use crate::base::{Error, Loc, Result, limits};
use crate::{ir, verify};

pub fn read(name: &str, bytes: Vec<u8>, settings: &Settings) -> Result<Module> {
    let name = name.to_owned();
    let is_bitcode = llvm::is_bitcode(&bytes);
    let is_spirv = spirv::is_spirv(&bytes);
    let parsed = if bytes.len() > limits::INPUT_BYTES {
        Err(Error::limit(Loc::UNKNOWN, format!("the input is past the limit of {} bytes", limits::INPUT_BYTES)))
    } else if is_spirv {
        spirv::read(&bytes, settings)
    } else if let Some(reason) = llvm::foreign_reason(&bytes) {
        Err(Error::malformed(Loc::UNKNOWN, reason))
    } else if !is_bitcode && ir::text::is_mir(&bytes) {
        ir::text::parse(&bytes, settings.triple, &mut verify::Items::new(settings.rules))
    } else {
        llvm::read(&bytes, settings)
    };
    let origin = if is_spirv {
        Origin::Spirv { name }
    } else if is_bitcode {
        Origin::Binary { name, bytes }
    } else {
        Origin::Text { name, text: bytes }
    };
    match parsed {
        Ok(mir) => Ok(Module::new(mir, origin)),
        Err(error) => {
            let place = origin.place_in_file(error.loc());
            Err(module::placed(error, place))
        }
    }
}
