//! Rule hits, and instructions and time by stage.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::ir::Stage;
use crate::{Module, Output, emit};

/// Totals over any number of compilations. It prints as a table.
#[derive(Clone, Default, Debug)]
pub struct Stats {
    stages: BTreeMap<Stage, Totals>,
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
        *self = Totals {
            modules: self.modules + 1,
            instructions: self.instructions + instructions,
            time: self.time.saturating_add(time),
        };
    }
}

impl Stats {
    /// Counts the stage that `module` has just been through, which took `time`.
    pub fn add_stage(&mut self, module: &Module, time: Duration) {
        self.stages.entry(module.stage()).or_default().add(module.instruction_count(), time);
        let steps = module.mir.bodies.values().flat_map(|body| &body.history).flat_map(|history| &history.steps);
        let mut counts = hashbrown::HashMap::<_, usize>::new();
        steps.filter(|step| step.stage == module.stage()).for_each(|step| *counts.entry(&step.cause).or_default() += 1);
        for (cause, count) in counts {
            let place = cause.defined_at.as_ref().map(|(file, line)| (file.to_string(), *line));
            *self.hits.entry((cause.name.to_string(), place)).or_default() += count;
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

    /// The most frequent first.
    fn ranking(&self) -> Vec<(&str, Option<&Definition>, usize)> {
        let mut hits: Vec<_> =
            self.hits.iter().map(|((name, place), &count)| (name.as_str(), place.as_ref(), count)).collect();
        hits.sort_by_key(|&(.., count)| std::cmp::Reverse(count));
        hits
    }

    /// One line of JSON: `stages`, `words`, and `rules`, among which a pass has no `file` and no `line`.
    pub fn to_json(&self) -> String {
        let stage = |(name, Totals { modules, instructions, time })| json!({ "name": name, "modules": modules, "instructions": instructions, "seconds": time.as_secs_f64() });
        let rule = |(name, place, hits): (_, Option<&(String, u32)>, _)| json!({ "name": name, "file": place.map(|it| &it.0), "line": place.map(|it| it.1), "hits": hits });
        let (stages, rules): (Vec<_>, Vec<_>) =
            (self.rows().map(stage).collect(), self.ranking().into_iter().map(rule).collect());
        json!({ "stages": stages, "words": self.words, "rules": rules }).to_string()
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "stage     instructions        ms")?;
        for (name, Totals { instructions, time, .. }) in self.rows() {
            writeln!(f, "{name:10}{instructions:12}{:10.3}", time.as_secs_f64() * 1e3)?;
        }
        writeln!(f, "words     {:12}\n\n    hits  rule or pass", self.words)?;
        self.ranking().into_iter().try_for_each(|(name, place, hits)| match place {
            Some((file, line)) => writeln!(f, "{hits:8}  {name} ({file}:{line})"),
            None => writeln!(f, "{hits:8}  {name}"),
        })
    }
}
