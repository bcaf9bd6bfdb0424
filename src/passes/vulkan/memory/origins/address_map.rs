//! The addresses that variables are given, where the program sees the bits of a pointer.
//!
//! Each has a tag in the high bits, and the offset in the low ones. With 64-bit pointers the tags are odd and fill the
//! high word, so that one `or` finds the tag on either side of a variable's start. With 32-bit pointers they take as
//! few bits as the entry point with the most such variables needs.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::pools::Homes;
use crate::base::{Error, Result};
use crate::ir::{Module, Operand, Type};
use crate::passes::vulkan::memory::points_to::Owner;
use crate::passes::vulkan::memory::{Code, Declaration, Variable};
use crate::tables::op;

/// Sets tags apart from device addresses, whose bits 52 to 55 are all alike on every device.
const BESIDE_DEVICE_ADDRESSES: u32 = 0x5A5A_0000;

/// Offsets are signed where they are ordered or come out of a pointer's bits.
pub const SIGNED_OFFSETS: u64 = 1 << 31;

#[derive(Default)]
pub struct AddressMap {
    /// From 1, since 0 is null's. Variables of different entry points may have the same.
    numbers: HashMap<Variable, u32>,
    count: u32,
    offset_bits: u32,
    first_tag: u32,
    homes: Homes,
}

impl AddressMap {
    pub fn new(
        module: &Module,
        exposed: &BTreeMap<Variable, Owner>,
        homes: Homes,
        has_device_addresses: bool,
    ) -> Result<AddressMap> {
        let is_own = |owner: &Owner| matches!(owner, Owner::Entry(_));
        let shared = exposed.values().filter(|owner| !is_own(owner)).count() as u32;
        let mut counts = HashMap::new();
        let mut numbers = HashMap::new();
        for (&variable, owner) in exposed {
            let count = counts.entry(is_own(owner).then_some(owner)).or_insert(if is_own(owner) { shared } else { 0 });
            *count += 1;
            numbers.insert(variable, *count);
        }
        let count = counts.into_values().max().unwrap_or(0);
        let offset_bits = if module.registry.pointer_bits() == 64 { 32 } else { count.max(1).leading_zeros() };
        let first_tag = if has_device_addresses { BESIDE_DEVICE_ADDRESSES } else { 0 };
        let map = AddressMap { numbers, count, offset_bits, first_tag, homes };
        let limit = map.max_size();
        let mut declarations = exposed.keys().map(|&variable| Declaration::of(module, variable));
        if let Some(large) = declarations.find(|it| module.registry.size_of(it.ty) > limit) {
            let message = format!("on Vulkan this variable may take {limit} bytes, since its address is kept as data");
            return Err(Error::limit(large.loc, message));
        }
        Ok(map)
    }

    pub fn number(&self, variable: Variable) -> Option<u32> {
        self.numbers.get(&variable).copied()
    }

    /// The highest number that a variable has.
    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn tag(&self, number: u32) -> u32 {
        if self.offset_bits == 32 { self.first_tag + 2 * number + 1 } else { number }
    }

    /// The size up to which an address tells its variable.
    pub fn max_size(&self) -> u64 {
        if self.offset_bits == 32 { SIGNED_OFFSETS } else { (1 << self.offset_bits) - self.margin() }
    }

    /// How far before its variable a 32-bit pointer may point, as one does after a loop that steps backwards.
    fn margin(&self) -> u64 {
        (1 << self.offset_bits) / 16
    }

    /// The bits of a pointer to the start of `variable`; 0 if the program never sees them.
    pub fn start(&self, variable: Variable) -> u64 {
        let (home, offset) = self.homes.get(&variable).copied().unwrap_or((variable, 0));
        self.number(home).map_or(0, |number| (u64::from(self.tag(number)) << self.offset_bits) + offset)
    }

    /// The tag and the offset in `bits`, an integer as wide as a pointer. `only` is its variable, if that is known.
    pub fn decode(&self, code: &mut Code, bits: Operand, only: Option<Variable>) -> (Operand, Operand) {
        if self.offset_bits == 32 {
            let words = code.words(bits);
            let high = code.extract(Type::I32, words, 1);
            return (code.word_op(op::G_OR, high, 1), code.resize(Type::I32, bits));
        }
        let rounded = code.word_op(op::G_ADD, bits, self.margin() as i64);
        let tag = code.word_op(op::G_LSHR, rounded, self.offset_bits.into());
        let start = match only {
            Some(variable) => code.word(self.start(variable) as i64),
            None => code.word_op(op::G_SHL, tag, self.offset_bits.into()),
        };
        (tag, code.build(op::G_SUB, Type::I32, &[bits, start]))
    }
}
