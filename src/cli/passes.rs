//! `spvisel passes`, and the flags that start, stop, print and time passes.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use spvisel::{Compiler, Env, Module, Pass, Stage};

use super::failure::say;
use super::insight::Insight;
use super::{Failure, files};

#[derive(clap::Args)]
pub struct Args {
    /// The API whose passes to list
    #[arg(long, value_name = "ENV", default_value = "opencl3.0")]
    #[arg(value_parser = PossibleValuesParser::new(Env::all().map(Env::name)))]
    target_env: String,
}

pub fn list(args: &Args) -> Result<(), Failure> {
    let env = args.target_env.parse()?;
    let row = |pass: &Pass| format!("{:22}{:10}{}\n", pass.name(), pass.stage(), pass.summary());
    let rows: String = Pass::all().iter().filter(|pass| pass.serves(env)).map(row).collect();
    files::write(Path::new(files::STANDARD), rows.as_bytes())
}

/// Each stage's passes, and then the stage, so that the names are in the order in which they end.
fn names() -> impl Iterator<Item = &'static str> {
    let passes_of = |stage| Pass::all().iter().filter(move |pass| pass.stage() == stage).map(Pass::name);
    Stage::ALL.iter().flat_map(move |&stage| passes_of(stage).chain([stage.name()]))
}

fn name(text: &str) -> Result<&'static str, &'static str> {
    names()
        .find(|&name| name == text)
        .ok_or("the stages are read, prepare, combine, legalize and select, and `spvisel passes` lists their passes")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Stages and passes")]
pub struct Stages {
    /// Stop after this stage or pass, and write MIR text
    #[arg(long, value_name = "NAME", value_parser = name)]
    stop_after: Option<&'static str>,
    /// Skip all up to this stage or pass [default: the one that MIR text names]
    #[arg(long, value_name = "NAME", value_parser = name)]
    start_after: Option<&'static str>,
    /// Run only this stage or pass, and write MIR text
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["stop_after", "start_after"])]
    run_pass: Option<&'static str>,
    /// Print the MIR after every pass to standard error
    #[arg(long)]
    print_after_all: bool,
    /// Print the time that each stage and each pass took to standard error
    #[arg(long)]
    pub time_passes: bool,
}

impl Stages {
    pub fn last(&self) -> Option<&'static str> {
        self.stop_after.or(self.run_pass)
    }

    pub fn check(&self) -> Result<(), Failure> {
        let rank = |wanted| names().position(|name| name == wanted);
        match (self.start_after, self.stop_after) {
            (Some(start), Some(stop)) if rank(stop) < rank(start) => {
                Err(Failure::usage(format!("cannot start after {start} and stop after {stop}, which comes first")))
            }
            _ => Ok(()),
        }
    }

    /// Reads the input and takes it through the passes that were asked for.
    pub fn run(
        &self,
        compiler: &Compiler,
        input: &Path,
        libraries: &[Module],
        times: &mut Times,
        insight: &Insight,
    ) -> Result<Module, Failure> {
        let bytes = files::read(input)?;
        let mut module = times
            .measure(Stage::Read.name(), || compiler.link(compiler.read(&files::name(input), bytes)?, libraries))?;
        match (self.start_after, self.run_pass.filter(|&next| next != Stage::Read.name())) {
            (Some(last), _) => compiler.start_after(&mut module, last)?,
            (_, Some(next)) => compiler.start_before(&mut module, next)?,
            _ => {}
        }
        insight.add_stage(&module, times.last());
        self.print(&module, &[module.pass().unwrap_or(module.stage().name())]);
        let last = self.last().unwrap_or(Stage::Select.name());
        compiler.run_passes(&mut module, last, |module, pass, time| {
            let so_far = times.add_pass(pass, time);
            insight.add_pass(module, pass, time);
            if module.pass().is_none_or(|pass| pass == last) {
                insight.add_stage(module, so_far);
            }
            self.print(module, &[pass.name(), pass.stage().name()][..1 + usize::from(module.pass().is_none())]);
        })?;
        Ok(module)
    }

    fn print(&self, module: &Module, ended: &[&str]) {
        if self.print_after_all {
            let heading: String = ended.iter().map(|name| format!("; *** after {name} ***\n")).collect();
            say(&format!("{heading}{module}\n"));
        }
    }
}

/// The time of each stage, and of its passes.
#[derive(Default)]
pub struct Times {
    stages: Vec<(&'static str, Duration)>,
    passes: Vec<(Pass, Duration)>,
}

impl Times {
    pub fn measure<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.stages.push((step, start.elapsed()));
        result
    }

    /// Gives the time of its stage so far.
    fn add_pass(&mut self, pass: &Pass, time: Duration) -> Duration {
        self.passes.push((pass.clone(), time));
        match self.stages.last_mut() {
            Some((stage, sum)) if *stage == pass.stage().name() => *sum += time,
            _ => self.stages.push((pass.stage().name(), time)),
        }
        self.last()
    }

    pub fn last(&self) -> Duration {
        self.stages.last().map_or(Duration::ZERO, |&(_, time)| time)
    }

    pub fn table(&self, title: &str) -> String {
        let total: Duration = self.stages.iter().map(|&(_, time)| time).sum();
        let row = |name: &str, time: Duration| {
            format!("  {name:24}{:10.3} ms {:5.1}%\n", 1e3 * time.as_secs_f64(), 100.0 * time.div_duration_f64(total))
        };
        let mut table = format!("{title}\n");
        for &(stage, time) in self.stages.iter().chain([&("total", total)]) {
            table += &row(stage, time);
            let passes = self.passes.iter().filter(|(pass, _)| pass.stage().name() == stage);
            table.extend(passes.map(|(pass, time)| row(&format!("  {}", pass.name()), *time)));
        }
        table
    }
}
