//! The type handle. Scalars, vectors and byte pointers are spelled out in it, so most questions need no registry.

use std::fmt;

use super::Space;

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The broad kind of a type, or of a vector's elements.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Kind {
            $($(#[$doc])* $name,)*
        }

        /// By number. There is one for each value of a handle's top four bits.
        pub(super) const KINDS: [Kind; 16] = [$(Kind::$name,)*];
    };
}

kinds! {
    Void,
    /// Of any width, without a sign. `i1` is the boolean.
    Int,
    /// Marked as signed, as Vulkan wants of some texels and stage variables. Only for moving and bitcasting.
    Signed,
    Float,
    BFloat,
    /// A pointer to bytes, which is also what a pointer with no known pointee is.
    Pointer,
    /// A convergence token; it produces no code.
    Token,
    // The rest are interned.
    TypedPointer,
    /// Also a matrix, whose elements are its columns.
    Array,
    Struct,
    Function,
    Opaque,
    Image,
    Sampler,
    SampledImage,
    /// Any other `OpType*`: events, pipes, queues, cooperative matrices.
    Handle,
}

/// A type. Equal types have equal handles.
///
/// The top 4 bits are the [`Kind`]. An inline type then has 13 bits of lanes (0 for a scalar) and 15 of width or
/// address space; an interned one has 23 bits of index and 5 of address space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

const KIND_SHIFT: u32 = 28;
const LANES_SHIFT: u32 = 15;
const INDEX_SHIFT: u32 = 5;

impl Type {
    pub const VOID: Type = Type::inline(Kind::Void, 0);
    pub const TOKEN: Type = Type::inline(Kind::Token, 0);
    pub const BOOL: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const F16: Type = Type::float(16);
    pub const F32: Type = Type::float(32);
    pub const F64: Type = Type::float(64);
    pub const BF16: Type = Type::inline(Kind::BFloat, 16);

    /// What the handle has room for. Readers refuse far less, which leaves the legalizer room to widen.
    pub const MAX_BITS: u32 = (1 << LANES_SHIFT) - 1;
    pub const MAX_LANES: u32 = (1 << (KIND_SHIFT - LANES_SHIFT)) - 1;
    pub(super) const MAX_INDEX: u32 = (1 << (KIND_SHIFT - INDEX_SHIFT)) - 1;

    const fn inline(kind: Kind, low: u32) -> Type {
        Type((kind as u32) << KIND_SHIFT | low & Type::MAX_BITS)
    }

    #[inline]
    pub(super) fn interned(kind: Kind, index: u32, space: Space) -> Type {
        Type((kind as u32) << KIND_SHIFT | index.min(Type::MAX_INDEX) << INDEX_SHIFT | space as u32)
    }

    #[inline]
    pub const fn int(bits: u32) -> Type {
        Type::inline(Kind::Int, bits)
    }

    #[inline]
    pub const fn signed(bits: u32) -> Type {
        Type::inline(Kind::Signed, bits)
    }

    /// An IEEE float of 16, 32 or 64 bits.
    #[inline]
    pub const fn float(bits: u32) -> Type {
        Type::inline(Kind::Float, bits)
    }

    #[inline]
    pub const fn pointer(space: Space) -> Type {
        Type::inline(Kind::Pointer, space as u32)
    }

    /// A vector of this type's scalars, even of one lane. With 0 lanes, the scalar.
    #[inline]
    pub const fn vector(self, lanes: u32) -> Type {
        if self.is_interned() { self } else { Type(self.scalar().0 | (lanes & Type::MAX_LANES) << LANES_SHIFT) }
    }

