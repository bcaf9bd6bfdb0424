//! The tokens of MIR text. Line breaks are blanks like any other.

use std::borrow::Cow;
use std::str::FromStr;

use crate::base::{Error, Loc, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A keyword, a type, an opcode, or an enumerant such as `Scope.Device`.
    Word,
    Number,
    String,
    /// A name, bare or in quotes, after one of `% ^ @ $ & ! #`.
    Name(u8),
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// With its sigil and quotes.
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn loc(self) -> Loc {
        Loc::at(self.start)
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::malformed(self.loc(), message)
    }

    pub fn unexpected(self, wanted: &str) -> Error {
        match self.kind {
            Kind::End => self.error(format!("expected {wanted}, found the end of the file")),
            _ => self.error(format!("expected {wanted}, found `{:.40}`", self.text)),
        }
    }

    /// Opcodes alone start with a capital and have no dot.
    pub fn is_opcode(self) -> bool {
        self.is_capitalized() && !self.text.contains('.')
    }

    pub fn is_enumerant(self) -> bool {
        self.is_capitalized() && self.text.contains('.')
    }

    fn is_capitalized(self) -> bool {
        self.kind == Kind::Word && self.text.as_bytes()[0].is_ascii_uppercase()
    }

    /// What a string or a name spells, its escapes undone.
    pub fn contents(self) -> Result<Cow<'a, str>> {
        let text = if self.kind == Kind::String { self.text } else { &self.text[1..] };
        let text = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        let mut pieces = text.split('\\');
        let mut contents = Cow::Borrowed(pieces.next().unwrap_or_default());
        for piece in pieces {
            let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()).filter(u8::is_ascii);
            let code =
                code.ok_or_else(|| self.error("a `\\` takes the two hexadecimal digits of an ASCII character"))?;
            contents.to_mut().push(code.into());
            contents.to_mut().push_str(&piece[2..]);
        }
        Ok(contents)
    }
}

/// Whether a bare name may hold this byte.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}

/// The offset of the first byte from `at` on that is in no blank or comment.
pub fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    if at == 0 && text.starts_with(BYTE_ORDER_MARK) {
        at = BYTE_ORDER_MARK.len();
    }
    loop {
        match text.get(at) {
            Some(b';') => at = memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length),
            Some(byte) if byte.is_ascii_whitespace() => at += 1,
            _ => return at,
        }
    }
}

fn lex(text: &str, from: usize) -> Result<Token<'_>> {
    let bytes = text.as_bytes();
    let start = skip_blanks(bytes, from);
    let name_end = |from: usize| from + bytes[from..].iter().take_while(|&&byte| is_name_byte(byte)).count();
    let string_end = |from: usize| match memchr::memchr2(b'"', b'\n', &bytes[from..]) {
        Some(length) if bytes[from + length] == b'"' => Ok(from + length + 1),
        _ => Err(Error::malformed(Loc::at(start), "this string does not end on its line")),
    };
    let (kind, end) = match bytes[start..] {
        [] => (Kind::End, start),
        [b'"', ..] => (Kind::String, string_end(start + 1)?),
        [sigil @ (b'%' | b'^' | b'@' | b'$' | b'&' | b'!' | b'#'), next, ..] if next == b'"' || is_name_byte(next) => {
            (Kind::Name(sigil), if next == b'"' { string_end(start + 2)? } else { name_end(start + 1) })
        }
        [b'-', b'>', ..] => (Kind::Sign, start + 2),
        [b'0'..=b'9' | b'-', ..] => {
            let end = name_end(start + 1);
            let has_signed_exponent = matches!(bytes[end - 1..], [b'e' | b'E', b'+' | b'-', ..]);
            (Kind::Number, if has_signed_exponent { name_end(end + 1) } else { end })
        }
        _ if bytes[start..].starts_with(super::MAGIC.as_bytes()) => (Kind::Word, start + super::MAGIC.len()),
        [first, ..] if is_name_byte(first) => (Kind::Word, name_end(start)),
        _ => (Kind::Sign, start + 1),
    };
    Ok(Token { kind, text: &text[start..end], start })
}

/// A place in the text, with the token that comes next.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    pub next: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, start: usize) -> Result<Tokens<'a>> {
        Ok(Tokens { text, next: lex(text, start)? })
    }

    pub fn after_next(&self) -> Result<Token<'a>> {
        lex(self.text, self.next.start + self.next.text.len())
    }

    pub fn take(&mut self) -> Result<Token<'a>> {
        let after = self.after_next()?;
        Ok(std::mem::replace(&mut self.next, after))
    }

    pub fn eat(&mut self, text: &str) -> Result<bool> {
        if self.next.text == text { self.take().map(|_| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text)? { Ok(()) } else { Err(self.next.unexpected(&format!("`{text}`"))) }
    }

    pub fn take_kind(&mut self, kind: Kind, wanted: &str) -> Result<Token<'a>> {
        if self.next.kind == kind { self.take() } else { Err(self.next.unexpected(wanted)) }
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        self.take_kind(Kind::String, "a string")?.contents()
    }

    /// A count or a size, in decimal.
    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let token = self.take_kind(Kind::Number, "a number")?;
        token.text.parse().map_err(|_| token.error(format!("`{:.40}` is no whole number in range", token.text)))
    }
}
