//! Reads tokens from `.ll` text in place. The parser asks for the token it expects, so none is stored.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr_iter, memchr2, memchr3, memmem};

use super::search::{position, positions};
use crate::base::{Error, Result};
use crate::front::llvm::{Bytes, malformed, shown};

/// What follows a sigil such as `%` or `@`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Bytes<'a>),
}

impl Name<'_> {
    /// The name as SPIR-V would keep it: a numbered thing has none.
    pub fn text(&self) -> &[u8] {
        match self {
            Name::Number(_) => b"",
            Name::Text(text) => text,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => shown(text).fmt(f),
        }
    }
}

/// A table of the bytes that match a pattern.
macro_rules! byte_set {
    ($pattern:pat) => {{
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        table
    }};
}

/// Whether `byte` can be in a keyword, a number or an unquoted name. Those past ASCII let names be in any script.
#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    static SET: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | 0x80..);
    SET[usize::from(byte)]
}

/// Whether `byte` may start white space or a comment.
#[inline(always)]
fn may_be_blank(byte: u8) -> bool {
    static SET: [bool; 256] = byte_set!(b' ' | b'\t'..=b'\r' | b';' | b'/');
    SET[usize::from(byte)]
}

#[inline(always)]
pub(super) fn starts_with_word(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| is_in_word(byte))
}

/// The bytes at the start of `text` that are in a word or are `also`.
#[inline(always)]
fn leading_word(text: &[u8], also: Option<u8>) -> &[u8] {
    let length = text.iter().position(|&byte| !is_in_word(byte) && Some(byte) != also);
    &text[..length.unwrap_or(text.len())]
}

/// The number of up to nine digits that `text` starts with, if it is a whole word, and what follows it.
#[inline(always)]
pub(super) fn short_number(text: &[u8]) -> Option<(u32, &[u8])> {
    // With a known length the loop unrolls, and checks no bounds.
    let (value, length) = match text.first_chunk::<10>() {
        Some(bytes) => leading_digits(bytes)?,
        None => last_number(text)?,
    };
    (length > 0).then(|| (value, &text[length..]))
}

/// The value and the length of the digits that `bytes` start with, if a byte follows that is in no word.
#[inline(always)]
fn leading_digits(bytes: &[u8; 10]) -> Option<(u32, usize)> {
    let mut value = 0u32;
    for (length, &byte) in bytes.iter().enumerate() {
        if !byte.is_ascii_digit() {
            return (!is_in_word(byte)).then_some((value, length));
        }
        value = value.wrapping_mul(10).wrapping_add(u32::from(byte - b'0'));
    }
    None
}

#[cold]
fn last_number(text: &[u8]) -> Option<(u32, usize)> {
    leading_digits(&std::array::from_fn(|index| text.get(index).copied().unwrap_or(b' ')))
}

/// What follows the comment that `text` starts with. One left open ends with the text.
fn after_comment(text: &[u8]) -> Option<&[u8]> {
    let length = match text {
        [b';', ..] => position(text, *b"\n\r"),
        [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
        _ => return None,
    };
    Some(&text[length.unwrap_or(text.len())..])
}

#[inline(never)]
fn after_blanks_and_comments(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b' ', ..] if let Some(&chunk) = text.first_chunk() => {
                &text[positions(chunk.into(), *b" ").trailing_ones() as usize..]
            }
            [b' ' | b'\t'..=b'\r', rest @ ..] => rest,
            [b';' | b'/', ..] if let Some(rest) = after_comment(text) => rest,
            _ => return text,
        };
    }
}

fn has_paired_quotes(code: &[u8]) -> bool {
    // Most bodies have none, and searching is quicker than counting.
    memchr::memchr(b'"', code).is_none_or(|first| memchr_iter(b'"', &code[first..]).count().is_multiple_of(2))
}

/// A position in the text, always at the start of a token or at the end.
///
/// Its small methods are always inlined: they are most of the time that reading takes.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    rest: &'a [u8],
    /// The offset at which `rest` ends.
    end: usize,
}

