//! What the Builder hands out. Each handle knows its maker, so one that strays is an error and never a wrong index.

use std::fmt;

use super::{Builder, Space, misuse};
use crate::base::{self, Func, Result, limits};
use crate::ir::{self, Kind};
use crate::verify;

/// Who made a handle: a builder, by a random number, or one of its functions, by the numbers after that.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Owner(u32);

impl Owner {
    /// Of a type that is the same in every module.
    const ANYONE: Owner = Owner(0);
    /// Of a type that does not exist, or of what a failed call returned.
    const NOBODY: Owner = Owner(1);

    pub fn from_random(bits: u64) -> Owner {
        Owner((bits >> 33) as u32 + 2)
    }

    pub fn of_function(self, func: Func) -> Owner {
        Owner(self.0.wrapping_add(func.as_u32() + 1))
    }
}

/// What a method returns once the builder has failed.
pub(super) trait Failed {
    const FAILED: Self;
}

impl Failed for () {
    const FAILED: () = ();
}

/// A type. Integers have no sign: the instructions do, as `sdiv` and `udiv`.
///
/// Numbers, vectors and pointers need no builder. Arrays, structs and images come from one, and belong to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    inner: ir::Type,
    owner: Owner,
}

impl Failed for Type {
    const FAILED: Type = Type { inner: ir::Type::VOID, owner: Owner::NOBODY };
}

impl Type {
    /// No value: the result of a function that returns nothing.
    pub const VOID: Type = Type::plain(ir::Type::VOID);
    /// What comparisons give; an integer of one bit.
    pub const BOOL: Type = Type::int(1);
    /// An 8-bit integer.
    pub const I8: Type = Type::int(8);
    /// A 16-bit integer.
    pub const I16: Type = Type::int(16);
    /// A 32-bit integer.
    pub const I32: Type = Type::int(32);
    /// A 64-bit integer.
    pub const I64: Type = Type::int(64);
    /// An IEEE half.
    pub const F16: Type = Type::plain(ir::Type::F16);
    /// An IEEE single.
    pub const F32: Type = Type::plain(ir::Type::F32);
    /// An IEEE double.
    pub const F64: Type = Type::plain(ir::Type::F64);
    /// A bfloat16.
    pub const BF16: Type = Type::plain(ir::Type::BF16);
    /// The result of the `convergence_*` methods.
    pub const TOKEN: Type = Type::plain(ir::Type::TOKEN);
    /// A pointer into a buffer that the host passes to a kernel.
    pub const GLOBAL_POINTER: Type = Type::pointer(Space::CrossWorkgroup);

    const fn plain(inner: ir::Type) -> Type {
        Type { inner, owner: Owner::ANYONE }
    }

    /// An integer of 1 to 4096 bits. Any other width is an error where the type is used.
    pub const fn int(bits: u32) -> Type {
        if bits == 0 || bits > limits::INTEGER_BITS { Type::FAILED } else { Type::plain(ir::Type::int(bits)) }
    }

    /// A pointer. It has no pointee: each load and each address computation names the type that it wants.
    pub const fn pointer(space: Space) -> Type {
        Type::plain(ir::Type::pointer(space))
    }

    /// A vector of 1 to 4096 of these numbers or pointers. Anything else is an error where the type is used.
    pub const fn vector(self, lanes: u32) -> Type {
        let is_lane =
            (self.inner.is_numeric() || matches!(self.inner.kind(), Kind::Pointer)) && !self.inner.is_vector();
        if is_lane && lanes > 0 && lanes <= limits::VECTOR_LANES {
            Type::plain(self.inner.vector(lanes))
        } else {
            Type::FAILED
        }
    }

    /// The type of a vector's lanes; any other type itself.
    pub const fn scalar(self) -> Type {
        Type { inner: self.inner.scalar(), ..self }
    }

    /// The length of a vector; `None` for any other type.
    pub const fn lanes(self) -> Option<u32> {
        if self.inner.is_vector() { Some(self.inner.lanes()) } else { None }
    }

    /// The width of a number, or of a vector's numbers.
    pub const fn bits(self) -> Option<u32> {
        if self.inner.is_numeric() { Some(self.inner.bits()) } else { None }
    }

