//! Runs statements and builds records.
//!
//! A field holds its expression until the record is complete, so a later `let` changes the fields that depend on it.

use super::MAX_DEPTH;
use super::lexer::{Loc, Source};
use super::records::{Record, Records, TdError, Value};
use super::syntax::*;
use std::collections::HashMap;
use std::rc::Rc;

pub(super) type Evaluated<T> = Result<T, TdError>;

/// The most work that one reading may do, in steps of about one value. It stops runaway expansions.
const MAX_STEPS: usize = 10_000_000;

/// What an expression can name, besides globals.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// The innermost variable, which leads to the others.
    pub variable: Option<usize>,
    /// The fields of the draft that the expression's own class had where the expression stands.
    pub fields: (usize, usize),
}

#[derive(Clone)]
pub(super) enum Lazy<'a> {
    Done(Value),
    Pending(&'a Expression, Scope),
}

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub value: Lazy<'a>,
    pub outer: Option<usize>,
    /// The type that a template argument must have.
    pub ty: Option<&'a Type>,
    /// It is `NAME`, or a `defvar` made from it.
    pub is_from_name: bool,
}

pub(super) struct Field<'a> {
    pub declaration: &'a Declaration,
    pub value: Lazy<'a>,
}

/// The record being built.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub name: Option<Name>,
    pub classes: Vec<Name>,
    pub fields: Vec<Field<'a>>,
    assertions: Vec<(&'a Assertion, Scope)>,
}

/// What encloses a statement and applies to its records.
#[derive(Clone, Default)]
struct Context<'a> {
    scope: Scope,
    lets: Vec<(&'a Assignment, Value)>,
    defm: Option<Rc<Defm<'a>>>,
}

/// A `defm` being expanded.
struct Defm<'a> {
    at: Loc,
    name: Name,
    /// The classes that follow the multiclasses.
    classes: &'a [Reference],
    context: Context<'a>,
}

/// A class or a multiclass.
struct Template<'a, B> {
    parameters: &'a [Declaration],
    body: B,
    context: Context<'a>,
}

type Multiclass<'a> = Template<'a, (&'a [Reference], &'a [Statement])>;

pub(super) struct Evaluator<'a> {
    pub source: &'a Source,
    pub records: Records,
    pub globals: HashMap<&'a str, Value>,
    pub variables: Vec<Variable<'a>>,
    pub draft: Draft<'a>,
    /// Set whenever a variable that comes from `NAME` is read.
    pub has_read_name: bool,
    classes: HashMap<&'a str, Rc<Template<'a, &'a Body>>>,
    multiclasses: HashMap<&'a str, Rc<Multiclass<'a>>>,
    /// Equal instances of a class are one record.
    instances: HashMap<(&'a str, Vec<Value>), Name>,
    anonymous_count: usize,
    steps: usize,
    depth: usize,
}

pub(super) fn evaluate(source: &Source, statements: &[Statement]) -> Evaluated<Records> {
    let mut evaluator = Evaluator {
        source,
        records: Records::default(),
        globals: HashMap::new(),
        variables: Vec::new(),
        draft: Draft::default(),
        has_read_name: false,
        classes: HashMap::new(),
        multiclasses: HashMap::new(),
        instances: HashMap::new(),
        anonymous_count: 0,
        steps: 0,
        depth: 0,
    };
    evaluator.block(statements, Context::default())?;
    Ok(evaluator.records)
}

impl<'a> Evaluator<'a> {
    pub fn fail<T>(&self, at: Loc, message: impl Into<String>) -> Evaluated<T> {
        Err(self.source.error(at, message))
    }

