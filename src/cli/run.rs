//! `spvisel run`: the interpreter, with arguments from the command line.

use std::path::{Path, PathBuf};

use half::f16;
use spvisel::Stage;
use spvisel::interpret::{Argument, Launch, Poison};

use super::failure::say;
use super::options::CompileOptions;
use super::{Failure, files};

const ARGUMENTS: &str = "\
Each argument is KIND:TYPE=NUMBERS, or KIND:TYPE:COUNT for that many zeros.
KIND is buffer, value or local. TYPE is i8 to i64, u8 to u64, f16, f32 or f64.

Example:
  spvisel run saxpy.ll --global 4 value:f32=2 buffer:f32=1,2,3,4 buffer:f32:4

Prints each buffer afterwards. Exit status: 1 for undefined behaviour, or for poison in a buffer.";

const MAX_ARGUMENT_BYTES: usize = 1 << 28;

#[derive(clap::Args)]
#[command(after_help = ARGUMENTS)]
pub struct Args {
    /// A .ll, .bc or .mir file, or - for standard input
    input: PathBuf,
    /// The kernel's arguments, in order
    #[arg(value_name = "ARGUMENT", value_parser = parse_argument)]
    arguments: Vec<(Element, Argument)>,
    /// The entry point, if there are several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The number of invocations in each dimension [default: one work-group]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    global: Vec<u32>,
    /// The size of a work-group [default: the size that the module requires, or 1]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    local: Vec<u32>,
    /// Compile up to this stage first [default: run the input as it is]
    #[arg(long, value_name = "STAGE", value_parser = super::compile::stage())]
    after: Option<Stage>,
    /// Give up after this many instructions
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    max_steps: u64,
    #[command(flatten)]
    options: CompileOptions,
}

/// The type of an argument's numbers: `i`, `u` or `f`, and a size in bytes.
#[derive(Clone, Copy)]
struct Element(char, usize);

impl Element {
    fn named(name: &str) -> Option<Element> {
        match (name.chars().next()?, name.get(1..)?.parse::<usize>().ok()?) {
            (kind @ ('i' | 'u'), bits @ 8) | (kind @ ('i' | 'u' | 'f'), bits @ (16 | 32 | 64)) => {
                Some(Element(kind, bits / 8))
            }
            _ => None,
        }
    }

    fn encode(self, text: &str) -> Option<u64> {
        match self {
            Element('f', 2) => text.parse().ok().map(|number| f16::from_f64(number).to_bits().into()),
            Element('f', 4) => text.parse().ok().map(|number: f32| number.to_bits().into()),
            Element('f', _) => text.parse().ok().map(f64::to_bits),
            Element(_, size) => {
                let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16));
                number
                    .ok()
                    .filter(|number| (-1 << (size * 8 - 1)..1 << (size * 8)).contains(number))
                    .map(|it| it as u64)
            }
        }
    }

    fn show(self, bytes: &[u8]) -> String {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self {
            Element('f', 2) => format!("{:?}", f16::from_bits(bits as u16)),
            Element('f', 4) => format!("{:?}", f32::from_bits(bits as u32)),
            Element('f', _) => format!("{:?}", f64::from_bits(bits)),
            Element('i', size) => ((bits << (64 - size * 8)) as i64 >> (64 - size * 8)).to_string(),
            _ => bits.to_string(),
        }
    }
}

fn parse_argument(text: &str) -> Result<(Element, Argument), String> {
    let shape = "write KIND:TYPE=NUMBERS or KIND:TYPE:COUNT, as in buffer:f32=1,2.5 or buffer:i32:16";
    let (kind, rest) = text.split_once(':').ok_or(shape)?;
    let (name, contents) = rest.split_at(rest.find([':', '=']).ok_or(shape)?);
    let element = Element::named(name).ok_or(format!("`{name}` is none of i8 to i64, u8 to u64, f16, f32 and f64"))?;
    let mut bytes = Vec::new();
    if let Some(count) = contents.strip_prefix(':') {
        let most = MAX_ARGUMENT_BYTES / element.1;
        let count = count.parse().ok().filter(|&count: &usize| count <= most);
        bytes.resize(count.ok_or(format!("the count should be a number up to {most}"))? * element.1, 0);
    } else {
        for number in contents[1..].split(',').map(str::trim) {
            let bits = element.encode(number).ok_or(format!("`{number}` is no {name}"))?;
            bytes.extend(&bits.to_le_bytes()[..element.1]);
        }
    }
    match kind {
        "buffer" => Ok((element, Argument::Buffer(bytes))),
        "value" => Ok((element, Argument::Value(bytes))),
        "local" if contents.starts_with(':') => Ok((element, Argument::Local(bytes.len()))),
        "local" => Err("local memory starts undefined, so it takes a count, as in local:f32:64".to_owned()),
        _ => Err(format!("`{kind}` is none of buffer, value and local")),
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let compiler = args.options.compiler()?;
    let mut module = compiler.read(&files::name(&args.input), files::read(&args.input)?)?;
    args.after.into_iter().try_for_each(|stage| compiler.run_until(&mut module, stage))?;
    let (elements, arguments): (Vec<_>, _) = args.arguments.into_iter().unzip();
    let mut launch = Launch::new(&args.entry.unwrap_or_default(), arguments);
    (launch.global, launch.local, launch.step_limit) = (args.global, args.local, args.max_steps);
    let poison = launch.run(&compiler, &module)?;

    let mut text = String::new();
    for (index, (argument, &element)) in launch.arguments.iter().zip(&elements).enumerate() {
        let Argument::Buffer(bytes) = argument else { continue };
        let mut numbers: Vec<_> = bytes.chunks(element.1).map(|bytes| element.show(bytes)).collect();
        for run in poison.iter().filter(|run| run.argument == index) {
            let word = if run.is_undefined { "undef" } else { "poison" };
            numbers[run.bytes.start / element.1..run.bytes.end.div_ceil(element.1)].fill(word.to_owned());
        }
        text += &format!("argument {index}: {}\n", numbers.join(" "));
    }
    files::write(Path::new(files::STANDARD), text.as_bytes())?;
    if let Some(run) = poison.iter().find(|run| run.is_undefined) {
        say(&format!("warning: {}\n", describe(run, "an undefined value")));
    }
    poison.iter().find(|run| !run.is_undefined).map_or(Ok(()), |run| Err(Failure::input(describe(run, "poison"))))
}

fn describe(run: &Poison, what: &str) -> String {
    let place = run.stored_at.as_ref().map(|place| format!(", stored at {place}")).unwrap_or_default();
    format!("argument {} holds {what} from byte {}{place}", run.argument, run.bytes.start)
}
