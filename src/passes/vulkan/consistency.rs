//! Sequential consistency, which Vulkan lacks, from what it has: acquire and release.
//!
//! ```text
//! %x = G_ATOMIC_LOAD %p, Device, SequentiallyConsistent    becomes    %x = G_ATOMIC_OR %p, Device, …, 0
//! ```
//!
//! An atomic that both reads and writes sees the write just before it. If all accesses to a location are such, with
//! acquire and release, each happens before the next, and so all agree on one order. So each sequentially consistent load,
//! store and failed exchange becomes a read-modify-write. A sequentially consistent fence orders the atomics around it
//! by the same argument, so in a module that has one, all atomics do.

use crate::base::{Inst, Result};
use crate::ir::{Body, Cursor, Module, Operand, Registry, Settings, Space, Type};
use crate::tables::grammar::spv::MemorySemantics;
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    let is_strong = |body: &Body, fence| may_be_sequential(registry, body.operand(fence, 1));
    let has_fence = module.bodies.values().any(|body| body.find_all(op::G_FENCE).any(|fence| is_strong(body, fence)));
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let may_only_read_or_write =
            |opcode| matches!(opcode, op::G_ATOMIC_LOAD | op::G_ATOMIC_STORE | op::G_ATOMIC_CMPXCHG);
        for inst in body.find_where(may_only_read_or_write).collect::<Vec<_>>() {
            let semantics = if body[inst].op == op::G_ATOMIC_CMPXCHG { 3 } else { 2 };
            let space = body.type_of(cx.registry, body.operand(inst, 0)).space();
            if !matches!(space, Some(Space::Function | Space::Private | Space::UniformConstant))
                && (has_fence || may_be_sequential(cx.registry, body.operand(inst, semantics)))
            {
                let since = body.inst_count();
                read_and_write(&mut Cursor::before(body, cx.registry, inst), inst);
                body.record_pass(inst, since, "sequential consistency");
            }
        }
        Ok(())
    })
}

fn may_be_sequential(registry: &Registry, semantics: Operand) -> bool {
    registry.as_bits(semantics).is_none_or(|bits| bits as u32 & MemorySemantics::SequentiallyConsistent != 0)
}

fn read_and_write(cursor: &mut Cursor, inst: Inst) {
    let mut operands = cursor.body.resolved_operands(inst);
    let ty =
        if cursor.body[inst].op == op::G_ATOMIC_STORE { cursor.type_of(operands[3]) } else { cursor.body[inst].ty };
    let flags = cursor.body[inst].flags;
    let integer = Type::int(cursor.registry.scalar_bits(ty) * ty.lanes());
    let to_integer = if ty.is_pointer() { op::G_PTRTOINT } else { op::G_BITCAST };
    let result = match cursor.body[inst].op {
        op::G_ATOMIC_STORE => {
            operands[3] = cursor.build(to_integer, integer, &[operands[3]]);
            cursor.build_with(op::G_ATOMIC_XCHG, integer, &operands, flags);
            return cursor.body.remove(inst);
        }
        op::G_ATOMIC_LOAD => {
            operands.push(cursor.int(integer, 0));
            cursor.build_with(op::G_ATOMIC_OR, integer, &operands, flags)
        }
        _ => {
            for value in &mut operands[4..] {
                *value = cursor.build(to_integer, integer, &[*value]);
            }
            operands.insert(0, cursor.registry.intern_str("always_exchange").into());
            cursor.build(op::G_ROUTINE, integer, &operands)
        }
    };
    let result = cursor.build(if ty.is_pointer() { op::G_INTTOPTR } else { op::G_BITCAST }, ty, &[result]);
    cursor.body.replace(inst, result);
}
