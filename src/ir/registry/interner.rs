//! An append-only set that many threads can add to through a shared reference.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::DefaultHashBuilder;

use crate::base::HashIndex;

/// Gives equal values the same number. Reading a value by its number takes no lock.
pub struct Interner<T> {
    values: boxcar::Vec<T>,
    numbers: Mutex<HashIndex>,
    /// By hash, one more than a number that was asked for lately. Most questions end here, without the lock.
    recent: Box<[AtomicU32; RECENT]>,
    hasher: DefaultHashBuilder,
}

const RECENT: usize = 256;
/// Room for this many spares a small module all rehashing.
const USUAL: usize = 56;

impl<T> Interner<T> {
    /// The number of the value that `is_match`es `key`; `make` is called only if there is none yet.
    #[inline]
    pub fn intern<K: Hash>(&self, key: K, is_match: impl Fn(&K, &T) -> bool, make: impl FnOnce(K) -> T) -> u32 {
        let hash = self.hasher.hash_one(&key) as u32;
        let recent = &self.recent[hash as usize % RECENT];
        if let Some(number) = recent.load(Ordering::Acquire).checked_sub(1).filter(|&n| is_match(&key, self.get(n))) {
            return number;
        }
        let number = self.find_or_add(hash, key, is_match, make);
        recent.store(number + 1, Ordering::Release);
        number
    }

    #[inline(never)]
    fn find_or_add<K>(&self, hash: u32, key: K, is_match: impl Fn(&K, &T) -> bool, make: impl FnOnce(K) -> T) -> u32 {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        if self.len() == 0 {
            numbers.reserve(USUAL);
        }
        numbers.entry(hash, |number| is_match(&key, self.get(number))).unwrap_or_else(|vacancy| {
            let number = self.values.push(make(key)) as u32;
            vacancy.fill(number);
            number
        })
    }

    #[inline]
    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }

    pub fn len(&self) -> usize {
        self.values.count()
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        let recent = Box::new([const { AtomicU32::new(0) }; RECENT]);
        let hasher = DefaultHashBuilder::default();
        Interner { values: boxcar::Vec::new(), numbers: Mutex::default(), recent, hasher }
    }
}

impl<T: Clone> Clone for Interner<T> {
    fn clone(&self) -> Self {
        let numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let values = self.values.clone();
        let numbers = Mutex::new(numbers.clone());
        Interner { values, numbers, hasher: self.hasher.clone(), ..Interner::default() }
    }
}
