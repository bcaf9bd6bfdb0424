//! The toy language's syntax tree and parser. Nothing here knows about spvisel.

/// A line and a column, counted from 1.
pub type Position = (u32, u32);

#[derive(Clone, Debug)]
pub enum Ty {
    Int,
    Float,
    Bool,
    Vec3,
    /// `[int]`: memory that the host provides.
    Buffer(Box<Ty>),
}

pub struct Function<'a> {
    pub is_kernel: bool,
    pub name: &'a str,
    pub params: Vec<(&'a str, Ty)>,
    pub result: Option<Ty>,
    pub body: Vec<Stmt<'a>>,
}

pub enum Stmt<'a> {
    Let(&'a str, Expr<'a>),
    Assign(Expr<'a>, Expr<'a>),
    If(Expr<'a>, Vec<Stmt<'a>>, Vec<Stmt<'a>>),
    While(Expr<'a>, Vec<Stmt<'a>>),
    Break,
    Return(Option<Expr<'a>>),
}

pub struct Expr<'a> {
    pub at: Position,
    pub kind: ExprKind<'a>,
}

pub enum ExprKind<'a> {
    Int(i32),
    Float(f32),
    Name(&'a str),
    Negate(Box<Expr<'a>>),
    Binary(&'a str, Box<Expr<'a>>, Box<Expr<'a>>),
    Call(&'a str, Vec<Expr<'a>>),
    Index(&'a str, Box<Expr<'a>>),
    Lane(Box<Expr<'a>>, u32),
}

/// Binary operators, loosest first.
const PRECEDENCE: [&[&str]; 5] = [&["|"], &["&"], &["<", ">", "<=", ">=", "==", "!="], &["+", "-"], &["*", "/"]];

pub fn parse(source: &str) -> Result<Vec<Function<'_>>, String> {
    let mut parser = Parser { tokens: tokenize(source), next: 0 };
    let mut functions = Vec::new();
    while !parser.peek().is_empty() {
        functions.push(parser.function()?);
    }
    Ok(functions)
}

/// Splits the source into words and signs; the last token is empty.
fn tokenize(source: &str) -> Vec<(&str, Position)> {
    let mut tokens = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let line = line.trim_start_matches('\u{feff}');
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim_end();
        let mut rest = code.trim_start();
        while let Some(first) = rest.chars().next() {
            let in_word = |c: char| c.is_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
            let length = match rest.find(|c| !in_word(c)).unwrap_or(rest.len()) {
                0 if ["<=", ">=", "==", "!=", "->"].iter().any(|sign| rest.starts_with(sign)) => 2,
                0 => first.len_utf8(),
                word => word,
            };
            tokens.push((&rest[..length], (number, code[..code.len() - rest.len()].chars().count() as u32 + 1)));
            rest = rest[length..].trim_start();
        }
    }
    tokens.push(("", (source.lines().count() as u32 + 1, 1)));
    tokens
}

struct Parser<'a> {
    tokens: Vec<(&'a str, Position)>,
    next: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens[self.next].0
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    /// Takes the next token if `read` makes something of it.
    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T, String> {
        let (token, (line, column)) = self.tokens[self.next];
        let value = read(token).ok_or_else(|| format!("{line}:{column}: expected {what}, found `{token}`"))?;
        self.next += 1;
        Ok(value)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        self.take(&format!("`{wanted}`"), |token| (token == wanted).then_some(()))
    }

    fn name(&mut self) -> Result<&'a str, String> {
        self.take("a name", |token| token.starts_with(char::is_alphabetic).then_some(token))
    }

    /// Items separated by commas, up to a closing parenthesis.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn function(&mut self) -> Result<Function<'a>, String> {
        let is_kernel = self.eat("kernel");
        self.expect("fn")?;
        let name = self.name()?;
        self.expect("(")?;
        let params = self.list(|p| Ok((p.name()?, p.expect(":").and_then(|()| p.ty())?)))?;
        let result = self.eat("->").then(|| self.ty()).transpose()?;
        Ok(Function { is_kernel, name, params, result, body: self.block()? })
    }

    fn ty(&mut self) -> Result<Ty, String> {
        if self.eat("[") {
            let element = self.ty()?;
            return self.expect("]").map(|()| Ty::Buffer(Box::new(element)));
        }
        self.take("a type", |token| match token {
            "int" => Some(Ty::Int),
            "float" => Some(Ty::Float),
            "bool" => Some(Ty::Bool),
            "vec3" => Some(Ty::Vec3),
            _ => None,
        })
    }

    fn block(&mut self) -> Result<Vec<Stmt<'a>>, String> {
        self.expect("{")?;
        std::iter::from_fn(|| (!self.eat("}")).then(|| self.statement())).collect()
    }

    fn statement(&mut self) -> Result<Stmt<'a>, String> {
        let statement = if self.eat("if") {
            let (condition, then) = (self.expr(0)?, self.block()?);
            return Ok(Stmt::If(condition, then, if self.eat("else") { self.block()? } else { Vec::new() }));
        } else if self.eat("while") {
            return Ok(Stmt::While(self.expr(0)?, self.block()?));
        } else if self.eat("break") {
            Stmt::Break
        } else if self.eat("return") {
            Stmt::Return((self.peek() != ";").then(|| self.expr(0)).transpose()?)
        } else if self.eat("let") {
            Stmt::Let(self.name()?, self.expect("=").and_then(|()| self.expr(0))?)
        } else {
            Stmt::Assign(self.expr(0)?, self.expect("=").and_then(|()| self.expr(0))?)
        };
        self.expect(";").map(|()| statement)
    }

    fn expr(&mut self, level: usize) -> Result<Expr<'a>, String> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand() };
        let mut left = self.expr(level + 1)?;
        while let (operator, at) = self.tokens[self.next]
            && operators.contains(&operator)
        {
            self.next += 1;
            left = Expr { at, kind: ExprKind::Binary(operator, Box::new(left), Box::new(self.expr(level + 1)?)) };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr<'a>, String> {
        let (token, at) = self.tokens[self.next];
        let kind = if self.eat("-") {
            ExprKind::Negate(Box::new(self.operand()?))
        } else if self.eat("(") {
            let inner = self.expr(0)?;
            self.expect(")").map(|()| inner.kind)?
        } else if token.starts_with(char::is_alphabetic) {
            self.next += 1;
            if self.eat("(") {
                ExprKind::Call(token, self.list(|p| p.expr(0))?)
            } else if self.eat("[") {
                let index = self.expr(0)?;
                self.expect("]").map(|()| ExprKind::Index(token, Box::new(index)))?
            } else {
                ExprKind::Name(token)
            }
        } else {
            self.take("a value", |text| text.parse().map(ExprKind::Int).or(text.parse().map(ExprKind::Float)).ok())?
        };
        if !self.eat(".") {
            return Ok(Expr { at, kind });
        }
        let lane = self.take("x, y or z", |name| ["x", "y", "z"].iter().position(|&lane| lane == name))?;
        Ok(Expr { at, kind: ExprKind::Lane(Box::new(Expr { at, kind }), lane as u32) })
    }
}
