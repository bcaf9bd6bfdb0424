//! Holds each matrix as an array of its columns, in memory and in registers, except where a SPIR-V instruction takes
//! or gives it. The passes that follow then need not know of matrices.
//!
//! ```text
//! %m: matrix = G_LOAD %p                 %a: [2 x <2 x f32>] = G_LOAD %p
//! %y = OpMatrixTimesVector %m, %x   =>   %m: matrix = OpCompositeConstruct (G_EXTRACT %a, 0), (G_EXTRACT %a, 1)
//!                                        %y = OpMatrixTimesVector %m, %x
//! ```
//!
//! `layouts` first sees to those that lie otherwise in memory, and `expand` to the instructions that the device lacks.

mod expand;
pub mod layouts;

use hashbrown::HashMap;

use crate::base::{Inst, Result};
use crate::ir::transform::retype;
use crate::ir::{Body, Cursor, Module, Operand, Operands, Registry, Settings, Type, TypeData, is_matrix_decoration};
use crate::tables::{Opcode, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !module.registry.types().any(|data| data.columns().is_some()) {
        return Ok(());
    }
    // Stored MIR may resume after `matrix-layouts`.
    layouts::run(module, settings)?;
    let kept = module.map_bodies(settings, |(): &mut (), cx, _, body| {
        expand::run(body, cx);
        Ok(Kept::of(body, cx.registry))
    })?;
    retype(module, settings, as_array)?;
    module.for_each_body(settings, |(): &mut (), cx, func, body| {
        kept[func.as_u32() as usize].restore(body, cx.registry);
        Ok(())
    })
}

fn as_array(data: &mut TypeData) {
    if let Some((column, count)) = data.columns() {
        *data = TypeData::Array { element: column, length: Some(count.into()), stride: None };
    } else if let TypeData::Struct(fields) = data {
        fields.retain_decorations(|kind| !is_matrix_decoration(kind));
    }
}

/// Whether `op` works on an array as it does on a matrix.
fn only_moves(op: Opcode) -> bool {
    op.is_generic() && op != op::G_BUILTIN
        || matches!(op, op::OpCompositeConstruct | op::OpCompositeExtract | op::OpCompositeInsert | op::OpCopyObject)
        || matches!(op, op::OpLoad | op::OpStore | op::OpAccessChain | op::OpInBoundsAccessChain | op::OpUndef)
}

/// The results and the operands that must stay matrices, with their types.
#[derive(Default)]
struct Kept {
    results: Vec<(Inst, Type)>,
    operands: Vec<(Inst, usize, Type)>,
}

impl Kept {
    fn of(body: &Body, registry: &Registry) -> Kept {
        let mut kept = Kept::default();
        for inst in body.all_insts().filter(|&inst| !only_moves(body[inst].op)) {
            let values = body.operands(inst).iter().enumerate().filter(|(_, operand)| operand.is_value());
            let types = values.map(|(slot, &value)| (inst, slot, body.type_of(registry, value)));
            kept.operands.extend(types.filter(|&(.., ty)| registry.columns(ty).is_some()));
            kept.results.extend(registry.columns(body[inst].ty).map(|_| (inst, body[inst].ty)));
        }
        kept
    }

    fn restore(&self, body: &mut Body, registry: &Registry) {
        let copies: HashMap<Inst, Inst> =
            self.results.iter().map(|&(inst, ty)| (inst, give_matrix(body, registry, inst, ty))).collect();
        for &(inst, slot, ty) in &self.operands {
            let inst = copies.get(&inst).copied().unwrap_or(inst);
            let array = body.operands(inst)[slot];
            body.operands_mut(inst)[slot] = match array.as_reg().and_then(|array| copies.get(&array)) {
                Some(&matrix) => matrix.into(),
                None => {
                    let mut cursor = Cursor::before(body, registry, inst);
                    let count = registry.member_count(ty) as u32;
                    let columns: Operands = (0..count).map(|column| cursor.extract(array, column)).collect();
                    cursor.insert(op::OpCompositeConstruct, ty, &columns).into()
                }
            };
        }
    }
}

/// Makes a copy of `inst` give the matrix, and `inst` an array of that. Gives the copy.
fn give_matrix(body: &mut Body, registry: &Registry, inst: Inst, ty: Type) -> Inst {
    let operands = body.resolved_operands(inst);
    let opcode = body[inst].op;
    let (column, count) = registry.columns(ty).unwrap_or((ty, 0));
    let mut cursor = Cursor::before(body, registry, inst);
    let matrix = cursor.insert(opcode, ty, &operands);
    let extract = |index| cursor.insert(op::OpCompositeExtract, column, &[matrix.into(), Operand::Lit(index)]).into();
    let columns: Operands = (0..count).map(extract).collect();
    body[matrix].flags = std::mem::take(&mut body[inst].flags);
    body.copy_decorations(inst, matrix);
    body.mutate(inst, op::G_CONSTRUCT, &columns);
    matrix
}
