//! The `!` operators.

use super::evaluator::{Evaluated, Evaluator, Lazy, Scope};
use super::lexer::Loc;
use super::records::{Dag, Value};
use super::syntax::{Expression, ExpressionKind, Type};
use std::cmp::Ordering;

const OPERATORS: &str = "add and cast con cond dag div empty eq exists filter foldl foreach ge getdagop gt head if \
    interleave isa le listconcat listflatten listremove listsplat lt mul ne not or range setdagop shl size sra srl \
    strconcat sub subst substr tail tolower toupper xor";

impl<'a> Evaluator<'a> {
    pub fn operator(
        &mut self,
        at: Loc,
        name: &str,
        ty: Option<&Type>,
        operands: &'a [Expression],
        scope: Scope,
    ) -> Evaluated<Value> {
        match (name, operands) {
            ("if", [condition, then, otherwise]) => self
                .condition(condition, scope)
                .and_then(|holds| self.value(if holds { then } else { otherwise }, scope)),
            ("cond", _) => self.first_case(at, operands, scope),
            ("foreach" | "filter", [item, list, body]) => self.map(name == "filter", item, list, body, scope),
            ("foldl", [start, list, total, item, body]) => self.fold(start, list, [total, item], body, scope),
            _ => self.values(operands, scope).and_then(|values| self.apply(at, name, ty, &values)),
        }
    }

    fn first_case(&mut self, at: Loc, cases: &'a [Expression], scope: Scope) -> Evaluated<Value> {
        for [condition, value] in cases.as_chunks().0 {
            if self.condition(condition, scope)? {
                return self.value(value, scope);
            }
        }
        self.fail(at, "no case of this `!cond` holds")
    }

