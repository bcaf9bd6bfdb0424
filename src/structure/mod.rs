//! Structured control flow.

use crate::context::Settings;
use crate::error::Result;
use crate::mir::Module;

pub fn run(_module: &mut Module, _settings: &Settings) -> Result<()> {
    Ok(())
}

pub fn keep_hints(_module: &mut Module, _settings: &Settings) -> Result<()> {
    Ok(())
}
