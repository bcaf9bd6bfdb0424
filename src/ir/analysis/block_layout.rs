//! Holds the layout of a block against Vulkan's rules, under "Offset and Stride Assignment".

use hashbrown::HashMap;

use crate::ir::{Registry, Type, round_up};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum BlockRules {
    /// What any device takes for storage buffers and push constants.
    Base,
    /// What any device takes for uniform buffers: arrays and structs start at multiples of 16.
    Extended,
    /// Vulkan 1.0's: a vector too starts at a multiple of its alignment.
    Strict,
    /// WGSL's, which naga cannot pad: as `Strict`, and with no gap that those rules do not ask for.
    Natural,
}

/// From the start of a `ty` to the end of its last scalar.
pub(crate) fn extent(registry: &Registry, ty: Type) -> u64 {
    let last = registry.member_count(ty).checked_sub(1).filter(|_| ty.is_aggregate());
    match last.and_then(|last| Some((registry.offset_of(ty, last), registry.member(ty, last)?))) {
        Some((offset, member)) => offset.saturating_add(extent(registry, member)),
        None => registry.store_size_of(ty),
    }
}

#[derive(Default)]
pub(crate) struct BlockLayouts(HashMap<(Type, BlockRules), Option<u64>>);

impl BlockLayouts {
    pub fn keeps(&mut self, registry: &Registry, ty: Type, rules: BlockRules) -> bool {
        self.alignment(registry, ty, rules).is_some()
    }

    /// The alignment of `ty`, if it keeps the rules.
    fn alignment(&mut self, registry: &Registry, ty: Type, rules: BlockRules) -> Option<u64> {
        if !ty.is_aggregate() {
            return Some(registry.align_of(ty));
        }
        if let Some(&known) = self.0.get(&(ty, rules)) {
            return known;
        }
        let found = self.of_aggregate(registry, ty, rules);
        *self.0.entry((ty, rules)).or_insert(found)
    }

    fn of_aggregate(&mut self, registry: &Registry, ty: Type, rules: BlockRules) -> Option<u64> {
        let mut widest = if rules == BlockRules::Extended { 16 } else { 1 };
        let Some(fields) = registry.struct_type(ty) else {
            let element = registry.member(ty, 0)?;
            let align = self.alignment(registry, element, rules)?.max(widest);
            let stride = registry.stride_of(ty);
            let has_gaps = rules == BlockRules::Natural && stride != round_up(extent(registry, element), align);
            return (stride.is_multiple_of(align) && !has_gaps).then_some(align);
        };
        let mut free = 0;
        for (&member, &offset) in fields.members.iter().zip(registry.offsets_of(ty)) {
            let align = self.alignment(registry, member, rules)?;
            let size = extent(registry, member);
            let is_aligned = match size {
                _ if rules == BlockRules::Natural => offset == round_up(free, align),
                _ if !member.is_vector() || rules == BlockRules::Strict => offset.is_multiple_of(align),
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
