//! Reads constants, literals and the other operands that mean the same in every function.

use num_bigint::{BigInt, Sign};

use super::super::lexer::{Kind, Token};
use super::super::{opcode, type_name};
use super::types::starts_type;
use super::{Defined, Parser, enumerant, undefined};
use crate::base::{Const, Result};
use crate::ir::{ConstData, Operand, Type};
use crate::tables::Opcode;
use crate::tables::grammar::OperandKind;

/// An operand as it is written, which may leave its type to the context.
#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    Complete(Operand),
    /// A number, `null`, `undef`, or a constant of the template.
    Bare(Token<'a>),
    /// The value of one or more enumerants.
    Enumerants(Token<'a>, u32),
}

fn is_bare(token: Token) -> bool {
    token.kind == Kind::Number || matches!(token.text, "true" | "false" | "null" | "undef" | "inf" | "nan")
}

fn starts_value(token: Token) -> bool {
    is_bare(token)
        || token.is_enumerant()
        || matches!(token.kind, Kind::Name(b'@' | b'&'))
        || matches!(token.text, "{" | "input" | "spec" | "expr")
}

pub(super) fn starts_operand(token: Token) -> bool {
    starts_type(token) || starts_value(token) || matches!(token.kind, Kind::String | Kind::Name(b'!'))
}

/// An integer of up to `bits` bits, signed or not, as the words of its two's complement.
fn integer(text: &str, bits: u32) -> Option<Vec<u64>> {
    let (sign, magnitude) = text.strip_prefix('-').map_or((Sign::Plus, text), |rest| (Sign::Minus, rest));
    let (radix, digits) = magnitude.strip_prefix("0x").map_or((10, magnitude), |digits| (16, digits));
    // Parsing is quadratic, so a number that cannot fit is not parsed.
    let digits = Some(digits).filter(|digits| digits.trim_start_matches('0').len() <= bits as usize)?;
    let value = BigInt::from_biguint(sign, num_bigint::BigUint::parse_bytes(digits.as_bytes(), radix)?);
    let modulus = BigInt::from(1) << bits;
    let fits = value < modulus && -(&modulus >> 1u8) <= value;
    fits.then(|| ((value + &modulus) % modulus).to_u64_digits().1)
}

impl<'a> Parser<'a> {
    pub(super) fn opcode(&mut self) -> Result<Opcode> {
        let token = self.tokens.take_kind(Kind::Word, "an opcode")?;
        opcode(token.text, self.checks.declared_opcodes()).map_err(|why| token.error(why))
    }

    /// Any operand but a register or a block.
    pub(super) fn operand(&mut self) -> Result<Written<'a>> {
        let first = self.tokens.next;
        Ok(Written::Complete(match first.kind {
            Kind::String => self.str()?.into(),
            Kind::Name(b'!') => self.node()?.into(),
            Kind::Name(b'@') => match self.declared.symbols.get(self.tokens.take()?)? {
                Defined::Global(global) => self.registry.address_of(global).into(),
                Defined::Function(func) => func.into(),
            },
            Kind::Name(b'&') if self.template.is_none() => self.constants.get(self.tokens.take()?)?.into(),
            _ if is_bare(first) || first.kind == Kind::Name(b'&') => return Ok(Written::Bare(self.tokens.take()?)),
            _ if first.is_enumerant() => return Ok(Written::Enumerants(first, self.literal()?)),
            _ if starts_type(first) => {
                let ty = self.ty()?;
                if starts_value(self.tokens.next) { self.value(ty)?.into() } else { ty.into() }
            }
            _ => return Err(first.unexpected("an operand")),
        }))
    }

    /// Makes a constant of type `ty` of what has no type yet; with no `ty`, a literal.
    pub(super) fn settle(&self, written: Written<'a>, ty: Option<Type>) -> Result<Operand> {
        match (written, ty) {
            (Written::Complete(operand), _) => Ok(operand),
            (Written::Enumerants(_, word), None) => Ok(Operand::Lit(word)),
            (Written::Enumerants(_, word), Some(ty)) if ty.is_int() => Ok(self.registry.bits(ty, word.into()).into()),
            (Written::Enumerants(token, _), Some(ty)) => Err(self.misfit(token, ty)),
            (Written::Bare(token), Some(ty)) => self.bare_value(token, ty).map(Operand::Const),
            (Written::Bare(token), None) => {
                let of_template =
                    || self.bare_value(token, Type::I32).ok().and_then(|word| self.registry.as_bits(word.into()));
                let word = of_template().filter(|_| matches!(token.kind, Kind::Number | Kind::Name(b'&')));
                word.map(|word| Operand::Lit(word as u32)).ok_or_else(|| needs_type(token))
            }
        }
    }

    /// A number, or enumerants joined by `|`.
    pub(super) fn literal(&mut self) -> Result<u32> {
        if self.tokens.next.kind == Kind::Number {
            return self.tokens.number();
        }
        let mut word = 0;
        loop {
            let token = self.tokens.take()?;
            let parts = token.text.split_once('.').and_then(|(kind, name)| Some((OperandKind::from_name(kind)?, name)));
            let (kind, name) = parts.ok_or_else(|| token.unexpected("an enumerant, such as `Scope.Device`"))?;
            word |= enumerant(token, kind, name)?;
            if !self.tokens.eat("|")? {
                return Ok(word);
            }
        }
    }

    /// A constant that states its type.
    pub(super) fn constant(&mut self) -> Result<Const> {
        let first = self.tokens.next;
        match self.operand()? {
            Written::Complete(Operand::Const(constant)) => Ok(constant),
            _ => Err(first.unexpected("a constant with its type")),
        }
    }

    /// A constant of type `ty`, or one in parentheses with a type of its own.
    pub(super) fn value(&mut self, ty: Type) -> Result<Const> {
        let first = self.tokens.next;
        let constant = self.nested(|parser| parser.unchecked_value(ty))?;
        self.checks.constant(self.registry, constant, self.is_as_read).map_err(|error| error.or_at(first.loc()))?;
        Ok(constant)
    }

    fn unchecked_value(&mut self, ty: Type) -> Result<Const> {
        let first = self.tokens.next;
        let data = match first.text {
            "(" => return self.parenthesized(Self::constant),
            "{" => return self.composite(ty),
            _ if self.tokens.eat("input")? => ConstData::BuiltIn(self.parenthesized(Self::literal)?),
            _ if self.tokens.eat("spec")? => self.parenthesized(|parser| {
                let id = parser.tokens.number()?;
                Ok(ConstData::Spec { id, default: parser.tokens.expect(",").and_then(|()| parser.value(ty))? })
            })?,
            _ if self.tokens.eat("expr")? => ConstData::Op { op: self.opcode()?, operands: self.arguments()?.into() },
            _ if first.kind == Kind::Name(b'@') => match self.declared.symbols.get(self.tokens.take()?)? {
                Defined::Global(global) => ConstData::Global(global),
                Defined::Function(func) => ConstData::Function(func),
            },
            _ if starts_value(first) => {
                let written = self.operand()?;
                let constant = self.settle(written, Some(ty))?.as_const();
                return constant
                    .filter(|&found| self.registry.const_type(found) == ty)
                    .ok_or_else(|| self.misfit(first, ty));
            }
            _ => return Err(first.unexpected("a constant")),
        };
        Ok(self.registry.intern_const(ty, data))
    }

    fn composite(&mut self, ty: Type) -> Result<Const> {
        let open = self.tokens.next;
        let count = self.registry.member_count(ty);
        let mut index = 0;
        let miscount = |parser: &Self| open.error(format!("`{}` has {count} members", type_name(parser.registry, ty)));
        let members = self.list(["{", "}"], |parser| {
            let member = parser.registry.member(ty, index).ok_or_else(|| miscount(parser))?;
            index += 1;
            parser.value(member)
        })?;
        if index != count || !(ty.is_aggregate() || ty.is_vector()) {
            return Err(miscount(self));
        }
        Ok(self.registry.composite(ty, &members))
    }

    fn bare_value(&self, token: Token, ty: Type) -> Result<Const> {
        let registry = self.registry;
        let text = token.text;
        if !matches!(text, "null" | "undef") {
            registry.spend_lanes(ty, token.loc())?;
        }
        let constant = match text {
            _ if token.kind == Kind::Name(b'&') => {
                return self
                    .template
                    .and_then(|template| template.constant(&text[1..], ty))
                    .ok_or_else(|| undefined(token));
            }
            _ if ty.is_void() => None,
            "null" => Some(registry.null(ty)),
            "undef" => Some(registry.undef(ty)),
            "true" | "false" => ty.is_bool().then(|| registry.bits(ty, (text == "true").into())),
            _ if !ty.is_numeric() => None,
            _ if !ty.is_float() || text.starts_with("0x") => {
                integer(text, ty.bits()).map(|words| registry.wide(ty, words))
            }
            // Going through `f64` would round twice.
            _ if ty.bits() == 32 => text.parse::<f32>().ok().map(|float| registry.bits(ty, float.to_bits().into())),
            _ => text.parse().ok().map(|float| registry.float(ty, float)),
        };
        constant.ok_or_else(|| self.misfit(token, ty))
    }

    fn misfit(&self, token: Token, ty: Type) -> crate::base::Error {
        token.error(format!("`{:.40}` is no value of type `{}`", token.text, type_name(self.registry, ty)))
    }
}

pub(super) fn needs_type(token: Token) -> crate::base::Error {
    token.error(format!("nothing here gives `{0:.40}` a type; write one before it, as in `i32 {0:.40}`", token.text))
}
