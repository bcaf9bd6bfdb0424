//! Turns the records of `td/grammar`, `td/requirements` and `td/devices` into the tables of `src/tables/grammar`.
//!
//! Names and lists are spans of shared pools. Tables without pointers need no relocation, so start-up touches none.

use std::collections::{BTreeMap, BTreeSet};

use crate::opcodes::Names;
use crate::reader::{Record, Records, TdError, Value};

pub type Generated<T = String> = Result<T, TdError>;

/// The Rust text that `src/tables/grammar/mod.rs` includes.
pub fn generate(records: &Records, names: &Names) -> Generated {
    let mut generator = Generator::new(records)?;
    let sections = [
        generator.instructions(names)?,
        generator.enumerations()?,
        generator.capabilities()?,
        generator.extensions(),
        generator.brought_capabilities()?,
        generator.environments(names)?,
        generator.types()?,
        generator.roles(),
        generator.situations()?,
        generator.pools(),
    ];
    Ok(sections.concat())
}

pub fn table(name: &str, ty: &str, rows: &[String]) -> String {
    format!("static {name}: [{ty}; {}] = [\n{}\n];\n", rows.len(), rows.join(",\n"))
}

/// A symbol as a Rust name: `2D` becomes `_2D`.
fn identifier(symbol: &str) -> String {
    if symbol.starts_with(|first: char| first.is_ascii_digit()) { format!("_{symbol}") } else { symbol.to_owned() }
}

fn slot(kind: &str, count: &str) -> String {
    format!("Slot {{ kind: OperandKind::{}, count: Count::{count} }}", kind.trim_start_matches("Kind_"))
}

/// How many single ids an instruction's operands start with, and what follows them.
fn outline(record: &Record) -> Generated<(usize, &'static str)> {
    let slots: Vec<_> =
        record.dag("Shape")?.args.iter().map(|(kind, count)| (kind.to_string(), count.as_deref())).collect();
    let slots: Vec<_> = slots.iter().map(|(kind, count)| (kind.trim_start_matches("Kind_"), *count)).collect();
    let leading_ids = slots.iter().take_while(|(kind, count)| kind.starts_with("Id") && count.is_none()).count();
    let tail = match slots[leading_ids..] {
        [] => "Nothing",
        [("IdRef" | "PairIdRefIdRef", Some("repeated"))] => "Ids",
        [("LiteralInteger", Some("repeated"))] => "Literals",
        [("MemoryAccess", Some("optional"))] => "MemoryAccess",
        _ => "Other",
    };
    Ok((leading_ids, tail))
}

fn spellings(record: &Record) -> Generated<Vec<&str>> {
    Ok([vec![record.string("Symbol")?], record.names("Aliases")?].concat())
}

/// Appends `items` to `pool`, unless they are there already, and gives their span.
fn pooled(pool: &mut Vec<String>, items: Vec<String>) -> String {
    let found = if items.is_empty() { Some(0) } else { pool.windows(items.len()).position(|window| window == items) };
    let span = format!("Span({}, {})", found.unwrap_or(pool.len()), items.len());
    if found.is_none() {
        pool.extend(items);
    }
    span
}

pub struct Generator<'a> {
    pub records: &'a Records,
    /// The enumerants of each kind, by value.
    pub enumerants: BTreeMap<&'a str, Vec<&'a Record>>,
    capability_numbers: BTreeMap<&'a str, usize>,
    pub extensions: Vec<&'a str>,
    text: String,
    capability_pool: Vec<String>,
    extension_pool: Vec<String>,
    slot_pool: Vec<String>,
    key_pool: Vec<String>,
    /// The number of each distinct availability.
    availabilities: BTreeMap<String, usize>,
}

impl<'a> Generator<'a> {
    fn new(records: &'a Records) -> Generated<Self> {
        let mut enumerants: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in records.of_class("Enumerant") {
            enumerants.entry(record.string("Kind")?).or_default().push(record);
        }
        enumerants.values_mut().for_each(|values| values.sort_by_key(|record| record.int("Value").ok()));
        let mut capability_numbers = BTreeMap::new();
        for (number, record) in enumerants["Capability"].iter().enumerate() {
            capability_numbers.extend(spellings(record)?.into_iter().map(|name| (name, number)));
        }
        let mut extensions: BTreeSet<&str> =
            records.of_class("UnlistedExtension").map(|record| &*record.name).collect();
        for record in records.of_class("Availability") {
            extensions.extend(record.names("Extensions")?);
        }
        Ok(Generator {
            records,
            enumerants,
            capability_numbers,
            extensions: extensions.into_iter().collect(),
            text: String::new(),
            capability_pool: Vec::new(),
            extension_pool: Vec::new(),
            slot_pool: Vec::new(),
            key_pool: Vec::new(),
            availabilities: BTreeMap::from([(FREE.to_owned(), 0)]),
        })
    }

