//! `spvisel run`: one launch, in the interpreter or on a device.

use std::path::{Path, PathBuf};

use spvisel::interpret::{self, Launch, Poison};
use spvisel::prototypes::{ParameterKind, Prototype};
use spvisel::runtime::Device;
use spvisel::{Compiler, Module, Stage};

use super::arguments::{self, Argument};
use super::failure::say;
use super::libraries::Libraries;
use super::options::CompileOptions;
use super::{Failure, devices, files};

#[derive(clap::Args)]
#[command(after_help = arguments::HELP)]
pub struct Args {
    /// A .ll, .bc, .spv or .mir file, or - for standard input
    input: PathBuf,
    /// The kernel's arguments, in order
    #[arg(value_name = "ARGUMENT", value_parser = arguments::parse)]
    pub arguments: Vec<Argument>,
    /// vulkan, opencl, or an id that `spvisel devices` lists [default: the interpreter]
    #[arg(long, value_name = "DEVICE", conflicts_with_all = ["after", "max_steps", "subgroup_size"])]
    device: Option<String>,
    /// The entry point, if there are several
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    pub entry: String,
    /// The number of invocations in each dimension [default: one work-group]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    pub global: Vec<u32>,
    /// The size of a work-group [default: the size that the module requires, or 1]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    pub local: Vec<u32>,
    /// In the interpreter, the size of a sub-group [default: the size that the module requires, or 32]
    #[arg(long, value_name = "N")]
    subgroup_size: Option<u32>,
    /// On a device, the global id of the first invocation
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', requires = "device")]
    pub offset: Vec<u32>,
    /// Write the bytes of argument N to a file afterwards, and do not print them; may be repeated
    #[arg(long, value_name = "N=FILE", value_parser = parse_save)]
    save: Vec<(usize, PathBuf)>,
    /// Compile up to this stage first [default: run the input as it is]
    #[arg(long, value_name = "STAGE", value_parser = super::compile::stage())]
    after: Option<Stage>,
    /// Give up after this many instructions
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    max_steps: u64,
    #[command(flatten)]
    libraries: Libraries,
    #[command(flatten)]
    options: CompileOptions,
}

fn parse_save(text: &str) -> Result<(usize, PathBuf), &'static str> {
    let parsed = text.split_once('=').and_then(|(index, file)| Some((index.parse().ok()?, file.into())));
    parsed.ok_or("write the number of an argument and a file, as in 2=out.bin")
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    for (index, _) in &args.save {
        let no_memory = || Failure::usage(format!("argument {index} is no buffer or image, so it cannot be saved"));
        args.arguments.get_mut(*index).and_then(Argument::memory).ok_or_else(no_memory)?;
    }
    args.arguments.iter_mut().try_for_each(Argument::read_file)?;
    let compiler = args.options.compiler()?;
    let module = compiler.read(&files::name(&args.input), files::read(&args.input)?)?;
    let module = compiler.link(module, &args.libraries.read(&compiler)?)?;
    check_numbers(&compiler, &module, &args)?;
    let (poison, trap) = match &args.device {
        Some(id) => (Vec::new(), devices::launch(&Device::open(id)?, &compiler, module, &mut args)?),
        None => (interpret(&compiler, module, &mut args)?, None),
    };

    let mut text = String::new();
    let mut saved = Vec::new();
    for (index, argument) in args.arguments.iter_mut().enumerate() {
        let Some(memory) = argument.memory() else { continue };
        let paths = || args.save.iter().filter(|&&(number, _)| number == index).map(|(_, path)| path.as_path());
        if paths().next().is_some() {
            saved.extend(paths().map(|path| (path, &memory.bytes)));
            continue;
        }
        let size = memory.element.1;
        let mut numbers: Vec<_> = memory.bytes.chunks(size).map(|bytes| memory.element.show(bytes)).collect();
        for run in poison.iter().filter(|run| run.argument == index) {
            let word = if run.is_undefined { "undef" } else { "poison" };
            numbers[run.bytes.start / size..run.bytes.end.div_ceil(size)].fill(word.to_owned());
        }
        text += &format!("argument {index}: {}\n", numbers.join(" "));
    }
    let spoiled = poison.iter().find(|run| !run.is_undefined).map(|run| Failure::input(describe(run, "poison")));
    let failure = trap.map(Failure::from).or(spoiled);
    if failure.is_none() {
        files::write_all(&saved)?;
    }
    files::write(Path::new(files::STANDARD), text.as_bytes())?;
    if let Some(run) = poison.iter().find(|run| run.is_undefined) {
        say(&format!("warning: {}\n", describe(run, "an undefined value")));
    }
    failure.map_or(Ok(()), Err)
}

