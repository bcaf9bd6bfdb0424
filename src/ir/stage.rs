//! How far a module has come: the stages, and what their passes leave true.

use std::fmt;
use std::str::FromStr;

use crate::base::Error;

/// A step of the way from the input to SPIR-V. MIR can be printed, and read back, after each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// The input becomes generic MIR.
    Read,
    /// Builtin calls become instructions. For Vulkan, calls are inlined and resources found.
    Prepare,
    /// Rewrites, constant folding and the removal of dead code.
    Combine,
    /// Every type, operation, pointer and branch becomes one that the target has.
    Legalize,
    /// Generic instructions become SPIR-V's.
    Select,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Stage] = &[Stage::Read, Stage::Prepare, Stage::Combine, Stage::Legalize, Stage::Select];

    /// The name that the command line and MIR text use.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Read => "read",
            Stage::Prepare => "prepare",
            Stage::Combine => "combine",
            Stage::Legalize => "legalize",
            Stage::Select => "select",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Stage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Stage, Error> {
        Stage::ALL.iter().copied().find(|stage| stage.name() == name).ok_or_else(|| {
            let names: Vec<_> = Stage::ALL.iter().map(|stage| stage.name()).collect();
            Error::usage(format!("there is no stage `{name}`; the stages are {}", names.join(", ")))
        })
    }
}

bitflags::bitflags! {
    /// What a pass needs of a module, or leaves true of it.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Properties: u16 {
        /// Blocks follow their dominators, and a phi has one input for each predecessor.
        const ORDERED = 1;
        /// All that is used has a definition or is an import.
        const DEFINED = 1 << 1;
        /// The device has each type, and an instruction for each operation.
        const LEGAL = 1 << 2;
        /// No instruction is generic.
        const SELECTED = 1 << 3;
        /// [`Module::analysis`](super::Module::analysis) says where each pointer may come from.
        const ORIGINS = 1 << 4;
        /// It also has the layout of each variable.
        const LAYOUTS = 1 << 5;
        /// Those that MIR text does not hold.
        const ANALYSES = Self::ORIGINS.bits() | Self::LAYOUTS.bits();
    }
}
