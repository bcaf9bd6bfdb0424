//! Guards the operations for which LLVM promises more than SPIR-V about poison and undefined values.
//!
//! ```text
//! %x = G_EXTRACT_DYNAMIC %v, %i    becomes    %j = G_UMIN %i, 3
//!                                             %x = G_EXTRACT_DYNAMIC %v, %j
//! ```
//!
//! An index or a conversion that is out of range gives poison in LLVM, which a program may compute and then discard. In
//! SPIR-V it is undefined behavior, except that OpenCL defines the conversion. And SPIR-V has no `freeze`.

use hashbrown::HashSet;

use crate::base::{Inst, Result};
use crate::ir::{
    Body, ConstData, Cursor, Flags, Kind, Module, Operand, POISON_LANE, Registry, Settings, Space, Type, mask,
};
use crate::tables::{Traits, op};

/// How many instructions to look at for one `G_FREEZE`, before taking its operand for undefined.
const SEARCH_LIMIT: usize = 64;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, func, body| {
        let is_entry = cx.functions[func].entry.is_some();
        let is_vulkan = cx.device.is_vulkan();
        let converts = |opcode| matches!(opcode, op::G_FPTOSI | op::G_FPTOUI | op::OpConvertFToS | op::OpConvertFToU);
        let may_need_guard = |opcode| {
            matches!(opcode, op::G_FREEZE | op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC)
                || is_vulkan && converts(opcode)
        };
        for inst in body.find_where(may_need_guard).collect::<Vec<_>>() {
            let guard = match body[inst].op {
                op::G_FREEZE => freeze,
                op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC => clamp_index,
                op::G_FPTOSI | op::G_FPTOUI => clamp_float,
                // These are OpenCL C's `convert_int_rte` and its like.
                op::OpConvertFToS | op::OpConvertFToU if body[inst].flags.intersects(Flags::ROUNDING) => clamp_float,
                _ => continue,
            };
            if body.block_of(inst).is_some() {
                let since = body.inst_count();
                guard(&mut Cursor::before(body, cx.registry, inst), inst, is_entry);
                if body.inst_count() > since {
                    body.record_pass(inst, since, "poison");
                }
            }
        }
        Ok(())
    })
}

fn clamp_index(cursor: &mut Cursor, inst: Inst, _: bool) {
    let last_lane = u64::from(cursor.type_of(cursor.body.operand(inst, 0)).lanes()) - 1;
    let position = cursor.body.operands(inst).len() - 1;
    let index = cursor.body.operand(inst, position);
    let bounded = cursor.body.defined_by(index, op::G_UMIN).or(cursor.body.defined_by(index, op::G_AND));
    let bound = bounded.map_or(index, |bounded| cursor.body.operand(bounded, 1));
    if cursor.registry.as_bits(bound).unwrap_or(mask(cursor.type_of(index).bits())) > last_lane {
        cursor.body.operands_mut(inst)[position] = cursor.op_imm(op::G_UMIN, index, last_lane as i64);
    }
}

/// Saturates, as GPUs do.
fn clamp_float(cursor: &mut Cursor, inst: Inst, _: bool) {
    let value = cursor.body.operand(inst, 0);
    let ty = cursor.type_of(value);
    let is_signed = matches!(cursor.body[inst].op, op::G_FPTOSI | op::OpConvertFToS);
    let magnitude = cursor.body[inst].ty.bits() - u32::from(is_signed);
    // The legalizer's conversions to wider integers take any value.
    if cursor.body[inst].flags.contains(Flags::SATURATE) || magnitude > 64 || !ty.is_numeric() {
        return;
    }
    let finite = if ty.scalar() == Type::F16 { half::f16::MAX.to_f64() } else { f64::MAX };
    let most = mask(magnitude) & !mask(magnitude.saturating_sub(ty.mantissa_bits() + 1));
    let most = (most as f64).min(finite);
    let least = if is_signed { -libm::exp2(magnitude.into()).min(finite) } else { 0.0 };
    let [least, most] = [least, most].map(|bound| Operand::from(cursor.registry.float(ty, bound)));
    cursor.body.operands_mut(inst)[0] = if ty.scalar() == Type::F32 {
        // As integers, so that a module with fast maths need not ask the device to keep NaNs.
        let [bits, least, most] = [value, least, most].map(|float| cursor.bitcast(ty.as_int(), float));
        let bits = cursor.op(op::G_SMIN, &[bits, most]);
        let bits = cursor.op(if is_signed { op::G_UMIN } else { op::G_SMAX }, &[bits, least]);
        cursor.bitcast(ty, bits)
    } else {
        let value = cursor.op(op::G_FMAXNUM, &[value, least]);
        cursor.op(op::G_FMINNUM, &[value, most])
    };
}

