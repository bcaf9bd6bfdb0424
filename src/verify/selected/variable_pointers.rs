//! Vulkan's rules for variable pointers: logical pointers that are chosen, returned, loaded or stepped at run time.
//!
//! Logical addressing leaves none, so they come only from a rule file or from MIR that skips that stage. The printer
//! checks their storage classes. What is checked here depends on where a pointer comes from, across calls.

use hashbrown::HashMap;

use super::parts::Parts;
use super::table::Constraint;
use super::{Validator, Verdict};
use crate::base::{Const, Func, Inst, Result};
use crate::ir::{ConstData, Kind, Module, Operand, Space, Type};
use crate::tables::grammar::Roles;
use crate::tables::op;
use crate::verify::{at, require};

fn insts(module: &Module) -> impl Iterator<Item = (Func, Inst)> {
    module.bodies.iter().flat_map(|(func, body)| body.all_insts().map(move |inst| (func, inst)))
}

fn origins(module: &Module) -> Origins<'_> {
    let mut origins = Origins { module, known: HashMap::new(), users: HashMap::new(), changed: Vec::new() };
    insts(module).for_each(|(func, inst)| origins.note(func, inst));
    origins.spread();
    origins
}

pub(super) fn check(validator: &Validator) -> Result<()> {
    let module = validator.module;
    let origins = origins(module);
    insts(module)
        .try_for_each(|(func, inst)| origins.check(validator, func, inst).map_err(at(module.bodies[func][inst].loc)))
}

