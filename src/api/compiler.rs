//! Drives a module through the stages.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Options;
use crate::base::{Error, Loc, Result, limits};
use crate::emit::{self, Output};
use crate::front::{self, Module};
use crate::ir::{self, Settings, Specializations, Stage};
use crate::passes::{Driver, Pass, UserPass, warnings};
use crate::tables::grammar::Version;
use crate::tables::{RuleSet, Rules};
use crate::target::{self, Device, Env, Extensions, Profile};

/// Compiles modules to SPIR-V.
///
/// It holds only its options and rules, and shares nothing with another, so one compiler can serve any number of
/// modules and threads.
#[derive(Clone)]
pub struct Compiler {
    options: Options,
    env: Option<Env>,
    max_version: Option<Version>,
    extensions: Extensions,
    profile: Option<Arc<Profile>>,
    specializations: Specializations,
    pub(crate) rules: Rules,
    pub(crate) table: Cow<'static, [Pass]>,
    pub(crate) passes: Vec<UserPass>,
}

impl Compiler {
    /// The largest input that [`Compiler::read`] takes, so that a host can refuse a file before loading it.
    pub const MAX_INPUT_BYTES: usize = limits::INPUT_BYTES;

    /// A compiler with the built-in rules.
    ///
    /// # Errors
    /// If the options name an environment, a triple, an extension or a profile that does not exist.
    pub fn new(options: Options) -> Result<Compiler> {
        let as_usage = |error: Error| Error::usage(error.message());
        let env = options.target_env.as_deref().map(str::parse).transpose().map_err(as_usage)?;
        let mut extensions = Extensions::default();
        options.extensions.iter().try_for_each(|list| extensions.apply(list)).map_err(as_usage)?;
        options.triple.as_deref().map(target::pointer_bits).transpose().map_err(as_usage)?;
        let version = |text| {
            target::parse_version(text).ok_or_else(|| Error::usage(format!("`{text}` is no version from 1.0 to 1.6")))
        };
        let max_version = options.max_version.as_deref().map(version).transpose()?;
        let profile = match (options.device_profile.as_deref(), options.device_profile_name.as_deref()) {
            (Some(profile), name) => Some(Arc::new(Profile::new(profile, name)?)),
            (None, Some(name)) => {
                return Err(Error::usage(format!("there is no file of profiles to find `{name}` in")));
            }
            (None, None) => None,
        };
        let specializations = ir::parse_specializations(&options.specializations)?;
        let env = profile.as_ref().map(|profile| profile.env_for(env)).transpose()?.or(env);
        Ok(Compiler {
            options,
            env,
            max_version,
            extensions,
            profile,
            specializations,
            rules: Rules::default(),
            table: Pass::all().into(),
            passes: Vec::new(),
        })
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

    /// As [`Options::device_profile`], where the name may also be that of a device which a rule file declares.
    ///
    /// # Errors
    /// If there is no such profile, or it is for the other API than the options name.
    pub fn set_device_profile(&mut self, profile: &str) -> Result<()> {
        let profile = self.rules.device(profile).map_or_else(|| Profile::new(profile, None), Profile::declared)?;
        self.env = Some(profile.env_for(self.options.target_env.as_deref().map(str::parse).transpose()?)?);
        self.profile = Some(Arc::new(profile));
        Ok(())
    }

    /// Reads and verifies LLVM IR, bitcode, SPIR-V or MIR text, whichever `input` holds. Errors call it `name`.
    ///
    /// # Errors
    /// If the input is malformed, is past a limit, or holds what SPIR-V cannot express.
    pub fn read(&self, name: &str, input: impl Into<Vec<u8>>) -> Result<Module> {
        let Options { auxdata, debug_info, explain, parallel, .. } = self.options;
        let triple = self.options.triple.as_deref();
        let intrinsics = self.rules.table(RuleSet::Intrinsics);
        let extensions = self.extensions.allowed();
        let imported_intrinsics = &self.options.imported_intrinsics;
        let settings = front::Settings {
            rules: &self.rules,
            triple,
            intrinsics,
            raisings: self.rules.table(RuleSet::Raisings),
            extensions,
            imported_intrinsics,
            auxdata,
            debug_info,
            explain,
            parallel,
        };
        let mut module = front::read(name, input.into(), &settings)?;
        let driver = self.driver(&module)?;
        driver.check_input(&mut module)?;
        front::migrate(&mut module.mir, &driver.settings.device);
        module.mir.env = self.env.or(module.mir.env);
        let compiler = Compiler { passes: Vec::new(), table: Pass::all().into(), ..self.clone() };
        module.reader = Some(Arc::new(move |input| compiler.read("", input)));
        Ok(module)
    }

    /// Copies into `module` the definitions that it uses and `libraries` have, by LLVM's rules for linkage. Each may
    /// come from any kind of input, or from a Builder. Their order matters only among weak definitions.
    ///
    /// ```
    /// let compiler = spvisel::Compiler::new(spvisel::Options::new())?;
    /// let library = compiler.read("f.ll", "define void @f() { ret void }")?;
    /// let source = "declare void @f() define spir_kernel void @k() { call void @f() ret void }";
    /// let module = compiler.link(compiler.read("k.ll", source)?, &[library])?;
    /// assert!(!compiler.compile(module)?.to_text().contains("Import"));
    /// # Ok::<(), spvisel::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name that is used has two definitions or two types, or if a pass has run on one of the modules.
    pub fn link(&self, mut module: Module, libraries: &[Module]) -> Result<Module> {
        if !libraries.is_empty() {
            front::link(&mut module, libraries, self.options.library)?;
            self.driver(&module)?.check_input(&mut module)?;
        }
        Ok(module)
    }

    /// Runs the remaining stages, and prints the module.
    ///
    /// # Errors
    /// If the target cannot express the module. Success means a valid module.
    pub fn compile(&self, mut module: Module) -> Result<Output> {
        let driver = self.driver(&module)?;
        driver.run_until(&mut module, Stage::Select.name(), None)?;
        let print = |mir: &ir::Module| driver.print(mir, || emit::emit(mir, &driver.settings));
        let mut printed = print(&module.mir);
        if printed.as_ref().is_err_and(|error| module.give_up_exports(error)) {
            driver.run_until(&mut module, Stage::Select.name(), None)?;
            printed = print(&module.mir);
        }
        let binary = printed.map_err(|error| module.locate(error))?;
        emit::reflect::check_profile(&module, &driver.settings.device, &binary)
            .map_err(|error| module.locate(error))?;
        (module.reader, module.without_exports) = (None, None);
        Ok(Output { binary, module, settings: driver.settings })
    }

    /// Runs the stages that `module` has not been through, up to and including `last`.
    ///
    /// # Errors
    /// As [`Compiler::compile`]. Every later use of the module then gives the same error.
    pub fn run_until(&self, module: &mut Module, last: Stage) -> Result<()> {
        self.driver(module)?.run_until(module, last.name(), None)
    }

    /// As [`Compiler::run_until`], up to the [`Pass`] or the stage called `last`. `observe` sees the module after each
    /// pass, with the time that the pass took.
    ///
    /// ```
    /// let compiler = spvisel::Compiler::new(spvisel::Options::new())?;
    /// let mut module = compiler.read("empty.ll", "define spir_kernel void @k() { ret void }")?;
    /// compiler.run_passes(&mut module, "builtins", |module, pass, time| {
    ///     println!("{} took {time:?}, and left:\n{module}", pass.name());
    /// })?;
    /// assert_eq!(module.pass(), Some("builtins"));
    /// # Ok::<(), spvisel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if the module's environment has no such pass, or the module is past it.
    pub fn run_passes(
        &self,
        module: &mut Module,
        last: &str,
        mut observe: impl FnMut(&Module, &Pass, Duration),
    ) -> Result<()> {
        let driver = self.driver(module)?;
        if driver.is_past(module, last)? {
            let done = module.pass().unwrap_or(module.stage().name());
            let message = format!("the module has been through {done} already, so it cannot stop after {last}");
            return Err(module.locate(Error::unsupported(Loc::UNKNOWN, message)));
        }
        driver.run_until(module, last, Some(&mut observe))
    }

    /// Declares that `stage` is the last that has run, to skip stages or to repeat them.
    ///
    /// # Errors
    /// If the verifier finds that the module is not as that stage would have left it. It is then unchanged.
    pub fn skip_to(&self, module: &mut Module, stage: Stage) -> Result<()> {
        self.start_after(module, stage.name())
    }

    /// As [`Compiler::skip_to`], for the [`Pass`] or the stage called `last`.
    ///
    /// # Errors
    /// Also if the module's environment has no such pass.
    pub fn start_after(&self, module: &mut Module, last: &str) -> Result<()> {
        self.driver(module)?.skip_through(module, last)
    }

    /// Declares that the [`Pass`] or the stage called `next` is due. If it needs an analysis, that comes first.
    ///
    /// # Errors
    /// As [`Compiler::start_after`].
    pub fn start_before(&self, module: &mut Module, next: &str) -> Result<()> {
        self.driver(module)?.skip_up_to(module, next)
    }

    /// The passes that `module` has yet to go through, in order.
    ///
    /// # Errors
    /// If the module cannot be compiled with these options.
    pub fn passes_left(&self, module: &Module) -> Result<Vec<&Pass>> {
        let driver = self.driver(module)?;
        Ok(driver.passes[driver.position(&module.mir)?..].to_vec())
    }

    /// This compiler, for a `device` of `env` whose host is the runtime.
    #[cfg(feature = "runtime")]
    pub(crate) fn for_runtime(&self, module: &Module, env: Env, device: &Arc<Profile>) -> Compiler {
        // Drivers take seconds to load a private table of a few thousand entries.
        const TABLE_BYTES: u64 = 1024;
        let begun = module.mir.env.filter(|_| !module.mir.is_as_read());
        let table_limit = self.options.table_limit.unwrap_or(TABLE_BYTES);
        let options = self.options.clone().report_traps(true).global_offset(true).table_limit(table_limit);
        let target = self.env.or(begun).unwrap_or(env);
        let profile = self.profile.clone().or_else(|| (target.is_vulkan() == env.is_vulkan()).then(|| device.clone()));
        Compiler { env: Some(target), options, profile, ..self.clone() }
    }

    #[cfg(feature = "runtime")]
    pub(crate) fn with_addresses(self) -> Compiler {
        Compiler { options: self.options.device_addresses(true), ..self }
    }

    pub(super) fn driver(&self, module: &Module) -> Result<Driver<'_>> {
        module.failure.clone().map_or(Ok(()), Err)?;
        let device = self.device(&module.mir).map_err(|error| module.locate(error))?;
        Ok(Driver::new(self.settings_with(device), &self.table, &self.passes))
    }

