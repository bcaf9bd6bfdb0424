//! Compiles the records of generic opcodes.

use super::reader::{Record, Records, TdError};
use super::schema::{OperandRule, ResultRule, Traits};
use super::types::{def, def_field, def_list, type_set};

pub fn result_rule(records: &Records, op: &Record) -> Result<ResultRule, TdError> {
    let rule = def_field(records, op, "Result")?;
    let operand = rule.int("Operand")? as u8;
    Ok(match rule.string("Rule")? {
        "Nothing" => ResultRule::Nothing,
        "OfOperand" => ResultRule::OfOperand(operand),
        "BoolLikeFirst" => ResultRule::BoolLikeFirst,
        "ElementOfOperand" => ResultRule::ElementOfOperand(operand),
        "WithFlag" => ResultRule::WithFlag(operand),
        _ => ResultRule::Given(type_set(records, def_field(records, rule, "Allowed")?)?),
    })
}

pub fn operand_rules(records: &Records, op: &Record) -> Result<Vec<OperandRule>, TdError> {
    let rule = |value| {
        let record = def(records, value).ok_or_else(|| op.error("each operand needs a set of types or a rule"))?;
        Ok(match record.name.as_str() {
            "Same" => OperandRule::Same,
            "Label" => OperandRule::Label,
            "Literal" => OperandRule::Literal,
            "TypeOperand" => OperandRule::TypeOperand,
            "Callee" => OperandRule::Callee,
            "Text" => OperandRule::Text,
            "NodeOperand" => OperandRule::NodeOperand,
            _ => OperandRule::Value(type_set(records, record)?),
        })
    };
    op.dag("Operands")?.args.iter().map(|(value, _)| rule(value)).collect()
}

/// The `Traits` field of an opcode, or of a record that gives traits to SPIR-V's.
pub fn traits(records: &Records, record: &Record) -> Result<Traits, TdError> {
    Ok(def_list(records, record, "Traits")?.iter().filter_map(|record| Traits::from_name(&record.name)).collect())
}
