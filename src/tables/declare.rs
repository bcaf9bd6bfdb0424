//! Reads what a rule file declares besides rules: `td/classes/declare.td` has the classes.

use super::declared::{self, Declaration, Extended};
use super::schema::{Expr, RuleTable};
use super::tablegen::conditions::{instruction_set, predicates};
use super::tablegen::opcodes::{operand_rules, result_rule, traits};
use super::tablegen::reader::{Record, Records, TdError};
use super::tablegen::scope::Numbering;
use super::tablegen::types::def_list;
use super::{Opcode, OperandRule, Predicates, ResultRule, RuleSet, Traits, TypeSet, hooks};
use crate::base::limits::{DECLARED_NESTING, DECLARED_OPCODES};

/// What all the rule files of a compiler have declared, the earliest first.
#[derive(Clone, Default)]
pub struct Declarations {
    pub opcodes: Vec<Opcode>,
    /// They are numbered after the built-in ones.
    pub predicates: Vec<String>,
    pub routines: Vec<DeclaredRoutines>,
    pub devices: Vec<DeclaredDevice>,
}

#[derive(Clone)]
pub struct DeclaredRoutines {
    pub file: String,
    /// MIR, on the lines that it has in its file.
    pub text: String,
}

#[derive(Clone)]
pub struct DeclaredDevice {
    pub name: String,
    pub base: String,
    pub offers: Vec<String>,
    pub lacks: Vec<String>,
    pub limits: Vec<(String, u32)>,
    pub predicates: Predicates,
}

impl Numbering for Declarations {
    fn opcode(&self, name: &str) -> Option<u16> {
        Opcode::from_name(name).or_else(|| self.opcodes.iter().copied().find(|op| op.name() == name)).map(|op| op.0)
    }

    fn hook(&self, name: &str) -> Option<u16> {
        hooks::NAMES.iter().position(|&known| known == name).map(|number| number as u16)
    }

    fn predicate(&self, name: &str) -> Option<usize> {
        Predicates::NAMES.iter().copied().chain(self.predicates.iter().map(String::as_str)).position(|it| it == name)
    }

    fn rule_set(&self, name: &str) -> Option<u8> {
        RuleSet::NAMES.iter().position(|&known| known == name).map(|number| number as u8)
    }
}

fn strings(record: &Record, field: &str) -> Result<Vec<String>, TdError> {
    Ok(record.names(field)?.into_iter().map(str::to_owned).collect())
}

fn word(record: &Record, field: &str) -> Result<u32, TdError> {
    u32::try_from(record.int(field)?).map_err(|_| record.error(format!("`{field}` must fit in 32 bits without a sign")))
}

impl Declarations {
    /// Adds what the files that `is_users` accepts declare.
    pub fn add(&mut self, records: &Records, is_users: &dyn Fn(&str) -> bool) -> Result<(), TdError> {
        let of_class = |class| records.of_class(class).filter(|record| is_users(&record.at.file));
        for predicate in of_class("Predicate").filter(|predicate| predicate.get("Negated").is_none()) {
            if self.predicate(&predicate.name).is_none() {
                self.predicates.push(predicate.name.clone());
            }
            if Predicates::NAMES.len() + self.predicates.len() > Predicates::MOST {
                let most = Predicates::MOST - Predicates::NAMES.len();
                return Err(predicate.error(format!("rule files may declare at most {most} predicates")));
            }
        }
        of_class("GenericOp").try_for_each(|op| self.add_opcode(records, op))?;
        for routines in of_class("MirRoutines") {
            let text = "\n".repeat(routines.at.line as usize - 1) + routines.string("Text")?;
            self.routines.push(DeclaredRoutines { file: routines.at.file.clone(), text });
        }
        for device in of_class("DeviceProfile") {
            let limit = |limit: &Record| Ok((limit.string("Name")?.to_owned(), word(limit, "Value")?));
            self.devices.push(DeclaredDevice {
                name: device.string("Name")?.to_owned(),
                base: device.string("Base")?.to_owned(),
                offers: strings(device, "Offers")?,
                lacks: strings(device, "Lacks")?,
                limits: def_list(records, device, "Limits")?.into_iter().map(limit).collect::<Result<_, _>>()?,
                predicates: predicates(records, self, device, "Predicates")?,
            });
        }
        Ok(())
    }