    fn device(&self, module: &ir::Module) -> Result<Device> {
        let triple = self.options.triple.as_ref().unwrap_or(&module.triple);
        let mut device =
            Device::new(triple, self.env.or(module.env), self.max_version, &self.extensions, self.profile.as_ref())?;
        device.default_to(self.rules.default_predicates());
        let bits = module.registry.pointer_bits();
        let env = device.env();
        let conflict = match module.env {
            Some(earlier) if earlier != env && !module.is_as_read() => {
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
        let Options { optimize, auxdata, debug_info, explain, verify, parallel, .. } = self.options;
        let Options { device_addresses, report_traps, global_offset, table_limit, .. } = self.options;
        Settings {
            device,
            rules: self.rules.clone(),
            specializations: self.specializations.clone(),
            optimize,
            auxdata,
            debug_info,
            explain,
            verify,
            parallel,
            device_addresses,
            report_traps,
            global_offset,
            table_limit,
            library: self.options.library,
            stack_size: self.options.stack_size,
            evaluate: crate::workbench::interpret::evaluate,
        }
    }
}

impl Output {
    /// What may keep it from loading: on OpenCL, the first call of each function that it imports, unless it is a
    /// [library](Options::library).
    pub fn warnings(&self) -> Vec<Error> {
        warnings(&self.module.mir, &self.settings).into_iter().map(|warning| self.module.locate(warning)).collect()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("options", &self.options).finish_non_exhaustive()
    }
}
