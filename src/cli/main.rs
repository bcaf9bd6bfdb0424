//! The `spvisel` command.

mod arguments;
mod batch;
mod bench;
mod compare;
mod compile;
mod devices;
mod failure;
mod files;
mod insight;
mod libraries;
mod llc_flags;
mod options;
mod passes;
mod prove;
mod run;
mod translator;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  spvisel kernel.ll -o kernel.spv                      Compile for OpenCL
  spvisel kernel.ll                                    Show the assembly
  spvisel kernel.bc --target-env vulkan1.3 -o kernel.spv --reflect kernel.json
                                                       The same kernel for Vulkan, and how to launch it
  spvisel kernels/*.ll --out-dir build                 Compile many files at once
  spvisel kernel.ll --stop-after=legalize -o half.mir  Stop half way...
  spvisel half.mir -o kernel.spv                       ...and resume
  clang --target=spirv64 -O2 -emit-llvm -c kernel.cl -o - | spvisel - -o kernel.spv

Long flags work with one dash too, as in llc.
Exit status: 0 on success, 1 for an input that cannot be compiled, 2 for wrong usage.";

/// Compiles LLVM IR, LLVM bitcode, SPIR-V or MIR text to SPIR-V, for OpenCL and Vulkan.
#[derive(Parser)]
#[command(name = "spvisel", version, after_help = EXAMPLES, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run a kernel or a compute shader in the interpreter, or on a device
    Run(run::Args),
    /// List the devices that `run --device` can use
    Devices,
    /// Prove rules with z3, or find inputs on which they are wrong
    Prove(prove::Args),
    /// List rules: the name, the set and the place of each
    Rules(prove::Selection),
    /// List the passes in order: the name, the stage and a summary of each
    Passes(passes::Args),
    /// Measure the time and the allocations of each stage and pass
    Bench(bench::Args),
    /// Print a script that completes this command's flags in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let command = Arguments::command();
    let words = llc_flags::with_two_dashes(&command, std::env::args_os());
    let is_translator = words.first().is_some_and(|name| translator::is_called(name));
    let words = if is_translator { translator::with_defaults(words) } else { words };
    let arguments = Arguments::from_arg_matches(&command.get_matches_from(words)).unwrap_or_else(|error| error.exit());
    let outcome = match arguments.command {
        None if is_translator => compile::run(arguments.compile.beside_input()),
        None => compile::run(arguments.compile),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Devices) => devices::list(),
        Some(Command::Prove(args)) => prove::run(args),
        Some(Command::Rules(selection)) => prove::list(&selection),
        Some(Command::Passes(args)) => passes::list(&args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Completions { shell }) => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "spvisel", &mut script);
    files::write(Path::new(files::STANDARD), &script)
}
