//! The composites that SPIR-V makes more freely than MIR does.
//!
//! ```text
//! OpCompositeConstruct %vec3 %pair %z      becomes      G_CONSTRUCT (G_EXTRACT %pair, 0), (G_EXTRACT %pair, 1), %z
//! ```

use super::body::BodyReader;
use super::malformed;
use super::stream::Words;
use crate::base::Result;
use crate::ir::{Operand, Operands, POISON_LANE, Type};
use crate::tables::op;

impl BodyReader<'_> {
    pub(super) fn construct(&mut self, ty: Type, words: Words) -> Result<Operand> {
        let mut members = Operands::new();
        for id in words.ids() {
            let member = self.value(id)?.operand;
            let own = self.type_of(member);
            if ty.is_vector() && own.is_vector() {
                self.registry.spend_lanes(own, self.loc)?;
                members.extend((0..own.lanes()).map(|lane| self.cursor().extract(member, lane)));
            } else {
                members.push(member);
            }
        }
        self.emit(op::G_CONSTRUCT, ty, &members)
    }

    pub(super) fn replicate(&mut self, ty: Type, mut words: Words) -> Result<Operand> {
        let member = self.value(words.id()?)?.operand;
        let count = self.registry.member_count(ty);
        self.reader.spend(count).and(words.end())?;
        self.emit(op::G_CONSTRUCT, ty, &Operands::from_elem(member, count as usize))
    }

    pub(super) fn shuffle(&mut self, ty: Type, mut words: Words) -> Result<Operand> {
        let first = self.value(words.id()?)?.operand;
        let second = self.value(words.id()?)?.operand;
        let [a, b] = [first, second].map(|source| self.type_of(source));
        let mut operands = Operands::new();
        if a == b {
            operands.extend([first, second].into_iter().chain(words.0.iter().map(|&lane| lane.into())));
            return self.emit(op::G_SHUFFLE, ty, &operands);
        }
        if !(a.is_vector() && b.is_vector() && ty.is_vector()) {
            return Err(malformed("OpVectorShuffle takes and gives vectors"));
        }
        for &lane in words.0 {
            operands.push(match lane.checked_sub(a.lanes()) {
                _ if lane == POISON_LANE => self.registry.undef(ty.scalar()).into(),
                None => self.emit(op::G_EXTRACT, ty.scalar(), &[first, lane.into()])?,
                Some(lane) => self.emit(op::G_EXTRACT, ty.scalar(), &[second, lane.into()])?,
            });
        }
        self.emit(op::G_CONSTRUCT, ty, &operands)
    }

    pub(super) fn copy_logical(&mut self, source: Operand, ty: Type) -> Result<Operand> {
        if !(ty.is_aggregate() && self.type_of(source).is_aggregate()) {
            return Err(malformed("OpCopyLogical takes and gives an array or a struct"));
        }
        self.convert(source, ty)
    }
}
