//! Sets of types, as bit masks.

bitflags::bitflags! {
    /// A type's class is one element bit, one shape bit and at most one sign bit. A set holds a type when it contains
    /// its class.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct TypeSet: u64 {
        const Void = 1;
        const I1 = 1 << 1;
        const I8 = 1 << 2;
        const I16 = 1 << 3;
        const I32 = 1 << 4;
        const I64 = 1 << 5;
        const OddInt = 1 << 6;
        const WideInt = 1 << 7;
        const SignedInt = 1 << 8;
        const F16 = 1 << 9;
        const F32 = 1 << 10;
        const F64 = 1 << 11;
        const BF16 = 1 << 12;
        const FunctionPtr = 1 << 13;
        const GlobalPtr = 1 << 14;
        const ConstantPtr = 1 << 15;
        const LocalPtr = 1 << 16;
        const GenericPtr = 1 << 17;
        const OtherPtr = 1 << 18;
        const Array = 1 << 19;
        const Struct = 1 << 20;
        const Image = 1 << 21;
        const Sampler = 1 << 22;
        const SampledImage = 1 << 23;
        const OtherHandle = 1 << 24;
        const Token = 1 << 25;
        const OtherType = 1 << 26;

        const Scalar = 1 << 32;
        const V2 = 1 << 33;
        const V3 = 1 << 34;
        const V4 = 1 << 35;
        const V8 = 1 << 36;
        const V16 = 1 << 37;
        const OddVector = 1 << 38;

        const Signed = 1 << 48;
        const Unsigned = 1 << 49;
    }
}

impl TypeSet {
    pub const ELEMENTS: TypeSet = TypeSet::from_bits_truncate(0xFFFF_FFFF);
    /// The integers and the floats. `SignedInt` is neither: it is only the texel of an image.
    pub const NUMBERS: TypeSet =
        TypeSet::from_bits_truncate((Self::BF16.bits() << 1) - Self::I1.bits()).difference(Self::SignedInt);
    pub const SHAPES: TypeSet = TypeSet::from_bits_truncate(0xFFFF << 32);
    pub const SIGNS: TypeSet = TypeSet::Signed.union(TypeSet::Unsigned);
    /// The shapes that are one length each, the longest first.
    pub const LENGTHS: [(TypeSet, u32); 6] =
        [(Self::V16, 16), (Self::V8, 8), (Self::V4, 4), (Self::V3, 3), (Self::V2, 2), (Self::Scalar, 1)];
    pub const GROUPS: [TypeSet; 3] = [TypeSet::ELEMENTS, TypeSet::SHAPES, TypeSet::SIGNS];
}
