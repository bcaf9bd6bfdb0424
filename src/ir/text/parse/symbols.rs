//! Reads globals and the signatures of functions.

use super::super::LINKAGES;
use super::super::lexer::{Kind, Token};
use super::{Defined, Parser, enumerant, types};
use crate::base::{Global, Result};
use crate::ir::{
    ArgumentPlace, Decoration, EntryPoint, ExecutionMode, Function, GlobalData, KernelArgument, Linkage, Operand,
    Param, Symbol, Type,
};
use crate::tables::grammar::OperandKind;

impl<'a> Parser<'a> {
    pub(super) fn global_name(&mut self) -> Result<Global> {
        let name = self.tokens.take_kind(Kind::Name(b'@'), "an `@name`")?;
        match self.declared.symbols.get(name)? {
            Defined::Global(global) => Ok(global),
            Defined::Function(_) => Err(name.unexpected("a global variable")),
        }
    }

    /// What follows the name of a global.
    pub(super) fn global(&mut self, name: Token<'a>) -> Result<GlobalData> {
        self.tokens.expect("in")?;
        let space = types::space(&mut self.tokens)?;
        self.tokens.expect(":")?;
        let mut data = GlobalData::new(self.new_symbol(name)?, self.ty()?, space);
        loop {
            if self.tokens.eat("constant")? {
                data.constant = true;
            } else if self.tokens.eat("zeroed")? {
                data.zeroed = true;
            } else if self.tokens.eat("descriptor_array")? {
                data.descriptor_array = true;
            } else if self.tokens.eat("integer_border")? {
                data.integer_border = true;
            } else if self.tokens.eat("declared")? {
                data.declared = Some(self.parenthesized(Self::ty)?);
            } else if self.tokens.eat("align")? {
                data.align = Some(self.parenthesized(|parser| parser.tokens.number())?);
            } else if self.tokens.eat("implicit_binding")? {
                data.implicit_binding = Some(self.parenthesized(|parser| parser.tokens.number())?);
            } else if self.tokens.eat("member_of")? {
                data.member_of = Some(self.parenthesized(|parser| {
                    Ok((parser.global_name()?, parser.tokens.expect(",").and_then(|()| parser.tokens.number())?))
                })?);
            } else if self.tokens.eat("=")? {
                data.init = Some(self.value(data.ty)?);
            } else if !self.symbol_property(&mut data.symbol)? {
                return Ok(data);
            }
        }
    }

    /// All of a function from its name up to its body, and the names of its parameters.
    pub(super) fn signature(&mut self) -> Result<(Function, Vec<Token<'a>>)> {
        let name = self.tokens.take_kind(Kind::Name(b'@'), "an `@name`")?;
        let (names, params) = self.list(["(", ")"], Self::param)?.into_iter().unzip();
        let result = if self.tokens.eat("->")? { self.ty()? } else { Type::VOID };
        let mut function = Function::new(self.new_symbol(name)?, result, params);
        loop {
            let keyword = self.tokens.next;
            if self.tokens.eat("variadic")? {
                function.variadic = true;
            } else if self.tokens.eat("control")? {
                function.control = self.parenthesized(Self::literal)?;
            } else if self.tokens.eat("debug")? {
                function.debug = Some(self.parenthesized(Self::node)?);
            } else if self.tokens.eat("entry")? {
                let model = self.parenthesized(|parser| parser.enumerant(OperandKind::ExecutionModel))?;
                function.entry = Some(EntryPoint::new(model));
            } else if self.tokens.eat("mode")? {
                let mode = ExecutionMode {
                    mode: self.enumerant(OperandKind::ExecutionMode)?,
                    operands: self.any_arguments()?,
                };
                function
                    .entry
                    .as_mut()
                    .ok_or_else(|| keyword.error("a `mode` comes after `entry(…)`"))?
                    .modes
                    .push(mode);
            } else if self.tokens.eat("max_invocations")? {
                let entry = function.entry.as_mut();
                let entry = entry.ok_or_else(|| keyword.error("`max_invocations` comes after `entry(…)`"))?;
                entry.max_invocations = Some(self.parenthesized(|parser| parser.tokens.number())?);
            } else if self.tokens.eat("argument")? {
                let entry =
                    function.entry.as_mut().ok_or_else(|| keyword.error("an `argument` comes after `entry(…)`"))?;
                entry.arguments.push(self.kernel_argument()?);
            } else if !self.symbol_property(&mut function.symbol)? {
                return Ok((function, names));
            }
        }
    }

