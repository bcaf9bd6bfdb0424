//! Turns the records of `td/devices` into tables.

use std::collections::BTreeSet;

use crate::grammar::{Generated, Generator, table};
use crate::opcodes::{Names, type_set};
use crate::tablegen::conditions::{instruction_set, predicates};
use crate::tablegen::reader::Record;
use crate::tables::schema::{Predicates, TypeSet};

impl Generator<'_> {
    pub fn environments(&mut self, names: &Names) -> Generated {
        let mut rows = Vec::new();
        for record in self.records.of_class("Environment") {
            let numbers = |field| -> Generated<BTreeSet<usize>> {
                record.names(field)?.into_iter().map(|name| self.capability_number(record, name)).collect()
            };
            let only = numbers("Only")?;
            let without = numbers("Without")?;
            let explicit = numbers("Explicit")?;
            let extensions = self.extensions_of(record)?;
            let mut capabilities = Vec::new();
            for (number, capability) in self.enumerants["Capability"].iter().enumerate() {
                let needs_extension = !(1..=record.int("NewestVersion")?).contains(&capability.int("Version")?);
                let is_brought = capability.names("Extensions")?.iter().any(|name| extensions.contains(name));
                let is_core = capability.int("Version")? != 0 || capability.list("Extensions")?.is_empty();
                let is_listed = only.is_empty() && is_core || only.contains(&number) || needs_extension && is_brought;
                capabilities.extend((is_listed && self.closure(number)?.is_disjoint(&without)).then_some(number));
            }
            let Predicates(listed) = predicates(self.records, names, record, "Predicates")?;
            // What is not listed does not hold.
            let predicates = Predicates(listed | !listed << Predicates::MOST);
            let mut words = vec![0u64; self.extensions.len().div_ceil(64)];
            for (number, name) in self.extensions.iter().enumerate() {
                words[number / 64] |= u64::from(extensions.contains(name)) << (number % 64);
            }
            rows.push(format!(
                "Environment {{ name: {}, minor: {}, predicates: {predicates:?}, newest_version: Version({}), \
                 capabilities: {}, explicit: {}, extensions: ExtensionSet({words:?}), has_plain_images: {}, \
                 limits: Limits {{ word_bits: {}, index_bits: {}, push_constant_bytes: {} }} }}",
                self.name(record.string("Spelling")?),
                record.int("Minor")?,
                record.int("NewestVersion")?,
                self.capability_set(capabilities),
                self.capability_set(explicit),
                record.bit("PlainImages")?,
                record.int("WordBits")?,
                record.int("IndexBits")?,
                record.int("PushConstantBytes")?,
            ));
        }
        Ok(table("ENVIRONMENTS", "Environment", &rows))
    }

    /// The SPIR-V extensions that an environment takes.
    fn extensions_of(&self, environment: &Record) -> Generated<BTreeSet<&str>> {
        if !environment.bit("ListsExtensions")? {
            return Ok(self.extensions.iter().copied().collect());
        }
        let minor = environment.int("Minor")?;
        let rows = self.records.of_class("DeviceExtension").filter(|row| row.int("Since").is_ok_and(|it| it <= minor));
        rows.map(|row| row.string("Cause")).collect()
    }

    /// The legal types for arithmetic, and the exceptions for each kind of memory.
    pub fn types(&self) -> Generated {
        let row = |record: &Record| {
            let named = |name| TypeSet::from_name(name).ok_or_else(|| record.error(format!("`{name}` is no type")));
            let types = record.names("Names")?.into_iter().map(named).collect::<Generated<TypeSet>>()?;
            let capability = |name| Ok(format!("Capability({}),", self.capability_number(record, name)?));
            let any_of = record.names("AnyOf")?.into_iter().map(capability).collect::<Generated>()?;
            let space = record.int("Space").ok();
            Ok(format!("DeviceTypes {{ space: {space:?}, types: {}, any_of: &[{any_of}] }}", type_set(types)))
        };
        let rows = self.records.of_class("DeviceTypes").map(row).collect::<Generated<Vec<_>>>()?;
        Ok(table("DEVICE_TYPES", "DeviceTypes", &rows))
    }

    /// What is known of each of the `sets` of instructions, the first of which is the core.
    pub fn sets(&mut self, sets: &[&str], names: &Names) -> Generated {
        let mut rows = Vec::new();
        for &set in sets {
            let (predicates, non_semantic, numbered) = match instruction_set(self.records, set) {
                Some(it) => (predicates(self.records, names, it, "When")?, it.bit("NonSemantic")?, it.bit("Numbered")?),
                None => Default::default(),
            };
            rows.push(format!(
                "SetEntry {{ name: {}, predicates: {predicates:?}, is_non_semantic: {non_semantic}, is_numbered: {numbered} }}",
                self.name(set)
            ));
        }
        Ok(table("SETS", "SetEntry", &rows))
    }
}
