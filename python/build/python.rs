//! Writes the Python half, with annotations and docstrings.

use crate::model::{Api, Class, Field, Function, FunctionKind, Shape};
use crate::names;

/// `_values.py` derives these from the classes that are made here.
const EXTENDED: [&str; 2] = ["Value", "Variable"];

/// What the comment of an option says if it takes a list.
const REPEATABLE: &str = "Calls add up.";

fn module(doc: &str, imports: &str, body: &str) -> String {
    format!(
        "\"\"\"{doc}\"\"\"\n# Generated from spvisel's Rust sources.\n\nfrom __future__ import annotations\n\n{imports}\n{body}"
    )
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    format!("[{}]", names.map(|name| format!("{name:?}, ")).collect::<String>())
}

/// The handles, enums and small structs of the Builder.
pub fn types(api: &Api) -> String {
    let imports = "import builtins\nfrom collections.abc import Sequence\nfrom enum import Enum\n\
                   from typing import ClassVar\n\nfrom . import _native\nfrom ._handle import Handle\n";
    let exported = api.types.iter().map(|class| class.name.as_str()).filter(|name| !EXTENDED.contains(name));
    let mut text = format!("__all__ = {}\n", quoted(exported));
    let mut constants = String::new();
    for class in &api.types {
        text += &if class.is_plain_enum() { plain_enum(class) } else { handle(class, api, &mut constants) };
    }
    let late = "# It derives from the classes above.\nfrom . import _values\n";
    module("The types that the Builder takes and gives.", imports, &format!("{text}\n\n{constants}\n{late}"))
}

