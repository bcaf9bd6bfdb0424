//! Runs straight-line code on variables.

use hashbrown::HashMap;

use super::floats::Floats;
use super::formula::{Formula, Sort};
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::{Body, ConstData, Operand, Registry, Type};
use crate::tables::{Rules, op};
use crate::workbench::semantics::{self, Bits, Computed, Float, Machine, Operation, Scalar};

pub type Value = semantics::Value<Formula>;

pub fn not_covered(why: impl Into<String>) -> Error {
    Error::unsupported(Loc::UNKNOWN, why)
}

pub struct Symbolic<'a> {
    registry: &'a Registry,
    rules: &'a Rules,
    is_vulkan: bool,
    pub undefined_behaviour: Formula,
    pub values: HashMap<Operand, Value>,
    pub inputs: Vec<(String, Value)>,
    pub floats: Floats,
}

impl<'a> Machine<'a> for Symbolic<'a> {
    type Bits = Formula;

    fn registry(&self) -> &'a Registry {
        self.registry
    }

    fn rules(&self) -> &'a Rules {
        self.rules
    }

    fn is_vulkan(&self) -> bool {
        self.is_vulkan
    }

    fn undefined_if(&mut self, condition: Formula, _: &str) -> Result<()> {
        self.undefined_behaviour = self.undefined_behaviour.clone() | condition;
        Ok(())
    }

    fn rounded(&mut self, operation: Operation, operands: &[&Scalar<Formula>]) -> Option<Computed<Formula>> {
        self.floats.compute(operation, operands)
    }

    fn effect(&mut self, operation: Operation, _: &[Value]) -> Result<Value> {
        Err(operation.unknown())
    }
}

impl<'a> Symbolic<'a> {
    pub fn new(registry: &'a Registry, rules: &'a Rules, is_vulkan: bool) -> Symbolic<'a> {
        let (values, inputs, floats) = Default::default();
        Symbolic { registry, rules, is_vulkan, undefined_behaviour: false.into(), values, inputs, floats }
    }

    pub fn input(&mut self, operand: Operand, name: String, ty: Type, may_be_poison: bool) -> Result<Value> {
        let poison = || if may_be_poison { Formula::variable(Sort::Truth) } else { false.into() };
        let scalar = |ty, width| Scalar { poison: poison(), ..Scalar::new(ty, Formula::arbitrary(width)) };
        let value = Value::filled(self.registry, ty, &scalar)?;
        self.values.insert(operand, value.clone());
        self.inputs.push((name, value.clone()));
        Ok(value)
    }

    pub fn value(&mut self, operand: Operand) -> Result<Value> {
        let registry = self.registry;
        match operand {
            _ if let Some(known) = self.values.get(&operand) => Ok(known.clone()),
            Operand::Const(constant) => Value::constant(registry, constant, &mut |constant| {
                let ty = registry.const_type(constant);
                match registry.const_data(constant) {
                    _ if let Some(known) = self.values.get(&Operand::Const(constant)) => Ok(known.clone()),
                    ConstData::Spec { id, .. } => self.input(constant.into(), format!("constant {id}"), ty, false),
                    ConstData::Op { op, operands } => self.compute(Operation::new(*op, ty), operands.iter().copied()),
                    _ => Err(not_covered("it uses an address")),
                }
            }),
            Operand::Lit(word) => Ok(Value::literal(word)),
            Operand::Type(ty) => Ok(Value::of_type(ty)),
            _ => Ok(Value::of_type(Type::VOID)),
        }
    }

    fn compute(&mut self, operation: Operation, operands: impl Iterator<Item = Operand>) -> Result<Value> {
        let operands: Vec<Value> = operands.map(|operand| self.value(operand)).collect::<Result<_>>()?;
        semantics::compute(self, operation, &operands)
    }

    /// What `body` returns. An instruction that has a value keeps it, so both sides agree on each free choice.
    /// For those that `has_free_zero`, a zero may have either sign.
    pub fn run(&mut self, body: &Body, has_free_zero: impl Fn(Inst) -> bool) -> Result<Value> {
        for inst in body.all_insts() {
            let data = &body[inst];
            let operands = body.resolved_operands(inst);
            if data.op == op::G_RET {
                return self.value(operands[0]);
            } else if !self.values.contains_key(&Operand::Reg(inst)) {
                let value =
                    self.compute(Operation { op: data.op, flags: data.flags, ty: data.ty }, operands.into_iter())?;
                self.values.insert(inst.into(), if has_free_zero(inst) { value.map(&with_any_zero) } else { value });
            }
        }
        Err(not_covered("it adds control flow"))
    }
}

fn with_any_zero(scalar: &Scalar<Formula>) -> Scalar<Formula> {
    let width = scalar.bits.width();
    let is_zero = if scalar.ty.is_float() { Float::new(scalar.ty, &scalar.bits).is_zero() } else { false.into() };
    let any_zero = Formula::arbitrary(width).and(&Formula::sign_bit(width));
    Scalar { bits: Formula::choose(&is_zero, &any_zero, &scalar.bits), ..scalar.clone() }
}
