//! Writes the native half: a call for each function, and the conversions of each class.

use crate::model::{Api, Class, Field, Function, FunctionKind, Shape};
use crate::names;

pub fn generate(api: &Api) -> String {
    let methods = arms(&api.builder.functions, |method| {
        let call = format!("builder.r#{}({})", method.name, arguments(&method.params, 0));
        let body = if method.result.is(&api.builder) { format!("{{ {call}; Data::None }}") } else { converted(&call) };
        (names::function(method), body)
    });
    let options = arms(&api.options.functions, |option| {
        (names::function(option), format!("options.r#{}({})", option.name, arguments(&option.params, 0)))
    });
    let functions: String = api.types.iter().filter(|class| !class.is_plain_enum()).map(functions).collect();
    let types: String = api.types.iter().map(builder_type).collect();
    let reflection: String = api.reflection.iter().map(|class| record("spvisel::reflect", class)).collect();
    let prototypes: String = api.prototypes.iter().map(|class| record("spvisel::prototypes", class)).collect();
    let unknown = "_ => return Err(arguments.unknown()),";
    format!(
        "pub fn method(builder: &mut Builder, arguments: &Arguments) -> PyResult<Data> {{
Ok(match arguments.callee {{\n{methods}{unknown} }})\n}}
pub fn option(options: Options, arguments: &Arguments) -> PyResult<Options> {{
Ok(match arguments.callee {{\n{options}{unknown} }})\n}}
pub fn function(arguments: &Arguments) -> PyResult<Data> {{
Ok(match arguments.callee {{\n{functions}{unknown} }})\n}}
{types}{reflection}{prototypes}"
    )
}

/// `arm` gives the callee and the expression.
fn arms(functions: &[Function], arm: impl Fn(&Function) -> (String, String)) -> String {
    functions.iter().map(arm).map(|(callee, body)| format!("{callee:?} => {body},\n")).collect()
}

fn converted(expression: &str) -> String {
    format!("{expression}.to_data()")
}

fn functions(class: &Class) -> String {
    let name = &class.name;
    let receiver = |index| format!("arguments.get::<{name}>({index}, \"self\")?");
    let mut text = arms(&class.functions, |function| {
        let path = format!("{name}::r#{}", function.name);
        let call = match function.kind {
            FunctionKind::Method => format!("{}.r#{}({})", receiver(0), function.name, arguments(&function.params, 1)),
            FunctionKind::Static => format!("{path}({})", arguments(&function.params, 0)),
            FunctionKind::Constant => path,
            FunctionKind::Variant => {
                let field =
                    |(index, field): (usize, &Field)| format!("{}: {}, ", member(field), argument(index, field));
                format!("({path} {{ {} }})", function.params.iter().enumerate().map(field).collect::<String>())
            }
        };
        (format!("{name}.{}", names::function(function)), converted(&call))
    });
    if class.derives("PartialEq") && class.derives("Hash") {
        text += &format!("\"{name}.__eq__\" => Data::Bool({} == {}),\n", receiver(0), receiver(1));
        text += &format!("\"{name}.__hash__\" => hash(&{}),\n", receiver(0));
    }
    text
}

fn member(field: &Field) -> String {
    if field.name.parse::<usize>().is_ok() { field.name.clone() } else { format!("r#{}", field.name) }
}

fn arguments(params: &[Field], first: usize) -> String {
    (first..).zip(params).map(|(index, param)| argument(index, param) + ", ").collect()
}

fn argument(index: usize, param: &Field) -> String {
    let owned = format!("arguments.get::<{}>({index}, {:?})?", owned(&param.shape), names::identifier(&param.name));
    match &param.shape {
        Shape::List(_) => format!("&{owned}"),
        Shape::Option(inner) if matches!(**inner, Shape::List(_)) => format!("{owned}.as_deref()"),
        _ => owned,
    }
}

/// The type that holds an argument during the call.
fn owned(shape: &Shape) -> String {
    match shape {
        Shape::Unit => "()".to_owned(),
        Shape::Primitive(name) | Shape::Class(name) => name.clone(),
        Shape::Text => "&str".to_owned(),
        Shape::Operand => "Operand".to_owned(),
        Shape::Argument => "Argument".to_owned(),
        Shape::List(element) => format!("Vec<{}>", owned(element)),
        Shape::Array(element, length) => format!("[{}; {length}]", owned(element)),
        Shape::Tuple(members) => format!("({})", members.iter().map(|it| owned(it) + ", ").collect::<String>()),
        Shape::Option(inner) => format!("Option<{}>", owned(inner)),
    }
}

fn builder_type(class: &Class) -> String {
    let variants: Vec<_> = class.variants.iter().map(|variant| variant.name.as_str()).collect();
    match class.is_plain_enum() {
        true => format!("plain_enum!({}: {});\n", class.name, variants.join(" ")),
        false => format!("handle!({});\n", class.name),
    }
}

/// A struct becomes the list of its fields. A variant becomes its name, and in front of its fields if any has those.
fn record(module: &str, class: &Class) -> String {
    let path = format!("{module}::{}", class.name);
    let arm = |pattern: &str, tag: Option<&str>, fields: &[Field]| {
        let bound: String = fields.iter().map(|it| format!("{}: _{}, ", member(it), it.name)).collect();
        let tag = tag.map(|tag| converted(&format!("{tag:?}")));
        let items: Vec<_> =
            tag.into_iter().chain(fields.iter().map(|it| converted(&format!("_{}", it.name)))).collect();
        let data =
            if class.is_plain_enum() { items.concat() } else { format!("Data::List(vec![{}])", items.join(", ")) };
        format!("{pattern} {{ {bound}.. }} => {data},\n")
    };
    let arms: String = match &class.variants[..] {
        [] => arm(&path, None, &class.fields),
        variants => {
            variants.iter().map(|it| arm(&format!("{path}::{}", it.name), Some(&it.name), &it.fields)).collect()
        }
    };
    format!("impl ToData for {path} {{ fn to_data(&self) -> Data {{ match self {{\n{arms}_ => Data::None }} }} }}\n")
}
