//! Gives expressions their values.

use super::MAX_DEPTH;
use super::evaluator::{Evaluated, Evaluator, Lazy, Scope};
use super::lexer::Loc;
use super::records::{Dag, Value};
use super::syntax::{Expression, ExpressionKind, Name, Type};
use std::rc::Rc;

impl<'a> Evaluator<'a> {
    pub fn value(&mut self, expression: &'a Expression, scope: Scope) -> Evaluated<Value> {
        self.value_or_name(expression, scope, true)
    }

    /// Without `verbatim`, a name to the right of `#` is looked up like any other, as it is between lists.
    fn value_or_name(&mut self, expression: &'a Expression, scope: Scope, verbatim: bool) -> Evaluated<Value> {
        let at = expression.at;
        self.nested(at, |e| match &expression.kind {
            ExpressionKind::Literal(value) => Ok(value.clone()),
            ExpressionKind::Name(name) => e.look_up(at, name, scope, false),
            ExpressionKind::Verbatim(name) => e.look_up(at, name, scope, verbatim),
            ExpressionKind::Instance(reference) => e.instance(reference, scope),
            ExpressionKind::List(items) => {
                e.values(items, scope).and_then(|items| e.built(at, Value::List(items.into())))
            }
            ExpressionKind::Dag(nodes) => e.dag(at, nodes, scope),
            ExpressionKind::Field(record, name) => e.field_of(record, name, scope, verbatim),
            ExpressionKind::Index(list, index) => e.item_of(list, index, scope),
            ExpressionKind::Paste(left, right) => e.paste(left, right, scope, verbatim),
            ExpressionKind::Range(first, last) => e.range(first, last, scope),
            ExpressionKind::Operator(name, ty, operands) => e.operator(at, name, ty.as_ref(), operands, scope),
        })
    }