    /// The value of `body` where each of `variables` has its value.
    fn call(
        &mut self,
        variables: &[(&'a Expression, &Value)],
        body: &'a Expression,
        mut scope: Scope,
    ) -> Evaluated<Value> {
        let first_variable = self.variables.len();
        for &(variable, value) in variables {
            let ExpressionKind::Name(name) = &variable.kind else { return self.fail(variable.at, "expected a name") };
            scope = self.bind(scope, name, Lazy::Done(value.clone()));
        }
        let value = self.value(body, scope);
        self.variables.truncate(first_variable);
        value
    }

    fn map(
        &mut self,
        filters: bool,
        variable: &'a Expression,
        list: &'a Expression,
        body: &'a Expression,
        scope: Scope,
    ) -> Evaluated<Value> {
        let mut results = Vec::new();
        for item in self.list(list, scope)?.iter() {
            match self.call(&[(variable, item)], body, scope)? {
                result if !filters => results.push(result),
                Value::Int(0) => {}
                Value::Int(_) => results.push(item.clone()),
                other => return self.fail(body.at, format!("expected a bit, but this is `{other}`")),
            }
        }
        self.built(list.at, Value::List(results.into()))
    }

    fn fold(
        &mut self,
        start: &'a Expression,
        list: &'a Expression,
        variables: [&'a Expression; 2],
        body: &'a Expression,
        scope: Scope,
    ) -> Evaluated<Value> {
        let mut total = self.value(start, scope)?;
        for item in self.list(list, scope)?.iter() {
            total = self.call(&[(variables[0], &total), (variables[1], item)], body, scope)?;
        }
        Ok(total)
    }

    fn apply(&mut self, at: Loc, name: &str, ty: Option<&Type>, values: &[Value]) -> Evaluated<Value> {
        self.spend(at, cost(name, values))?;
        let result = match (name, ty, values) {
            ("cast", Some(Type::String), [value]) => Some(Value::Str(self.text_of(at, value)?)),
            ("cast", Some(ty @ Type::Class(_)), [Value::Str(name)]) => {
                let record = Value::Def(name.clone());
                if !self.has_type(&record, ty) {
                    return self.fail(at, format!("there is no record `{name}` of class `{ty}`"));
                }
                Some(record)
            }
            ("cast", Some(ty), [value]) => Some(self.check_type(at, value, ty).map(|()| value.clone())?),
            ("isa", Some(ty), [value]) => Some(bit(self.has_type(value, ty))),
            ("exists", Some(ty), [Value::Str(name)]) => Some(bit(self.has_type(&Value::Def(name.clone()), ty))),
            _ => on_integers(name, values)
                .or_else(|| comparison(name, values))
                .or_else(|| on_strings(name, values))
                .or_else(|| on_lists(name, values))
                .or_else(|| on_dags(name, values)),
        };
        match result {
            Some(value) => self.built(at, value),
            None if OPERATORS.split(' ').any(|known| known == name) => {
                self.fail(at, format!("`!{name}` cannot take the operands {}", Value::List(values.into())))
            }
            None => self.fail(at, format!("`!{name}` is not supported; the operators are: {OPERATORS}")),
        }
    }
}

fn bit(value: bool) -> Value {
    Value::Int(value.into())
}

fn size(value: &Value) -> Option<usize> {
    match value {
        Value::Str(text) => Some(text.len()),
        Value::List(items) => Some(items.len()),
        Value::Dag(dag) => Some(dag.args.len()),
        _ => None,
    }
}

/// A bound on the work of an operator, charged before anything is allocated.
fn cost(name: &str, values: &[Value]) -> usize {
    let count = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    match (name, values) {
        ("range" | "listsplat", [.., Value::Int(end)]) => {
            let start = if let ("range", [Value::Int(start), _]) = (name, values) { *start } else { 0 };
            count(end.abs_diff(start))
        }
        ("subst" | "interleave" | "listremove", [.., a, b]) => {
            size(a).unwrap_or(1).saturating_mul(size(b).unwrap_or(1))
        }
        _ => values.iter().filter_map(size).sum::<usize>() / 4,
    }
}

fn on_integers(name: &str, values: &[Value]) -> Option<Value> {
    let [Value::Int(first), rest @ ..] = values else { return None };
    let step: fn(i64, i64) -> Option<i64> = match (name, rest.len()) {
        ("not", 0) => return Some(bit(*first == 0)),
        ("add", 1..) => |a, b| Some(a.wrapping_add(b)),
        ("mul", 1..) => |a, b| Some(a.wrapping_mul(b)),
        ("and", 1..) => |a, b| Some(a & b),
        ("or", 1..) => |a, b| Some(a | b),
        ("xor", 1..) => |a, b| Some(a ^ b),
        ("sub", 1) => |a, b| Some(a.wrapping_sub(b)),
        ("div", 1) => i64::checked_div,
        ("shl", 1) => |a, b| a.checked_shl(b.try_into().ok()?),
        ("sra", 1) => |a, b| a.checked_shr(b.try_into().ok()?),
        ("srl", 1) => |a, b| Some((a as u64).checked_shr(b.try_into().ok()?)? as i64),
        _ => return None,
    };
    rest.iter().try_fold(*first, |a, b| if let Value::Int(b) = b { step(a, *b) } else { None }).map(Value::Int)
}

fn comparison(name: &str, values: &[Value]) -> Option<Value> {
    let holds = match name {
        "eq" => Ordering::is_eq,
        "ne" => Ordering::is_ne,
        "lt" => Ordering::is_lt,
        "le" => Ordering::is_le,
        "gt" => Ordering::is_gt,
        "ge" => Ordering::is_ge,
        _ => return None,
    };
    Some(bit(holds(match values {
        [Value::Int(a), Value::Int(b)] => a.cmp(b),
        [Value::Str(a), Value::Str(b)] => a.cmp(b),
        [Value::Def(a), Value::Def(b)] if matches!(name, "eq" | "ne") => a.cmp(b),
        _ => return None,
    })))
}

fn on_strings(name: &str, values: &[Value]) -> Option<Value> {
    let text = |value: &Value| match value {
        Value::Str(text) => Some(text.to_string()),
        Value::Int(value) if name == "interleave" => Some(value.to_string()),
        _ => None,
    };
    let result = match (name, values) {
        ("strconcat", [_, _, ..]) => values.iter().map(text).collect::<Option<String>>()?,
        ("tolower", [Value::Str(text)]) => text.to_ascii_lowercase(),
        ("toupper", [Value::Str(text)]) => text.to_ascii_uppercase(),
        ("subst", [Value::Str(old), Value::Str(new), Value::Str(text)]) if !old.is_empty() => text.replace(&**old, new),
        ("interleave", [Value::List(items), Value::Str(separator)]) => {
            items.iter().map(text).collect::<Option<Vec<_>>>()?.join(separator)
        }
        ("substr", [Value::Str(text), Value::Int(start)]) => text.get(usize::try_from(*start).ok()?..)?.to_owned(),
        ("substr", [Value::Str(text), Value::Int(start), Value::Int(length)]) => {
            let rest = text.get(usize::try_from(*start).ok()?..)?;
            rest.get(..rest.len().min(usize::try_from(*length).ok()?))?.to_owned()
        }
        _ => return None,
    };
    Some(Value::Str(result.into()))
}

fn concatenated(lists: &[Value]) -> Option<Vec<Value>> {
    let lists = lists.iter().map(|list| if let Value::List(items) = list { Some(&items[..]) } else { None });
    Some(lists.collect::<Option<Vec<_>>>()?.concat())
}

fn on_lists(name: &str, values: &[Value]) -> Option<Value> {
    let items = match (name, values) {
        ("size", [value]) => return Some(Value::Int(size(value)? as i64)),
        ("empty", [value]) => return Some(bit(size(value)? == 0)),
        ("head", [Value::List(items)]) => return items.first().cloned(),
        ("tail", [Value::List(items)]) => items.get(1..)?.to_vec(),
        ("listconcat", [_, _, ..]) => concatenated(values)?,
        ("listflatten", [Value::List(items)]) => concatenated(items).unwrap_or_else(|| items.to_vec()),
        ("listsplat", [item, Value::Int(count)]) => vec![item.clone(); usize::try_from(*count).ok()?],
        ("listremove", [Value::List(items), Value::List(removed)]) => {
            items.iter().filter(|item| !removed.contains(item)).cloned().collect()
        }
        ("range", [Value::List(items)]) => (0..items.len() as i64).map(Value::Int).collect(),
        ("range", [Value::Int(end)]) => (0..*end).map(Value::Int).collect(),
        ("range", [Value::Int(start), Value::Int(end)]) => (*start..*end).map(Value::Int).collect(),
        _ => return None,
    };
    Some(Value::List(items.into()))
}

fn on_dags(name: &str, values: &[Value]) -> Option<Value> {
    let dag = match (name, values) {
        ("getdagop", [Value::Dag(dag)]) => return Some(dag.operator.clone()),
        ("setdagop", [Value::Dag(dag), operator]) => Dag { operator: operator.clone(), ..Dag::clone(dag) },
        ("con", [Value::Dag(first), rest @ ..]) => {
            let mut joined = Dag::clone(first);
            for next in rest {
                let Value::Dag(next) = next else { return None };
                if joined.operator == Value::Unset {
                    joined.operator = next.operator.clone();
                } else if next.operator != Value::Unset && next.operator != joined.operator {
                    return None;
                }
                joined.name = joined.name.or_else(|| next.name.clone());
                joined.args.extend_from_slice(&next.args);
            }
            joined
        }
        ("dag", [operator, arguments, names]) => {
            let count = size(arguments).or(size(names))?;
            let column = |list: &Value| match list {
                Value::List(items) if items.len() == count => Some(items.to_vec()),
                Value::Unset => Some(vec![Value::Unset; count]),
                _ => None,
            };
            let names =
                column(names)?.into_iter().map(|name| if let Value::Str(name) = name { Some(name) } else { None });
            Dag { operator: operator.clone(), name: None, args: column(arguments)?.into_iter().zip(names).collect() }
        }
        _ => return None,
    };
    Some(Value::Dag(dag.into()))
}
