//! Gives each entry point its own copy of the private globals that hold handles or pointers and have no initial value,
//! so that promotion sees through them. Members of constant buffers become addresses in the buffer.
//!
//! ```text
//! global @buffer: Private handle          %buffer = G_ALLOCA handle
//! G_STORE @buffer, %handle          =>    G_STORE %buffer, %handle
//! ```

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Const, Error, Global, Inst, Result};
use crate::ir::transform::addresses::References;
use crate::ir::transform::place_for_operand;
use crate::ir::{Body, Cursor, GlobalData, Module, Operand, Registry, Settings, Space, Type, Walk};
use crate::tables::op;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    let mut references = References::default();
    let in_initializers = registry.globals_in_initializers();
    let is_blank = |init: Const| registry.is_undef(init.into()) || registry.is_null(init);
    let is_local = |(global, data): &(Global, &GlobalData)| {
        matches!(data.space, Space::Function | Space::Private)
            && data.init.is_none_or(is_blank)
            && !in_initializers.contains(*global)
            && references.inside(registry, data.ty)
    };
    let mut local = EntitySet::new();
    local.extend(registry.live_globals().filter(is_local).map(|(global, _)| global));
    if local.is_empty() && registry.live_globals().all(|(_, data)| data.member_of.is_none()) {
        return Ok(());
    }
    for body in module.bodies.values_mut() {
        let mut copies = HashMap::new();
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for slot in 0..body.operands(inst).len() {
                let Some(global) = registry.as_global(body.operands(inst)[slot]) else { continue };
                let data = &registry.globals[global];
                let variable = data.member_of.map_or(global, |(holder, _)| holder);
                let mut address = match local.contains(variable) {
                    true => *copies.entry(variable).or_insert_with(|| local_variable(body, registry, variable, inst)),
                    false => registry.address_of(variable).into(),
                };
                if let Some((holder, offset)) = data.member_of {
                    let handle = registry.globals[holder].ty;
                    let member = member_at(registry, handle, offset)
                        .ok_or_else(|| Error::malformed(data.symbol.loc, "this is no member of its buffer"))?;
                    let mut cursor = Cursor::before(body, registry, place_for_operand(body, inst, slot));
                    let operands = [cursor.load(handle, address, 1), cursor.u32(member as u32)];
                    address = cursor.insert(op::G_RESOURCE_POINTER, Type::pointer(data.space), &operands).into();
                }
                body.operands_mut(inst)[slot] = address;
            }
        }
    }
    Ok(())
}

fn member_at(registry: &Registry, handle: Type, offset: u32) -> Option<usize> {
    let contents = registry.buffer_contents(handle)?;
    let end = registry.offsets_of(contents).partition_point(|&start| start <= offset.into());
    (0..end).rfind(|&number| registry.member(contents, number as u64).is_some_and(|ty| !registry.is_padding(ty)))
}

fn local_variable(body: &mut Body, registry: &Registry, global: Global, user: Inst) -> Operand {
    let data = &registry.globals[global];
    let operands = [data.ty.into(), Operand::Lit(1)];
    let variable = body.create(op::G_ALLOCA, Type::pointer(Space::Function), &operands, body[user].loc);
    body[variable].line = body[user].line;
    body.prepend(variable);
    let mut cursor = Cursor::after(body, registry, variable);
    if data.init.is_some_and(|init| registry.is_null(init)) {
        let zero = cursor.int(Type::I8, 0);
        let bytes = cursor.int(registry.size_type(), registry.size_of(data.ty) as i64);
        cursor.insert(op::G_MEMSET, Type::VOID, &[variable.into(), zero, bytes, Operand::Lit(1)]);
    }
    cursor.build(op::G_ADDRSPACE_CAST, Type::pointer(data.space), &[variable.into()])
}