    pub fn name(&mut self, name: &str) -> String {
        self.text += name;
        format!("Name({}, {})", self.text.len() - name.len(), name.len())
    }

    pub fn capability_number(&self, record: &Record, name: &str) -> Generated<usize> {
        let number = self.capability_numbers.get(name.trim_start_matches("Capability_"));
        number.copied().ok_or_else(|| record.error(format!("`{name}` is no capability")))
    }

    fn availability(&mut self, record: &Record) -> Generated {
        let capabilities = record.names("Capabilities")?.into_iter().map(|name| self.capability_number(record, name));
        let capabilities =
            capabilities.map(|number| Ok(format!("Capability({})", number?))).collect::<Generated<_>>()?;
        let extensions = record.names("Extensions")?.iter().map(|name| format!("Extension::{name}")).collect();
        // An enumerant that names no way to get it comes with the instructions that take it.
        let is_free = record.string("Kind").is_ok()
            && record.names("Capabilities")?.is_empty()
            && record.names("Extensions")?.is_empty();
        let version = |field| {
            record.int(field).map(|version| match version {
                0 if is_free && field == "Version" => "Some(Version(10))".into(),
                0 => "None".into(),
                _ => format!("Some(Version({version}))"),
            })
        };
        let fields = format!(
            "version: {}, last_version: {}, capabilities: {}, extensions: {}",
            version("Version")?,
            version("LastVersion")?,
            pooled(&mut self.capability_pool, capabilities),
            pooled(&mut self.extension_pool, extensions),
        );
        let count = self.availabilities.len();
        let index = *self.availabilities.entry(fields.clone()).or_insert(count);
        Ok(format!("Availability {{ index: {index}, {fields} }}"))
    }

    fn shape(&mut self, record: &Record) -> Generated {
        let mut slots = Vec::new();
        for (kind, count) in &record.dag("Shape")?.args {
            let count = match count.as_deref() {
                None => "One",
                Some("optional") => "Optional",
                Some("repeated") => "Repeated",
                Some(other) => return Err(record.error(format!("`${other}` is neither `$optional` nor `$repeated`"))),
            };
            let Value::Def(kind) = kind else { return Err(record.error(format!("`{kind}` is no operand kind"))) };
            slots.push(slot(kind, count));
        }
        Ok(pooled(&mut self.slot_pool, slots))
    }

