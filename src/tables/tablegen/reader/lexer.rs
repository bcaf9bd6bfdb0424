//! Turns a file and its includes into one list of tokens, and runs the preprocessor.

use super::MAX_DEPTH;
use super::records::{Position, TdError};
use std::collections::HashSet;
use std::rc::Rc;

/// The most text that one reading may scan, counting a file each time it is included.
const MAX_BYTES: usize = 256 << 20;

/// A [`Position`] that is cheap to copy.
#[derive(Clone, Copy)]
pub(super) struct Loc {
    file: u32,
    line: u32,
    column: u32,
}

#[derive(PartialEq)]
pub(super) enum Token {
    Word(Rc<str>),
    /// `$name`
    Label(Rc<str>),
    /// `!name`
    Bang(Rc<str>),
    Str(Rc<str>),
    Int(i64),
    Mark(u8),
    Ellipsis,
    End,
}

/// The tokens of a whole reading. The last is [`Token::End`].
pub(super) struct Source {
    pub tokens: Vec<(Token, Loc)>,
    files: Vec<String>,
}

impl Source {
    pub fn position(&self, at: Loc) -> Position {
        Position { file: self.files[at.file as usize].clone(), line: at.line, column: at.column }
    }

    pub fn error(&self, at: Loc, message: impl Into<String>) -> TdError {
        TdError { at: self.position(at), message: message.into() }
    }
}

pub(super) fn lex(name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<Source, TdError> {
    let source = Source { tokens: Vec::new(), files: Vec::new() };
    let mut lexer = Lexer { source, include, macros: HashSet::new(), bytes: 0 };
    let end = lexer.file(name, text, 0)?;
    lexer.source.tokens.push((Token::End, end));
    Ok(lexer.source)
}

struct Lexer<'a> {
    source: Source,
    include: &'a dyn Fn(&str) -> Option<String>,
    macros: HashSet<String>,
    bytes: usize,
}

