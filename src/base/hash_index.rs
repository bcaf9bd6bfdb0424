//! Finds things that are kept in a list by their hash.

use hashbrown::HashTable;
use hashbrown::hash_table::{Entry, VacantEntry};

/// Each place in a list with the hash of what is there. Small entries keep a large table in the cache, and growing it
/// visits no item.
#[derive(Clone, Default)]
pub struct HashIndex(HashTable<(u32, u32)>);

/// Where the place of a new item goes.
pub struct Vacancy<'a> {
    entry: VacantEntry<'a, (u32, u32)>,
    hash: u32,
}

/// Spreads a hash that is stored in 32 bits over the 64 that a table looks at.
#[inline]
pub fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn rehash(&(_, hash): &(u32, u32)) -> u64 {
    spread(hash)
}

impl HashIndex {
    /// The place that has this `hash` and `is_match`.
    #[inline]
    pub fn find(&self, hash: u32, is_match: impl Fn(u32) -> bool) -> Option<u32> {
        self.0.find(spread(hash), |&(place, known)| known == hash && is_match(place)).map(|&(place, _)| place)
    }

    /// Like [`HashIndex::find`], ready to add what is missing.
    #[inline]
    pub fn entry(&mut self, hash: u32, is_match: impl Fn(u32) -> bool) -> Result<u32, Vacancy<'_>> {
        match self.0.entry(spread(hash), |&(place, known)| known == hash && is_match(place), rehash) {
            Entry::Occupied(entry) => Ok(entry.get().0),
            Entry::Vacant(entry) => Err(Vacancy { entry, hash }),
        }
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more, rehash);
    }

    /// Empties it, and keeps room for about `kept` places, since clearing takes as long as the room is large.
    pub fn clear(&mut self, kept: usize) {
        self.0.clear();
        self.0.shrink_to(kept, rehash);
    }
}

impl Vacancy<'_> {
    #[inline]
    pub fn fill(self, place: u32) {
        self.entry.insert((place, self.hash));
    }
}
