//! Reads tokens from `.ll` text in place. The parser asks for the token it expects, so none is stored.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr, memchr2, memchr3, memmem};

use crate::error::{Error, Result};
use crate::llvm::{Bytes, malformed, shown};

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

/// The bytes of keywords, numbers and unquoted names. Those past ASCII let names be in any script.
static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | 0x80..);
        byte += 1;
    }
    table
};

/// A position in the text, always at the start of a token or at the end.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    /// Starts at the first token from `at` on.
    pub fn new(text: &'a [u8], at: usize) -> Self {
        let mut scanner = Scanner { text, at };
        scanner.skip_blanks_and_comments();
        scanner
    }

    /// The offset of the next token.
    #[inline]
    pub fn at(&self) -> usize {
        self.at
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_ahead(0)
    }

    #[inline]
    pub fn peek_ahead(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(0)
    }

    /// Moves past a token of `length` bytes.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.at += length;
        if self.peek() == b' ' {
            self.at += 1;
        }
        if matches!(self.peek(), 1..=b' ' | b';' | b'/') {
            self.skip_blanks_and_comments();
        }
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            match self.peek() {
                b' ' | b'\t'..=b'\r' => self.at += 1,
                b';' | b'/' if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    /// Whether a comment started here. One left open ends with the text.
    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let length = match rest {
            [b';', ..] => memchr2(b'\n', b'\r', rest),
            [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
            _ => return false,
        };
        self.at += length.unwrap_or(rest.len());
        true
    }

    /// Moves past `punctuation` if it comes next.
    #[inline]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_token(&[punctuation])) }
    }

    /// Moves past `text`, a sequence of tokens that ends in punctuation, if it comes next byte for byte.
    #[inline]
    pub fn eat_text(&mut self, text: &[u8]) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    /// The next keyword or number; empty before any other token.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !IN_WORD[usize::from(byte)]);
        &rest[..length.unwrap_or(rest.len())]
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Moves past `keyword` if it comes next.
    #[inline]
    pub fn eat_word<const N: usize>(&mut self, keyword: &[u8; N]) -> bool {
        let found = self.rest().first_chunk() == Some(keyword) && !IN_WORD[usize::from(self.peek_ahead(N))];
        if found {
            self.advance(N);
        }
        found
    }

    #[inline]
    pub fn expect_word<const N: usize>(&mut self, keyword: &[u8; N]) -> Result<()> {
        if self.eat_word(keyword) { Ok(()) } else { Err(self.expected_token(keyword)) }
    }

    /// The length and value of the decimal number here, if it is a whole word and fits.
    #[inline]
    fn peek_decimal(&self) -> Option<(usize, u64)> {
        let (mut length, mut value) = (0, 0u64);
        while let digit @ b'0'..=b'9' = self.peek_ahead(length) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            length += 1;
        }
        (length > 0 && !IN_WORD[usize::from(self.peek_ahead(length))]).then_some((length, value))
    }

    /// Reads an unsigned decimal number that fits `T`.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let Some((length, value)) = self.peek_decimal() else { return Err(self.expected("a number")) };
        let Ok(value) = T::try_from(value) else { return Err(self.error("this number is too large")) };
        self.advance(length);
        Ok(value)
    }

    /// Reads a number in parentheses.
    #[inline]
    pub fn number_in_parentheses<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    /// Reads a number that may have a signed exponent, which is more than a word holds.
    pub fn float_word(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !IN_WORD[usize::from(byte)] && byte != b'+');
        let word = &rest[..length.unwrap_or(rest.len())];
        self.advance(word.len());
        word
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
        let inside = &self.rest()[1..];
        let length = memchr(b'"', inside).ok_or_else(|| self.error("this string has no closing quote"))?;
        self.at += length + 2;
        Ok(&inside[..length])
    }

    /// Reads the sigil here and the name that follows it.
    #[inline]
    pub fn name(&mut self) -> Result<Name<'a>> {
        self.at += 1;
        self.bare_name()
    }

    /// Reads a name that has no sigil, as a label is defined.
    #[inline]
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        if let Some((length, number)) = self.peek_decimal()
            && let Ok(number) = u32::try_from(number)
        {
            self.advance(length);
            return Ok(Name::Number(number));
        }
        match self.peek_word() {
            [] if self.peek() == b'"' => self.string().map(Name::Text),
            [] => Err(self.expected("a name")),
            word => {
                self.advance(word.len());
                Ok(Name::Text(Cow::Borrowed(word)))
            }
        }
    }

    /// Reads `!` and the name of a metadata kind or list, which has escapes but no quotes.
    pub fn metadata_name(&mut self) -> Bytes<'a> {
        self.at += 1;
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !IN_WORD[usize::from(byte)] && byte != b'\\');
        let raw = &rest[..length.unwrap_or(rest.len())];
        self.advance(raw.len());
        if raw.contains(&b'\\') { unescape(raw) } else { Cow::Borrowed(raw) }
    }

    /// Reads a group in parentheses, and returns the text inside.
    pub fn parenthesized(&mut self) -> Result<&'a [u8]> {
        let start = self.at;
        self.skip_group(b'(', b')')?;
        let inside = &self.text[start + 1..self.at - 1];
        self.advance(0);
        Ok(inside)
    }

    /// Moves past a comma that another operand follows, and not a metadata attachment.
    #[inline]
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
            _ => self.at += self.peek_word().len().max(1),
        }
        self.advance(0);
        Ok(())
    }

    /// Finds the matching bracket by vector search, stopping only at strings and comments.
    fn skip_group(&mut self, open: u8, close: u8) -> Result<()> {
        let start = self.at;
        let mut depth = 0usize;
        'search: while let Some(distance) = memchr3(open, close, b'"', self.rest()) {
            let found = self.at + distance;
            while let Some(distance) = memchr2(b';', b'/', &self.text[self.at..found]) {
                self.at += distance;
                if !self.skip_comment() {
                    self.at += 1;
                }
                if self.at > found {
                    continue 'search;
                }
            }
            self.at = found;
            if self.peek() == b'"' {
                self.raw_string()?;
                continue;
            }
            depth = if self.peek() == open { depth + 1 } else { depth - 1 };
            self.at += 1;
            if depth == 0 {
                return Ok(());
            }
        }
        Err(malformed(start, format!("this `{}` has no matching `{}`", char::from(open), char::from(close))))
    }

    /// Whether another item of a list follows, given whether this is its start. Reads commas and `close`.
    #[inline]
    pub fn list_continues(&mut self, is_start: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_start || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", char::from(close))))
        }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        malformed(self.at.min(self.text.len()), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let found = match (self.peek_word(), self.rest()) {
            (_, []) => return self.error(format!("expected {what}, but there is nothing more")),
            ([], rest) => &rest[..1],
            (word, _) => word,
        };
        self.error(format!("expected {what}, found `{}`", shown(found)))
    }

    #[cold]
    fn expected_token(&self, token: &[u8]) -> Error {
        self.expected(&format!("`{}`", shown(token)))
    }
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(raw: &[u8]) -> Bytes<'_> {
    if memchr(b'\\', raw).is_none() {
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
