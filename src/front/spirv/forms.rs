//! Converts a value between types that hold the same members: the forms of one type, or the two of `OpCopyLogical`.
//!
//! ```text
//! {i32, i1} to {i32, i32}      is      G_CONSTRUCT (G_EXTRACT %x, 0), (G_ZEXT (G_EXTRACT %x, 1))
//! ```

use super::body::BodyReader;
use super::{Reader, malformed, unsupported};
use crate::base::{Const, Error, Result};
use crate::ir::text::type_name;
use crate::ir::{ConstData, Operand, Operands, Type, TypeData};
use crate::tables::op;

impl Reader<'_> {
    #[cold]
    pub(super) fn mismatch(&self, found: Type, wanted: Type) -> Error {
        let [found, wanted] = [found, wanted].map(|ty| type_name(&self.module.registry, ty));
        malformed(format!("this instruction needs `{wanted}` where it has `{found}`"))
    }

    pub(super) fn expect(&self, found: Type, wanted: Type) -> Result<()> {
        if found == wanted { Ok(()) } else { Err(self.mismatch(found, wanted)) }
    }

    /// The type of each member of `to`, which must be as many as those of `from`.
    fn matching_members(&self, from: Type, to: Type) -> Result<impl Iterator<Item = Type>> {
        let registry = &self.module.registry;
        let count = registry.member_count(to);
        if from.kind() != to.kind() || from.is_vector() != to.is_vector() || registry.member_count(from) != count {
            return Err(self.mismatch(from, to));
        }
        if count == 0 && !matches!(registry.type_data(to), Some(TypeData::Struct(_))) {
            return Err(unsupported("a value of this type cannot change its layout or its members' types as a whole"));
        }
        self.spend(count)?;
        Ok((0..count).filter_map(move |index| registry.member(to, index)))
    }

    pub(super) fn convert_constant(&self, constant: Const, to: Type) -> Result<Const> {
        let registry = &self.module.registry;
        let from = registry.const_type(constant);
        let expression =
            |op, operands: &[Operand]| registry.intern_const(to, ConstData::Op { op, operands: operands.into() });
        Ok(match registry.const_data(constant) {
            _ if from == to => constant,
            ConstData::Null => registry.null(to),
            ConstData::Undef => registry.undef(to),
            &ConstData::Bits(bits) if to.is_numeric() => registry.bits(to, bits),
            ConstData::Composite(lanes) if from.is_vector() && from.lanes() == to.lanes() => {
                self.spend(lanes.len() as u64)?;
                let lanes = lanes.iter().map(|&lane| self.convert_constant(lane, to.scalar()));
                registry.composite(to, &lanes.collect::<Result<Vec<_>>>()?)
            }
            ConstData::Composite(members) => {
                let members = members.iter().zip(self.matching_members(from, to)?);
                let members = members.map(|(&member, ty)| self.convert_constant(member, ty));
                registry.composite(to, &members.collect::<Result<Vec<_>>>()?)
            }
            // The rest are specialized, and a shader's constant expressions have no casts.
            _ if from.is_bool() && to.is_int() => {
                expression(op::OpSelect, &[constant.into(), registry.bits(to, 1).into(), registry.null(to).into()])
            }
            _ if from.is_int() && to.is_numeric() => {
                expression(op::OpIAdd, &[constant.into(), registry.null(from).into()])
            }
            _ => return Err(unsupported("this constant expression cannot change its layout")),
        })
    }
}

impl BodyReader<'_> {
    /// The depth of types is bounded, so this may recurse.
    pub(super) fn convert(&mut self, value: Operand, to: Type) -> Result<Operand> {
        let reader = self.reader;
        let from = self.type_of(value);
        if from == to {
            return Ok(value);
        }
        if from.is_pointer() || from.is_numeric() {
            return match (from.is_bool(), to.is_bool()) {
                (true, false) => self.emit(op::G_ZEXT, to, &[value]),
                (false, true) => self.emit(op::G_ICMP_NE, to, &[value, self.registry.null(from).into()]),
                _ => self.emit(op::G_BITCAST, to, &[value]),
            };
        }
        if let Some(constant) = value.as_const() {
            return reader.convert_constant(constant, to).map(Operand::Const);
        }
        let mut members = Operands::new();
        for (index, ty) in (0..).zip(reader.matching_members(from, to)?) {
            let member = self.cursor().extract(value, index);
            members.push(self.convert(member, ty)?);
        }
        self.emit(op::G_CONSTRUCT, to, &members)
    }
}
