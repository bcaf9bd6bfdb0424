//! The flags that set up a compiler.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::PossibleValuesParser;
use spvisel::{Compiler, Env, Options};

use super::translator::TranslatorFlags;
use super::{Failure, files};

#[derive(clap::Args)]
#[command(next_help_heading = "Target and code")]
pub struct CompileOptions {
    /// The API to compile for; overrides the triple's
    #[arg(long, value_name = "ENV", value_parser = PossibleValuesParser::new(Env::all().map(Env::name)))]
    target_env: Option<String>,
    /// Use only what this device has, and emulate the rest: webgpu, vulkan1.0 to vulkan1.4, android-2021, android-2022,
    /// roadmap-2022, roadmap-2024, roadmap-2026, opencl3.0, or a file as `vulkaninfo --json` writes it
    #[arg(long, value_name = "NAME|FILE.json")]
    device_profile: Option<PathBuf>,
    /// The profile to take from a file that holds several
    #[arg(long, value_name = "NAME", requires = "device_profile")]
    device_profile_name: Option<String>,
    /// Overrides the module's triple: spirv64, spirv32, spirv, spir64 or spir, perhaps with a version as in spirv64v1.4
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The extensions to allow or forbid: +NAME, -NAME, khr or all, with commas between them
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    spirv_ext: Vec<String>,
    /// Fix specialization constants now. On Vulkan 0 to 2 are the size of a work-group, and 3 + n that of local argument n
    #[arg(long, value_name = "ID=VALUE,…")]
    specialize: Vec<String>,
    /// On Vulkan, pass buffers as 64-bit addresses, and follow the addresses that the host writes
    #[arg(long)]
    device_addresses: bool,
    /// Carry attributes and metadata in NonSemantic.AuxData
    #[arg(long)]
    spirv_preserve_auxdata: bool,
    /// Write NonSemantic.Shader.DebugInfo.100
    #[arg(long)]
    spv_emit_nonsemantic_debug_info: bool,
    /// Have a kernel that can trap say where, in a buffer that the reflection describes
    #[arg(long)]
    report_traps: bool,
    /// On Vulkan, let every kernel take a global offset
    #[arg(long)]
    global_offset: bool,
    /// On Vulkan, put each constant table of more bytes than this into a buffer
    #[arg(long, value_name = "BYTES")]
    table_limit: Option<u64>,
    /// On OpenCL, import what the module does not define, and keep all that it exports
    #[arg(long)]
    library: bool,
    /// The stack of each group of recursive functions, for each invocation [default: 8192, or 32 calls if that is more]
    #[arg(long, value_name = "BYTES")]
    stack_size: Option<u32>,
    /// -O0 skips the optional combines; -O1 to -O3 are alike
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,
    /// Add, override or disable rules; may be repeated
    #[arg(long, value_name = "FILE.td")]
    pub rules: Vec<PathBuf>,
    /// Run the verifier after every pass, and not only on the input
    #[arg(long, alias = "verify-machineinstrs")]
    verify: bool,
    /// The most threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    translator: TranslatorFlags,
}

impl CompileOptions {
    pub fn compiler(&self) -> Result<Compiler, Failure> {
        self.compiler_from(Options::new())
    }

    /// A compiler with these flags on top of `base`. The first also sizes the thread pool.
    pub fn compiler_from(&self, base: Options) -> Result<Compiler, Failure> {
        let options = (base.optimize(self.level > 0).verify(self.verify).parallel(self.jobs != Some(1)))
            .device_addresses(self.device_addresses)
            .auxdata(self.spirv_preserve_auxdata)
            .debug_info(self.spv_emit_nonsemantic_debug_info);
        let options = options.report_traps(self.report_traps).global_offset(self.global_offset);
        let options = self.table_limit.into_iter().fold(options, Options::table_limit);
        let options = self.stack_size.into_iter().fold(options.library(self.library), Options::stack_size);
        let options = self.target_env.iter().fold(options, |options, env| options.target_env(env));
        let profile = self.device_profile.as_deref().map(name_or_text).transpose()?;
        // A rule file may declare it.
        let (late, profile) =
            if self.rules.is_empty() || self.device_profile_name.is_some() { (None, profile) } else { (profile, None) };
        let options = profile.iter().fold(options, |options, profile| options.device_profile(profile));
        let options = self.device_profile_name.iter().fold(options, |options, name| options.device_profile_name(name));
        let options = self.specialize.iter().fold(options, |options, list| options.specialize(list));
        let options = self.mtriple.iter().fold(options, |options, triple| options.triple(triple));
        let options = self.translator.apply(options);
        let mut compiler =
            Compiler::new(self.spirv_ext.iter().fold(options, |options, list| options.extensions(list)))?;
        self.rules.iter().try_for_each(|path| add_rules(&mut compiler, path))?;
        late.iter().try_for_each(|profile| compiler.set_device_profile(profile))?;
        // Left alone, the pool starts only when a module is large enough to need it.
        static HAS_POOL: AtomicBool = AtomicBool::new(false);
        if let Some(jobs) = self.jobs.filter(|_| !HAS_POOL.swap(true, Ordering::Relaxed)) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).use_current_thread().build_global();
            pool.map_err(|error| Failure::input(format!("cannot start {jobs} threads: {error}")))?;
        }
        Ok(compiler)
    }
}

/// The text of a profile's file. What is no file, and does not look like a path, is the name of a profile.
fn name_or_text(profile: &Path) -> Result<String, Failure> {
    let is_path = profile.is_file() || profile.components().count() > 1 || profile.extension() == Some("json".as_ref());
    if !is_path {
        return Ok(profile.display().to_string());
    }
    let text = String::from_utf8_lossy(&files::read(profile)?).into_owned();
    if !text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        let name = files::name(profile);
        return Err(Failure::usage(format!("{name} is no Vulkan profile: it holds no JSON object in UTF-8")));
    }
    Ok(text)
}

/// What the file includes is looked for beside it.
pub fn add_rules(compiler: &mut Compiler, path: &Path) -> Result<(), Failure> {
    let text_of = |path: &Path| files::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let include = |included: &str| text_of(&Path::new(".").join(path.with_file_name(included))).ok();
    Ok(compiler.add_rules(&files::name(path), &text_of(path)?, include)?)
}
