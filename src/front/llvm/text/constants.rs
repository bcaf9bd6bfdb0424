//! Constants: literals, aggregates, addresses and expressions.

use num_bigint::{BigInt, Sign};
use smallvec::SmallVec;

use super::keywords::keyword;
use super::operations::Operands;
use super::outline::GlobalKind;
use super::scanner::Scanner;
use super::{Parser, floats};
use crate::base::{Const, Result, limits};
use crate::front::llvm::translate::operation::Value;
use crate::front::llvm::translate::symbols::GlobalValue;
use crate::front::llvm::translate::{Site, constants};
use crate::front::llvm::{malformed, shown};
use crate::ir::{Kind, Type};

impl<'m> Parser<'_, 'm> {
    #[inline]
    pub fn site(&self, at: usize) -> Site<'m> {
        Site { registry: self.registry, at }
    }

    pub fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// Reads a constant, which must have the type that was written before it.
    pub fn constant(&mut self, ty: Type) -> Result<Const> {
        let site = self.site(self.scanner.at());
        let constant = match self.scanner.peek() {
            b'0'..=b'9' | b'-' | b'+' => return self.number(ty),
            b'@' => {
                let global = self.global()?;
                constants::address(site, global)?
            }
            b'<' | b'[' | b'{' => self.nested(|parser| parser.composite(ty))?,
            b'c' if self.scanner.peek_ahead(1) == b'"' => {
                self.scanner.advance(1);
                constants::bytes(site, &self.scanner.string()?)
            }
            _ => self.keyword_constant(ty)?,
        };
        site.expect_type(self.registry.const_type(constant), ty)?;
        Ok(constant)
    }

    /// Reads `@name`, and follows it if it is an alias.
    #[inline]
    pub fn global(&mut self) -> Result<GlobalValue> {
        let at = self.scanner.at();
        let source = self.source;
        let name = self.scanner.name()?;
        let index = source.outline.global_indices.get(&name);
        let index = index.ok_or_else(|| malformed(at, format!("`@{name}` is not defined")))? as usize;
        let outline = &source.outline.globals[index];
        let (global, depth) = match source.globals[index].get() {
            Some(&known) => known,
            None if matches!(outline.kind, GlobalKind::Alias) => {
                let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
                let aliasee = self.elsewhere(Scanner::new(source.text, outline.header.start), Self::aliasee)?;
                let depth = std::mem::replace(&mut self.deepest, outer_deepest) - self.depth;
                *source.globals[index].get_or_init(|| (GlobalValue::Address(aliasee), depth))
            }
            None => return Err(malformed(at, format!("`@{name}` cannot be used here"))),
        };
        self.reach_depth(self.depth + depth)?;
        Ok(global)
    }

    fn aliasee(&mut self) -> Result<Const> {
        while !self.scanner.eat_word(b"alias") {
            self.scanner.skip_token()?;
        }
        self.ty()?;
        self.scanner.expect(b',')?;
        match self.optional_type()? {
            Some(ty) => self.constant(ty),
            None => self.expression(),
        }
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Const> {
        let site = self.site(self.scanner.at());
        let word = self.scanner.peek_word();
        let constant = match word {
            b"poison" | b"undef" => constants::undefined(site, ty)?,
            b"zeroinitializer" | b"null" | b"none" => constants::zero(site, ty)?,
            b"true" => self.registry.bool(true),
            b"false" => self.registry.bool(false),
            b"splat" => {
                self.scanner.advance(word.len());
                self.scanner.expect(b'(')?;
                let lane = self.nested(Self::typed_constant)?;
                self.scanner.expect(b')')?;
                site.expect_type(self.registry.const_type(lane), ty.scalar())?;
                self.registry.spend_lanes(ty, site.loc())?;
                return Ok(self.registry.splat(ty, lane));
            }
            b"dso_local_equivalent" | b"no_cfi" => {
                self.scanner.advance(word.len());
                return self.nested(|parser| parser.constant(ty));
            }
            [b'u' | b's' | b'f', b'0', b'x', ..] => return self.number(ty),
            _ => return self.nested(Self::expression),
        };
        self.scanner.advance(word.len());
        Ok(constant)
    }

    fn number(&mut self, ty: Type) -> Result<Const> {
        let site = self.site(self.scanner.at());
        let word = self.scanner.peek_literal();
        self.scanner.advance(word.len());
        let constant = match ty.kind() {
            _ if ty.is_vector() => None,
            Kind::Int => match small_integer(word) {
                Some(value) => Some(self.registry.int(ty, value)),
                None => large_integer(word, ty.bits()).map(|words| self.registry.wide(ty, words)),
            },
            Kind::Float | Kind::BFloat if word.ends_with(b"nan") && self.scanner.eat(b'(') => {
                let payload = self.scanner.word();
                self.scanner.expect(b')')?;
                floats::nan(self.registry, word, payload, ty)
            }
            Kind::Float | Kind::BFloat => floats::literal(self.registry, word, ty),
            _ => None,
        };
        constant.ok_or_else(|| site.error(format!("`{}` is not a constant of type {}", shown(word), site.name(ty))))
    }

    fn composite(&mut self, ty: Type) -> Result<Const> {
        let site = self.site(self.scanner.at());
        let in_angles = self.scanner.eat(b'<');
        let (close, fits) = if self.scanner.eat(b'{') {
            (b'}', ty.kind() == Kind::Struct)
        } else if in_angles {
            (b'>', ty.is_vector())
        } else {
            self.scanner.expect(b'[')?;
            (b']', ty.kind() == Kind::Array)
        };
        if !fits {
            return Err(site.error(format!("this is not a constant of type {}", site.name(ty))));
        }
        let mut members = SmallVec::<[Const; 16]>::new();
        while self.scanner.list_continues(members.is_empty(), close)? {
            members.push(self.typed_constant()?);
        }
        if in_angles && close != b'>' {
            self.scanner.expect(b'>')?;
        }
        constants::composite(site, ty, &members)
    }

    fn expression(&mut self) -> Result<Const> {
        let site = self.site(self.scanner.at());
        let keyword = self.scanner.one_of("a value", keyword)?;
        let flags = self.scanner.flags();
        let operation = self.operation(keyword, flags, site)?;
        self.scanner.expect(b')')?;
        constants::expression(site, operation)
    }

    /// Reads the indices of `extractvalue` and `insertvalue`.
    pub fn member_path(&mut self) -> Result<SmallVec<[u64; 4]>> {
        let mut path = SmallVec::new();
        while self.scanner.eat_operand_comma() {
            path.push(self.scanner.number()?);
        }
        Ok(path)
    }
}