    /// Whether it is an integer or a boolean, or a vector of them.
    pub const fn is_int(self) -> bool {
        self.inner.is_int()
    }

    /// Whether it is a float or a vector of them.
    pub const fn is_float(self) -> bool {
        self.inner.is_float()
    }

    /// Where a pointer points; `None` for any other type.
    pub fn space(self) -> Option<Space> {
        self.inner.space()
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

/// A constant or an address of a global, good in any function, or a result, good in the function that computes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value {
    operand: ir::Operand,
    owner: Owner,
    ty: Type,
}

impl Failed for Value {
    const FAILED: Value = Value { operand: ir::Operand::Lit(0), owner: Owner::NOBODY, ty: Type::FAILED };
}

impl Value {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }

    pub(super) fn inner_type(self) -> ir::Type {
        self.ty.inner
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $name {
            pub(super) index: u32,
            pub(super) owner: Owner,
        }

        impl Failed for $name {
            const FAILED: $name = $name { index: 0, owner: Owner::NOBODY };
        }
    };
}

handle! {
    /// A function, a kernel or a shader that has been declared.
    Function
}

handle! {
    /// A basic block of the function that is being built.
    Block
}

handle! {
    /// A mutable variable of the function that is being built. It has no address, and becomes SSA values.
    Variable
}

impl Builder {
    #[inline]
    pub(super) fn public_type(&self, inner: ir::Type) -> Type {
        Type { inner, owner: if inner.is_interned() { self.owner } else { Owner::ANYONE } }
    }

    #[inline]
    pub(super) fn own_type(&self, ty: Type) -> Result<ir::Type> {
        match ty.owner {
            owner if owner == Owner::ANYONE || owner == self.owner => Ok(ty.inner),
            Owner::NOBODY => Err(misuse(format!(
                "this type does not exist: an integer has 1 to {} bits, and a vector 1 to {} numbers or pointers",
                limits::INTEGER_BITS,
                limits::VECTOR_LANES
            ))),
            _ => Err(misuse("this type belongs to another builder")),
        }
    }

    pub(super) fn own_types(&self, types: &[Type]) -> Result<Vec<ir::Type>> {
        types.iter().map(|&ty| self.own_type(ty)).collect()
    }

    pub(super) fn intern(&self, data: ir::TypeData) -> Result<Type> {
        verify::intern_type(&self.module.registry, data).map(|ty| self.public_type(ty))
    }

    /// `operand` is a constant, or a register of the current function.
    #[inline]
    pub(super) fn public_value(&self, operand: ir::Operand) -> Value {
        let (ty, owner) = match (operand, &self.current) {
            (ir::Operand::Reg(inst), Some(current)) => (current.body[inst].ty, current.owner),
            (ir::Operand::Const(constant), _) => (self.module.registry.const_type(constant), self.owner),
            _ => return Value::FAILED,
        };
        Value { operand, owner, ty: self.public_type(ty) }
    }

    #[inline(always)]
    pub(super) fn own_value(&self, value: Value) -> Result<ir::Operand> {
        match &self.current {
            Some(current) if value.owner == current.owner => Ok(current.body.resolve(value.operand)),
            _ if value.owner == self.owner => Ok(value.operand),
            _ => Err(misuse("this value belongs to another function or builder; pass it as an argument")),
        }
    }

    pub(super) fn own_values(&self, values: &[Value]) -> Result<ir::Operands> {
        values.iter().map(|&value| self.own_value(value)).collect()
    }

    pub(super) fn own_constant(&self, value: Value) -> Result<base::Const> {
        self.own_value(value)?.as_const().ok_or_else(|| misuse("this value must be a constant"))
    }

    pub(super) fn own_function(&self, function: Function) -> Result<Func> {
        (function.owner == self.owner)
            .then(|| Func::from_u32(function.index))
            .ok_or_else(|| misuse("this function belongs to another builder"))
    }

    pub(super) fn own_block(&self, block: Block) -> Result<base::Block> {
        let is_own = block.owner == self.inside()?.owner;
        is_own
            .then(|| base::Block::from_u32(block.index))
            .ok_or_else(|| misuse("this block belongs to another function"))
    }
}
