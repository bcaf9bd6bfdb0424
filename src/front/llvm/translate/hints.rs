//! The metadata that is attached to instructions.

use super::body::{BodyBuilder, Surroundings};
use super::decorations;
use super::metadata::{Metadata, NodeId};
use crate::base::{Inst, Node, Result};
use crate::front::llvm::Settings;
use crate::ir::{Cursor, Decoration, Flags, Operand, Type};
use crate::tables::grammar::Extension;
use crate::tables::grammar::spv::{Decoration as Kind, LoopControl, SelectionControl};
use crate::tables::{Opcode, op};

/// A kind of attachment that has a meaning in SPIR-V.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Location,
    Loop,
    Branch,
    NonTemporal,
    MaxError,
    AliasScope,
    NoAlias,
    Decorations,
    CacheControls,
}

impl Hint {
    /// `None` for a kind that nothing in the output would show, so that its nodes are never read.
    #[inline]
    pub fn named(kind: &[u8], settings: &Settings) -> Option<Hint> {
        let with = |extension, hint| settings.extensions.contains(extension).then_some(hint);
        match kind {
            b"dbg" => Some(Hint::Location),
            b"llvm.loop" => Some(Hint::Loop),
            b"hlsl.controlflow.hint" => Some(Hint::Branch),
            b"nontemporal" => Some(Hint::NonTemporal),
            b"spirv.Decorations" => Some(Hint::Decorations),
            b"fpmath" => Some(Hint::MaxError),
            b"alias.scope" => with(Extension::SPV_INTEL_memory_access_aliasing, Hint::AliasScope),
            b"noalias" => with(Extension::SPV_INTEL_memory_access_aliasing, Hint::NoAlias),
            b"spirv.DecorationCacheControlINTEL" => with(Extension::SPV_INTEL_cache_controls, Hint::CacheControls),
            _ => None,
        }
    }
}

impl BodyBuilder<'_> {
    /// Applies an attachment to `inst`, which is what [`BodyBuilder::current`] gave for its instruction.
    pub fn attach(&mut self, inst: Inst, hint: Hint, id: NodeId) -> Result<()> {
        let around = self.around;
        let op = self.body[inst].op;
        let is_access = matches!(op, op::G_LOAD | op::G_STORE);
        match hint {
            Hint::Location => self.line_of_node(id).map(|line| self.set_line(line))?,
            Hint::Loop if matches!(op, op::G_BR | op::G_BRCOND | op::G_SWITCH) => {
                let control = loop_control(around, id)?;
                self.hint_before(inst, op::G_LOOP_HINT, &control);
            }
            Hint::Branch if matches!(op, op::G_BRCOND | op::G_SWITCH) => {
                let control = match around.node(id)?.operand(1).number(around.registry) {
                    Some(1) => SelectionControl::DontFlatten,
                    Some(2) => SelectionControl::Flatten,
                    _ => 0,
                };
                self.hint_before(inst, op::G_BRANCH_HINT, &[control]);
            }
            Hint::NonTemporal if is_access => self.body[inst].flags |= Flags::NONTEMPORAL,
            Hint::MaxError if self.body[inst].ty.is_float() => self.max_error(inst, id)?,
            Hint::AliasScope | Hint::NoAlias if is_access => {
                let kind = if hint == Hint::NoAlias { Kind::NoAliasINTEL } else { Kind::AliasScopeINTEL };
                if let Some(list) = alias_scope_list(around, id)? {
                    self.body.decorate(inst, Decoration::new(kind, &[list.into()]));
                }
            }
            Hint::Decorations if !self.body[inst].ty.is_void() => {
                for decoration in decorations::list(around.registry, around.metadata, id)? {
                    self.body.decorate(inst, decoration);
                }
            }
            Hint::CacheControls => self.cache_controls(inst, id)?,
            _ => {}
        }
        Ok(())
    }

    /// Inserts a hint whose literals start with a mask, unless that is empty.
    fn hint_before(&mut self, branch: Inst, op: Opcode, literals: &[u32]) {
        if literals[0] != 0 {
            let operands: Vec<Operand> = literals.iter().map(|&literal| Operand::Lit(literal)).collect();
            Cursor::before(&mut self.body, self.site.registry, branch).insert(op, Type::VOID, &operands);
        }
    }

    /// Each control ends with the position of the pointer that it is about.
    fn cache_controls(&mut self, inst: Inst, id: NodeId) -> Result<()> {
        let registry = self.site.registry;
        for mut node in self.around.children(id)? {
            let position = node.fields.pop().and_then(|(_, position)| position.number(registry)).unwrap_or(0);
            let position = if self.body[inst].op == op::G_CALL { position.saturating_add(1) } else { 0 };
            let decoration = decorations::decoration(registry, &node)?;
            let pointer = self.body.operands(inst).get(position as usize).map(|&pointer| self.body.resolve(pointer));
            let is_same_level = |other: &Decoration| {
                other.kind == decoration.kind && other.operands.first() == decoration.operands.first()
            };
            if let Some(Operand::Reg(pointer)) = pointer
                && self.body[pointer].ty.is_pointer()
                && !self.body.decorations(pointer).iter().any(is_same_level)
            {
                self.body.decorate(pointer, decoration);
            }
        }
        Ok(())
    }
}

/// A `LoopControl` mask and its literals.
fn loop_control(around: Surroundings<'_>, id: NodeId) -> Result<Vec<u32>> {
    let mut unrolling = 0;
    let mut partial_count = None;
    let mut dependency = None;
    for property in around.children(id)? {
        let number = property.operand(1).number(around.registry).and_then(|number| u32::try_from(number).ok());
        match (property.operand(0).string().unwrap_or_default(), number) {
            (b"llvm.loop.unroll.disable", _) | (b"llvm.loop.unroll.count", Some(1)) => {
                unrolling = LoopControl::DontUnroll
            }
            _ if unrolling == LoopControl::DontUnroll => {}
            (b"llvm.loop.unroll.enable" | b"llvm.loop.unroll.full", _) => unrolling = LoopControl::Unroll,
            (b"llvm.loop.unroll.count", Some(2..)) => (unrolling, partial_count) = (LoopControl::Unroll, number),
            _ => {}
        }
        match property.operand(0).string().unwrap_or_default() {
            b"llvm.loop.ivdep.enable" => dependency = Some((LoopControl::DependencyInfinite, None)),
            b"llvm.loop.ivdep.safelen" if number.is_some() => {
                dependency = Some((LoopControl::DependencyLength, number))
            }
            _ => {}
        }
    }
    let mut control = vec![unrolling];
    if let Some((bit, length)) = dependency {
        control[0] |= bit;
        control.extend(length);
    }
    if let Some(count) = partial_count.filter(|_| unrolling == LoopControl::Unroll) {
        control[0] |= LoopControl::PartialCount;
        control.push(count);
    }
    Ok(control)
}

/// The list of scopes that `id` names. Each scope's second operand is its domain.
fn alias_scope_list(around: Surroundings<'_>, id: NodeId) -> Result<Option<Node>> {
    let mut scopes = Vec::new();
    for scope in around.node(id)?.operands().filter_map(Metadata::node) {
        if let Some(domain) = around.node(scope)?.operand(1).node() {
            let mut nodes = around.nodes();
            let domain = nodes.standing_for(domain, op::OpAliasDomainDeclINTEL, vec![]);
            scopes.push(nodes.standing_for(scope, op::OpAliasScopeDeclINTEL, vec![domain.into()]).into());
        }
    }
    Ok((!scopes.is_empty()).then(|| around.nodes().shared(op::OpAliasScopeListDeclINTEL, Type::VOID, scopes)))
}
