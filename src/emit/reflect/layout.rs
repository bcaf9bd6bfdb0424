//! Holds the layout of a block against Vulkan's rules, under "Offset and Stride Assignment".

use hashbrown::HashMap;

use crate::ir::{Registry, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rules {
    /// What any device takes for storage buffers and push constants.
    Base,
    /// What any device takes for uniform buffers: arrays and structs start at multiples of 16.
    Extended,
}

/// From the start of a `ty` to the end of its last scalar.
pub(super) fn extent(registry: &Registry, ty: Type) -> u64 {
    let last = registry.member_count(ty).checked_sub(1).filter(|_| ty.is_aggregate());
    match last.and_then(|last| Some((registry.offset_of(ty, last), registry.member(ty, last)?))) {
        Some((offset, member)) => offset.saturating_add(extent(registry, member)),
        None => registry.store_size_of(ty),
    }
}

#[derive(Default)]
pub(super) struct Layouts(HashMap<(Type, Rules), Option<u64>>);

impl Layouts {
    /// The alignment of `ty`, if it keeps the rules.
    pub fn alignment(&mut self, registry: &Registry, ty: Type, rules: Rules) -> Option<u64> {
        if !ty.is_aggregate() {
            return Some(registry.align_of(ty));
        }
        if let Some(&known) = self.0.get(&(ty, rules)) {
            return known;
        }
        let found = self.of_aggregate(registry, ty, rules);
        *self.0.entry((ty, rules)).or_insert(found)
    }

    fn of_aggregate(&mut self, registry: &Registry, ty: Type, rules: Rules) -> Option<u64> {
        let mut widest = if rules == Rules::Extended { 16 } else { 1 };
        let Some(fields) = registry.struct_type(ty) else {
            let align = self.alignment(registry, registry.member(ty, 0)?, rules)?.max(widest);
            return registry.stride_of(ty).is_multiple_of(align).then_some(align);
        };
        let mut free = 0;
        for (&member, &offset) in fields.members.iter().zip(registry.offsets_of(ty)) {
            let align = self.alignment(registry, member, rules)?;
            let size = extent(registry, member);
            let is_aligned = match size {
                _ if !member.is_vector() => offset.is_multiple_of(align),
                ..=16 => offset % 16 + size <= 16,
                _ => offset.is_multiple_of(16),
            };
            if !is_aligned || offset < free {
                return None;
            }
            free =
                offset.saturating_add(size).checked_next_multiple_of(if member.is_aggregate() { align } else { 1 })?;
            widest = widest.max(align);
        }
        Some(widest)
    }
}