fn handle(class: &Class, api: &Api, constants: &mut String) -> String {
    let scope = Scope::new(class, &api.types, "_values.");
    let name = &class.name;
    let suffix = if EXTENDED.contains(&name.as_str()) { "Handle" } else { "" };
    let mut text = format!("\n\nclass {name}{suffix}(Handle):\n{}\n    __slots__ = ()\n", docstring(&class.doc, 1));
    for function in &class.functions {
        let own = names::function(function);
        let receiver = if function.kind == FunctionKind::Method { ", self" } else { "" };
        let call = format!("_native.call(\"{name}.{own}\"{receiver}{})", arguments(function));
        text += &match function.kind {
            FunctionKind::Method => {
                let is_property = function.params.is_empty() && !function.result.is(class);
                scope.function(function, if is_property { "property" } else { "" }, &call)
            }
            FunctionKind::Static if own == "new" && function.result.is(class) => {
                let head = format!("def __init__(self{}) -> None:", scope.params(function));
                format!("\n    {head}\n{}        self._adopt({call}, None)\n", docstring(&function.doc, 2))
            }
            FunctionKind::Constant | FunctionKind::Variant if function.params.is_empty() => {
                *constants += &format!("{name}.{own} = {}\n", scope.wrapped(&function.result, &call, ", None"));
                let ty = scope.annotation(&function.result, false);
                format!("\n    {own}: ClassVar[{ty}]\n{}", docstring(&function.doc, 1))
            }
            _ => scope.function(function, "staticmethod", &call),
        };
    }
    if class.derives("PartialEq") && class.derives("Hash") && name != "Value" {
        let int = scope.builtin("int");
        text += &format!(
            "\n    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _native.call(\"{name}.__eq__\", self, other)\n
    def __hash__(self) -> {int}:\n        return _native.call(\"{name}.__hash__\", self)\n"
        );
    }
    text
}

/// The base of the class `Builder`.
pub fn methods(api: &Api) -> String {
    let imports = "from collections.abc import Sequence\nfrom typing import Self\n\nfrom ._handle import Caller\n\
                   from ._types import *\nfrom ._values import Argument, Operand, Value, Variable\n";
    let scope = Scope::new(&api.builder, &api.types, "");
    let mut text = "\nclass Methods(Caller):\n".to_owned();
    for method in api.builder.functions.iter().filter(|method| method.kind == FunctionKind::Method) {
        text += &scope.function(method, "", &format!("self._call({:?}{})", names::function(method), arguments(method)));
    }
    module("A method for each of the Rust Builder's.", imports, &text)
}

pub fn options(api: &Api) -> String {
    let scope = Scope::new(&api.options, &[], "");
    let is_repeatable = |option: &&Function| option.doc.replace('\n', " ").contains(REPEATABLE);
    let mut summary = "The keywords of `Compiler`. `None` leaves the default.\n".to_owned();
    let mut keys = String::new();
    for option in &api.options.functions {
        let name = names::function(option);
        let one = scope.annotation(&option.params[0].shape, true);
        let ty = if is_repeatable(&option) { format!("{one} | Sequence[{one}]") } else { one };
        let doc = option.doc.replace('\n', " ").replace(REPEATABLE, "It takes one, or a list.");
        summary += &format!("\n{name}: {doc}");
        keys += &format!("\n    {name}: {ty} | None\n{}", docstring(&doc, 1));
    }
    let repeatable = quoted(api.options.functions.iter().filter(is_repeatable).map(|option| option.name.as_str()));
    let class = format!("class Options(TypedDict, total=False):\n{}{keys}", docstring(&summary, 1));
    let imports = "from collections.abc import Sequence\nfrom typing import TypedDict\n";
    module(
        "The compiler's options.",
        imports,
        &format!("__all__ = [\"Options\"]\n\nREPEATABLE = {repeatable}\n\n\n{class}"),
    )
}

/// A dataclass for each struct. An enum with data is a base class, with one for each variant.
pub fn records(doc: &str, classes: &[Class]) -> String {
    let imports = "import builtins\nfrom dataclasses import dataclass\nfrom enum import Enum\nfrom typing import Any\n";
    let mut text = String::new();
    for class in classes {
        let scope = Scope::new(class, classes, "");
        let name = &class.name;
        if class.is_plain_enum() {
            text += &plain_enum(class);
        } else if class.variants.is_empty() {
            text += &scope.dataclass(name, &class.doc, "", &class.fields);
        } else {
            let cases =
                class.variants.iter().map(|variant| format!("{:?}: {name}{}._of, ", variant.name, variant.name));
            let cases: String = cases.collect();
            text += &format!(
                "\n\nclass {name}:\n{}\n    @staticmethod\n    def _of(data: Any) -> {name}:
        cases: dict[str, Any] = {{{cases}}}\n        return cases[data[0]](data[1:])\n",
                docstring(&class.doc, 1)
            );
            for variant in &class.variants {
                text += &scope.dataclass(&format!("{name}{}", variant.name), &variant.doc, name, &variant.fields);
            }
        }
    }
    module(doc, imports, &text)
}

fn plain_enum(class: &Class) -> String {
    let mut text = format!("\n\nclass {}(Enum):\n{}\n", class.name, docstring(&class.doc, 1));
    for variant in &class.variants {
        text += &format!("    {} = {:?}\n{}", names::member(&variant.name), variant.name, docstring(&variant.doc, 1));
    }
    text
}

fn docstring(doc: &str, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let text = names::prose(doc).replace('\\', "\\\\").replace("\"\"\"", "\\\"\\\"\\\"");
    let end = if text.contains('\n') || text.ends_with('"') { "\n" } else { "" };
    let lines = format!("\"\"\"{text}{end}\"\"\"");
    lines.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") }).collect()
}

fn arguments(function: &Function) -> String {
    function.params.iter().map(|param| format!(", {}", names::identifier(&param.name))).collect()
}

/// How types are spelled in the body of one class.
struct Scope<'a> {
    class: &'a Class,
    classes: &'a [Class],
    /// What comes before a name from `_values.py`.
    values: &'a str,
}

