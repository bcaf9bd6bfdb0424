//! Proves rules with z3, or finds an input on which one is wrong.
//!
//! A rule's pattern becomes a small function at each width, and the compiler's own engine rewrites it. Both versions
//! are then evaluated on variables by the definitions that the interpreter runs. The rule is right if, wherever the old
//! version is defined and no poison, the new one is too and has the same value.

mod floats;
mod formula;
mod instances;
mod machine;
mod overloads;
mod query;
mod solver;

use std::time::Duration;

use self::formula::Formula;
use self::instances::{Instance, Shape};
use self::query::{Obstacle, Query, Reading};
use self::solver::{Answer, Solver};
use crate::base::{Error, ErrorKind, Loc, Result};
use crate::ir::{Settings, Type};
use crate::tables::schema::Rule;
use crate::tables::{RuleSet, Rules};
use crate::workbench::explain;
use crate::workbench::semantics::{Bits, Number, decode};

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
        let subject =
            if rule.key.is_empty() { Shape::of(rule).map(Subject::Pattern) } else { Subject::of_call(rules, rule) };
        let subject = match subject {
            Ok(subject) => subject,
            Err(why) => return Ok(vec![(None, Verdict::NotCovered(why))]),
        };
        let why = "it matches no integers or floats".to_owned();
        let settings = Settings { rules: rules.clone(), ..settings };
        let mut attempt = Attempt { rule, subject, settings, timeout: self.timeout, solver: None, why };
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

/// What a rule's result is held to.
enum Subject<'r> {
    Pattern(Shape<'r>),
    /// The meanings of the name that finds it.
    Call(&'r [Rule]),
}

impl<'r> Subject<'r> {
    fn of_call(rules: &'r Rules, rule: &Rule) -> Result<Subject<'r>, String> {
        match rules.table(RuleSet::CallMeanings).named(&rule.key) {
            [] => Err("it defines a call that has no CallMeaning to hold it to".to_owned()),
            meanings => Ok(Subject::Call(meanings)),
        }
    }
}

struct Attempt<'r> {
    rule: &'r Rule,
    subject: Subject<'r>,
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
        let has_spirv = matches!(&self.subject, Subject::Pattern(shape) if shape.has_spirv());
        let on_both = self.rule.serves(false) && self.rule.serves(true) && has_spirv;
        let instances = match &self.subject {
            Subject::Pattern(shape) => shape.instances(width, &self.settings),
            Subject::Call(meanings) => overloads::instances(meanings, width),
        };
        let mut worst = None;
        for is_vulkan in [self.rule.serves(true)].into_iter().chain(on_both.then_some(false)) {
            for instance in &instances {
                let verdict = match query::build(self.rule, instance, &self.settings, is_vulkan, Reading::default()) {
                    Ok(query) => self.judge(&query, instance, is_vulkan).map_err(|error| {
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

    /// A rule is right if it is under any reading. A counterexample is one to the plain reading.
    fn judge(&mut self, query: &Query, instance: &Instance, is_vulkan: bool) -> std::io::Result<Verdict> {
        let build = |&reading| query::build(self.rule, instance, &self.settings, is_vulkan, reading).ok();
        let others: Vec<Query> = query.other_readings.iter().filter_map(build).collect();
        if others.iter().chain([query]).any(|query| matches!(query.wrong, Formula::Truth(false))) {
            return Ok(Verdict::Proved);
        }
        let mut verdict = self.ask(query)?;
        for other in &others {
            match self.ask(other)? {
                Verdict::Counterexample(_) => {}
                better if verdict != Verdict::Proved => verdict = better,
                _ => {}
            }
        }
        Ok(match (verdict, &query.excuse) {
            (Verdict::Counterexample(_) | Verdict::TimedOut, Some(excuse)) => Verdict::NotCovered(excuse.clone()),
            (verdict, _) => verdict,
        })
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

/// The `bits` that z3 gives, as `0x2a` or as `-0.0 (0x8000)`.
fn spell(ty: Type, bits: &str) -> String {
    let word = bits.strip_prefix("#x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let float = word.filter(|_| ty.is_float()).map(|word| decode(ty, &Number::constant(ty.bits(), word)));
    let bits = bits.replace('#', "0");
    match float {
        Some(float) if ty == Type::F64 => format!("{float:?} ({bits})"),
        Some(float) => format!("{:?} ({bits})", float as f32),
        None => bits,
    }
}

/// `values` has the bits and the poison of each scalar, then whether the result has undefined behaviour.
fn describe(query: &Query, values: &[String]) -> String {
    let mut text = format!("pattern:\n{}result:\n{}", query.before, query.after);
    let mut scalars = values.chunks_exact(2);
    for (name, value) in &query.shown {
        let types = value.scalars().into_iter().map(|scalar| scalar.ty);
        let show = |(ty, found): (Type, &[String])| {
            if found[1] == "true" { "poison".to_owned() } else { spell(ty, &found[0]) }
        };
        let parts: Vec<_> = types.zip(scalars.by_ref()).map(show).collect();
        text += &format!("{name} is {}\n", parts.join(", "));
    }
    if values.last().is_some_and(|last| last == "true") {
        text += "the result has undefined behaviour\n";
    }
    text
}
