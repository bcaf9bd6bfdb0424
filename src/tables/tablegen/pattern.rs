//! Compiles the pattern of a rule.

use super::reader::{Dag, TdError, Value};
use super::schema::{Pattern, Term, TypeSet};
use super::scope::{Argument, Scope, leaf};
use super::types::type_set;

type Tree = Vec<Term<Pattern>>;

pub fn compile(scope: &mut Scope, dag: &Dag, named: bool) -> Result<Tree, TdError> {
    if named != (scope.operator(dag)?.name == "args") {
        return scope.fail("the pattern of a rule that is found by name, and of no other, starts with `args`");
    }
    let mut tree = vec![leaf(Pattern::Rest, 0)];
    tree[0] = instruction(scope, &mut tree, dag, dag.name.as_deref(), named)?;
    Ok(tree)
}

fn instruction(
    scope: &mut Scope,
    tree: &mut Tree,
    dag: &Dag,
    name: Option<&str>,
    is_call: bool,
) -> Result<Term<Pattern>, TdError> {
    let operator = scope.operator(dag)?;
    let op = if is_call { 0 } else { scope.opcode(operator)? };
    let (types, operands) = match scope.form(dag.args.first(), "Is") {
        Some(is) => (constraint(scope, is.args.first())?, &dag.args[1..]),
        None => (TypeSet::all(), &dag.args[..]),
    };
    let slot = scope.bind(name)?;
    let (first, count) = scope.children(tree, operands.len())?;
    let mut open = false;
    for (index, argument) in operands.iter().enumerate() {
        if open {
            return scope.fail("Rest must come last");
        }
        let child = operand(scope, tree, argument)?;
        open = child.kind == Pattern::Rest;
        tree[usize::from(first) + index] = child;
    }
    scope.check_arity(operator, operands.len() - usize::from(open), open)?;
    Ok(Term { kind: Pattern::Inst { op, types }, first, count, slot })
}

fn constraint(scope: &Scope, argument: Option<&Argument>) -> Result<TypeSet, TdError> {
    match argument.and_then(|(value, _)| scope.def(value)) {
        Some(record) if record.is_a("TypeConstraint") => type_set(scope.records, record),
        Some(record) => scope.fail(format!("`{}` cannot stand in a pattern here", record.name)),
        None => scope.fail("a set of types is missing"),
    }
}

fn operand(scope: &mut Scope, tree: &mut Tree, argument: &Argument) -> Result<Term<Pattern>, TdError> {
    let value = &argument.0;
    let name = argument.1.as_deref();
    let kind = match value {
        Value::Unset => match name.and_then(|name| scope.slot(name)) {
            Some(slot) => return Ok(leaf(Pattern::Again(slot), 0)),
            None => Pattern::Operand(TypeSet::all()),
        },
        &Value::Int(number) => Pattern::Int(number),
        Value::Str(text) => Pattern::Text(scope.string(text)?),
        Value::List(_) => return scope.fail("a list cannot stand in a pattern"),
        Value::Dag(dag) => match scope.operator(dag)?.name.as_str() {
            "Real" => Pattern::Real(scope.real(dag)?),
            "Constant" => {
                let inner = dag.args.first().and_then(|(_, name)| name.as_deref());
                return Ok(leaf(Pattern::Constant(constraint(scope, dag.args.first())?), scope.bind(name.or(inner))?));
            }
            _ => return instruction(scope, tree, dag, name.or(dag.name.as_deref()), false),
        },
        Value::Def(def) => match (&**def, scope.def(value)) {
            ("Constant", _) => Pattern::Constant(TypeSet::all()),
            ("Rest", _) if name.is_some() && scope.rest.is_some() => return scope.fail("only one Rest may be named"),
            ("Rest", _) => {
                scope.rest = name.map(str::to_owned).or(scope.rest.take());
                Pattern::Rest
            }
            (_, Some(record)) if record.is_a("Enumerant") => Pattern::Int(record.int("Value")?),
            _ => Pattern::Operand(constraint(scope, Some(argument))?),
        },
    };
    Ok(leaf(kind, scope.bind(name)?))
}