    pub fn spend(&mut self, at: Loc, steps: usize) -> Evaluated<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return self.fail(at, format!("the tables expand to more than {MAX_STEPS} values"));
        }
        Ok(())
    }

    /// Runs `work` one level deeper.
    pub fn nested<T>(&mut self, at: Loc, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        if self.depth == MAX_DEPTH {
            return self.fail(at, format!("this refers to itself, or nests more than {MAX_DEPTH} deep"));
        }
        self.spend(at, 1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn bind(&mut self, scope: Scope, name: &'a str, value: Lazy<'a>) -> Scope {
        self.variables.push(Variable { name, value, outer: scope.variable, ty: None, is_from_name: name == "NAME" });
        Scope { variable: Some(self.variables.len() - 1), ..scope }
    }

    fn block(&mut self, statements: &'a [Statement], mut context: Context<'a>) -> Evaluated<()> {
        statements.iter().try_for_each(|statement| self.nested(statement.at, |e| e.statement(statement, &mut context)))
    }

    fn statement(&mut self, statement: &'a Statement, context: &mut Context<'a>) -> Evaluated<()> {
        let at = statement.at;
        self.spend(at, context.lets.len())?;
        match &statement.kind {
            StatementKind::Def(name, body) => self.def(at, name.as_ref(), body, context),
            StatementKind::Defm(name, bases) => self.defm(at, name.as_ref(), bases, context),
            StatementKind::Defvar(variable) => self.defvar(variable, context),
            StatementKind::Let(lets, body) => self.let_in(lets, body, context.clone()),
            StatementKind::Foreach(iterator, body) => self.foreach(iterator, body, context),
            StatementKind::Assert(assertion) => self.assert(assertion, context.scope),
            StatementKind::If(condition, then, otherwise) => {
                let holds = self.condition(condition, context.scope)?;
                self.block(if holds { then } else { otherwise }, context.clone())
            }
            StatementKind::Class(name, parameters, body) => {
                let class = Template { parameters, body, context: context.clone() };
                let is_defined = |old: Rc<Template<&Body>>| {
                    !(old.parameters.is_empty() && old.body.bases.is_empty() && old.body.members.is_empty())
                };
                // An empty class may be a forward declaration.
                if self.classes.insert(name, class.into()).is_some_and(is_defined) {
                    return self.fail(at, format!("the class `{name}` is already defined"));
                }
                Ok(())
            }
            StatementKind::Multiclass(name, parameters, bases, body) => {
                let multiclass = Template { parameters, body: (&bases[..], &body[..]), context: context.clone() };
                match self.multiclasses.insert(name, multiclass.into()) {
                    Some(_) => self.fail(at, format!("the multiclass `{name}` is already defined")),
                    None => Ok(()),
                }
            }
        }
    }

    fn defvar(&mut self, variable: &'a Assignment, context: &mut Context<'a>) -> Evaluated<()> {
        self.has_read_name = false;
        let name = &*variable.name;
        let value = self.value(&variable.value, context.scope)?;
        if self.depth > 1 {
            context.scope = self.bind(context.scope, name, Lazy::Done(value));
            if let Some(bound) = self.variables.last_mut() {
                bound.is_from_name = self.has_read_name;
            }
        } else if self.globals.insert(name, value).is_some() || self.records.get(name).is_some() {
            return self.fail(variable.value.at, format!("`{name}` is already defined"));
        }
        Ok(())
    }

    fn let_in(&mut self, lets: &'a [Assignment], body: &'a [Statement], mut context: Context<'a>) -> Evaluated<()> {
        for assignment in lets {
            context.lets.push((assignment, self.value(&assignment.value, context.scope)?));
        }
        self.block(body, context)
    }

    fn foreach(&mut self, iterator: &'a Assignment, body: &'a [Statement], context: &Context<'a>) -> Evaluated<()> {
        for item in self.list(&iterator.value, context.scope)?.iter() {
            self.spend(iterator.value.at, 1 + context.lets.len())?;
            let scope = self.bind(context.scope, &iterator.name, Lazy::Done(item.clone()));
            self.block(body, Context { scope, ..context.clone() })?;
        }
        Ok(())
    }

    fn assert(&mut self, assertion: &'a Assertion, scope: Scope) -> Evaluated<()> {
        if self.condition(&assertion.condition, scope)? {
            return Ok(());
        }
        let message = self.text(&assertion.message, scope)?;
        self.fail(assertion.condition.at, format!("assertion failed: {message}"))
    }

    fn anonymous_name(&mut self) -> Name {
        self.anonymous_count += 1;
        format!("anonymous_{}", self.anonymous_count - 1).into()
    }

    /// In a multiclass, a name that is not made from `NAME` gets it as a prefix.
    fn record_name(&mut self, name: Option<&'a Expression>, context: &Context<'a>) -> Evaluated<Name> {
        let Some(name) = name else { return Ok(self.anonymous_name()) };
        self.has_read_name = false;
        let text = self.text(name, context.scope)?;
        Ok(match &context.defm {
            Some(defm) if !self.has_read_name => format!("{}{text}", defm.name).into(),
            _ => text,
        })
    }

    fn def(&mut self, at: Loc, name: Option<&'a Expression>, body: &'a Body, context: &Context<'a>) -> Evaluated<()> {
        let first_variable = self.variables.len();
        self.draft.name = Some(self.record_name(name, context)?);
        self.apply_body(body, context.scope, &context.lets)?;
        let mut at = at;
        let mut context = context;
        while let Some(defm) = &context.defm {
            (at, context) = (defm.at, &defm.context);
            defm.classes.iter().try_for_each(|class| self.inherit(class, context.scope))?;
            self.apply_lets(&context.lets)?;
        }
        self.finish(at, name.is_none(), first_variable)
    }

    fn defm(
        &mut self,
        at: Loc,
        name: Option<&'a Expression>,
        bases: &'a [Reference],
        context: &Context<'a>,
    ) -> Evaluated<()> {
        let is_class = |base: &Reference| !self.multiclasses.contains_key(&*base.name);
        let count = bases.iter().position(is_class).unwrap_or(bases.len()).max(1);
        let Some((multiclasses, classes)) = bases.split_at_checked(count) else {
            return self.fail(at, "`defm` needs a multiclass");
        };
        let defm = Rc::new(Defm { at, name: self.record_name(name, context)?, classes, context: context.clone() });
        multiclasses.iter().try_for_each(|multiclass| self.expand(multiclass, context.scope, &defm))
    }

    fn expand(&mut self, reference: &'a Reference, caller: Scope, defm: &Rc<Defm<'a>>) -> Evaluated<()> {
        let Some(multiclass) = self.multiclasses.get(&*reference.name).cloned() else {
            return self.fail(reference.at, format!("there is no multiclass `{}`", reference.name));
        };
        let first_variable = self.variables.len();
        let scope = self.bind(multiclass.context.scope, "NAME", Lazy::Done(Value::Str(defm.name.clone())));
        let scope = self.bind_arguments(reference, caller, multiclass.parameters, scope)?;
        self.variable_values(first_variable)?;
        let (bases, body) = multiclass.body;
        bases.iter().try_for_each(|base| self.nested(base.at, |e| e.expand(base, scope, defm)))?;
        self.block(body, Context { scope, lets: multiclass.context.lets.clone(), defm: Some(defm.clone()) })
    }

    fn bind_arguments(
        &mut self,
        reference: &'a Reference,
        caller: Scope,
        parameters: &'a [Declaration],
        mut scope: Scope,
    ) -> Evaluated<Scope> {
        let Reference { at, name: template, arguments } = reference;
        self.spend(*at, parameters.len() * (1 + arguments.len() / 16))?;
        let mut used = 0;
        for (index, parameter) in parameters.iter().enumerate() {
            let argument = match arguments.get(index) {
                Some(positional @ (None, _)) => Some(positional),
                _ => arguments.iter().find(|(name, _)| name.as_ref() == Some(&parameter.name)),
            };
            used += argument.is_some() as usize;
            let value = match (argument, &parameter.value) {
                (Some((_, value)), _) => Lazy::Pending(value, caller),
                (None, Some(default)) => Lazy::Pending(default, scope),
                (None, None) => return self.fail(*at, format!("`{template}` needs its argument `{}`", parameter.name)),
            };
            self.variables.push(Variable {
                name: &parameter.name,
                value,
                outer: scope.variable,
                ty: Some(&parameter.ty),
                is_from_name: false,
            });
            scope.variable = Some(self.variables.len() - 1);
        }
        if used < arguments.len() {
            let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
            return self.fail(*at, format!("`{template}` takes only the arguments <{}>", names.join(", ")));
        }
        Ok(scope)
    }

    fn variable_values(&mut self, first: usize) -> Evaluated<Vec<Value>> {
        (first..self.variables.len()).map(|index| self.variable(index)).collect()
    }

    fn class(&self, reference: &Reference) -> Evaluated<Rc<Template<'a, &'a Body>>> {
        match self.classes.get(&*reference.name) {
            Some(class) => Ok(class.clone()),
            None => self.fail(reference.at, format!("there is no class `{}`", reference.name)),
        }
    }

    fn inherit(&mut self, reference: &'a Reference, caller: Scope) -> Evaluated<()> {
        let class = self.class(reference)?;
        let name = self.draft.name.clone().map_or(Value::Unset, Value::Str);
        let scope = self.bind(class.context.scope, "NAME", Lazy::Done(name));
        let scope = self.bind_arguments(reference, caller, class.parameters, scope)?;
        self.apply_class(reference, &class, scope)
    }

    fn apply_class(&mut self, reference: &Reference, class: &Template<'a, &'a Body>, scope: Scope) -> Evaluated<()> {
        self.nested(reference.at, |e| e.apply_body(class.body, scope, &class.context.lets))?;
        self.spend(reference.at, self.draft.classes.len() / 16)?;
        if !self.draft.classes.contains(&reference.name) {
            self.draft.classes.push(reference.name.clone());
        }
        Ok(())
    }

    /// The anonymous record that `Class<arguments>` stands for as a value.
    pub fn instance(&mut self, reference: &'a Reference, caller: Scope) -> Evaluated<Value> {
        let class = self.class(reference)?;
        let first_variable = self.variables.len();
        let scope = self.bind_arguments(reference, caller, class.parameters, class.context.scope)?;
        let key = (&*reference.name, self.variable_values(first_variable)?);
        if let Some(name) = self.instances.get(&key) {
            return Ok(Value::Def(name.clone()));
        }
        let name = self.anonymous_name();
        let outer = std::mem::replace(&mut self.draft, Draft { name: Some(name.clone()), ..Draft::default() });
        let scope = self.bind(scope, "NAME", Lazy::Done(Value::Str(name.clone())));
        self.apply_class(reference, &class, scope)?;
        self.finish(reference.at, true, first_variable)?;
        self.draft = outer;
        self.instances.insert(key, name.clone());
        Ok(Value::Def(name))
    }

    fn apply_body(&mut self, body: &'a Body, mut scope: Scope, lets: &[(&'a Assignment, Value)]) -> Evaluated<()> {
        let first_field = self.draft.fields.len();
        for base in &body.bases {
            scope.fields = (first_field, self.draft.fields.len());
            self.inherit(base, scope)?;
        }
        self.apply_lets(lets)?;
        for member in &body.members {
            scope.fields = (first_field, self.draft.fields.len());
            match member {
                Member::Field(declaration) => self.declare(declaration, scope)?,
                Member::Let(assignment) => self.assign(assignment, Lazy::Pending(&assignment.value, scope))?,
                Member::Defvar(Assignment { name, value }) => {
                    scope = self.bind(scope, name, Lazy::Pending(value, scope))
                }
                Member::Assert(assertion) => self.draft.assertions.push((assertion, scope)),
            }
        }
        Ok(())
    }

    pub fn field_index(&mut self, at: Loc, name: &str) -> Evaluated<Option<usize>> {
        self.spend(at, 1 + self.draft.fields.len() / 16)?;
        Ok(self.draft.fields.iter().position(|field| *field.declaration.name == *name))
    }

    fn declare(&mut self, declaration: &'a Declaration, scope: Scope) -> Evaluated<()> {
        let value = declaration.value.as_ref().map_or(Lazy::Done(Value::Unset), |value| Lazy::Pending(value, scope));
        match self.field_index(declaration.at, &declaration.name)? {
            Some(index) => self.draft.fields[index].value = value,
            None => self.draft.fields.push(Field { declaration, value }),
        }
        Ok(())
    }

    fn apply_lets(&mut self, lets: &[(&'a Assignment, Value)]) -> Evaluated<()> {
        lets.iter().try_for_each(|(assignment, value)| self.assign(assignment, Lazy::Done(value.clone())))
    }

    fn assign(&mut self, assignment: &Assignment, value: Lazy<'a>) -> Evaluated<()> {
        let at = assignment.value.at;
        let Some(index) = self.field_index(at, &assignment.name)? else {
            let record = self.draft.name.as_deref().unwrap_or_default();
            return self.fail(at, format!("`{record}` has no field `{}`", assignment.name));
        };
        if let Lazy::Done(value) = &value {
            self.check_type(at, value, &self.draft.fields[index].declaration.ty)?;
        }
        self.draft.fields[index].value = value;
        Ok(())
    }

    /// Resolves the draft and adds it to the records.
    fn finish(&mut self, at: Loc, anonymous: bool, first_variable: usize) -> Evaluated<()> {
        self.spend(at, 16)?;
        self.variable_values(first_variable)?;
        let mut fields = Vec::with_capacity(self.draft.fields.len());
        for index in 0..self.draft.fields.len() {
            fields.push((self.draft.fields[index].declaration.name.clone(), self.field(index)?));
        }
        for (assertion, scope) in std::mem::take(&mut self.draft.assertions) {
            self.assert(assertion, scope).map_err(|error| self.source.error(at, error.message))?;
        }
        self.variables.truncate(first_variable);
        let Draft { name, classes, .. } = std::mem::take(&mut self.draft);
        let name = name.as_deref().unwrap_or_default().to_owned();
        self.records.add(Record { name, anonymous, at: self.source.position(at), classes, fields })
    }
}
