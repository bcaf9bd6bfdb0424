//! Tests something against its signatures.

use super::table::{Constraint, Constraints, Signature, Source};
use super::{Validator, Verdict};
use crate::ir::{ConstData, Decoration, Kind, Operand, Slots, Space, Type, TypeData};
use crate::tables::grammar::{Category, OperandKind, Version};
use crate::tables::{Opcode, op};

/// An instruction, a declaration, or an enumerant on one.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub validator: &'a Validator<'a>,
    /// For messages: the kind of an enumerant, or nothing, and then the name.
    pub name: (&'static str, &'static str),
    /// The instruction that makes the result.
    pub maker: Opcode,
    pub ty: Type,
    pub operands: &'a [Operand],
    pub decorations: &'a [Decoration],
}

/// What a constraint is about.
#[derive(Clone, Copy)]
pub struct Subject {
    pub role: Role,
    /// Void for what is no value.
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Result,
    /// It may be absent.
    Operand(usize),
    /// A type within another.
    Part,
}

impl Subject {
    fn part(ty: Type) -> Subject {
        Subject { role: Role::Part, ty }
    }
}

/// The constraint that is not met. No message is made until no signature is left.
pub type Unmet = (&'static Constraint, Subject);

impl Case<'_> {
    /// Requires that one of `signatures` fits. Of several that do not, the one that fits furthest explains why.
    pub fn fit(&self, signatures: &'static [Signature]) -> Verdict {
        let mut best: Option<(usize, Unmet)> = None;
        for signature in signatures {
            match self.unmet(signature) {
                None => return self.unlisted_operands(signature),
                Some(failure) if best.is_none_or(|(furthest, _)| failure.0 > furthest) => best = Some(failure),
                Some(_) => {}
            }
        }
        best.map_or(Ok(()), |(_, unmet)| Err(self.explain(unmet)))
    }

    /// With how many constraints were met first.
    fn unmet(&self, signature: &Signature) -> Option<(usize, Unmet)> {
        // A result that is described by its operands is better blamed after them.
        let first_wrong = |constraints: Constraints, subject: &dyn Fn(usize) -> Subject| {
            (0..).zip(constraints).find_map(|(index, it)| Some((index, self.test(it, subject(index)).err()?)))
        };
        let result = first_wrong(signature.result, &|_| self.result());
        if let Some(failure @ (0, (Constraint::Types(_) | Constraint::Declared(_), _))) = result {
            return Some(failure);
        }
        let listed = &signature.operands[..signature.operands.len().min(self.operands.len())];
        let operands = first_wrong(listed, &|index| self.operand(index));
        let progress = |(index, unmet), start: usize| (start + index + usize::from(result.is_none()), unmet);
        operands.map(|it| progress(it, 1)).or(result.map(|it| progress(it, 1 + listed.len())))
    }

    /// An id that the signature says nothing of is a value.
    fn unlisted_operands(&self, signature: &Signature) -> Verdict {
        let is_plain = |operand: &Operand| operand.is_value() || operand.as_lit().is_some();
        let unlisted = self.operands.get(signature.operands.len()..).unwrap_or_default();
        if matches!(signature.operands, [.., Constraint::Rest(_)]) || unlisted.iter().all(is_plain) {
            return Ok(());
        }
        let mut slots = Slots::of_opcode(self.maker);
        for (index, operand) in self.operands.iter().enumerate() {
            match slots.fill(*operand).map(OperandKind::category) {
                // The constraint on a mask covers its parameters.
                Some(Category::BitEnum) if index < signature.operands.len() => break,
                Some(Category::Id)
                    if index >= signature.operands.len() && !is_plain(operand) && self.name.0.is_empty() =>
                {
                    return Err(format!("operand {} of {} must be a value", index + 1, self.name.1));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn result(&self) -> Subject {
        Subject { role: Role::Result, ty: self.ty }
    }

    fn operand(&self, index: usize) -> Subject {
        let ty = self.operands.get(index).map_or(Type::VOID, |&operand| self.validator.type_of(operand));
        Subject { role: Role::Operand(index), ty }
    }

    pub fn given(&self, subject: Subject) -> Option<Operand> {
        if let Role::Operand(index) = subject.role { self.operands.get(index).copied() } else { None }
    }

    pub fn resolve(&self, source: &Source) -> Option<Type> {
        let registry = self.validator.registry;
        let parts = self.validator.parts();
        match *source {
            Source::ResultType => Some(self.ty),
            Source::SizeType => Some(registry.size_type()),
            Source::ReturnedType => Some(self.validator.returned),
            Source::Operand(index) => Some(self.operand(index).ty),
            Source::ElementOf(whole) => self.resolve(whole).map(|ty| parts.element(ty)),
            Source::PointeeOf(pointer) => self.resolve(pointer).map(|ty| registry.pointee(ty)),
            Source::TexelOf(image) => parts.texel(self.resolve(image)?),
            Source::Wider(narrow) => self.resolve(narrow).map(|ty| Type::int(2 * ty.bits()).like(ty)),
            Source::Indexed(whole, first) => {
                self.operands.iter().skip(first).try_fold(self.resolve(whole)?, |ty, &index| {
                    // A literal must be in bounds. An id need only not be negative, and that only in a shader.
                    let is_outside = match index {
                        Operand::Lit(index) => {
                            parts.count(ty).is_some_and(|count| u64::from(index) >= count)
                                || parts.opcode(ty) == Some(op::OpTypeRuntimeArray)
                        }
                        _ => {
                            self.validator.type_of(index).kind() == Kind::Signed
                                && registry.as_signed(index).is_some_and(|index| index < 0)
                        }
                    };
                    parts.member(ty, parts.number(index)).filter(|_| !is_outside)
                })
            }
        }
    }

    fn test_all(&self, constraints: Constraints, subject: Subject) -> Result<(), Unmet> {
        constraints.iter().try_for_each(|constraint| self.test(constraint, subject))
    }

    fn meets(&self, constraints: Constraints, subject: Subject) -> bool {
        self.test_all(constraints, subject).is_ok()
    }

    /// Recurses as deep as the tables nest constraints, whatever the input.
    fn test(&self, constraint: &'static Constraint, subject: Subject) -> Result<(), Unmet> {
        let device = self.validator.device;
        let only_if = |applies: bool, inner| if applies { self.test_all(inner, subject) } else { Ok(()) };
        let is_met = match *constraint {
            _ if self.validator.is_early
                && let Some(is_met) = self.could_meet(constraint, subject.ty) =>
            {
                is_met
            }
            Constraint::Types(types) => subject.ty.is_in(types),
            Constraint::Is(source) => self.resolve(source) == Some(subject.ty),
            Constraint::All(inner) => return self.test_all(inner, subject),
            Constraint::If(condition, inner) => return only_if(self.meets(condition, subject), inner),
            Constraint::Vulkan(inner) => return only_if(device.is_vulkan(), inner),
            Constraint::OpenCL(inner) => return only_if(!device.is_vulkan(), inner),
            Constraint::PlainImages(inner) => return only_if(device.env().data().has_plain_images, inner),
            Constraint::Also(&Source::Operand(index), inner) => return self.test_all(inner, self.operand(index)),
            Constraint::Also(_, inner) => return self.test_all(inner, self.result()),
            Constraint::Rest(inner) => {
                let Role::Operand(first) = subject.role else { return Ok(()) };
                let mut rest = (first..self.operands.len()).zip(inner.iter().cycle());
                return rest.try_for_each(|(index, constraint)| self.test(constraint, self.operand(index)));
            }
            Constraint::With(kind, bit, inner) => return self.test_parameters(kind, bit, inner, subject),
            Constraint::OneOf(inner) => inner.iter().any(|it| self.test(it, subject).is_ok()),
            Constraint::NoneOf(inner) => inner.iter().all(|it| self.test(it, subject).is_err()),
            Constraint::Says(_, inner) => self.meets(inner, subject),
            Constraint::Relation(relation) => self.relation(relation).is_ok(),
            _ => (self.type_meets(constraint, subject.ty))
                .or_else(|| self.number_meets(constraint, subject))
                .unwrap_or_else(|| self.place_meets(constraint, subject)),
        };
        if is_met { Ok(()) } else { Err((constraint, subject)) }
    }

    /// Before the legalizer has run: whether it might leave something that meets `constraint`. `None` for the
    /// constraints that it changes nothing for.
    fn could_meet(&self, constraint: &Constraint, ty: Type) -> Option<bool> {
        match *constraint {
            Constraint::Types(types) => {
                // It changes the widths of floats, and splits vectors where any length will do.
                let widened = if ty.is_float() { Type::F32.like(ty) } else { ty };
                let is_split = ty.is_vector() && widened.vector(16).is_in(types);
                Some(ty.is_in(types) || widened.is_in(types) || is_split)
            }
            Constraint::Is(Source::SizeType) => Some(ty.is_int() && !ty.is_vector()),
            Constraint::PointerTo(_) | Constraint::Into(_) => Some(ty.is_pointer() && !ty.is_vector()),
            // An opaque pointer has no pointee yet.
            Constraint::Is(Source::PointeeOf(pointer))
                if self.resolve(pointer).is_some_and(|it| it.kind() != Kind::TypedPointer) =>
            {
                Some(true)
            }
            Constraint::Is(source) if ty.is_pointer() => Some(self.resolve(source).is_some_and(Type::is_pointer)),
            // An image gets its final type from its variable.
            Constraint::Is(source) if ty.kind() == Kind::Image => {
                Some(self.resolve(source).map(Type::kind) == Some(Kind::Image))
            }
            Constraint::All(_) | Constraint::OneOf(_) | Constraint::Rest(_) | Constraint::Fields(_) => None,
            Constraint::Is(_) | Constraint::LanesOf(_) | Constraint::WidthOf(_) | Constraint::Elements(_) => None,
            Constraint::Declared(_) | Constraint::CountOf(_) => None,
            _ => Some(true),
        }
    }

    fn test_parameters(&self, kind: OperandKind, bit: u32, inner: Constraints, mask: Subject) -> Result<(), Unmet> {
        let (Role::Operand(position), Some(Operand::Lit(word))) = (mask.role, self.given(mask)) else { return Ok(()) };
        if word & bit == 0 {
            return Ok(());
        }
        let earlier = kind.values_in(word & (bit - 1)).filter_map(|value| kind.enumerant(value));
        let first = position + 1 + earlier.map(|enumerant| enumerant.parameters().len()).sum::<usize>();
        (first..).zip(inner).try_for_each(|(index, constraint)| self.test(constraint, self.operand(index)))
    }

    /// `None` for a constraint that is not about a type.
    fn type_meets(&self, constraint: &Constraint, ty: Type) -> Option<bool> {
        let registry = self.validator.registry;
        let parts = self.validator.parts();
        let like = |source, test: &dyn Fn(Type) -> bool| self.resolve(source).is_some_and(test);
        let dimensions = |source, cube| parts.dimensions(self.resolve(source)?, cube);
        let among = |values: &[u32], value: Option<u64>| values.iter().any(|&known| Some(known.into()) == value);
        Some(match *constraint {
            Constraint::LanesOf(source) => like(source, &|other| parts.count(other) == parts.count(ty)),
            Constraint::WidthOf(source) => like(source, &|other| other.bits() == ty.bits()),
            Constraint::SpaceOf(source) => like(source, &|other| other.space() == ty.space()),
            Constraint::BitsOf(source) => like(source, &|other| other.bits() * other.lanes() == ty.bits() * ty.lanes()),
            Constraint::Wide(widths) => widths.contains(&ty.bits()),
            Constraint::Counts(counts) => among(counts, parts.count(ty)),
            Constraint::Into(classes) => ty.space().map(Space::storage_class).is_some_and(|it| classes.contains(&it)),
            Constraint::Declared(ops) => parts.opcode(ty).is_some_and(|op| ops.contains(&op)),
            Constraint::PointerTo(inner) => {
                ty.is_pointer() && !ty.is_vector() && self.meets(inner, Subject::part(registry.pointee(ty)))
            }
            Constraint::Fields(inner) => registry.struct_type(ty).is_some_and(|fields| {
                let fits = |(constraint, &ty)| self.test(constraint, Subject::part(ty)).is_ok();
                fields.members.len() == inner.len() && inner.iter().zip(&fields.members).all(fits)
            }),
            Constraint::Elements(inner) => self.meets(inner, Subject::part(parts.element(ty))),
            Constraint::Texels(inner) => parts.texel(ty).is_some_and(|texel| self.meets(inner, Subject::part(texel))),
            Constraint::Contains(inner) => self.contains(inner, ty),
            Constraint::Block => registry.struct_type(ty).is_some_and(|fields| fields.block),
            Constraint::Spaced => match registry.type_data(ty) {
                Some(TypeData::Struct(fields)) => !fields.offsets.is_empty(),
                data => matches!(data, Some(TypeData::Array { stride: Some(_), .. })),
            },
            Constraint::Field(index, values) => among(values, parts.field(ty, index)),
            // What is specialized later cannot be told apart yet.
            Constraint::FieldOf(source, own, theirs) => {
                like(source, &|other| parts.field(ty, own).zip(parts.field(other, theirs)).is_none_or(|(a, b)| a == b))
            }
            Constraint::Spans(image) => dimensions(image, 3).is_some_and(|(plane, _)| ty.lanes() == plane),
            Constraint::Locates(image, extra) => {
                dimensions(image, 3).is_some_and(|(plane, layer)| ty.lanes() >= plane + layer + extra)
            }
            Constraint::Measures(image) => {
                dimensions(image, 2).is_some_and(|(plane, layer)| ty.lanes() == plane + layer)
            }
            _ => return None,
        })
    }

    /// Recurses as deep as types nest, which is limited.
    pub fn contains(&self, wanted: Constraints, ty: Type) -> bool {
        let memo = &self.validator.memo.contains;
        let key = (wanted.as_ptr().addr(), ty);
        if !ty.is_aggregate() {
            return self.meets(wanted, Subject::part(ty));
        } else if let Some(&known) = memo.borrow().get(&key) {
            return known;
        }
        let found = self.meets(wanted, Subject::part(ty))
            || match self.validator.registry.struct_type(ty) {
                Some(fields) => fields.members.iter().any(|&member| self.contains(wanted, member)),
                None => self.contains(wanted, self.validator.parts().element(ty)),
            };
        memo.borrow_mut().insert(key, found);
        found
    }

    /// `None` for a constraint that is not about a number.
    fn number_meets(&self, constraint: &Constraint, subject: Subject) -> Option<bool> {
        let number = self.given(subject).and_then(|operand| self.validator.parts().number(operand));
        let mask = |bits: &[u32]| bits.iter().fold(0, |mask, &bit| mask | u64::from(bit));
        Some(match *constraint {
            Constraint::Known => number.is_some(),
            Constraint::Among(values) => number.is_none_or(|it| values.iter().any(|&value| it == u64::from(value))),
            Constraint::Between(least, most) => number.is_none_or(|it| (least..=most).contains(&it)),
            Constraint::CountOf(source) => number == self.resolve(source).map(|ty| ty.lanes().into()),
            Constraint::PowerOfTwo => number.is_none_or(u64::is_power_of_two),
            Constraint::HasAny(bits) => number.is_none_or(|it| it & mask(bits) != 0),
            Constraint::HasNone(bits) => number.is_none_or(|it| it & mask(bits) == 0),
            Constraint::HasOnly(bits) => number.is_none_or(|it| it & !mask(bits) == 0),
            Constraint::HasOneAtMost(bits) => number.is_none_or(|it| (it & mask(bits)).count_ones() <= 1),
            _ => return None,
        })
    }

    /// What kind of operand it is, where it comes from, and what surrounds it.
    fn place_meets(&self, constraint: &Constraint, subject: Subject) -> bool {
        let Validator { module, entries, device, .. } = *self.validator;
        match (constraint, self.given(subject)) {
            (Constraint::Label, Some(Operand::Block(_)))
            | (Constraint::Literal, Some(Operand::Lit(_)))
            | (Constraint::Callee, Some(Operand::Func(_)))
            | (Constraint::Text, Some(Operand::Str(_)))
            | (Constraint::NodeOperand, Some(Operand::Node(_))) => true,
            (&Constraint::AType(inner), Some(Operand::Type(ty))) => self.meets(inner, Subject::part(ty)),
            (Constraint::Constant, Some(Operand::Const(_))) => {
                !matches!(self.maker_of(subject), Some(op::OpUndef | op::OpVariable))
            }
            (Constraint::MadeBy(ops), _) => self.maker_of(subject).is_some_and(|op| ops.contains(&op)),
            (Constraint::Decorated(kinds), _) => self.decorations.iter().any(|it| kinds.contains(&it.kind)),
            (Constraint::Reached, _) => !entries.is_empty(),
            (Constraint::Stages(models), _) => entries.iter().all(|entry| models.contains(&entry.model)),
            (&Constraint::Modes(least, most, modes), _) => entries.iter().all(|entry| {
                let has = |&&mode: &&u32| entry.modes.iter().any(|stated| stated.mode == mode);
                (least..=most).contains(&modes.iter().filter(has).count())
            }),
            (Constraint::Stated(capabilities), _) => capabilities.iter().any(|it| module.capabilities.contains(it)),
            (&Constraint::Since(minor), _) => Version::from_minor(minor).is_some_and(|it| device.has_version(it)),
            _ => false,
        }
    }

    fn maker_of(&self, subject: Subject) -> Option<Opcode> {
        if subject.role == Role::Result {
            return Some(self.maker);
        }
        Some(match self.given(subject)? {
            Operand::Reg(inst) if self.validator.body[inst].op == op::G_PARAM => op::OpFunctionParameter,
            Operand::Reg(inst) => self.validator.body[inst].op,
            Operand::Node(node) => self.validator.module.nodes[node].op,
            Operand::Const(constant) => match *self.validator.registry.const_data(constant) {
                ConstData::Global(_) | ConstData::BuiltIn(_) => op::OpVariable,
                ConstData::Null => op::OpConstantNull,
                ConstData::Undef => op::OpUndef,
                ConstData::Op { op, .. } => op,
                _ => op::OpConstant,
            },
            _ => return None,
        })
    }
}
