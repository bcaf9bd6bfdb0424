//! Buffers that a shader packs by its own rules, on a device that cannot store all their numbers. The declared type
//! finds the bytes, and the variable holds words.
//!
//! ```text
//! [? x <3 x half>], packed into 6 bytes each: the program's offset 8 * %i + 2 is byte 6 * %i + 2 of [? x i32]
//! ```

use super::descend::Chain;
use super::lowering::Lowering;
use super::shape::Parts;
use crate::ir::Type;
use crate::passes::vulkan::memory::{Bounds, Offset, Term, gcd};

impl<'s> Lowering<'_, '_, 's> {
    /// The same place among the words, if `chain` has got to the numbers of the view that hold all of a `ty`.
    pub(super) fn in_words(&mut self, chain: &Chain<'s>, ty: Type) -> Option<Chain<'s>> {
        let layout = self.layout;
        let registry = self.code.registry;
        let mut shape = layout.view.as_ref().filter(|_| chain.is_in_view)?;
        let size = registry.store_size_of(ty) as i64;
        if !ty.is_numeric() || !(chain.holds(ty, size) || chain.is_in_scalar(size)) {
            return None;
        }
        let (prefix, path) = chain.path.split_at(layout.prefix_length());
        let mut offset = Offset::default();
        for &index in path {
            let known = registry.as_signed(index);
            match known {
                Some(known) => offset.shift(registry.offset_of(shape.ty, known as u64) as i64),
                None => offset
                    .add(self.code, Term { index, stride: registry.stride_of(shape.ty) as i64, bounds: Bounds::ANY }),
            }
            shape = match &shape.parts {
                Parts::Members(members) => &members[known? as usize].1,
                Parts::Elements { element, .. } => element,
                Parts::None => return None,
            };
        }
        offset.add_all(self.code, &chain.offset);
        let least = chain.shape.least as i64;
        let align = if chain.offset.is_zero() { least } else { gcd(chain.align, least) };
        Some(Chain { shape: &layout.shape, path: prefix.into(), offset, align, is_in_view: false })
    }
}
