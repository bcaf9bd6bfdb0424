//! Loads from `__spirv_BuiltIn*` variables become `G_BUILTIN`.
//!
//! Front ends declare these in any address space and cast them to the generic one. SPIR-V has them in `Input`, which
//! casts to nothing, so each load is traced back to its variable.
//!
//! ```text
//! %p = G_GEP @__spirv_BuiltInWorkgroupId, i64, 1    =>    %id = G_BUILTIN WorkgroupId
//! %y = G_LOAD i64 %p                                      %y = G_EXTRACT %id, 1
//! ```

use hashbrown::HashMap;

use crate::base::{Error, Global, Inst, Result};
use crate::ir::{
    Body, ConstData, Cursor, GlobalData, Module, Operand, Operands, Registry, Settings, Space, Type, Walk,
};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, op};

/// Constant casts and offsets nested deeper than this are not followed.
const MAX_NESTING: u32 = 8;

/// An address within a variable.
#[derive(Clone, Copy)]
struct Address {
    variable: Global,
    builtin: u32,
    /// An `i32` count of bytes.
    offset: Operand,
}

fn builtin_of(registry: &Registry, global: &GlobalData) -> Option<u32> {
    let name = registry.str(global.symbol.name).strip_prefix("__spirv_BuiltIn")?;
    OperandKind::BuiltIn.value_of(name).filter(|_| global.ty.is_numeric() && global.space != Space::Output)
}

pub(super) fn replace_loads(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    let builtins: HashMap<Global, u32> =
        registry.live_globals().filter_map(|(global, data)| Some((global, builtin_of(registry, data)?))).collect();
    if builtins.is_empty() {
        return Ok(());
    }
    module.for_each_body(settings, |addresses: &mut HashMap<Inst, Address>, cx, _, body| {
        addresses.clear();
        Tracer { registry: cx.registry, builtins: &builtins, addresses }.run(body)
    })?;
    builtins.keys().for_each(|&global| module.registry.globals[global].symbol.removed = true);
    Ok(())
}

struct Tracer<'a> {
    registry: &'a Registry,
    builtins: &'a HashMap<Global, u32>,
    /// The instructions that compute such addresses. They are removed.
    addresses: &'a mut HashMap<Inst, Address>,
}

impl Tracer<'_> {
    fn run(&mut self, body: &mut Body) -> Result<()> {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            let op = body[inst].op;
            let since = body.inst_count();
            let operands = body.resolved_operands(inst);
            let mut cursor = Cursor::before(body, self.registry, inst);
            if let Some(address) = self.derived(&mut cursor, op, &operands, 0) {
                self.addresses.insert(inst, address);
                body.remove(inst);
            } else if op == op::G_LOAD
                && let Some(address) = self.address(&mut cursor, operands[0], 0)
                && let Some(value) = self.read(&mut cursor, address, inst)
            {
                body.replace(inst, value);
                body.record_pass(inst, since, "builtin variables");
            }
        }
        self.check_no_address_is_left(body)
    }

    fn check_no_address_is_left(&self, body: &mut Body) -> Result<()> {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for operand in body.resolved_operands(inst) {
                if let Some(address) = self.address(&mut Cursor::before(body, self.registry, inst), operand, 0) {
                    let name = self.registry.str(self.registry.globals[address.variable].symbol.name);
                    let message = format!("`{name}` can only be loaded, as a whole or by lanes");
                    return Err(Error::unsupported(body[inst].loc, message));
                }
            }
        }
        Ok(())
    }

    fn address(&self, cursor: &mut Cursor, pointer: Operand, depth: u32) -> Option<Address> {
        match pointer {
            Operand::Reg(inst) => self.addresses.get(&inst).copied(),
            Operand::Const(constant) => match self.registry.const_data(constant) {
                &ConstData::Global(variable) => {
                    Some(Address { variable, builtin: *self.builtins.get(&variable)?, offset: cursor.u32(0) })
                }
                ConstData::Op { op, operands } if depth < MAX_NESTING => self.derived(cursor, *op, operands, depth + 1),
                _ => None,
            },
            _ => None,
        }
    }

    /// Where a cast or a `G_GEP` of such an address points.
    fn derived(&self, cursor: &mut Cursor, op: Opcode, operands: &[Operand], depth: u32) -> Option<Address> {
        match (op, operands) {
            (op::G_BITCAST | op::G_ADDRSPACE_CAST | op::G_COPY, &[pointer]) => self.address(cursor, pointer, depth),
            (op::G_GEP, &[base, Operand::Type(element), ref indices @ ..]) if indices.len() <= 2 => {
                if indices.iter().any(|&index| cursor.type_of(index).is_vector()) {
                    return None;
                }
                let mut address = self.address(cursor, base, depth)?;
                for (&index, step) in indices.iter().zip([Some(element), self.registry.member(element, 0)]) {
                    let index = cursor.sext_or_trunc(Type::I32, index);
                    let bytes = cursor.op_imm(op::G_MUL, index, self.registry.size_of(step?) as i64);
                    address.offset = cursor.op(op::G_ADD, &[address.offset, bytes]);
                }
                Some(address)
            }
            _ => None,
        }
    }

    fn read(&self, cursor: &mut Cursor, address: Address, load: Inst) -> Option<Operand> {
        let whole = self.registry.globals[address.variable].ty;
        let wanted = cursor.body[load].ty;
        let is_at_start = self.registry.as_bits(address.offset) == Some(0);
        if !wanted.is_numeric() || wanted.bits() > whole.bits() || (wanted.bits() < whole.bits() && wanted.is_vector())
        {
            return None;
        }
        let value = cursor.build(op::G_BUILTIN, whole, &[Operand::Lit(address.builtin)]);
        if wanted == whole {
            return is_at_start.then_some(value);
        }
        let lane_size = self.registry.size_of(whole.scalar()) as i64;
        let within = self.registry.as_bits(address.offset).map_or(0, |offset| offset % lane_size as u64);
        if within + self.registry.store_size_of(wanted.scalar()) > lane_size as u64 {
            return None;
        }
        let first = cursor.op_imm(op::G_UDIV, address.offset, lane_size);
        let lane = |cursor: &mut Cursor, step: u32| {
            let index = cursor.op_imm(op::G_ADD, first, step.into());
            let lane = match self.registry.as_bits(index) {
                _ if !whole.is_vector() => value,
                Some(index) if index < whole.lanes().into() => cursor.extract(value, index as u32),
                // Clang loads a vector of three as one of four.
                Some(_) => self.registry.undef(whole.scalar()).into(),
                None => cursor.op(op::G_EXTRACT_DYNAMIC, &[value, index]),
            };
            if wanted.bits() == whole.bits() {
                return cursor.bitcast(wanted.scalar(), lane);
            }
            // LLVM narrows a load whose value is truncated.
            let bits = cursor.bitcast(whole.scalar().as_int(), lane);
            let within = cursor.op_imm(op::G_UREM, address.offset, lane_size);
            let shift = cursor.op_imm(op::G_MUL, within, 8);
            let shift = cursor.zext_or_trunc(whole.scalar().as_int(), shift);
            let shifted = cursor.op(op::G_LSHR, &[bits, shift]);
            let narrow = cursor.zext_or_trunc(wanted.as_int(), shifted);
            cursor.bitcast(wanted, narrow)
        };
        let lanes: Operands = (0..wanted.lanes()).map(|step| lane(cursor, step)).collect();
        Some(if wanted.is_vector() { cursor.build(op::G_CONSTRUCT, wanted, &lanes) } else { lanes[0] })
    }
}
