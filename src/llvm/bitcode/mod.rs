//! Reads LLVM bitcode.
use crate::error::Result;
use crate::mir::Module;

/// Whether `input` starts like bitcode, bare or in the wrapper that Apple's tools add.
pub fn is_bitcode(input: &[u8]) -> bool {
    matches!(input, [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..])
}

pub(super) fn read(_: &[u8], _: impl super::Configure) -> Result<Module> {
    Err(super::unsupported(0, "bitcode"))
}
