//! The float operations that round, in z3's theory of floats. Values stay bits, so zeros keep their signs.
//!
//! ```text
//! G_FADD f32 a, b    becomes    (fp.to_ieee_bv (fp.add RNE ((_ to_fp 8 24) a) ((_ to_fp 8 24) b))), or any NaN
//! ```

use hashbrown::HashMap;

use super::formula::{Formula, Sort};
use crate::ir::{Flags, Type};
use crate::tables::{Opcode, op};
use crate::workbench::semantics::{Bits, Computed, Float, Operation, Scalar, encode};

/// Whether a `G_FMULADD` rounds once or twice.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Fusion {
    #[default]
    Either,
    Fused,
    Unfused,
}

/// How float operations are read, and what came up while they were.
#[derive(Default)]
pub struct Floats {
    pub fusion: Fusion,
    /// The fast-math flags whose rewrites are undone, so that code which differs only by those reads alike.
    pub relaxed: Flags,
    /// The flags that could excuse another result of the operations so far.
    pub sensitive_to: Flags,
    /// An operation has had `fpmath`, by which a meaning also says that it is only within some bound.
    pub is_approximate: bool,
    pub has_choice_of_fusion: bool,
    /// An operation that z3 has no theory of.
    pub uninterpreted: Option<Opcode>,
    /// With `reassoc`, the operands of each sum and product.
    chains: HashMap<(Opcode, u64), Vec<Formula>>,
}

/// The bits of the exponent and of the significand.
pub fn format_of(ty: Type) -> [u32; 2] {
    [ty.bits() - ty.mantissa_bits() - 1, ty.mantissa_bits() + 1]
}

fn conversion(name: &str, ty: Type, mode: &str) -> String {
    let [exponent, significand] = format_of(ty);
    format!("(_ {name} {exponent} {significand}) {mode}")
}

fn decoded(ty: Type, bits: &Formula) -> Formula {
    Formula::call(conversion("to_fp", ty, ""), Sort::Float(ty), &[bits])
}

/// A NaN may have any sign and payload.
fn encoded(ty: Type, float: &Formula) -> Formula {
    let any = Formula::uninterpreted("nan", ty.bits(), &[float]);
    let bits = Formula::call("fp.to_ieee_bv", Sort::Bits(ty.bits()), &[float]);
    Formula::choose(&Formula::test("fp.isNaN", &[float]), &Float::new(ty, &any).as_nan(), &bits)
}

