//! The names of the stages.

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
