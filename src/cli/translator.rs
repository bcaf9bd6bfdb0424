//! Stands in for Khronos's `llvm-spirv`, which clang, HIP, DPC++ and Julia call by that name.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use spvisel::{Compiler, Options};

use super::failure::say;

/// Whether the command was called as `llvm-spirv`, `llvm-spirv-22` or the like.
pub fn is_called(command: &OsStr) -> bool {
    Path::new(command).file_name().is_some_and(|name| name.to_string_lossy().contains("llvm-spirv"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "As llvm-spirv takes them")]
pub struct TranslatorFlags {
    /// The newest version of SPIR-V that the output may have
    #[arg(long, value_name = "1.N")]
    spirv_max_version: Option<String>,
    /// The nonsemantic ones write NonSemantic.Shader.DebugInfo.100, and the others only lines
    #[arg(long, value_name = "SET", value_parser = ["legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"])]
    spirv_debug_info_version: Option<String>,
    /// Import the unknown intrinsics whose names start with one of these [default: all]
    #[arg(long, value_name = "PREFIXES", num_args = 0..=1, require_equals = true, default_missing_value = "llvm.")]
    spirv_allow_unknown_intrinsics: Vec<String>,
    /// Has no effect: an expression that the debug information cannot hold is left out
    #[arg(long)]
    spirv_allow_extra_diexpressions: bool,
}

impl TranslatorFlags {
    pub fn apply(&self, options: Options) -> Options {
        let options = self.spirv_max_version.iter().fold(options, |options, version| options.max_version(version));
        let options =
            self.spirv_allow_unknown_intrinsics.iter().fold(options, |options, list| options.import_intrinsics(list));
        let is_nonsemantic = self.spirv_debug_info_version.as_ref().is_some_and(|set| set.starts_with("nonsemantic"));
        if is_nonsemantic { options.debug_info(true) } else { options }
    }
}

/// Spells out what `llvm-spirv` does unasked: it writes a binary module, which may import what it lacks.
pub fn with_defaults(mut words: Vec<OsString>) -> Vec<OsString> {
    words.splice(1..1, ["--filetype=obj".into(), "--library".into()]);
    for word in &mut words {
        match word.to_str().map(|word| word.trim_start_matches('-')) {
            Some("spirv-tools-dis") => *word = "--filetype=asm".into(),
            Some(flag) if let Some(list) = flag.strip_prefix("spirv-ext=") => {
                *word = format!("--spirv-ext={}", known_extensions(list)).into();
            }
            _ => {}
        }
    }
    words
}

/// A toolchain names all that its driver takes, and some of that is in no grammar.
fn known_extensions(list: &str) -> String {
    let is_known = |item: &&str| {
        let refusal = Compiler::new(Options::new().extensions(item)).err();
        refusal.inspect(|error| say(&format!("warning: {}\n", error.message()))).is_none()
    };
    list.split(',').filter(is_known).collect::<Vec<_>>().join(",")
}
