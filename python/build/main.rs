//! Generates both halves of the binding from the library's own sources, so that a new method of the Builder, a new
//! option or a new field of the reflection needs no work here.
//!
//! ```text
//! /// Adds floats.                                def fadd(self, a: Operand, b: Operand) -> Value:
//! pub fn fadd(&mut self,                   =>         """Adds floats."""
//!     a: impl Into<Operand>,                          return Value._of(self._call("fadd", a, b), self._builder)
//!     b: impl Into<Operand>) -> Value
//!                                                 "fadd" => builder.fadd(arguments.get(0, "a")?, …).into_data(),
//! ```
//!
//! What it cannot express it leaves out, and `tests/test_generated.py` then fails.

mod macros;
mod model;
mod names;
mod python;
mod rust;
mod sources;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("DEP_SPVISEL_0.1_ROOT")?);
    let generated = PathBuf::from(env::var("DEP_SPVISEL_0.1_GENERATED")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let api = sources::read(&root.join("src"), &generated)?;
    for (name, text) in [
        ("generated.rs", rust::generate(&api)),
        ("_types.py", python::types(&api)),
        ("_methods.py", python::methods(&api)),
        ("_options.py", python::options(&api)),
        ("_prototypes.py", python::records("What each entry point takes, whatever the target.", &api.prototypes)),
        ("reflect.py", python::records("What a host needs to know to launch a compiled module.", &api.reflection)),
    ] {
        fs::write(out.join(name), text)?;
    }
    Ok(())
}
