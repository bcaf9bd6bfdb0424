//! Prints a module as assembly that `spirv-as` turns back into the same words.

mod names;
mod numbers;

use std::fmt::Write;

use hashbrown::HashMap;

use self::names::Names;
use self::numbers::Number;
use super::words::HEADER_WORDS;
use crate::tables::grammar::{Category, Count, Instruction, OperandKind, Set, Slot};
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

        let mut rest = parsed.operands;
        match (parsed.op, parsed.operands) {
            (op::OpExtInstImport, mut name) => {
                self.sets.extend(parsed.result.zip(Set::from_name(&take_string(&mut name))))
            }
            (op::OpExtInst | op::OpExtInstWithForwardRefsKHR, &[set, number, ref operands @ ..]) => {
                self.id(set);
                return self.nested(self.sets.get(&set).copied().unwrap_or(Set::CORE), number, operands);
            }
            (op::OpSpecConstantOp, &[number, ref operands @ ..]) => return self.nested(Set::CORE, number, operands),
            _ => {}
        }
        self.slots(parsed.instruction.operands(), &mut rest);
    }

    /// The instruction inside `OpExtInst` or `OpSpecConstantOp`.
    fn nested(&mut self, set: Set, number: u32, mut operands: &[u32]) {
        let Some(instruction) = Instruction::by_number(set, number) else { return };
        if set == Set::CORE {
            _ = write!(self.text, " {}", &instruction.name()["Op".len()..]);
        } else if set.name() == "NonSemantic.AuxData" {
            // Assemblers know its instructions only by number.
            _ = write!(self.text, " {number}");
        } else {
            _ = write!(self.text, " {}", instruction.name());
        }
        self.slots(instruction.operands(), &mut operands);
    }

    fn id(&mut self, id: u32) {
        _ = write!(self.text, " %{}", self.names.get(id));
    }

    fn slots(&mut self, slots: &[Slot], rest: &mut &[u32]) {
        for slot in slots {
            while !rest.is_empty() {
                self.operand(slot.kind, rest);
                if slot.count != Count::Repeated {
                    break;
                }
            }
        }
    }

    /// Takes one operand from `rest`, which is not empty.
    fn operand(&mut self, kind: OperandKind, rest: &mut &[u32]) {
        match (kind, kind.category(), self.number) {
            (_, Category::Composite, _) => self.slots(kind.parts(), rest),
            (OperandKind::LiteralString, ..) => {
                _ = write!(self.text, " \"{}\"", take_string(rest).replace('\\', "\\\\").replace('"', "\\\""));
            }
            (OperandKind::LiteralContextDependentNumber, _, Some(number)) => {
                _ = write!(self.text, " {}", number.take(rest));
            }
            (OperandKind::LiteralFloat, ..) => _ = write!(self.text, " {}", Number::F32.take(rest)),
            (_, category, _) => {
                let word = rest.split_off_first().copied().unwrap_or_default();
                match category {
                    Category::Id => self.id(word),
                    Category::Literal => _ = write!(self.text, " {word}"),
                    _ => self.enumerants(kind, word, rest),
                }
            }
        }
    }

    fn enumerants(&mut self, kind: OperandKind, word: u32, rest: &mut &[u32]) {
        // An empty mask has a name of its own.
        let empty = (word == 0 && kind.category() == Category::BitEnum).then_some(0);
        let enumerants = || kind.values_in(word).chain(empty).filter_map(|value| kind.enumerant(value));
        let names: Vec<_> = enumerants().map(|enumerant| enumerant.name()).collect();
        _ = write!(self.text, " {}", names.join("|"));
        enumerants().for_each(|enumerant| self.slots(enumerant.parameters(), rest));
    }
}
