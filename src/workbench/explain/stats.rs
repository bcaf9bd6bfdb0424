//! Rule hits, and instructions and time by stage and by pass.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::emit::{self, Output};
use crate::front::Module;
use crate::ir::Stage;
use crate::passes::Pass;

/// Totals over any number of compilations. It prints as a table.
#[derive(Clone, Default, Debug)]
pub struct Stats {
    stages: BTreeMap<Stage, Totals>,
    /// By their place in the table.
    passes: BTreeMap<usize, Totals>,
    printing: Totals,
    words: usize,
    /// By name, and by file and line unless it is a pass.
    hits: BTreeMap<(String, Option<Definition>), usize>,
}

/// The file and the line of a rule.
type Definition = (String, u32);

#[derive(Clone, Copy, Default, Debug)]
struct Totals {
    modules: usize,
    instructions: usize,
    time: Duration,
}

impl Totals {
    fn add(&mut self, instructions: usize, time: Duration) {
        self.modules += 1;
        self.instructions += instructions;
        self.time = self.time.saturating_add(time);
    }
}

impl Stats {
    /// Counts the stage that `module` has just been through, which took `time`.
    pub fn add_stage(&mut self, module: &Module, time: Duration) {
        let stage = module.last_stage_begun();
        self.stages.entry(stage).or_default().add(module.instruction_count(), time);
        let steps = module.mir.bodies.values().flat_map(|body| &body.history).flat_map(|history| &history.steps);
        let mut counts = hashbrown::HashMap::<_, usize>::new();
        steps.filter(|step| step.stage == stage).for_each(|step| *counts.entry(&step.cause).or_default() += 1);
        for (cause, count) in counts {
            let place = cause.defined_at.as_ref().map(|(file, line)| (file.to_string(), *line));
            *self.hits.entry((cause.name.to_string(), place)).or_default() += count;
        }
    }

    /// Counts one pass of a stage, which took `time` and left `module`.
    pub fn add_pass(&mut self, module: &Module, pass: &Pass, time: Duration) {
        if let Some(index) = Pass::all().iter().position(|other| other.name() == pass.name()) {
            self.passes.entry(index).or_default().add(module.instruction_count(), time);
        }
    }

    /// Counts a finished module, whose printing took `time`.
    pub fn add_output(&mut self, output: &Output, time: Duration) {
        self.printing.add(emit::instruction_count(output.words()), time);
        self.words += output.words().len();
    }

    fn rows(&self) -> impl Iterator<Item = (&'static str, Totals)> {
        let stages = self.stages.iter().map(|(stage, &totals)| (stage.name(), totals));
        stages.chain([("print", self.printing)]).filter(|(_, totals)| totals.modules > 0)
    }

    fn passes(&self) -> impl Iterator<Item = (&'static Pass, Totals)> {
        self.passes.iter().map(|(&index, &totals)| (&Pass::all()[index], totals))
    }

    /// The most frequent first.
    fn ranking(&self) -> Vec<(&str, Option<&Definition>, usize)> {
        let mut hits: Vec<_> =
            self.hits.iter().map(|((name, place), &count)| (name.as_str(), place.as_ref(), count)).collect();
        hits.sort_by_key(|&(.., count)| std::cmp::Reverse(count));
        hits
    }

    /// One line of JSON: `stages`, `passes`, `words`, and `rules`, among which a pass has no `file` and no `line`.
    pub fn to_json(&self) -> String {
        let stage = |(name, Totals { modules, instructions, time })| json!({ "name": name, "modules": modules, "instructions": instructions, "seconds": time.as_secs_f64() });
        let rule = |(name, place, hits): (_, Option<&(String, u32)>, _)| json!({ "name": name, "file": place.map(|it| &it.0), "line": place.map(|it| it.1), "hits": hits });
        let stages: Vec<_> = self.rows().map(stage).collect();
        let passes: Vec<_> = self.passes().map(|(pass, totals)| stage((pass.name(), totals))).collect();
        let rules: Vec<_> = self.ranking().into_iter().map(rule).collect();
        json!({ "stages": stages, "passes": passes, "words": self.words, "rules": rules }).to_string()
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:24}instructions        ms", "stage and pass")?;
        for (stage, totals) in self.rows() {
            let passes = self.passes().filter(|(pass, _)| pass.stage().name() == stage);
            let passes = passes.map(|(pass, totals)| (format!("  {}", pass.name()), totals));
            for (name, Totals { instructions, time, .. }) in [(stage.to_owned(), totals)].into_iter().chain(passes) {
                writeln!(f, "{name:24}{instructions:12}{:10.3}", time.as_secs_f64() * 1e3)?;
            }
        }
        writeln!(f, "{:24}{:12}\n\n    hits  rule or pass", "words", self.words)?;
        self.ranking().into_iter().try_for_each(|(name, place, hits)| match place {
            Some((file, line)) => writeln!(f, "{hits:8}  {name} ({file}:{line})"),
            None => writeln!(f, "{hits:8}  {name}"),
        })
    }
}
