//! `spvisel bench`: the time and the allocations of each stage, over any files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use alloc_counter::{AllocCounterSystem, count_alloc};
use serde_json::json;
use spvisel::{Compiler, Stage};

use super::options::CompileOptions;
use super::{Failure, files};

/// It counts for each thread apart, which costs other runs next to nothing.
#[global_allocator]
static ALLOCATOR: AllocCounterSystem = AllocCounterSystem;

#[derive(clap::Args)]
pub struct Args {
    /// .ll, .bc or .mir files
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Compile each file this often, and keep each stage's least time
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Write JSON, and not a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: CompileOptions,
}

const PRINT: &str = "print";

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Those that the stage takes in; for `read`, those that it makes.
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
    let compiler = args.options.compiler()?;
    let names: Vec<&str> = Stage::ALL.iter().map(|stage| stage.name()).chain([PRINT]).collect();
    let mut costs = vec![Cost::default(); names.len()];
    for input in &args.inputs {
        let name = files::name(input);
        let bytes = files::read(input)?;
        let mut least = round(&compiler, &name, &bytes)?;
        for _ in 1..args.rounds {
            let again = round(&compiler, &name, &bytes)?;
            least.iter_mut().zip(again).for_each(|(least, again)| least.time = least.time.min(again.time));
        }
        costs.iter_mut().zip(least).for_each(|(sum, cost)| *sum = sum.plus(cost));
    }
    let total = Cost { instructions: costs[0].instructions, ..costs.iter().copied().fold(Cost::default(), Cost::plus) };
    let rows: Vec<_> = names.into_iter().zip(costs).chain([("total", total)]).collect();
    let report = if args.json { as_json(&args, &rows) } else { as_table(&rows) };
    files::write(Path::new(files::STANDARD), report.as_bytes())
}

/// One cost for each stage, and then that of printing.
fn round(compiler: &Compiler, name: &str, bytes: &[u8]) -> Result<Vec<Cost>, Failure> {
    let input = bytes.to_vec();
    let (read, mut module) = Cost::of(0, || compiler.read(name, input))?;
    let mut costs = vec![Cost { instructions: module.instruction_count(), ..read }];
    for &stage in &Stage::ALL[1..] {
        let instructions = if stage > module.stage() { module.instruction_count() } else { 0 };
        costs.push(Cost::of(instructions, || compiler.run_until(&mut module, stage))?.0);
    }
    costs.push(Cost::of(module.instruction_count(), || compiler.compile(module))?.0);
    Ok(costs)
}

fn as_table(rows: &[(&str, Cost)]) -> String {
    let row = |&(stage, cost): &(&str, Cost)| {
        let milliseconds = cost.time.as_secs_f64() * 1e3;
        let millions = cost.rate() / 1e6;
        format!("{stage:10}{:14}{milliseconds:10.3}{millions:12.2}{:13}\n", cost.instructions, cost.allocations)
    };
    let heading = format!("{:10}{:>14}{:>10}{:>12}{:>13}\n", "stage", "instructions", "ms", "million/s", "allocations");
    heading + &rows.iter().map(row).collect::<String>()
}

fn as_json(args: &Args, rows: &[(&str, Cost)]) -> String {
    let row = |&(stage, cost): &(&str, Cost)| {
        json!({
            "stage": stage,
            "instructions": cost.instructions,
            "seconds": cost.time.as_secs_f64(),
            "instructions_per_second": cost.rate(),
            "allocations": cost.allocations,
        })
    };
    let stages: Vec<_> = rows.iter().map(row).collect();
    format!("{:#}\n", json!({ "files": args.inputs.len(), "rounds": args.rounds, "stages": stages }))
}
