//! Where an instruction came from: its line of the input, and the steps that made it.

use std::borrow::Cow;

use cranelift_entity::SecondaryMap;

use crate::base::{Inst, Loc};
use crate::front::{Module, Origin};
use crate::ir::{Body, Step};

/// Only so many of an instruction's last steps are listed, and so many bytes of its line, to keep the cost linear.
const MAX_STEPS: usize = 16;
const MAX_LINE: usize = 200;

pub struct Lineage<'a> {
    steps: &'a [Step],
    /// For each step, the one that last touched its root.
    previous: Vec<Option<usize>>,
    creator: SecondaryMap<Inst, Option<usize>>,
    last: SecondaryMap<Inst, Option<usize>>,
}

impl<'a> Lineage<'a> {
    pub fn of(body: &'a Body) -> Lineage<'a> {
        let steps = body.history.as_ref().map_or(&[][..], |history| &history.steps);
        let mut creator = SecondaryMap::<Inst, Option<usize>>::new();
        // A step is logged when it ends, so one that ran within another comes first.
        for (index, step) in steps.iter().enumerate() {
            step.created.clone().for_each(|inst| _ = creator[Inst::from_u32(inst as u32)].get_or_insert(index));
        }
        let mut last = creator.clone();
        let previous = steps.iter().enumerate().map(|(index, step)| last[step.root].replace(index)).collect();
        Lineage { steps, previous, creator, last }
    }

    /// The instruction that `inst` was made to replace, if it is older.
    pub fn parent(&self, inst: Inst) -> Option<Inst> {
        self.creator[inst].map(|step| self.steps[step].root).filter(|&root| root < inst)
    }

    /// The steps that led to `inst`, oldest first.
    pub fn describe(&self, inst: Inst) -> Vec<String> {
        let earlier = |&step: &usize| self.previous[step].filter(|&previous| previous != step);
        let mut chain = std::iter::successors(self.last[inst], earlier).map(|step| &self.steps[step]);
        let describe = |Step { stage, cause, .. }: &Step| match &cause.defined_at {
            Some((file, line)) => format!("{stage}: {} ({file}:{line})", cause.name),
            None => format!("{stage}: {}", cause.name),
        };
        let mut lines: Vec<String> = chain.by_ref().take(MAX_STEPS).map(describe).collect();
        lines.extend(chain.next().map(|_| "...".to_owned()));
        lines.reverse();
        lines
    }
}

/// A line of the input.
pub struct Line<'a> {
    pub number: u32,
    /// The file and the number.
    pub place: String,
    pub text: Cow<'a, str>,
}

/// Finds lines without counting from the start each time.
pub struct Lines<'a> {
    module: &'a Module,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(module: &'a Module) -> Lines<'a> {
        let text = if let Origin::Text { text, .. } = &module.origin { &text[..] } else { &[] };
        let later = memchr::memchr_iter(b'\n', text).map(|newline| newline + 1);
        Lines { module, starts: [0].into_iter().chain(later).collect() }
    }

    pub fn find(&self, loc: Loc) -> Option<Line<'a>> {
        let (Origin::Text { name, text }, None) = (&self.module.origin, self.module.linked.find(loc)) else {
            let place = self.module.place(loc).filter(|place| place.line != 0)?;
            return Some(Line { number: place.line, place: format!("{}:{}", place.file, place.line), text: "".into() });
        };
        text.get(loc.0 as usize)?;
        let number = self.starts.partition_point(|&start| start <= loc.0 as usize);
        let line = &text[self.starts[number - 1]..self.starts.get(number).map_or(text.len(), |&next| next)];
        let text = String::from_utf8_lossy(line[..line.len().min(MAX_LINE)].trim_ascii());
        Some(Line { number: number as u32, place: format!("{name}:{number}"), text })
    }
}
