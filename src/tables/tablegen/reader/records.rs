//! What reading gives: records and their values.

#![allow(dead_code, reason = "the library, the build script and the tests each use a part")]

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

/// A place in a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The file's name, as given or as included.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A fault in a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TdError {
    /// Where it is.
    pub at: Position,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for TdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.message)
    }
}

impl std::error::Error for TdError {}

/// The value of a field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// `?`
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    /// A `string` or `code`.
    Str(Rc<str>),
    /// A `list`.
    List(Rc<[Value]>),
    /// A record, by name.
    Def(Rc<str>),
    /// A `dag`.
    Dag(Rc<Dag>),
}

/// `(operator:$name argument:$name, …)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dag {
    /// The operator, usually a record.
    pub operator: Value,
    /// The operator's name, without `$`.
    pub name: Option<Rc<str>>,
    /// The arguments and their names. A bare `$name` has the value `?`.
    pub args: Vec<(Value, Option<Rc<str>>)>,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unset => f.write_str("?"),
            Value::Int(value) => write!(f, "{value}"),
            Value::Str(text) => write!(f, "{text:?}"),
            Value::Def(name) => f.write_str(name),
            Value::Dag(dag) => dag.fmt(f),
            Value::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
        }
    }
}

impl fmt::Display for Dag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", self.operator)?;
        if let Some(name) = &self.name {
            write!(f, ":${name}")?;
        }
        for (index, argument) in self.args.iter().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match argument {
                (Value::Unset, Some(name)) => write!(f, "${name}")?,
                (value, Some(name)) => write!(f, "{value}:${name}")?,
                (value, None) => value.fmt(f)?,
            }
        }
        f.write_str(")")
    }
}

/// A `def`, with all of its fields resolved.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its name; `anonymous_N` if it has none.
    pub name: String,
    /// Whether the name was made up.
    pub anonymous: bool,
    /// Its `def`, or the outermost `defm` that made it.
    pub at: Position,
    pub(super) classes: Vec<Rc<str>>,
    pub(super) fields: Vec<(Rc<str>, Value)>,
}

impl Record {
    /// Whether the record derives from `class`, directly or not.
    pub fn is_a(&self, class: &str) -> bool {
        self.classes.iter().any(|name| **name == *class)
    }

    /// The classes it derives from, each after its own bases.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().map(|name| &**name)
    }

    /// Its fields, in the order of their declarations.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, value)| (&**name, value))
    }

    /// The value of `field`, if there is such a field.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.fields.iter().find(|(name, _)| **name == *field).map(|(_, value)| value)
    }

    /// The value of an `int` field.
    pub fn int(&self, field: &str) -> Result<i64, TdError> {
        let Some(Value::Int(value)) = self.get(field) else { return Err(self.lacks(field, "an int")) };
        Ok(*value)
    }

    /// The value of a `bit` field.
    pub fn bit(&self, field: &str) -> Result<bool, TdError> {
        let Some(Value::Int(value @ (0 | 1))) = self.get(field) else { return Err(self.lacks(field, "a bit")) };
        Ok(*value == 1)
    }

    /// The value of a `string` or `code` field.
    pub fn string(&self, field: &str) -> Result<&str, TdError> {
        let Some(Value::Str(text)) = self.get(field) else { return Err(self.lacks(field, "a string")) };
        Ok(text)
    }

    /// The value of a `list` field.
    pub fn list(&self, field: &str) -> Result<&[Value], TdError> {
        let Some(Value::List(items)) = self.get(field) else { return Err(self.lacks(field, "a list")) };
        Ok(items)
    }

    /// The value of a `dag` field.
    pub fn dag(&self, field: &str) -> Result<&Dag, TdError> {
        let Some(Value::Dag(dag)) = self.get(field) else { return Err(self.lacks(field, "a dag")) };
        Ok(dag)
    }

    /// The name of the record that `field` holds.
    pub fn def(&self, field: &str) -> Result<&str, TdError> {
        let Some(Value::Def(name)) = self.get(field) else { return Err(self.lacks(field, "a record")) };
        Ok(name)
    }

    /// The strings, or the names of the records, in a `list` field.
    pub fn names(&self, field: &str) -> Result<Vec<&str>, TdError> {
        let names = self.list(field)?.iter().map(|item| match item {
            Value::Str(name) | Value::Def(name) => Ok(&**name),
            _ => Err(self.lacks(field, "a list of strings or records")),
        });
        names.collect()
    }

    /// An error at this record.
    pub fn error(&self, message: impl Into<String>) -> TdError {
        TdError { at: self.at.clone(), message: message.into() }
    }

    fn lacks(&self, field: &str, expected: &str) -> TdError {
        self.error(match self.get(field) {
            Some(value) => format!("the field `{field}` of `{}` must be {expected}, but is `{value}`", self.name),
            None => format!("`{}` has no field `{field}`", self.name),
        })
    }
}

/// Every record of a file and of what it includes.
#[derive(Clone, Debug, Default)]
pub struct Records {
    records: Vec<Record>,
    by_name: HashMap<Rc<str>, usize>,
    by_class: HashMap<Rc<str>, Vec<usize>>,
}

impl Records {
    /// The record called `name`.
    pub fn get(&self, name: &str) -> Option<&Record> {
        self.by_name.get(name).map(|&index| &self.records[index])
    }

    /// Every record, in the order of definition.
    pub fn all(&self) -> impl Iterator<Item = &Record> {
        self.records.iter()
    }

    /// The records that derive from `class`, in the order of definition.
    pub fn of_class<'a>(&'a self, class: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.by_class.get(class).into_iter().flatten().map(|&index| &self.records[index])
    }

    pub(super) fn add(&mut self, record: Record) -> Result<(), TdError> {
        if let Some(earlier) = self.get(&record.name) {
            return Err(record.error(format!("`{}` is already defined, at {}", record.name, earlier.at)));
        }
        let index = self.records.len();
        self.by_name.insert(record.name.as_str().into(), index);
        for class in &record.classes {
            self.by_class.entry(class.clone()).or_default().push(index);
        }
        self.records.push(record);
        Ok(())
    }
}
