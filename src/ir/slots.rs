//! The one walk of a list of operands through SPIR-V's grammar.
//!
//! ```text
//! OpLoad takes (IdRef, MemoryAccess?).  %p fills the first, Aligned the second, and that adds a LiteralInteger for 4.
//! ```

use smallvec::{SmallVec, smallvec};

use crate::ir::Operand;
use crate::tables::Opcode;
use crate::tables::grammar::{self, Category, Count, OperandKind, Slot};

/// The places that are still to be filled.
pub struct Slots {
    listed: &'static [Slot],
    /// Those that operands have added, which come first. The next one is last.
    added: SmallVec<[Slot; 4]>,
}

impl Slots {
    #[inline]
    pub fn new(listed: &'static [Slot]) -> Slots {
        Slots { listed, added: SmallVec::new() }
    }

    /// A single operand of this kind.
    pub fn of_kind(kind: OperandKind) -> Slots {
        Slots { listed: &[], added: smallvec![Slot { kind, count: Count::One }] }
    }

    /// Those of a SPIR-V instruction; none for a generic one.
    pub fn of_opcode(op: Opcode) -> Slots {
        Slots::new(grammar::instruction(op.index()).map_or(&[], |instruction| instruction.operands()))
    }

    /// The parameters of a decoration, an execution mode or another enumerant.
    pub fn of_enumerant(kind: OperandKind, value: u32) -> Slots {
        Slots::new(kind.enumerant(value).map_or(&[], |enumerant| enumerant.parameters()))
    }

    /// What belongs in the next place.
    pub fn next_kind(&self) -> Option<OperandKind> {
        self.added.last().or(self.listed.first()).map(|slot| slot.kind.parts().first().unwrap_or(slot).kind)
    }

    /// Puts `operand` in the next place, and says what belongs there. `None` if no place is left.
    pub fn fill(&mut self, operand: Operand) -> Option<OperandKind> {
        let kind = self.take()?;
        if let (Category::ValueEnum | Category::BitEnum, Operand::Lit(word)) = (kind.category(), operand) {
            self.add_parameters(kind, word);
        }
        Some(kind)
    }

    /// Takes the next place. An enumerant that goes there needs [`Slots::add_parameters`].
    #[inline(always)]
    pub fn take(&mut self) -> Option<OperandKind> {
        let slot = if self.added.is_empty() { *self.listed.first()? } else { *self.added.last()? };
        if slot.count != Count::Repeated && self.added.pop().is_none() {
            self.listed = &self.listed[1..];
        }
        if slot.kind.category() != Category::Composite {
            return Some(slot.kind);
        }
        let &[first, second] = slot.kind.parts() else { return Some(slot.kind) };
        self.added.push(second);
        Some(first.kind)
    }

    /// Makes the parameters of an enumerant, or of each bit of a mask, the next places.
    pub fn add_parameters(&mut self, kind: OperandKind, word: u32) {
        let end = self.added.len();
        for enumerant in kind.values_in(word).filter_map(|value| kind.enumerant(value)) {
            enumerant.parameters().iter().for_each(|&slot| self.added.push(slot));
        }
        self.added[end..].reverse();
    }

    /// The first place that may not stay empty.
    pub fn missing(&self) -> Option<OperandKind> {
        self.added.iter().rev().chain(self.listed).find(|slot| slot.count == Count::One).map(|slot| slot.kind)
    }
}
