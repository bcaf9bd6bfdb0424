//! Drives a module through the stages.

use std::fmt;
use std::sync::Arc;

use super::{Module, Options, Output, input};
use crate::base::{Error, ErrorKind, Loc, Result, limits};
use crate::ir::{self, Scrutiny, Settings, Stage};
use crate::tables::Rules;
use crate::target::{Device, Env, Extensions};
use crate::{emit, passes};

/// Compiles modules to SPIR-V.
///
/// It holds only its options and rules, and spvisel has no global state, so one compiler can serve any number of
/// modules and threads.
#[derive(Clone)]
pub struct Compiler {
    options: Options,
    env: Option<Env>,
    extensions: Extensions,
    pub(crate) rules: Rules,
    pub(crate) passes: Vec<(Stage, Pass)>,
}

type Pass = Arc<dyn Fn(&mut ir::Module) -> Result<()> + Send + Sync>;

impl Compiler {
    /// The largest input that [`Compiler::read`] takes, so that a host can refuse a file before loading it.
    pub const MAX_INPUT_BYTES: usize = limits::INPUT_BYTES;

    /// A compiler with the built-in rules.
    ///
    /// # Errors
    /// If the options name an environment, a triple or an extension that does not exist.
    pub fn new(options: Options) -> Result<Compiler> {
        let as_usage = |error: Error| Error::usage(error.message());
        let env = options.target_env.as_deref().map(str::parse).transpose().map_err(as_usage)?;
        let mut extensions = Extensions::default();
        options.extensions.iter().try_for_each(|list| extensions.apply(list)).map_err(as_usage)?;
        options.triple.as_deref().map(Device::pointer_bits_of).transpose().map_err(as_usage)?;
        Ok(Compiler { options, env, extensions, rules: Rules::default(), passes: Vec::new() })
    }

    /// Adds the rules of a TableGen file. They are tried first, and replace any of the same name.
    ///
    /// `include` gives the text of each file that it includes, other than the built-in tables.
    ///
    /// # Errors
    /// With the line and column of a mistake in the file; the rules are then as before.
    pub fn add_rules(&mut self, name: &str, text: &str, include: impl Fn(&str) -> Option<String>) -> Result<()> {
        self.rules = self.rules.with_file(name, text, &include)?;
        Ok(())
    }

    /// Reads and verifies LLVM IR, LLVM bitcode or MIR text, whichever `input` holds. Errors call it `name`.
    ///
    /// # Errors
    /// If the input is malformed, is past a limit, or holds what SPIR-V cannot express.
    pub fn read(&self, name: &str, input: impl Into<Vec<u8>>) -> Result<Module> {
        let settings_for = |triple: &str| Ok(self.settings_with(Device::new(triple, self.env, &self.extensions)?));
        let mut module = input::read(name, input.into(), self.options.triple.as_deref(), settings_for)?;
        let stage = module.stage();
        self.skip_to(&mut module, stage)?;
        Ok(module)
    }

    /// Runs the remaining stages, and prints the module.
    ///
    /// # Errors
    /// If the target cannot express the module. Success means a valid module.
    pub fn compile(&self, mut module: Module) -> Result<Output> {
        let settings = self.settings(&module)?;
        self.run_stages(&mut module, &settings, Stage::Select)?;
        let Settings { debug_info, auxdata, explain: origins, .. } = settings;
        let print = || emit::emit(&module.mir, &settings.device, &emit::Settings { debug_info, auxdata, origins });
        let printed = crate::verify::selected::printed(&module.mir, &settings, print);
        let binary = printed.map_err(|error| module.locate(excuse(error, module.mir.scrutiny)))?;
        Ok(Output { binary, module, settings })
    }

    /// Runs the stages that `module` has not been through, up to and including `last`.
    ///
    /// # Errors
    /// As [`Compiler::compile`]. Every later use of the module then gives the same error.
    pub fn run_until(&self, module: &mut Module, last: Stage) -> Result<()> {
        self.run_stages(module, &self.settings(module)?, last)
    }

    /// Declares that `stage` is the last that has run, to skip stages or to repeat them.
    ///
    /// # Errors
    /// If the verifier finds that the module is not as that stage would have left it. It is then unchanged.
    pub fn skip_to(&self, module: &mut Module, stage: Stage) -> Result<()> {
        let settings = self.settings(module)?;
        let before = std::mem::replace(&mut module.mir.stage, stage);
        passes::run_stage(&mut module.mir, &settings, Stage::Read).map_err(|error| {
            module.mir.stage = before;
            module.locate(error)
        })?;
        if stage.max(before) > Stage::Read {
            module.mir.doubt(Scrutiny::EveryStage);
        }
        Ok(())
    }

