//! Prints constants.

use super::{Printer, SymbolKey, literal, put, separated};
use crate::base::Const;
use crate::ir::slots::Slots;
use crate::ir::{ConstData, Type, sign_extend};
use crate::tables::grammar::OperandKind;

/// Longer vectors go by a name.
const INLINE_LANES: usize = 16;

impl Printer<'_> {
    /// A constant with its type, or its name.
    pub(super) fn constant(&mut self, out: &mut String, constant: Const) {
        let ty = self.registry.const_type(constant);
        let is_plain_address = match *self.registry.const_data(constant) {
            ConstData::Global(global) => ty == Type::pointer(self.registry.globals[global].space),
            _ => false,
        };
        if !is_plain_address && !self.goes_by_name(constant) {
            self.ty(out, ty);
            out.push(' ');
        }
        self.value_or_name(out, constant);
    }

    /// A constant where the reader expects one of type `expected`.
    pub(super) fn constant_of_type(&mut self, out: &mut String, constant: Const, expected: Type) {
        if self.registry.const_type(constant) == expected {
            self.value_or_name(out, constant);
        } else {
            out.push('(');
            self.constant(out, constant);
            out.push(')');
        }
    }

    fn goes_by_name(&self, constant: Const) -> bool {
        match self.registry.const_data(constant) {
            ConstData::Composite(members) => {
                !self.registry.const_type(constant).is_vector() || members.len() > INLINE_LANES
            }
            ConstData::Op { .. } => true,
            _ => false,
        }
    }

    fn value_or_name(&mut self, out: &mut String, constant: Const) {
        if !self.goes_by_name(constant) {
            return self.value(out, constant);
        }
        if !self.constant_names.contains_key(&constant) {
            let mut spelling = String::new();
            self.ty(&mut spelling, self.registry.const_type(constant));
            spelling.push(' ');
            self.value(&mut spelling, constant);
            put!(&mut self.definitions, "const &{} = {spelling}\n", self.constant_names.len());
            self.constant_names.insert(constant, self.constant_names.len());
        }
        put!(out, "&{}", self.constant_names[&constant]);
    }

    /// The readers bound how deeply constants nest, and so the recursion.
    fn value(&mut self, out: &mut String, constant: Const) {
        let ty = self.registry.const_type(constant);
        match self.registry.const_data(constant) {
            &ConstData::Bits(bits) if ty.is_bool() => put!(out, "{}", bits != 0),
            &ConstData::Bits(bits) => match self.registry.as_float(constant.into()) {
                Some(float) if float.is_nan() => put!(out, "{bits:#x}"),
                Some(float) if ty.bits() <= 32 => put!(out, "{:?}", float as f32),
                Some(float) => put!(out, "{float:?}"),
                None if ty.bits() <= 64 => put!(out, "{}", sign_extend(bits, ty.bits())),
                None => put!(out, "{bits}"),
            },
            ConstData::Wide(words) => {
                out.push_str("0x");
                words.iter().rev().for_each(|word| put!(out, "{word:016x}"));
            }
            ConstData::Null => out.push_str("null"),
            ConstData::Undef => out.push_str("undef"),
            ConstData::Composite(lanes) if self.registry.as_bits(constant.into()).is_some() => {
                self.value(out, lanes[0])
            }
            ConstData::Composite(members) => {
                out.push('{');
                separated(out, ", ", (0..).zip(members), |out, (index, &member)| {
                    self.constant_of_type(out, member, self.registry.member(ty, index).unwrap_or(Type::VOID));
                });
                out.push('}');
            }
            &ConstData::Global(global) => self.symbol_name(out, SymbolKey::Global(global)),
            &ConstData::Function(func) => self.symbol_name(out, SymbolKey::Function(func)),
            &ConstData::BuiltIn(builtin) => {
                out.push_str("input(");
                literal(out, Some(OperandKind::BuiltIn), builtin);
                out.push(')');
            }
            &ConstData::Spec { id, default } => {
                put!(out, "spec({id}, ");
                self.constant_of_type(out, default, ty);
                out.push(')');
            }
            ConstData::Op { op, operands } => {
                put!(out, "expr {op}");
                self.arguments(out, operands, Slots::of_opcode(*op));
            }
        }
    }
}
