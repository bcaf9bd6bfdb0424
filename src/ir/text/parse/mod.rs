//! Reads MIR text: here the module and its symbols.
//!
//! A first sweep declares every symbol and node, so that each may be used before its definition. Bodies are read last.

mod body;
mod constants;
mod inference;
mod symbols;
mod types;

use std::borrow::Cow;

use hashbrown::HashMap;

use super::lexer::{Kind, Token, Tokens};
use super::{MAGIC, VERSION};
use crate::base::{Const, Error, Func, Global, Loc, Node, Result, Str, limits};
use crate::ir::{
    Body, Emulated, Function, GlobalData, Linkage, Module, NodeData, Operand, Registry, Symbol, Type, TypeData,
};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, op};
use crate::target;

/// What the `$names` and `&names` in a routine stand for.
pub trait Template {
    fn ty(&self, name: &str) -> Option<Type>;
    fn constant(&self, name: &str, ty: Type) -> Option<Const>;
}

/// Judges each item as it is read, since the next may hold it. The verifier does that.
pub trait Checks {
    fn ty(&self, registry: &Registry, data: TypeData) -> Result<Type>;
    /// Its parts have been checked. `is_as_read` says that no pass has run.
    fn constant(&mut self, registry: &Registry, constant: Const, is_as_read: bool) -> Result<()>;
    fn node(&self, node: &NodeData) -> Result<(), String>;
    /// Those that may be named besides the built-in ones.
    fn declared_opcodes(&self) -> &[Opcode];
}

/// Reads a module. `triple` overrides the one that it names.
pub fn parse(text: &[u8], triple: Option<&str>, checks: &mut dyn Checks) -> Result<Module> {
    let text = str::from_utf8(text)
        .map_err(|error| Error::malformed(Loc::at(error.valid_up_to()), "MIR text must be saved as UTF-8"))?;
    let mut tokens = Tokens::new(text, 0)?;
    let mut module = header(&mut tokens, triple)?;
    let declared = declare(tokens.clone(), &mut module)?;

    // The parser borrows the registry, so what belongs in it is collected apart.
    let registry = std::mem::replace(&mut module.registry, Registry::new(64));
    let mut parser = Parser::new(tokens, &registry, None, declared, checks);
    parser.is_as_read = module.is_as_read();
    module.registry.globals = registry.globals.clone();
    let mut bodies = Vec::new();
    while parser.tokens.next.kind != Kind::End {
        parser.item(&mut module, &mut bodies)?;
    }
    for (func, tokens, params) in bodies {
        parser.tokens = tokens;
        module.bodies[func] = parser.body(&module.functions[func], &params, Some(&module))?;
    }
    drop(parser);
    let collected = std::mem::replace(&mut module.registry, registry);
    (module.registry.globals, module.registry.type_names) = (collected.globals, collected.type_names);
    Ok(module)
}

/// Reads the one function that starts at byte `start`, into an existing registry. It can name no symbol.
pub fn parse_routine(
    text: &str,
    start: usize,
    registry: &Registry,
    template: &dyn Template,
    checks: &mut dyn Checks,
) -> Result<(Function, Body)> {
    let mut parser = Parser::new(Tokens::new(text, start)?, registry, Some(template), Declared::default(), checks);
    parser.tokens.expect("func")?;
    let (function, params) = parser.signature()?;
    let body = parser.body(&function, &params, None)?;
    Ok((function, body))
}

fn header(tokens: &mut Tokens, triple: Option<&str>) -> Result<Module> {
    tokens.expect(MAGIC)?;
    let version_at = tokens.next.loc();
    let version = tokens.number::<u32>()?;
    if version != VERSION {
        let message = format!("this is version {version} of MIR text, and this spvisel reads version {VERSION}");
        return Err(Error::unsupported(version_at, message));
    }
    let target_at = tokens.next.loc();
    let written = if tokens.eat("target")? { tokens.string()? } else { Cow::Borrowed("") };
    let mut pointer_bits = target::pointer_bits(triple.unwrap_or(&written)).map_err(|error| error.or_at(target_at))?;
    if tokens.eat("pointer_bits")? {
        let token = tokens.next;
        pointer_bits = Some(tokens.number()?)
            .filter(|bits| matches!(bits, 32 | 64))
            .ok_or_else(|| token.unexpected("32 or 64"))?;
    }
    let mut module = Module::new(triple.unwrap_or(&written).to_owned(), pointer_bits);
    module.has_foreign_spirv = true;
    if tokens.eat("stage")? {
        let token = tokens.take()?;
        module.stage = token.text.parse().map_err(|error: Error| token.error(error.message()))?;
        if tokens.eat("for")? {
            let token = tokens.take()?;
            module.env = Some(token.text.parse().map_err(|error: Error| token.error(error.message()))?);
        }
        module.pass = tokens.eat("after")?.then(|| tokens.string()).transpose()?.map(|pass| pass.into_owned().into());
    }
    Ok(module)
}