impl Lexer<'_> {
    /// Appends the tokens of one file, and returns the place of its end.
    fn file(&mut self, name: &str, text: &str, depth: usize) -> Result<Loc, TdError> {
        let at = Loc { file: self.source.files.len() as u32, line: 1, column: 1 };
        self.source.files.push(name.to_owned());
        // Charging for each file also bounds the includes of tiny files.
        self.bytes += text.len() + 1024;
        if self.bytes > MAX_BYTES {
            return Err(self.source.error(at, format!("more than {} MiB of text is included", MAX_BYTES >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut cursor = Cursor { rest: &text, at };
        // For each open `#ifdef`, whether its text is read.
        let mut conditions: Vec<bool> = Vec::new();
        loop {
            let start = cursor.at;
            cursor.skip_blanks().map_err(|message| self.source.error(start, message))?;
            let at = cursor.at;
            if cursor.rest.is_empty() {
                return if conditions.is_empty() { Ok(at) } else { Err(self.source.error(at, "`#endif` is missing")) };
            }
            if (at.line > start.line || start.column == 1) && cursor.is_at_directive() {
                self.directive(&mut cursor, &mut conditions).map_err(|message| self.source.error(at, message))?;
            } else if conditions.last() == Some(&false) {
                cursor.skip_to_next_hash_line();
            } else {
                match cursor.token().map_err(|message| self.source.error(at, message))? {
                    Token::Word(word) if &*word == "include" => self.include(&mut cursor, at, depth)?,
                    token => self.source.tokens.push((token, at)),
                }
            }
        }
    }

    fn include(&mut self, cursor: &mut Cursor, at: Loc, depth: usize) -> Result<(), TdError> {
        let Ok(Token::Str(path)) = cursor.skip_blanks().and_then(|()| cursor.token()) else {
            return Err(self.source.error(at, "expected a file name in quotes after `include`"));
        };
        if depth == MAX_DEPTH {
            return Err(self.source.error(at, format!("includes nest more than {MAX_DEPTH} deep")));
        }
        let text = (self.include)(&path).ok_or_else(|| self.source.error(at, format!("cannot read \"{path}\"")))?;
        self.file(&path, &text, depth + 1).map(drop)
    }

    fn directive(&mut self, cursor: &mut Cursor, conditions: &mut Vec<bool>) -> Result<(), String> {
        cursor.advance(1);
        let directive = cursor.word();
        if matches!(directive, "else" | "endif") {
            let was_read = conditions.pop().ok_or_else(|| format!("`#{directive}` without `#ifdef`"))?;
            if directive == "else" {
                conditions.push(!was_read && conditions.last() != Some(&false));
            }
            return Ok(());
        }
        cursor.advance(cursor.rest.len() - cursor.rest.trim_start_matches([' ', '\t']).len());
        let name = cursor.word();
        if name.is_empty() {
            return Err(format!("expected a name after `#{directive}`"));
        }
        let is_read = conditions.last() != Some(&false);
        if directive != "define" {
            conditions.push(is_read && self.macros.contains(name) == (directive == "ifdef"));
        } else if is_read {
            self.macros.insert(name.to_owned());
        }
        Ok(())
    }
}

struct Cursor<'a> {
    rest: &'a str,
    at: Loc,
}

/// A name may be in any script.
fn word_length(text: &str) -> usize {
    let ends_word = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => false,
        _ => character.is_ascii() || character.is_whitespace() || character == char::REPLACEMENT_CHARACTER,
    };
    text.find(ends_word).unwrap_or(text.len())
}

impl<'a> Cursor<'a> {
    /// Steps over `length` bytes.
    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        let mut last_line = taken;
        if let Some(end) = taken.rfind('\n') {
            self.at.line += taken.matches('\n').count() as u32;
            self.at.column = 1;
            last_line = &taken[end + 1..];
        }
        self.at.column += last_line.chars().count() as u32;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.advance(word_length(self.rest))
    }

    fn is_at_directive(&self) -> bool {
        let is_directive =
            |rest: &str| ["ifdef", "ifndef", "define", "else", "endif"].contains(&&rest[..word_length(rest)]);
        self.rest.strip_prefix('#').is_some_and(is_directive)
    }

    fn skip_to_next_hash_line(&mut self) {
        let starts_line = |&offset: &usize| self.rest[..offset].trim_end_matches([' ', '\t']).ends_with('\n');
        let hash = self.rest.match_indices('#').map(|(offset, _)| offset).find(starts_line);
        let line_end = hash.and_then(|hash| self.rest[..hash].rfind('\n'));
        self.advance(line_end.unwrap_or(self.rest.len()));
    }

    fn skip_blanks(&mut self) -> Result<(), String> {
        loop {
            match self.rest.as_bytes() {
                [b' ' | b'\t', ..] => self.advance(1),
                [b'\n', ..] => self.advance(1),
                [b'/', b'/', ..] => self.advance(self.rest.find('\n').unwrap_or(self.rest.len())),
                [b'/', b'*', ..] => self.advance(self.comment_length().ok_or("this comment has no end")?),
                _ => return Ok(()),
            };
        }
    }

    /// The length of a `/* */` comment. They nest.
    fn comment_length(&self) -> Option<usize> {
        let mut depth = 1;
        let mut length = 2;
        while depth > 0 {
            (depth, length) = match self.rest.as_bytes().get(length..length + 2)? {
                b"/*" => (depth + 1, length + 2),
                b"*/" => (depth - 1, length + 2),
                _ => (depth, length + 1),
            };
        }
        Some(length)
    }

    fn token(&mut self) -> Result<Token, String> {
        Ok(match *self.rest.as_bytes() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Token::Word(self.word().into()),
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => self.number()?,
            [b'"', ..] => self.string()?,
            [b'[', b'{', ..] => {
                let end = self.rest.find("}]").ok_or("this code block has no end")?;
                Token::Str(self.advance(end + 2)[2..end].into())
            }
            [sigil @ (b'$' | b'!'), b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..=0xff, ..] => {
                self.advance(1);
                if sigil == b'$' { Token::Label(self.word().into()) } else { Token::Bang(self.word().into()) }
            }
            [b'.', b'.', b'.', ..] => {
                self.advance(3);
                Token::Ellipsis
            }
            [mark, ..] if b"-[]{}()<>:;,.=?#".contains(&mark) => {
                self.advance(1);
                Token::Mark(mark)
            }
            [0x80..=0xff, ..] if word_length(self.rest) > 0 => Token::Word(self.word().into()),
            [0, ..] | [0xef, 0xbf, 0xbd, ..] => return Err("this is not UTF-8 text; save it as UTF-8".into()),
            _ => return Err(format!("unexpected character {:?}", self.rest.chars().next().unwrap_or_default())),
        })
    }

    fn number(&mut self) -> Result<Token, String> {
        let text = self.advance(1 + word_length(&self.rest[1..]));
        let unsigned = |radix| u64::from_str_radix(&text[2..], radix).ok().map(|value| value as i64);
        let value = match text.as_bytes() {
            [b'0', b'x', ..] => unsigned(16),
            [b'0', b'b', ..] => unsigned(2),
            // A name may start with digits.
            [b'0'..=b'9', rest @ ..] if !rest.iter().all(u8::is_ascii_digit) => return Ok(Token::Word(text.into())),
            _ => text.parse().ok().or_else(|| text.parse::<u64>().ok().map(|value| value as i64)),
        };
        value.map(Token::Int).ok_or_else(|| format!("`{text}` is not a 64-bit integer"))
    }

    fn string(&mut self) -> Result<Token, String> {
        let mut text = String::new();
        let mut characters = self.rest[1..].chars();
        loop {
            text.push(match characters.next() {
                Some('"') => break,
                None | Some('\n') => return Err("this string does not end on its line".into()),
                Some('\\') => match characters.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(escaped @ ('\\' | '\'' | '"')) => escaped,
                    _ => return Err(r#"the escapes in a string are \n, \t, \\, \' and \""#.into()),
                },
                Some(character) => character,
            });
        }
        self.advance(self.rest.len() - characters.as_str().len());
        Ok(Token::Str(text.into()))
    }
}