    /// Each record of `class`, with the names in two of its lists.
    fn members(&self, class: &str, first: &str, second: &str) -> Generated<Vec<(&'a str, BTreeSet<&'a str>)>> {
        let members = |record: &'a Record| {
            Ok((&*record.name, record.names(first)?.into_iter().chain(record.names(second)?).collect()))
        };
        self.records.of_class(class).map(members).collect()
    }

    fn instructions(&mut self, names: &Names) -> Generated {
        let mut rows = Vec::new();
        let mut by_number = BTreeMap::new();
        let mut by_name = BTreeMap::new();
        let mut sets = vec![""];
        let roles = self.members("Role", "Ops", "Sets")?;
        for (index, record) in self.records.of_class("SpirvOp").enumerate() {
            let set_name = record.string("Set")?;
            let number = record.int("Number")?;
            if !sets.contains(&set_name) {
                sets.push(set_name);
            }
            let set = sets.iter().take_while(|&&name| name != set_name).count();
            if by_number.insert((set, number), index.to_string()).is_some() {
                return Err(record.error(format!("another instruction has the number {number}")));
            }
            by_name.extend(spellings(record)?.into_iter().map(|name| ((set, name), index)));
            let groups = [&*record.name, set_name, record.string("Class")?];
            let has_role = |members: &BTreeSet<&str>| groups.iter().any(|group| members.contains(group));
            let roles: u64 =
                roles.iter().enumerate().map(|(bit, (_, members))| u64::from(has_role(members)) << bit).sum();
            let (leading_ids, tail) = outline(record)?;
            rows.push(format!(
                "Instruction {{ name: {}, number: {number}, set: Set({set}), has_type: {}, has_result: {}, operands: {}, \
                 availability: {}, roles: Roles({roles}), leading_ids: {leading_ids}, tail: Tail::{tail} }}",
                self.name(record.string("Symbol")?),
                record.bit("HasType")?,
                record.bit("HasResult")?,
                self.shape(record)?,
                self.availability(record)?,
            ));
        }
        let by_name: Vec<_> = by_name
            .into_iter()
            .map(|((set, name), index)| format!("(Set({set}), {}, {index})", self.name(name)))
            .collect();
        Ok([
            table("INSTRUCTIONS", "Instruction", &rows),
            table("INSTRUCTIONS_BY_NUMBER", "u16", &by_number.into_values().collect::<Vec<_>>()),
            table("INSTRUCTIONS_BY_NAME", "(Set, Name, u16)", &by_name),
            self.sets(&sets, names)?,
        ]
        .concat())
    }

    fn enumerations(&mut self) -> Generated {
        let mut variants = String::new();
        let mut kinds = Vec::new();
        let mut rows = Vec::new();
        let mut aliases = Vec::new();
        let mut modules = String::new();
        let dispensable = self.members("Dispensable", "Enumerants", "Kinds")?;
        let repeatable = self.records.get("Repeatable").map_or(Ok(Vec::new()), |group| group.names("Enumerants"))?;
        for kind in self.records.of_class("OperandKind") {
            let symbol = kind.string("Symbol")?;
            let enumerants = self.enumerants.get(symbol).cloned().unwrap_or_default();
            variants += &format!("{symbol},\n");
            let parts = kind.names("Parts")?.into_iter().map(|part| slot(part, "One")).collect();
            let parts = pooled(&mut self.slot_pool, parts);
            kinds.push(format!(
                "KindEntry {{ kind: OperandKind::{symbol}, name: {}, category: Category::{}, enumerants: Span({}, {}), \
                 parts: {parts} }}",
                self.name(symbol),
                kind.string("Category")?,
                rows.len(),
                enumerants.len(),
            ));
            let mut constants = String::new();
            for record in enumerants {
                let value = record.int("Value")?;
                let names = spellings(record)?;
                constants.extend(names.iter().map(|name| format!("pub const {}: u32 = {value};\n", identifier(name))));
                aliases.extend(
                    names[1..].iter().map(|name| format!("(OperandKind::{symbol}, {}, {value})", self.name(name))),
                );
                let name = self.name(names[0]);
                let parameters = self.shape(record)?;
                let availability = self.availability(record)?;
                let group =
                    dispensable.iter().find(|(_, members)| members.contains(&*record.name) || members.contains(symbol));
                let importance = group.map_or("Required", |group| group.0);
                rows.push(format!(
                    "Enumerant {{ name: {name}, value: {value}, parameters: {parameters}, availability: {availability}, \
                     importance: Importance::{importance}, may_repeat: {} }}", repeatable.contains(&&*record.name)
                ));
            }
            if !constants.is_empty() {
                modules += &format!("pub mod {symbol} {{\n{constants}}}\n");
            }
        }
        Ok([
            "/// The kind of an operand, as the grammar names it.\n".to_owned(),
            format!("#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]\npub enum OperandKind {{\n{variants}}}\n"),
            table("KINDS", "KindEntry", &kinds),
            table("ENUMERANTS", "Enumerant", &rows),
            table("ALIASES", "(OperandKind, Name, u32)", &aliases),
            format!(
                "/// The value of every enumerant, as `spv::Kind::Symbol`.\n{ANY_NAME}\npub mod spv {{\n{modules}}}\n"
            ),
        ]
        .concat())
    }

    /// The capability `number` and all that it implies.
    pub fn closure(&self, number: usize) -> Generated<BTreeSet<usize>> {
        let mut found = BTreeSet::from([number]);
        let mut work = vec![number];
        while let Some(number) = work.pop() {
            let record = self.enumerants["Capability"][number];
            for name in record.names("Capabilities")? {
                let implied = self.capability_number(record, name)?;
                work.extend(found.insert(implied).then_some(implied));
            }
        }
        Ok(found)
    }

    pub fn capability_set(&self, numbers: impl IntoIterator<Item = usize>) -> String {
        let mut words = vec![0u64; self.enumerants["Capability"].len().div_ceil(64)];
        numbers.into_iter().for_each(|number| words[number / 64] |= 1 << (number % 64));
        format!("CapabilitySet({words:?})")
    }

    fn capabilities(&self) -> Generated {
        let count = self.enumerants["Capability"].len();
        let constant = |(name, number)| format!("pub const {name}: Capability = Capability({number});\n");
        let constants: String = self.capability_numbers.iter().map(constant).collect();
        let closures = (0..count).map(|number| Ok(self.capability_set(self.closure(number)?)));
        Ok(format!(
            "const CAPABILITY_COUNT: usize = {count};\n{ANY_NAME}\nimpl Capability {{\n{constants}}}\n{}",
            table("IMPLIED", "CapabilitySet", &closures.collect::<Generated<Vec<_>>>()?)
        ))
    }

    fn extensions(&mut self) -> String {
        let constant = |(number, name)| format!("pub const {name}: Extension = Extension({number});\n");
        let constants: String = self.extensions.iter().enumerate().map(constant).collect();
        let names: Vec<_> = self.extensions.clone().into_iter().map(|name| self.name(name)).collect();
        format!(
            "const EXTENSION_COUNT: usize = {};\n{ANY_NAME}\nimpl Extension {{\n{constants}}}\n{}",
            names.len(),
            table("EXTENSIONS", "Name", &names)
        )
    }

    /// The capabilities that each version and each extension brings.
    fn brought_capabilities(&self) -> Generated {
        let mut by_version = vec![Vec::new(); 7];
        let mut by_extension = vec![Vec::new(); self.extensions.len()];
        for (number, record) in self.enumerants["Capability"].iter().enumerate() {
            let first = record.int("Version")?;
            (10..)
                .zip(&mut by_version)
                .filter(|(version, _)| (1..=*version).contains(&first))
                .for_each(|(_, set)| set.push(number));
            let names = record.names("Extensions")?;
            self.extensions
                .iter()
                .zip(&mut by_extension)
                .filter(|(name, _)| names.contains(name))
                .for_each(|(_, set)| set.push(number));
        }
        let sets = |name, sets: Vec<Vec<usize>>| {
            table(name, "CapabilitySet", &sets.into_iter().map(|set| self.capability_set(set)).collect::<Vec<_>>())
        };
        Ok(sets("CAPABILITIES_BY_VERSION", by_version) + &sets("CAPABILITIES_BY_EXTENSION", by_extension))
    }

    fn roles(&self) -> String {
        let constant = |(bit, role): (usize, &Record)| format!("pub const {}: Roles = Roles(1 << {bit});\n", role.name);
        let constants: String = self.records.of_class("Role").enumerate().map(constant).collect();
        format!("{ANY_NAME}\nimpl Roles {{\n{constants}}}\n")
    }

    fn situations(&mut self) -> Generated {
        let mut variants = String::new();
        let mut spans = Vec::new();
        let mut rows = Vec::new();
        for situation in self.records.of_class("Situation") {
            let start = rows.len();
            for need in self.records.of_class("Need").filter(|need| need.def("When") == Ok(&situation.name)) {
                let key: Vec<_> = need.list("Key")?.iter().map(Value::to_string).collect();
                let key = pooled(&mut self.key_pool, key);
                let what = self.name(need.string("What")?);
                rows.push(format!("Need {{ key: {key}, what: {what}, availability: {} }}", self.availability(need)?));
            }
            variants += &format!("{},\n", situation.name);
            spans.push(format!("Span({start}, {})", rows.len() - start));
        }
        Ok(format!(
            "/// Something whose needs depend on types. `td/requirements/situations.td` gives the key of each.\n\
             #[derive(Clone, Copy, Debug)]\npub enum Situation {{\n{variants}}}\n{}{}",
            table("SITUATIONS", "Span", &spans),
            table("NEEDS", "Need", &rows)
        ))
    }

    fn pools(&self) -> String {
        [
            format!("const NAMES: &str = {:?};\n", self.text),
            format!("const AVAILABILITY_COUNT: usize = {};\n", self.availabilities.len()),
            table("CAPABILITY_POOL", "Capability", &self.capability_pool),
            table("EXTENSION_POOL", "Extension", &self.extension_pool),
            table("SLOT_POOL", "Slot", &self.slot_pool),
            table("KEY_POOL", "i32", &self.key_pool),
        ]
        .concat()
    }
}

/// The availability of what every module may use.
const FREE: &str = "version: Some(Version(10)), last_version: None, capabilities: Span(0, 0), extensions: Span(0, 0)";

/// Generated constants keep the grammar's spelling, and most go unused.
const ANY_NAME: &str = "#[allow(dead_code, non_snake_case, non_upper_case_globals)]";
