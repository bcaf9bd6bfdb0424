//! Rewrites of control flow that several stages need.

use crate::context::Settings;
use crate::error::Result;
use crate::mir::Module;

pub fn order_all_blocks(_module: &mut Module, _settings: &Settings) -> Result<()> {
    Ok(())
}
