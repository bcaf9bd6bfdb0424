//! The library's interface, as far as Python gets it.

pub struct Api {
    pub builder: Class,
    /// The handles, enums and small structs that the Builder takes and gives.
    pub types: Vec<Class>,
    pub options: Class,
    pub reflection: Vec<Class>,
    pub prototypes: Vec<Class>,
}

/// A struct or an enum.
#[derive(Clone, Default)]
pub struct Class {
    pub name: String,
    pub doc: String,
    pub derives: Vec<String>,
    pub fields: Vec<Field>,
    pub variants: Vec<Variant>,
    pub functions: Vec<Function>,
}

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
}

/// Also a parameter.
#[derive(Clone)]
pub struct Field {
    /// A tuple's fields have their numbers.
    pub name: String,
    pub doc: String,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub kind: FunctionKind,
    pub params: Vec<Field>,
    pub result: Shape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FunctionKind {
    Method,
    Static,
    Constant,
    Variant,
}

/// A type that can cross to Python.
#[derive(Clone, PartialEq)]
pub enum Shape {
    Unit,
    /// `bool` or a number, by its name in Rust.
    Primitive(String),
    Text,
    Operand,
    Argument,
    Class(String),
    List(Box<Shape>),
    Array(Box<Shape>, usize),
    Tuple(Vec<Shape>),
    Option(Box<Shape>),
}

impl Shape {
    /// The classes that it names.
    pub fn classes(&self) -> Vec<&str> {
        match self {
            Shape::Class(name) => vec![name],
            Shape::List(inner) | Shape::Array(inner, _) | Shape::Option(inner) => inner.classes(),
            Shape::Tuple(members) => members.iter().flat_map(Shape::classes).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is(&self, class: &Class) -> bool {
        matches!(self, Shape::Class(name) if *name == class.name)
    }
}

impl Class {
    /// Whether it becomes an `enum.Enum`.
    pub fn is_plain_enum(&self) -> bool {
        !self.variants.is_empty() && self.variants.iter().all(|variant| variant.fields.is_empty())
    }

    pub fn derives(&self, name: &str) -> bool {
        self.derives.iter().any(|derived| derived == name)
    }

    pub fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }
}

impl Function {
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.params.iter().map(|param| &param.shape).chain([&self.result])
    }
}
