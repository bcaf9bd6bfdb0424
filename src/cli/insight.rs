//! `--explain`, `--stats` and `--report`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use spvisel::explain::{Report, Stats};
use spvisel::{Module, Output, Pass};

use super::failure::say;

#[derive(clap::Args)]
#[command(next_help_heading = "Explanations")]
pub struct Insight {
    /// Comment each instruction of the assembly with its input line and rules; on standard error, if the output is binary
    #[arg(long, conflicts_with_all = ["stop_after", "run_pass"])]
    pub explain: bool,
    /// Print rule hits, instruction counts and times to standard error, summed over all inputs
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "table")]
    stats: Option<Format>,
    /// Also write a web page that shows each function after every stage and pass
    #[arg(long, value_name = "FILE.html", conflicts_with = "out_dir")]
    pub report: Option<PathBuf>,
    #[arg(skip)]
    gathered: Mutex<(Stats, Report)>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Insight {
    pub fn is_wanted(&self) -> bool {
        self.explain || self.stats.is_some() || self.report.is_some()
    }

    fn gathered(&self) -> MutexGuard<'_, (Stats, Report)> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add_stage(&self, module: &Module, time: Duration) {
        self.stats.inspect(|_| self.gathered().0.add_stage(module, time));
        self.report.as_ref().inspect(|_| self.gathered().1.add_stage(module, time));
    }

    pub fn add_pass(&self, module: &Module, pass: &Pass, time: Duration) {
        self.stats.inspect(|_| self.gathered().0.add_pass(module, pass, time));
        self.report.as_ref().inspect(|_| self.gathered().1.add_pass(module, pass, time));
    }

    pub fn add_output(&self, output: &Output, time: Duration) {
        self.stats.inspect(|_| self.gathered().0.add_output(output, time));
        self.report.as_ref().inspect(|_| self.gathered().1.add_output(output, time));
    }

    pub fn page(&self) -> Vec<u8> {
        self.gathered().1.to_html().into_bytes()
    }

    pub fn print_stats(&self) {
        match self.stats {
            Some(Format::Table) => say(&self.gathered().0.to_string()),
            Some(Format::Json) => say(&(self.gathered().0.to_json() + "\n")),
            None => {}
        }
    }
}
