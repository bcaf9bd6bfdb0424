//! Reads the tables. Each `.txt` file beside this one is a family of rules.
//!
//! | Line | Meaning |
//! |---|---|
//! | `[FLAGS]` | starts a module, compiled with these flags |
//! | `for a b in 1 2, 3 4` | repeats the lines indented below it, with `{a}` and `{b}` replaced; `-` is nothing |
//! | `TYPE = OPERATION(OPERANDS) => CLAIM => CLAIM` | a row: one function; ` ; ` separates its steps, `%s0` onwards |
//!
//! An operation is an opcode with its flags, or a function to call, where `name:ii` is mangled with those parameters.
//! An operand is a parameter's type, `TYPE=NUMBERS` to give it a value, `*TYPE=NUMBERS` for a buffer, or `'TEXT` to be
//! copied. Parameters are `%a0` onwards, and `f32x4` is a vector.
//!
//! | Claim | Meaning |
//! |---|---|
//! | `gives NUMBERS` | the result in the interpreter, or with no result the last buffer; `~` first allows 4 ulp |
//! | `refused: TEXT` | the compiler fails with this text |
//! | anything else | one instruction of the selected function has these words in this order |

use std::fs;
use std::path::Path;

/// One instruction or call.
pub struct Step {
    pub result: String,
    pub operation: String,
    pub operands: Vec<String>,
}

/// One function, and what must hold of it.
pub struct Row {
    pub text: String,
    pub steps: Vec<Step>,
    pub instructions: Vec<String>,
    pub gives: Option<String>,
    pub refused: Option<String>,
}

/// Rows that are compiled together: all opcodes, or all calls.
pub struct Section {
    pub flags: Vec<String>,
    pub rows: Vec<Row>,
}

impl Step {
    fn parse(text: &str) -> Self {
        let (result, rest) = text.split_once(" = ").unwrap();
        let (operation, operands) = rest.strip_suffix(')').unwrap().split_once('(').unwrap();
        let operands = operands.split_terminator(", ").map(str::to_owned).collect();
        Step { result: result.to_owned(), operation: operation.to_owned(), operands }
    }
}

impl Row {
    fn parse(text: &str) -> Self {
        let (steps, claims) = text.split_once(" => ").unwrap_or_else(|| panic!("`{text}` claims nothing"));
        let steps = steps.split(" ; ").map(Step::parse).collect();
        let mut row = Row { text: text.to_owned(), steps, instructions: Vec::new(), gives: None, refused: None };
        for claim in claims.split(" => ") {
            match claim.split_once(' ') {
                Some(("gives", numbers)) => row.gives = Some(numbers.to_owned()),
                Some(("refused:", message)) => row.refused = Some(message.to_owned()),
                _ => row.instructions.push(claim.to_owned()),
            }
        }
        row
    }

    /// The type of the last step.
    pub fn result(&self) -> &str {
        &self.steps.last().unwrap().result
    }

    /// The operands that are parameters of the function.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|step| &step.operands).map(String::as_str).filter(|it| !it.starts_with('\''))
    }
}

impl Section {
    /// The value of a flag such as `--target-env`.
    pub fn flag(&self, name: &str) -> Option<&str> {
        self.flags.iter().find_map(|flag| flag.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn vulkan_env(&self) -> Option<&str> {
        self.flag("--target-env").filter(|env| env.starts_with("vulkan"))
    }
}

fn unroll(mut lines: &[String], into: &mut Vec<String>) {
    let depth = |line: &str| line.len() - line.trim_start().len();
    while let [line, rest @ ..] = lines {
        let (body, after) = rest.split_at(rest.iter().take_while(|inner| depth(inner) > depth(line)).count());
        lines = after;
        let Some((names, rounds)) = line.trim().strip_prefix("for ").and_then(|it| it.split_once(" in ")) else {
            assert!(body.is_empty(), "`{line}` is no loop");
            into.push(line.trim().to_owned());
            continue;
        };
        for round in rounds.split(", ") {
            let mut body = body.to_vec();
            // The last name takes the rest of the words.
            for (name, value) in names.split(' ').zip(round.splitn(names.split(' ').count(), ' ')) {
                let (name, value) = (format!("{{{name}}}"), if value == "-" { "" } else { value });
                body.iter_mut().for_each(|line| *line = line.replace(&name, value));
            }
            unroll(&body, into);
        }
    }
}

/// The sections of a family's table.
pub fn read(family: &str) -> Vec<Section> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/sweep/{family}.txt"));
    let text = fs::read_to_string(path).unwrap();
    let written: Vec<_> = text.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).map(str::to_owned).collect();
    let (mut lines, mut sections) = (Vec::new(), Vec::new());
    unroll(&written, &mut lines);
    for line in lines {
        if let Some(flags) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            sections.push(Section { flags: flags.split_whitespace().map(str::to_owned).collect(), rows: Vec::new() });
        } else {
            sections.last_mut().unwrap().rows.push(Row::parse(&line));
        }
    }
    assert!(!sections.is_empty(), "{family} has no rows");
    sections
}
