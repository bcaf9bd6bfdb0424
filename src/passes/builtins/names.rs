//! From the name of a declared function to its rules.

use std::borrow::Cow;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::demangle::{Element, SourceType, demangle};
use crate::base::Func;
use crate::ir::{Flags, Type};
use crate::tables::grammar::{Instruction, OperandKind, Set};
use crate::tables::schema::{Rule, RuleTable};
use crate::tables::{Opcode, TypeSet};

/// For each function, what it is if it is a builtin.
pub(super) type Builtins<'t> = PrimaryMap<Func, Option<Builtin<'t>>>;

/// What a function's name says, worked out once for all of its calls.
#[derive(Default)]
pub(super) struct Builtin<'t> {
    pub rules: &'t [Rule],
    /// If none of those fit: the rules for all instructions or all variables, and the number that is to come first
    /// among their arguments.
    pub general: Option<(&'t [Rule], u32)>,
    pub params: SmallVec<[SourceType; 6]>,
    /// `Signed` or `Unsigned`, for each parameter.
    pub signs: SmallVec<[TypeSet; 4]>,
    /// From suffixes such as `_sat_rte`.
    pub flags: Flags,
    /// Named `__spirv_*`.
    pub is_spirv: bool,
    /// Named `__spirv_BuiltIn*`.
    is_variable: bool,
    /// No user may define this name, so a call that no rule fits is an error.
    pub is_reserved: bool,
}

impl<'t> Builtin<'t> {
    pub fn named(symbol: &str, arity: usize, table: &'t RuleTable) -> Option<Builtin<'t>> {
        let (name, params, is_mangled) = match demangle(symbol) {
            Some(function) => (function.name, function.params, true),
            None => (symbol, SmallVec::new(), false),
        };
        let is_reserved = name.starts_with("__");
        let builtin = match name.strip_prefix("__spirv_") {
            Some(name) => Builtin { is_spirv: true, ..spirv_builtin(name, table) },
            None if !is_mangled && let rules @ [_, ..] = table.named(&format!("C:{name}")) => {
                Builtin { rules, ..Builtin::default() }
            }
            None if !is_mangled && let (rules @ [_, ..], flags) = maths_rules(name, table) => {
                Builtin { rules, flags, ..Builtin::default() }
            }
            None => {
                let (rules, flags) = opencl_rules(name, table);
                // OpenCL C mangles its builtins, so a plain `step` is somebody else's, unless a rule file says so.
                let is_from_file = |rule: &Rule| matches!(rule.file, Cow::Owned(_));
                if rules.is_empty()
                    || !(is_mangled
                        || is_reserved
                        || matches!(name, "printf" | "abort")
                        || rules.iter().any(is_from_file))
                {
                    return None;
                }
                Builtin { rules, flags, ..Builtin::default() }
            }
        };
        let sign = |index: usize| match params.get(index) {
            Some(ty) if ty.is_unsigned() => TypeSet::Unsigned,
            _ => TypeSet::Signed,
        };
        Some(Builtin { signs: (0..arity).map(sign).collect(), params, is_reserved, ..builtin })
    }

    /// The instruction that a `__spirv_*` function is named for.
    pub fn opcode(&self) -> Option<Opcode> {
        Opcode::from_number(self.general?.1).filter(|_| !self.is_variable)
    }

    /// What the mangled name says that a parameter points to, if that is numbers.
    pub fn pointee(&self, index: usize) -> Option<Type> {
        let ty = self.params.get(index).filter(|ty| ty.indirect && matches!(ty.lanes, 1..=4 | 8 | 16))?;
        let scalar = match ty.element {
            Element::Signed(bits) | Element::Unsigned(bits) if bits <= 64 => Type::int(bits.into()),
            Element::Float(bits) => Type::float(bits.into()),
            _ => return None,
        };
        Some(scalar.with_lanes(ty.lanes))
    }
}

fn opencl_rules<'t>(name: &str, table: &'t RuleTable) -> (&'t [Rule], Flags) {
    let rules = table.named(name);
    if !rules.is_empty() {
        return (rules, Flags::empty());
    }
    let (stem, flags) = without_suffixes(name);
    let scalar = without_lanes(stem);
    let suffixes = &name[stem.len()..];
    match scalar.strip_prefix("convert_") {
        Some("char" | "short" | "int" | "long") => (table.named("convert_signed"), flags),
        Some("uchar" | "ushort" | "uint" | "ulong") => (table.named("convert_unsigned"), flags),
        Some("half" | "float" | "double") => (table.named("convert_float"), flags - Flags::SATURATE),
        _ if scalar != stem => (table.named(&format!("{scalar}n{suffixes}")), Flags::empty()),
        _ => (&[], Flags::empty()),
    }
}

