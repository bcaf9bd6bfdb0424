//! What methods take besides handles: numbers that find their own type, flags, scopes and orderings.

use std::hash::{Hash, Hasher};

use super::{Builder, Function, Type, Value, misuse};
use crate::base::{Const, Result};
use crate::ir;
use crate::ir::Flags;
use crate::ir::text::type_name;
use crate::tables::grammar::spv::{self, MemorySemantics};
use crate::tables::{Opcode, op};

/// A [`Value`], or a Rust number or `bool`.
///
/// A number takes the type that the instruction needs, so `b.add(x, 1)` works for an `x` of any width, vectors too.
/// Where nothing decides, it keeps its Rust type; an `f64` is then refused, since that is what Rust makes of `1.0`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Operand(pub(super) Form);

impl Hash for Operand {
    /// Numbers all hash alike, since floats have no hash.
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Form::Value(value) = self.0 {
            value.hash(state);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Form {
    Value(Value),
    Signed(i64, Option<ir::Type>),
    Unsigned(u64, Option<ir::Type>),
    Float(f64, Option<ir::Type>),
    Literal(u32),
    Type(Type),
    Ordering(Ordering),
}

macro_rules! numbers {
    ($($rust:ty => |$number:ident| $form:expr,)*) => {$(
        impl From<$rust> for Operand {
            #[inline]
            fn from($number: $rust) -> Operand {
                Operand($form)
            }
        }

        impl From<$rust> for Argument<'_> {
            fn from(operand: $rust) -> Self {
                Argument(ArgumentForm::Operand(operand.into()))
            }
        }
    )*};
}

numbers! {
    Value => |value| Form::Value(value),
    bool => |bit| Form::Unsigned(bit.into(), Some(ir::Type::BOOL)),
    i32 => |number| Form::Signed(number.into(), Some(ir::Type::I32)),
    i64 => |number| Form::Signed(number, Some(ir::Type::I64)),
    u32 => |number| Form::Unsigned(number.into(), Some(ir::Type::I32)),
    u64 => |number| Form::Unsigned(number, Some(ir::Type::I64)),
    f32 => |number| Form::Float(number.into(), Some(ir::Type::F32)),
    f64 => |number| Form::Float(number, None),
}

impl Operand {
    pub(super) fn literal(word: u32) -> Operand {
        Operand(Form::Literal(word))
    }

    pub(super) fn ty(ty: Type) -> Operand {
        Operand(Form::Type(ty))
    }

    pub(super) fn scope(scope: Scope) -> Operand {
        Operand::from(match scope {
            Scope::Invocation => spv::Scope::Invocation,
            Scope::Subgroup => spv::Scope::Subgroup,
            Scope::Workgroup => spv::Scope::Workgroup,
            Scope::Device => spv::Scope::Device,
            Scope::System => spv::Scope::CrossDevice,
        })
    }

    pub(super) fn ordering(ordering: Ordering) -> Operand {
        Operand(Form::Ordering(ordering))
    }

    pub(super) fn value(self) -> Option<Value> {
        if let Form::Value(value) = self.0 { Some(value) } else { None }
    }

    pub(super) fn known_type(self) -> Option<ir::Type> {
        self.value().map(Value::inner_type)
    }
}

/// An operand of a SPIR-V instruction, a decoration or an execution mode, made with `.into()`.
///
/// It is a [`Value`], a number, a [`Type`], a [`Function`] or a `&str`. SPIR-V's grammar decides whether a number is a
/// literal or a constant, and whether a `&str` is text or names enumerants, as `"Subgroup"` or `"Bias|Offset"` do.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a>(pub(super) ArgumentForm<'a>);

#[derive(Clone, Copy, Debug)]
pub(super) enum ArgumentForm<'a> {
    Operand(Operand),
    Function(Function),
    Text(&'a str),
}

impl From<Type> for Argument<'_> {
    fn from(ty: Type) -> Self {
        Argument(ArgumentForm::Operand(Operand::ty(ty)))
    }
}

impl From<Function> for Argument<'_> {
    fn from(function: Function) -> Self {
        Argument(ArgumentForm::Function(function))
    }
}

impl<'a> From<&'a str> for Argument<'a> {
    fn from(text: &'a str) -> Self {
        Argument(ArgumentForm::Text(text))
    }
}

/// Which invocations an atomic, a fence or a barrier concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Scope {
    /// This one alone.
    Invocation,
    /// Those that run in lockstep with it.
    Subgroup,
    /// Its work-group.
    Workgroup,
    /// All on the device.
    Device,
    /// All on every device, and the host.
    System,
}

/// How an atomic, a fence or a barrier orders other accesses to buffers and work-group memory, as in C++ and Rust.
///
/// A load cannot release and a store cannot acquire. An exchange that fails is a load, and orders no more than one that
/// succeeds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Ordering {
    /// Not at all.
    Relaxed,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both.
    AcqRel,
    /// Both, in one order that all agree on.
    SeqCst,
}

