//! The liberties that a module gives with floats, as the flags of each instruction.
//!
//! A kernel is exact unless a decoration says otherwise. A shader is the reverse.
//!
//! ```text
//! in a shader      OpFAdd      is  G_FADD fast;      with NoContraction  G_FADD nnan ninf nsz
//! ```

use super::annotations::Decorations;
use crate::ir::{EntryPoint, ExecutionMode, Flags, Module, Operand, Registry, Type};
use crate::tables::grammar::spv::{Decoration, ExecutionMode as Mode, FPFastMathMode, SourceLanguage};
use crate::tables::{Opcode, op};

const WIDTHS: [u32; 3] = [16, 32, 64];
const IGNORES_SPECIAL_VALUES: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ);

const MODES: [(u32, Flags); 7] = [
    (FPFastMathMode::NotNaN, Flags::NNAN),
    (FPFastMathMode::NotInf, Flags::NINF),
    (FPFastMathMode::NSZ, Flags::NSZ),
    (FPFastMathMode::AllowRecip, Flags::ARCP),
    (FPFastMathMode::AllowContract, Flags::CONTRACT),
    (FPFastMathMode::AllowReassoc, Flags::REASSOC),
    (FPFastMathMode::Fast, Flags::FAST_MATH),
];

#[derive(Default)]
pub struct Floats {
    /// For each of [`WIDTHS`], what every entry point allows an instruction with no decoration.
    defaults: [Flags; 3],
    /// Division and roots are as precise as OpenCL C asks by default, and no more.
    is_opencl_c: bool,
    /// A shader rounds or flushes otherwise than the generic opcodes do.
    pub is_unusual: bool,
}

fn flags_of(mask: u32) -> Flags {
    MODES.iter().filter(|(bit, _)| mask & bit != 0).map(|&(_, flags)| flags).collect()
}

impl Floats {
    /// Leaves each `FPFastMathDefault` of `module` allowing nothing, since the flags say the rest from here on.
    pub fn take_from(module: &mut Module, is_kernel: bool) -> Floats {
        let usual = if is_kernel { Flags::empty() } else { Flags::FAST_MATH };
        let mut defaults = None;
        let mut is_unusual = false;
        for entry in module.functions.values_mut().filter_map(|function| function.entry.as_mut()) {
            let own = WIDTHS.map(|width| default_of(&module.registry, entry, width, usual));
            let so_far: [Flags; 3] = defaults.unwrap_or(own);
            defaults = Some([0, 1, 2].map(|index| so_far[index] & own[index]));
            is_unusual |=
                entry.modes.iter().any(|it| matches!(it.mode, Mode::RoundingModeRTZ | Mode::DenormFlushToZero));
            for mode in entry.modes.iter_mut().filter(|mode| mode.mode == Mode::FPFastMathDefault) {
                // A kernel can say as much without the extension.
                match is_kernel {
                    true => *mode = ExecutionMode { mode: Mode::ContractionOff, operands: Vec::new() },
                    false => mode.operands[1] = module.registry.u32(0).into(),
                }
            }
        }
        let language = module.source.language.map(|(language, _)| language);
        Floats {
            defaults: defaults.unwrap_or([usual; 3]),
            is_opencl_c: is_kernel
                && matches!(language, Some(SourceLanguage::OpenCL_C | SourceLanguage::CPP_for_OpenCL)),
            is_unusual: is_unusual && !is_kernel,
        }
    }

    /// The flags of an instruction that works on `float`, which is `None` for a matrix.
    pub fn flags(&self, op: Opcode, float: Option<Type>, decorations: &mut Decorations) -> Flags {
        let width = float.map(Type::bits);
        let defaults = WIDTHS.iter().zip(self.defaults).filter(|&(&own, _)| width.is_none_or(|width| width == own));
        let default = defaults.fold(Flags::FAST_MATH, |all, (_, flags)| all & flags);
        let mut flags = decorations.take_word(Decoration::FPFastMathMode).map_or(default, flags_of);
        if decorations.take_flag(Decoration::NoContraction) {
            flags &= IGNORES_SPECIAL_VALUES;
        }
        // OpenCL rounds those of doubles correctly, and a root of halves is never so.
        let is_rough = match (op, width) {
            (op::OpFDiv | op::CL_sqrt, Some(32)) => self.is_opencl_c,
            (op::CL_sqrt, Some(16)) => true,
            _ => false,
        };
        if is_rough { flags | Flags::FPMATH } else { flags }
    }
}

fn default_of(registry: &Registry, entry: &EntryPoint, width: u32, usual: Flags) -> Flags {
    let mut flags = usual;
    let mut has_defaults = false;
    for ExecutionMode { mode, operands } in &entry.modes {
        match (*mode, &operands[..]) {
            (Mode::FPFastMathDefault, &[Operand::Type(ty), mask]) if ty == Type::float(width) => {
                return flags_of(registry.as_bits(mask).unwrap_or(0) as u32);
            }
            (Mode::FPFastMathDefault, _) => has_defaults = true,
            (Mode::SignedZeroInfNanPreserve, &[Operand::Lit(bits)]) if bits == width => flags -= IGNORES_SPECIAL_VALUES,
            _ => {}
        }
    }
    // Once one type has a default, the others allow nothing.
    if has_defaults { Flags::empty() } else { flags }
}