#[derive(Clone, Copy)]
enum Defined {
    Global(Global),
    Function(Func),
}

/// Names of one kind, each defined once.
struct Names<'a, T>(HashMap<Cow<'a, str>, T>);

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Names(HashMap::new())
    }
}

impl<'a, T: Copy> Names<'a, T> {
    fn define(&mut self, name: Token<'a>, value: T) -> Result<()> {
        self.0
            .insert(name.contents()?, value)
            .map_or(Ok(()), |_| Err(name.error(format!("`{}` is defined twice", name.text))))
    }

    fn get(&self, name: Token<'a>) -> Result<T> {
        self.0.get(&name.contents()?).copied().ok_or_else(|| undefined(name))
    }
}

fn undefined(name: Token) -> Error {
    name.error(format!("`{}` is not defined", name.text))
}

/// What the first sweep finds.
#[derive(Default)]
struct Declared<'a> {
    symbols: Names<'a, Defined>,
    nodes: Names<'a, Node>,
    /// What follows the outermost braces, by the offset of the opening one.
    after_braces: HashMap<usize, Tokens<'a>>,
}

fn declare<'a>(mut tokens: Tokens<'a>, module: &mut Module) -> Result<Declared<'a>> {
    let mut declared = Declared::default();
    let mut depth = 0usize;
    let mut outermost = tokens.next;
    let unnamed = Symbol::new(module.registry.intern_str(""), Linkage::Internal, Loc::UNKNOWN);
    while tokens.next.kind != Kind::End {
        let token = tokens.take()?;
        let name = tokens.next;
        match (token.text, name.kind, depth) {
            ("{", _, 0) => (depth, outermost) = (1, token),
            ("{", ..) => depth += 1,
            ("}", _, 1..) => {
                depth -= 1;
                if depth == 0 {
                    declared.after_braces.insert(outermost.start, tokens.clone());
                }
            }
            ("func", Kind::Name(b'@'), 0) => {
                let func = module.add_function(Function::new(unnamed.clone(), Type::VOID, Vec::new()));
                declared.symbols.define(name, Defined::Function(func))?;
            }
            ("global", Kind::Name(b'@'), 0) => {
                tokens.take()?;
                tokens.expect("in")?;
                let data = GlobalData::new(unnamed.clone(), Type::VOID, types::space(&mut tokens)?);
                declared.symbols.define(name, Defined::Global(module.registry.globals.push(data)))?;
            }
            ("node", Kind::Name(b'!'), 0) => {
                let node = module.nodes.push(NodeData { op: op::OpNop, ty: Type::VOID, operands: Vec::new() });
                declared.nodes.define(name, node)?;
            }
            _ => {}
        }
    }
    if depth == 0 { Ok(declared) } else { Err(outermost.error("this `{` is never closed")) }
}

/// A function, where its body starts, and the names of its parameters.
type PendingBody<'a> = (Func, Tokens<'a>, Vec<Token<'a>>);

