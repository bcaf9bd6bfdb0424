//! Lets the host say that a buffer is null, where the kernel can tell.
//!
//! ```text
//! %c = G_ICMP_EQ @bias, null    =>    %p = G_SELECT spec(is_null), null, @bias
//!                                     %c = G_ICMP_EQ %p, null
//! ```

use hashbrown::HashMap;

use super::sources::{argument_of, globals_behind, without_casts};
use crate::base::Result;
use crate::ir::{Cursor, Implicit, Module, Operand, Settings, Space, Walk};
use crate::tables::op::{G_CALL, G_CONSTRUCT, G_ICMP_EQ, G_ICMP_NE, G_INSERT, G_PTRTOINT, G_SELECT, G_STORE};

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let Module { registry, functions, bodies, host, .. } = module;
    for (func, body) in bodies.iter_mut() {
        let Some(entry) = functions[func].entry.as_ref().filter(|entry| !entry.arguments.is_empty()) else { continue };
        let is_pointer = |operand: &Operand| operand.is_value() && body.type_of(registry, *operand).is_pointer();
        let is_null = |operand| without_casts(body, operand).as_const().is_some_and(|it| registry.is_null(it));
        let mut compared = Vec::new();
        let mut escaping = Vec::new();
        let shows =
            |opcode| matches!(opcode, G_ICMP_EQ | G_ICMP_NE | G_STORE | G_PTRTOINT | G_CALL | G_INSERT | G_CONSTRUCT);
        for inst in body.find_where(shows) {
            match (body[inst].op, body.operands(inst)) {
                (G_ICMP_EQ | G_ICMP_NE, &[a, b]) if is_pointer(&a) && (is_null(a) || is_null(b)) => {
                    compared.extend([a, b])
                }
                (G_STORE, [_, values @ ..]) | (G_PTRTOINT | G_CALL | G_INSERT | G_CONSTRUCT, values) => {
                    escaping.extend(values.iter().copied().filter(is_pointer));
                }
                _ => {}
            }
        }
        let mut tested = globals_behind(body, registry, compared, true);
        tested.extend(globals_behind(body, registry, escaping, false).iter());
        let buffers = tested.iter().filter(|&global| registry.globals[global].space == Space::StorageBuffer);
        let arguments: Vec<_> =
            buffers.filter_map(|global| Some((global, argument_of(entry, registry, global)?))).collect();
        let Some(first) = body.all_insts().next().filter(|_| !arguments.is_empty()) else { continue };

        let mut walk = Walk::new(body);
        let mut cursor = Cursor::before(body, registry, first);
        let mut nullable = HashMap::new();
        for (global, argument) in arguments {
            let address = registry.address_of(global).into();
            let ty = cursor.type_of(address);
            let is_null = cursor.op_imm(G_ICMP_NE, host.constant(registry, Implicit::IsNull { argument }), 0);
            nullable.insert(address, cursor.build(G_SELECT, ty, &[is_null, registry.null(ty).into(), address]));
        }
        while let Some(inst) = walk.next(body) {
            body.operands_mut(inst).iter_mut().for_each(|operand| *operand = *nullable.get(operand).unwrap_or(operand));
        }
    }
    Ok(())
}