impl Ordering {
    fn semantics(self) -> u32 {
        let order = match self {
            Ordering::Relaxed => return 0,
            Ordering::Acquire => MemorySemantics::Acquire,
            Ordering::Release => MemorySemantics::Release,
            Ordering::AcqRel => MemorySemantics::AcquireRelease,
            Ordering::SeqCst => MemorySemantics::SequentiallyConsistent,
        };
        order | MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory
    }
}

/// Refuses the orderings that C11 does not allow on `op`.
pub(super) fn check_orderings(op: Opcode, operands: &[Operand]) -> Result<()> {
    use Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
    let ordering = |index: usize| match operands.get(index) {
        Some(&Operand(Form::Ordering(ordering))) => Some(ordering),
        _ => None,
    };
    Err(misuse(match (op, ordering(2), ordering(3)) {
        (op::G_ATOMIC_LOAD, Some(Release | AcqRel), _) => "a load cannot release",
        (op::G_ATOMIC_STORE, Some(Acquire | AcqRel), _) => "a store cannot acquire",
        (_, _, Some(Release | AcqRel)) => "an exchange that fails only loads, so `if_unequal` cannot release",
        (_, Some(Relaxed | Release), Some(Acquire)) | (_, Some(Relaxed | Acquire | Release | AcqRel), Some(SeqCst)) => {
            "`if_unequal` cannot order more than `if_equal`"
        }
        _ => return Ok(()),
    }))
}

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident $bits:ident,)*) => {
        /// A promise about one instruction, or a change to it; see [`Builder::with`].
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum Flag { $($(#[$doc])* $name,)* }

        impl Flag {
            pub(super) fn bits(self) -> Flags {
                match self { $(Flag::$name => Flags::$bits,)* }
            }
        }
    };
}

flags! {
    /// The signed result does not wrap.
    NoSignedWrap NSW,
    /// The unsigned result does not wrap.
    NoUnsignedWrap NUW,
    /// The division or shift loses no bits.
    Exact EXACT,
    /// The address stays inside its object.
    InBounds INBOUNDS,
    /// No operand or result is a NaN.
    NoNaN NNAN,
    /// No operand or result is infinite.
    NoInf NINF,
    /// The sign of a zero does not matter.
    NoSignedZero NSZ,
    /// A division may become a multiplication by the reciprocal.
    Reciprocal ARCP,
    /// It may be fused with another, as a multiplication with an addition.
    Contract CONTRACT,
    /// A function may be approximated.
    Approximate AFN,
    /// Operations may be regrouped.
    Reassociate REASSOC,
    /// The access may be neither removed nor merged.
    Volatile VOLATILE,
    /// The memory will not be used again soon.
    Nontemporal NONTEMPORAL,
    /// The conversion rounds to nearest, ties to even.
    RoundToEven RTE,
    /// The conversion rounds towards zero.
    RoundToZero RTZ,
    /// The conversion rounds up.
    RoundUp RTP,
    /// The conversion rounds down.
    RoundDown RTN,
    /// The descriptor that it reaches may differ between invocations.
    NonUniform NONUNIFORM,
    /// The division may be 2.5 ulp off, or the square root 3, as in OpenCL C. This is LLVM's `!fpmath`.
    FpMath FPMATH,
}

impl Builder {
    /// `wanted` gives the type for a number, if something decides it.
    #[inline]
    pub(super) fn settle(&self, operand: Operand, wanted: impl FnOnce() -> Option<ir::Type>) -> Result<ir::Operand> {
        match operand.0 {
            Form::Value(value) => self.own_value(value),
            Form::Literal(word) => Ok(word.into()),
            Form::Type(ty) => self.own_type(ty).map(Into::into),
            Form::Ordering(ordering) => Ok(self.module.registry.u32(ordering.semantics()).into()),
            _ => self.number(operand, wanted()).map(Into::into),
        }
    }

    pub(super) fn number(&self, operand: Operand, wanted: Option<ir::Type>) -> Result<Const> {
        let registry = &self.module.registry;
        let (integer, ty) = match operand.0 {
            Form::Signed(number, natural) => (i128::from(number), wanted.or(natural)),
            Form::Unsigned(number, natural) => (i128::from(number), wanted.or(natural)),
            Form::Float(number, natural) => {
                let untyped = || {
                    misuse(format!("nothing gives {number:?} a type; use `constant`, or in Rust write `{number:?}f32`"))
                };
                return match wanted.or(natural).ok_or_else(untyped)? {
                    ty if ty.is_float() => Ok(registry.float(ty, number)),
                    ty => Err(misuse(format!("{number:?} is no value of type `{}`", type_name(registry, ty)))),
                };
            }
            _ => return Err(misuse("this must be a number")),
        };
        let ty = ty.ok_or_else(|| misuse(format!("nothing gives {integer} a type; use `constant`")))?;
        let fits = ty.bits() > 64 || (-(1 << ty.bits()) / 2..1 << ty.bits()).contains(&integer);
        match ty {
            _ if ty.is_float() => Ok(registry.float(ty, integer as f64)),
            _ if ty.is_numeric() && fits && integer < 0 => Ok(registry.int(ty, integer as i64)),
            _ if ty.is_numeric() && fits => Ok(registry.bits(ty, integer as u64)),
            _ => Err(misuse(format!("{integer} is no value of type `{}`", type_name(registry, ty)))),
        }
    }
}