/// Whether a select or a phi may give pointers into different storage buffers.
pub fn chooses_between_buffers(module: &Module) -> bool {
    let origins = origins(module);
    insts(module).any(|(func, inst)| {
        let data = &module.bodies[func][inst];
        matches!(data.op, op::OpSelect | op::OpPhi)
            && data.ty.space() == Some(Space::StorageBuffer)
            && origins.of(Pointer::Value(func, inst.into())).has_many_globals
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pointer {
    Value(Func, Operand),
    ReturnedBy(Func),
}

/// What may be true of a pointer on some path.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Origin {
    is_variable: bool,
    is_in_matrix: bool,
    /// One of the global variables that it points into, and whether there are others.
    global: Option<Const>,
    has_many_globals: bool,
}

impl Origin {
    fn or(self, other: Origin) -> Origin {
        let differ = self.global.zip(other.global).is_some_and(|(a, b)| a != b);
        Origin {
            is_variable: self.is_variable || other.is_variable,
            is_in_matrix: self.is_in_matrix || other.is_in_matrix,
            global: self.global.or(other.global),
            has_many_globals: self.has_many_globals || other.has_many_globals || differ,
        }
    }
}

struct Origins<'a> {
    module: &'a Module,
    known: HashMap<Pointer, Origin>,
    /// The pointers that are made from each.
    users: HashMap<Pointer, Vec<Pointer>>,
    /// An origin changes four times at most, which keeps the cost linear.
    changed: Vec<Pointer>,
}

fn is_logical(ty: Type) -> bool {
    ty.space().is_some_and(|space| space != Space::PhysicalStorageBuffer)
}

impl Origins<'_> {
    fn type_of(&self, func: Func, operand: Operand) -> Type {
        if operand.is_value() { self.module.bodies[func].type_of(&self.module.registry, operand) } else { Type::VOID }
    }

    fn of(&self, pointer: Pointer) -> Origin {
        self.known.get(&pointer).copied().unwrap_or_default()
    }

    fn learn(&mut self, pointer: Pointer, origin: Origin) {
        let known = self.known.entry(pointer).or_default();
        if known.or(origin) != *known {
            *known = known.or(origin);
            self.changed.push(pointer);
        }
    }

    /// Notes what `inst` tells of the pointers that it takes and gives.
    fn note(&mut self, func: Func, inst: Inst) {
        let Module { bodies, registry, .. } = self.module;
        let result = Pointer::Value(func, inst.into());
        let data = &bodies[func][inst];
        let operands = bodies[func].operands(inst);
        let callee = operands.first().and_then(|first| first.as_func()).filter(|_| data.op == op::OpFunctionCall);
        for (index, &operand) in operands.iter().enumerate() {
            if !is_logical(self.type_of(func, operand)) {
                continue;
            }
            let source = Pointer::Value(func, operand);
            if let Operand::Const(constant) = operand {
                let is_null = *registry.const_data(constant) == ConstData::Null;
                let global = matches!(registry.const_data(constant), ConstData::Global(_)).then_some(constant);
                self.learn(source, Origin { is_variable: is_null, global, ..Origin::default() });
            }
            let user = match callee {
                Some(callee) => bodies[callee].params.get(index - 1).map(|&it| Pointer::Value(callee, it.into())),
                None if data.op == op::OpReturnValue => Some(Pointer::ReturnedBy(func)),
                None => is_logical(data.ty).then_some(result),
            };
            self.users.entry(source).or_default().extend(user);
        }
        if is_logical(data.ty) {
            let is_variable = data.op.has_role(Roles::GivesVariablePointer);
            self.learn(
                result,
                Origin { is_variable, is_in_matrix: self.enters_matrix(func, inst), ..Origin::default() },
            );
            if let Some(callee) = callee {
                self.users.entry(Pointer::ReturnedBy(callee)).or_default().push(result);
            }
        }
    }

    fn enters_matrix(&self, func: Func, chain: Inst) -> bool {
        let body = &self.module.bodies[func];
        let parts = Parts(&self.module.registry);
        let (base, indices) = match (body[chain].op, body.operands(chain)) {
            (op::OpAccessChain | op::OpInBoundsAccessChain, [base, indices @ ..])
            | (op::OpPtrAccessChain, [base, _, indices @ ..]) => (*base, indices),
            _ => return false,
        };
        let mut ty = self.module.registry.pointee(self.type_of(func, base));
        indices.iter().any(|&index| {
            let is_matrix = parts.opcode(ty) == Some(op::OpTypeMatrix);
            ty = parts.member(ty, parts.number(index)).unwrap_or(Type::VOID);
            is_matrix
        })
    }

    fn spread(&mut self) {
        let users = std::mem::take(&mut self.users);
        while let Some(pointer) = self.changed.pop() {
            let origin = self.of(pointer);
            users.get(&pointer).into_iter().flatten().for_each(|&user| self.learn(user, origin));
        }
    }

    fn check(&self, validator: &Validator, func: Func, inst: Inst) -> Verdict {
        let body = &self.module.bodies[func];
        let registry = &self.module.registry;
        let opcode = body[inst].op;
        for &value in body.operands(inst).iter().chain([&inst.into()]) {
            let ty = self.type_of(func, value);
            if !is_logical(ty) {
                continue;
            }
            let origin = self.of(Pointer::Value(func, value));
            if !origin.is_variable {
                continue;
            }
            let pointee = registry.pointee(ty);
            let element = registry.member(pointee, 0).filter(|_| pointee.kind() == Kind::Array);
            let is_block = |ty| registry.struct_type(ty).is_some_and(|fields| fields.block);
            require!(opcode != op::OpArrayLength, "{opcode} cannot take a variable pointer");
            require!(!element.is_some_and(is_block), "a variable pointer cannot point to an array of blocks");
            require!(
                !origin.is_in_matrix && !validator.holds_matrix(pointee),
                "a variable pointer cannot point to a matrix, into one, or to what holds one"
            );
        }
        Ok(())
    }
}

impl Validator<'_> {
    fn holds_matrix(&self, ty: Type) -> bool {
        static MATRIX: [Constraint; 1] = [Constraint::Declared(&[op::OpTypeMatrix])];
        self.case(op::OpTypePointer, ty, &[]).contains(&MATRIX, ty)
    }
}
