//! What each pointer's uses want it to point to.

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::types::pointing;
use crate::base::{Func, Inst};
use crate::ir::{Body, Function, InstData, Operand, Registry, Type};
use crate::tables::{Traits, op};

/// Following a linked list would otherwise ask for pointers to pointers without end.
const MAX_POINTER_DEPTH: u32 = 3;

#[derive(Clone)]
pub struct Demand {
    /// Void where nothing is wanted.
    wanted: SecondaryMap<Inst, Type>,
    /// The instructions that take or give a pointer, the last one first.
    pub with_pointers: Vec<Inst>,
}

/// The type that a generic instruction reads or writes through its first operand.
pub fn accessed_type(registry: &Registry, body: &Body, inst: Inst) -> Option<Type> {
    match body[inst].op {
        op::G_LOAD => Some(body[inst].ty),
        op::G_STORE => Some(body.type_of(registry, body.operand(inst, 1))),
        op::G_ATOMIC_STORE => Some(body.type_of(registry, body.operand(inst, 3))),
        other if other.has(Traits::IsAtomic) => Some(body[inst].ty),
        _ => None,
    }
}

#[inline(always)]
fn involves_pointers(registry: &Registry, body: &Body, data: &InstData) -> bool {
    let is_pointer = |&operand: &Operand| operand.is_value() && body.type_of(registry, operand).is_pointer();
    data.ty.is_pointer()
        || match data.op {
            _ if data.ty.is_float() && data.op.has(Traits::Elementwise) => false,
            op::G_BR | op::G_BRCOND | op::G_PHI | op::G_EXTRACT | op::G_SHUFFLE => false,
            op::G_INSERT | op::G_CONSTRUCT if data.ty.is_numeric() => false,
            // The operands of these are alike, so the first tells.
            op if op.has(Traits::Elementwise) => body.operands_of(data).first().is_some_and(is_pointer),
            _ => body.operands_of(data).iter().any(is_pointer),
        }
}

impl Demand {
    /// Walks backwards, so that demand flows from uses to definitions and the earliest use has the last word.
    pub fn of(registry: &Registry, functions: &PrimaryMap<Func, Function>, body: &Body) -> Demand {
        let mut demand = Demand {
            wanted: SecondaryMap::with_default(Type::VOID),
            with_pointers: Vec::with_capacity(body.inst_count() / 4),
        };
        for block in std::iter::successors(body.last_block(), |&block| body.prev_block(block)) {
            let mut next = body.last_inst(block);
            while let Some(inst) = next {
                let data = &body[inst];
                next = data.prev();
                if involves_pointers(registry, body, data) {
                    demand.with_pointers.push(inst);
                    demand.visit(registry, functions, body, inst);
                }
            }
        }
        demand
    }

    pub fn pointee_of(&self, pointer: Inst) -> Option<Type> {
        Some(self.wanted[pointer]).filter(|pointee| !pointee.is_void())
    }

    fn want(&mut self, pointer: Operand, pointee: Option<Type>) {
        if let (Operand::Reg(pointer), Some(pointee)) = (pointer, pointee) {
            self.wanted[pointer] = pointee;
        }
    }

    #[inline(never)]
    fn visit(&mut self, registry: &Registry, functions: &PrimaryMap<Func, Function>, body: &Body, inst: Inst) {
        let ty = body[inst].ty;
        let operands = body.operands(inst);
        match (body[inst].op, operands) {
            // A byte offset says nothing of what is there.
            (op::G_GEP, &[base, Operand::Type(Type::I8), ..]) if self.wanted_of(base).is_some() => {}
            (op::G_GEP, &[base, Operand::Type(element), ..]) => self.want(base, Some(element)),
            (op::G_LOAD, &[address, _]) if ty.is_pointer() => {
                let pointee = self.pointee_of(inst).filter(|&pointee| registry.depth(pointee) < MAX_POINTER_DEPTH);
                if pointee.is_some() || self.wanted_of(address).is_none() {
                    self.want(address, Some(pointing(registry, ty, pointee)));
                }
            }
            (op::G_STORE, &[address, value, _]) if body.type_of(registry, value).is_pointer() => {
                match self.wanted_of(address).filter(|slot| slot.is_pointer()) {
                    Some(slot) => self.want(value, Some(registry.pointee(slot))),
                    None => self.want(address, Some(body.type_of(registry, value))),
                }
            }
            (op::G_BITCAST, &[source]) if ty.is_pointer() => self.want(source, Some(registry.pointee(ty))),
            (op::G_PHI | op::G_SELECT | op::G_ADDRSPACE_CAST | op::G_FREEZE | op::G_COPY, _) if ty.is_pointer() => {
                operands.iter().for_each(|&operand| self.want(operand, self.pointee_of(inst)));
            }
            (op::G_CALL, [Operand::Func(callee), arguments @ ..]) => {
                for (&argument, param) in arguments.iter().zip(&functions[*callee].params) {
                    self.want(argument, param.pointee);
                }
            }
            (_, &[address, ..]) => self.want(address, accessed_type(registry, body, inst)),
            _ => {}
        }
    }

    fn wanted_of(&self, pointer: Operand) -> Option<Type> {
        self.pointee_of(pointer.as_reg()?)
    }
}
