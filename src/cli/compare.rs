//! `spvisel bench --compare`: what other flags or rules change, by file and in sum.
//!
//! The two compilers take turns, so that a change in the machine's load meets both.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::parser::ValueSource;
use clap::{Args, Command, FromArgMatches};
use serde_json::{Value, json};
use spvisel::Compiler;

use super::options::CompileOptions;
use super::{Failure, files};

const HEADER_WORDS: usize = 5;

/// What one compiler made of a file, or of all.
#[derive(Clone, Default)]
struct Side {
    /// One for each round.
    seconds: Vec<f64>,
    instructions: usize,
    bytes: usize,
}

struct Row {
    name: String,
    before: Side,
    after: Side,
}

/// The compiler of `options`, and that of the same with `flags` in the place of those of their names.
pub fn compilers(mut options: CompileOptions, flags: &[OsString]) -> Result<[Compiler; 2], Failure> {
    let command = CompileOptions::augment_args(Command::new("spvisel bench INPUT... --compare")).no_binary_name(true);
    let mut given = command.try_get_matches_from(flags).unwrap_or_else(|error| error.exit());
    if given.contains_id("jobs") {
        return Err(Failure::usage("both sides share their threads, so --jobs must come before --compare"));
    }
    let defaults = given.ids().filter(|id| given.value_source(id.as_str()) == Some(ValueSource::DefaultValue));
    defaults.cloned().collect::<Vec<_>>().iter().for_each(|id| _ = given.try_clear_id(id.as_str()));
    let before = options.compiler()?;
    options.update_from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    Ok([before, options.compiler()?])
}

pub fn run(compilers: &[Compiler; 2], inputs: &[PathBuf], rounds: u32, is_json: bool) -> Result<(), Failure> {
    let mut rows = Vec::new();
    let mut failed = Vec::new();
    for input in inputs {
        match Row::measure(compilers, input, rounds) {
            Ok(row) => rows.push(row),
            Err(failure) => {
                failure.report();
                failed.push(files::name(input));
            }
        }
    }
    if !rows.is_empty() {
        let total = Row {
            name: "total".to_owned(),
            before: Side::sum(rows.iter().map(|row| &row.before)),
            after: Side::sum(rows.iter().map(|row| &row.after)),
        };
        let report = if is_json {
            let files: Vec<_> = rows.iter().map(Row::as_json).collect();
            format!("{:#}\n", json!({ "rounds": rounds, "files": files, "total": total.as_json(), "failed": failed }))
        } else {
            as_table(&rows, &total)
        };
        files::write(Path::new(files::STANDARD), report.as_bytes())?;
    }
    match failed.len() {
        0 => Ok(()),
        count => Err(Failure::input(format!("{count} of {} files failed, and are left out", inputs.len()))),
    }
}

impl Side {
    fn compile(&mut self, compiler: &Compiler, name: &str, input: Vec<u8>) -> spvisel::Result<()> {
        let start = Instant::now();
        let words = compiler.compile(compiler.read(name, input)?)?.into_words();
        self.seconds.push(start.elapsed().as_secs_f64());
        let starts = std::iter::successors(Some(HEADER_WORDS), |&at| Some(at + (*words.get(at)? >> 16) as usize));
        self.instructions = starts.take_while(|&at| at < words.len()).count();
        self.bytes = size_of_val(&words[..]);
        Ok(())
    }

    fn sum<'a>(sides: impl Iterator<Item = &'a Side>) -> Side {
        sides.fold(Side::default(), |mut sum, side| {
            sum.seconds.resize(side.seconds.len(), 0.0);
            sum.seconds.iter_mut().zip(&side.seconds).for_each(|(sum, seconds)| *sum += seconds);
            Side { instructions: sum.instructions + side.instructions, bytes: sum.bytes + side.bytes, ..sum }
        })
    }

    fn median_seconds(&self) -> f64 {
        quartiles(self.seconds.clone())[1]
    }
}

/// `samples` are not empty.
fn quartiles(mut samples: Vec<f64>) -> [f64; 3] {
    samples.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|fraction| {
        let rank = fraction * (samples.len() - 1) as f64;
        let below = samples[rank as usize];
        below + (samples[rank.ceil() as usize] - below) * rank.fract()
    })
}

fn change(before: usize, after: usize) -> f64 {
    after as f64 / before as f64 - 1.0
}

impl Row {
    fn measure(compilers: &[Compiler; 2], input: &Path, rounds: u32) -> Result<Row, Failure> {
        let name = files::name(input);
        let bytes = files::read(input)?;
        // The first time costs more, and does not count.
        compilers.iter().try_for_each(|compiler| Side::default().compile(compiler, &name, bytes.clone()))?;
        let mut sides = [Side::default(), Side::default()];
        for round in 0..rounds as usize {
            for side in [round % 2, 1 - round % 2] {
                sides[side].compile(&compilers[side], &name, bytes.clone())?;
            }
        }
        let [before, after] = sides;
        Ok(Row { name, before, after })
    }

    /// The quartiles of the change in each round.
    fn time_change(&self) -> [f64; 3] {
        let rounds = self.before.seconds.iter().zip(&self.after.seconds);
        quartiles(rounds.map(|(before, after)| after / before - 1.0).collect())
    }

    fn as_json(&self) -> Value {
        let Row { name, before, after } = self;
        let [low, median, high] = self.time_change();
        let count = |before, after| json!({ "before": before, "after": after, "change": change(before, after) });
        json!({
            "name": name,
            "seconds": {
                "before": before.median_seconds(),
                "after": after.median_seconds(),
                "change": median,
                "quartiles": [low, high],
            },
            "instructions": count(before.instructions, after.instructions),
            "bytes": count(before.bytes, after.bytes),
        })
    }

    fn as_line(&self) -> String {
        let Row { name, before, after } = self;
        let milliseconds = before.median_seconds() * 1e3;
        let [low, median, high] = self.time_change().map(|change| change * 100.0);
        let spread = format!("{low:+.1} to {high:+.1}%");
        let instructions = change(before.instructions, after.instructions) * 100.0;
        let bytes = change(before.bytes, after.bytes) * 100.0;
        format!(
            "{milliseconds:10.3}{median:+8.1}%{spread:>20}{:14}{instructions:+8.2}%{:12}{bytes:+8.2}%  {name}\n",
            before.instructions, before.bytes
        )
    }
}

fn as_table(rows: &[Row], total: &Row) -> String {
    let heading = format!(
        "{:>10}{:>9}{:>20}{:>14}{:>9}{:>12}{:>9}  file\n",
        "ms", "change", "quartiles", "instructions", "change", "bytes", "change"
    );
    let fewer = rows.iter().filter(|row| row.after.instructions < row.before.instructions).count();
    let more = rows.iter().filter(|row| row.after.instructions > row.before.instructions).count();
    let lines: String = rows.iter().chain([total]).map(Row::as_line).collect();
    format!("{heading}{lines}\nfiles with fewer instructions: {fewer}, with more: {more}, of {}\n", rows.len())
}
