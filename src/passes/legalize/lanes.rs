//! Splits vectors and puts them together.

use std::ops::Range;

use smallvec::SmallVec;

use super::parts::Editor;
use super::types::{Action, pieces};
use crate::base::Inst;
use crate::ir::{Operand, Operands, POISON_LANE, Type};
use crate::tables::{Opcode, op};

/// Where one lane comes from: a lane of a vector that is not split, or a scalar.
pub type Lane = (Operand, u32);

impl Editor<'_, '_> {
    /// The lanes of a vector; of a scalar, itself.
    pub fn lanes(&self, value: Operand) -> Vec<Lane> {
        let is_apart = value.as_const().is_some() || self.body.defined_by(value, op::G_PARTS).is_some();
        let pieces = match self.action_of(value) {
            Action::Split(_) if is_apart => self.parts(value),
            _ => Operands::from_elem(value, 1),
        };
        pieces.into_iter().flat_map(|piece| (0..self.type_of(piece).lanes()).map(move |lane| (piece, lane))).collect()
    }

    pub fn scalar(&mut self, (source, index): Lane) -> Operand {
        if self.type_of(source).is_vector() { self.extract(source, index) } else { source }
    }

    /// The vector or scalar of type `ty` with these lanes.
    pub fn gather(&mut self, ty: Type, lanes: &[Lane]) -> Operand {
        if let Action::Split(most) = self.types.action(ty) {
            let parts: Operands = pieces(ty.lanes(), most).map(|piece| self.slice(ty, lanes, piece)).collect();
            return self.whole(ty, &parts);
        }
        if !ty.is_vector() {
            return self.scalar(lanes[0]);
        }
        let is_defined = |&&(source, _): &&Lane| !self.registry.is_undef(source);
        let mut sources = lanes.iter().filter(is_defined).map(|&(source, _)| source);
        let Some(a) = sources.next() else { return self.registry.undef(ty).into() };
        let b = sources.find(|&source| source != a).unwrap_or(a);
        let source_type = self.type_of(a);
        if source_type == ty && lanes.iter().zip(0..).all(|(&lane, index)| lane == (a, index)) {
            return a;
        }
        if !source_type.is_vector() || self.type_of(b) != source_type || sources.any(|other| other != a && other != b) {
            let scalars: Operands = lanes.iter().map(|&lane| self.scalar(lane)).collect();
            return self.build(op::G_CONSTRUCT, ty, &scalars);
        }
        let selector = |&(source, index): &Lane| match source {
            _ if source == a => index,
            _ if source == b => source_type.lanes() + index,
            _ => POISON_LANE,
        };
        let operands: Operands = [a, b].into_iter().chain(lanes.iter().map(selector).map(Operand::Lit)).collect();
        self.build(op::G_SHUFFLE, ty, &operands)
    }

    fn slice(&mut self, ty: Type, lanes: &[Lane], piece: Range<u32>) -> Operand {
        self.gather(ty.with_lanes(piece.len() as u32), &lanes[piece.start as usize..piece.end as usize])
    }

    /// The types of what `inst` gives: the members of a struct, one type, or none.
    fn result_types(&self, inst: Inst) -> SmallVec<[Type; 2]> {
        match self.body[inst].ty {
            Type::VOID => SmallVec::new(),
            ty => self.registry.struct_type(ty).map_or(&[ty][..], |fields| &fields.members).into(),
        }
    }

    /// The length of the vectors in `inst`, if all are alike and it gives nothing else.
    pub fn common_lanes(&self, inst: Inst) -> Option<u32> {
        let results = self.result_types(inst);
        let values = self.body.operands(inst).iter().filter(|operand| operand.is_value());
        let mut vectors = values.map(|&value| self.type_of(value)).chain(results.clone()).filter(|ty| ty.is_vector());
        let lanes = vectors.next()?.lanes();
        (results.iter().all(|ty| ty.is_vector()) && vectors.all(|ty| ty.lanes() == lanes)).then_some(lanes)
    }

