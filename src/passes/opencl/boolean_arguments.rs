//! OpenCL passes no booleans to a kernel, since they have no size. Such an argument arrives as its bytes in memory.

use hashbrown::HashSet;

use crate::base::Result;
use crate::ir::{Cursor, Module, Operand, Registry, Settings, Space, Type, TypeData};
use crate::tables::op;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let Module { functions, bodies, registry, .. } = module;
    let mut without_booleans = HashSet::new();
    for (func, kernel) in functions.iter_mut().filter(|(_, function)| function.entry.is_some()) {
        let body = &mut bodies[func];
        let Some(first) = body.entry().and_then(|entry| body.first_inst(entry)) else { continue };
        let mut changed = false;
        for (position, param) in kernel.params.iter_mut().enumerate() {
            if !holds_booleans(registry, param.ty, &mut without_booleans) {
                continue;
            }
            let stated = body.params[position];
            let ty = param.ty;
            param.ty = as_integers(registry, ty);
            let bytes = body.create(op::G_PARAM, param.ty, &[], body[stated].loc);
            body.params[position] = bytes;
            let value = reinterpret(&mut Cursor::before(body, registry, first), bytes.into(), ty);
            body.replace(stated, value);
            changed = true;
        }
        if changed {
            body.commit();
        }
    }
    Ok(())
}

fn holds_booleans(registry: &Registry, ty: Type, known_without: &mut HashSet<Type>) -> bool {
    if !ty.is_aggregate() || known_without.contains(&ty) {
        return ty.is_bool();
    }
    let holds = match registry.type_data(ty) {
        Some(TypeData::Struct(fields)) => fields.members.iter().any(|&it| holds_booleans(registry, it, known_without)),
        _ => registry.member(ty, 0).is_some_and(|element| holds_booleans(registry, element, known_without)),
    };
    if !holds {
        known_without.insert(ty);
    }
    holds
}

/// A type of the size of `ty` that a kernel may take.
fn as_integers(registry: &Registry, ty: Type) -> Type {
    match (registry.size_of(ty), registry.align_of(ty).min(8)) {
        (size @ (1 | 2 | 4 | 8), _) => Type::int(size as u32 * 8),
        (size, unit) => registry.tuple(&[registry.array(Type::int(unit as u32 * 8), size / unit)]),
    }
}

fn reinterpret(cursor: &mut Cursor, bytes: Operand, ty: Type) -> Operand {
    if ty == Type::BOOL {
        return cursor.build(op::G_TRUNC, ty, &[bytes]);
    }
    let registry = cursor.registry;
    let carrier = cursor.type_of(bytes);
    let align = registry.align_of(ty).max(registry.align_of(carrier)) as u32;
    let place = cursor.build(op::G_ALLOCA, Type::pointer(Space::Function), &[carrier.into(), Operand::Lit(align)]);
    cursor.store(place, bytes, align);
    cursor.load(ty, place, align)
}
