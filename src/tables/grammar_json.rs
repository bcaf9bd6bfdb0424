//! Turns Khronos's JSON grammar of an extended set into TableGen, so that a rule file can include it.
//!
//! ```text
//! toy.json: {"instructions": [{"opname": "Avg", "opcode": 1, "operands": [{"kind": "IdRef"}]}]}
//!
//! multiclass toy_json<InstructionSet set> { def Avg : ExtInst<set, 1, Given<…>, (ins Number), []>; }
//! ```

use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
struct Grammar {
    instructions: Vec<Instruction>,
}

#[derive(Deserialize)]
struct Instruction {
    opname: String,
    opcode: u32,
    #[serde(default)]
    operands: Vec<Operand>,
    #[serde(default)]
    extensions: Vec<String>,
    #[serde(default)]
    capabilities: Vec<String>,
}

#[derive(Deserialize)]
struct Operand {
    kind: String,
    quantifier: Option<String>,
}

fn identifier(text: &str) -> String {
    text.replace(|it: char| !it.is_alphanumeric(), "_")
}

fn list(names: &[String]) -> String {
    format!("{:?}", names.iter().map(|name| identifier(name)).collect::<Vec<_>>())
}

/// Instructions that take anything but a fixed number of ids are left out.
pub fn to_tablegen(file: &str, json: &str) -> String {
    let grammar: Grammar = match serde_json::from_str(json.trim_start_matches('\u{feff}')) {
        Ok(grammar) => grammar,
        Err(error) => {
            return format!(
                "assert 0, [{{this is no grammar of an extended set: {}}}];",
                error.to_string().replace("}]", "")
            );
        }
    };
    let name = identifier(&Path::new(file).file_name().unwrap_or_default().to_string_lossy());
    let mut text = format!("include \"classes/declare.td\"\nmulticlass {name}<InstructionSet set> {{\n");
    let takes_ids = |it: &&Instruction| it.operands.iter().all(|it| it.kind == "IdRef" && it.quantifier.is_none());
    for Instruction { opname, opcode, operands, extensions, capabilities } in
        grammar.instructions.iter().filter(takes_ids)
    {
        text += &format!(
            "def \"{}\" : ExtInst<set, {opcode}, Given<Either<[Number, void]>>, (ins {}), []> {{ \
             let Extensions = {}; let Capabilities = {}; }}\n",
            identifier(opname),
            vec!["Number"; operands.len()].join(", "),
            list(extensions),
            list(capabilities),
        );
    }
    text + "}\n"
}