impl<'a, 'm> Operands<'a, 'm> for Parser<'a, 'm> {
    fn parser(&mut self) -> &mut Parser<'a, 'm> {
        self
    }

    fn open(&mut self) -> Result<&mut Self> {
        if self.scanner.eat_word(b"inrange") {
            self.scanner.skip_token()?;
        }
        self.scanner.expect(b'(').map(|()| self)
    }

    fn operand(&mut self, _: Option<Type>) -> Result<Value> {
        self.scanner.eat_word(b"inrange");
        self.typed_constant().map(|constant| Value::of(self.registry, constant))
    }
}

/// A decimal integer short enough that it cannot overflow.
#[inline]
fn small_integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = word.strip_prefix(b"-").map_or((1, word), |digits| (-1, digits));
    if !(1..=18).contains(&digits.len()) {
        return None;
    }
    let push_digit = |value: i64, digit: &u8| digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'));
    Some(sign * digits.iter().try_fold(0, push_digit)?)
}

/// Any integer, as the words of its two's complement in `width` bits.
fn large_integer(word: &[u8], width: u32) -> Option<Vec<u64>> {
    if word.len() > limits::INTEGER_BITS as usize {
        return None;
    }
    let mut value = match word {
        [b'u' | b's', b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16)?,
        _ => BigInt::parse_bytes(word, 10)?,
    };
    if word[0] == b's' && value.sign() == Sign::Plus {
        // The highest bit that is set is the sign.
        value -= BigInt::from(1) << value.bits();
    }
    Some((value & ((BigInt::from(1) << width) - 1u8)).to_u64_digits().1)
}
