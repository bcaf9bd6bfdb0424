//! Tells the driver which liberties it may take with floats.
//!
//! A kernel is exact unless a decoration says otherwise. A shader is the reverse, so an operation without fast-math
//! flags needs `NoContraction` and `SignedZeroInfNanPreserve`. SPV_KHR_float_controls2 replaces those two, and
//! `ContractionOff`, with one `FPFastMathDefault` for each type.

use hashbrown::HashMap;

use super::Printer;
use super::needs::Contents;
use super::words::{Id, Section};
use crate::base::{Const, Func, Inst, Result};
use crate::ir::{Body, ExecutionMode, Flags, Kind, Module, Operand, Type};
use crate::tables::grammar::spv::{Decoration, ExecutionMode as Mode, ExecutionModel, FPFastMathMode};
use crate::tables::grammar::{Capability, OperandKind, Roles, Version};
use crate::target::Device;

/// A set of widths of floats: 16, 32 and 64 are each a bit already.
pub type Widths = u32;

/// What instructions say about NaNs, infinities and signed zeros.
#[derive(Clone, Copy, Default)]
pub struct FloatDemands {
    /// The floats for which some instruction needs them kept.
    pub strict: Widths,
    /// The floats for which some instruction has flags that give them all up.
    pub relaxed: Widths,
}

impl FloatDemands {
    /// Says whether that changed anything.
    pub fn add(&mut self, other: FloatDemands) -> bool {
        let is_new = other.strict & !self.strict | other.relaxed & !self.relaxed != 0;
        self.strict |= other.strict;
        self.relaxed |= other.relaxed;
        is_new
    }
}

const WIDTHS: [u32; 3] = [16, 32, 64];
const IGNORES_SPECIAL_VALUES: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ);

/// The bits that every version has.
const CORE_MODES: [(Flags, u32); 4] = [
    (Flags::NNAN, FPFastMathMode::NotNaN),
    (Flags::NINF, FPFastMathMode::NotInf),
    (Flags::NSZ, FPFastMathMode::NSZ),
    (Flags::ARCP, FPFastMathMode::AllowRecip),
];
const FLOAT_CONTROLS2_MODES: [(Flags, u32); 3] = [
    (Flags::CONTRACT, FPFastMathMode::AllowContract),
    (Flags::REASSOC, FPFastMathMode::AllowReassoc),
    (Flags::CONTRACT.union(Flags::REASSOC), FPFastMathMode::AllowTransform),
];

pub fn uses_float_controls2(module: &Module, device: &Device) -> bool {
    let states_default = || {
        let entries = module.live_functions().filter_map(|(_, function)| function.entry.as_ref());
        entries.flat_map(|entry| &entry.modes).any(|mode| mode.mode == Mode::FPFastMathDefault)
    };
    // Its execution mode takes ids, which SPIR-V 1.2 brought.
    device.can_reach(Version::V1_2)
        && (device.has_capability(Capability::FloatControls2)
            || device.can_declare(Capability::FloatControls2) && states_default())
}

fn mask_of(flags: Flags, modes: &[(Flags, u32)]) -> u32 {
    modes.iter().filter(|(needed, _)| flags.contains(*needed)).map(|(_, bit)| bit).sum()
}