    fn kernel_argument(&mut self) -> Result<KernelArgument> {
        let name = (self.tokens.next.kind == Kind::String).then(|| self.str()).transpose()?;
        let is_address = self.tokens.eat("address")?;
        let keyword = self.tokens.take()?;
        let place = match (keyword.text, &self.list(["(", ")"], |parser| parser.tokens.number())?[..]) {
            ("binding", &[binding]) => ArgumentPlace::Binding(binding),
            ("push", &[offset, size]) => ArgumentPlace::Push { offset, size },
            ("buffer", &[binding, offset, size]) => ArgumentPlace::Buffer { binding, offset, size },
            ("local", &[spec_id]) => ArgumentPlace::Local { spec_id },
            _ => {
                return Err(
                    keyword.unexpected("`binding(N)`, `push(OFFSET, SIZE)`, `buffer(N, OFFSET, SIZE)` or `local(ID)`")
                );
            }
        };
        let number = self.tokens.eat(":")?.then(|| self.ty()).transpose()?;
        Ok(KernelArgument { name, place, is_address, number })
    }

    fn param(&mut self) -> Result<(Token<'a>, Param)> {
        let name = self.tokens.take_kind(Kind::Name(b'%'), "a `%parameter`")?;
        self.tokens.expect(":")?;
        let mut param = Param::new(self.ty()?);
        param.name = (self.tokens.next.kind == Kind::String).then(|| self.str()).transpose()?;
        param.pointee = self.tokens.eat("pointee")?.then(|| self.parenthesized(Self::ty)).transpose()?;
        while let Some(decoration) = self.decoration()? {
            param.decorations.push(decoration);
        }
        Ok((name, param))
    }

    fn new_symbol(&self, name: Token<'a>) -> Result<Symbol> {
        Ok(Symbol::new(self.registry.intern_str(&name.contents()?), Linkage::Internal, name.loc()))
    }

    /// Reads one of the things that both globals and functions can have, if one comes next.
    fn symbol_property(&mut self, symbol: &mut Symbol) -> Result<bool> {
        let keyword = self.tokens.next;
        if let Some(&(_, linkage)) = LINKAGES.iter().find(|(name, _)| *name == keyword.text) {
            self.tokens.take()?;
            symbol.linkage = linkage;
        } else if let Some(decoration) = self.decoration()? {
            symbol.decorations.push(decoration);
        } else if self.tokens.eat("removed")? {
            symbol.removed = true;
        } else if self.tokens.eat("name")? {
            symbol.name = self.parenthesized(Self::str)?;
        } else if self.tokens.eat("attribute")? {
            symbol.attributes.push(match self.list(["(", ")"], Self::str)?[..] {
                [key] => (key, None),
                [key, value] => (key, Some(value)),
                _ => return Err(keyword.error("an attribute has a key and at most one value")),
            });
        } else if self.tokens.eat("metadata")? {
            match &self.arguments()?[..] {
                [Operand::Str(kind), operands @ ..] => symbol.metadata.push((*kind, operands.to_vec())),
                _ => return Err(keyword.error("metadata starts with its kind, as a string")),
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A decoration, if one comes next.
    pub(super) fn decoration(&mut self) -> Result<Option<Decoration>> {
        if self.tokens.next.kind != Kind::Name(b'#') {
            return Ok(None);
        }
        let name = self.tokens.take()?;
        Ok(Some(Decoration::new(enumerant(name, OperandKind::Decoration, &name.text[1..])?, &self.any_arguments()?)))
    }

    fn any_arguments(&mut self) -> Result<Vec<Operand>> {
        if self.tokens.next.text == "(" { self.arguments() } else { Ok(Vec::new()) }
    }
}