    pub fn values(&mut self, expressions: &'a [Expression], scope: Scope) -> Evaluated<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.value(expression, scope)?);
        }
        Ok(values)
    }

    fn int(&mut self, expression: &'a Expression, scope: Scope) -> Evaluated<i64> {
        match self.value(expression, scope)? {
            Value::Int(value) => Ok(value),
            other => self.fail(expression.at, format!("expected an int, but this is `{other}`")),
        }
    }

    pub fn condition(&mut self, expression: &'a Expression, scope: Scope) -> Evaluated<bool> {
        Ok(self.int(expression, scope)? != 0)
    }

    pub fn list(&mut self, expression: &'a Expression, scope: Scope) -> Evaluated<Rc<[Value]>> {
        match self.value(expression, scope)? {
            Value::List(items) => Ok(items),
            other => self.fail(expression.at, format!("expected a list, but this is `{other}`")),
        }
    }

    pub fn text(&mut self, expression: &'a Expression, scope: Scope) -> Evaluated<Name> {
        let value = self.value(expression, scope)?;
        self.text_of(expression.at, &value)
    }

    pub fn text_of(&self, at: Loc, value: &Value) -> Evaluated<Name> {
        match value {
            Value::Str(text) | Value::Def(text) => Ok(text.clone()),
            Value::Int(value) => Ok(value.to_string().into()),
            other => self.fail(at, format!("`{other}` cannot be made a string")),
        }
    }

    /// Charges for a new value in full, shared parts included, and bounds its depth.
    pub fn built(&mut self, at: Loc, value: Value) -> Evaluated<Value> {
        self.weigh(at, &value, 0).map(|()| value)
    }

    fn weigh(&mut self, at: Loc, value: &Value, depth: usize) -> Evaluated<()> {
        if depth > MAX_DEPTH {
            return self.fail(at, format!("this value nests more than {MAX_DEPTH} deep"));
        }
        match value {
            Value::Str(text) => return self.spend(at, 1 + text.len() / 16),
            Value::List(items) => items.iter().try_for_each(|item| self.weigh(at, item, depth + 1))?,
            Value::Dag(dag) => {
                self.weigh(at, &dag.operator, depth + 1)?;
                dag.args.iter().try_for_each(|(argument, _)| self.weigh(at, argument, depth + 1))?;
            }
            _ => {}
        }
        self.spend(at, 1)
    }

    fn look_up(&mut self, at: Loc, name: &Name, scope: Scope, verbatim: bool) -> Evaluated<Value> {
        let field = self.field_index(at, name)?;
        if let Some(index) = field.filter(|index| (scope.fields.0..scope.fields.1).contains(index)) {
            return self.field(index);
        }
        let mut next = scope.variable;
        let mut distance = 0;
        while let Some(index) = next.filter(|&index| *self.variables[index].name != **name) {
            (next, distance) = (self.variables[index].outer, distance + 1);
        }
        self.spend(at, distance / 16)?;
        if let Some(index) = next {
            self.has_read_name |= self.variables[index].is_from_name;
            self.variable(index)
        } else if verbatim {
            Ok(Value::Str(name.clone()))
        } else if self.records.get(name).is_some() || self.draft.name.as_ref() == Some(name) {
            Ok(Value::Def(name.clone()))
        } else if let Some(value) = self.globals.get(&**name) {
            Ok(value.clone())
        } else if let Some(index) = field {
            // The field of a base class that an earlier base has too.
            self.field(index)
        } else {
            self.fail(at, format!("`{name}` is not defined"))
        }
    }

    fn force(&mut self, lazy: Lazy<'a>, ty: Option<&Type>) -> Evaluated<Value> {
        match lazy {
            Lazy::Done(value) => Ok(value),
            Lazy::Pending(expression, scope) => {
                let value = self.value(expression, scope)?;
                ty.map_or(Ok(()), |ty| self.check_type(expression.at, &value, ty)).map(|()| value)
            }
        }
    }

    pub fn variable(&mut self, index: usize) -> Evaluated<Value> {
        let value = self.force(self.variables[index].value.clone(), self.variables[index].ty)?;
        self.variables[index].value = Lazy::Done(value.clone());
        Ok(value)
    }

    pub fn field(&mut self, index: usize) -> Evaluated<Value> {
        let field = &self.draft.fields[index];
        let value = self.force(field.value.clone(), Some(&field.declaration.ty))?;
        self.draft.fields[index].value = Lazy::Done(value.clone());
        Ok(value)
    }

    pub fn has_type(&self, value: &Value, ty: &Type) -> bool {
        match (value, ty) {
            (Value::Unset, _) | (Value::Int(0 | 1), Type::Bit) | (Value::Int(_), Type::Int) => true,
            (Value::Str(_), Type::String) | (Value::Dag(_), Type::Dag) => true,
            (Value::List(items), Type::List(ty)) => items.iter().all(|item| self.has_type(item, ty)),
            (Value::Def(name), Type::Class(class)) => match self.records.get(name) {
                Some(record) => record.is_a(class),
                None => self.draft.name.as_ref() == Some(name) && self.draft.classes.contains(class),
            },
            _ => false,
        }
    }

    pub fn check_type(&mut self, at: Loc, value: &Value, ty: &Type) -> Evaluated<()> {
        if let Value::List(_) = value {
            self.weigh(at, value, 0)?;
        }
        if self.has_type(value, ty) { Ok(()) } else { self.fail(at, format!("`{value}` is not of type `{ty}`")) }
    }

    fn dag(&mut self, at: Loc, nodes: &'a [(Expression, Option<Name>)], scope: Scope) -> Evaluated<Value> {
        let mut args = Vec::with_capacity(nodes.len());
        for (node, name) in nodes {
            args.push((self.value(node, scope)?, name.clone()));
        }
        let (operator, name) = args.remove(0);
        self.built(at, Value::Dag(Dag { operator, name, args }.into()))
    }

    fn field_of(&mut self, record: &'a Expression, name: &str, scope: Scope, verbatim: bool) -> Evaluated<Value> {
        let value = self.value_or_name(record, scope, verbatim)?;
        if let Value::Def(owner) = &value {
            if let Some(field) = self.records.get(owner).and_then(|owner| owner.get(name)) {
                return Ok(field.clone());
            }
            if let Some(index) = self.field_index(record.at, name)?.filter(|_| self.draft.name.as_ref() == Some(owner))
            {
                return self.field(index);
            }
        }
        self.fail(record.at, format!("`{value}` has no field `{name}`"))
    }

    fn item_of(&mut self, list: &'a Expression, index: &'a Expression, scope: Scope) -> Evaluated<Value> {
        let items = self.list(list, scope)?;
        let position = self.int(index, scope)?;
        match usize::try_from(position).ok().and_then(|position| items.get(position)) {
            Some(item) => Ok(item.clone()),
            None => self.fail(index.at, format!("a list of {} items has no item {position}", items.len())),
        }
    }

    fn paste(&mut self, left: &'a Expression, right: &'a Expression, scope: Scope, verbatim: bool) -> Evaluated<Value> {
        let pasted = match self.value_or_name(left, scope, verbatim)? {
            Value::List(first) => match self.value_or_name(right, scope, false)? {
                Value::List(second) => Value::List([first, second].concat().into()),
                other => return self.fail(right.at, format!("expected a list, but this is `{other}`")),
            },
            first => Value::Str([self.text_of(left.at, &first)?, self.text(right, scope)?].concat().into()),
        };
        self.built(left.at, pasted)
    }

    fn range(&mut self, first: &'a Expression, last: &'a Expression, scope: Scope) -> Evaluated<Value> {
        let from = self.int(first, scope)?;
        let to = self.int(last, scope)?;
        self.spend(first.at, usize::try_from(from.abs_diff(to)).unwrap_or(usize::MAX))?;
        let items = (from.min(to)..=from.max(to)).map(Value::Int);
        Ok(Value::List(if from <= to { items.collect() } else { items.rev().collect() }))
    }
}
