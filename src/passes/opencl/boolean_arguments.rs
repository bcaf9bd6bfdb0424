//! OpenCL passes no booleans to a kernel, since they have no size. Such an argument arrives as its bytes in memory.
//!
//! ```text
//! kernel @k(%flag: i1)    =>    kernel @k(%byte: i8) { %flag = G_TRUNC i1 %byte; … }
//! ```

use crate::base::Result;
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Cursor, Module, Operand, Registry, Settings, Space, Type};
use crate::tables::op;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let Module { functions, bodies, registry, .. } = module;
    let mut booleans = TypeSearch::default();
    for (func, kernel) in functions.iter_mut().filter(|(_, function)| function.entry.is_some()) {
        let body = &mut bodies[func];
        let Some(first) = body.entry().and_then(|entry| body.first_inst(entry)) else { continue };
        for (position, param) in kernel.params.iter_mut().enumerate() {
            if !booleans.finds(registry, param.ty, &|ty| ty.is_bool()) {
                continue;
            }
            let stated = body.params[position];
            let ty = param.ty;
            param.ty = as_integers(registry, ty);
            let bytes = body.create(op::G_PARAM, param.ty, &[], body[stated].loc);
            body.params[position] = bytes;
            let value = reinterpret(&mut Cursor::before(body, registry, first), bytes.into(), ty);
            body.replace(stated, value);
        }
        body.commit();
    }
    Ok(())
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
    let variable = cursor.build(op::G_ALLOCA, Type::pointer(Space::Function), &[carrier.into(), Operand::Lit(align)]);
    cursor.store(variable, bytes, align);
    cursor.load(ty, variable, align)
}