    fn add_opcode(&mut self, records: &Records, op: &Record) -> Result<(), TdError> {
        let name = &op.name;
        if !name.starts_with(|first: char| first.is_ascii_uppercase())
            || name.contains(|it: char| !it.is_alphanumeric() && it != '_')
        {
            return Err(op.error("an opcode needs a name that starts with a capital, as MIR text tells it by that"));
        }
        let typed = records.of_class("SignatureOf").filter(|it| it.def("Op") == Ok(name)).last().unwrap_or(op);
        let extended = op.is_a("ExtInst").then(|| self.extended(records, op)).transpose()?;
        let declaration = on_numbers(records, op, typed, extended)?;
        let too_many =
            || op.error(format!("past a limit: one process may declare {DECLARED_OPCODES} different opcodes"));
        let opcode = declared::intern(declaration).ok_or_else(too_many)?;
        match self.opcode(name) {
            None => self.opcodes.push(opcode),
            Some(known) if known == opcode.0 => {}
            Some(_) => return Err(op.error(format!("there is another opcode `{name}` already"))),
        }
        Ok(())
    }

    fn extended(&self, records: &Records, op: &Record) -> Result<Extended, TdError> {
        let name = op.string("Set")?;
        let set = instruction_set(records, name).ok_or_else(|| op.error("its set needs a name"))?;
        Ok(Extended {
            set: name.to_owned(),
            number: word(op, "Number")?,
            is_non_semantic: set.bit("NonSemantic")? || name.starts_with("NonSemantic."),
            predicates: predicates(records, self, set, "When")?,
            extensions: strings(op, "Extensions")?,
            capabilities: strings(op, "Capabilities")?,
        })
    }
}

/// No pass could follow a pointer, a handle or a branch through an opcode that it does not know.
fn on_numbers(
    records: &Records,
    op: &Record,
    typed: &Record,
    extended: Option<Extended>,
) -> Result<Declaration, TdError> {
    let numbers = |types: TypeSet| types - (TypeSet::ELEMENTS - TypeSet::NUMBERS - TypeSet::Void);
    let operand = |(position, rule)| match rule {
        OperandRule::Value(types) if types.intersects(TypeSet::NUMBERS) => Ok(OperandRule::Value(numbers(types))),
        OperandRule::Same if position > 0 => Ok(rule),
        OperandRule::Literal if extended.is_none() && position > 0 => Ok(rule),
        _ => Err(typed
            .error("an opcode of a rule file takes only numbers and vectors, and a generic one literals after them")),
    };
    let operands: Vec<_> =
        operand_rules(records, typed)?.into_iter().enumerate().map(operand).collect::<Result<_, _>>()?;
    let is_value =
        |position: u8| matches!(operands.get(usize::from(position)), Some(OperandRule::Value(_) | OperandRule::Same));
    let result = match result_rule(records, typed)? {
        ResultRule::Given(types) => ResultRule::Given(numbers(types)),
        ResultRule::OfOperand(at) | ResultRule::ElementOfOperand(at) | ResultRule::WithFlag(at) if !is_value(at) => {
            return Err(typed.error("the type of the result comes from an operand that is not there"));
        }
        ResultRule::BoolLikeFirst if !is_value(0) => return Err(typed.error("`BoolLikeFirst` needs an operand")),
        rule => rule,
    };
    let traits = traits(records, typed)?;
    let allowed = Traits::Pure | Traits::ReadsOnly | Traits::Elementwise | Traits::Commutative | Traits::Convergent;
    let has_too_few = operands.len()
        < usize::from(traits.contains(Traits::Elementwise)) + usize::from(traits.contains(Traits::Commutative));
    if !allowed.contains(traits) || has_too_few || operands.len() != op.dag("Operands")?.args.len() {
        return Err(typed.error(
            "an opcode of a rule file has a fixed number of operands, and of the traits only those among Pure, ReadsOnly, \
             Elementwise, Commutative and Convergent that its operands allow",
        ));
    }
    Ok(Declaration { name: op.name.clone(), traits, result, operands, extended })
}

/// The first opcode whose meanings, by way of a rule file's, lead back to it or nest too deeply.
pub fn endless_meaning(meanings: &RuleTable) -> Option<Opcode> {
    let mut level: Vec<Opcode> = meanings.rules.iter().filter(|it| it.is_users).map(|it| Opcode(it.root())).collect();
    for _ in 0..DECLARED_NESTING {
        level.sort();
        level.dedup();
        let rules = level.iter().flat_map(|&op| meanings.for_opcode(op));
        // A built-in meaning may lead to another of the same opcode, which ends there.
        let uses = rules.flat_map(|rule| {
            let used = rule
                .result
                .iter()
                .filter_map(|term| if let Expr::Inst { op, .. } = term.kind { Some(op) } else { None });
            used.filter(|&op| rule.is_users || op != rule.root())
        });
        level = uses.map(Opcode).collect();
    }
    level.first().copied()
}
