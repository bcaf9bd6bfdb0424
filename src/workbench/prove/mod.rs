//! Proves rules with z3, or finds an input on which one is wrong.
//!
//! A rule's pattern becomes a small function at each width, and the compiler's own engine rewrites it. Both versions
//! are then evaluated on variables by the definitions that the interpreter runs. The rule is right if, wherever the old
//! version is defined and no poison, the new one is too and has the same value.

mod formula;
mod instances;
mod query;
mod solver;

use std::time::Duration;

use self::formula::Formula;
use self::instances::Shape;
use self::query::{Obstacle, Query};
use self::solver::{Answer, Solver};
use crate::base::{Error, ErrorKind, Loc, Result};
use crate::ir::Settings;
use crate::tables::{RuleSet, Rules};
use crate::workbench::explain;

/// The widest integers that rules can be proved on.
const MAX_WIDTH: u32 = 128;

/// What is known of a rule at one width.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// It is right for every input.
    Proved,
    /// It is wrong. The text shows the code before and after, and the values that tell them apart.
    Counterexample(String),
    /// The solver gave up.
    TimedOut,
    /// It is beyond the prover, for this reason.
    NotCovered(String),
}

/// How to prove rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prover {
    /// The widths to try, from 1 to 128 bits. They start as 8, 16, 32 and 64.
    pub widths: Vec<u32>,
    /// How long the solver may take over one query. It starts at 10 seconds.
    pub timeout: Duration,
}

impl Default for Prover {
    fn default() -> Prover {
        Prover { widths: vec![8, 16, 32, 64], timeout: Duration::from_secs(10) }
    }
}

impl Prover {
    pub(crate) fn prove_among(
        &self,
        rules: &Rules,
        settings: Settings,
        rule: &explain::Rule,
    ) -> Result<Vec<(Option<u32>, Verdict)>> {
        if self.widths.iter().any(|width| !(1..=MAX_WIDTH).contains(width)) {
            return Err(Error::usage(format!("rules can be proved at 1 to {MAX_WIDTH} bits")));
        }
        let found = rules.all().find(|it| it.name == rule.name && it.file == rule.file && it.line == rule.line);
        let rule = found.ok_or_else(|| Error::usage(format!("there is no rule `{}`", rule.name)))?;
        let shape = if rule.key.is_empty() { Shape::of(rule) } else { Err("it defines what a call means".to_owned()) };
        let shape = match shape {
            Ok(shape) => shape,
            Err(why) => return Ok(vec![(None, Verdict::NotCovered(why))]),
        };
        let why = "it matches no integers or floats".to_owned();
        let mut attempt = Attempt { rule, shape, settings, timeout: self.timeout, solver: None, why };
        // Only integers that are narrower than their registers are widened.
        let awkward = |&width: &u32| match width {
            32.. if rule.set == RuleSet::Widenings.0 && width.is_power_of_two() => width / 4 * 3,
            _ => width,
        };
        for widths in [&self.widths[..], &[1, 24, 128]] {
            let verdicts = widths.iter().map(awkward).filter_map(|width| attempt.at(width).transpose());
            let mut verdicts = verdicts.collect::<Result<Vec<_>>>()?;
            if verdicts.iter().any(|(_, verdict)| !matches!(verdict, Verdict::NotCovered(_))) {
                return Ok(verdicts);
            } else if let Some((_, verdict)) = verdicts.pop() {
                return Ok(vec![(None, verdict)]);
            }
        }
        Ok(vec![(None, Verdict::NotCovered(attempt.why))])
    }
}

struct Attempt<'r> {
    rule: &'r crate::tables::schema::Rule,
    shape: Shape<'r>,
    settings: Settings,
    timeout: Duration,
    solver: Option<Solver>,
    /// Why no instance has served so far.
    why: String,
}

impl Attempt<'_> {
    /// `None` if the rule does not apply at this width.
    fn at(&mut self, width: u32) -> Result<Option<(Option<u32>, Verdict)>> {
        // Vulkan promises less of a result, so it is the harder target, unless the pattern is SPIR-V's too.
        let on_both = self.rule.serves(false) && self.rule.serves(true) && self.shape.has_spirv();
        let mut worst = None;
        for is_vulkan in [self.rule.serves(true)].into_iter().chain(on_both.then_some(false)) {
            for instance in self.shape.instances(width, &self.settings) {
                let verdict = match query::build(self.rule, instance, &self.settings, is_vulkan) {
                    Ok(query) => self.ask(&query).map_err(|error| {
                        Error::unsupported(Loc::UNKNOWN, format!("cannot run z3, which must be on the PATH: {error}"))
                    })?,
                    Err(Obstacle::Pattern(error)) => {
                        error.message().clone_into(&mut self.why);
                        continue;
                    }
                    Err(Obstacle::Result(error))
                        if error.kind() == ErrorKind::Malformed
                            && !error.message().ends_with("needs a constant integer") =>
                    {
                        Verdict::Counterexample(format!("{}\n", error.message()))
                    }
                    Err(Obstacle::Result(error)) => Verdict::NotCovered(error.message().to_owned()),
                };
                match verdict {
                    Verdict::Counterexample(_) | Verdict::TimedOut => return Ok(Some((Some(width), verdict))),
                    Verdict::Proved => _ = worst.get_or_insert(verdict),
                    Verdict::NotCovered(_) => worst = Some(verdict),
                }
            }
        }
        Ok(worst.map(|verdict| (Some(width), verdict)))
    }

    fn ask(&mut self, query: &Query) -> std::io::Result<Verdict> {
        let scalars = query.shown.iter().flat_map(|(_, value)| value.scalars());
        let wanted: Vec<&Formula> =
            scalars.flat_map(|it| [&it.bits, &it.poison]).chain([&query.adds_undefined_behaviour]).collect();
        let solver = match &mut self.solver {
            Some(solver) => solver,
            empty => empty.insert(Solver::start(self.timeout)?),
        };
        Ok(match solver.satisfy(&query.wrong, &wanted)? {
            Answer::Never => Verdict::Proved,
            Answer::Unknown => Verdict::TimedOut,
            Answer::When(values) => Verdict::Counterexample(describe(query, &values)),
        })
    }
}

/// `values` has the bits and the poison of each scalar, then whether the result has undefined behaviour.
fn describe(query: &Query, values: &[String]) -> String {
    let mut text = format!("pattern:\n{}result:\n{}", query.before, query.after);
    let mut scalars = values.chunks_exact(2);
    for (name, value) in &query.shown {
        let show =
            |scalar: &[String]| if scalar[1] == "true" { "poison".to_owned() } else { scalar[0].replace('#', "0") };
        let parts: Vec<_> = scalars.by_ref().take(value.scalars().len()).map(show).collect();
        text += &format!("{name} is {}\n", parts.join(", "));
    }
    if values.last().is_some_and(|last| last == "true") {
        text += "the result has undefined behaviour\n";
    }
    text
}
