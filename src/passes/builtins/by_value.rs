//! Undoes the C++ calling convention: SPIR-V instructions take and give aggregates as values.

use crate::base::Inst;
use crate::ir::{Cursor, Function, Operands, Param, Registry, Type};
use crate::tables::grammar::spv::FunctionParameterAttribute;
use crate::tables::{Opcode, Traits, op};

/// Loads the `byval` arguments of `call` and stores its `sret` result. Gives the call that is left.
pub(super) fn pass_aggregates(cursor: &mut Cursor, call: Inst, callee: &Function, opcode: Option<Opcode>) -> Inst {
    if callee.params.iter().all(|param| param.pointee.is_none()) {
        return call;
    }
    let registry = cursor.registry;
    // A class around one number, such as SYCL's `half`, stands for that number, except when it is being made.
    let unwraps = !opcode.is_some_and(|opcode| opcode.has(Traits::NamesMembers));
    let passed = |param: &Param, attribute| {
        let ty = param.pointee.filter(|_| param.has_attribute(attribute))?;
        Some(if unwraps { unwrapped(registry, ty) } else { ty })
    };

    let old = cursor.body.resolved_operands(call);
    let mut operands = Operands::from_slice(&old[..1]);
    let mut result = None;
    for (index, &argument) in old[1..].iter().enumerate() {
        let param = callee.params.get(index);
        if let Some(ty) = param.and_then(|param| passed(param, FunctionParameterAttribute::Sret)) {
            result = Some((argument, ty));
        } else if let Some(ty) = param.and_then(|param| passed(param, FunctionParameterAttribute::ByVal)) {
            operands.push(cursor.load(ty, argument, registry.align_of(ty) as u32));
        } else {
            operands.push(argument);
        }
    }
    let Some((address, ty)) = result.filter(|_| callee.result.is_void()) else {
        cursor.body.set_operands(call, &operands);
        return call;
    };
    let by_value = cursor.insert(op::G_CALL, ty, &operands);
    cursor.store(address, by_value.into(), registry.align_of(ty) as u32);
    cursor.body.remove(call);
    by_value
}

fn unwrapped(registry: &Registry, mut ty: Type) -> Type {
    while let Some(&[only]) = registry.struct_type(ty).map(|fields| &fields.members[..]) {
        ty = only;
    }
    ty
}
