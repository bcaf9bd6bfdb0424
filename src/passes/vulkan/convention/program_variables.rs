//! Gives a buffer to each program-scope variable that is written, and to each table that is too large to be a private
//! variable. The host fills it from the reflection.
//!
//! ```text
//! global @count in CrossWorkgroup: i32 = 10    =>    global @count: i32, set 2, binding 2
//!                                                    host variable("count", 4, "0a")
//! ```

use cranelift_entity::EntitySet;

use super::resources::{bind, host_set};
use super::sources::{globals_behind, is_derivation};
use super::spaces::used_globals;
use crate::base::limits::{CONSTANT_MEMBERS, INITIAL_DATA_BYTES};
use crate::base::{Const, Error, Global, Result};
use crate::ir::{
    ConstData, GlobalData, Host, HostVariable, Kind, Linkage, Module, Registry, Settings, Space, Type, to_hexadecimal,
};
use crate::passes::relocations::relocate;
use crate::tables::grammar::spv::Decoration;
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    let is_mutable = |data: &GlobalData| data.space == Space::CrossWorkgroup && !data.constant;
    let is_large = |registry: &Registry, data: &GlobalData| {
        let is_table = data.constant || data.space == Space::UniformConstant;
        let is_unwelcome = settings.table_limit.is_some_and(|limit| registry.size_of(data.ty) > limit);
        is_table && data.init.is_some_and(|init| is_unwelcome || is_too_long(registry, init))
    };
    let is_candidate = |data: &GlobalData| {
        matches!(data.space, Space::CrossWorkgroup | Space::UniformConstant | Space::Function | Space::Private)
            && (data.init.is_some() || data.symbol.linkage == Linkage::Internal)
            && data.symbol.decoration(Decoration::Binding).is_none()
            && (is_mutable(data) || is_large(registry, data))
    };
    let mut candidates: Vec<Global> =
        registry.live_globals().filter(|(_, data)| is_candidate(data)).map(|it| it.0).collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let used = used_globals(module);
    candidates.retain(|&global| used.contains(global));
    let written = maybe_written(module);
    // A host cannot fill a buffer with addresses.
    let starts_with_address = |&global: &Global| {
        let data = &module.registry.globals[global];
        let names_global = || !module.registry.globals_named_by(Vec::from_iter(data.init)).is_empty();
        is_mutable(data) && written.contains(global) && names_global()
    };
    let holders: Vec<Global> = candidates.iter().copied().filter(starts_with_address).collect();
    if !holders.is_empty() {
        return relocate(module, &holders).and_then(|()| run(module, settings));
    }
    for global in candidates {
        let data = &mut module.registry.globals[global];
        data.constant |= !written.contains(global);
        let registry = &module.registry;
        let data = &registry.globals[global];
        let is_variable = is_mutable(data);
        if !is_variable && !is_large(registry, data) {
            continue;
        }
        match describe(registry, data) {
            Ok(variable) => {
                let binding = Host::FIRST_VARIABLE + module.host.variables.len() as u32;
                module.host.variables.push(variable);
                let set = host_set(module);
                let data = &mut module.registry.globals[global];
                data.constant = !is_variable;
                bind(&mut data.symbol, set, Some(binding));
            }
            Err(error) if is_variable => return Err(error),
            // A table of addresses stays private.
            Err(_) => {}
        }
    }
    Ok(())
}

/// Whether one `OpConstantComposite` cannot hold `constant`, once arrays of arrays have become one array.
fn is_too_long(registry: &Registry, constant: Const) -> bool {
    matches!(registry.const_data(constant), ConstData::Composite(_))
        && longest_array(registry, registry.const_type(constant), 1) > CONSTANT_MEMBERS as u64
}

/// The most elements in an array of `copies` values of `ty`, or in one within its largest member.
fn longest_array(registry: &Registry, ty: Type, copies: u64) -> u64 {
    match (registry.struct_type(ty), registry.member(ty, 0)) {
        (Some(fields), _) => {
            let largest = fields.members.iter().max_by_key(|&&member| registry.size_of(member));
            largest.map_or(copies, |&member| longest_array(registry, member, 1).max(copies))
        }
        (None, Some(element)) if ty.kind() == Kind::Array => {
            longest_array(registry, element, copies.saturating_mul(registry.member_count(ty)))
        }
        _ => copies,
    }
}