    fn run_stages(&self, module: &mut Module, settings: &Settings, last: Stage) -> Result<()> {
        let done = module.stage();
        if self.rules.are_changed() || !self.passes.is_empty() {
            module.mir.doubt(Scrutiny::EveryStage);
        }
        let scrutiny = module.mir.scrutiny;
        let mut stages = Stage::ALL.iter().filter(|&&stage| done < stage && stage <= last);
        let outcome = stages.try_for_each(|&stage| self.run_stage(&mut module.mir, settings, stage));
        module.failure = outcome.err().map(|error| module.locate(excuse(error, scrutiny)));
        module.failure.clone().map_or(Ok(()), Err)
    }

    fn run_stage(&self, module: &mut ir::Module, settings: &Settings, stage: Stage) -> Result<()> {
        // A module that the Builder made has not met this compiler before.
        if module.stage == Stage::Read {
            refuse_shaders_on_opencl(module, settings.device.env())?;
            self.run_passes(module, settings)?;
        }
        module.compiled_for = Some(settings.device.env());
        match stage {
            Stage::Legalize => crate::verify::selected::early(module, settings)?,
            Stage::Select => crate::verify::selected::named(module, settings)?,
            _ => {}
        }
        passes::run_stage(module, settings, stage)?;
        if stage == Stage::Prepare {
            crate::verify::callees_are_defined(module)?;
        }
        self.run_passes(module, settings)
    }

    /// Runs the user's passes for the stage that `module` has just been through.
    fn run_passes(&self, module: &mut ir::Module, settings: &Settings) -> Result<()> {
        let stage = module.stage;
        let mut passes = self.passes.iter().filter(|&&(after, _)| after == stage);
        passes.try_for_each(|(_, pass)| {
            pass(module)?;
            crate::verify::run(module, settings)?;
            if stage > Stage::Read { crate::verify::callees_are_defined(module) } else { Ok(()) }
        })
    }

    pub(crate) fn settings(&self, module: &Module) -> Result<Settings> {
        module.failure.clone().map_or(Ok(()), Err)?;
        let device = self.device(&module.mir).map_err(|error| module.locate(error))?;
        Ok(self.settings_with(device))
    }

    fn device(&self, module: &ir::Module) -> Result<Device> {
        let triple = self.options.triple.as_ref().unwrap_or(&module.triple);
        let device = Device::new(triple, self.env.or(module.compiled_for), &self.extensions)?;
        let bits = module.registry.pointer_bits();
        let env = device.env();
        let conflict = match module.compiled_for {
            Some(earlier) if earlier != env => {
                format!("the module is partly compiled for {earlier}, so it cannot go on for {env}")
            }
            _ if device.pointer_bits() != bits => {
                format!("the module has {bits}-bit pointers, and `{triple}` does not")
            }
            _ => return Ok(device),
        };
        Err(Error::unsupported(Loc::UNKNOWN, conflict))
    }

    fn settings_with(&self, device: Device) -> Settings {
        let Options { optimize, auxdata, debug_info, explain, parallel, .. } = self.options;
        let defaults = Settings::new(device);
        let verify = defaults.verify || self.options.verify;
        Settings { rules: self.rules.clone(), optimize, auxdata, debug_info, explain, verify, parallel, ..defaults }
    }
}

/// A stage can rely only on what spvisel's own have left. Where others had a hand, its failure is theirs.
fn excuse(error: Error, scrutiny: Scrutiny) -> Error {
    if error.kind() != ErrorKind::Internal || scrutiny < Scrutiny::EveryStage {
        return error;
    }
    let message = format!("{}; a rule file, a pass, or MIR that skips a stage has broken the module", error.message());
    super::module::placed(Error::malformed(error.loc(), message), error.place().cloned())
}

fn refuse_shaders_on_opencl(module: &ir::Module, env: Env) -> Result<()> {
    let Some((func, shader)) = module.shaders().next().filter(|_| !env.is_vulkan()) else { return Ok(()) };
    let name = module.name_of(func);
    let message = format!("`{name}` is a shader, which {env} cannot run; `--target-env vulkan1.3` can");
    Err(Error::unsupported(shader.symbol.loc, message))
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("options", &self.options).finish_non_exhaustive()
    }
}
