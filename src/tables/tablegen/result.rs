//! Compiles the result of a rule.

use super::opcodes::{operand_rules, result_rule};
use super::reader::{Dag, Record, TdError, Value};
use super::schema::{Expr, Flags, Function, OperandRule, ResultRule, Term, TypeSet};
use super::scope::{Argument, Scope, leaf};
use super::types::type_set;

/// The results and the `Holds` tests of one rule.
#[derive(Default)]
pub struct Results<'r> {
    pub tree: Vec<Term<Expr>>,
    /// The SPIR-V instructions that they make.
    pub spirv_ops: Vec<&'r Record>,
}

impl<'r> Results<'r> {
    /// Gives the index of the new tree's root.
    pub fn add(&mut self, scope: &mut Scope<'r>, dag: &Dag) -> Result<u16, TdError> {
        let root = self.tree.len();
        self.tree.push(leaf(Expr::Rest, 0));
        self.tree[root] = self.dag(scope, dag, dag.name.as_deref())?;
        Ok(root as u16)
    }

    fn argument(&mut self, scope: &mut Scope<'r>, (value, name): &Argument) -> Result<Term<Expr>, TdError> {
        let name = name.as_deref();
        let kind = match value {
            Value::Unset if name.is_some() && name == scope.rest.as_deref() => return Ok(leaf(Expr::Rest, 0)),
            Value::Unset => {
                return match name.and_then(|name| scope.slot(name)) {
                    Some(slot) => Ok(leaf(Expr::Slot(slot), 0)),
                    None => scope.fail(format!("`${}` is not defined before its use", name.unwrap_or_default())),
                };
            }
            &Value::Int(number) => Expr::Int(number),
            Value::Str(text) => Expr::Text(scope.string(text)?),
            Value::List(_) => return scope.fail("a list cannot stand in a result"),
            Value::Dag(dag) => return self.dag(scope, dag, name.or(dag.name.as_deref())),
            Value::Def(def) => match scope.def(value) {
                Some(record) if record.is_a("Enumerant") => Expr::Enumerant(record.int("Value")? as u32),
                Some(record) if record.is_a("ScalarType") => {
                    Expr::Scalar(type_set(scope.records, record)? & TypeSet::ELEMENTS)
                }
                Some(record) if record.is_a("Function") => function(scope, record, 0)?,
                Some(record) if record.is_a("SpirvOp") || record.is_a("GenericOp") => {
                    Expr::Lit(scope.opcode(record)?.into())
                }
                _ => return scope.fail(format!("`{def}` cannot stand in a result")),
            },
        };
        Ok(leaf(kind, scope.bind(name)?))
    }

    fn dag(&mut self, scope: &mut Scope<'r>, dag: &Dag, name: Option<&str>) -> Result<Term<Expr>, TdError> {
        let operator = scope.operator(dag)?;
        let mut term = match (operator.name.as_str(), &dag.args[..]) {
            ("Real", _) => leaf(Expr::Real(scope.real(dag)?), 0),
            ("Refuse", [(Value::Str(why), _)]) => leaf(Expr::Refuse(scope.string(why)?), 0),
            ("Lit", parts) => {
                leaf(Expr::Lit(parts.iter().try_fold(0, |word, part| Ok(word | literal(scope, part)?))?), 0)
            }
            (_, arguments) if operator.is_a("Function") => {
                let kind = function(scope, operator, arguments.len())?;
                self.node(scope, kind, arguments.iter().collect())?
            }
            (name, arguments) if operator.is_a("Hook") => match scope.numbering.hook(name) {
                Some(hook) => self.node(scope, Expr::Hook(hook), arguments.iter().collect())?,
                None => return scope.fail(format!("`{name}` is not one of spvisel's hooks")),
            },
            _ => self.instruction(scope, operator, &dag.args)?,
        };
        term.slot = scope.bind(name)?;
        Ok(term)
    }