/// The globals whose address goes anywhere but to a load, to the source of a copy or to a comparison.
fn maybe_written(module: &Module) -> EntitySet<Global> {
    let registry = &module.registry;
    let mut written = registry.globals_in_initializers();
    for body in module.bodies.values() {
        let mut pointers = Vec::new();
        for inst in body.all_insts().filter(|&inst| !is_derivation(body, inst)) {
            let operands = match (body[inst].op, body.operands(inst)) {
                (
                    op::G_LOAD | op::G_ICMP_EQ | op::G_ICMP_NE | op::G_ICMP_ULT | op::G_ICMP_UGT | op::G_DEBUG_VALUE,
                    _,
                ) => &[],
                (op::CL_vloadn | op::CL_vload_half | op::CL_vload_halfn | op::CL_vloada_halfn, _) => &[],
                (op::G_MEMCPY | op::G_MEMMOVE, operands) => &operands[..1],
                (_, operands) => operands,
            };
            pointers.extend(operands.iter().filter(|&&it| it.is_value() && body.type_of(registry, it).is_pointer()));
        }
        written.extend(globals_behind(body, registry, pointers, true).iter());
    }
    written
}

fn describe(registry: &Registry, data: &GlobalData) -> Result<HostVariable> {
    let name = data.symbol.name;
    let loc = data.symbol.loc;
    let size = registry.size_of(data.ty).max(1).next_multiple_of(4);
    let has_data = data.init.is_some_and(|init| !registry.is_null(init) && !registry.is_undef(init.into()));
    let limit = if has_data { INITIAL_DATA_BYTES } else { u32::MAX.into() };
    if size > limit {
        return Err(Error::limit(loc, format!("`{}` needs a buffer of more than {limit} bytes", registry.str(name))));
    }
    let mut bytes = vec![0; if has_data { size as usize } else { 0 }];
    if data.init.is_some_and(|init| write(registry, init, &mut bytes).is_none()) {
        let message = format!(
            "`{}` starts with an expression or a specialization constant, which its buffer on Vulkan cannot",
            registry.str(name)
        );
        return Err(Error::unsupported(loc, message));
    }
    bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    Ok(HostVariable { name, size: size as u32, data: registry.intern_str(&to_hexadecimal(&bytes)) })
}

/// Writes `constant` at the start of `bytes`, which are zeros. `None` if it is more than numbers.
fn write(registry: &Registry, constant: Const, bytes: &mut [u8]) -> Option<()> {
    let ty = registry.const_type(constant);
    match registry.const_data(constant) {
        ConstData::Null | ConstData::Undef | ConstData::Bits(0) => {}
        ConstData::Composite(lanes) if registry.is_bit_packed(ty) => {
            for (lane, &value) in lanes.iter().enumerate() {
                let words = if registry.is_undef(value.into()) { &[] } else { registry.as_words(value)? };
                let is_set = |bit: &usize| words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0);
                for position in (0..ty.bits() as usize).filter(is_set).map(|bit| lane * ty.bits() as usize + bit) {
                    *bytes.get_mut(position / 8)? |= 1 << (position % 8);
                }
            }
        }
        ConstData::Composite(members) => {
            for (index, &member) in
                (0..).zip(members).filter(|&(_, &member)| registry.size_of(registry.const_type(member)) > 0)
            {
                write(registry, member, bytes.get_mut(registry.offset_of(ty, index) as usize..)?)?;
            }
        }
        _ if let Some(bits) = registry.address_as_bits(constant) => {
            write(registry, registry.bits(registry.size_type(), bits), bytes)?
        }
        _ => {
            let value = registry.as_words(constant)?.iter().flat_map(|word| word.to_le_bytes());
            bytes.iter_mut().zip(value).take(registry.store_size_of(ty) as usize).for_each(|(to, byte)| *to = byte);
        }
    }
    Some(())
}
