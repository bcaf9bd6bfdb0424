//! Generates the Builder's method for each generic opcode. Those outside `core.td` belong to single passes.

use crate::tablegen::opcodes::{operand_rules, result_rule};
use crate::tablegen::reader::{Record, Records, TdError};
use crate::tables::schema::{OperandRule, ResultRule};

pub fn generate(records: &Records) -> Result<String, TdError> {
    let lists =
        records.of_class("WithoutMethod").map(|list| list.names("Ops")).collect::<Result<Vec<_>, _>>()?.concat();
    let ops = records
        .of_class("GenericOp")
        .filter(|op| op.at.file == "opcodes/core.td" && !lists.contains(&op.name.as_str()));
    let methods = ops.map(|op| method(records, op)).collect::<Result<String, _>>()?;
    Ok(format!(
        "/// One method for each generic opcode. They mean what LLVM's language reference says.\nimpl Builder {{\n{methods}}}\n"
    ))
}

fn method(records: &Records, op: &Record) -> Result<String, TdError> {
    let result = result_rule(records, op)?;
    let is_given = matches!(result, ResultRule::Given(_));
    let mut parameters = String::from(if is_given { ", result: Type" } else { "" });
    let mut arguments = String::new();
    for (rule, (_, name)) in operand_rules(records, op)?.into_iter().zip(&op.dag("Operands")?.args) {
        let name = name.as_deref().ok_or_else(|| op.error("the Builder needs a name for each operand"))?;
        let (ty, wrapper) = match (rule, name) {
            (OperandRule::Value(_), "scope" | "execution") => ("Scope", "Operand::scope"),
            (OperandRule::Value(_), "semantics" | "if_equal" | "if_unequal") => ("Ordering", "Operand::ordering"),
            (OperandRule::Value(_) | OperandRule::Same, _) => ("impl Into<Operand>", "Into::into"),
            (OperandRule::Literal, _) => ("u32", "Operand::literal"),
            (OperandRule::TypeOperand, _) => ("Type", "Operand::ty"),
            _ => {
                return Err(
                    op.error("the Builder has no type for an operand of this; list it in td/opcodes/builder.td")
                );
            }
        };
        parameters += &format!(", r#{name}: {ty}");
        arguments += &format!("{wrapper}(r#{name}), ");
    }
    let opcode = &op.name;
    let summary = op.string("Summary")?;
    let name = opcode.trim_start_matches("G_").to_lowercase();
    let (returns, end) = if result == ResultRule::Nothing { ("", ";") } else { (" -> Value", "") };
    let stated = if is_given { "Some(result)" } else { "None" };
    Ok(format!(
        "#[doc = {summary:?}]\n#[doc(alias = {opcode:?})]\n#[inline]\n#[track_caller]\n\
         pub fn r#{name}(&mut self{parameters}){returns} {{ self.generic(op::{opcode}, {stated}, &[{arguments}]){end} }}\n"
    ))
}
