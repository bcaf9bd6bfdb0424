//! The instructions whose methods are not generated, because they work out a type, an alignment or a list.

use super::operand::check_orderings;
use super::{Builder, Flag, Function, Operand, Ordering, Scope, Space, Type, Value};
use crate::base::Result;
use crate::ir::{self, Flags, Operands, operand_type, result_type};
use crate::tables::{Opcode, OperandRule, ResultRule, Traits, op};
use crate::verify;

/// Flags.
impl Builder {
    /// Puts a flag on the instruction that the next call makes: `b.with(Flag::Volatile).load(ty, pointer)`.
    pub fn with(&mut self, flag: Flag) -> &mut Builder {
        self.next_flags |= flag.bits();
        self
    }

    /// Whether float arithmetic from here on may be fused, regrouped and approximated, and may ignore NaNs, infinities
    /// and the sign of zero. Set it before declaring a kernel.
    pub fn set_fast_math(&mut self, fast: bool) {
        self.fast_math = if fast { Flags::FAST_MATH } else { Flags::empty() };
    }
}

/// Memory.
impl Builder {
    /// The address of room for one `ty`, which each call of the function has for itself.
    #[track_caller]
    pub fn alloca(&mut self, ty: Type) -> Value {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            let pointer = ir::Type::pointer(Space::Function);
            b.emit_value(op::G_ALLOCA, pointer, &[ty.into(), b.align_of(ty).into()])
        })
    }

    /// Reads a `ty` from an address that is aligned for one.
    #[track_caller]
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.attempt(|b| b.emit_load(b.own_type(ty)?, pointer, None))
    }

    /// Reads a `ty` from an address that is a multiple of `align` bytes.
    #[track_caller]
    pub fn load_aligned(&mut self, ty: Type, pointer: Value, align: u32) -> Value {
        self.attempt(|b| b.emit_load(b.own_type(ty)?, pointer, Some(align)))
    }

    /// Writes to an address that is aligned for the value.
    #[track_caller]
    pub fn store(&mut self, pointer: Value, value: impl Into<Operand>) {
        self.attempt(|b| b.emit_store(pointer, value.into(), None));
    }

    /// Writes to an address that is a multiple of `align` bytes.
    #[track_caller]
    pub fn store_aligned(&mut self, pointer: Value, value: impl Into<Operand>, align: u32) {
        self.attempt(|b| b.emit_store(pointer, value.into(), Some(align)));
    }

    /// The address of `pointer[index]`, where `pointer` points to the first of some `element`s. The index is signed.
    #[track_caller]
    pub fn element(&mut self, element: Type, pointer: Value, index: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_element(element, pointer, index.into()))
    }

    /// The address of a member of the struct, array or vector of type `aggregate` at `pointer`.
    #[track_caller]
    pub fn member(&mut self, aggregate: Type, pointer: Value, index: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_member(aggregate, pointer, index.into()))
    }

    /// Waits for the whole work-group, and makes its writes to buffers and work-group memory visible within it.
    #[track_caller]
    pub fn workgroup_barrier(&mut self) {
        self.barrier(Scope::Workgroup, Scope::Workgroup, Ordering::AcqRel);
    }
}

/// Vectors, aggregates and calls.
impl Builder {
    /// A vector, an array or a struct from its members, or a matrix from its columns. Of constants it makes a constant, also outside a function.
    #[track_caller]
    pub fn construct(&mut self, ty: Type, members: &[Value]) -> Value {
        self.attempt(|b| b.emit_construct(b.own_type(ty)?, &b.own_values(members)?))
    }

