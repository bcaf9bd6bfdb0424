//! The functions that a rule's result may call. `td/classes/rules.td` says what each gives.

use super::evaluate::{Evaluated, Evaluator};
use crate::ir::{Emulated, Operand, Operands, Space, Type};
use crate::tables::op;
use crate::tables::schema::{Expr, Function, Term};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, function: Function, terms: &[Term<Expr>], hint: Type) -> Evaluated {
        let registry = self.cursor.registry;
        let mut values = [Operand::Lit(0); 2];
        for (index, term) in terms.iter().enumerate() {
            let hint = match (function, index) {
                (Function::Let, _) => hint,
                (Function::Splat, 0) => hint.scalar(),
                (Function::Typed, 1) => self.cursor.type_of(values[0]),
                _ => Type::I32,
            };
            values[if function == Function::Let { 0 } else { index }] = self.value(term, hint)?;
        }
        let [x, y] = values;
        let [a, b] = values.map(|value| self.cursor.type_of(value));
        let constant = |value| registry.as_bits(value).ok_or_else(|| self.mistake("needs a constant integer"));
        let space = || b.space().unwrap_or(Space::Function);
        let no_image = || self.mistake("needs an image with a type of texel");
        if self.rule.is_users {
            self.check_arguments(function, [x, y])?;
        }
        let value = match function {
            Function::ResultType => self.cursor.body[self.root].ty.into(),
            Function::SizeType => registry.size_type().into(),
            Function::TypeOf => a.into(),
            Function::ElementOf => a.scalar().into(),
            Function::IntLike => Type::int(registry.scalar_bits(a)).like(a).into(),
            Function::FloatLike => Type::float(a.bits()).like(a).into(),
            Function::SignedLike => Type::signed(a.bits()).like(a).into(),
            Function::Wider => resized(a, a.bits() * 2).into(),
            Function::Widened => resized(a, a.bits().next_power_of_two().max(32)).into(),
            Function::Narrower => resized(a, a.bits() / 2).into(),
            Function::Like => a.like(b).into(),
            Function::VectorOf => a.with_lanes(constant(y)? as u32).into(),
            Function::Pair => registry.tuple(&[a, b]).into(),
            Function::MemberOf => {
                registry.member(a, constant(y)?).ok_or_else(|| self.mistake("has no such member"))?.into()
            }
            Function::PointerTo => registry.pointer_to(a, space()).into(),
            Function::ChannelsOf => registry.channels_of(a).ok_or_else(no_image)?.into(),
            Function::ExtentOf => registry.extent_of(a).ok_or_else(no_image)?.into(),
            Function::SampledImageOf => registry.builtin_type(op::OpTypeSampledImage, &[a.into()]).into(),

            Function::Width => self.number(hint, hint.bits().into()),
            Function::SignBit => self.bit_pattern(hint, |bit| bit + 1 == hint.bits()),
            Function::SignedMax => self.bit_pattern(hint, |bit| bit + 1 < hint.bits()),
            Function::Null => registry.null(hint).into(),
            Function::Undef => registry.undef(hint).into(),
            Function::EachByte => {
                let byte = constant(x)?;
                self.bit_pattern(hint, |bit| byte >> (bit % 8) & 1 != 0)
            }
            Function::WidthOf => self.number(hint, registry.scalar_bits(a).into()),
            Function::LanesOf => self.number(hint, a.lanes().into()),
            Function::MantissaOf => self.number(hint, a.mantissa_bits().into()),
            Function::SizeOf => self.number(hint, registry.size_of(a) as i64),
            Function::AlignOf => self.number(hint, registry.align_of(a) as i64),
            Function::SampledOf => self.number(hint, if registry.is_read_only_image(a) { 1 } else { 2 }),

            Function::Let => x,
            Function::Emulating => {
                let what = x.as_str().and_then(|name| Emulated::named(registry.str(name)));
                registry.note_emulated(what.ok_or_else(|| self.mistake("names no emulation"))?);
                x
            }
            Function::Typed => y,
            Function::Splat => self.cursor.splat(x, b),
            Function::ZExtOrTrunc => self.cursor.zext_or_trunc(a, y),
            Function::SExtOrTrunc => self.cursor.sext_or_trunc(a, y),
            Function::Pointing => self.cursor.build(op::G_BITCAST, registry.pointer_to(a, space()), &[y]),
            Function::ToLit => Operand::Lit(x.as_lit().map_or_else(|| constant(x).map(|bits| bits as u32), Ok)?),
            Function::SameType => registry.bool(a == b).into(),
            Function::Fitted => self.fitted(a, y)?,
        };
        match value {
            Operand::Type(ty) if self.rule.is_users => self.check_exists(ty).map(|()| value),
            _ => Ok(value),
        }
    }

    fn fitted(&mut self, ty: Type, value: Operand) -> Evaluated {
        let from = self.cursor.type_of(value);
        let fits = ty.is_float() == from.is_float() && ty.lanes() <= from.lanes() && ty.bits() <= from.bits();
        if !(fits && value.is_value() && ty.is_numeric()) {
            return Err(self.mistake("cannot fit the value to the type"));
        }
        let cursor = &mut self.cursor;
        let wide = if from.is_float() { from } else { from.as_int() };
        let mut value = cursor.bitcast(wide, value);
        if wide.like(ty) != wide {
            let lane = |lane| if wide.is_vector() { cursor.extract(value, lane) } else { value };
            let lanes: Operands = (0..ty.lanes()).map(lane).collect();
            value = if ty.is_vector() { cursor.build(op::G_CONSTRUCT, wide.like(ty), &lanes) } else { lanes[0] };
        }
        Ok(cursor.build(if ty.is_float() { op::G_FPTRUNC } else { op::G_TRUNC }, ty, &[value]))
    }

    /// The number of type `ty`, of any width, whose bits `is_set` gives.
    fn bit_pattern(&self, ty: Type, is_set: impl Fn(u32) -> bool) -> Operand {
        let ty = if ty.is_numeric() { ty } else { Type::I32 };
        let word = |start: u32| (0..64).fold(0, |word, bit| word | u64::from(is_set(start + bit)) << bit);
        self.cursor.registry.wide(ty, (0..ty.bits()).step_by(64).map(word).collect()).into()
    }
}

fn resized(ty: Type, bits: u32) -> Type {
    if ty.is_float() { Type::float(bits) } else { Type::int(bits) }.like(ty)
}
