//! `spvisel bench`: the time and the allocations of each stage and pass, over any files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use alloc_counter::{AllocCounterSystem, count_alloc};
use serde_json::json;
use spvisel::{Compiler, Pass, Stage};

use super::options::CompileOptions;
use super::{Failure, compare, files};

/// It counts for each thread apart, which costs other runs next to nothing.
#[global_allocator]
static ALLOCATOR: AllocCounterSystem = AllocCounterSystem;

#[derive(clap::Args)]
pub struct Args {
    /// .ll, .bc, .spv or .mir files
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Compile each file this often, and keep each pass's least time, or with --compare the median
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Write JSON, and not a table
    #[arg(long)]
    json: bool,
    /// Show what changes with the flags that follow, such as --rules or -O0, each in the place of its namesake
    #[arg(long, value_name = "FLAG", num_args = 1.., allow_hyphen_values = true)]
    compare: Option<Vec<OsString>>,
    #[command(flatten)]
    options: CompileOptions,
}

/// The stage, or `print`, and the pass if it has any.
type Step = (&'static str, Option<&'static str>);

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Those that it takes in; for `read`, those that it makes.
    instructions: usize,
    time: Duration,
    /// On the main thread, growing included.
    allocations: usize,
}

impl Cost {
    fn of<T>(instructions: usize, work: impl FnOnce() -> spvisel::Result<T>) -> Result<(Cost, T), Failure> {
        let start = Instant::now();
        let ((fresh, grown, _), result) = count_alloc(work);
        Ok((Cost { instructions, time: start.elapsed(), allocations: fresh + grown }, result?))
    }

    fn plus(self, other: Cost) -> Cost {
        Cost {
            instructions: self.instructions + other.instructions,
            time: self.time + other.time,
            allocations: self.allocations + other.allocations,
        }
    }

    fn rate(self) -> f64 {
        if self.time.is_zero() { 0.0 } else { self.instructions as f64 / self.time.as_secs_f64() }
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    if let Some(flags) = &args.compare {
        return compare::run(&compare::compilers(args.options, flags)?, &args.inputs, args.rounds, args.json);
    }
    let compiler = args.options.compiler()?;
    let mut costs = HashMap::<Step, Cost>::new();
    for input in &args.inputs {
        let name = files::name(input);
        let bytes = files::read(input)?;
        let mut least = round(&compiler, &name, &bytes)?;
        for _ in 1..args.rounds {
            let again = round(&compiler, &name, &bytes)?;
            least.iter_mut().zip(again).for_each(|((_, least), (_, again))| least.time = least.time.min(again.time));
        }
        for (step, cost) in least {
            let sum = costs.entry(step).or_default();
            *sum = sum.plus(cost);
        }
    }
    let passes = Pass::all().iter().map(|pass| (pass.stage().name(), Some(pass.name())));
    let passes: Vec<_> = passes.filter_map(|step| Some((step, *costs.get(&step)?))).collect();
    let stage = |name| ((name, None), costs.get(&(name, None)).copied().unwrap_or_default());
    let mut stages: Vec<_> = Stage::ALL.iter().map(|stage| stage.name()).chain(["print"]).map(stage).collect();
    let sum = stages.iter().fold(Cost::default(), |sum, &(_, cost)| sum.plus(cost));
    stages.push((("total", None), Cost { instructions: stages[0].1.instructions, ..sum }));
    let report = if args.json { as_json(&args, &stages, &passes) } else { as_table(&stages, &passes) };
    files::write(Path::new(files::STANDARD), report.as_bytes())
}

fn round(compiler: &Compiler, name: &str, bytes: &[u8]) -> Result<Vec<(Step, Cost)>, Failure> {
    let input = bytes.to_vec();
    let (read, mut module) = Cost::of(0, || compiler.read(name, input))?;
    let mut costs = vec![((Stage::Read.name(), None), Cost { instructions: module.instruction_count(), ..read })];
    for passes in compiler.passes_left(&module)?.chunk_by(|a, b| a.stage() == b.stage()) {
        let stage = passes[0].stage().name();
        let mut sum = Cost { instructions: module.instruction_count(), ..Cost::default() };
        for pass in passes {
            let mut time = Duration::ZERO;
            let instructions = module.instruction_count();
            let run = || compiler.run_passes(&mut module, pass.name(), |_, _, took| time = took);
            let cost = Cost::of(instructions, run)?.0;
            sum = sum.plus(Cost { instructions: 0, time, ..cost });
            costs.push(((stage, Some(pass.name())), Cost { time, ..cost }));
        }
        costs.push(((stage, None), sum));
    }
    costs.push((("print", None), Cost::of(module.instruction_count(), || compiler.compile(module))?.0));
    Ok(costs)
}

fn as_table(stages: &[(Step, Cost)], passes: &[(Step, Cost)]) -> String {
    let row = |&((stage, pass), cost): &(Step, Cost)| {
        let name = pass.map_or(stage.to_owned(), |pass| format!("  {pass}"));
        let milliseconds = cost.time.as_secs_f64() * 1e3;
        format!(
            "{name:24}{:14}{milliseconds:10.3}{:12.2}{:13}\n",
            cost.instructions,
            cost.rate() / 1e6,
            cost.allocations
        )
    };
    let heading =
        format!("{:24}{:>14}{:>10}{:>12}{:>13}\n", "stage and pass", "instructions", "ms", "million/s", "allocations");
    let passes_of = |stage| passes.iter().filter(move |&&((of, _), _)| of == stage);
    heading + &stages.iter().flat_map(|it| [it].into_iter().chain(passes_of(it.0.0))).map(row).collect::<String>()
}

fn as_json(args: &Args, stages: &[(Step, Cost)], passes: &[(Step, Cost)]) -> String {
    let row = |&((stage, pass), cost): &(Step, Cost)| {
        json!({
            "stage": stage,
            "pass": pass,
            "instructions": cost.instructions,
            "seconds": cost.time.as_secs_f64(),
            "instructions_per_second": cost.rate(),
            "allocations": cost.allocations,
        })
    };
    let [stages, passes] = [stages, passes].map(|rows| rows.iter().map(row).collect::<Vec<_>>());
    format!("{:#}\n", json!({ "files": args.inputs.len(), "rounds": args.rounds, "stages": stages, "passes": passes }))
}