/// For C's `sinf`, or libdevice's `__nv_sinf` and `__nv_fadd_rz`. `td/classes/nvptx.td` says how their keys are made.
fn maths_rules<'t>(name: &str, table: &'t RuleTable) -> (&'t [Rule], Flags) {
    let (stem, prefixes) = match name.strip_prefix("__nv_") {
        Some(stem) => (stem, &["__nv_", "libm."][..]),
        None => (name, &["libm."][..]),
    };
    let (stem, flags) = match stem.rsplit_once('_').filter(|_| stem != name) {
        Some((stem, "rn")) => (stem, Flags::empty()),
        Some((stem, "rz")) => (stem, Flags::RTZ),
        Some((stem, "ru")) => (stem, Flags::RTP),
        Some((stem, "rd")) => (stem, Flags::RTN),
        _ => (stem, Flags::empty()),
    };
    let stems = [Some(stem), stem.strip_suffix(['f', 'l'])].into_iter().flatten();
    let keys = stems.flat_map(|stem| prefixes.iter().map(move |prefix| [prefix, stem].concat()));
    // A rule file's own for the whole name come first.
    let is_overridden = table.named(name).iter().any(|rule| matches!(rule.file, Cow::Owned(_)));
    let found = keys.map(|key| table.named(&key)).find(|rules| !rules.is_empty());
    (found.filter(|_| !is_overridden).unwrap_or_default(), flags)
}

/// `name` is what follows `__spirv_`.
fn spirv_builtin<'t>(name: &str, table: &'t RuleTable) -> Builtin<'t> {
    if let Some(variable) = name.strip_prefix("BuiltIn") {
        let general = OperandKind::BuiltIn.value_of(variable).map(|value| (table.named("__spirv_BuiltIn"), value));
        return Builtin { general, is_variable: true, ..Builtin::default() };
    }
    let (rules, opcode, flags) = match name.strip_prefix("ocl_") {
        Some(extended) => {
            // The result type may follow, as `_Rfloat4` or `__Rfloat4`.
            let name = extended.split_once("_R").map_or(extended, |(name, _)| name.trim_end_matches('_'));
            let opcode = Set::from_name("OpenCL.std").and_then(|set| Instruction::index_by_name(set, name));
            (opencl_rules(name, table).0, opcode, Flags::empty())
        }
        None => {
            let stem = name.split_once('_').map_or(name, |(stem, _)| stem);
            let opcode = Instruction::index_by_name(Set::CORE, &format!("Op{stem}"));
            (table.named(&format!("__spirv_{stem}")), opcode, without_suffixes(name).1)
        }
    };
    Builtin {
        rules,
        flags,
        general: opcode.map(|opcode| (table.named("__spirv_"), opcode as u32)),
        ..Builtin::default()
    }
}

/// Takes off `_sat` and a rounding mode, in either order.
fn without_suffixes(mut name: &str) -> (&str, Flags) {
    let mut flags = Flags::empty();
    while let Some((stem, suffix)) = name.rsplit_once('_') {
        flags |= match suffix {
            "sat" if !flags.contains(Flags::SATURATE) => Flags::SATURATE,
            _ if flags.intersects(Flags::ROUNDING) => break,
            "rte" => Flags::RTE,
            "rtz" => Flags::RTZ,
            "rtp" => Flags::RTP,
            "rtn" => Flags::RTN,
            _ => break,
        };
        name = stem;
    }
    (name, flags)
}

fn without_lanes(name: &str) -> &str {
    ["16", "8", "4", "3", "2"].iter().find_map(|lanes| name.strip_suffix(lanes)).unwrap_or(name)
}
