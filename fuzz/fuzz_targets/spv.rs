//! SPIR-V. An input that has lost its magic number would only exercise the text reader.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spvisel_fuzz::{check, compilers};

const MAGIC: u32 = 0x0723_0203;

fuzz_target!(|input: &[u8]| {
    if input.starts_with(&MAGIC.to_le_bytes()) || input.starts_with(&MAGIC.to_be_bytes()) {
        check(&compilers(input), input);
    }
});
