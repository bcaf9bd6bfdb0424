//! LLVM's own types, checked against its rules and our limits.

use super::{Site, intern};
use crate::base::{Loc, Result};
use crate::ir::{Kind, Registry, Space, StructType, Type, TypeData};

/// By the numbers that LLVM's SPIR-V targets give them.
pub const SPACES: [Space; 14] = [
    Space::Function,
    Space::CrossWorkgroup,
    Space::UniformConstant,
    Space::Workgroup,
    Space::Generic,
    Space::DeviceOnlyINTEL,
    Space::HostOnlyINTEL,
    Space::Input,
    Space::Output,
    Space::CodeSectionINTEL,
    Space::Private,
    Space::StorageBuffer,
    Space::Uniform,
    Space::PushConstant,
];

#[inline]
pub fn integer(bits: u64, at: usize) -> Result<Type> {
    Type::checked_int(bits).map_err(|error| error.or_at(Loc::at(at)))
}

#[inline]
pub fn vector(element: Type, lanes: u64, at: usize) -> Result<Type> {
    element.checked_vector(lanes).map_err(|error| error.or_at(Loc::at(at)))
}

pub fn array(registry: &Registry, element: Type, length: u64, at: usize) -> Result<Type> {
    Site { registry, at }.require_sized(element)?;
    within_limits(registry, registry.array(element, length), at)
}

/// A literal struct has an empty name.
pub fn structure(registry: &Registry, name: &[u8], members: Vec<Type>, packed: bool, at: usize) -> Result<Type> {
    members.iter().try_for_each(|&member| Site { registry, at }.require_sized(member))?;
    let name = (!name.is_empty()).then(|| intern(registry, name));
    let fields = StructType { name, members: members.into(), packed, ..StructType::default() };
    within_limits(registry, registry.intern_type(TypeData::Struct(fields)), at)
}

pub fn opaque(registry: &Registry, name: &[u8]) -> Type {
    registry.intern_type(TypeData::Opaque(intern(registry, name)))
}

pub fn function(registry: &Registry, result: Type, params: &[Type], at: usize) -> Result<Type> {
    within_limits(registry, registry.intern_type(TypeData::Function { result, params: params.into() }), at)
}

pub(super) fn within_limits(registry: &Registry, ty: Type, at: usize) -> Result<Type> {
    registry.within_limits(ty).map_err(|error| error.or_at(Loc::at(at)))
}

/// Whether there can be values of `ty` in memory.
pub fn is_sized(ty: Type) -> bool {
    !matches!(ty.kind(), Kind::Void | Kind::Token | Kind::Function | Kind::Opaque)
}

impl Site<'_> {
    #[inline]
    pub fn require_sized(self, ty: Type) -> Result<()> {
        self.require(is_sized(ty), ty, "a type that has a size")
    }
}

/// `ty` much as LLVM prints it, for messages. The members of a struct are left out, which keeps it short.
pub(super) fn spelling(registry: &Registry, ty: Type) -> String {
    match (ty, registry.type_data(ty)) {
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spelling(registry, ty.scalar())),
        (Type::F16, _) => "half".into(),
        (Type::BF16, _) => "bfloat".into(),
        (Type::F32, _) => "float".into(),
        (Type::F64, _) => "double".into(),
        (_, Some(&TypeData::Array { element, length, .. })) => {
            format!("[{} x {}]", length.unwrap_or(0), spelling(registry, element))
        }
        (_, Some(&(TypeData::Struct(StructType { name: Some(name), .. }) | TypeData::Opaque(name)))) => {
            format!("%{}", registry.str(name))
        }
        (_, Some(TypeData::Struct(fields))) => format!("{{ {} members }}", fields.members.len()),
        (_, Some(TypeData::Builtin { op, .. })) => op.name().into(),
        (_, Some(&TypeData::Function { result, .. })) => format!("{} (…)", spelling(registry, result)),
        _ => match SPACES.iter().position(|&space| Some(space) == ty.space()) {
            Some(0) => "ptr".into(),
            Some(number) => format!("ptr addrspace({number})"),
            None => format!("{ty:?}"),
        },
    }
}
