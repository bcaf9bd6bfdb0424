//! Which rules there are: the built-in tables, and rule files at run time.

use std::collections::HashSet;
use std::sync::Arc;

use super::declare::{Declarations, DeclaredDevice, DeclaredRoutines, endless_meaning};
use super::{grammar_json, preload};
use crate::base::limits::DECLARED_NESTING;
use crate::base::{Error, Loc, Place, Result};
use crate::tables::schema::{Rule, RuleTable, Shortcut};
use crate::tables::tablegen::reader::{self, Records, TdError};
use crate::tables::tablegen::rules::compile;
use crate::tables::{Opcode, Predicates, RuleSet};

/// The built-in rules, as changed by any rule files.
#[derive(Clone, Default)]
pub struct Rules {
    changed: Option<Arc<Changed>>,
}

struct Changed {
    tables: Vec<RuleTable>,
    declarations: Declarations,
}

impl Rules {
    /// Whether a rule file has been loaded.
    pub fn are_changed(&self) -> bool {
        self.changed.is_some()
    }

    pub fn tables(&self) -> &[RuleTable] {
        self.changed.as_ref().map_or(&crate::tables::rules::TABLES, |changed| &changed.tables)
    }

    /// Those that the rule files declare.
    pub fn opcodes(&self) -> &[Opcode] {
        self.changed.as_ref().map_or(&[], |changed| &changed.declarations.opcodes)
    }

    pub fn routines(&self) -> &[DeclaredRoutines] {
        self.changed.as_ref().map_or(&[], |changed| &changed.declarations.routines)
    }

    pub fn device(&self, name: &str) -> Option<&DeclaredDevice> {
        self.changed.as_ref()?.declarations.devices.iter().rfind(|device| device.name == name)
    }

    /// That none of the rule files' predicates holds.
    pub fn default_predicates(&self) -> Predicates {
        let count = self.changed.as_ref().map_or(0, |changed| changed.declarations.predicates.len());
        let numbers = Predicates::NAMES.len()..Predicates::NAMES.len() + count;
        numbers.map(|number| Predicates::one(number, false)).fold(Predicates::default(), Predicates::and)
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

    /// The rule with this number, and those for the same opcode that are tried after it.
    pub fn alternatives(&self, number: usize) -> &[Rule] {
        &self.rules[number..self.starts[usize::from(self.rules[number].root()) + 1] as usize]
    }

    /// The rules for a name, in a named set.
    pub fn named(&self, key: &str) -> &[Rule] {
        &self.rules[self.span_of(key)]
    }
}

impl Rules {
    /// These rules and those of the file `name`, which are tried first and replace any of the same name.
    ///
    /// The file may include the built-in tables, and whatever `include` finds.
    pub fn with_file(&self, name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<Rules> {
        // A user's file may be called what a built-in one is.
        let name = &if preload::source(name).is_some() { format!("./{name}") } else { name.to_owned() };
        let own = |file: &str| match file {
            _ if file == name => Some(text.to_owned()),
            _ if file.ends_with(".json") => include(file).map(|json| grammar_json::to_tablegen(file, &json)),
            _ => include(file),
        };
        let whole = |file: &str| preload::source(file).map(str::to_owned).or_else(|| own(file));
        let only = |words: HashSet<String>| move |file: &str| preload::pruned(file, &words).or_else(|| own(file));
        // A file that computes a name may need any record.
        let words = reader::words(name, text, &|file| preload::naming(file).or_else(|| own(file)))
            .ok()
            .filter(|words| !words.contains("exists"));
        let records = words.and_then(|words| reader::read(name, text, &only(words)).ok());
        let records = records.map_or_else(|| reader::read(name, text, &whole), Ok);
        records.and_then(|records| self.with_records(&records)).map_err(|TdError { at, message }| {
            let line = |text: String| Some(text.lines().nth((at.line as usize).checked_sub(1)?)?.to_owned());
            let source_line = whole(&at.file).and_then(line);
            let place = Place { file: at.file, line: at.line, column: at.column, source_line };
            Error::malformed(Loc::UNKNOWN, message).with_place(place)
        })
    }

    fn with_records(&self, records: &Records) -> Result<Rules, TdError> {
        let is_users = |file: &str| preload::source(file).is_none();
        let mut declarations = self.changed.as_ref().map(|changed| changed.declarations.clone()).unwrap_or_default();
        declarations.add(records, &is_users)?;
        let mut added = compile(records, &declarations, &is_users)?;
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
            let added: Vec<&Rule> = added.iter().filter(|rule| rule.set == set).collect();
            let is_kept = |rule: &&Rule| !dropped.contains(&&*rule.name);
            match added.is_empty() && table.rules.iter().all(|rule| is_kept(&rule)) {
                true => table.clone(),
                false => RuleTable::new(added.into_iter().chain(table.rules.iter().filter(is_kept)).cloned().collect()),
            }
        };
        let tables: Vec<RuleTable> = self.tables().iter().zip(0..).map(merge).collect();
        if let Some(op) = endless_meaning(&tables[usize::from(RuleSet::Meanings.0)])
            && let Some(meaning) = records.of_class("Meaning").find(|record| is_users(&record.at.file))
        {
            return Err(
                meaning.error(format!("the meanings lead to {op} in a circle, or more than {DECLARED_NESTING} deep"))
            );
        }
        Ok(Rules { changed: Some(Arc::new(Changed { tables, declarations })) })
    }
}