    /// Redoes `inst`, which has [`Editor::common_lanes`], on pieces of at most `most` lanes.
    pub fn piecewise(&mut self, inst: Inst, most: u32) -> Operand {
        let ty = self.body[inst].ty;
        let operands = self.body.resolved_operands(inst);
        let results = self.result_types(inst);
        let is_vector = |operand: Operand| operand.is_value() && self.type_of(operand).is_vector();
        let inputs: Vec<_> = operands.iter().map(|&operand| is_vector(operand).then(|| self.lanes(operand))).collect();
        let mut outputs = vec![Vec::new(); results.len()];
        for piece in pieces(self.common_lanes(inst).unwrap_or(0), most) {
            let mut sliced = operands.clone();
            for (operand, lanes) in sliced.iter_mut().zip(&inputs) {
                if let Some(lanes) = lanes {
                    *operand = self.slice(self.type_of(*operand), lanes, piece.clone());
                }
            }
            let shorter: SmallVec<[Type; 2]> = results.iter().map(|ty| ty.with_lanes(piece.len() as u32)).collect();
            let piece_type =
                if ty.is_aggregate() { self.registry.tuple(&shorter) } else { *shorter.first().unwrap_or(&ty) };
            let result = self.reissue(inst, piece_type, &sliced);
            for (output, index) in outputs.iter_mut().zip(0..) {
                let value = if ty.is_aggregate() { self.extract(result, index) } else { result };
                output.extend((0..piece.len() as u32).map(|lane| (value, lane)));
            }
        }
        let wholes: Operands = results.iter().zip(&outputs).map(|(&ty, lanes)| self.gather(ty, lanes)).collect();
        if ty.is_aggregate() {
            self.build(op::G_CONSTRUCT, ty, &wholes)
        } else {
            *wholes.first().unwrap_or(&inst.into())
        }
    }

    /// What an instruction that only moves lanes gives, where a vector in it is split.
    pub fn move_lanes(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> Option<Operand> {
        let lanes = match (opcode, operands) {
            (op::G_CONSTRUCT, scalars) => scalars.iter().map(|&scalar| (scalar, 0)).collect(),
            (op::G_EXTRACT, &[vector, Operand::Lit(index)]) => vec![*self.lanes(vector).get(index as usize)?],
            (op::G_INSERT, &[vector, value, Operand::Lit(index)]) => {
                let mut lanes = self.lanes(vector);
                *lanes.get_mut(index as usize)? = (value, 0);
                lanes
            }
            (op::G_SHUFFLE, &[a, b, ref selectors @ ..]) => {
                let both = [self.lanes(a), self.lanes(b)].concat();
                let poison = self.registry.undef(ty.scalar());
                let lane = |selector: &Operand| both.get(selector.as_lit()? as usize).copied();
                selectors.iter().map(|selector| lane(selector).unwrap_or((poison.into(), 0))).collect()
            }
            (op::G_EXTRACT_DYNAMIC, &[vector, index]) => return self.extract_dynamic(vector, index),
            (op::G_INSERT_DYNAMIC, &[vector, value, index]) => return Some(self.insert_dynamic(vector, value, index)),
            _ => return None,
        };
        Some(self.gather(ty, &lanes))
    }

    /// Asks each piece, always with an index that it has, and keeps the answer of the right one.
    fn extract_dynamic(&mut self, vector: Operand, index: Operand) -> Option<Operand> {
        let index = self.zext_or_trunc(Type::I32, index);
        let mut start = 0;
        let mut found = None;
        for piece in self.parts(vector) {
            let lanes = self.type_of(piece).lanes().into();
            let local = self.op_imm(op::G_SUB, index, start);
            let is_here = self.op_imm(op::G_ICMP_ULT, local, lanes);
            let mut lane = piece;
            if lanes > 1 {
                let first = self.u32(0);
                let safe = self.op(op::G_SELECT, &[is_here, local, first]);
                lane = self.op(op::G_EXTRACT_DYNAMIC, &[piece, safe]);
            }
            found = Some(found.map_or(lane, |earlier| self.op(op::G_SELECT, &[is_here, lane, earlier])));
            start += lanes;
        }
        found
    }

    fn insert_dynamic(&mut self, vector: Operand, value: Operand, index: Operand) -> Operand {
        let ty = self.type_of(vector);
        let numbers = self.lane_numbers(Type::I32.like(ty));
        let index = self.zext_or_trunc(Type::I32, index);
        let [indices, values] = [index, value].map(|scalar| self.splat(scalar, ty));
        let is_here = self.op(op::G_ICMP_EQ, &[indices, numbers]);
        self.op(op::G_SELECT, &[is_here, values, vector])
    }

    pub fn lane_numbers(&self, ty: Type) -> Operand {
        let numbers: Vec<_> = (0..ty.lanes().into()).map(|lane| self.registry.bits(ty.scalar(), lane)).collect();
        self.registry.composite(ty, &numbers).into()
    }

    /// `G_PERMUTE`.
    pub fn permute(&mut self, ty: Type, vector: Operand, indices: Operand) -> Operand {
        let sources = self.lanes(vector);
        let last = sources.len() as u64 - 1;
        let mut lanes = self.lanes(indices);
        for lane in &mut lanes {
            let index = self.scalar(*lane);
            let index = self.op_imm(op::G_UMIN, index, last as i64);
            *lane = match self.registry.as_bits(index) {
                Some(known) => sources[known as usize],
                None => (self.op(op::G_EXTRACT_DYNAMIC, &[vector, index]), 0),
            };
        }
        self.gather(ty, &lanes)
    }
}