    /// Like [`Type::vector`], except that one lane is a scalar.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Type {
        self.vector(if lanes == 1 { 0 } else { lanes })
    }

    /// This type's scalars in the shape of `other`: `Type::BOOL.like(ty)` is what comparing two `ty` gives.
    #[inline]
    pub const fn like(self, other: Type) -> Type {
        self.vector(other.lane_field())
    }

    /// Integers of the same width and shape.
    #[inline]
    pub const fn as_int(self) -> Type {
        Type::int(self.bits()).like(self)
    }

    /// The element of a vector; any other type itself.
    #[inline]
    pub const fn scalar(self) -> Type {
        if self.is_interned() { self } else { Type(self.0 & !(Type::MAX_LANES << LANES_SHIFT)) }
    }

    #[inline]
    pub(super) const fn width_or_space(self) -> u32 {
        self.0 & if self.is_interned() { (1 << INDEX_SHIFT) - 1 } else { Type::MAX_BITS }
    }

    #[inline]
    pub(super) const fn lane_field(self) -> u32 {
        if self.is_interned() { 0 } else { self.0 >> LANES_SHIFT & Type::MAX_LANES }
    }

    /// 1 for all but vectors.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.lane_field() } else { 1 }
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        KINDS[(self.0 >> KIND_SHIFT) as usize]
    }

    /// Whether its kind is one of a run, which takes no look-up.
    #[inline(always)]
    const fn is_between(self, first: Kind, last: Kind) -> bool {
        (self.0 >> KIND_SHIFT).wrapping_sub(first as u32) <= last as u32 - first as u32
    }

    /// The width of a number or of a vector's numbers; 0 for all else.
    #[inline]
    pub const fn bits(self) -> u32 {
        if self.is_numeric() { self.0 & Type::MAX_BITS } else { 0 }
    }

    /// The bits of a float's fraction.
    #[inline]
    pub const fn mantissa_bits(self) -> u32 {
        match (self.kind(), self.bits()) {
            (Kind::BFloat, _) => 7,
            (_, 16) => 10,
            (_, 32) => 23,
            _ => 52,
        }
    }

    /// Where a pointer, or a vector of them, points.
    #[inline]
    pub fn space(self) -> Option<Space> {
        if self.is_pointer() { Space::ALL.get((self.0 & ((1 << INDEX_SHIFT) - 1)) as usize).copied() } else { None }
    }

    #[inline]
    pub const fn is_void(self) -> bool {
        self.0 == Type::VOID.0
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.lane_field() != 0
    }

    /// Like the other `is_` tests of numbers and pointers, true of their vectors too. Booleans are integers.
    #[inline]
    pub const fn is_int(self) -> bool {
        self.is_between(Kind::Int, Kind::Int)
    }

    #[inline]
    pub const fn is_bool(self) -> bool {
        self.scalar().0 == Type::BOOL.0
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        self.is_between(Kind::Float, Kind::BFloat)
    }

    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.is_between(Kind::Int, Kind::BFloat)
    }

    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.is_between(Kind::Pointer, Kind::Pointer) || self.is_between(Kind::TypedPointer, Kind::TypedPointer)
    }

    #[inline]
    pub const fn is_aggregate(self) -> bool {
        self.is_between(Kind::Array, Kind::Struct)
    }

    /// An image, a sampler or another type that only the driver can see into.
    #[inline]
    pub const fn is_handle(self) -> bool {
        self.is_between(Kind::Image, Kind::Handle)
    }

    #[inline]
    pub const fn is_interned(self) -> bool {
        self.0 >> KIND_SHIFT >= Kind::TypedPointer as u32
    }

    /// The handle as a number, for hashing.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    pub(super) const fn from_bits(bits: u32) -> Type {
        Type(bits)
    }

    /// The dense number of an interned type, for side tables.
    #[inline]
    pub fn index(self) -> Option<usize> {
        self.is_interned().then_some((self.0 >> INDEX_SHIFT & Type::MAX_INDEX) as usize)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind(), self.index(), self.space()) {
            _ if self.is_vector() => write!(f, "<{} x {:?}>", self.lanes(), self.scalar()),
            (kind, Some(index), _) => write!(f, "{kind:?}#{index}"),
            (_, _, Some(space)) => write!(f, "ptr({space:?})"),
            (Kind::Int, ..) => write!(f, "i{}", self.bits()),
            (Kind::Signed, ..) => write!(f, "s{}", self.bits()),
            (Kind::Float, ..) => write!(f, "f{}", self.bits()),
            (Kind::BFloat, ..) => write!(f, "bf16"),
            (Kind::Token, ..) => write!(f, "token"),
            _ => write!(f, "void"),
        }
    }
}
