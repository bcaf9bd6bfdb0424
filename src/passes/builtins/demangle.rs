//! Itanium demangling, as far as builtins need it: the name, and what LLVM's types leave out
//! about each parameter (signedness, and what a pointer points to).

use smallvec::SmallVec;

/// Template arguments and function types nested deeper than this are not read.
const MAX_NESTING: u32 = 32;

/// What is left of a type once its pointers, qualifiers and lanes are taken away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Void,
    Bool,
    /// A signed integer of this many bits. Plain `char` is signed in OpenCL C.
    Signed(u8),
    /// An unsigned integer of this many bits.
    Unsigned(u8),
    /// An IEEE float of this many bits.
    Float(u8),
    /// A class, an enumeration or a builtin object such as an image, in the global namespace.
    Named(Name),
    Other,
}

/// Where an identifier is in its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    length: usize,
    bytes_after: usize,
}

impl Name {
    pub fn text(self, symbol: &str) -> Option<&str> {
        let end = symbol.len().checked_sub(self.bytes_after)?;
        symbol.get(end.checked_sub(self.length)?..end)
    }
}

/// A parameter or result type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceType {
    pub element: Element,
    /// 1 for a scalar.
    pub lanes: u32,
    /// Whether this is a pointer or reference to the rest.
    pub indirect: bool,
}

impl SourceType {
    const OTHER: Self = Self::scalar(Element::Other);

    const fn scalar(element: Element) -> Self {
        Self { element, lanes: 1, indirect: false }
    }

    /// Whether the type, its lanes or its pointee is an unsigned integer.
    pub fn is_unsigned(self) -> bool {
        matches!(self.element, Element::Unsigned(_) | Element::Bool)
    }
}

/// A function's name and types as its source declared them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Demangled<'a> {
    pub name: &'a str,
    /// The leading parameters that could be read. Hand-written IR often has few or none.
    pub params: SmallVec<[SourceType; 6]>,
}

/// Demangles the name of a function in the global namespace, where all builtins are.
pub(crate) fn demangle(symbol: &str) -> Option<Demangled<'_>> {
    let mut parser = Parser {
        rest: symbol.strip_prefix("_Z")?,
        substitutions: SmallVec::new(),
        template_args: SmallVec::new(),
        nesting: 0,
    };
    let name = parser.source_name()?;
    let mut function = Demangled { name, params: SmallVec::new() };
    // An unreadable type ends the list and leaves the name, which is enough for most builtins.
    let _ = parser.signature(&mut function);
    Some(function)
}

/// Something written before a type that makes a new type of it.
#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Pointer,
    Vector(u32),
    /// A run of `const`, `volatile`, `restrict` and address spaces, which counts as one type.
    Qualifiers,
    /// `_Atomic`, or a pack expansion.
    Transparent,
    /// A block pointer, array or complex number.
    Opaque,
}

const PREFIX_CODES: [&str; 11] = ["P", "R", "O", "K", "V", "r", "U", "Dv", "Dp", "A", "C"];

