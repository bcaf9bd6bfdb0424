//! Brings a function to the form that tracing needs, and sees which steps it can do without.

use super::bits::add_offset;
use crate::base::Inst;
use crate::ir::transform::addresses::{AddressExpander, References};
use crate::ir::transform::order_blocks;
use crate::ir::{Body, Cursor, Operand, Registry, Space, Type};
use crate::passes::vulkan::memory::derivation::{encoded_operands, is_comparison, is_decoded, memory_semantics};
use crate::tables::op;

/// What a function does with pointers.
#[derive(Default)]
pub struct Survey {
    /// It keeps pointers in data, or compares them.
    pub needs_bits: bool,
    pub has_device_addresses: bool,
    /// The operands of its phis and selects of pointers and handles.
    pub merged: usize,
    pub variables: usize,
    /// What [`with_references`] gave when the body had made `inst_count` instructions.
    pub insts: Vec<Inst>,
    pub inst_count: usize,
}

/// The instructions that take or give anything but numbers, in order. No other has to do with pointers or handles.
pub fn with_references(body: &Body, registry: &Registry) -> Vec<Inst> {
    let is_number = |ty: Type| ty.is_numeric() || ty.is_void();
    let takes_number = |&operand: &Operand| !operand.is_value() || is_number(body.type_of(registry, operand));
    let mut insts = Vec::with_capacity(body.inst_count() / 4);
    body.all_insts().for_each(|inst| {
        let data = &body[inst];
        if !is_number(data.ty) || !body.operands_of(data).iter().all(takes_number) {
            insts.push(inst);
        }
    });
    insts
}

#[derive(Default)]
pub struct Surveyor {
    expander: AddressExpander,
    references: References,
}

impl Surveyor {
    pub fn run(&mut self, body: &mut Body, registry: &Registry, result: Type) -> Survey {
        order_blocks(body);
        self.expander.run(body, registry);
        let mut holds = |ty: Type| self.references.inside(registry, ty);
        let needs_bits = holds(result) || body.params.iter().any(|&param| holds(body[param].ty));
        let mut survey = Survey { needs_bits, ..Survey::default() };
        let mut variables = Vec::new();
        let mut from_null = Vec::new();
        let mut casts = Vec::new();
        let insts = with_references(body, registry);
        for &inst in &insts {
            let opcode = body[inst].op;
            let ty = body[inst].ty;
            let taken = if is_comparison(opcode) { body.operands(inst) } else { encoded_operands(body, inst) };
            survey.needs_bits |= taken.iter().any(|&it| it.is_value() && holds(body.type_of(registry, it)));
            if !holds(ty) {
                continue;
            }
            survey.needs_bits |= ty.is_aggregate() || is_decoded(body, registry, inst);
            survey.has_device_addresses |= ty.space() == Some(Space::PhysicalStorageBuffer);
            match (opcode, body.operands(inst)) {
                (op::G_ALLOCA, _) => variables.push(inst),
                (op::G_PHI | op::G_SELECT, operands) => survey.merged += operands.len(),
                (op::G_GEP, &[Operand::Const(base), ..]) if registry.is_null(base) => from_null.push(inst),
                (op::OpGenericCastToPtrExplicit, _) => casts.push(inst),
                _ => {}
            }
        }
        survey.needs_bits |= survey.has_device_addresses || !from_null.is_empty();
        survey.variables = variables.len();
        let has_changed = hoist(body, &variables) || !from_null.is_empty() || !casts.is_empty();
        from_null.into_iter().for_each(|gep| make_from_integer(body, registry, gep));
        survey.merged += casts.len();
        casts.into_iter().for_each(|cast| test_space(body, registry, cast));
        survey.insts = if has_changed { with_references(body, registry) } else { insts };
        survey.inst_count = body.inst_count();
        survey
    }
}

/// An access may name any variable that its pointer can be in, even one that is made further on. Says whether any
/// has moved.
fn hoist(body: &mut Body, variables: &[Inst]) -> bool {
    let Some(entry) = body.entry() else { return false };
    let leading = body.insts(entry).take_while(|&inst| body[inst].op == op::G_ALLOCA).count();
    let first = body.insts(entry).nth(leading);
    for &variable in &variables[leading..] {
        body.remove(variable);
        body.insert(variable, entry, first);
    }
    leading < variables.len()
}

/// An offset from null is a number, which may be an address of its own.
fn make_from_integer(body: &mut Body, registry: &Registry, gep: Inst) {
    let zero = registry.null(registry.size_type()).into();
    let number = add_offset(&mut Cursor::before(body, registry, gep), gep, zero);
    body.mutate(gep, op::G_INTTOPTR, &[number]);
}

/// `to_global` and its kin give null for a pointer that is in another space.
fn test_space(body: &mut Body, registry: &Registry, cast: Inst) {
    let ty = body[cast].ty;
    let pointer = body.operand(cast, 0);
    let mut cursor = Cursor::before(body, registry, cast);
    let semantics = cursor.build(op::OpGenericPtrMemSemantics, Type::I32, &[pointer]);
    let is_there = cursor.op_imm(op::G_ICMP_EQ, semantics, ty.space().map_or(0, memory_semantics).into());
    let there = cursor.build(op::G_ADDRSPACE_CAST, ty, &[pointer]);
    body.mutate(cast, op::G_SELECT, &[is_there, there, registry.null(ty).into()]);
}
