//! Reads types.

use super::super::lexer::{Kind, Token, Tokens};
use super::{Parser, undefined};
use crate::base::Result;
use crate::ir::{Cooperative, Space, StructType, Type, TypeData};
use crate::tables::grammar::OperandKind;

pub(super) fn space(tokens: &mut Tokens) -> Result<Space> {
    let name = tokens.take()?;
    let space = OperandKind::StorageClass.value_of(name.text).and_then(Space::from_storage_class);
    space.ok_or_else(|| name.unexpected("an address space, such as `Function` or `CrossWorkgroup`"))
}

/// The digits of `i32` or `s32`.
fn width(word: &str) -> Option<&str> {
    word.strip_prefix(['i', 's'])
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn simple_type(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::VOID,
        "token" => Type::TOKEN,
        "f16" => Type::F16,
        "f32" => Type::F32,
        "f64" => Type::F64,
        "bf16" => Type::BF16,
        _ => return None,
    })
}

pub(super) fn starts_type(token: Token) -> bool {
    token.kind == Kind::Name(b'$')
        || matches!(
            token.text,
            "<" | "[" | "{" | "ptr" | "struct" | "fn" | "opaque" | "builtin" | "matrix" | "cooperative"
        )
        || width(token.text).is_some()
        || simple_type(token.text).is_some()
}

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        let first = self.tokens.next;
        let ty = self.nested(|parser| match first.text {
            "{" => parser.struct_members(StructType::default()),
            _ => parser.tokens.take().and_then(|_| parser.type_after(first)),
        });
        ty.map_err(|error| error.or_at(first.loc()))
    }

    fn type_after(&mut self, first: Token) -> Result<Type> {
        let data = match first.text {
            _ if first.kind == Kind::Name(b'$') => {
                let name = first.contents()?;
                let found = self.types.0.get(&*name).copied().or_else(|| self.template?.ty(&name));
                return found.ok_or_else(|| undefined(first));
            }
            "<" => {
                let lanes = self.tokens.number()?;
                let element = self.tokens.expect("x").and_then(|()| self.ty())?;
                self.tokens.expect(">")?;
                return element.checked_vector(lanes);
            }
            "[" if self.tokens.next.text == "(" => {
                let length = self.parenthesized(Self::constant)?;
                let element = self.tokens.expect("x").and_then(|()| self.ty())?;
                TypeData::SpecArray { element, length, stride: self.end_of_array()? }
            }
            "[" => {
                let length = if self.tokens.eat("?")? { None } else { Some(self.tokens.number()?) };
                let element = self.tokens.expect("x").and_then(|()| self.ty())?;
                TypeData::Array { element, length, stride: self.end_of_array()? }
            }
            "matrix" => {
                let columns = self.tokens.expect("[").and_then(|()| self.tokens.number())?;
                let column = self.tokens.expect("x").and_then(|()| self.ty())?;
                self.tokens.expect("]")?;
                TypeData::matrix(column, columns)
            }
            "cooperative" => self.cooperative()?.type_data(self.registry),
            "ptr" => self.parenthesized(|parser| {
                let space = space(&mut parser.tokens)?;
                Ok(TypeData::Pointer { space, pointee: if parser.tokens.eat(",")? { parser.ty()? } else { Type::I8 } })
            })?,
            "struct" => {
                let name = (self.tokens.next.kind == Kind::String).then(|| self.str()).transpose()?;
                let packed = self.tokens.eat("packed")?;
                let block = self.tokens.eat("block")?;
                let size_and_align = self.tokens.eat("size")?.then(|| self.size_and_align()).transpose()?;
                return self.struct_members(StructType {
                    name,
                    packed,
                    block,
                    size_and_align,
                    ..StructType::default()
                });
            }
            "fn" => {
                let params = self.list(["(", ")"], Self::ty)?.into();
                TypeData::Function { params, result: self.tokens.expect("->").and_then(|()| self.ty())? }
            }
            "opaque" => TypeData::Opaque(self.str()?),
            "builtin" => TypeData::Builtin { op: self.opcode()?, operands: self.arguments()?.into() },
            word => {
                let Some(digits) = width(word) else {
                    return simple_type(word).ok_or_else(|| first.unexpected("a type"));
                };
                let bits = digits.parse().unwrap_or(u64::MAX);
                return if word.starts_with('s') { Type::checked_signed(bits) } else { Type::checked_int(bits) };
            }
        };
        self.checks.ty(self.registry, data)
    }

    /// Gives the stride.
    fn end_of_array(&mut self) -> Result<Option<u32>> {
        let stride = self.tokens.eat("stride")?.then(|| self.tokens.number()).transpose()?;
        self.tokens.expect("]").map(|()| stride)
    }

    fn cooperative(&mut self) -> Result<Cooperative> {
        let rows = self.tokens.expect("[").and_then(|()| self.tokens.number())?;
        let columns = self.tokens.expect("x").and_then(|()| self.tokens.number())?;
        let element = self.tokens.expect("x").and_then(|()| self.ty())?;
        let word = self.tokens.take()?;
        let usage = Cooperative::USAGES.iter().position(|&usage| usage == word.text);
        let usage = usage.ok_or_else(|| word.unexpected("`a`, `b` or `accumulator`"))? as u32;
        self.tokens.expect("]").map(|()| Cooperative { element, rows, columns, usage })
    }

    fn size_and_align(&mut self) -> Result<(u32, u32)> {
        let size = self.tokens.number()?;
        Ok((size, self.tokens.expect("align").and_then(|()| self.tokens.number())?))
    }

    fn struct_members(&mut self, shell: StructType) -> Result<Type> {
        let mut members = Vec::new();
        let mut offsets = Vec::new();
        let mut decorations = Vec::new();
        let mut names = Vec::new();
        self.list(["{", "}"], |parser| {
            if parser.tokens.eat("member")? {
                let index = parser.tokens.number()?;
                if parser.tokens.next.kind == Kind::String {
                    names.push((index, parser.str()?));
                    return Ok(());
                }
                let decoration = parser.decoration()?;
                let expected = "a `#Decoration` or a name";
                decorations.push((index, decoration.ok_or_else(|| parser.tokens.next.unexpected(expected))?));
            } else {
                members.push(parser.ty()?);
                offsets.extend(parser.tokens.eat("at")?.then(|| parser.tokens.number::<u32>()).transpose()?);
            }
            Ok(())
        })?;
        let members = members.into();
        let offsets = offsets.into();
        let member_decorations = decorations.into();
        let fields = StructType { members, offsets, member_decorations, member_names: names.into(), ..shell };
        self.checks.ty(self.registry, TypeData::Struct(fields))
    }
}
