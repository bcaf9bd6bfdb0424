//! Readable names for ids: `%main`, `%v4float`, `%uint_7`.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::numbers::Number;
use super::{Parsed, parse, take_string};
use crate::tables::grammar::OperandKind;
use crate::tables::op;

/// Names of types are made of other names, so they are cut off.
const LONGEST: usize = 120;

#[derive(Default)]
pub struct Names {
    by_id: HashMap<u32, String>,
    taken: HashSet<String>,
    numbers: HashMap<u32, Number>,
}

impl Names {
    pub fn of(words: &[u32]) -> Names {
        let mut names = Names::default();
        for parsed in parse(words).take_while(|parsed| parsed.op != op::OpFunction) {
            names.numbers.extend(parsed.result.zip(Number::declared_by(&parsed)));
            match (parsed.op, parsed.operands, parsed.result) {
                (op::OpName, &[id, ref name @ ..], _) => names.add(id, &take_string(&mut &name[..])),
                (_, _, Some(id)) => names.derived(&parsed).into_iter().for_each(|name| names.add(id, &name)),
                _ => {}
            }
        }
        names
    }

    pub fn get(&self, id: u32) -> Cow<'_, str> {
        self.by_id.get(&id).map_or_else(|| id.to_string().into(), |name| name.into())
    }

    fn add(&mut self, id: u32, name: &str) {
        if self.by_id.contains_key(&id) {
            return;
        }
        let mut name: String =
            name.chars().take(LONGEST).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        // A name that starts with a digit could be taken for another id's number.
        if !name.starts_with(|first: char| !first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        self.by_id.insert(id, name);
    }

    /// The name of a type or of a constant, from what it is.
    fn derived(&self, parsed: &Parsed) -> Option<String> {
        Some(match (parsed.op, parsed.operands) {
            (op::OpTypeVoid, _) => "void".into(),
            (op::OpTypeBool, _) => "bool".into(),
            (op::OpTypeInt, &[bits, signedness]) => {
                let name = [(8, "char"), (16, "short"), (32, "int"), (64, "long")].iter().find(|name| name.0 == bits);
                let name = name.map_or_else(|| format!("int{bits}"), |name| name.1.to_owned());
                if signedness == 0 { format!("u{name}") } else { name }
            }
            (op::OpTypeFloat, [16]) => "half".into(),
            (op::OpTypeFloat, [32]) => "float".into(),
            (op::OpTypeFloat, [64]) => "double".into(),
            (op::OpTypeFloat, _) => "bfloat16".into(),
            (op::OpTypeVector, &[element, lanes]) => format!("v{lanes}{}", self.get(element)),
            (op::OpTypeArray, &[element, length]) => format!("_arr_{}_{}", self.get(element), self.get(length)),
            (op::OpTypeRuntimeArray, &[element]) => format!("_runtimearr_{}", self.get(element)),
            (op::OpTypeStruct, _) => format!("_struct_{}", parsed.result?),
            (op::OpTypePointer, &[class, pointee]) => {
                format!("_ptr_{}_{}", OperandKind::StorageClass.enumerant(class)?.name(), self.get(pointee))
            }
            (op::OpConstantTrue, _) => "true".into(),
            (op::OpConstantFalse, _) => "false".into(),
            (op::OpConstant, mut value) => {
                format!(
                    "{}_{}",
                    self.get(parsed.ty?),
                    self.numbers.get(&parsed.ty?)?.take(&mut value).replace('-', "n")
                )
            }
            _ => return None,
        })
    }
}