/// Refuses an integer for a float and the reverse, whose bits would pass for another number.
fn check_numbers(compiler: &Compiler, module: &Module, args: &Args) -> Result<(), Failure> {
    // Prototypes take a walk of the module, and of a shader the whole of `prepare`.
    if !args.arguments.iter().any(|argument| matches!(argument, Argument::Value(given) if given.is_one_number())) {
        return Ok(());
    }
    let prototypes = compiler.prototypes(module).unwrap_or_default();
    let is_named = |it: &&Prototype| it.name == args.entry || args.entry.is_empty() && prototypes.len() == 1;
    let parameters = prototypes.iter().find(is_named).map_or(&[][..], |prototype| &prototype.parameters);
    for (index, (parameter, argument)) in parameters.iter().zip(&args.arguments).enumerate() {
        // A bfloat can only be given by its bits.
        if let (ParameterKind::Number { scalar, lanes: 1, .. }, Argument::Value(given)) = (&parameter.kind, argument)
            && given.is_one_number()
            && scalar != "bf16"
            && given.element.is_float() != scalar.starts_with('f')
        {
            return Err(Failure::usage(format!("argument {index} should be a value of type {scalar}")));
        }
    }
    Ok(())
}

fn interpret(compiler: &Compiler, mut module: Module, args: &mut Args) -> Result<Vec<Poison>, Failure> {
    args.after.into_iter().try_for_each(|stage| compiler.run_until(&mut module, stage))?;
    let convert = |argument: &Argument| match argument {
        Argument::Buffer(numbers) => Ok(interpret::Argument::Buffer(numbers.bytes.clone())),
        Argument::Value(numbers) => Ok(interpret::Argument::Value(numbers.bytes.clone())),
        &Argument::Local(size) => Ok(interpret::Argument::Local(size)),
        Argument::Image(extent, format, numbers) => {
            Ok(interpret::Argument::Image(*extent, *format, numbers.bytes.clone()))
        }
        &Argument::Sampler(sampler) => Ok(interpret::Argument::Sampler(sampler)),
        Argument::Null => Err(Failure::usage("the interpreter takes no null; name a --device")),
    };
    let mut launch = Launch::new(&args.entry, args.arguments.iter().map(convert).collect::<Result<_, _>>()?);
    launch.global.clone_from(&args.global);
    launch.local.clone_from(&args.local);
    launch.step_limit = args.max_steps;
    launch.subgroup_size = args.subgroup_size;
    let poison = launch.run(compiler, &module);
    files::write(Path::new(files::STANDARD), launch.printed.as_bytes())?;
    let poison = poison?;
    for (argument, result) in args.arguments.iter_mut().zip(launch.arguments) {
        if let (Some(memory), interpret::Argument::Buffer(bytes) | interpret::Argument::Image(.., bytes)) =
            (argument.memory(), result)
        {
            memory.bytes = bytes;
        }
    }
    Ok(poison)
}

fn describe(run: &Poison, what: &str) -> String {
    let place = run.stored_at.as_ref().map(|place| format!(", stored at {place}")).unwrap_or_default();
    format!("argument {} holds {what} from byte {}{place}", run.argument, run.bytes.start)
}
