//! What every pass asks of constants, kept where it takes one load and no look into the interner.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use super::Type;
use crate::base::Const;

/// Few modules have more constants.
const CONSTANTS: usize = 448;
const SMALL_WORDS: usize = 64;

/// In the low half of an entry: the constant is no scalar that fits there.
const OTHER: u32 = u32::MAX;

/// Zero stands for what has not been asked yet. Threads that fill one entry write the same.
pub struct Recent {
    /// By constant: its type, which is never void, and below that its bits.
    constants: [AtomicU64; CONSTANTS],
    /// By the value of an `i32`: one more than the number of its constant.
    words: [AtomicU32; SMALL_WORDS],
}

impl Default for Recent {
    fn default() -> Recent {
        Recent { constants: [const { AtomicU64::new(0) }; _], words: [const { AtomicU32::new(0) }; _] }
    }
}

impl Clone for Recent {
    fn clone(&self) -> Recent {
        Recent::default()
    }
}

impl Recent {
    /// The type of `constant`, and its bits if it is a scalar below `u32::MAX`.
    #[inline(always)]
    pub fn get(&self, constant: Const) -> Option<(Type, Option<u32>)> {
        let entry = self.constants.get(constant.as_u32() as usize)?.load(Ordering::Relaxed);
        (entry != 0).then(|| (Type::from_bits((entry >> 32) as u32), Some(entry as u32).filter(|&bits| bits != OTHER)))
    }

    pub fn set(&self, constant: Const, ty: Type, bits: Option<u64>) {
        let bits = bits.and_then(|bits| u32::try_from(bits).ok()).unwrap_or(OTHER);
        if let Some(entry) = self.constants.get(constant.as_u32() as usize) {
            entry.store(u64::from(ty.to_bits()) << 32 | u64::from(bits), Ordering::Relaxed);
        }
    }

    /// The `i32` with these bits, which `intern` gives if it is not known.
    #[inline(always)]
    pub fn word(&self, bits: u64, intern: impl FnOnce() -> Const) -> Const {
        let entry = usize::try_from(bits).ok().and_then(|bits| self.words.get(bits));
        if let Some(number) = entry.and_then(|entry| entry.load(Ordering::Acquire).checked_sub(1)) {
            return Const::from_u32(number);
        }
        let constant = intern();
        entry.inspect(|entry| entry.store(constant.as_u32() + 1, Ordering::Release));
        constant
    }
}
