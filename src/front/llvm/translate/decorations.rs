//! Decorations and execution modes that metadata spells by their numbers, checked against SPIR-V's grammar.

use smallvec::SmallVec;

use super::metadata::{Metadata, MetadataNode, MetadataSource, NodeId};
use super::{constants, intern};
use crate::base::Result;
use crate::front::llvm::{malformed, unsupported};
use crate::ir::{Decoration, Operand, Registry, Slots};
use crate::tables::grammar::{Category, OperandKind};

/// The decorations of a `!spirv.Decorations` list.
pub(super) fn list(registry: &Registry, metadata: &dyn MetadataSource, id: NodeId) -> Result<Vec<Decoration>> {
    metadata.children(registry, id)?.iter().map(|node| decoration(registry, node)).collect()
}

pub(super) fn decoration(registry: &Registry, node: &MetadataNode<'_>) -> Result<Decoration> {
    let (kind, operands) = enumerant(registry, OperandKind::Decoration, node, 0)?;
    Ok(Decoration { kind, operands })
}

/// The enumerant of `kind` whose number is at `position` of `node`, with as many operands as it takes.
pub(super) fn enumerant(
    registry: &Registry,
    kind: OperandKind,
    node: &MetadataNode<'_>,
    position: usize,
) -> Result<(u32, SmallVec<[Operand; 2]>)> {
    let number = literal(registry, node.operand(position));
    let number =
        number.ok_or_else(|| malformed(node.at, format!("expected the number of a SPIR-V {}", kind.name())))?;
    let enumerant = kind.enumerant(number).ok_or_else(|| unsupported(node.at, &format!("{} {number}", kind.name())))?;
    let wrong =
        || malformed(node.at, format!("these are not the operands of the {} {}", kind.name(), enumerant.name()));

    let mut slots = Slots::new(enumerant.parameters());
    let mut operands = SmallVec::new();
    for given in node.operands().skip(position + 1) {
        let Some(kind) = slots.take() else { break };
        operands.push(operand(registry, kind, given).ok_or_else(wrong)?);
    }
    slots.missing().map_or(Ok((number, operands)), |_| Err(wrong()))
}

fn literal(registry: &Registry, given: &Metadata<'_>) -> Option<u32> {
    given.number(registry)?.try_into().ok()
}

fn operand(registry: &Registry, kind: OperandKind, given: &Metadata<'_>) -> Option<Operand> {
    match kind.category() {
        _ if kind == OperandKind::LiteralString => Some(intern(registry, given.string()?).into()),
        Category::Id => {
            let constant = given.constant()?;
            Some(match constants::function_at(registry, constant) {
                Some(func) => func.into(),
                // Metadata cannot hold a type, so a poison value stands for it.
                None if registry.is_undef(constant.into()) => registry.const_type(constant).into(),
                None => constant.into(),
            })
        }
        Category::Literal => literal(registry, given).map(Operand::Lit),
        _ => {
            let is_known = |&word: &u32| kind.values_in(word).all(|value| kind.enumerant(value).is_some());
            literal(registry, given).filter(is_known).map(Operand::Lit)
        }
    }
}
