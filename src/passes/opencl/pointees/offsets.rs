//! Between the indices of an address computation, byte offsets and types.

use crate::ir::{Operand, Operands, Registry, Type};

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
pub fn indices_of(registry: &Registry, mut ty: Type, offset: i64, wanted: Type) -> Option<Operands> {
    let size = i64::try_from(registry.size_of(ty)).ok()?;
    let mut path = Operands::from_elem(registry.int(registry.size_type(), offset.checked_div_euclid(size)?).into(), 1);
    let mut rest = offset.rem_euclid(size) as u64;
    while rest != 0 || ty != wanted {
        let index = registry.index_at(ty, rest).filter(|_| ty.is_aggregate())?;
        if index >= registry.member_count(ty) {
            return None;
        }
        path.push(registry.u32(i32::try_from(index).ok()? as u32).into());
        rest -= registry.offset_of(ty, index);
        ty = registry.member(ty, index)?;
    }
    Some(path)
}
