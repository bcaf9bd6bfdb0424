//! SPIR-V can index a cooperative matrix at run time, or choose between two, only in a variable.
//!
//! ```text
//! %x = G_COOPERATIVE_EXTRACT %m, %i    =>    G_STORE %variable, %m
//!                                            %x = G_LOAD (OpAccessChain %variable, %i)
//! ```

use hashbrown::HashMap;

use crate::base::{Inst, Result};
use crate::ir::{Body, Cursor, Module, Operand, Registry, Settings, Space, Type, TypeData, Walk};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !module.registry.types().any(TypeData::is_cooperative) {
        return Ok(());
    }
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let mut variables = HashMap::new();
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            let since = body.inst_count();
            if let Some(value) = lower(body, cx.registry, inst, &mut variables) {
                body.record_pass(inst, since, "cooperative matrix");
                body.replace(inst, value);
            }
        }
        Ok(())
    })
}

/// `variables` has one for each type, which all instructions share.
fn lower(body: &mut Body, registry: &Registry, inst: Inst, variables: &mut HashMap<Type, Operand>) -> Option<Operand> {
    let data = body[inst];
    let operands = body.resolved_operands(inst);
    let held = match data.op {
        op::G_COOPERATIVE_EXTRACT | op::G_COOPERATIVE_INSERT => body.type_of(registry, operands[0]),
        op::G_SELECT => registry.cooperative_element(data.ty).map(|_| registry.array(data.ty, 2))?,
        _ => return None,
    };
    let pointer = |ty| registry.pointer_to(ty, Space::Function);
    let variable = *variables.entry(held).or_insert_with(|| {
        let alloca = body.create(op::G_ALLOCA, pointer(held), &[held.into(), Operand::Lit(1)], data.loc);
        body.prepend(alloca);
        alloca.into()
    });
    let cursor = &mut Cursor::before(body, registry, inst);
    let at = |cursor: &mut Cursor, ty, index| cursor.build(op::OpAccessChain, pointer(ty), &[variable, index]);
    let (source, index) = match (data.op, &operands[..]) {
        (op::G_COOPERATIVE_INSERT, &[matrix, value, index]) => {
            cursor.store(variable, matrix, 1);
            let element = at(cursor, cursor.type_of(value), index);
            cursor.store(element, value, 1);
            return Some(cursor.load(held, variable, 1));
        }
        (op::G_SELECT, &[condition, if_true, if_false]) => {
            let both = cursor.insert(op::G_CONSTRUCT, held, &[if_false, if_true]);
            (both.into(), cursor.op(op::G_SELECT, &[condition, cursor.u32(1), cursor.u32(0)]))
        }
        _ => (operands[0], operands[1]),
    };
    cursor.store(variable, source, 1);
    let chosen = at(cursor, data.ty, index);
    Some(cursor.load(data.ty, chosen, 1))
}
