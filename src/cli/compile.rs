//! The command's main work: one input to one output.

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spvisel::{Compiler, Module, Options, Stage, explain};

use super::batch::Job;
use super::failure::say;
use super::insight::Insight;
use super::libraries::Libraries;
use super::options::CompileOptions;
use super::passes::{Stages, Times};
use super::{Failure, batch, files};

#[derive(clap::Args)]
pub struct Args {
    /// .ll, .bc, .spv or .mir files, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Compile all inputs side by side, each to a file of its name in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// What to write [default: obj for a .spv file or with --out-dir, else asm]
    #[arg(long, value_name = "TYPE")]
    filetype: Option<FileType>,
    /// Also write each entry point's bindings, push constants and needs as JSON; a folder, with --out-dir
    #[arg(long, value_name = "FILE")]
    reflect: Option<PathBuf>,
    #[command(flatten)]
    libraries: Libraries,
    #[command(flatten)]
    options: CompileOptions,
    #[command(flatten)]
    stages: Stages,
    #[command(flatten)]
    insight: Insight,
}

pub fn stage() -> impl TypedValueParser<Value = Stage> {
    PossibleValuesParser::new(Stage::ALL.iter().map(|stage| stage.name())).try_map(|name| name.parse())
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FileType {
    /// A binary module
    Obj,
    /// Text that spirv-as takes
    Asm,
    /// Nothing
    Null,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.stages.check()?;
    if args.reflect.is_some() && args.stages.last().is_some() {
        return Err(Failure::usage(
            "--reflect describes a finished module, so it cannot go with --stop-after or --run-pass",
        ));
    }
    let compiler = args.options.compiler_from(Options::new().explain(args.insight.is_wanted()))?;
    let libraries = args.libraries.read(&compiler)?;
    let other_inputs = [&args.options.rules[..], &args.libraries.paths].concat();
    let outcome = match (&args.out_dir, &args.inputs[..]) {
        (Some(folder), inputs) => {
            let jobs = inputs.iter().map(|input| args.job_in(folder, input)).collect::<Result<Vec<_>, _>>()?;
            batch::refuse_overwriting(&jobs, &other_inputs)?;
            batch::run(&jobs, |job| args.compile(&compiler, &libraries, job))
        }
        (None, [input]) => {
            let output = args.output.clone().unwrap_or(files::STANDARD.into());
            let job = Job { input, output, reflection: args.reflect.clone(), report: args.insight.report.clone() };
            batch::refuse_overwriting(std::slice::from_ref(&job), &other_inputs)?;
            args.compile(&compiler, &libraries, &job)?;
            Ok(())
        }
        (None, _) => return Err(Failure::usage("several inputs need --out-dir")),
    };
    args.insight.print_stats();
    outcome
}

impl Args {
    /// With no output named, `k.bc` gives `k.spv`.
    pub fn beside_input(self) -> Args {
        let extension = if self.filetype() == FileType::Asm { "spvasm" } else { "spv" };
        let input = self.inputs.first().filter(|input| !files::is_standard(input) && self.out_dir.is_none());
        Args { output: self.output.or(input.map(|input| input.with_extension(extension))), ..self }
    }

    fn filetype(&self) -> FileType {
        let is_spv = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"));
        let is_binary = self.out_dir.is_some() || self.output.as_ref().is_some_and(is_spv);
        self.filetype.unwrap_or(if is_binary { FileType::Obj } else { FileType::Asm })
    }

    fn job_in<'a>(&self, folder: &Path, input: &'a Path) -> Result<Job<'a>, Failure> {
        let unnamed = || Failure::usage(format!("{} has no file name for --out-dir to use", files::name(input)));
        let stem = input.file_stem().filter(|_| !files::is_standard(input)).ok_or_else(unnamed)?;
        let within = |folder: &Path, extension| folder.join(stem).with_added_extension(extension);
        let extension = match self.filetype() {
            _ if self.stages.last().is_some() => "mir",
            FileType::Asm => "spvasm",
            FileType::Obj | FileType::Null => "spv",
        };
        let reflection = self.reflect.as_deref().map(|folder| within(folder, "json"));
        Ok(Job { input, report: None, output: within(folder, extension), reflection })
    }

    fn compile(&self, compiler: &Compiler, libraries: &[Module], job: &Job) -> Result<(), Failure> {
        let filetype = self.filetype();
        let stops_early = self.stages.last().is_some();
        if filetype == FileType::Obj && !stops_early && files::is_standard(&job.output) && io::stdout().is_terminal() {
            return Err(Failure::usage("a binary module would garble the terminal; name a file with -o"));
        }
        let mut times = Times::default();
        let mut results = Vec::new();
        let module = self.stages.run(compiler, job.input, libraries, &mut times, &self.insight)?;
        let mut compiled = None;
        let contents: Cow<[u8]> = if stops_early {
            module.to_string().into_bytes().into()
        } else {
            let output = &*compiled.insert(times.measure("print", || compiler.compile(module))?);
            output.warnings().iter().for_each(super::failure::warn_of);
            results.extend(
                job.reflection.as_deref().map(|path| (path, output.reflection().to_json().into_bytes().into())),
            );
            self.insight.add_output(output, times.last());
            match (filetype, self.insight.explain) {
                (FileType::Asm, true) => explain::annotate(output).into_bytes().into(),
                (FileType::Asm, false) => output.to_text().into_bytes().into(),
                (_, explains) => {
                    explains.then(|| say(&explain::annotate(output)));
                    bytemuck::cast_slice(output.words()).into()
                }
            }
        };
        results.extend((filetype != FileType::Null).then_some((job.output.as_path(), contents)));
        results.extend(job.report.as_deref().map(|path| (path, self.insight.page().into())));
        if self.stages.time_passes {
            say(&times.table(&files::name(job.input)));
        }
        files::write_all(&results)?;
        if self.out_dir.is_none() {
            // The process is about to end, which frees it sooner.
            std::mem::forget(compiled);
        }
        Ok(())
    }
}
