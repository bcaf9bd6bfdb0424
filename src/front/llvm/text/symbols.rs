//! What the names of one scope stand for.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;

use super::scanner::Name;
use crate::base::HashIndex;

const USUAL_NAMES: usize = 200;

/// A map from names, in which numbered names index an array.
pub(super) struct Symbols<'a, T> {
    numbered: Vec<Option<T>>,
    /// Numbers from here on are hashed, so that memory follows the size of the text and not the numbers in it.
    numbered_limit: usize,
    /// In the order of their first mention, so that those in use are close together.
    named: Vec<(Name<'a>, T)>,
    places: HashIndex,
    hasher: DefaultHashBuilder,
}

impl<T: Copy> Default for Symbols<'_, T> {
    fn default() -> Self {
        Symbols::new(0)
    }
}

impl<'a, T: Copy> Symbols<'a, T> {
    /// An empty scope that spans `text_length` bytes.
    pub fn new(text_length: usize) -> Self {
        Symbols {
            numbered: Vec::new(),
            numbered_limit: text_length / 4,
            named: Vec::new(),
            places: HashIndex::default(),
            hasher: Default::default(),
        }
    }

    /// Empties it for a scope that spans `text_length` bytes, and keeps its memory.
    pub fn reset(&mut self, text_length: usize) {
        self.numbered.clear();
        self.numbered_limit = text_length / 4;
        self.named.clear();
        self.places.clear(USUAL_NAMES);
    }

    /// A short cut for [`Symbols::get`], which may miss a name that is there.
    #[inline(always)]
    pub fn get_numbered(&self, number: u32) -> Option<&T> {
        self.numbered.get(number as usize)?.as_ref()
    }

    /// A short cut for [`Symbols::insert`], which does nothing if the name is known or there is no room for it yet.
    #[inline(always)]
    pub fn try_add(&mut self, number: u32, value: T) -> bool {
        let free = self.numbered.get_mut(number as usize).filter(|slot| slot.is_none());
        free.map(|slot| *slot = Some(value)).is_some()
    }

    #[inline]
    pub fn get(&self, name: &Name<'a>) -> Option<T> {
        match *name {
            Name::Number(number) if (number as usize) < self.numbered_limit => *self.numbered.get(number as usize)?,
            _ => self.get_named(name),
        }
    }

    /// Returns what the name stood for before.
    #[inline(always)]
    pub fn insert(&mut self, name: &Name<'a>, value: T) -> Option<T> {
        match *name {
            Name::Number(number) if (number as usize) < self.numbered_limit => {
                let index = number as usize;
                if index >= self.numbered.len() {
                    self.numbered.resize((index + 64).min(self.numbered_limit), None);
                }
                self.numbered[index].replace(value)
            }
            _ => self.insert_named(name, value),
        }
    }

    fn get_named(&self, name: &Name<'a>) -> Option<T> {
        let place =
            self.places.find(self.hasher.hash_one(name) as u32, |place| self.named[place as usize].0 == *name)?;
        Some(self.named[place as usize].1)
    }

    fn insert_named(&mut self, name: &Name<'a>, value: T) -> Option<T> {
        match self.places.entry(self.hasher.hash_one(name) as u32, |place| self.named[place as usize].0 == *name) {
            Ok(place) => Some(std::mem::replace(&mut self.named[place as usize].1, value)),
            Err(vacancy) => {
                vacancy.fill(self.named.len() as u32);
                self.named.push((name.clone(), value));
                None
            }
        }
    }
}