    fn node(&mut self, scope: &mut Scope<'r>, kind: Expr, arguments: Vec<&Argument>) -> Result<Term<Expr>, TdError> {
        let (first, count) = scope.children(&mut self.tree, arguments.len())?;
        for (index, argument) in arguments.into_iter().enumerate() {
            let child = self.argument(scope, argument)?;
            if child.kind == Expr::Rest && matches!(kind, Expr::Call(_)) {
                return scope.fail("only an instruction or a hook can take the Rest");
            }
            self.tree[usize::from(first) + index] = child;
        }
        Ok(Term { kind, first, count, slot: 0 })
    }

    fn instruction(
        &mut self,
        scope: &mut Scope<'r>,
        operator: &'r Record,
        mut arguments: &[Argument],
    ) -> Result<Term<Expr>, TdError> {
        let op = scope.opcode(operator)?;
        let mut flags = Flags::empty();
        let mut inherits = false;
        let mut given = None;
        loop {
            if let Some(list) = scope.form(arguments.first(), "Flags") {
                for (value, _) in &list.args {
                    match scope.def(value) {
                        Some(record) if record.name == "Inherited" => inherits = true,
                        Some(record) if let Some(flag) = flag(record) => flags |= flag,
                        _ => return scope.fail("Flags takes flags, and Inherited"),
                    }
                }
            } else if let Some(ty) = scope.form(arguments.first(), "As") {
                given = ty.args.first();
            } else {
                break;
            }
            arguments = &arguments[1..];
        }
        let mut term = self.node(scope, Expr::Rest, given.into_iter().chain(arguments).collect())?;
        let operands = &self.tree[term.children()][usize::from(given.is_some())..];
        let rests = operands.iter().filter(|operand| operand.kind == Expr::Rest).count();
        scope.check_arity(operator, operands.len() - rests, rests > 0)?;
        let adapts = given.is_none() && rests == 0 && adapts(scope, operator, operands)?;
        if operator.is_a("SpirvOp") || operator.is_a("ExtInst") {
            self.spirv_ops.push(operator);
        }
        term.kind = Expr::Inst { op, flags, inherits, typed: given.is_some(), adapts };
        Ok(term)
    }
}

/// Whether an instruction has the type of operands that all take theirs from their place.
fn adapts(scope: &Scope, op: &Record, operands: &[Term<Expr>]) -> Result<bool, TdError> {
    if !op.is_a("GenericOp") {
        return Ok(false);
    }
    let ResultRule::OfOperand(leader) = result_rule(scope.records, op)? else { return Ok(false) };
    let rules = operand_rules(scope.records, op)?;
    let followers = rules[usize::from(leader) + 1..].iter().take_while(|&&rule| rule == OperandRule::Same).count();
    Ok(operands[leader.into()..][..=followers].iter().all(|operand| operand.kind.adapts() && operand.slot == 0))
}

pub fn flag(record: &Record) -> Option<Flags> {
    Flags::from_name(&record.name.to_uppercase()).filter(|_| record.is_a("Flag"))
}

fn function(scope: &Scope, record: &Record, count: usize) -> Result<Expr, TdError> {
    let arity = record.int("Arity")?;
    match Function::from_name(&record.name) {
        Some(function) if arity == count as i64 || (arity < 0 && count > 0) => Ok(Expr::Call(function)),
        Some(_) => scope.fail(format!("{} takes {} arguments, not {count}", record.name, arity.abs())),
        None => scope.fail(format!("`{}` is not one of spvisel's functions", record.name)),
    }
}

fn literal(scope: &Scope, (value, _): &Argument) -> Result<u32, TdError> {
    match (value, scope.def(value)) {
        (&Value::Int(number), _) => Ok(number as u32),
        (_, Some(record)) if record.is_a("Enumerant") => Ok(record.int("Value")? as u32),
        _ => scope.fail("Lit takes integers and enumerants"),
    }
}
