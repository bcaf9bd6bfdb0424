//! Turns the syntax tree into a module. The Builder does the type checking, and points into the toy source.

use std::collections::HashMap;

use spvisel::Module;
use spvisel::builder::{self, Builder, Type, Value, Variable};

use super::syntax::{Expr, ExprKind, Function, Position, Stmt, Ty};

const VEC3: Type = Type::F32.vector(3);

type Result<T> = std::result::Result<T, String>;

/// What a name stands for.
#[derive(Clone, Copy)]
enum Local {
    Variable(Variable),
    Buffer { address: Value, element: Type },
}

struct Generator<'a> {
    b: Builder,
    file: &'a str,
    functions: HashMap<&'a str, builder::Function>,
    locals: HashMap<&'a str, Local>,
}

fn lower_type(ty: &Ty) -> Type {
    match ty {
        Ty::Int => Type::I32,
        Ty::Float => Type::F32,
        Ty::Bool => Type::BOOL,
        Ty::Vec3 => VEC3,
        Ty::Buffer(_) => Type::GLOBAL_POINTER,
    }
}

pub fn generate(file: &str, program: &[Function]) -> Result<Module> {
    let mut generator = Generator { b: Builder::new(), file, functions: HashMap::new(), locals: HashMap::new() };
    // Declaring comes first, so that a function can call one further down.
    program.iter().for_each(|function| generator.declare(function));
    program.iter().try_for_each(|function| generator.define(function))?;
    generator.b.finish().map_err(|error| error.to_string())
}

impl<'a> Generator<'a> {
    fn declare(&mut self, function: &Function<'a>) {
        let params: Vec<Type> = function.params.iter().map(|(_, ty)| lower_type(ty)).collect();
        let handle = if function.is_kernel {
            self.b.declare_kernel(function.name, &params)
        } else {
            self.b.declare_function(function.name, &params, function.result.as_ref().map_or(Type::VOID, lower_type))
        };
        self.functions.insert(function.name, handle);
    }

    fn define(&mut self, function: &Function<'a>) -> Result<()> {
        self.b.begin_function(self.functions[function.name]);
        self.locals.clear();
        for (index, (name, ty)) in function.params.iter().enumerate() {
            let value = self.b.param(index);
            let local = match ty {
                Ty::Buffer(element) => Local::Buffer { address: value, element: lower_type(element) },
                _ => Local::Variable(self.b.variable(value.ty(), value)),
            };
            self.locals.insert(name, local);
        }
        self.block(&function.body)?;
        if function.result.is_none() {
            self.b.ret_void();
        }
        self.b.end_function();
        Ok(())
    }

