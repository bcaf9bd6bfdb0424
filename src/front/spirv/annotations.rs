//! Decorations, and what else a module says of itself.

use super::outline::Annotation;
use super::stream::{Id, Instruction, Words};
use super::{Reader, malformed};
use crate::base::Result;
use crate::ir::{Decoration, Operand, Operands, Slots};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Capability, Decoration as Kind};
use crate::tables::op;

/// These say something of one spelling of a module, which the passes do not keep.
const DROPPED: [u32; 9] = [
    Kind::AliasedPointer,
    Kind::RestrictPointer,
    Kind::Uniform,
    Kind::UniformId,
    Kind::NonUniform,
    Kind::GLSLShared,
    Kind::GLSLPacked,
    Kind::CounterBuffer,
    Kind::UserTypeGOOGLE,
];

/// The decorations of one id or member. Those that MIR says in another way are taken out.
#[derive(Default)]
pub struct Decorations(pub Vec<Decoration>);

impl Decorations {
    pub fn has(&self, kind: u32) -> bool {
        self.0.iter().any(|decoration| decoration.kind == kind)
    }

    pub fn take(&mut self, kind: u32) -> Option<Decoration> {
        self.0.extract_if(.., |decoration| decoration.kind == kind).last()
    }

    pub fn take_flag(&mut self, kind: u32) -> bool {
        self.take(kind).is_some()
    }

    pub fn take_word(&mut self, kind: u32) -> Option<u32> {
        self.take(kind)?.operands.first()?.as_lit()
    }
}

impl Reader<'_> {
    pub(super) fn decorations(&self, id: Id) -> Result<Decorations> {
        let own = self.outline.annotations(id).iter().filter(|annotation| annotation.member.is_none());
        own.filter_map(|annotation| self.decoration(annotation)).collect::<Result<_>>().map(Decorations)
    }

    /// Those of each member of the struct `id`, which has `count`.
    pub(super) fn member_decorations(&self, id: Id, count: usize) -> Result<Vec<Decorations>> {
        let mut members = Vec::new();
        members.resize_with(count, Decorations::default);
        for annotation in self.outline.annotations(id) {
            let Some(member) = annotation.member else { continue };
            let missing = || malformed(format!("{id} has no member {member}")).or_at(annotation.loc);
            members.get_mut(member as usize).ok_or_else(missing)?.0.extend(self.decoration(annotation).transpose()?);
        }
        Ok(members)
    }

    /// `None` for one that is dropped.
    fn decoration(&self, annotation: &Annotation) -> Option<Result<Decoration>> {
        let &Annotation { loc, kind, operands, .. } = annotation;
        if DROPPED.contains(&kind) {
            return None;
        }
        let operands = self.operands(operands, Slots::of_enumerant(OperandKind::Decoration, kind));
        Some(operands.map(|operands| self.with_literal(kind, &operands)).map_err(|error| error.or_at(loc)))
    }

    /// Spells a decoration that names a plain constant as its twin that takes a literal.
    fn with_literal(&self, kind: u32, operands: &[Operand]) -> Decoration {
        let word = operands.first().and_then(|&first| u32::try_from(self.module.registry.as_bits(first)?).ok());
        match (kind, word) {
            (Kind::AlignmentId, Some(word)) => Decoration::new(Kind::Alignment, &[word.into()]),
            (Kind::MaxByteOffsetId, Some(word)) => Decoration::new(Kind::MaxByteOffset, &[word.into()]),
            _ => Decoration::new(kind, operands),
        }
    }

    /// The operands of what stands outside functions.
    pub(super) fn operands(&self, words: Words, slots: Slots) -> Result<Operands> {
        let fields = words.fields(slots, &self.module.registry)?;
        fields.into_iter().map(|field| field.operand(|id| self.operand(id))).collect()
    }

    pub(super) fn capability(&mut self, mut instruction: Instruction) -> Result<()> {
        let capability = instruction.words.enumerant(OperandKind::Capability)?;
        // The signatures want this one stated. The printer finds all others by itself.
        if capability == Capability::ImageReadWriteLodAMD && !self.module.capabilities.contains(&capability) {
            self.module.capabilities.push(capability);
        }
        instruction.words.end()
    }

    pub(super) fn source(&mut self, instruction: Instruction) -> Result<()> {
        let mut words = instruction.words;
        if instruction.op == op::OpSource {
            let language = words.word()?;
            let version = words.word()?;
            // A language that is newer than the grammar is no reason to refuse its module.
            let known = OperandKind::SourceLanguage.enumerant(language).map(|_| (language, version));
            self.module.source.language = self.module.source.language.or(known);
            return Ok(());
        }
        let text = self.intern(&words.string()?);
        let source = &mut self.module.source;
        if instruction.op == op::OpSourceExtension { &mut source.extensions } else { &mut source.processes }.push(text);
        Ok(())
    }
}
