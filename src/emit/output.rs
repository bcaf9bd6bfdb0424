//! A compiled module, in each form that a host may want.

use std::fmt;

use crate::emit::reflect::{Passing, Reflection, reflect};
use crate::emit::{self, Binary};
use crate::front::Module;
use crate::ir::{Settings, SpecValue};
use crate::target::Env;

/// A valid SPIR-V module.
pub struct Output {
    pub(crate) binary: Binary,
    /// Kept, so that reflection and explanations cost nothing until they are asked for.
    pub(crate) module: Module,
    pub(crate) settings: Settings,
}

impl Output {
    /// The module as Vulkan's `vkCreateShaderModule` takes it.
    pub fn words(&self) -> &[u32] {
        &self.binary.words
    }

    /// The words alone, which frees all else.
    pub fn into_words(self) -> Vec<u32> {
        self.binary.words
    }

    /// The contents of a `.spv` file, which is also what OpenCL's `clCreateProgramWithIL` takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Assembly, which `spirv-as` turns back into the same module.
    pub fn to_text(&self) -> String {
        emit::to_text(self.words())
    }

    /// The environment that it was compiled for.
    pub fn target_env(&self) -> Env {
        self.settings.device.env()
    }

    /// What a host needs to know to launch each entry point.
    pub fn reflection(&self) -> Reflection {
        let mut reflection = reflect(&self.module, &self.settings.device, &self.binary);
        for argument in reflection.entry_points.iter_mut().flat_map(|entry| &mut entry.arguments) {
            if let Passing::Local { spec_id } = argument.passing
                && let Some(&SpecValue::Integer(bytes)) = self.settings.specializations.get(&spec_id)
            {
                argument.fixed_size = bytes.try_into().ok();
            }
        }
        reflection
    }

    /// The module in `rspirv`'s representation, to inspect or to change.
    ///
    /// # Errors
    /// If it uses something that is newer than `rspirv`'s grammar, or that its parser rejects.
    #[cfg(feature = "rspirv")]
    pub fn to_rspirv(&self) -> crate::base::Result<rspirv::dr::Module> {
        use crate::base::{Error, Loc};
        rspirv::dr::load_words(self.words())
            .map_err(|error| Error::unsupported(Loc::UNKNOWN, format!("rspirv cannot read the module: {error}")))
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}
