//! The operations that are both instructions and constant expressions, with the flags that each can have.
//!
//! The verifier has the rules for their types. Only what is folded away before it could look is checked here.

use smallvec::smallvec;

use super::Site;
use crate::base::{Const, Error, Result};
use crate::front::llvm::unsupported;
use crate::ir::{ConstData, Flags, Kind, Operand, Operands, POISON_LANE, Registry, Type};
use crate::tables::{Opcode, op};

/// A register or a constant, with the type that LLVM gives it.
#[derive(Clone, Copy)]
pub struct Value {
    pub operand: Operand,
    pub ty: Type,
}

impl Value {
    pub fn of(registry: &Registry, constant: Const) -> Value {
        Value { operand: constant.into(), ty: registry.const_type(constant) }
    }
}

/// An operation that is not in a function or a constant yet.
pub struct Operation {
    pub op: Opcode,
    pub flags: Flags,
    pub ty: Type,
    pub operands: Operands,
}

impl Operation {
    #[inline(always)]
    fn new<const N: usize>(op: Opcode, flags: Flags, ty: Type, operands: [Operand; N]) -> Result<Operation> {
        Ok(Operation { op, flags, ty, operands: Operands::from_slice(&operands) })
    }

    /// One that needs no code, since its result is known.
    fn same_as(operand: impl Into<Operand>, ty: Type) -> Result<Operation> {
        Operation::new(op::G_COPY, Flags::empty(), ty, [operand.into()])
    }
}

/// The predicate of an `fcmp`, by its number in bitcode.
#[derive(Clone, Copy)]
pub struct FloatPredicate(u8);

impl FloatPredicate {
    /// Those between `false` and `true`.
    #[rustfmt::skip]
    const OPCODES: [Opcode; 14] = [
        op::G_FCMP_OEQ, op::G_FCMP_OGT, op::G_FCMP_OGE, op::G_FCMP_OLT, op::G_FCMP_OLE, op::G_FCMP_ONE, op::G_FCMP_ORD,
        op::G_FCMP_UNO, op::G_FCMP_UEQ, op::G_FCMP_UGT, op::G_FCMP_UGE, op::G_FCMP_ULT, op::G_FCMP_ULE, op::G_FCMP_UNE,
    ];

    pub fn numbered(number: u64) -> Option<FloatPredicate> {
        (number < 16).then_some(FloatPredicate(number as u8))
    }

    pub fn named(name: &[u8]) -> Option<FloatPredicate> {
        const NAMES: &[u8; 42] = b"oeqogtogeoltoleoneordunouequgtugeultuleune";
        Some(FloatPredicate(match name {
            b"false" => 0,
            b"true" => 15,
            &[a, b, c] => NAMES.as_chunks().0.iter().position(|known| *known == [a, b, c])? as u8 + 1,
            _ => return None,
        }))
    }
}

const WRAP_FLAGS: Flags = Flags::NSW.union(Flags::NUW);

/// The fast-math flags, if `ty` can have them.
pub(super) fn fast_math(flags: Flags, ty: Type) -> Flags {
    if ty.is_float() { flags & Flags::FAST_MATH } else { Flags::empty() }
}

