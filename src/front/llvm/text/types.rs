//! Types, in the syntax of every LLVM version: opaque pointers, and the typed ones of 14 and older.

use smallvec::SmallVec;

use super::Parser;
use super::scanner::Scanner;
use crate::base::Result;
use crate::front::llvm::translate::source_target::AddressSpaces;
use crate::front::llvm::translate::{builtin_types, types};
use crate::front::llvm::{malformed, shown, unsupported};
use crate::ir::{Space, Type};

/// The scalar that `text` starts with, if it is a common one and spaced as LLVM prints it, and the text after it.
#[inline(always)]
fn common_scalar(text: &[u8], spaces: AddressSpaces) -> Option<(Type, &[u8])> {
    Some(match text {
        [b'f', b'l', b'o', b'a', b't', rest @ ..] => (Type::F32, rest),
        [b'i', b'3', b'2', rest @ ..] => (Type::I32, rest),
        [b'i', b'6', b'4', rest @ ..] => (Type::I64, rest),
        [b'i', b'1', b'6', rest @ ..] => (Type::I16, rest),
        [b'i', b'1', rest @ ..] => (Type::BOOL, rest),
        [b'i', b'8', rest @ ..] => (Type::I8, rest),
        [b'p', b't', b'r', rest @ ..] => match rest.strip_prefix(b" addrspace(") {
            Some([digit @ b'0'..=b'9', b')', rest @ ..]) => (Type::pointer(spaces.get((digit - b'0').into())?), rest),
            _ => (Type::pointer(spaces.default_space()), rest),
        },
        _ => return None,
    })
}

/// Like [`common_scalar`], for short vectors too. This is only a short cut past the general grammar.
#[inline(always)]
fn common_type(text: &[u8], spaces: AddressSpaces) -> Option<(Type, &[u8])> {
    let (ty, rest) = match text {
        [b'<', lanes @ b'1'..=b'9', b' ', b'x', b' ', element @ ..] => {
            let (element, rest) = common_scalar(element, spaces)?;
            (element.vector((lanes - b'0').into()), rest.strip_prefix(b">")?)
        }
        _ => common_scalar(text, spaces)?,
    };
    matches!(rest, [b' ' | b',' | b'\n' | b')', ..]).then_some((ty, rest))
}

/// Whether `*`, `addrspace` or a list of parameters may come next.
#[inline(always)]
fn is_at_suffix(scanner: &Scanner<'_>) -> bool {
    matches!(scanner.rest(), [b'*' | b'(', ..] | [b'a', b'd', b'd', b'r', ..])
}

