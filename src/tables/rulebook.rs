//! Which rules there are: the built-in tables, and rule files at run time.

use std::sync::Arc;

use crate::base::{Error, Loc, Place, Result};
use crate::tables::schema::{Rule, RuleTable, Shortcut};
use crate::tables::tablegen::reader::{self, Records, TdError};
use crate::tables::tablegen::rules::compile;
use crate::tables::tablegen::scope::Numbering;
use crate::tables::{Opcode, Predicates, RuleSet, hooks};

/// The built-in rules, as changed by any rule files.
#[derive(Clone, Default)]
pub struct Rules {
    changed: Option<Arc<[RuleTable]>>,
}

impl Rules {
    /// Whether a rule file has been loaded.
    pub fn are_changed(&self) -> bool {
        self.changed.is_some()
    }

    pub fn tables(&self) -> &[RuleTable] {
        self.changed.as_deref().unwrap_or(&crate::tables::rules::TABLES)
    }

    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.tables().iter().flat_map(|table| table.rules.iter())
    }

    pub fn table(&self, set: RuleSet) -> &RuleTable {
        &self.tables()[usize::from(set.0)]
    }
}

impl Rule {
    /// Whether it can apply on some device of Vulkan, or of OpenCL.
    pub fn serves(&self, is_vulkan: bool) -> bool {
        if is_vulkan {
            !self.predicates.contradicts(Predicates::Vulkan)
        } else {
            !self.predicates.implies(Predicates::Vulkan)
        }
    }
}

impl RuleTable {
    /// The rules whose pattern's root is `op`, in the order in which to try them.
    #[inline]
    pub fn for_opcode(&self, op: Opcode) -> &[Rule] {
        match self.starts.get(op.index()..op.index() + 2) {
            Some(&[start, end]) => &self.rules[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The rules for a name, in a named set.
    pub fn named(&self, key: &str) -> &[Rule] {
        &self.rules[self.span_of(key)]
    }
}

static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

fn built_in_source(name: &str) -> Option<&'static str> {
    SOURCES.iter().find(|&&(known, _)| known == name).map(|&(_, text)| text)
}

struct Generated;

impl Numbering for Generated {
    fn opcode(&self, name: &str) -> Option<u16> {
        Opcode::from_name(name).map(|op| op.0)
    }

    fn hook(&self, name: &str) -> Option<u16> {
        hooks::NAMES.iter().position(|&known| known == name).map(|number| number as u16)
    }

    fn predicate(&self, name: &str) -> Option<usize> {
        Predicates::NAMES.iter().position(|&known| known == name)
    }

    fn rule_set(&self, name: &str) -> Option<u8> {
        RuleSet::NAMES.iter().position(|&known| known == name).map(|number| number as u8)
    }
}

impl Rules {
    /// These rules and those of the file `name`, which are tried first and replace any of the same name.
    ///
    /// The file may include the built-in tables, and whatever `include` finds.
    pub fn with_file(&self, name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<Rules> {
        // A user's file may be called what a built-in one is.
        let name = &if built_in_source(name).is_some() { format!("./{name}") } else { name.to_owned() };
        let source = |file: &str| match built_in_source(file) {
            Some(built_in) => Some(built_in.to_owned()),
            None if file == name => Some(text.to_owned()),
            None => include(file),
        };
        reader::read(name, text, &source).and_then(|records| self.with_records(&records)).map_err(|error| {
            let TdError { at, message } = error;
            let line = |text: String| Some(text.lines().nth((at.line as usize).checked_sub(1)?)?.to_owned());
            let source_line = source(&at.file).and_then(line);
            let place = Place { file: at.file, line: at.line, column: at.column, source_line };
            Error::malformed(Loc::UNKNOWN, message).with_place(place)
        })
    }

    fn with_records(&self, records: &Records) -> Result<Rules, TdError> {
        let is_users = |file: &str| built_in_source(file).is_none();
        let mut added = compile(records, &Generated, &is_users)?;
        for rule in &mut added {
            rule.is_users = true;
            rule.shortcut = Shortcut::None;
        }
        let named = records.of_class("Rule").filter(|record| !record.anonymous && is_users(&record.at.file));
        let mut dropped: Vec<&str> = named.map(|record| record.name.as_str()).collect();
        for record in records.of_class("Disable") {
            let name = record.string("RuleName")?;
            if !self.all().any(|rule| rule.name == name) {
                return Err(record.error(format!("there is no rule `{name}`; `Options::explain` shows the names")));
            }
            dropped.push(name);
        }
        let merge = |(table, set): (&RuleTable, u8)| {
            let kept = table.rules.iter().filter(|rule| !dropped.contains(&&*rule.name));
            RuleTable::new(added.iter().filter(|rule: &&Rule| rule.set == set).chain(kept).cloned().collect())
        };
        Ok(Rules { changed: Some(self.tables().iter().zip(0..).map(merge).collect()) })
    }
}