impl Printer<'_> {
    /// Decorates an instruction that may work on floats.
    #[inline]
    pub fn control_floats(&mut self, func: Func, body: &Body, inst: Inst, roles: Roles) -> Result<()> {
        let flags = body[inst].flags;
        let id = self.functions.register(inst);
        let first = body.operands(inst).first().map_or(Type::VOID, |&first| body.type_of(self.registry, first));
        let width = |ty: Type| if ty.kind() == Kind::Float { ty.bits() } else { 0 };
        let widths = width(body[inst].ty) | width(first);
        let is_stated = |kind| body.decorations(inst).iter().any(|decoration| decoration.kind == kind);
        if widths == 0 || is_stated(Decoration::FPFastMathMode) || is_stated(Decoration::NoContraction) {
            return Ok(());
        }
        let is_exact = !flags.contains(Flags::REASSOC) && roles.has(Roles::TakesNoContraction);
        let keeps_special_values = !flags.contains(IGNORES_SPECIAL_VALUES) && !roles.has(Roles::ConvertsIntegers);
        if self.is_vulkan && (keeps_special_values || is_exact && self.float_controls2) {
            self.functions.printed[func].floats.strict |= widths;
        } else if flags.contains(IGNORES_SPECIAL_VALUES) {
            self.functions.printed[func].floats.relaxed |= widths;
        }
        let mask = if self.float_controls2 {
            mask_of(flags, &CORE_MODES) | mask_of(flags, &FLOAT_CONTROLS2_MODES)
        } else if self.is_vulkan {
            let may_round = is_exact && !roles.has(Roles::NeverRounds);
            return if may_round { self.forbid_contraction(id) } else { Ok(()) };
        } else if roles.has(Roles::TakesFastMathMode) {
            mask_of(flags, &CORE_MODES) | mask_of(flags, &[(Flags::FAST_MATH, FPFastMathMode::Fast)])
        } else {
            0
        };
        if mask == 0 {
            return Ok(());
        }
        if self.float_controls2 && !roles.has(Roles::TakesFastMathMode) {
            self.require_capability(Capability::FloatControls2, "fast-math flags");
        }
        self.decorate(id, Decoration::FPFastMathMode, &[mask.into()])
    }

    /// Nearly every operation on floats has this, so after the first it is only three words.
    #[inline]
    fn forbid_contraction(&mut self, id: Id) -> Result<()> {
        let section = self.sections.get(Section::Annotations);
        match *section.as_slice() {
            [.., first, _, kind] if self.declarations.contraction_end == section.len() => {
                section.extend_from_slice(&[first, id.word(), kind]);
                self.declarations.contraction_end += 3;
            }
            _ => {
                let start = section.len();
                self.decorate(id, Decoration::NoContraction, &[])?;
                let end = self.sections.get(Section::Annotations).len();
                self.declarations.contraction_end = if end == start + 3 { end } else { 0 };
            }
        }
        Ok(())
    }

    /// The floats in the `variables` of a compute shader. Vulkan may lose special values even in a load or a select.
    pub fn moved_floats(&self, model: u32, variables: impl Iterator<Item = Const>) -> Widths {
        if model != ExecutionModel::GLCompute || !self.device.can_declare(Capability::SignedZeroInfNanPreserve) {
            return 0;
        }
        let contents_of = |variable| self.contents(self.registry.pointee(self.registry.const_type(variable)));
        let held = variables.map(contents_of).fold(Contents::empty(), Contents::union);
        let kinds = [Contents::F16, Contents::F32, Contents::F64];
        WIDTHS.into_iter().zip(kinds).filter(|&(_, kind)| held.contains(kind)).map(|(width, _)| width).sum()
    }

    /// Adds to an entry point's `modes` what keeps the `strict` floats exact, and merges the float modes.
    pub fn merge_float_modes(&mut self, modes: &mut Vec<ExecutionMode>, strict: Widths) -> Result<()> {
        if !self.float_controls2 {
            let preserve =
                |width: u32| ExecutionMode { mode: Mode::SignedZeroInfNanPreserve, operands: vec![width.into()] };
            let can_promise = |&width: &u32| self.keeps_special_values(width);
            modes.extend(WIDTHS.into_iter().filter(|width| strict & width != 0).filter(can_promise).map(preserve));
            return Ok(());
        }
        let is_float_mode = |mode: &mut ExecutionMode| {
            matches!(mode.mode, Mode::ContractionOff | Mode::SignedZeroInfNanPreserve | Mode::FPFastMathDefault)
        };
        let merged: Vec<_> = modes.extract_if(.., is_float_mode).collect();
        if merged.is_empty() && strict == 0 {
            return Ok(());
        }
        let mut defaults = HashMap::new();
        for mode in merged.iter().filter(|mode| mode.mode == Mode::FPFastMathDefault) {
            let (ty, mask) = self.stated_default(&mode.operands)?;
            self.type_id(ty)?;
            *defaults.entry(ty).or_insert(0) |= mask;
        }
        for &ty in &self.declarations.floats {
            let unasked = if self.keeps_special_values(ty.bits()) { Flags::empty() } else { IGNORES_SPECIAL_VALUES };
            let mask = defaults.get(&ty).copied().unwrap_or(mask_of(unasked, &CORE_MODES));
            merged.iter().try_for_each(|mode| self.check_conflict(mode, ty, mask))?;
            modes.push(ExecutionMode { mode: Mode::FPFastMathDefault, operands: vec![ty.into(), mask.into()] });
        }
        Ok(())
    }

    /// A device that cannot promise it has no other way either, so it is not asked to.
    fn keeps_special_values(&self, width: u32) -> bool {
        !self.device.has_profile()
            || self.device.can_declare(Capability::SignedZeroInfNanPreserve)
                && self.device.meets(&format!("SignedZeroInfNanPreserve {width}"))
    }

    /// Notes what an execution mode asks of the device's floats, if it is about them.
    pub fn note_float_mode(&mut self, mode: u32, operands: &[Operand]) {
        let ignoring = mask_of(IGNORES_SPECIAL_VALUES, &CORE_MODES);
        let noted = match (mode, operands) {
            (Mode::FPFastMathDefault, &[Operand::Type(ty), Operand::Lit(mask)]) if mask & ignoring != ignoring => {
                (Mode::SignedZeroInfNanPreserve, ty.bits())
            }
            (Mode::DenormPreserve..=Mode::RoundingModeRTZ, &[Operand::Lit(width)]) => (mode, width),
            _ => return,
        };
        if !self.float_modes.contains(&noted) {
            self.float_modes.push(noted);
        }
    }

    /// The type may be given by a constant of it, as LLVM's metadata must.
    fn stated_default(&self, operands: &[Operand]) -> Result<(Type, u32)> {
        let type_of =
            |operand: Operand| operand.as_type().or(operand.as_const().map(|it| self.registry.const_type(it)));
        if let &[ty, mask] = operands
            && let (Some(ty), Some(mask)) = (type_of(ty), self.word_of(mask))
            && ty.is_float()
        {
            let implied = FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc;
            let everything = mask_of(Flags::all(), &CORE_MODES) | mask_of(Flags::all(), &FLOAT_CONTROLS2_MODES);
            // `Fast` is not allowed here, so it is spelled out.
            let mask = if mask & FPFastMathMode::Fast == 0 { mask } else { mask & !FPFastMathMode::Fast | everything };
            if mask & !everything == 0 {
                return Ok((
                    ty.scalar(),
                    if mask & FPFastMathMode::AllowTransform == 0 { mask } else { mask | implied },
                ));
            }
        }
        self.malformed("FPFastMathDefault takes a float type and a mask of FPFastMathMode")
    }

    fn check_conflict(&self, mode: &ExecutionMode, ty: Type, mask: u32) -> Result<()> {
        let is_for_type = || mode.operands.first().and_then(|&width| self.word_of(width)) == Some(ty.bits());
        let forbidden = match mode.mode {
            Mode::ContractionOff => FPFastMathMode::AllowContract,
            Mode::SignedZeroInfNanPreserve if is_for_type() => mask_of(IGNORES_SPECIAL_VALUES, &CORE_MODES),
            _ => 0,
        };
        let kind = OperandKind::FPFastMathMode;
        let names: Vec<_> =
            kind.values_in(mask & forbidden).filter_map(|bit| Some(kind.enumerant(bit)?.name())).collect();
        if names.is_empty() {
            return Ok(());
        }
        let mode = self.enumerant(OperandKind::ExecutionMode, mode.mode)?.name();
        let message =
            format!("the execution mode {mode} contradicts {} in the FPFastMathDefault of {ty:?}", names.join(" and "));
        self.malformed(message)
    }
}