/// A driver may give each use of an undefined value another value. A volatile load is one value to it.
fn freeze(cursor: &mut Cursor, inst: Inst, is_entry: bool) {
    let value = cursor.body.operand(inst, 0);
    let ty = cursor.type_of(value);
    if value.as_reg().is_none()
        || !is_plain_data(cursor.registry, ty)
        || define(cursor.body, cursor.registry, inst, is_entry)
    {
        return;
    }
    let align = Operand::Lit(cursor.registry.align_of(ty) as u32);
    let variable = cursor.insert(op::G_ALLOCA, Type::pointer(Space::Function), &[ty.into(), align]).into();
    // A driver may drop the store of an undefined value, and PoCL crashes on a variable that is never written.
    cursor.build_with(op::G_STORE, Type::VOID, &[variable, cursor.registry.null(ty).into(), align], Flags::VOLATILE);
    cursor.build(op::G_STORE, Type::VOID, &[variable, value, align]);
    cursor.body.operands_mut(inst)[0] = cursor.build_with(op::G_LOAD, ty, &[variable, align], Flags::VOLATILE);
}

/// A number, or a small aggregate of numbers. No access through an undefined pointer is allowed, frozen or not.
fn is_plain_data(registry: &Registry, ty: Type) -> bool {
    match ty.kind() {
        Kind::Array => registry.member(ty, 0).is_some_and(Type::is_numeric),
        Kind::Struct => registry.struct_type(ty).is_some_and(|it| it.members.iter().all(|member| member.is_numeric())),
        _ => ty.is_numeric(),
    }
}

/// Tries to make the operand of `freeze` defined where it is computed, and says whether it now surely is.
///
/// Flags that promise no overflow go, and undefined constants become zero. Both only narrow what a program may do.
fn define(body: &mut Body, registry: &Registry, freeze: Inst, is_entry: bool) -> bool {
    const MAKES_POISON: Flags = Flags::NSW.union(Flags::NUW).union(Flags::NNAN).union(Flags::NINF);
    let mut seen = HashSet::new();
    let mut pending = Vec::from_iter(body.operand(freeze, 0).as_reg());
    while let Some(inst) = pending.pop() {
        let operands = body.resolved_operands(inst);
        let space = || body.type_of(registry, operands[0]).space();
        match body[inst].op {
            _ if !seen.insert(inst) => continue,
            _ if seen.len() > SEARCH_LIMIT => return false,
            op::G_FREEZE | op::G_BUILTIN => continue,
            op::G_PARAM if is_entry => continue,
            // A driver knows nothing of what the host has written.
            op::G_LOAD
                if !matches!(space(), Some(Space::Function | Space::Private | Space::Workgroup | Space::Generic)) =>
            {
                continue;
            }
            op::G_SHL | op::G_LSHR | op::G_ASHR
                if registry.as_bits(operands[1]).is_none_or(|by| by >= body[inst].ty.bits().into()) =>
            {
                return false;
            }
            op::G_SHUFFLE if operands.contains(&Operand::Lit(POISON_LANE)) => return false,
            op::G_FPTOSI | op::G_FPTOUI | op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC => return false,
            op::G_CTLZ_ZERO_UNDEF | op::G_CTTZ_ZERO_UNDEF => return false,
            opcode if opcode.has(Traits::IsAtomic) => continue,
            opcode if opcode != op::G_PARAM && opcode.has(Traits::Pure) => body[inst].flags -= MAKES_POISON,
            _ => return false,
        }
        for (position, &operand) in operands.iter().enumerate() {
            match operand {
                Operand::Reg(source) => pending.push(source),
                Operand::Const(constant) => match registry.const_data(constant) {
                    ConstData::Undef => {
                        body.operands_mut(inst)[position] = registry.null(registry.const_type(constant)).into()
                    }
                    ConstData::Composite(members) if members.iter().any(|&it| registry.as_words(it).is_none()) => {
                        return false;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    true
}
