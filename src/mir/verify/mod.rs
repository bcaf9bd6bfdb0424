//! The verifier.

use crate::context::Settings;
use crate::error::Result;
use crate::mir::Module;

pub fn run(_module: &mut Module, _settings: &Settings) -> Result<()> {
    Ok(())
}
