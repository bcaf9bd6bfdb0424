//! Passes the further arguments of a variadic function in memory, each aligned to its type, which is where clang's own
//! expansion of `va_arg` looks for them. A `va_list` is a pointer to the next.
//!
//! ```text
//! func @sum(%n, ...) { va_start %list }          func @sum(%n, %area) { G_STORE %list, %area }
//! G_CALL @sum, 2, %a, %b                   =>    G_STORE %area, %a;  G_STORE %area + 4, %b;  G_CALL @sum, 2, %area
//! ```

use cranelift_entity::EntitySet;

use super::helpers;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::analysis::calls;
use crate::ir::transform::before_call;
use crate::ir::{Body, Cursor, Module, Operand, Param, Registry, Settings, Space, Type, round_up};
use crate::passes::wrappers::address_taken;
use crate::rules::intrinsics::without_types;
use crate::tables::grammar::spv::FunctionControl;
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut variadic = EntitySet::<Func>::new();
    variadic.extend(helpers(module).filter(|&func| module.functions[func].variadic));
    if variadic.is_empty() {
        return Ok(());
    }
    if let Some(func) = address_taken(module).iter().find(|&func| variadic.contains(func)) {
        let message =
            format!("`{}` is variadic, so it cannot be called through a function pointer", module.name_of(func));
        return Err(Error::unsupported(module.functions[func].symbol.loc, message));
    }
    let pointer = Type::pointer(Space::Function);
    module.for_each_body(settings, |(): &mut (), cx, func, body| {
        for (call, callee) in calls(body).filter(|&(_, callee)| variadic.contains(callee)).collect::<Vec<_>>() {
            pack(body, cx.registry, call, cx.functions[callee].params.len());
        }
        let area = variadic.contains(func).then(|| body.add_param(pointer, cx.functions[func].symbol.loc));
        body.find_all(op::G_INTRINSIC)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| expand(body, cx.registry, it, area));
        Ok(())
    })?;
    for func in variadic.iter() {
        module.functions[func].variadic = false;
        // It now reads memory.
        module.functions[func].control &= !FunctionControl::Const;
        module.functions[func].params.push(Param::new(pointer));
    }
    Ok(())
}

fn alignment(registry: &Registry, ty: Type) -> u64 {
    if ty == Type::int(128) { 16 } else { registry.align_of(ty) }
}

/// Stores the arguments after the first `fixed` in a new variable, and passes that.
fn pack(body: &mut Body, registry: &Registry, call: Inst, fixed: usize) {
    let mut operands = body.resolved_operands(call);
    let area = body.create(op::G_ALLOCA, Type::pointer(Space::Function), &[], body[call].loc);
    body.prepend(area);
    let mut cursor = Cursor::before(body, registry, before_call(body, call));
    let mut size = 0;
    let mut align = 4;
    for argument in operands.drain(1 + fixed..) {
        let ty = cursor.type_of(argument);
        let own_align = alignment(registry, ty);
        let offset = round_up(size, own_align);
        let address = cursor.offset_by(area.into(), offset as i64);
        cursor.store(address, argument, own_align as u32);
        size = offset.saturating_add(registry.size_of(ty));
        align = align.max(own_align);
    }
    body.set_operands(area, &[registry.array(Type::I32, size.div_ceil(4).max(1)).into(), Operand::Lit(align as u32)]);
    operands.push(area.into());
    body.set_operands(call, &operands);
}

/// Expands `inst` if it works on a `va_list`. One that is ill-typed stays, and is refused like any unknown intrinsic.
fn expand(body: &mut Body, registry: &Registry, inst: Inst, area: Option<Inst>) {
    let operands = body.resolved_operands(inst);
    let ty = body[inst].ty;
    let is_address = |&operand: &Operand| {
        let ty = body.type_of(registry, operand);
        operand.is_value() && !ty.is_vector() && matches!(ty.space(), Some(Space::Function | Space::Generic))
    };
    let [Operand::Str(name), ref lists @ ..] = operands[..] else { return };
    let Some(&list) = lists.first().filter(|_| lists.iter().all(is_address)) else { return };
    // A front end whose pointers are generic keeps a generic one in the list.
    let pointer = Type::pointer(body.type_of(registry, list).space().unwrap_or(Space::Function));
    let align = registry.align_of(pointer) as u32;
    let mut cursor = Cursor::before(body, registry, inst);
    let next = match (without_types(registry.str(name)), lists, area) {
        ("llvm.va_arg", [_], _) if !ty.is_void() => {
            let own_align = alignment(registry, ty);
            let unaligned = cursor.load(pointer, list, align);
            let bits = cursor.build(op::G_PTRTOINT, Type::I32, &[unaligned]);
            let negated = cursor.op(op::G_SUB, &[cursor.u32(0), bits]);
            let padding = cursor.op_imm(op::G_AND, negated, own_align as i64 - 1);
            let address = cursor.gep(unaligned, Type::I8, padding);
            let next = cursor.offset_by(address, registry.size_of(ty) as i64);
            cursor.store(list, next, align);
            return body.mutate(inst, op::G_LOAD, &[address, Operand::Lit(own_align as u32)]);
        }
        _ if !ty.is_void() => return,
        ("llvm.va_start", [_], Some(area)) => cursor.cast_pointer(pointer, area.into()),
        ("llvm.va_copy", &[_, from], _) => cursor.load(pointer, from, align),
        ("llvm.va_end", [_], _) => return body.remove(inst),
        _ => return,
    };
    body.mutate(inst, op::G_STORE, &[list, next, Operand::Lit(align)]);
}