struct Parser<'a> {
    rest: &'a str,
    substitutions: SmallVec<[SourceType; 8]>,
    template_args: SmallVec<[SourceType; 4]>,
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn signature(&mut self, function: &mut Demangled<'a>) -> Option<()> {
        if self.eat("I") {
            self.substitutions.push(SourceType::OTHER);
            self.template_args = self.arguments()?;
            // The name of a template's instance holds its result type too.
            self.ty()?;
        }
        if self.rest == "v" {
            return Some(());
        }
        // LLVM appends `.1` to a name that is declared twice; `z` is an ellipsis.
        while !self.rest.is_empty() && !self.rest.starts_with(['.', 'z']) {
            function.params.push(self.ty()?);
        }
        Some(())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: char) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn source_name(&mut self) -> Option<&'a str> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (length, rest) = self.rest.split_at(digits);
        let (name, rest) = rest.split_at_checked(length.parse().ok()?)?;
        self.rest = rest;
        Some(name)
    }

    fn ty(&mut self) -> Option<SourceType> {
        let prefixes = self.prefixes()?;
        let mut ty = self.base_type()?;
        for prefix in prefixes.into_iter().rev() {
            ty = match prefix {
                Prefix::Pointer if ty.indirect => SourceType { indirect: true, ..SourceType::OTHER },
                Prefix::Pointer => SourceType { indirect: true, ..ty },
                Prefix::Vector(lanes) => SourceType { lanes, ..ty },
                Prefix::Qualifiers | Prefix::Transparent => ty,
                Prefix::Opaque => SourceType::OTHER,
            };
            self.substitutions.push(ty);
        }
        Some(ty)
    }

    fn prefixes(&mut self) -> Option<SmallVec<[Prefix; 4]>> {
        let mut prefixes = SmallVec::new();
        loop {
            let Some(&code) = PREFIX_CODES.iter().find(|code| self.eat(code)) else { return Some(prefixes) };
            let prefix = match code {
                "P" | "R" | "O" => Prefix::Pointer,
                "U" => match self.source_name()? {
                    "_Atomic" => Prefix::Transparent,
                    "block_pointer" => Prefix::Opaque,
                    _ => Prefix::Qualifiers,
                },
                "Dv" => Prefix::Vector(self.take_until('_')?.parse().ok()?),
                "Dp" => Prefix::Transparent,
                "A" => self.take_until('_').map(|_| Prefix::Opaque)?,
                "C" => Prefix::Opaque,
                _ => Prefix::Qualifiers,
            };
            if prefix != Prefix::Qualifiers || prefixes.last() != Some(&prefix) {
                prefixes.push(prefix);
            }
        }
    }

    fn base_type(&mut self) -> Option<SourceType> {
        if let Some(&(_, element)) = FUNDAMENTAL.iter().find(|(code, _)| self.eat(code)) {
            return Some(SourceType::scalar(element));
        }
        if self.eat("F") {
            self.arguments()?;
        } else if self.eat("N") {
            while !self.eat("E") {
                self.name_part()?;
            }
            return Some(SourceType::OTHER);
        } else {
            self.eat("u");
            let ty = self.name_part()?;
            return if self.rest.starts_with('I') { self.name_part() } else { Some(ty) };
        }
        self.substitutions.push(SourceType::OTHER);
        Some(SourceType::OTHER)
    }

    /// An identifier, a list of template arguments, or a reference to an earlier type.
    fn name_part(&mut self) -> Option<SourceType> {
        let in_std = self.eat("St");
        if !in_std && self.eat("S") {
            let index = self.index(36)?;
            return self.substitutions.get(index).copied();
        }
        let ty = if self.eat("T") {
            let index = self.index(10)?;
            *self.template_args.get(index)?
        } else if self.eat("I") {
            self.arguments().map(|_| SourceType::OTHER)?
        } else {
            let length = self.source_name()?.len();
            SourceType::scalar(Element::Named(Name { length, bytes_after: self.rest.len() }))
        };
        self.substitutions.push(ty);
        Some(ty)
    }

    /// `_` is 0, `0_` is 1, and so on.
    fn index(&mut self, radix: u32) -> Option<usize> {
        match self.take_until('_')? {
            "" => Some(0),
            digits => usize::from_str_radix(digits, radix).ok()?.checked_add(1),
        }
    }

    /// Template arguments or a function type's parameters, with their closing `E`.
    fn arguments(&mut self) -> Option<SmallVec<[SourceType; 4]>> {
        if self.nesting == MAX_NESTING {
            return None;
        }
        self.nesting += 1;
        let mut arguments = SmallVec::new();
        while !self.eat("E") {
            arguments.push(self.argument()?);
        }
        self.nesting -= 1;
        Some(arguments)
    }

    fn argument(&mut self) -> Option<SourceType> {
        if self.eat("L") {
            self.ty()?;
            self.take_until('E')?;
        } else if self.eat("XT") {
            self.take_until('E')?;
        } else if self.eat("J") {
            self.arguments()?;
        } else {
            return self.ty();
        }
        Some(SourceType::OTHER)
    }
}

