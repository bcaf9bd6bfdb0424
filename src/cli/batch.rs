//! Many inputs in one call.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Component, Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Failure, files};

/// One input, and where its results go.
pub struct Job<'a> {
    pub input: &'a Path,
    pub output: PathBuf,
    pub reflection: Option<PathBuf>,
    pub report: Option<PathBuf>,
}

/// Compiles every input, whatever becomes of the others, and reports the failures in the order of the inputs.
pub fn run(jobs: &[Job], compile: impl Fn(&Job) -> Result<(), Failure> + Sync) -> Result<(), Failure> {
    let folders: BTreeSet<_> = jobs
        .iter()
        .flat_map(|job| [&job.output].into_iter().chain(&job.reflection))
        .filter_map(|it| it.parent())
        .collect();
    for folder in folders {
        fs::create_dir_all(folder)
            .map_err(|error| Failure::input(format!("cannot make {}: {error}", folder.display())))?;
    }

    // The bar hides itself where standard error is no terminal.
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {wide_msg}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
    let attempt = |job: &Job| {
        bar.set_message(files::name(job.input));
        let failure = compile(job).err();
        bar.inc(1);
        failure
    };
    let failures: Vec<_> = jobs.par_iter().with_max_len(1).filter_map(attempt).collect();
    bar.finish_and_clear();
    match failures.into_iter().map(Failure::report).collect::<Vec<_>>().len() {
        0 => Ok(()),
        failed => Err(Failure::input(format!("{failed} of {} files did not compile", jobs.len()))),
    }
}

/// The same for all spellings of one file, even where it or its folders are yet to be made.
fn identity(path: &Path) -> PathBuf {
    if let Ok(existing) = fs::canonicalize(path) {
        return existing;
    }
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
    }
    resolved
}

/// Refuses to write over an input, or twice to one file.
pub fn refuse_overwriting(jobs: &[Job], other_inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs = jobs.iter().map(|job| job.input).chain(other_inputs.iter().map(PathBuf::as_path));
    let mut taken: HashMap<PathBuf, Option<&Path>> =
        inputs.filter(|input| !files::is_standard(input)).map(|input| (identity(input), None)).collect();
    for job in jobs {
        let is_file =
            |path: &&PathBuf| !files::is_standard(path) && fs::metadata(path).ok().is_none_or(|found| found.is_file());
        for output in [&job.output].into_iter().chain(&job.reflection).chain(&job.report).filter(is_file) {
            let clash = match taken.insert(identity(output), Some(job.input)) {
                None => continue,
                Some(None) => "is an input, and would be overwritten".to_owned(),
                Some(Some(other)) if std::ptr::eq(other, job.input) => "would be written twice".to_owned(),
                Some(Some(other)) => {
                    format!("would be written twice, for {} and for {}", files::name(other), files::name(job.input))
                }
            };
            return Err(Failure::usage(format!("{} {clash}", output.display())));
        }
    }
    Ok(())
}
