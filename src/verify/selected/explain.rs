//! Puts a constraint that is not met into words.

use super::signature::{Case, Role, Subject, Unmet};
use super::table::{Constraint, Constraints, Source};
use crate::ir::{Operand, Slots};
use crate::tables::grammar::OperandKind;
use crate::tables::op;
use crate::verify::describe::{describe_operand, describe_set};

/// "a, b or c".
fn either(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}

fn enumerants(kind: OperandKind, values: &[u32]) -> String {
    either(values.iter().filter_map(|&value| kind.enumerant(value)).map(|enumerant| enumerant.name()))
}

impl Case<'_> {
    #[cold]
    pub fn explain(&self, (constraint, subject): Unmet) -> String {
        let owner = match self.name {
            ("", name) => name.to_owned(),
            (kind, name) => format!("the {kind} {name}"),
        };
        match *constraint {
            Constraint::Says(why, _) => return format!("{owner} {why}"),
            Constraint::Relation(relation) => {
                return format!("{owner} {}", self.relation(relation).err().unwrap_or_default());
            }
            Constraint::Is(source @ Source::Indexed(..))
            | Constraint::PointerTo(&[Constraint::Is(source @ Source::Indexed(..))])
                if self.resolve(source).is_none() =>
            {
                return format!("the indices of {owner} name no member");
            }
            Constraint::PointerTo(inner) if self.name.0 == OperandKind::BuiltIn.name() => {
                let found = self.validator.quote(self.validator.registry.pointee(self.ty));
                return format!("{owner} must be {}, not {found}", self.all_wanted(inner, subject));
            }
            Constraint::Into(classes) if self.name.0 == OperandKind::BuiltIn.name() => {
                return format!("{owner} is an {} here", enumerants(OperandKind::StorageClass, classes).to_lowercase());
            }
            Constraint::Stages(_) | Constraint::Modes(..) | Constraint::Stated(_) | Constraint::Since(_) => {
                return format!("{owner} must be {}", self.wanted(constraint, subject));
            }
            _ => {}
        }
        let found = match self.given(subject) {
            Some(operand)
                if let Some(number) = self.validator.parts().number(operand).filter(|_| is_numeric(constraint)) =>
            {
                self.numbers(subject, &[number as u32], false)
            }
            Some(operand) => describe_operand(self.validator.registry, operand, subject.ty),
            None if matches!(constraint, Constraint::MadeBy(_)) => self.maker.to_string(),
            None => self.validator.quote(subject.ty),
        };
        let role = match subject.role {
            Role::Operand(index) => format!("operand {} of", index + 1),
            _ if self.name.0.is_empty() => "the result of".to_owned(),
            _ => "what has".to_owned(),
        };
        format!("{role} {owner} must be {}, not {found}", self.wanted(constraint, subject))
    }

    fn all_wanted(&self, constraints: Constraints, subject: Subject) -> String {
        let parts = constraints.iter().map(|constraint| self.wanted(constraint, subject));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// What completes "must be". Empty for what is only a condition.
    fn wanted(&self, constraint: &Constraint, subject: Subject) -> String {
        let of = |source| self.resolve(source).map_or("its part".to_owned(), |ty| self.validator.quote(ty));
        let all = |inner| self.all_wanted(inner, subject);
        let each =
            |inner: Constraints| either(inner.iter().map(|it| self.wanted(it, subject)).filter(|it| !it.is_empty()));
        match *constraint {
            Constraint::All(inner) | Constraint::Says(_, inner) => all(inner),
            Constraint::Vulkan(inner) if self.validator.device.is_vulkan() => all(inner),
            Constraint::OpenCL(inner) if !self.validator.device.is_vulkan() => all(inner),
            Constraint::OneOf(inner) => each(inner),
            Constraint::NoneOf(inner) => format!("other than {}", each(inner)),
            Constraint::Types(types) => describe_set(types),
            Constraint::Is(source) => of(source),
            Constraint::LanesOf(source) => format!("as long as {}", of(source)),
            Constraint::WidthOf(source) => format!("as wide as {}", of(source)),
            Constraint::SpaceOf(source) => format!("in the storage class of {}", of(source)),
            Constraint::BitsOf(source) => format!("as large as {}", of(source)),
            Constraint::Wide(widths) => format!("{} bits wide", either(widths)),
            Constraint::Counts(counts) => format!("{} long", either(counts)),
            Constraint::Into(classes) => format!("a pointer into {}", enumerants(OperandKind::StorageClass, classes)),
            Constraint::Declared([op::OpTypeArray]) => "an array".into(),
            Constraint::Declared(ops) | Constraint::MadeBy(ops) => format!("an {}", either(ops)),
            Constraint::PointerTo(inner) => format!("a pointer to {}", all(inner)),
            Constraint::Fields(inner) => {
                let members: Vec<_> = inner.iter().map(|it| self.wanted(it, subject)).collect();
                format!("a struct of {}", members.join(" and "))
            }
            Constraint::Elements(inner) => format!("made of {}", all(inner)),
            Constraint::Contains(inner) => format!("what holds {}", all(inner)),
            Constraint::AType(inner) => format!("a type that is {}", all(inner)),
            Constraint::Block => "a block".into(),
            Constraint::Field(index, values) => format!("of a type whose operand {} is {}", index + 1, either(values)),
            Constraint::FieldOf(source, ..) => format!("of a scope and a size that suit {}", of(source)),
            Constraint::Spans(image) => format!("one lane for each dimension of {}", of(image)),
            Constraint::Locates(image, _) => format!("long enough for a position in {}", of(image)),
            Constraint::Measures(image) => format!("as long as the size of {}", of(image)),
            Constraint::Label => "a block".into(),
            Constraint::Literal => "a literal".into(),
            Constraint::Callee => "a function".into(),
            Constraint::Text => "a string".into(),
            Constraint::NodeOperand => "a node".into(),
            Constraint::Constant | Constraint::Known => "a constant".into(),
            Constraint::Among(values) => self.numbers(subject, values, false),
            Constraint::Between(least, most) => {
                let name = |bound| self.numbers(subject, &[bound as u32], false);
                format!("from {} to {}", name(least), name(most))
            }
            Constraint::CountOf(source) => format!("the length of {}", of(source)),
            Constraint::PowerOfTwo => "a power of two".into(),
            Constraint::HasAny(bits) => format!("a mask with {}", self.numbers(subject, bits, true)),
            Constraint::HasNone(bits) => format!("a mask without {}", self.numbers(subject, bits, true)),
            Constraint::HasOnly(bits) => format!("a mask of nothing but {}", self.numbers(subject, bits, true)),
            Constraint::HasOneAtMost(bits) => {
                format!("a mask with at most one of {}", self.numbers(subject, bits, true))
            }
            Constraint::Decorated(kinds) => format!("decorated with {}", enumerants(OperandKind::Decoration, kinds)),
            Constraint::Stages(models) => {
                format!("in an entry point for {}", enumerants(OperandKind::ExecutionModel, models))
            }
            Constraint::Modes(least, _, modes) => {
                let count = if least == 0 { "at most one" } else { "one" };
                format!("used with {count} of the modes {}", enumerants(OperandKind::ExecutionMode, modes))
            }
            Constraint::Stated(capabilities) => {
                format!(
                    "in a module that asks for the capability {}",
                    enumerants(OperandKind::Capability, capabilities)
                )
            }
            Constraint::Since(minor) => format!("in a module for SPIR-V 1.{minor} or later"),
            _ => String::new(),
        }
    }

    /// Names numbers by the enumerants that the subject's place takes, if any.
    fn numbers(&self, subject: Subject, values: &[u32], are_bits: bool) -> String {
        let mut slots = Slots::of_opcode(self.maker);
        let kinds = self.operands.iter().map(|&operand: &Operand| slots.fill(operand));
        let kind = match kinds.zip(0..).find(|&(_, index)| subject.role == Role::Operand(index)) {
            Some((Some(OperandKind::IdScope), _)) => OperandKind::Scope,
            Some((Some(OperandKind::IdMemorySemantics), _)) => OperandKind::MemorySemantics,
            Some((Some(kind), _)) if self.name.0.is_empty() => kind,
            // A generic atomic or barrier has numbers of no other kind.
            _ if self.maker.is_generic() && are_bits => OperandKind::MemorySemantics,
            _ if self.maker.is_generic() => OperandKind::Scope,
            _ => return either(values),
        };
        either(values.iter().map(|&value| kind.enumerant(value).map_or(value.to_string(), |it| it.name().to_owned())))
    }
}

fn is_numeric(constraint: &Constraint) -> bool {
    use Constraint::*;
    matches!(
        constraint,
        Among(_) | Between(..) | CountOf(_) | PowerOfTwo | HasAny(_) | HasNone(_) | HasOnly(_) | HasOneAtMost(_)
    )
}