impl<'a> Scope<'a> {
    fn new(class: &'a Class, classes: &'a [Class], values: &'a str) -> Scope<'a> {
        Scope { class, classes, values }
    }

    /// A member such as `Type.int` hides the builtin of its name.
    fn builtin(&self, name: &str) -> String {
        let functions = self.class.functions.iter().map(|function| &function.name);
        let is_hidden = functions.chain(self.class.all_fields().map(|field| &field.name)).any(|member| member == name);
        if is_hidden { format!("builtins.{name}") } else { name.to_owned() }
    }

    fn annotation(&self, shape: &Shape, is_param: bool) -> String {
        let of = |shape| self.annotation(shape, is_param);
        match shape {
            Shape::Unit => "None".to_owned(),
            Shape::Primitive(name) if name == "bool" => self.builtin("bool"),
            Shape::Primitive(name) => self.builtin(if name.starts_with('f') { "float" } else { "int" }),
            Shape::Text => self.builtin("str"),
            Shape::Operand => format!("{}Operand", self.values),
            Shape::Argument => format!("{}Argument", self.values),
            Shape::Class(name) if name == "Builder" => "Self".to_owned(),
            Shape::Class(name) if EXTENDED.contains(&name.as_str()) => format!("{}{name}", self.values),
            Shape::Class(name) => name.clone(),
            Shape::List(element) | Shape::Array(element, _) if is_param => format!("Sequence[{}]", of(element)),
            Shape::List(element) | Shape::Array(element, _) => format!("tuple[{}, ...]", of(element)),
            Shape::Tuple(members) => format!("tuple[{}]", members.iter().map(of).collect::<Vec<_>>().join(", ")),
            Shape::Option(inner) => format!("{} | None", of(inner)),
        }
    }

    /// Makes Python's objects of the native `data`. A handle also takes `, builder`.
    fn wrapped(&self, shape: &Shape, data: &str, builder: &str) -> String {
        match shape {
            _ if shape.classes().is_empty() => data.to_owned(),
            Shape::Class(name) if name == "Builder" => format!("{data} or self"),
            Shape::Class(name) if self.classes.iter().any(|it| shape.is(it) && it.is_plain_enum()) => {
                format!("{name}({data})")
            }
            Shape::List(element) | Shape::Array(element, _) => {
                format!("tuple({} for item in {data})", self.wrapped(element, "item", builder))
            }
            Shape::Option(inner) => {
                format!("(lambda some: None if some is None else {})({data})", self.wrapped(inner, "some", builder))
            }
            Shape::Tuple(members) => {
                let member = |(index, shape)| self.wrapped(shape, &format!("parts[{index}]"), builder) + ", ";
                format!("(lambda parts: ({}))({data})", members.iter().enumerate().map(member).collect::<String>())
            }
            _ => format!("{}._of({data}{builder})", self.annotation(shape, false)),
        }
    }

    fn params(&self, function: &Function) -> String {
        let param = |it: &Field| format!(", {}: {}", names::identifier(&it.name), self.annotation(&it.shape, true));
        // The fields of a tuple have no names to pass them by.
        let is_tuple = function.params.first().is_some_and(|first| first.name == "0");
        function.params.iter().map(param).chain(is_tuple.then(|| ", /".to_owned())).collect()
    }

    fn function(&self, function: &Function, decorator: &str, call: &str) -> String {
        let is_method = function.kind == FunctionKind::Method;
        let params = self.params(function);
        let params = if is_method { format!("self{params}") } else { params.replacen(", ", "", 1) };
        let builder = if is_method { ", self._builder" } else { ", None" };
        let statement = match &function.result {
            Shape::Unit => call.to_owned(),
            result => format!("return {}", self.wrapped(result, call, builder)),
        };
        let decorator = if decorator.is_empty() { String::new() } else { format!("    @{decorator}\n") };
        let name = names::function(function);
        let result = self.annotation(&function.result, false);
        let doc = docstring(&function.doc, 2);
        format!("\n{decorator}    def {name}({params}) -> {result}:\n{doc}        {statement}\n")
    }

    fn dataclass(&self, name: &str, doc: &str, base: &str, fields: &[Field]) -> String {
        let mut text = format!("\n\n@dataclass(frozen=True)\nclass {name}({base}):\n{}\n", docstring(doc, 1));
        let mut values = String::new();
        for (index, field) in fields.iter().enumerate() {
            let ty = self.annotation(&field.shape, false);
            text += &format!("    {}: {ty}\n{}", names::identifier(&field.name), docstring(&field.doc, 1));
            values += &(self.wrapped(&field.shape, &format!("data[{index}]"), "") + ", ");
        }
        text + &format!("\n    @staticmethod\n    def _of(data: Any) -> {name}:\n        return {name}({values})\n")
    }
}
