//! What compiling one rule keeps track of.

use std::borrow::Cow;

use super::opcodes::{operand_rules, traits};
use super::reader::{Dag, Record, Records, TdError, Value};
use super::schema::{Rule, Term, Traits};
use super::types::def;

/// The numbers that the generated tables give to names.
pub trait Numbering {
    fn opcode(&self, name: &str) -> Option<u16>;
    fn hook(&self, name: &str) -> Option<u16>;
    fn predicate(&self, name: &str) -> Option<usize>;
    fn rule_set(&self, name: &str) -> Option<u8>;
}

/// An argument of a dag, with its name.
pub type Argument = (Value, Option<std::rc::Rc<str>>);

/// The most nodes in a pattern or a result.
const MAX_TERMS: usize = 4096;

pub struct Scope<'r> {
    pub records: &'r Records,
    pub rule: &'r Record,
    pub numbering: &'r dyn Numbering,
    /// The name of slot n + 1.
    names: Vec<String>,
    /// The name of the pattern's `Rest`.
    pub rest: Option<String>,
    pub strings: Vec<Cow<'static, str>>,
}

impl<'r> Scope<'r> {
    pub fn new(records: &'r Records, rule: &'r Record, numbering: &'r dyn Numbering) -> Scope<'r> {
        Scope { records, rule, numbering, names: Vec::new(), rest: None, strings: Vec::new() }
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T, TdError> {
        Err(self.rule.error(message))
    }

    pub fn def(&self, value: &Value) -> Option<&'r Record> {
        def(self.records, value)
    }

    pub fn operator(&self, dag: &Dag) -> Result<&'r Record, TdError> {
        self.def(&dag.operator).map_or_else(|| self.fail("a dag's operator must be a record"), Ok)
    }

    /// The dag `argument`, if its operator is `name`.
    pub fn form<'d>(&self, argument: Option<&'d Argument>, name: &str) -> Option<&'d Dag> {
        match argument {
            Some((Value::Dag(dag), _)) if matches!(&dag.operator, Value::Def(operator) if **operator == *name) => {
                Some(dag)
            }
            _ => None,
        }
    }

    pub fn opcode(&self, record: &Record) -> Result<u16, TdError> {
        let number = self.numbering.opcode(&record.name);
        number.map_or_else(|| self.fail(format!("`{}` is not one of spvisel's opcodes", record.name)), Ok)
    }

    /// Checks the number of operands of a generic instruction. With `open`, more may follow.
    pub fn check_arity(&self, op: &Record, count: usize, open: bool) -> Result<(), TdError> {
        if !op.is_a("GenericOp") {
            return Ok(());
        }
        let fixed = operand_rules(self.records, op)?.len();
        if (count < fixed && !open) || (count > fixed && !traits(self.records, op)?.contains(Traits::Variadic)) {
            return self.fail(format!("{} takes {fixed} operands, not {count}", op.name));
        }
        Ok(())
    }

    pub fn slot(&self, name: &str) -> Option<u8> {
        self.names.iter().position(|known| known == name).map(|position| position as u8 + 1)
    }

    /// A new slot for `name`, or 0 if there is no name.
    pub fn bind(&mut self, name: Option<&str>) -> Result<u8, TdError> {
        let Some(name) = name else { return Ok(0) };
        if self.slot(name).is_some() {
            return self.fail(format!("`${name}` is defined twice"));
        }
        if self.names.len() + 1 == Rule::SLOTS {
            return self.fail(format!("a rule may have at most {} names", Rule::SLOTS - 1));
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() as u8)
    }

    pub fn string(&mut self, text: &str) -> Result<u8, TdError> {
        self.strings.push(text.to_owned().into());
        u8::try_from(self.strings.len() - 1).or_else(|_| self.fail("a rule may have at most 256 strings"))
    }

    /// The bits of the number in `(Real "0.5")`.
    pub fn real(&self, dag: &Dag) -> Result<u64, TdError> {
        match &dag.args[..] {
            [(Value::Str(text), _)] if let Ok(number) = text.parse::<f64>() => Ok(number.to_bits()),
            _ => self.fail("Real takes one string with a decimal number"),
        }
    }

    /// Makes room for the `count` children of a node, and gives where they start.
    pub fn children<K: Copy>(&self, tree: &mut Vec<Term<K>>, count: usize) -> Result<(u16, u8), TdError> {
        let first = tree.len();
        if first + count > MAX_TERMS || count > u8::MAX.into() {
            return self.fail("the rule is too large");
        }
        tree.resize(first + count, tree[0]);
        Ok((first as u16, count as u8))
    }
}

pub fn leaf<K>(kind: K, slot: u8) -> Term<K> {
    Term { kind, first: 0, count: 0, slot }
}
