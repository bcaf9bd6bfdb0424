//! LLVM's constants.

use super::Site;
use super::operation::Operation;
use super::symbols::GlobalValue;
use crate::base::{Const, Func, Global, Result};
use crate::ir::{Body, ConstData, Kind, Operand, Registry, Type, fold};
use crate::verify::{self, Checker};

pub fn address(site: Site<'_>, global: GlobalValue) -> Result<Const> {
    match global {
        GlobalValue::Address(address) => Ok(address),
        GlobalValue::Intrinsic(_) => Err(site.error("an intrinsic has no address; it can only be called")),
    }
}

pub fn undefined(site: Site<'_>, ty: Type) -> Result<Const> {
    site.require(has_values(ty), ty, "a type that has values").map(|()| site.registry.undef(ty))
}

pub fn zero(site: Site<'_>, ty: Type) -> Result<Const> {
    site.require(has_values(ty), ty, "a type that has values").map(|()| site.registry.null(ty))
}

fn has_values(ty: Type) -> bool {
    !matches!(ty.kind(), Kind::Void | Kind::Function | Kind::Opaque)
}

pub fn bytes(site: Site<'_>, bytes: &[u8]) -> Const {
    let registry = site.registry;
    let members: Vec<Const> = bytes.iter().map(|&byte| registry.bits(Type::I8, byte.into())).collect();
    registry.composite(registry.array(Type::I8, bytes.len() as u64), &members)
}

/// A vector, an array or a struct.
pub fn composite(site: Site<'_>, ty: Type, members: &[Const]) -> Result<Const> {
    let registry = site.registry;
    site.require(ty.is_vector() || ty.is_aggregate(), ty, "a vector, an array or a struct")?;
    let count = registry.member_count(ty);
    if count != members.len() as u64 {
        return Err(site.error(format!(
            "{} has {count} members, but this constant has {}",
            site.name(ty),
            members.len()
        )));
    }
    for (index, &member) in (0..).zip(members) {
        site.expect_type(registry.const_type(member), registry.member(ty, index).unwrap_or(Type::VOID))?;
    }
    Ok(registry.composite(ty, members))
}

/// A constant expression, folded if it can be.
pub fn expression(site: Site<'_>, operation: Operation) -> Result<Const> {
    let Operation { op, flags, ty, operands } = operation;
    let check = |checker: &Checker| checker.inst(op, ty, &operands);
    verify::without_function(site.registry, check).map_err(|why| site.ill_typed(why))?;
    let folded = fold(site.registry, &Body::default(), op, ty, &operands, flags).and_then(Operand::as_const);
    Ok(folded.unwrap_or_else(|| site.registry.intern_const(ty, ConstData::Op { op, operands: operands[..].into() })))
}

pub(super) fn function_at(registry: &Registry, address: Const) -> Option<Func> {
    if let ConstData::Function(func) = *registry.without_casts(address) { Some(func) } else { None }
}

pub(super) fn variable_at(registry: &Registry, address: Const) -> Option<Global> {
    if let ConstData::Global(global) = *registry.without_casts(address) { Some(global) } else { None }
}

/// The members of an aggregate that is not all zeros.
pub(super) fn members(registry: &Registry, constant: Const) -> &[Const] {
    if let ConstData::Composite(members) = registry.const_data(constant) { members } else { &[] }
}

pub(super) fn is_number(registry: &Registry, constant: Const) -> bool {
    registry.as_words(constant).is_some()
}
