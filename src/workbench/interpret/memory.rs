//! One address space of objects with wide gaps between them, in which each byte knows whether it is poison.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::{Error, Func, Global, Loc, Result};
use crate::ir::Type;

/// The most bytes that all objects together may have.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Defined,
    Undefined,
    Poison,
}

/// Something that has an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Argument(usize),
    /// The values, where they are passed in a buffer.
    Values,
    /// The buffer in which traps are reported.
    Traps,
    /// The buffer that `printf` writes to on Vulkan.
    Printf,
    /// Those of the cooperative matrix in the variable at this address.
    Elements(u64, Type),
    Global(Global),
    Function(Func),
    BuiltIn(u32, Type),
}

/// What to call an object in an error.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Argument(usize),
    Global(&'a str),
    Variable,
}

pub struct Object<'a> {
    pub owner: Owner<'a>,
    pub bytes: Vec<u8>,
    pub states: Vec<State>,
    pub is_constant: bool,
    /// For an argument: who stored the bytes that are not defined, by the offset of each store.
    blame: BTreeMap<usize, Loc>,
}

/// What a kernel left in a buffer.
pub struct Buffer {
    pub bytes: Vec<u8>,
    states: Vec<State>,
    blame: BTreeMap<usize, Loc>,
}

impl Buffer {
    /// Each run of bytes that are not defined, whether it is merely undefined, and who stored it.
    pub fn poison(&self) -> impl Iterator<Item = (Range<usize>, bool, Loc)> {
        let mut end = 0;
        self.states.chunk_by(|a, b| a == b).filter_map(move |run| {
            let start = end;
            end += run.len();
            let loc = self.blame.range(..=start).next_back().map_or(Loc::UNKNOWN, |(_, &loc)| loc);
            (run[0] != State::Defined).then_some((start..end, run[0] == State::Undefined, loc))
        })
    }
}

pub struct Memory<'a> {
    objects: BTreeMap<u64, Object<'a>>,
    pointer_bits: u32,
    used: u64,
}

impl<'a> Memory<'a> {
    pub fn new(pointer_bits: u32) -> Memory<'a> {
        Memory { objects: BTreeMap::new(), pointer_bits, used: 0 }
    }

    /// The address of a new object with undefined contents.
    pub fn allocate(&mut self, owner: Owner<'a>, size: u64) -> Result<u64> {
        let gap: u64 = if self.pointer_bits == 64 { 1 << 40 } else { 1 << 14 };
        let end = self.objects.last_key_value().map_or(0, |(address, last)| address + last.bytes.len() as u64);
        self.allocate_at(end.next_multiple_of(gap) + gap, owner, size)
    }

    /// The same at an `address` far above all objects so far.
    pub fn allocate_at(&mut self, address: u64, owner: Owner<'a>, size: u64) -> Result<u64> {
        self.used = self.used.saturating_add(size);
        if self.used > MAX_BYTES || (address + size) >> (self.pointer_bits - 1) != 0 {
            return Err(Error::limit(Loc::UNKNOWN, format!("the interpreter has only {MAX_BYTES} bytes of memory")));
        }
        let bytes = vec![0xCD; size as usize];
        let states = vec![State::Undefined; size as usize];
        self.objects.insert(address, Object { owner, bytes, states, is_constant: false, blame: BTreeMap::new() });
        Ok(address)
    }

    /// The address of a new object that holds `bytes`.
    pub fn holding(&mut self, owner: Owner<'a>, bytes: &[u8]) -> Result<u64> {
        let address = self.allocate(owner, bytes.len() as u64)?;
        self.write(address, bytes, State::Defined, Loc::UNKNOWN)?;
        Ok(address)
    }

    pub fn free(&mut self, address: u64) -> Option<Buffer> {
        let Object { bytes, states, blame, .. } = self.objects.remove(&address)?;
        self.used -= bytes.len() as u64;
        Some(Buffer { bytes, states, blame })
    }

    pub fn protect(&mut self, address: u64) {
        self.objects.entry(address).and_modify(|object| object.is_constant = true);
    }

    /// How many bytes its object has from `address` on.
    pub fn bytes_from(&self, address: u64) -> u64 {
        let found = self.objects.range(..=address).next_back();
        found.map_or(0, |(start, object)| (object.bytes.len() as u64).saturating_sub(address - start))
    }

    fn find(&mut self, address: u64, size: u64, access: &str) -> Result<(&mut Object<'a>, Range<usize>)> {
        if size > self.bytes_from(address) {
            return Err(self.out_of_bounds(address, size, access));
        }
        let missing = || Error::malformed(Loc::UNKNOWN, format!("{access} through a pointer to nothing"));
        let (start, object) = self.objects.range_mut(..=address).next_back().ok_or_else(missing)?;
        let offset = (address - start) as usize;
        Ok((object, offset..offset + size as usize))
    }

    fn out_of_bounds(&self, address: u64, size: u64, access: &str) -> Error {
        let distance = |&(&start, object): &(&u64, &Object)| {
            start.saturating_sub(address).max(address.saturating_sub(start + object.bytes.len() as u64))
        };
        let nearest = self.objects.iter().min_by_key(distance);
        let place = match nearest.filter(|nearest| distance(nearest) < address.min(1 << 36)) {
            Some((start, object)) => {
                let owner = match object.owner {
                    Owner::Argument(index) => format!("argument {index}"),
                    Owner::Global(name) => format!("`{name}`"),
                    Owner::Variable => "a variable".to_owned(),
                };
                format!("offset {} of {owner}, which has {}", address.wrapping_sub(*start) as i64, object.bytes.len())
            }
            None => format!("address {address:#x}, where nothing lives"),
        };
        Error::malformed(Loc::UNKNOWN, format!("out of bounds: {access} of {size} bytes at {place}"))
    }

    pub fn read(&mut self, address: u64, size: u64) -> Result<(&[u8], &[State])> {
        if size == 0 {
            return Ok((&[], &[]));
        }
        let (object, range) = self.find(address, size, "a load")?;
        Ok((&object.bytes[range.clone()], &object.states[range]))
    }

    /// The bytes to overwrite. `blame` is who does so, if some will not be defined.
    pub fn open(&mut self, address: u64, size: u64, blame: Option<Loc>) -> Result<(&mut [u8], &mut [State])> {
        if size == 0 {
            return Ok((&mut [], &mut []));
        }
        let (object, range) = self.find(address, size, "a store")?;
        if object.is_constant {
            return Err(Error::malformed(Loc::UNKNOWN, "undefined behaviour: a store to constant memory"));
        }
        if let (Some(loc), Owner::Argument(_)) = (blame, object.owner) {
            object.blame.insert(range.start, loc);
        }
        Ok((&mut object.bytes[range.clone()], &mut object.states[range]))
    }

    pub fn write(&mut self, address: u64, new: &[u8], state: State, loc: Loc) -> Result<()> {
        let (bytes, states) = self.open(address, new.len() as u64, (state != State::Defined).then_some(loc))?;
        bytes.copy_from_slice(new);
        states.fill(state);
        Ok(())
    }
}