struct Parser<'a> {
    tokens: Tokens<'a>,
    registry: &'a Registry,
    template: Option<&'a dyn Template>,
    declared: Declared<'a>,
    types: Names<'a, Type>,
    constants: Names<'a, Const>,
    checks: &'a mut dyn Checks,
    is_as_read: bool,
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn new(
        tokens: Tokens<'a>,
        registry: &'a Registry,
        template: Option<&'a dyn Template>,
        declared: Declared<'a>,
        checks: &'a mut dyn Checks,
    ) -> Self {
        let (types, constants) = Default::default();
        Parser { tokens, registry, template, declared, types, constants, checks, is_as_read: true, nesting: 0 }
    }

    fn item(&mut self, module: &mut Module, bodies: &mut Vec<PendingBody<'a>>) -> Result<()> {
        let keyword = self.tokens.take()?;
        let name = self.tokens.next;
        match keyword.text {
            "source" => {
                module.source.language = Some((self.enumerant(OperandKind::SourceLanguage)?, self.tokens.number()?))
            }
            "capability" => module.capabilities.push(self.enumerant(OperandKind::Capability)?),
            "extension" => module.extensions.push(self.str()?),
            "emulated" => {
                let name = self.str()?;
                let unknown = || Error::malformed(keyword.loc(), "spvisel emulates nothing of that name");
                self.registry.note_emulated(Emulated::named(self.registry.str(name)).ok_or_else(unknown)?);
            }
            "source_extension" => module.source.extensions.push(self.str()?),
            "process" => module.source.processes.push(self.str()?),
            "host" => {
                let kind = self.tokens.take()?;
                super::host::add(&mut module.host, kind.text, &self.arguments()?, keyword.loc())
                    .ok_or_else(|| kind.error("a host gives no such thing, or not with these operands"))?;
            }
            "root" => module.root_nodes.push(self.node()?),
            "type_name" => {
                module.registry.type_names.push((self.ty()?, self.tokens.expect("=").and_then(|()| self.str())?))
            }
            "type" => {
                self.tokens.take_kind(Kind::Name(b'$'), "a `$name`")?;
                let ty = self.tokens.expect("=").and_then(|()| self.ty())?;
                self.types.define(name, ty)?;
            }
            "const" => {
                self.tokens.take_kind(Kind::Name(b'&'), "an `&name`")?;
                let constant = self.tokens.expect("=").and_then(|()| self.constant())?;
                self.constants.define(name, constant)?;
            }
            "node" => {
                let node = self.node()?;
                let ty = if self.tokens.eat(":")? { self.ty()? } else { Type::VOID };
                self.tokens.expect("=")?;
                let op = self.opcode()?;
                let operands = self.arguments()?;
                module.nodes[node] = NodeData { op, ty, operands };
                self.checks.node(&module.nodes[node]).map_err(|why| name.error(why))?;
            }
            "global" => {
                let global = self.global_name()?;
                module.registry.globals[global] = self.global(name)?;
            }
            "func" => {
                let (function, params) = self.signature()?;
                let Defined::Function(func) = self.declared.symbols.get(name)? else { return Err(undefined(name)) };
                module.functions[func] = function;
                if let Some(after) = self.declared.after_braces.remove(&self.tokens.next.start) {
                    if module.functions[func].symbol.removed {
                        return Err(name.error("a function that is `removed` has no body"));
                    }
                    bodies.push((func, std::mem::replace(&mut self.tokens, after), params));
                }
            }
            _ => return Err(keyword.unexpected("`func`, `global`, `type`, `const` or another item")),
        }
        Ok(())
    }

    /// Bounds the recursion over types and constants.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting > limits::NESTING {
            return Err(Error::limit(self.tokens.next.loc(), format!("this nests more than {} deep", limits::NESTING)));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Items between `open` and `close`, with commas between them and perhaps after the last.
    fn list<T>(&mut self, [open, close]: [&str; 2], mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.tokens.expect(open)?;
        let mut items = Vec::new();
        while !self.tokens.eat(close)? {
            items.push(item(self)?);
            if self.tokens.next.text != close && !self.tokens.eat(",")? {
                return Err(self.tokens.next.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.tokens.expect("(")?;
        let parsed = parse(self)?;
        self.tokens.expect(")").map(|()| parsed)
    }

    /// Operands outside any function, in parentheses. A bare number is a literal.
    fn arguments(&mut self) -> Result<Vec<Operand>> {
        self.list(["(", ")"], |parser| {
            let written = parser.operand()?;
            parser.settle(written, None)
        })
    }

    fn str(&mut self) -> Result<Str> {
        Ok(self.registry.intern_str(&self.tokens.string()?))
    }

    fn node(&mut self) -> Result<Node> {
        self.declared.nodes.get(self.tokens.take_kind(Kind::Name(b'!'), "a `!node`")?)
    }

    /// An enumerant whose kind is known from the context, by its name or its number.
    fn enumerant(&mut self, kind: OperandKind) -> Result<u32> {
        let token = self.tokens.take()?;
        enumerant(token, kind, token.text)
    }
}

fn enumerant(token: Token, kind: OperandKind, name: &str) -> Result<u32> {
    let by_number = || name.parse().ok().filter(|&value| kind.enumerant(value).is_some());
    kind.value_of(name).or_else(by_number).ok_or_else(|| token.error(format!("`{name:.40}` is no {}", kind.name())))
}