    fn block(&mut self, statements: &[Stmt<'a>]) -> Result<()> {
        let outer = self.locals.clone();
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.locals = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt<'a>) -> Result<()> {
        match statement {
            Stmt::Let(name, initial) => {
                let value = self.expr(initial)?;
                self.locals.insert(name, Local::Variable(self.b.variable(value.ty(), value)));
            }
            Stmt::Assign(target, value) => {
                let value = self.expr(value)?;
                self.assign(target, value)?;
            }
            Stmt::If(condition, then, otherwise) => {
                let condition = self.expr(condition)?;
                self.b.begin_if(condition);
                self.block(then)?;
                self.b.begin_else();
                self.block(otherwise)?;
                self.b.end_if();
            }
            Stmt::While(condition, body) => {
                self.b.begin_loop();
                let condition = self.expr(condition)?;
                self.b.loop_while(condition);
                self.block(body)?;
                self.b.end_loop();
            }
            Stmt::Break => self.b.break_loop(),
            Stmt::Return(None) => self.b.ret_void(),
            Stmt::Return(Some(value)) => {
                let value = self.expr(value)?;
                self.b.ret(value);
            }
        }
        Ok(())
    }

    fn assign(&mut self, target: &Expr<'a>, value: Value) -> Result<()> {
        match &target.kind {
            ExprKind::Name(name) => self.variable(name, target.at).map(|variable| self.b.set(variable, value)),
            ExprKind::Index(name, index) => match self.element(name, index)? {
                (address, element) if element == value.ty() => {
                    self.b.store(address, value);
                    Ok(())
                }
                (_, element) => {
                    Err(self.error(target.at, &format!("`{name}` holds {element:?}, not {:?}", value.ty())))
                }
            },
            _ => Err(self.error(target.at, "this cannot be assigned to")),
        }
    }

    fn expr(&mut self, expr: &Expr<'a>) -> Result<Value> {
        let operands = match &expr.kind {
            ExprKind::Negate(inner) | ExprKind::Lane(inner, _) => vec![self.expr(inner)?],
            ExprKind::Binary(_, left, right) => vec![self.expr(left)?, self.expr(right)?],
            ExprKind::Call(_, arguments) => {
                arguments.iter().map(|argument| self.expr(argument)).collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        self.b.set_source_location(self.file, expr.at.0, expr.at.1);
        Ok(match &expr.kind {
            ExprKind::Int(number) => self.b.constant(Type::I32, *number),
            ExprKind::Float(number) => self.b.constant(Type::F32, *number),
            ExprKind::Name(name) => self.variable(name, expr.at).map(|variable| self.b.get(variable))?,
            ExprKind::Index(name, index) => self.element(name, index).map(|(address, ty)| self.b.load(ty, address))?,
            ExprKind::Negate(_) if operands[0].ty().is_float() => self.b.fneg(operands[0]),
            ExprKind::Negate(_) => self.b.sub(0, operands[0]),
            ExprKind::Lane(_, lane) => self.b.extract(operands[0], *lane),
            ExprKind::Binary(operator, ..) => self.binary(operator, operands[0], operands[1]),
            ExprKind::Call(name, _) => {
                self.call(name, &operands).ok_or_else(|| self.error(expr.at, "there is no such function"))?
            }
        })
    }

    fn binary(&mut self, operator: &str, x: Value, y: Value) -> Value {
        let b = &mut self.b;
        // A number next to a vector goes in every lane.
        let (x, y) = match (x.ty().lanes(), y.ty().lanes()) {
            (Some(lanes), None) => (x, b.splat(y, lanes)),
            (None, Some(lanes)) => (b.splat(x, lanes), y),
            _ => (x, y),
        };
        match (operator, x.ty().is_float()) {
            ("+", true) => b.fadd(x, y),
            ("-", true) => b.fsub(x, y),
            ("*", true) => b.fmul(x, y),
            ("/", true) => b.fdiv(x, y),
            ("<", true) => b.fcmp_olt(x, y),
            (">", true) => b.fcmp_ogt(x, y),
            ("<=", true) => b.fcmp_ole(x, y),
            (">=", true) => b.fcmp_oge(x, y),
            ("==", true) => b.fcmp_oeq(x, y),
            ("!=", true) => b.fcmp_une(x, y),
            ("+", _) => b.add(x, y),
            ("-", _) => b.sub(x, y),
            ("*", _) => b.mul(x, y),
            ("/", _) => b.sdiv(x, y),
            ("<", _) => b.icmp_slt(x, y),
            (">", _) => b.icmp_sgt(x, y),
            ("<=", _) => b.icmp_sle(x, y),
            (">=", _) => b.icmp_sge(x, y),
            ("==", _) => b.icmp_eq(x, y),
            ("!=", _) => b.icmp_ne(x, y),
            ("&", _) => b.and(x, y),
            _ => b.or(x, y),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let b = &mut self.b;
        Some(match (name, arguments) {
            _ if self.functions.contains_key(name) => b.call(self.functions[name], arguments),
            ("id", &[axis]) => b.global_id(b.bits_of(axis)?.try_into().ok()?),
            ("int", &[x]) => b.fptosi(Type::I32, x),
            ("float", &[x]) => b.sitofp(Type::F32, x),
            ("vec3", _) => b.construct(VEC3, arguments),
            ("dot", [_, _]) | ("length", [_]) => b.opencl(name, Type::F32, arguments),
            ("sin" | "cos" | "exp" | "sqrt" | "floor" | "normalize", &[x]) | ("min" | "max" | "pow", &[x, _]) => {
                b.opencl(name, x.ty(), arguments)
            }
            _ => return None,
        })
    }

    fn variable(&self, name: &str, at: Position) -> Result<Variable> {
        match self.locals.get(name) {
            Some(&Local::Variable(variable)) => Ok(variable),
            _ => Err(self.error(at, &format!("`{name}` is no variable"))),
        }
    }

    /// The address and the type of `name[index]`.
    fn element(&mut self, name: &str, index: &Expr<'a>) -> Result<(Value, Type)> {
        let Some(&Local::Buffer { address, element }) = self.locals.get(name) else {
            return Err(self.error(index.at, &format!("`{name}` is no buffer")));
        };
        let index = self.expr(index)?;
        Ok((self.b.element(element, address, index), element))
    }

    /// After a misuse the Builder's results mean nothing, so its error comes first.
    fn error(&self, (line, column): Position, message: &str) -> String {
        self.b.error().map_or_else(|| format!("{}:{line}:{column}: {message}", self.file), ToString::to_string)
    }
}