fn rounding_mode(flags: Flags, default: &'static str) -> &'static str {
    match flags & Flags::ROUNDING {
        Flags::RTE => "RNE",
        Flags::RTZ => "RTZ",
        Flags::RTP => "RTP",
        Flags::RTN => "RTN",
        _ => default,
    }
}

fn apply(function: &str, mode: &str, ty: Type, operands: &[&Formula]) -> Formula {
    let operands: Vec<Formula> = operands.iter().map(|bits| decoded(ty, bits)).collect();
    encoded(ty, &Formula::call(format!("{function} {mode}"), Sort::Float(ty), &operands.iter().collect::<Vec<_>>()))
}

fn constant(ty: Type, value: f64) -> Formula {
    encode(ty, value, 0, Flags::empty()).into()
}

impl Floats {
    pub fn compute(&mut self, operation: Operation, operands: &[&Scalar<Formula>]) -> Option<Computed<Formula>> {
        let Operation { op, flags, ty } = operation;
        let from = operands.first()?.ty;
        let bits: Vec<&Formula> = operands.iter().map(|operand| &operand.bits).collect();
        let mode = rounding_mode(flags, "RNE");
        self.is_approximate |= flags.contains(Flags::FPMATH);
        let converted =
            |name, x: &Formula| encoded(ty, &Formula::call(conversion(name, ty, mode), Sort::Float(ty), &[x]));
        let result = match (op, &bits[..]) {
            (op::G_FPTOSI | op::G_FPTOUI | op::G_FPTOSI_SAT | op::G_FPTOUI_SAT, &[x]) => {
                return Some(to_integer(operation, from, x));
            }
            (op::G_SITOFP | op::G_UITOFP, &[x]) => {
                let is_signed = op == op::G_SITOFP;
                // z3 4.8 gets the overflow of a half wrong from a wide integer.
                let near = if ty == Type::F16 && x.width() > 32 { saturated_to_32(x, is_signed) } else { x.clone() };
                let result = converted(if is_signed { "to_fp" } else { "to_fp_unsigned" }, &near);
                return Some((result, x.is_negative() & flags.contains(Flags::NNEG).into()));
            }
            (op::G_FPEXT | op::G_FPTRUNC, &[x]) => converted("to_fp", &decoded(from, x)),
            (op::G_FADD | op::G_FMUL, &[a, b]) => self.chain(op, mode, ty, a, b),
            (op::G_FSUB, &[a, b]) => self.chain(op::G_FADD, mode, ty, a, &b.xor(&Formula::sign_bit(ty.bits()))),
            (op::G_FDIV, &[a, b]) => self.divide(mode, ty, a, b),
            (op::G_FMA | op::G_FMULADD, &[a, b, c]) => self.multiply_add(op, mode, ty, [a, b, c]),
            (op::G_FSQRT, &[x]) => {
                self.sensitive_to |= Flags::AFN;
                apply("fp.sqrt", mode, ty, &[x])
            }
            (op::G_FCEIL, &[x]) => apply("fp.roundToIntegral", "RTP", ty, &[x]),
            (op::G_FFLOOR, &[x]) => apply("fp.roundToIntegral", "RTN", ty, &[x]),
            (op::G_INTRINSIC_TRUNC, &[x]) => apply("fp.roundToIntegral", "RTZ", ty, &[x]),
            (op::G_INTRINSIC_ROUND, &[x]) => apply("fp.roundToIntegral", "RNA", ty, &[x]),
            (op::G_INTRINSIC_ROUNDEVEN | op::G_FRINT | op::G_FNEARBYINT, &[x]) => {
                apply("fp.roundToIntegral", "RNE", ty, &[x])
            }
            _ => {
                self.uninterpreted = Some(op);
                Formula::uninterpreted(&format!("{op} {mode}"), ty.bits(), &bits)
            }
        };
        Some((result, false.into()))
    }

    /// A sum or a product. Its operands are sorted, and with `reassoc` so are those of the ones that it takes.
    fn chain(&mut self, op: Opcode, mode: &str, ty: Type, a: &Formula, b: &Formula) -> Formula {
        let parts = |x: &Formula| self.chains.get(&(op, x.id())).cloned().unwrap_or_else(|| vec![x.clone()]);
        let mut terms = [parts(a), parts(b)].concat();
        terms.sort_by_key(|term| (term.known().is_none(), term.id()));
        let function = if op == op::G_FADD { "fp.add" } else { "fp.mul" };
        let result = terms[1..].iter().fold(terms[0].clone(), |all, term| apply(function, mode, ty, &[&all, term]));
        if self.relaxed.contains(Flags::REASSOC) {
            self.chains.insert((op, result.id()), terms);
        }
        self.sensitive_to |= Flags::REASSOC;
        result
    }

    fn divide(&mut self, mode: &str, ty: Type, a: &Formula, b: &Formula) -> Formula {
        self.sensitive_to |= Flags::AFN;
        let one = constant(ty, 1.0);
        if !self.relaxed.contains(Flags::ARCP) || a.id() == one.id() {
            return apply("fp.div", mode, ty, &[a, b]);
        }
        self.chain(op::G_FMUL, mode, ty, a, &apply("fp.div", mode, ty, &[&one, b]))
    }

    fn multiply_add(&mut self, op: Opcode, mode: &str, ty: Type, [a, b, c]: [&Formula; 3]) -> Formula {
        let fused = apply("fp.fma", mode, ty, &[a, b, c]);
        let product = self.chain(op::G_FMUL, mode, ty, a, b);
        let unfused = self.chain(op::G_FADD, mode, ty, &product, c);
        self.sensitive_to |= Flags::AFN;
        self.has_choice_of_fusion |= op == op::G_FMULADD;
        match self.fusion {
            _ if self.relaxed.contains(Flags::CONTRACT) => unfused,
            _ if op == op::G_FMA => fused,
            Fusion::Fused => fused,
            Fusion::Unfused => unfused,
            Fusion::Either => {
                Formula::choose(&Formula::uninterpreted("fuses", 1, &[a, b, c]).is_zero(), &unfused, &fused)
            }
        }
    }
}

fn saturated_to_32(x: &Formula, is_signed: bool) -> Formula {
    let low = x.resize(32);
    let (back, bound) = match is_signed {
        true => {
            let least = Formula::sign_bit(32);
            (low.resize_signed(x.width()), Formula::choose(&x.is_negative(), &least, &least.inverted()))
        }
        false => (low.resize(x.width()), Formula::all_ones(32)),
    };
    Formula::choose(&back.equals(x), &low, &bound)
}

/// Clamped to the range, and poison outside it unless it saturates.
fn to_integer(Operation { op, flags, ty }: Operation, from: Type, x: &Formula) -> Computed<Formula> {
    let is_signed = matches!(op, op::G_FPTOSI | op::G_FPTOSI_SAT);
    let width = ty.bits();
    let function = format!("fp.roundToIntegral {}", rounding_mode(flags, "RTZ"));
    let whole = Formula::call(function, Sort::Float(from), &[&decoded(from, x)]);
    let bound = f64::from(width - u32::from(is_signed)).exp2();
    let [lowest, beyond] = [if is_signed { -bound } else { 0.0 }, bound].map(|it| decoded(from, &constant(from, it)));
    let is_nan = Formula::test("fp.isNaN", &[&whole]);
    let is_above = Formula::test("fp.geq", &[&whole, &beyond]);
    let is_below = Formula::test("fp.lt", &[&whole, &lowest]) | Formula::test("fp.isInfinite", &[&whole]);
    let function = format!("(_ {} {width}) RTZ", if is_signed { "fp.to_sbv" } else { "fp.to_ubv" });
    let exact = Formula::call(function, Sort::Bits(width), &[&whole]);
    let least = if is_signed { Formula::sign_bit(width) } else { exact.like(0) };
    let clamped = Formula::choose(&is_above, &least.inverted(), &Formula::choose(&is_below, &least, &exact));
    let saturates = matches!(op, op::G_FPTOSI_SAT | op::G_FPTOUI_SAT) || flags.contains(Flags::SATURATE);
    (Formula::choose(&is_nan, &exact.like(0), &clamped), (is_nan | is_above | is_below) & (!saturates).into())
}