/// The types that have a code of their own, and so are never substituted.
const FUNDAMENTAL: [(&str, Element); 21] = [
    ("f", Element::Float(32)),
    ("i", Element::Signed(32)),
    ("j", Element::Unsigned(32)),
    ("v", Element::Void),
    ("b", Element::Bool),
    ("a", Element::Signed(8)),
    ("c", Element::Signed(8)),
    ("h", Element::Unsigned(8)),
    ("s", Element::Signed(16)),
    ("t", Element::Unsigned(16)),
    ("l", Element::Signed(64)),
    ("m", Element::Unsigned(64)),
    ("x", Element::Signed(64)),
    ("y", Element::Unsigned(64)),
    ("n", Element::Signed(128)),
    ("o", Element::Unsigned(128)),
    ("d", Element::Float(64)),
    ("Dh", Element::Float(16)),
    ("DF16_", Element::Float(16)),
    ("DF16b", Element::Other),
    ("z", Element::Other),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn show(ty: SourceType, symbol: &str) -> String {
        let element = match ty.element {
            Element::Signed(bits) => format!("s{bits}"),
            Element::Unsigned(bits) => format!("u{bits}"),
            Element::Float(bits) => format!("f{bits}"),
            Element::Named(name) => name.text(symbol).unwrap().to_owned(),
            other => format!("{other:?}").to_lowercase(),
        };
        let lanes = if ty.lanes == 1 { String::new() } else { format!("x{}", ty.lanes) };
        format!("{element}{lanes}{}", if ty.indirect { "*" } else { "" })
    }

    fn signature(symbol: &str) -> String {
        let function = demangle(symbol).unwrap();
        let params: Vec<_> = function.params.iter().map(|&ty| show(ty, symbol)).collect();
        format!("{}({})", function.name, params.join(", "))
    }

    #[test]
    fn reads_parameter_types() {
        for (symbol, expected) in [
            ("_Z12get_work_dimv", "get_work_dim()"),
            ("_Z5clampDv4_hS_S_", "clamp(u8x4, u8x4, u8x4)"),
            ("_Z6selectDv2_DhS_Dv2_t", "select(f16x2, f16x2, u16x2)"),
            ("_Z6remquoDv3_dS_PU3AS1Dv3_i", "remquo(f64x3, f64x3, s32x3*)"),
            ("_Z3absl.1", "abs(s64)"),
            ("_Z6printfPU3AS2Kcz", "printf(s8*)"),
            ("_Z1fPU3AS1VU7_AtomicjS_S0_S1_", "f(u32*, u32, u32, u32*)"),
            ("_Z1fPU3AS3Dv2_mPU3AS1KS_S3_9ocl_eventS4_", "f(u64x2*, u64x2*, u64x2*, ocl_event, ocl_event)"),
            ("_Z1fU13block_pointerFvPU3AS3vzEDv2_jS3_", "f(other, u32x2, u32x2)"),
            ("_Z1fPdN5__spv5Scope4FlagENS0_4MaskEPtS4_", "f(f64*, other, other, u16*, u16*)"),
            ("_Z4readIDv2_j14ocl_image2d_roS0_ET_T0_T1_", "read(ocl_image2d_ro, u32x2)"),
            ("_Z1fIhLm16ELN1a1bE2EEPNS0_1MIT_XT0_EEES3_", "f(u8)"),
        ] {
            assert_eq!(signature(symbol), expected, "{symbol}");
        }
    }

    #[test]
    fn keeps_the_name_when_types_are_unreadable() {
        assert_eq!(signature("_Z12__spirv_FAdd"), "__spirv_FAdd()");
        assert_eq!(signature("_Z3maxiS5_"), "max(s32)");
        assert_eq!(signature(&format!("_Z1fj{}", "F".repeat(100_000))), "f(u32)");
    }

    #[test]
    fn refuses_what_is_no_global_function() {
        for symbol in ["main", "_ZN2ns1fEv", "_Z9short", "_Z99999999999999999999f", "_Z1é"] {
            assert_eq!(demangle(symbol), None, "{symbol}");
        }
    }
}
