//! Generates the constants for opcodes, hooks and rule sets, and what is known of each opcode.

use std::collections::{BTreeMap, HashMap};

use crate::tablegen::opcodes::{operand_rules, result_rule, traits};
use crate::tablegen::reader::{Record, Records, TdError, Value};
use crate::tablegen::scope::Numbering;
use crate::tables::schema::{OperandRule, Predicates, ResultRule, Traits, TypeSet};

/// The records that get a number, each kind in the order of its numbers.
pub struct Names<'r> {
    pub opcodes: Vec<&'r Record>,
    pub sets: Vec<&'r Record>,
    predicates: Vec<&'r str>,
    hooks: BTreeMap<&'r str, Vec<&'r Record>>,
    opcode_numbers: HashMap<&'r str, u16>,
}

impl<'r> Names<'r> {
    pub fn new(records: &'r Records) -> Result<Names<'r>, TdError> {
        let opcodes: Vec<_> = records.of_class("SpirvOp").chain(records.of_class("GenericOp")).collect();
        let opcode_numbers = opcodes.iter().zip(0..).map(|(op, number)| (op.name.as_str(), number)).collect();
        let mut hooks = BTreeMap::<_, Vec<_>>::new();
        for hook in records.of_class("Hook") {
            hooks.entry(hook.string("Enum")?).or_default().push(hook);
        }
        let predicates = records.of_class("Predicate").filter(|predicate| predicate.get("Negated").is_none());
        let predicates: Vec<_> = predicates.map(|predicate| predicate.name.as_str()).collect();
        assert!(predicates.len() <= Predicates::MOST, "there are too many predicates");
        Ok(Names { opcodes, sets: records.of_class("RuleSet").collect(), predicates, hooks, opcode_numbers })
    }
}

impl Numbering for Names<'_> {
    fn opcode(&self, name: &str) -> Option<u16> {
        self.opcode_numbers.get(name).copied()
    }

    fn hook(&self, name: &str) -> Option<u16> {
        self.hooks.values().flatten().position(|hook| hook.name == name).map(|number| number as u16)
    }

    fn predicate(&self, name: &str) -> Option<usize> {
        self.predicates.iter().position(|&known| known == name)
    }

    fn rule_set(&self, name: &str) -> Option<u8> {
        self.sets.iter().position(|set| set.name == name).map(|number| number as u8)
    }
}

pub fn generate(records: &Records, names: &Names) -> Result<String, TdError> {
    let mut out = String::from("/// Every opcode, by its name in `td/`.\n");
    out += "#[allow(non_upper_case_globals, dead_code)]\npub mod op {\nuse super::Opcode;\n";
    for (number, op) in names.opcodes.iter().enumerate() {
        out += &format!("pub const {}: Opcode = Opcode({number});\n", op.name);
    }
    out += "}\n";

    let spelled: Vec<&str> = names.opcodes.iter().map(|op| op.name.as_str()).collect();
    let mut by_name: Vec<usize> = (0..spelled.len()).collect();
    by_name.sort_by_key(|&number| spelled[number]);
    let first_generic = records.of_class("SpirvOp").count();
    let traits = names.opcodes.iter().map(|op| Ok(traits_of(records, op)?.bits()));
    let (count, traits) = (spelled.len(), traits.collect::<Result<Vec<_>, TdError>>()?);
    out += &format!("const FIRST_GENERIC: u16 = {first_generic};\nstatic NAMES: [&str; {count}] = {spelled:?};\n");
    out += &format!("static BY_NAME: [u16; {count}] = {by_name:?};\nstatic TRAITS: [u16; {count}] = {traits:?};\n");
    out += &format!("static GENERIC: [OpcodeInfo; {}] = [\n", count - first_generic);
    for op in &names.opcodes[first_generic..] {
        out += &opcode_info(records, op)?;
    }
    Ok(out + "];\n" + &rule_sets(names) + &predicates(names) + &hooks(names))
}

fn traits_of(records: &Records, op: &Record) -> Result<Traits, TdError> {
    if op.is_a("GenericOp") {
        return traits(records, op);
    }
    let mut found = Traits::empty();
    for record in records.of_class("SpirvTraits") {
        let agrees = |field| matches!((record.string(field), op.string(field)), (Ok(a), Ok(b)) if a == b);
        let lists = |ops: &[Value]| ops.iter().any(|value| matches!(value, Value::Def(name) if **name == op.name));
        let applies = match record.get("Ops") {
            Some(Value::List(ops)) => lists(ops),
            _ => agrees(if record.is_a("TraitsOfSet") { "Set" } else { "Class" }),
        };
        if applies {
            found = traits(records, record)?;
        }
    }
    Ok(found)
}

pub fn type_set(types: TypeSet) -> String {
    format!("TypeSet::from_bits_retain({:#x})", types.bits())
}

fn opcode_info(records: &Records, op: &Record) -> Result<String, TdError> {
    let result = match result_rule(records, op)? {
        ResultRule::Given(types) => format!("Given({})", type_set(types)),
        other => format!("{other:?}"),
    };
    let operand = |rule| match rule {
        OperandRule::Value(types) => format!("OperandRule::Value({}),", type_set(types)),
        other => format!("OperandRule::{other:?},"),
    };
    let operands: String = operand_rules(records, op)?.into_iter().map(operand).collect();
    Ok(format!("OpcodeInfo {{ result: ResultRule::{result}, operands: &[{operands}] }},\n"))
}

fn rule_sets(names: &Names) -> String {
    let spelled: Vec<&str> = names.sets.iter().map(|set| set.name.as_str()).collect();
    let constant = |(number, name)| format!("pub const {name}: RuleSet = RuleSet({number});\n");
    let constants: String = spelled.iter().enumerate().map(constant).collect();
    format!(
        "#[allow(non_upper_case_globals)]\nimpl RuleSet {{\n{constants}pub const NAMES: &[&str] = &{spelled:?};\n}}\n"
    )
}

fn predicates(names: &Names) -> String {
    let constant = |(number, name)| format!("pub const {name}: Predicates = {:?};\n", Predicates::one(number, true));
    let constants: String = names.predicates.iter().enumerate().map(constant).collect();
    format!(
        "#[allow(non_upper_case_globals, dead_code)]\nimpl Predicates {{\n{constants}pub const NAMES: &[&str] = &{:?};\n}}\n",
        names.predicates
    )
}

fn hooks(names: &Names) -> String {
    let all: Vec<&str> = names.hooks.values().flatten().map(|hook| hook.name.as_str()).collect();
    let mut out =
        format!("/// The Rust code that rules call.\npub mod hooks {{\npub const NAMES: &[&str] = &{all:?};\n");
    let mut next = 0..;
    for (name, hooks) in &names.hooks {
        let variants: String = hooks.iter().map(|hook| format!("{},", hook.name)).collect();
        let arm = |(hook, number): (&&Record, u16)| format!("{number} => Ok(Self::{}),", hook.name);
        let arms: String = hooks.iter().zip(&mut next).map(arm).collect();
        out += &format!(
            "#[derive(Clone, Copy, PartialEq, Eq, Debug)]\n#[allow(clippy::enum_variant_names)]\n\
             pub enum {name} {{ {variants} }}\n\
             impl TryFrom<u16> for {name} {{\ntype Error = ();\n\
             fn try_from(number: u16) -> Result<Self, ()> {{ match number {{ {arms} _ => Err(()) }} }}\n}}\n"
        );
    }
    out + "}\n"
}
