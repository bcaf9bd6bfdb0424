//! Compiles `td/signatures` to the constraints of `src/verify/selected`.

use std::collections::BTreeMap;

use crate::opcodes::{Names, type_set};
use crate::tablegen::reader::{Dag, Record, Records, TdError, Value};
use crate::tablegen::scope::Numbering;
use crate::tablegen::types::{self, def, def_list};

/// What each operator takes: `c` a constraint, `s` a source, `t` a text, `e` an enumerant with its kind, and as a
/// number `i` an index or a count, `n` a word, `w` 64 bits and `v` a minor version.
/// A capital stands for all the remaining arguments: `C` constraints, `N` numbers, `O` opcodes.
const FORMS: &[(&str, &[&str])] = &[
    ("", &["Label", "Literal", "Callee", "Text", "NodeOperand", "Constant", "Known", "PowerOfTwo", "Block", "Spaced"]),
    ("", &["Reached"]),
    ("C", &["All", "OneOf", "NoneOf", "Vulkan", "OpenCL", "PlainImages", "Rest", "PointerTo", "Fields", "Elements"]),
    ("C", &["Texels", "Contains", "AType"]),
    ("N", &["Wide", "Counts", "Into", "Among", "HasAny", "HasNone", "HasOnly", "HasOneAtMost", "Decorated", "Stages"]),
    ("N", &["Stated"]),
    ("O", &["Declared", "MadeBy"]),
    ("s", &["LanesOf", "WidthOf", "SpaceOf", "BitsOf", "CountOf", "Spans", "Measures"]),
    ("v", &["Since"]),
    ("cC", &["If"]),
    ("sC", &["Also"]),
    ("tC", &["Says"]),
    ("eC", &["With"]),
    ("iN", &["Field"]),
    ("ww", &["Between"]),
    ("iiN", &["Modes"]),
    ("sn", &["Locates"]),
    ("sii", &["FieldOf"]),
];

const SOURCE_FORMS: &[(&str, &[&str])] = &[
    ("", &["ResultType", "SizeType", "ReturnedType"]),
    ("s", &["ElementOf", "PointeeOf", "TexelOf", "Wider"]),
    ("si", &["Indexed"]),
];

type Argument = (Value, Option<std::rc::Rc<str>>);

pub fn generate(records: &Records, names: &Names) -> Result<String, TdError> {
    let mut compiler = Compiler { records, lists: Vec::new(), list_numbers: BTreeMap::new() };
    let mut by_opcode = vec![Vec::new(); names.opcodes.len()];
    let mut by_enumerant = BTreeMap::<_, Vec<String>>::new();
    for record in records.of_class("Demands").filter(|record| !record.is_a("Unconstrained")) {
        let signature = compiler.signature(record)?;
        for subject in def_list(records, record, "Of")? {
            match names.opcode(&subject.name) {
                Some(op) => by_opcode[usize::from(op)].push(signature.clone()),
                None => {
                    let key = (subject.string("Kind")?, subject.int("Value")?);
                    by_enumerant.entry(key).or_default().push(signature.clone());
                }
            }
        }
    }
    for record in records.of_class("Unconstrained") {
        let signature = compiler.signature(record)?;
        let parts = record.names("Parts")?;
        for (signatures, op) in by_opcode.iter_mut().zip(&names.opcodes) {
            if signatures.is_empty() && op.is_a("SpirvOp") && parts.iter().any(|part| op.name.contains(part)) {
                signatures.push(signature.clone());
            }
        }
    }

    let mut groups = vec![String::new()];
    let mut group_of = |signatures: &Vec<String>| {
        let text = signatures.join(",");
        groups.iter().position(|known| *known == text).unwrap_or_else(|| {
            groups.push(text);
            groups.len() - 1
        })
    };
    let opcodes: Vec<usize> = by_opcode.iter().map(&mut group_of).collect();
    let mut out = format!("static OF_OPCODE: [u16; {}] = {opcodes:?};\n", opcodes.len());
    out += "fn group_of_enumerant(kind: OperandKind, value: u32) -> usize {\nmatch (kind, value) {\n";
    for ((kind, value), signatures) in &by_enumerant {
        out += &format!("(OperandKind::{kind}, {value}) => {},\n", group_of(signatures));
    }
    out += "_ => 0,\n}\n}\nstatic GROUPS: &[&[Signature]] = &[\n";
    out.extend(groups.iter().map(|group| format!("&[{group}],\n")));
    out += "];\npub fn oldest_minor_version(extension: &str) -> u8 {\nmatch extension {\n";
    for record in records.of_class("ExtensionsSince") {
        let names: Vec<_> = record.names("Names")?.iter().map(|name| format!("{name:?}")).collect();
        out += &format!("{} => {},\n", names.join("|"), record.int("Minor")?);
    }
    out += "_ => 0,\n}\n}\n";
    for (number, (length, list)) in compiler.lists.iter().enumerate() {
        out += &format!("static LIST_{number}: [Constraint; {length}] = [{list}];\n");
    }
    let relations: Vec<_> = records.of_class("OperandsRelation").map(|record| &*record.name).collect();
    out += &format!("#[derive(Clone, Copy)]\npub enum Relation {{ {} }}\n", relations.join(", "));
    out += &enumeration("Constraint", FORMS, "Types(TypeSet), Is(&'static Source), Relation(Relation)");
    Ok(out + &enumeration("Source", SOURCE_FORMS, "Operand(usize)"))
}

