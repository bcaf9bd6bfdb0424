//! Pointer types, and the types that the indices of an address computation lead to.

use crate::ir::transform::addresses::path_to;
use crate::ir::{Operand, Operands, Registry, Space, Type};

/// The type that `path` leads to inside `ty`. Struct indices become the `i32` constants that SPIR-V wants.
pub fn follow(registry: &Registry, mut ty: Type, path: &mut [Operand]) -> Type {
    for index in path {
        let position = registry.as_bits(*index).unwrap_or(0);
        if registry.struct_type(ty).is_some() {
            *index = registry.u32(position as u32).into();
        }
        ty = registry.member(ty, position).unwrap_or(ty);
    }
    ty
}

/// The indices that take a pointer to `ty` by `offset` bytes to a `wanted`, if one lies exactly there.
///
/// LLVM rewrites constant indices as byte offsets, and each would cost two casts.
pub fn indices_of(registry: &Registry, ty: Type, offset: i64, wanted: Type) -> Option<Operands> {
    let size = i64::try_from(registry.size_of(ty)).ok()?;
    let first = registry.int(registry.size_type(), offset.checked_div_euclid(size)?).into();
    let path = path_to(registry, ty, offset.rem_euclid(size) as u64, |ty| ty == wanted)?;
    let indices = path.into_iter().map(|(within, index)| within.is_aggregate().then(|| registry.u32(index).into()));
    [Some(first)].into_iter().chain(indices).collect()
}

/// `pointer` with this pointee, unless it has one already or is no pointer.
pub fn pointing(registry: &Registry, pointer: Type, pointee: Option<Type>) -> Type {
    match (pointer.space(), pointee) {
        (Some(space), Some(pointee)) if pointer == Type::pointer(space) => registry.pointer_to(pointee, space),
        _ => pointer,
    }
}

pub fn space_of(pointer: Type) -> Space {
    pointer.space().unwrap_or(Space::Function)
}
