//! The syntax tree.

use super::lexer::Loc;
use super::records::Value;
use std::fmt;
use std::rc::Rc;

pub(super) type Name = Rc<str>;

pub(super) enum Type {
    Bit,
    Int,
    String,
    Dag,
    List(Box<Type>),
    Class(Name),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bit => f.write_str("bit"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::List(item) => write!(f, "list<{item}>"),
            Type::Class(name) => f.write_str(name),
        }
    }
}

pub(super) struct Expression {
    pub at: Loc,
    pub kind: ExpressionKind,
}

pub(super) enum ExpressionKind {
    Literal(Value),
    Name(Name),
    /// A name that stands for itself unless it is a local variable: in a record's name, and to the right of `#`.
    Verbatim(Name),
    List(Vec<Expression>),
    /// The operator, then the arguments.
    Dag(Vec<(Expression, Option<Name>)>),
    Instance(Reference),
    Field(Box<Expression>, Name),
    Index(Box<Expression>, Box<Expression>),
    Paste(Box<Expression>, Box<Expression>),
    /// Both ends are included.
    Range(Box<Expression>, Box<Expression>),
    Operator(Name, Option<Type>, Vec<Expression>),
}

/// `Name<arguments>`, of a class or a multiclass.
pub(super) struct Reference {
    pub at: Loc,
    pub name: Name,
    pub arguments: Vec<(Option<Name>, Expression)>,
}

/// A field, or a parameter with its default.
pub(super) struct Declaration {
    pub at: Loc,
    pub ty: Type,
    pub name: Name,
    pub value: Option<Expression>,
}

/// `name = value`
pub(super) struct Assignment {
    pub name: Name,
    pub value: Expression,
}

pub(super) struct Assertion {
    pub condition: Expression,
    pub message: Expression,
}

pub(super) enum Member {
    Field(Declaration),
    Let(Assignment),
    Defvar(Assignment),
    Assert(Assertion),
}

/// What a `class` and a `def` have in common.
pub(super) struct Body {
    pub bases: Vec<Reference>,
    pub members: Vec<Member>,
}

pub(super) struct Statement {
    pub at: Loc,
    pub kind: StatementKind,
}

pub(super) enum StatementKind {
    Class(Name, Vec<Declaration>, Body),
    Multiclass(Name, Vec<Declaration>, Vec<Reference>, Vec<Statement>),
    Def(Option<Expression>, Body),
    Defm(Option<Expression>, Vec<Reference>),
    Defvar(Assignment),
    Let(Vec<Assignment>, Vec<Statement>),
    Foreach(Assignment, Vec<Statement>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    Assert(Assertion),
}