/// The enumeration with a variant for each operator of `forms`, and the variants `more`.
fn enumeration(name: &str, forms: &[(&str, &[&str])], more: &str) -> String {
    let field = |letter| match letter {
        'c' | 'C' => "Constraints",
        's' => "&'static Source",
        't' => "&'static str",
        'e' => "OperandKind, u32",
        'i' => "usize",
        'n' => "u32",
        'w' => "u64",
        'v' => "u8",
        'N' => "&'static [u32]",
        _ => "&'static [Opcode]",
    };
    let mut variants = String::new();
    for (form, names) in forms {
        let fields = form.chars().map(field).collect::<Vec<_>>().join(", ");
        let fields = if fields.is_empty() { fields } else { format!("({fields})") };
        variants.extend(names.iter().map(|name| format!("{name}{fields}, ")));
    }
    format!("pub enum {name} {{ {variants}{more} }}\n")
}

struct Compiler<'r> {
    records: &'r Records,
    /// The distinct lists of constraints, with their lengths. Most are used many times.
    lists: Vec<(usize, String)>,
    list_numbers: BTreeMap<String, usize>,
}

impl Compiler<'_> {
    fn signature(&mut self, record: &Record) -> Result<String, TdError> {
        let result = record.dag("Result")?;
        let operands = record.dag("Operands")?;
        // The name of an operand defines it, and within a constraint it refers to it.
        let unnamed = |(value, name): &Argument| (value.clone(), name.clone().filter(|_| *value == Value::Unset));
        let listed: Vec<Argument> = operands.args.iter().map(unnamed).collect();
        let mut compile = |arguments| self.list(arguments, operands).map_err(|why| record.error(why));
        let result = compile(&result.args)?;
        let operands = compile(&listed)?;
        Ok(format!("Signature {{ result: {result}, operands: {operands}, is_node: {} }}", record.bit("IsNode")?))
    }

    fn list(&mut self, arguments: &[Argument], operands: &Dag) -> Result<String, String> {
        let constraints = arguments.iter().map(|argument| self.constraint(argument, operands));
        let text = constraints.collect::<Result<Vec<_>, _>>()?.join(",");
        let number = *self.list_numbers.entry(text.clone()).or_insert_with(|| {
            self.lists.push((arguments.len(), text));
            self.lists.len() - 1
        });
        Ok(format!("&LIST_{number}"))
    }

    fn constraint(&mut self, argument: &Argument, operands: &Dag) -> Result<String, String> {
        match def(self.records, &argument.0) {
            Some(set) if set.is_a("TypeConstraint") => {
                let set = types::type_set(self.records, set).map_err(|error| error.message)?;
                Ok(format!("Constraint::Types({})", type_set(set)))
            }
            Some(relation) if relation.is_a("OperandsRelation") => {
                Ok(format!("Constraint::Relation(Relation::{})", relation.name))
            }
            _ => match self.operator("Constraint", FORMS, &argument.0, operands)? {
                Some(constraint) => Ok(constraint),
                None => Ok(format!("Constraint::Is(&{})", self.source(argument, operands)?)),
            },
        }
    }

    fn source(&mut self, (value, name): &Argument, operands: &Dag) -> Result<String, String> {
        let (Value::Unset, Some(name)) = (value, name) else {
            return self.operator("Source", SOURCE_FORMS, value, operands)?.ok_or(format!("{value} is no constraint"));
        };
        let defines = |(value, own): &Argument| *value != Value::Unset && own.as_ref() == Some(name);
        let index = operands.args.iter().position(defines).ok_or(format!("no operand is called ${name}"))?;
        Ok(format!("Source::Operand({index})"))
    }

    /// The variant of `enumeration` that `value` stands for, if `forms` has its operator.
    fn operator(
        &mut self,
        enumeration: &str,
        forms: &[(&str, &[&str])],
        value: &Value,
        operands: &Dag,
    ) -> Result<Option<String>, String> {
        let (operator, mut arguments) = match value {
            Value::Dag(dag) => (&dag.operator, &dag.args[..]),
            other => (other, &[][..]),
        };
        let Value::Def(name) = operator else { return Ok(None) };
        let Some((form, _)) = forms.iter().find(|(_, names)| names.contains(&&**name)) else { return Ok(None) };
        let mut fields = Vec::new();
        for letter in form.chars() {
            let count = if letter.is_uppercase() { arguments.len() } else { 1 };
            let taken = arguments.split_off(..count).ok_or(format!("{name} needs more arguments"))?;
            fields.push(match (letter, taken) {
                ('c' | 'C', _) => self.list(taken, operands)?,
                ('s', [source]) => format!("&{}", self.source(source, operands)?),
                ('t', [(Value::Str(text), _)]) => format!("{text:?}"),
                ('e', [(enumerant, _)]) => {
                    let kind = def(self.records, enumerant).and_then(|record| record.string("Kind").ok());
                    format!("OperandKind::{}, {}", kind.unwrap_or_default(), self.scalars(enumerant)?)
                }
                ('i' | 'n' | 'w' | 'v', [(number, _)]) => self.scalars(number)?,
                _ => format!("&[{}]", self.scalars(&Value::List(taken.iter().map(|it| it.0.clone()).collect()))?),
            });
        }
        if !arguments.is_empty() {
            return Err(format!("{name} has too many arguments"));
        }
        let fields = if fields.is_empty() { String::new() } else { format!("({})", fields.join(",")) };
        Ok(Some(format!("{enumeration}::{name}{fields}")))
    }

    /// Numbers, the values of enumerants, or opcodes, with lists flattened.
    fn scalars(&self, value: &Value) -> Result<String, String> {
        match (value, def(self.records, value)) {
            (Value::Int(number), _) => Ok(number.to_string()),
            (Value::List(values), _) => {
                Ok(values.iter().map(|value| self.scalars(value)).collect::<Result<Vec<_>, _>>()?.join(","))
            }
            (_, Some(op)) if op.is_a("SpirvOp") => Ok(format!("op::{}", op.name)),
            (_, Some(enumerant)) => enumerant.int("Value").map(|it| it.to_string()).map_err(|error| error.message),
            _ => Err(format!("{value} is no number")),
        }
    }
}
