//! A module's `target datalayout`: the sizes and alignments that it gives to numbers, pointers and vectors.
//!
//! `memory_types` and `relayout` honour one that differs from SPIR-V's.

use std::collections::BTreeMap;

use super::source_target::AddressSpaces;
use crate::base::Result;
use crate::front::llvm::{malformed, unsupported};
use crate::ir::{Registry, Space, Type, round_up};

/// In bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Extent {
    pub size: u64,
    pub align: u64,
}

impl Extent {
    pub fn new(unpadded: u64, align: u64) -> Extent {
        Extent { size: round_up(unpadded, align), align }
    }

    pub fn in_spirv(registry: &Registry, ty: Type) -> Extent {
        Extent { size: registry.size_of(ty), align: registry.align_of(ty) }
    }
}

#[derive(Clone)]
pub(super) struct DataLayout {
    /// Alignments in bytes, by widths in bits.
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    /// Whether a vector that `vectors` lacks is aligned as its element.
    aligns_vectors_as_elements: bool,
    pub struct_align: u64,
    /// The pointers of any space that `pointers` lacks.
    default_pointer: Extent,
    pointers: BTreeMap<Space, Extent>,
}

impl DataLayout {
    /// `None` if `text` is empty, or lays out every type as SPIR-V does.
    pub fn if_foreign(text: &str, spaces: AddressSpaces, registry: &Registry, at: usize) -> Result<Option<DataLayout>> {
        const CLANGS: &str = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
        if text.is_empty() || matches!(text.strip_prefix(CLANGS), Some("" | "-G1" | "-n8:16:32:64" | "-n8:16:32:64-G1"))
        {
            return Ok(None);
        }
        let mut layout = DataLayout {
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            aligns_vectors_as_elements: false,
            struct_align: 1,
            default_pointer: Extent::new(8, 8),
            pointers: BTreeMap::new(),
        };
        for part in text.split('-') {
            if part == "E" {
                return Err(unsupported(at, "a big-endian data layout"));
            }
            layout.note(part, spaces).ok_or_else(|| malformed(at, format!("`{part}` is no part of a data layout")))?;
        }
        // The module is being compiled for another width of pointers, as `--mtriple` may ask.
        if layout.default_pointer.size != u64::from(registry.pointer_bits() / 8) {
            layout.default_pointer = Extent::in_spirv(registry, registry.size_type());
            layout.pointers.clear();
        }
        Ok((!layout.is_spirvs(registry)).then_some(layout))
    }

    /// Parts that bear on no size or offset are passed over.
    fn note(&mut self, part: &str, spaces: AddressSpaces) -> Option<()> {
        if part == "ve" {
            self.aligns_vectors_as_elements = true;
            return Some(());
        }
        let Some((kind @ ("i" | "f" | "v" | "a" | "p"), fields)) = part.split_at_checked(1) else { return Some(()) };
        let mut fields = fields.split(':');
        // An address space may have flags before its number, and a name after it.
        let subject = fields.next()?.trim_start_matches(['u', 'e']).split('(').next()?;
        let subject = if subject.is_empty() { 0 } else { subject.parse::<u32>().ok()?.into() };
        let mut bytes = || Some(u64::from(fields.next()?.parse::<u32>().ok()?).div_ceil(8).max(1));
        let size = if kind == "p" { bytes()? } else { 0 };
        let align = bytes().filter(|align| align.is_power_of_two())?;
        match kind {
            "i" => _ = self.integers.insert(subject, align),
            "f" => _ = self.floats.insert(subject, align),
            "v" => _ = self.vectors.insert(subject, align),
            "a" => self.struct_align = align,
            _ if subject == 0 => self.default_pointer = Extent::new(size, align),
            _ => self.pointers.extend(spaces.get(subject).map(|space| (space, Extent::new(size, align)))),
        }
        Some(())
    }

    fn is_spirvs(&self, registry: &Registry) -> bool {
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let pointer = Extent::in_spirv(registry, registry.size_type());
        self.integers.iter().all(|(&bits, &align)| align == natural(bits).min(8))
            && self.floats.iter().all(|(&bits, &align)| bits > 64 || align == natural(bits))
            && self.vectors.iter().all(|(&bits, &align)| align == natural(bits))
            && self.struct_align == 1
            && !self.aligns_vectors_as_elements
            && self.pointers.values().chain([&self.default_pointer]).all(|&extent| extent == pointer)
    }

    /// Of a number, a pointer or a vector; `None` where the layout has nothing to say.
    pub fn extent(&self, registry: &Registry, ty: Type) -> Option<Extent> {
        let pointer = ty.space().map(|space| self.pointers.get(&space).unwrap_or(&self.default_pointer));
        let lane_bits = pointer.map_or(registry.scalar_bits(ty).into(), |pointer| pointer.size * 8);
        let bits = lane_bits * u64::from(ty.lanes());
        let align = if ty.is_vector() {
            match self.vectors.get(&bits) {
                Some(&align) => align,
                None if self.aligns_vectors_as_elements => self.extent(registry, ty.scalar())?.align,
                None => bits.div_ceil(8).next_power_of_two(),
            }
        } else if ty.is_int() {
            *self.integers.range(bits..).next().or(self.integers.last_key_value())?.1
        } else if ty.is_float() {
            self.floats.get(&bits).copied().unwrap_or(bits / 8)
        } else {
            pointer?.align
        };
        Some(Extent::new(bits.div_ceil(8), align))
    }
}