impl Site<'_> {
    pub fn unary(self, op: Opcode, flags: Flags, value: Value) -> Result<Operation> {
        Operation::new(op, fast_math(flags, value.ty), value.ty, [value.operand])
    }

    #[inline(always)]
    pub fn binary(self, op: Opcode, flags: Flags, a: Value, b: Value) -> Result<Operation> {
        let allowed = match op {
            op::G_FADD | op::G_FSUB | op::G_FMUL | op::G_FDIV | op::G_FREM => Flags::FAST_MATH,
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_SHL => WRAP_FLAGS,
            op::G_UDIV | op::G_SDIV | op::G_LSHR | op::G_ASHR => Flags::EXACT,
            op::G_OR => Flags::DISJOINT,
            _ => Flags::empty(),
        };
        Operation::new(op, flags & allowed, a.ty, [a.operand, b.operand])
    }

    #[inline]
    pub fn compare_integers(self, op: Opcode, a: Value, b: Value) -> Result<Operation> {
        Operation::new(op, Flags::empty(), Type::BOOL.like(a.ty), [a.operand, b.operand])
    }

    #[inline]
    pub fn compare_floats(self, predicate: FloatPredicate, flags: Flags, a: Value, b: Value) -> Result<Operation> {
        let ty = Type::BOOL.like(a.ty);
        match FloatPredicate::OPCODES.get(usize::from(predicate.0).wrapping_sub(1)) {
            Some(&op) => Operation::new(op, flags & Flags::FAST_MATH, ty, [a.operand, b.operand]),
            None => Operation::same_as(self.registry.bits(ty, (predicate.0 != 0).into()), ty),
        }
    }

    pub fn cast(self, op: Opcode, flags: Flags, value: Value, to: Type) -> Result<Operation> {
        let from = value.ty;
        let allowed = match op {
            op::G_BITCAST | op::G_ADDRSPACE_CAST if from == to => return Operation::same_as(value.operand, to),
            op::G_BITCAST | op::G_ADDRSPACE_CAST if from.is_handle() || to.is_handle() => {
                return self.cast_handle(value, to);
            }
            // Only a byte type is cast like this.
            op::G_BITCAST if from.is_int() && to.is_pointer() => return self.cast(op::G_INTTOPTR, flags, value, to),
            op::G_BITCAST if from.is_pointer() && to.is_int() => return self.cast(op::G_PTRTOINT, flags, value, to),
            op::G_TRUNC => WRAP_FLAGS,
            op::G_ZEXT | op::G_SEXT | op::G_UITOFP | op::G_SITOFP => Flags::NNEG,
            op::G_FPTRUNC | op::G_FPEXT => Flags::FAST_MATH,
            _ => Flags::empty(),
        };
        Operation::new(op, flags & allowed, to, [value.operand])
    }

    /// With typed pointers a handle can be cast like any pointer, but only its null means anything to SPIR-V.
    fn cast_handle(self, value: Value, to: Type) -> Result<Operation> {
        self.require_sized(to)?;
        match value.operand {
            Operand::Const(constant) if self.registry.is_null(constant) => {
                Operation::same_as(self.registry.null(to), to)
            }
            _ => Err(unsupported(self.at, &format!("a cast of {} to {}", self.name(value.ty), self.name(to)))),
        }
    }

    #[inline]
    pub fn select(self, flags: Flags, test: Value, if_true: Value, if_false: Value) -> Result<Operation> {
        let ty = if_true.ty;
        Operation::new(op::G_SELECT, fast_math(flags, ty), ty, [test.operand, if_true.operand, if_false.operand])
    }

    /// `getelementptr`.
    pub fn element_address(self, flags: Flags, element: Type, base: Value, indices: &[Value]) -> Result<Operation> {
        self.require(base.ty.is_pointer(), base.ty, "a pointer")?;
        if indices.is_empty() {
            return Operation::same_as(base.operand, base.ty);
        }
        let vector = indices.iter().find(|index| index.ty.is_vector() && !base.ty.is_vector());
        let ty = vector.map_or(base.ty, |index| base.ty.like(index.ty));
        let mut inside = element;
        let mut operands: Operands = smallvec![base.operand, element.into(), indices[0].operand];
        for index in &indices[1..] {
            // SPIR-V wants a struct's index as an `i32`.
            let field = self.registry.as_bits(index.operand).filter(|_| inside.kind() == Kind::Struct);
            let narrowed =
                field.filter(|_| index.ty != Type::I32 && index.ty.is_int()).and_then(|it| it.try_into().ok());
            operands.push(narrowed.map_or(index.operand, |field| self.registry.u32(field).into()));
            inside = self.registry.member(inside, field.unwrap_or(0)).unwrap_or(inside);
        }
        Ok(Operation { op: op::G_GEP, flags: flags & (Flags::INBOUNDS | Flags::NUW), ty, operands })
    }

    /// The lane that `index` names: `None` if that is not known yet, and out of range for poison.
    #[inline(always)]
    fn lane(self, vector: Value, index: Value) -> Result<Option<u32>> {
        self.require(vector.ty.is_vector(), vector.ty, "a vector")?;
        self.require(index.ty.is_int() && !index.ty.is_vector(), index.ty, "an integer index")?;
        Ok(self.registry.as_bits(index.operand).map(|lane| u32::try_from(lane).unwrap_or(u32::MAX)))
    }

    #[inline]
    pub fn extract_element(self, vector: Value, index: Value) -> Result<Operation> {
        let ty = vector.ty.scalar();
        let none = Flags::empty();
        match self.lane(vector, index)? {
            Some(lane) if lane >= vector.ty.lanes() => Operation::same_as(self.registry.undef(ty), ty),
            Some(lane) => Operation::new(op::G_EXTRACT, none, ty, [vector.operand, Operand::Lit(lane)]),
            None => Operation::new(op::G_EXTRACT_DYNAMIC, none, ty, [vector.operand, index.operand]),
        }
    }

    #[inline]
    pub fn insert_element(self, vector: Value, value: Value, index: Value) -> Result<Operation> {
        let ty = vector.ty;
        let none = Flags::empty();
        let lane = self.lane(vector, index)?;
        match lane {
            Some(lane) if lane >= ty.lanes() => Operation::same_as(self.registry.undef(ty), ty),
            Some(lane) => Operation::new(op::G_INSERT, none, ty, [vector.operand, value.operand, Operand::Lit(lane)]),
            None => Operation::new(op::G_INSERT_DYNAMIC, none, ty, [vector.operand, value.operand, index.operand]),
        }
    }

    pub fn shuffle(self, a: Value, b: Value, mask: Value) -> Result<Operation> {
        self.require(a.ty.is_vector(), a.ty, "a vector")?;
        self.require(mask.ty.is_vector() && mask.ty.scalar() == Type::I32, mask.ty, "a vector of `i32`")?;
        self.registry.spend_lanes(mask.ty, self.loc())?;
        let bad_mask = || self.error("a shuffle's mask must be a constant whose lanes are in range");
        let lane = |constant| match *self.registry.const_data(constant) {
            ConstData::Undef => Ok(Operand::Lit(POISON_LANE)),
            ConstData::Null => Ok(Operand::Lit(0)),
            ConstData::Bits(lane) if lane < 2 * u64::from(a.ty.lanes()) => Ok(Operand::Lit(lane as u32)),
            _ => Err(bad_mask()),
        };
        let mut operands: Operands = smallvec![a.operand, b.operand];
        let constant = mask.operand.as_const().ok_or_else(bad_mask)?;
        match self.registry.const_data(constant) {
            ConstData::Composite(lanes) => {
                lanes.iter().try_for_each(|&each| lane(each).map(|lane| operands.push(lane)))?
            }
            _ => operands.resize(2 + mask.ty.lanes() as usize, lane(constant)?),
        }
        Ok(Operation { op: op::G_SHUFFLE, flags: Flags::empty(), ty: a.ty.like(mask.ty), operands })
    }

    pub fn extract_value(self, aggregate: Value, path: &[u64]) -> Result<Operation> {
        let operands = self.with_path(smallvec![aggregate.operand], path)?;
        let ty = self.registry.member_along(aggregate.ty, &operands[1..]).unwrap_or(aggregate.ty);
        Ok(Operation { op: op::G_EXTRACT, flags: Flags::empty(), ty, operands })
    }

    pub fn insert_value(self, aggregate: Value, value: Value, path: &[u64]) -> Result<Operation> {
        let operands = self.with_path(smallvec![aggregate.operand, value.operand], path)?;
        Ok(Operation { op: op::G_INSERT, flags: Flags::empty(), ty: aggregate.ty, operands })
    }

    fn with_path(self, mut operands: Operands, path: &[u64]) -> Result<Operands> {
        if path.is_empty() || path.iter().any(|&index| index >= u32::MAX.into()) {
            return Err(self.error("expected the index of a member"));
        }
        operands.extend(path.iter().map(|&index| Operand::Lit(index as u32)));
        Ok(operands)
    }

    #[cold]
    pub(super) fn ill_typed(self, why: String) -> Error {
        self.error(format!("type mismatch: {why}"))
    }
}
