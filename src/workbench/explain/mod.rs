//! Shows the log that the passes keep with `--explain`: as comments in the assembly, as statistics, and as a page.
//!
//! ```text
//! %12 = OpIAdd %uint %10 %11
//!       ; sum.ll:7: %next = add i24 %i, %a
//!       ;   legalize: widen_G_ADD (legalize/widen.td:14)
//! ```

mod lineage;
mod report;
mod stats;

use std::fmt;

use hashbrown::HashMap;

use self::lineage::{Lineage, Lines};
pub use self::report::Report;
pub use self::stats::Stats;
use crate::emit::{self, Output};
use crate::tables::{RuleSet, Rules};

/// A rule that a compiler may apply. It prints as its name and its place.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Rule {
    /// What `Disable` and a replacement call it.
    pub name: String,
    /// The set that it belongs to, such as `Combines`.
    pub set: &'static str,
    /// Its file; for a built-in rule, below `td/`.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// False if it came from [`Compiler::add_rules`](crate::Compiler::add_rules).
    pub is_built_in: bool,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}:{})", self.name, self.file, self.line)
    }
}

impl Rule {
    pub(crate) fn list(rules: &Rules) -> Vec<Rule> {
        let built_in: hashbrown::HashSet<&str> =
            crate::tables::rules::TABLES.iter().flat_map(|table| table.rules.iter()).map(|rule| &*rule.file).collect();
        let applied = rules.all().filter(|rule| ![RuleSet::Meanings.0, RuleSet::CallMeanings.0].contains(&rule.set));
        let mut rules: Vec<Rule> = applied
            .map(|rule| Rule {
                name: rule.name.to_string(),
                set: RuleSet::NAMES[usize::from(rule.set)],
                file: rule.file.to_string(),
                line: rule.line,
                is_built_in: built_in.contains(&*rule.file),
            })
            .collect();
        rules.sort_by(|a, b| (&a.file, a.line, &a.name).cmp(&(&b.file, b.line, &b.name)));
        rules
    }
}

/// The assembly of `output`, with comments under each instruction: its line of the input, and each rule and pass that
/// led to it. A list of why it needs each capability, extension and version comes first, and of what it emulates.
pub fn annotate(output: &Output) -> String {
    let binary = &output.binary;
    let lines = Lines::of(&output.module);
    let comment = |text: &mut String, indent: usize, words: fmt::Arguments| {
        // A name or a line of the input must not end the comment.
        *text += &format!("\n{:indent$}; {}", "", words.to_string().replace(char::is_control, " "));
    };
    let mut needs = String::new();
    for need in &binary.requirements {
        let place = lines.find(need.cause.loc).map(|line| format!(" at {}", line.place)).unwrap_or_default();
        comment(&mut needs, 0, format_args!("needs {need}{place}"));
    }
    for name in output.module.mir.registry.emulated().names() {
        comment(&mut needs, 0, format_args!("emulates {name}"));
    }
    let origins: HashMap<_, _> =
        binary.origins.iter().map(|&(position, func, inst)| (position, (func, inst))).collect();
    let mut lineages = HashMap::new();
    let text = emit::to_text_with(&binary.words, |position, text| {
        let Some(&(func, inst)) = origins.get(&position) else { return };
        let body = &output.module.mir.bodies[func];
        if let Some(line) = lines.find(body[inst].loc) {
            comment(text, 20, format_args!("{}: {}", line.place, line.text));
        }
        for step in lineages.entry(func).or_insert_with(|| Lineage::of(body)).describe(inst) {
            comment(text, 20, format_args!("  {step}"));
        }
    });
    text.replacen("\n; Schema: 0", &format!("\n; Schema: 0{needs}"), 1)
}
