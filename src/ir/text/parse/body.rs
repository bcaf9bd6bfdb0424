//! Reads the blocks and instructions of a function.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::super::lexer::{Kind, Token};
use super::constants::{Written, needs_type, starts_operand};
use super::inference::{Context, Wanted};
use super::{Parser, undefined};
use crate::base::{Block, Inst, Line, Result};
use crate::ir::{Body, Flags, Function, Module, Operands, SourceLine, Type};
use crate::tables::op;

/// Registers or blocks, which come into being where they are first mentioned.
struct Locals<'a, T>(HashMap<Cow<'a, str>, (T, Option<Token<'a>>)>);

impl<'a, T: Copy> Locals<'a, T> {
    fn mention(&mut self, name: Token<'a>, create: impl FnOnce() -> T) -> Result<T> {
        Ok(self.0.entry(name.contents()?).or_insert_with(|| (create(), Some(name))).0)
    }

    fn define(&mut self, name: Token<'a>, create: impl FnOnce() -> T) -> Result<T> {
        let (local, undefined) = self.0.entry(name.contents()?).or_insert_with(|| (create(), Some(name)));
        undefined.take().map(|_| *local).ok_or_else(|| name.error(format!("`{}` is defined twice", name.text)))
    }

    fn check_defined(&self) -> Result<()> {
        self.0
            .values()
            .filter_map(|&(_, name)| name)
            .min_by_key(|name| name.start)
            .map_or(Ok(()), |name| Err(undefined(name)))
    }
}

struct Scope<'a, 'm> {
    body: Body,
    registers: Locals<'a, Inst>,
    blocks: Locals<'a, Block>,
    result: Type,
    module: Option<&'m Module>,
}

fn placeholder(body: &mut Body, token: Token) -> Inst {
    body.create(op::OpNop, Type::VOID, &[], token.loc())
}

impl<'a> Parser<'a> {
    pub(super) fn body(&mut self, function: &Function, params: &[Token<'a>], module: Option<&Module>) -> Result<Body> {
        let registers = Locals(HashMap::new());
        let blocks = Locals(HashMap::new());
        let mut scope = Scope { body: Body::default(), registers, blocks, result: function.result, module };
        for (&name, param) in params.iter().zip(&function.params) {
            scope.registers.define(name, || scope.body.add_param(param.ty, name.loc()))?;
        }
        self.tokens.expect("{")?;
        let mut block = self.label(&mut scope)?.unwrap_or_else(|| scope.body.create_block());
        scope.body.append_block(block);
        let mut label_at = self.tokens.next;
        loop {
            let next = self.tokens.next;
            if next.text != "}" && next.kind != Kind::Name(b'^') {
                let inst = self.inst(&mut scope)?;
                scope.body.append(inst, block);
            } else if scope.body.first_inst(block).is_none() {
                return Err(label_at.error("this block is empty; it needs at least a branch or a return"));
            } else if let Some(labelled) = self.label(&mut scope)? {
                (block, label_at) = (labelled, next);
                scope.body.append_block(block);
            } else {
                break;
            }
        }
        scope.registers.check_defined()?;
        scope.blocks.check_defined()?;
        Ok(scope.body)
    }

    fn label(&mut self, scope: &mut Scope<'a, '_>) -> Result<Option<Block>> {
        if self.tokens.next.kind != Kind::Name(b'^') {
            return Ok(None);
        }
        let block = scope.blocks.define(self.tokens.take()?, || scope.body.create_block())?;
        self.tokens.expect(":").map(|()| Some(block))
    }

    fn inst(&mut self, scope: &mut Scope<'a, '_>) -> Result<Inst> {
        let first = self.tokens.next;
        let is_named = first.kind == Kind::Name(b'%');
        let mut stated = None;
        if is_named {
            self.tokens.take()?;
            stated = self.tokens.eat(":")?.then(|| self.ty()).transpose()?;
            self.tokens.expect("=")?;
        }
        if !self.tokens.next.is_opcode() {
            return Err(self.tokens.next.unexpected("an instruction"));
        }
        let op = self.opcode()?;
        let flags = self.flags()?;
        let written = self.operands(scope)?;

        let body = &scope.body;
        let result = scope.result;
        let module = scope.module;
        let context = Context { registry: self.registry, body, module, op, written: &written, stated, result };
        let settle = |(index, &operand)| match (operand, context.wanted(index)) {
            (Written::Bare(token) | Written::Enumerants(token, _), Wanted::Unknown) => Err(needs_type(token)),
            (_, Wanted::Value(ty)) => self.settle(operand, Some(ty)),
            _ => self.settle(operand, None),
        };
        let operands = written.iter().enumerate().map(settle).collect::<Result<Operands>>()?;
        let ty = match stated.or_else(|| context.result_type(&operands).filter(|ty| !ty.is_void())) {
            Some(ty) => ty,
            None if !is_named => Type::VOID,
            None if context.result_type(&operands).is_some()
                && op.info().result == crate::tables::ResultRule::Nothing =>
            {
                return Err(first.error(format!("{op} has no result")));
            }
            None => {
                return Err(first.error(format!("write the type of the result, as in `{}: i32 = {op}`", first.text)));
            }
        };

        let body = &mut scope.body;
        let inst = if is_named {
            scope.registers.define(first, || placeholder(body, first))?
        } else {
            placeholder(body, first)
        };
        body.mutate(inst, op, &operands);
        while let Some(decoration) = self.decoration()? {
            body.decorate(inst, decoration);
        }
        let data = &mut body[inst];
        (data.ty, data.flags, data.loc, data.line) = (ty, flags, first.loc(), self.source_line()?.into());
        Ok(inst)
    }

    fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::empty();
        while self.tokens.next.kind == Kind::Word && !self.tokens.next.is_opcode() {
            let mut named = Flags::all().iter_names().chain([("fast", Flags::FAST_MATH)]);
            let Some((_, flag)) = named.find(|(name, _)| name.eq_ignore_ascii_case(self.tokens.next.text)) else {
                break;
            };
            flags |= flag;
            self.tokens.take()?;
        }
        Ok(flags)
    }

    fn operands(&mut self, scope: &mut Scope<'a, '_>) -> Result<SmallVec<[Written<'a>; 8]>> {
        let mut operands = SmallVec::new();
        let mut more = match self.tokens.next.kind {
            // A name that is being defined starts the next instruction or block.
            Kind::Name(b'%' | b'^') => !matches!(self.tokens.after_next()?.text, ":" | "="),
            _ => starts_operand(self.tokens.next),
        };
        while more {
            let name = self.tokens.next;
            let body = &mut scope.body;
            operands.push(match name.kind {
                Kind::Name(b'%') => {
                    Written::Complete(scope.registers.mention(self.tokens.take()?, || placeholder(body, name))?.into())
                }
                Kind::Name(b'^') => {
                    Written::Complete(scope.blocks.mention(self.tokens.take()?, || body.create_block())?.into())
                }
                _ => self.operand()?,
            });
            more = self.tokens.eat(",")?;
        }
        Ok(operands)
    }

    fn source_line(&mut self) -> Result<Option<Line>> {
        if !self.tokens.eat("at")? {
            return Ok(None);
        }
        let file = self.str()?;
        let mut number = || self.tokens.expect(":").and_then(|()| self.tokens.number());
        let line = number()?;
        let column = number()?;
        let scope = self.tokens.eat("scope")?.then(|| self.node()).transpose()?;
        let inlined_at = self.tokens.eat("inlined")?.then(|| self.node()).transpose()?;
        Ok(Some(self.registry.intern_line(SourceLine { file, line, column, scope, inlined_at })))
    }
}
