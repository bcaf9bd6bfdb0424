//! The flags of an instruction.

bitflags::bitflags! {
    /// Each flag's name in `td/` and in MIR text is its name here in lower case.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u32 {
        const NSW = 1;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const INBOUNDS = 1 << 5;
        const NNAN = 1 << 6;
        const NINF = 1 << 7;
        const NSZ = 1 << 8;
        const ARCP = 1 << 9;
        const CONTRACT = 1 << 10;
        const AFN = 1 << 11;
        const REASSOC = 1 << 12;
        const VOLATILE = 1 << 13;
        const NONTEMPORAL = 1 << 14;
        /// This and the next three: the `FPRoundingMode` of a conversion.
        const RTE = 1 << 15;
        const RTZ = 1 << 16;
        const RTP = 1 << 17;
        const RTN = 1 << 18;
        /// `SaturatedConversion`.
        const SATURATE = 1 << 19;
        const NONUNIFORM = 1 << 20;
        /// From LLVM's `!fpmath`: a division or a square root may be as far off as OpenCL C allows.
        const FPMATH = 1 << 21;
    }
}

impl Flags {
    pub const FAST_MATH: Flags = Flags::from_bits_retain((Flags::REASSOC.bits() << 1) - Flags::NNAN.bits());
    pub const ROUNDING: Flags = Flags::RTE.union(Flags::RTZ).union(Flags::RTP).union(Flags::RTN);
}
