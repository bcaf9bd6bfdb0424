//! Computes at the start of each function the constants that WGSL cannot write: infinities, NaNs, and all that is made
//! of those or of specialization constants.
//!
//! ```text
//! OpFMul %x, f32 inf    =>    global @bits: Private i32 = 0x7f800000
//!                             OpFMul %x, (OpBitcast (OpLoad @bits))
//! ```
//!
//! The variable keeps WGSL from working the value out when it compiles, which would be an error.

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Const, Inst, Loc};
use crate::ir::{ConstData, Cursor, GlobalData, Linkage, Module, Operand, Operands, Registry, Space, Symbol, Type};
use crate::passes::vulkan::emulation::variables::typed_address;
use crate::tables::op;

pub fn is_special_float(registry: &Registry, constant: Const) -> bool {
    registry.const_type(constant) == Type::F32 && registry.as_float(constant.into()).is_some_and(|it| !it.is_finite())
}

struct Computed {
    constants: EntitySet<Const>,
    /// For each special float, the variable that holds its bits.
    bits: HashMap<Const, Operand>,
}

pub(super) fn compute(module: &mut Module) {
    let computed = Computed::new(&mut module.registry);
    for body in module.bodies.values_mut() {
        let Some(first) = body.all_insts().find(|&inst| body[inst].op != op::OpVariable) else { continue };
        let is_computed = |operand: &Operand| operand.as_const().is_some_and(|it| computed.constants.contains(it));
        let users: Vec<Inst> = body.all_insts().filter(|&inst| body.operands(inst).iter().any(is_computed)).collect();
        let mut done = HashMap::new();
        let mut cursor = Cursor::before(body, &module.registry, first);
        for inst in users {
            let operands = cursor.body.resolved_operands(inst);
            let operands: Operands = operands.iter().map(|&it| computed.value(&mut cursor, it, &mut done)).collect();
            cursor.body.set_operands(inst, &operands);
        }
    }
}

impl Computed {
    fn new(registry: &mut Registry) -> Computed {
        let mut computed = Computed { constants: EntitySet::new(), bits: HashMap::new() };
        // A constant comes after its parts.
        for constant in (0..registry.const_count() as u32).map(Const::from_u32) {
            let is_late = |part: Const| {
                computed.constants.contains(part) || matches!(registry.const_data(part), ConstData::Spec { .. })
            };
            let is_expression =
                matches!(registry.const_data(constant), ConstData::Op { op, .. } if *op != op::OpConstantNull);
            if is_expression || registry.const_parts(constant).into_iter().filter_map(Operand::as_const).any(is_late) {
                computed.constants.insert(constant);
            } else if is_special_float(registry, constant) {
                let symbol = Symbol::new(registry.intern_str("float_bits"), Linkage::Internal, Loc::UNKNOWN);
                let init = registry.as_bits(constant.into()).map(|bits| registry.u32(bits as u32));
                let global =
                    registry.globals.push(GlobalData { init, ..GlobalData::new(symbol, Type::I32, Space::Private) });
                computed.constants.insert(constant);
                computed.bits.insert(constant, typed_address(registry, global));
            }
        }
        computed
    }

    fn value(&self, cursor: &mut Cursor, operand: Operand, done: &mut HashMap<Const, Operand>) -> Operand {
        let registry = cursor.registry;
        let Some(constant) = operand.as_const().filter(|&it| self.constants.contains(it)) else { return operand };
        if let Some(&value) = done.get(&constant) {
            return value;
        }
        let mut parts: Operands =
            registry.const_parts(constant).iter().map(|&it| self.value(cursor, it, done)).collect();
        let opcode = match (self.bits.get(&constant), registry.const_data(constant)) {
            (Some(&variable), _) => {
                parts.push(cursor.insert(op::OpLoad, Type::I32, &[variable]).into());
                op::OpBitcast
            }
            (None, &ConstData::Op { op, .. }) => op,
            (None, _) => op::OpCompositeConstruct,
        };
        *done.entry(constant).or_insert(cursor.insert(opcode, registry.const_type(constant), &parts).into())
    }
}