    /// A vector with `scalar` in each of its lanes.
    #[track_caller]
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.attempt(|b| b.emit_splat(scalar, lanes))
    }

    /// A lane of a vector, a column of a matrix, or a member of an array or a struct.
    #[track_caller]
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        self.attempt(|b| b.emit_extract(composite, index))
    }

    /// A copy of a vector, an array or a struct with one member changed.
    #[track_caller]
    pub fn insert(&mut self, composite: Value, index: u32, member: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let whole = b.own_value(composite)?;
            let ty = composite.inner_type();
            let member = b.settle(member.into(), || b.module.registry.member(ty, index.into()))?;
            b.emit_value(op::G_INSERT, ty, &[whole, member, index.into()])
        })
    }

    /// A vector of the chosen lanes, which count through `a` and then `b`.
    #[track_caller]
    pub fn shuffle(&mut self, a: Value, b: Value, lanes: &[u32]) -> Value {
        self.attempt(|builder| {
            let mut operands = builder.own_values(&[a, b])?;
            operands.extend(lanes.iter().map(|&lane| lane.into()));
            let ty = a.inner_type().scalar().checked_vector(lanes.len() as u64)?;
            builder.emit_value(op::G_SHUFFLE, ty, &operands)
        })
    }

    /// Calls a function, which need not be defined yet. If it returns nothing, the result is of no use.
    #[track_caller]
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Value {
        self.attempt(|b| {
            let func = b.own_function(function)?;
            b.emit_call(op::G_CALL, b.module.functions[func].result, func.into(), arguments)
        })
    }

    /// Calls the function at an address. It needs SPV_INTEL_function_pointers.
    #[track_caller]
    pub fn call_indirect(&mut self, result: Type, address: Value, arguments: &[Value]) -> Value {
        self.attempt(|b| b.emit_call(op::G_CALL_INDIRECT, b.own_type(result)?, b.own_value(address)?, arguments))
    }

    pub(super) fn emit_call(
        &mut self,
        op: Opcode,
        ty: ir::Type,
        callee: ir::Operand,
        arguments: &[Value],
    ) -> Result<Value> {
        let mut operands = self.own_values(arguments)?;
        operands.insert(0, callee);
        self.emit_value(op, ty, &operands)
    }

    pub(super) fn emit_extract(&mut self, composite: Value, index: u32) -> Result<Value> {
        let whole = self.own_value(composite)?;
        let ty = composite.inner_type();
        self.emit_value(
            op::G_EXTRACT,
            self.module.registry.member(ty, index.into()).unwrap_or(ty),
            &[whole, index.into()],
        )
    }

    pub(super) fn emit_splat(&mut self, scalar: Value, lanes: u32) -> Result<Value> {
        let ty = self.own_type(scalar.ty().vector(lanes))?;
        self.emit_construct(ty, &Operands::from_elem(self.own_value(scalar)?, lanes as usize))
    }

    pub(super) fn emit_construct(&mut self, ty: ir::Type, members: &[ir::Operand]) -> Result<Value> {
        if members.iter().any(|member| member.as_reg().is_some()) {
            return self.emit_value(op::G_CONSTRUCT, ty, members);
        }
        let registry = &self.module.registry;
        verify::without_function(registry, |checker| checker.inst(op::G_CONSTRUCT, ty, members))
            .map_err(|why| self.ill_formed(op::G_CONSTRUCT, ty, members, &why))?;
        self.checked_constant(
            registry.composite(ty, &members.iter().filter_map(|member| member.as_const()).collect::<Vec<_>>()),
        )
    }

    /// What the generated methods do. `stated` is the result's type, where the operands do not decide it.
    #[track_caller]
    pub(super) fn generic(&mut self, op: Opcode, stated: Option<Type>, operands: &[Operand]) -> Value {
        self.attempt(|b| {
            // Most calls are arithmetic on two numbers of one type.
            if let (&[first, second], [_, OperandRule::Same], ResultRule::OfOperand(0)) =
                (operands, op.info().operands, op.info().result)
                && let Some(ty) = first.known_type().filter(|ty| ty.is_numeric())
                && second.known_type().is_none_or(|other| other == ty)
            {
                return b.emit_value(op, ty, &[b.settle(first, || None)?, b.settle(second, || Some(ty))?]);
            }
            if op.has(Traits::IsAtomic) {
                check_orderings(op, operands)?;
            }
            let registry = &b.module.registry;
            let is_on_lanes = op.has(Traits::Elementwise) && !matches!(op, op::G_SELECT | op::G_FREEZE);
            let mut values = operands.iter().filter_map(|operand| operand.value());
            match values.find(|value| value.inner_type().is_interned()).filter(|&value| b.own_value(value).is_ok()) {
                Some(matrix) if is_on_lanes && registry.columns(matrix.inner_type()).is_some() => {
                    b.on_columns(op, stated, matrix, operands)
                }
                Some(matrix)
                    if (is_on_lanes || op == op::G_BITCAST)
                        && registry.cooperative_element(matrix.inner_type()).is_some() =>
                {
                    b.on_elements(op, stated, matrix, operands)
                }
                _ => b.emit_generic(op, stated, operands),
            }
        })
    }

    #[inline]
    pub(super) fn emit_generic(&mut self, op: Opcode, stated: Option<Type>, operands: &[Operand]) -> Result<Value> {
        let stated = stated.map(|ty| self.own_type(ty)).transpose()?;
        let mut settled = Operands::new();
        for (index, &operand) in operands.iter().enumerate() {
            let wanted = || operand_type(op, index, |other| operands[other].known_type(), stated);
            settled.push(self.settle(operand, wanted)?);
        }
        let registry = &self.module.registry;
        let body = &self.inside()?.body;
        let ty = stated.or_else(|| result_type(registry, op, |index| body.type_of(registry, settled[index])));
        match (op, ty.unwrap_or(ir::Type::VOID)) {
            // A front end need not find out whether a cast has anything to do.
            (
                op::G_TRUNC
                | op::G_ZEXT
                | op::G_SEXT
                | op::G_FPTRUNC
                | op::G_FPEXT
                | op::G_BITCAST
                | op::G_ADDRSPACE_CAST,
                ty,
            ) if ty == body.type_of(registry, settled[0]) => Ok(self.public_value(settled[0])),
            _ if op.is_terminator() => self.terminate(op, &settled).map(|inst| self.public_value(inst.into())),
            (_, ty) => self.emit_value(op, ty, &settled),
        }
    }
}