impl Parser<'_, '_> {
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        self.optional_type()?.ok_or_else(|| self.scanner.expected("a type"))
    }

    /// Reads a type if one comes next.
    pub fn optional_type(&mut self) -> Result<Option<Type>> {
        let mut ahead = self.scanner;
        if let Some((ty, rest)) = common_type(ahead.rest(), self.source.target.spaces) {
            ahead.resume(rest);
            if !is_at_suffix(&ahead) {
                self.scanner = ahead;
                return Ok(Some(ty));
            }
        }
        self.any_type()
    }

    #[inline(never)]
    fn any_type(&mut self) -> Result<Option<Type>> {
        let Some(ty) = self.base_type()? else { return Ok(None) };
        if is_at_suffix(&self.scanner) { self.suffixes(ty).map(Some) } else { Ok(Some(ty)) }
    }

    fn base_type(&mut self) -> Result<Option<Type>> {
        let at = self.scanner.at();
        Ok(Some(match self.scanner.peek() {
            // A byte type is an integer that may hold a pointer, as MIR's all may.
            b'i' | b'b' if self.scanner.peek_ahead(1).is_ascii_digit() => {
                self.scanner.advance(1);
                types::integer(self.scanner.number()?, at)?
            }
            b'<' | b'{' | b'[' => self.nested(Self::composite_type)?,
            b'%' => self.named_type()?,
            _ => return self.keyword_type(),
        }))
    }

    fn keyword_type(&mut self) -> Result<Option<Type>> {
        let word = self.scanner.peek_word();
        let ty = match word {
            b"void" => Type::VOID,
            b"half" => Type::F16,
            b"bfloat" => Type::BF16,
            b"float" => Type::F32,
            b"double" => Type::F64,
            b"token" => Type::TOKEN,
            b"ptr" => {
                self.scanner.advance(word.len());
                return Ok(Some(Type::pointer(self.optional_space()?.unwrap_or(self.default_space()))));
            }
            b"target" => return self.remembered_type(Self::target_type).map(Some),
            b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"label" | b"metadata" => {
                return Err(unsupported(self.scanner.at(), &format!("a value of type `{}`", shown(word))));
            }
            _ => return Ok(None),
        };
        self.scanner.advance(word.len());
        Ok(Some(ty))
    }

    #[inline]
    pub fn default_space(&self) -> Space {
        self.source.target.spaces.default_space()
    }

    #[inline]
    pub fn optional_space(&mut self) -> Result<Option<Space>> {
        let at = self.scanner.at();
        if !self.scanner.eat_word(b"addrspace") {
            return Ok(None);
        }
        self.source.target.spaces.space(self.scanner.number_in_parentheses()?, at).map(Some)
    }

    /// Reads `*` or `addrspace(N)*`.
    fn optional_star(&mut self) -> Result<Option<Space>> {
        match self.optional_space()? {
            Some(space) => self.scanner.expect(b'*').map(|()| Some(space)),
            None => Ok(self.scanner.eat(b'*').then_some(self.default_space())),
        }
    }

    fn suffixes(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            if let Some(space) = self.optional_star()? {
                self.last_pointee = Some(ty);
                ty = Type::pointer(space);
            } else if self.scanner.peek() == b'(' {
                // Only the result matters, since a call's arguments state their own types.
                let at = self.scanner.at();
                self.scanner.skip_token()?;
                ty = types::function(self.registry, ty, &[], at)?;
            } else {
                return Ok(ty);
            }
        }
    }

    fn vector_type(&mut self) -> Result<Type> {
        let at = self.scanner.at();
        self.scanner.expect(b'<')?;
        if self.scanner.peek() == b'v' {
            return Err(unsupported(at, "a scalable vector"));
        }
        let (lanes, element) = self.length_and_element(b'>')?;
        types::vector(element, lanes, at)
    }

    #[inline]
    fn length_and_element(&mut self, close: u8) -> Result<(u64, Type)> {
        let length = self.scanner.number()?;
        self.scanner.expect_word(b"x")?;
        let element = self.ty()?;
        self.scanner.expect(close)?;
        Ok((length, element))
    }

    fn composite_type(&mut self) -> Result<Type> {
        let at = self.scanner.at();
        if self.scanner.eat(b'[') {
            let (length, element) = self.length_and_element(b']')?;
            types::array(self.registry, element, length, at)
        } else if self.is_at_struct() {
            self.struct_type(b"")
        } else {
            self.vector_type()
        }
    }

    fn is_at_struct(&self) -> bool {
        let mut ahead = self.scanner;
        ahead.eat(b'<');
        ahead.peek() == b'{'
    }

    fn struct_type(&mut self, name: &[u8]) -> Result<Type> {
        let at = self.scanner.at();
        let packed = self.scanner.eat(b'<');
        self.scanner.expect(b'{')?;
        let mut members = Vec::new();
        while self.scanner.list_continues(members.is_empty(), b'}')? {
            members.push(self.ty()?);
        }
        if packed {
            self.scanner.expect(b'>')?;
        }
        types::structure(self.registry, name, members, packed, at)
    }

    /// Reads `target("name", types…, numbers…` up to its `)`.
    fn target_type(&mut self) -> Result<Type> {
        let at = self.scanner.at();
        self.scanner.word();
        self.scanner.expect(b'(')?;
        let name = self.scanner.string()?;
        let mut parameters = SmallVec::<[Type; 2]>::new();
        let mut numbers = SmallVec::<[u64; 8]>::new();
        while self.scanner.eat(b',') {
            if self.scanner.peek().is_ascii_digit() {
                numbers.push(self.scanner.number()?);
            } else {
                parameters.push(self.nested(Self::ty)?);
            }
        }
        let ty = builtin_types::target(self.registry, &name, &parameters, &numbers, at)?;
        Ok(self.source.target.with_stated_layout(self.registry, ty))
    }

    /// Reads `%name`, and with it the `*` that makes a builtin type or lets a struct point to itself.
    fn named_type(&mut self) -> Result<Type> {
        let at = self.scanner.at();
        let source = self.source;
        let name = self.scanner.name()?;
        let index = source.outline.type_indices.get(&name);
        let index = index.ok_or_else(|| malformed(at, format!("the type `%{name}` is not defined")))? as usize;
        let Some(space) = self.optional_star()? else { return self.resolve_named_type(index, at) };
        if let Some(builtin) = builtin_types::of_struct_name(self.registry, name.text(), at)? {
            self.last_builtin_struct = Some(index);
            return Ok(*source.named_types[index].as_builtin.get_or_init(|| builtin));
        }
        self.last_pointee = if self.open_types.is_empty() { Some(self.resolve_named_type(index, at)?) } else { None };
        Ok(Type::pointer(space))
    }

    /// Reads a type's definition when it is first used.
    #[inline]
    fn resolve_named_type(&mut self, index: usize, used_at: usize) -> Result<Type> {
        let source = self.source;
        if let Some(&ty) = source.named_types[index].by_value.get() {
            return Ok(ty);
        }
        let (name, at) = &source.outline.types[index];
        if self.open_types.contains(&index) {
            return Err(malformed(used_at, format!("the type `%{name}` contains itself")));
        }
        self.open_types.push(index);
        let ty = self.elsewhere(Scanner::new(source.text, *at), |parser| {
            if parser.scanner.eat_word(b"opaque") {
                Ok(types::opaque(parser.registry, name.text()))
            } else if parser.is_at_struct() {
                parser.struct_type(name.text())
            } else {
                parser.ty()
            }
        })?;
        self.open_types.pop();
        Ok(*source.named_types[index].by_value.get_or_init(|| ty))
    }
}
