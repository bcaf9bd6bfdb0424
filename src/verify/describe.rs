//! Names sets of types and operands for messages.

use crate::ir::text::type_name;
use crate::ir::{Operand, Registry, Type};
use crate::tables::TypeSet;

/// The elements that are better named together, the widest first.
const FAMILIES: [(TypeSet, &str); 5] = [
    (TypeSet::I32.union(TypeSet::F32).union(TypeSet::Struct), "a value"),
    (TypeSet::I16.union(TypeSet::I32).union(TypeSet::I64), "an integer"),
    (TypeSet::F16.union(TypeSet::F32).union(TypeSet::F64), "a float"),
    (TypeSet::FunctionPtr.union(TypeSet::GlobalPtr), "a pointer"),
    (TypeSet::Array.union(TypeSet::Struct), "an aggregate"),
];

const NAMES: [(TypeSet, &str); 9] = [
    (TypeSet::FunctionPtr, "a pointer into Function"),
    (TypeSet::GlobalPtr, "a pointer into CrossWorkgroup"),
    (TypeSet::ConstantPtr, "a pointer into UniformConstant"),
    (TypeSet::LocalPtr, "a pointer into Workgroup"),
    (TypeSet::GenericPtr, "a pointer into Generic"),
    (TypeSet::Image, "an image"),
    (TypeSet::Sampler, "a sampler"),
    (TypeSet::SampledImage, "a sampled image"),
    (TypeSet::OtherHandle, "another handle"),
];

pub fn describe_set(types: TypeSet) -> String {
    let elements = types & TypeSet::ELEMENTS;
    let shapes = types & TypeSet::SHAPES;
    let mut names: Vec<_> =
        FAMILIES.iter().filter(|(set, _)| elements.contains(*set)).map(|it| it.1.to_owned()).collect();
    let is_family = !names.is_empty();
    if elements.contains(FAMILIES[0].0) {
        names.truncate(1);
    } else if !is_family {
        names.extend(elements.iter_names().map(|(name, element)| {
            let known = NAMES.iter().find(|(set, _)| *set == element);
            known.map_or_else(|| format!("`{}`", name.to_lowercase()), |(_, name)| (*name).to_owned())
        }));
    }
    let lengths = || {
        let lengths: Vec<_> = shapes.iter_names().map(|(name, _)| name.strip_prefix('V').unwrap_or("1")).collect();
        lengths.join(" or ")
    };
    let shape = match shapes {
        TypeSet::SHAPES => String::new(),
        TypeSet::Scalar => if is_family { " and no vector" } else { "" }.to_owned(),
        _ if shapes.contains(TypeSet::OddVector) => " vector".to_owned(),
        _ => format!(" with {} lanes", lengths()),
    };
    names.join(" or ") + &shape
}

/// `ty` is the type of a value.
pub fn describe_operand(registry: &Registry, operand: Operand, ty: Type) -> String {
    match operand {
        Operand::Reg(_) | Operand::Const(_) => format!("`{}`", type_name(registry, ty)),
        Operand::Type(ty) => format!("the type `{}`", type_name(registry, ty)),
        Operand::Block(_) => "a block".into(),
        Operand::Lit(_) => "a literal".into(),
        Operand::Func(_) => "a function".into(),
        Operand::Str(_) => "a string".into(),
        Operand::Node(_) => "a node".into(),
    }
}
