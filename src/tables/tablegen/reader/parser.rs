//! Turns tokens into a syntax tree, by recursive descent of bounded depth.

use super::MAX_DEPTH;
use super::lexer::{Loc, Source, Token};
use super::records::{TdError, Value};
use super::syntax::*;

type Parsed<T> = Result<T, TdError>;

pub(super) fn parse(source: &Source) -> Parsed<Vec<Statement>> {
    let mut parser = Parser { source, next: 0, depth: 0 };
    let mut statements = Vec::new();
    while !matches!(parser.peek(), Token::End) {
        statements.push(parser.statement()?);
    }
    Ok(statements)
}

#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "assert" | "bit" | "bits" | "class" | "code" | "dag" | "def" | "defm" | "defset" | "deftype" | "defvar" | "dump"
            | "else" | "false" | "field" | "foreach" | "if" | "in" | "int" | "let" | "list" | "multiclass" | "string"
            | "then" | "true"
    )
}

struct Parser<'a> {
    source: &'a Source,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token {
        &self.source.tokens[self.next].0
    }

    fn place(&self) -> Loc {
        self.source.tokens[self.next].1
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(self.source.error(self.place(), format!("expected {what}")))
    }

    fn is_at(&self, mark: u8) -> bool {
        matches!(self.peek(), Token::Mark(found) if *found == mark)
    }

    fn take(&mut self, mark: u8) -> bool {
        let found = self.is_at(mark);
        self.next += found as usize;
        found
    }

    fn take_word(&mut self, word: &str) -> bool {
        let found = matches!(self.peek(), Token::Word(found) if **found == *word);
        self.next += found as usize;
        found
    }

    fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.take(mark) { Ok(()) } else { self.expected(&format!("`{}`", mark as char)) }
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.take_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    fn name(&mut self) -> Parsed<Name> {
        match self.peek() {
            Token::Word(word) if is_reserved(word) => self.expected(&format!("a name, but TableGen reserves `{word}`")),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Parsed<Name> {
        let Token::Word(name) = self.peek() else { return self.expected("a name") };
        self.next += 1;
        Ok(name.clone())
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.source.error(self.place(), format!("this nests more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    /// Items with commas between them, up to and including `close`.
    fn items<T>(&mut self, close: u8, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(b',') && !self.is_at(close) {
                return self.expected(&format!("`,` or `{}`", close as char));
            }
        }
        Ok(items)
    }

    fn one_or_more<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(b',') {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn ended<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let item = item(self)?;
        self.expect(b';').map(|()| item)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let at = self.place();
        let Token::Word(keyword) = self.peek() else { return self.expected("a statement") };
        let parse: fn(&mut Self) -> Parsed<StatementKind> = match &**keyword {
            "def" => |p| Ok(StatementKind::Def(p.record_name()?, p.body()?)),
            "defm" => |p| Ok(StatementKind::Defm(p.record_name()?, p.ended(Self::bases)?)),
            "class" => |p| Ok(StatementKind::Class(p.name()?, p.parameters()?, p.body()?)),
            "defvar" => |p| Ok(StatementKind::Defvar(p.ended(Self::assignment)?)),
            "assert" => |p| Ok(StatementKind::Assert(p.ended(Self::assertion)?)),
            "let" => |p| Ok(StatementKind::Let(p.one_or_more(Self::assignment)?, p.block_after("in")?)),
            "foreach" => |p| Ok(StatementKind::Foreach(p.iterator()?, p.block_after("in")?)),
            "multiclass" => |p| {
                let name = p.name()?;
                let parameters = p.parameters()?;
                let bases = p.bases()?;
                let body = if p.take(b';') { Vec::new() } else { p.block()? };
                Ok(StatementKind::Multiclass(name, parameters, bases, body))
            },
            "if" => |p| {
                let condition = p.value()?;
                let then = p.block_after("then")?;
                Ok(StatementKind::If(condition, then, if p.take_word("else") { p.block()? } else { Vec::new() }))
            },
            _ => return self.expected("class, def, multiclass, defm, defvar, let, foreach, if or assert"),
        };
        self.next += 1;
        self.descend()?;
        let kind = parse(self)?;
        self.depth -= 1;
        Ok(Statement { at, kind })
    }

    fn block_after(&mut self, word: &str) -> Parsed<Vec<Statement>> {
        self.expect_word(word)?;
        self.block()
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        if !self.take(b'{') {
            return Ok(vec![self.statement()?]);
        }
        let mut statements = Vec::new();
        while !self.take(b'}') {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn iterator(&mut self) -> Parsed<Assignment> {
        let Assignment { name, value } = self.assignment()?;
        if !matches!(self.peek(), Token::Ellipsis) {
            return Ok(Assignment { name, value });
        }
        self.next += 1;
        let at = value.at;
        Ok(Assignment {
            name,
            value: Expression { at, kind: ExpressionKind::Range(value.into(), self.value()?.into()) },
        })
    }

    fn is_at_body(&self) -> bool {
        matches!(self.peek(), Token::Mark(b':' | b';' | b'{'))
    }

    fn record_name(&mut self) -> Parsed<Option<Expression>> {
        if self.is_at_body() { Ok(None) } else { self.pasted(true).map(Some) }
    }

    fn parameters(&mut self) -> Parsed<Vec<Declaration>> {
        if self.take(b'<') { self.items(b'>', Self::declaration) } else { Ok(Vec::new()) }
    }

    fn bases(&mut self) -> Parsed<Vec<Reference>> {
        if self.take(b':') { self.one_or_more(Self::reference) } else { Ok(Vec::new()) }
    }

    fn reference(&mut self) -> Parsed<Reference> {
        let at = self.place();
        let name = self.name()?;
        let arguments = if self.take(b'<') { self.items(b'>', Self::argument)? } else { Vec::new() };
        Ok(Reference { at, name, arguments })
    }

    fn argument(&mut self) -> Parsed<(Option<Name>, Expression)> {
        if matches!(self.source.tokens.get(self.next + 1), Some((Token::Mark(b'='), _))) {
            return self.assignment().map(|named| (Some(named.name), named.value));
        }
        Ok((None, self.value()?))
    }

    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body { bases: self.bases()?, members: Vec::new() };
        if self.take(b';') {
            return Ok(body);
        }
        if !self.take(b'{') {
            return self.expected("`;` or `{`");
        }
        while !self.take(b'}') {
            body.members.push(self.ended(Self::member)?);
        }
        Ok(body)
    }

    fn member(&mut self) -> Parsed<Member> {
        if self.take_word("let") {
            self.assignment().map(Member::Let)
        } else if self.take_word("defvar") {
            self.assignment().map(Member::Defvar)
        } else if self.take_word("assert") {
            self.assertion().map(Member::Assert)
        } else {
            self.declaration().map(Member::Field)
        }
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let name = self.name()?;
        self.expect(b'=')?;
        Ok(Assignment { name, value: self.value()? })
    }

    fn assertion(&mut self) -> Parsed<Assertion> {
        let condition = self.value()?;
        self.expect(b',')?;
        Ok(Assertion { condition, message: self.value()? })
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        let at = self.place();
        let ty = self.ty()?;
        let name = self.name()?;
        Ok(Declaration { at, ty, name, value: if self.take(b'=') { Some(self.value()?) } else { None } })
    }

    fn ty(&mut self) -> Parsed<Type> {
        let at = self.place();
        let name = self.word()?;
        Ok(match &*name {
            "bit" => Type::Bit,
            "int" => Type::Int,
            "string" | "code" => Type::String,
            "dag" => Type::Dag,
            "list" => Type::List(self.type_argument()?.into()),
            "bits" => return Err(self.source.error(at, "`bits` is not supported; use `int`")),
            _ => Type::Class(name),
        })
    }

    fn type_argument(&mut self) -> Parsed<Type> {
        self.expect(b'<')?;
        self.descend()?;
        let ty = self.ty()?;
        self.depth -= 1;
        self.expect(b'>').map(|()| ty)
    }

    fn value(&mut self) -> Parsed<Expression> {
        self.pasted(false)
    }

    /// A value with its suffixes. If `verbatim`, a leading name that is no local variable stands for itself.
    fn pasted(&mut self, verbatim: bool) -> Parsed<Expression> {
        let depth = self.depth;
        let at = self.place();
        self.descend()?;
        let mut value = Expression { at, kind: self.simple_value(verbatim)? };
        while let Token::Mark(mark @ (b'.' | b'[' | b'#')) = self.peek() {
            self.next += 1;
            let kind = match mark {
                b'.' => ExpressionKind::Field(value.into(), self.name()?),
                b'#' if self.is_at_body() => break,
                b'#' => ExpressionKind::Paste(value.into(), self.pasted(true)?.into()),
                _ => ExpressionKind::Index(value.into(), self.index()?.into()),
            };
            value = Expression { at, kind };
            self.descend()?;
        }
        self.depth = depth;
        Ok(value)
    }

    fn index(&mut self) -> Parsed<Expression> {
        let index = self.value()?;
        self.expect(b']').map(|()| index)
    }

    fn simple_value(&mut self, verbatim: bool) -> Parsed<ExpressionKind> {
        let literal = match self.peek() {
            Token::Int(value) => Value::Int(*value),
            Token::Mark(b'?') => Value::Unset,
            Token::Word(word) if matches!(&**word, "true" | "false") => Value::Int((&**word == "true").into()),
            Token::Str(text) => return Ok(self.string(text)),
            Token::Word(_) => return self.name_or_instance(verbatim),
            Token::Mark(b'[') => return self.list(),
            Token::Mark(b'(') => return self.dag(),
            Token::Bang(name) => return self.operator(name),
            _ => return self.expected("a value"),
        };
        self.next += 1;
        Ok(ExpressionKind::Literal(literal))
    }

    /// Adjacent strings are one.
    fn string(&mut self, first: &str) -> ExpressionKind {
        let mut text = first.to_owned();
        self.next += 1;
        while let Token::Str(more) = self.peek() {
            text += more;
            self.next += 1;
        }
        ExpressionKind::Literal(Value::Str(text.into()))
    }

    fn name_or_instance(&mut self, verbatim: bool) -> Parsed<ExpressionKind> {
        if matches!(self.source.tokens[self.next + 1].0, Token::Mark(b'<')) {
            return self.reference().map(ExpressionKind::Instance);
        }
        self.name().map(if verbatim { ExpressionKind::Verbatim } else { ExpressionKind::Name })
    }

    fn list(&mut self) -> Parsed<ExpressionKind> {
        self.next += 1;
        let items = self.items(b']', Self::value)?;
        if self.is_at(b'<') {
            self.type_argument()?;
        }
        Ok(ExpressionKind::List(items))
    }

    fn dag(&mut self) -> Parsed<ExpressionKind> {
        self.next += 1;
        let mut nodes = vec![self.dag_node()?];
        nodes.extend(self.items(b')', Self::dag_node)?);
        Ok(ExpressionKind::Dag(nodes))
    }

    fn dag_node(&mut self) -> Parsed<(Expression, Option<Name>)> {
        let mut value = Expression { at: self.place(), kind: ExpressionKind::Literal(Value::Unset) };
        if !matches!(self.peek(), Token::Label(_)) {
            value = self.value()?;
            if !self.take(b':') {
                return Ok((value, None));
            }
        }
        let Token::Label(name) = self.peek() else { return self.expected("`$name`") };
        self.next += 1;
        Ok((value, Some(name.clone())))
    }

    fn operator(&mut self, name: &Name) -> Parsed<ExpressionKind> {
        self.next += 1;
        let ty = if self.is_at(b'<') { Some(self.type_argument()?) } else { None };
        self.expect(b'(')?;
        let operands = match &**name {
            "cond" => self.items(b')', Self::case)?.into_iter().flatten().collect(),
            _ => self.items(b')', Self::value)?,
        };
        Ok(ExpressionKind::Operator(name.clone(), ty, operands))
    }

    fn case(&mut self) -> Parsed<[Expression; 2]> {
        let condition = self.value()?;
        self.expect(b':')?;
        Ok([condition, self.value()?])
    }
}
