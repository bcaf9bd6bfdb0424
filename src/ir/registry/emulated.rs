//! What the passes have done another way because the device lacks it, for `--explain` and the reflection.

use std::sync::atomic::{AtomicU32, Ordering};

use super::Registry;

bitflags::bitflags! {
    /// Users see each name in lower case, with hyphens. `docs/profiles.md` lists them.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Emulated: u32 {
        const INT8 = 1;
        const INT16 = 1 << 1;
        const INT64 = 1 << 2;
        const HALF = 1 << 3;
        const DOUBLE = 1 << 4;
        const STORAGE8 = 1 << 5;
        const STORAGE16 = 1 << 6;
        const FLOAT_ATOMICS = 1 << 7;
        const BLOCK_LAYOUT = 1 << 8;
        const DOT_PRODUCTS = 1 << 9;
        const SUBGROUPS = 1 << 10;
        const PUSH_CONSTANTS = 1 << 11;
        const INT64_ATOMICS = 1 << 12;
    }
}

impl Emulated {
    /// The reverse of [`Emulated::names`].
    pub fn named(name: &str) -> Option<Emulated> {
        Emulated::from_name(&name.to_uppercase().replace('-', "_"))
    }

    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"))
    }
}

#[derive(Default)]
pub(super) struct EmulationLog(AtomicU32);

impl Clone for EmulationLog {
    fn clone(&self) -> EmulationLog {
        EmulationLog(self.0.load(Ordering::Relaxed).into())
    }
}

impl Registry {
    /// Any thread may call it.
    pub fn note_emulated(&self, what: Emulated) {
        self.emulated.0.fetch_or(what.bits(), Ordering::Relaxed);
    }

    pub fn emulated(&self) -> Emulated {
        Emulated::from_bits_retain(self.emulated.0.load(Ordering::Relaxed))
    }
}
