//! Prints a module as assembly that `spirv-as` turns back into the same words.
//!
//! The words `0x00050080 1 4 3 2` become `%4 = OpIAdd %ulong %x %ulong_1`.

mod names;
mod numbers;

use std::fmt::Write;

use hashbrown::HashMap;

use self::names::Names;
use self::numbers::Number;
use super::words::HEADER_WORDS;
use crate::ir::Slots;
use crate::tables::grammar::{Category, Instruction, OperandKind, Set};
use crate::tables::{Opcode, op};

/// The column at which opcodes start.
const INDENT: usize = 15;

/// One instruction of a module.
struct Parsed<'a> {
    /// The index of its first word.
    position: usize,
    op: Opcode,
    instruction: &'static Instruction,
    ty: Option<u32>,
    result: Option<u32>,
    operands: &'a [u32],
}

fn parse(words: &[u32]) -> impl Iterator<Item = Parsed<'_>> {
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let position = next;
        let first = *words.get(next)?;
        next += (first >> 16) as usize;
        let mut operands = words.get(position + 1..next)?;
        let index = Instruction::index_by_number(Set::CORE, first & 0xffff)?;
        let instruction = crate::tables::grammar::instruction(index)?;
        let mut take = |is_there: bool| if is_there { operands.split_off_first().copied() } else { None };
        let ty = take(instruction.has_type);
        let result = take(instruction.has_result);
        Some(Parsed { position, op: Opcode(index as u16), instruction, ty, result, operands })
    })
}

/// The number of instructions in a module that the printer made.
pub fn instruction_count(words: &[u32]) -> usize {
    parse(words).count()
}

/// Takes a literal string from the front of `words`.
fn take_string(words: &mut &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    *words = words.get(bytes.len() / 4 + 1..).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The assembly of a module that the printer made.
pub fn to_text(words: &[u32]) -> String {
    to_text_with(words, |_, _| {})
}

/// Like [`to_text`]. `comment` may append to the line of each instruction, given the index of its first word.
pub fn to_text_with(words: &[u32], mut comment: impl FnMut(usize, &mut String)) -> String {
    let &[_, version, generator, bound, schema, ..] = words else { return String::new() };
    let major = version >> 16;
    let minor = version >> 8 & 0xff;
    let text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: spvisel; {generator}\n; Bound: {bound}\n; Schema: {schema}\n"
    );
    let mut writer =
        Writer { text, names: Names::of(words), numbers: HashMap::new(), sets: HashMap::new(), number: None };
    for parsed in parse(words) {
        writer.instruction(&parsed);
        comment(parsed.position, &mut writer.text);
        writer.text.push('\n');
    }
    writer.text
}

struct Writer {
    text: String,
    names: Names,
    /// The number types, and the values that have one.
    numbers: HashMap<u32, Number>,
    sets: HashMap<u32, Set>,
    /// The type of the current instruction's literals.
    number: Option<Number>,
}

impl Writer {
    fn instruction(&mut self, parsed: &Parsed) {
        if parsed.op == op::OpFunction {
            self.text.push('\n');
        }
        let result = parsed.result.map_or(String::new(), |result| format!("%{} = ", self.names.get(result)));
        _ = write!(self.text, "{result:>INDENT$}{}", parsed.instruction.name());
        if let Some(ty) = parsed.ty {
            self.id(ty);
        }
        let typed_by = if parsed.op == op::OpSwitch { parsed.operands.first().copied() } else { parsed.ty };
        self.number = Number::declared_by(parsed).or_else(|| self.numbers.get(&typed_by?).copied());
        self.numbers.extend(parsed.result.zip(self.number));

        match (parsed.op, parsed.operands) {
            (op::OpExtInstImport, mut name) => {
                self.sets.extend(parsed.result.zip(Set::from_name(&take_string(&mut name))))
            }
            (op::OpExtInst | op::OpExtInstWithForwardRefsKHR, &[set, number, ref operands @ ..]) => {
                self.id(set);
                let Some(&set) = self.sets.get(&set) else {
                    _ = write!(self.text, " {number}");
                    return operands.iter().for_each(|&operand| self.id(operand));
                };
                return self.nested(set, number, operands);
            }
            (op::OpSpecConstantOp, &[number, ref operands @ ..]) => return self.nested(Set::CORE, number, operands),
            _ => {}
        }
        self.operands(parsed.instruction, parsed.operands);
    }

    /// The instruction inside `OpExtInst` or `OpSpecConstantOp`.
    fn nested(&mut self, set: Set, number: u32, operands: &[u32]) {
        let Some(instruction) = Instruction::by_number(set, number) else { return };
        if set == Set::CORE {
            _ = write!(self.text, " {}", &instruction.name()["Op".len()..]);
        } else if set.is_numbered() {
            _ = write!(self.text, " {number}");
        } else {
            _ = write!(self.text, " {}", instruction.name());
        }
        self.operands(instruction, operands);
    }

    fn id(&mut self, id: u32) {
        _ = write!(self.text, " %{}", self.names.get(id));
    }

    fn operands(&mut self, instruction: &Instruction, mut rest: &[u32]) {
        let mut slots = Slots::new(instruction.operands());
        while let (Some(&word), Some(kind)) = (rest.first(), slots.take()) {
            let text = match (kind, self.number) {
                (OperandKind::LiteralString, _) => {
                    format!("\"{}\"", take_string(&mut rest).replace('\\', "\\\\").replace('"', "\\\""))
                }
                (OperandKind::LiteralContextDependentNumber, Some(number)) => number.take(&mut rest),
                (OperandKind::LiteralFloat, _) => Number::F32.take(&mut rest),
                _ => {
                    rest = &rest[1..];
                    slots.add_parameters(kind, word);
                    self.word(kind, word)
                }
            };
            _ = write!(self.text, " {text}");
        }
    }

    fn word(&self, kind: OperandKind, word: u32) -> String {
        match kind.category() {
            Category::Id => format!("%{}", self.names.get(word)),
            Category::Literal => word.to_string(),
            category => {
                // An empty mask has a name of its own.
                let values = kind.values_in(word).chain((word == 0 && category == Category::BitEnum).then_some(0));
                values.filter_map(|value| Some(kind.enumerant(value)?.name())).collect::<Vec<_>>().join("|")
            }
        }
    }
}