impl<'a> Scanner<'a> {
    /// Starts at the first token from `at` on.
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Scanner { rest: after_blanks_and_comments(text.get(at..).unwrap_or_default()), end: text.len() }
    }

    /// The offset of the next token.
    #[inline(always)]
    pub fn at(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The text from the next token on, to match the usual spelling of several tokens at once.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Goes on with the first token of `rest`, which is a tail of [`Scanner::rest`].
    #[inline(always)]
    pub fn resume(&mut self, rest: &'a [u8]) {
        self.rest = match rest {
            [b' ', next, ..] if !may_be_blank(*next) => &rest[1..],
            [next, ..] if !may_be_blank(*next) => rest,
            [b'\n', b' ', b' ', next, ..] if !may_be_blank(*next) => &rest[3..],
            _ => after_blanks_and_comments(rest),
        };
    }

    /// Moves past a token of `length` bytes.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.resume(self.rest.get(length..).unwrap_or_default());
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.peek_ahead(0)
    }

    #[inline(always)]
    pub fn peek_ahead(&self, distance: usize) -> u8 {
        self.rest.get(distance).copied().unwrap_or(0)
    }

    /// Moves past `punctuation` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        match self.rest {
            [first, rest @ ..] if *first == punctuation => self.resume(rest),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_token(&[punctuation])) }
    }

    /// The next keyword or number; empty before any other token.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        leading_word(self.rest, None)
    }

    /// Like [`Scanner::peek_word`], for a number that may have a signed exponent.
    #[inline]
    pub fn peek_literal(&self) -> &'a [u8] {
        leading_word(self.rest, Some(b'+'))
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Moves past `keyword` if it comes next.
    #[inline(always)]
    pub fn eat_word<const N: usize>(&mut self, keyword: &[u8; N]) -> bool {
        match self.rest.split_first_chunk() {
            Some((word, rest)) if word == keyword && !starts_with_word(rest) => self.resume(rest),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    pub fn expect_word<const N: usize>(&mut self, keyword: &[u8; N]) -> Result<()> {
        if self.eat_word(keyword) { Ok(()) } else { Err(self.expected_token(keyword)) }
    }

    /// Reads an unsigned decimal number.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let Some((number, rest)) = short_number(self.rest) else { return self.long_number() };
        self.resume(rest);
        Ok(number.into())
    }

    #[cold]
    fn long_number(&mut self) -> Result<u64> {
        let word = self.peek_word();
        let number = str::from_utf8(word).ok().and_then(|digits| digits.parse().ok());
        let number = number.ok_or_else(|| self.expected("a number below 2^64"))?;
        self.advance(word.len());
        Ok(number)
    }

    pub fn number_in_parentheses(&mut self) -> Result<u64> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    /// Reads a quoted string and resolves its escapes.
    pub fn string(&mut self) -> Result<Bytes<'a>> {
        if self.peek() != b'"' {
            return Err(self.expected("a quoted string"));
        }
        let raw = self.raw_string()?;
        self.advance(0);
        Ok(unescape(raw))
    }

    fn raw_string(&mut self) -> Result<&'a [u8]> {
        let inside = &self.rest[1..];
        let length = position(inside, *b"\"").ok_or_else(|| self.error("this string has no closing quote"))?;
        self.rest = &inside[length + 1..];
        Ok(&inside[..length])
    }

    /// Reads the sigil here and the name that follows it.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.bare_name()
    }

    /// Reads a name that has no sigil, as a label is defined.
    #[inline(always)]
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        let Some((number, rest)) = short_number(self.rest) else { return self.text_name().map(Name::Text) };
        self.resume(rest);
        Ok(Name::Number(number))
    }

    /// The number after the sigil here, if that is its name, and the text after it.
    #[inline(always)]
    pub fn peek_numbered_name(&self) -> Option<(u32, &'a [u8])> {
        short_number(self.rest.get(1..)?)
    }

    fn text_name(&mut self) -> Result<Bytes<'a>> {
        match self.peek_word() {
            [] if self.peek() == b'"' => self.string(),
            [] => Err(self.expected("a name")),
            word => {
                self.advance(word.len());
                Ok(Cow::Borrowed(word))
            }
        }
    }

    /// Reads `!` and the name of a metadata kind or list, which has escapes but no quotes.
    #[inline]
    pub fn metadata_name(&mut self) -> Bytes<'a> {
        self.rest = self.rest.get(1..).unwrap_or_default();
        let mut raw = self.peek_word();
        let is_escaped = self.peek_ahead(raw.len()) == b'\\';
        if is_escaped {
            raw = leading_word(self.rest, Some(b'\\'));
        }
        self.advance(raw.len());
        if is_escaped { unescape(raw) } else { Cow::Borrowed(raw) }
    }

    /// Reads a group in parentheses, and returns the text inside.
    pub fn parenthesized(&mut self) -> Result<&'a [u8]> {
        let group = self.rest;
        if self.peek() != b'(' {
            return Err(self.expected_token(b"("));
        }
        self.skip_group(b'(', b')')?;
        let inside = &group[1..group.len() - self.rest.len() - 1];
        self.advance(0);
        Ok(inside)
    }

    /// Moves past a comma that another operand follows, and not a metadata attachment.
    #[inline(always)]
    pub fn eat_operand_comma(&mut self) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(b',') && ahead.peek() != b'!';
        if found {
            *self = ahead;
        }
        found
    }

    /// Whether a block's label comes next.
    pub fn is_at_label(&self) -> bool {
        let mut ahead = *self;
        ahead.skip_token().is_ok() && ahead.peek() == b':'
    }

    /// Moves past one token, or past a whole group in brackets.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            b'(' => self.skip_group(b'(', b')')?,
            b'{' => self.skip_group(b'{', b'}')?,
            b'[' => self.skip_group(b'[', b']')?,
            b'"' => drop(self.raw_string()?),
            _ if self.is_at_end() => return Err(self.error("the input ends too early")),
            _ => self.rest = &self.rest[self.peek_word().len().max(1)..],
        }
        self.advance(0);
        Ok(())
    }

    /// Moves past a name, a word such as `null`, or an expression.
    pub fn skip_constant(&mut self) -> Result<()> {
        if self.peek() == b'@' {
            return self.name().map(drop);
        }
        self.skip_token()?;
        if self.peek() == b'(' { self.skip_token() } else { Ok(()) }
    }

    /// Like [`Scanner::skip_token`] at a function's `{`, where comments are many and braces are few.
    pub fn skip_body(&mut self) -> Result<()> {
        let inside = &self.rest[1..];
        match memchr3(b'{', b'}', b'/', inside).map(|length| inside.split_at(length)) {
            // At the start of a line it is in no comment, and after an even number of quotes in no string.
            Some((code @ [.., b'\n'], [b'}', rest @ ..])) if has_paired_quotes(code) => self.resume(rest),
            _ => return self.skip_token(),
        }
        Ok(())
    }

    /// Goes from `open` to just after its `close` by vector search, stopping only at strings and comments.
    fn skip_group(&mut self, open: u8, close: u8) -> Result<()> {
        let start = self.at();
        let mut depth = 1usize;
        self.rest = &self.rest[1..];
        // The search for a bracket is the long one, so it is repeated only once that bracket has been passed.
        'brackets: while let Some(distance) = memchr2(open, close, self.rest) {
            let from_bracket = &self.rest[distance..];
            while let Some(distance) = memchr3(b';', b'"', b'/', &self.rest[..self.rest.len() - from_bracket.len()]) {
                self.rest = &self.rest[distance..];
                if self.peek() == b'"' {
                    self.raw_string()?;
                } else {
                    self.rest = after_comment(self.rest).unwrap_or(&self.rest[1..]);
                }
                if self.rest.len() < from_bracket.len() {
                    continue 'brackets;
                }
            }
            depth = if from_bracket[0] == open { depth + 1 } else { depth - 1 };
            self.rest = &from_bracket[1..];
            if depth == 0 {
                return Ok(());
            }
        }
        Err(malformed(start, format!("this `{}` has no matching `{}`", char::from(open), char::from(close))))
    }

    /// Whether another item of a list follows, given whether this is its start. Reads commas and `close`.
    #[inline(always)]
    pub fn list_continues(&mut self, is_start: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_start || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected_separator(close))
        }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        malformed(self.at(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        /// Enough of a word to recognize it by.
        const SHOWN_BYTES: usize = 40;
        match self.rest.get(..self.peek_word().len().clamp(1, SHOWN_BYTES)) {
            Some(found) => self.error(format!("expected {what}, found `{}`", shown(found).escape_debug())),
            None => self.error(format!("expected {what}, but there is nothing more")),
        }
    }

    #[cold]
    fn expected_token(&self, token: &[u8]) -> Error {
        self.expected(&format!("`{}`", shown(token)))
    }

    #[cold]
    fn expected_separator(&self, close: u8) -> Error {
        self.expected(&format!("`,` or `{}`", char::from(close)))
    }
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(raw: &[u8]) -> Bytes<'_> {
    if !raw.contains(&b'\\') {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, after) {
            (b'\\', [b'\\', ..]) => (b'\\', 2),
            (b'\\', &[high, low, ..]) => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
                _ => (b'\\', 1),
            },
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}
