//! Puts the verifier's complaint about an instruction in the Builder's terms, and says what to do.
//!
//! ```text
//! operand 1 of G_FADD must be a float, not `i32`    =>    operand 1 of `fadd` must be a float, not `i32`; for integers, call `add`
//! ```

use super::{Builder, misuse};
use crate::base::Error;
use crate::ir;
use crate::tables::{Opcode, Traits, op};

/// For integers, and for floats.
#[rustfmt::skip]
const TWINS: [(Opcode, Opcode); 20] = [
    (op::G_ADD, op::G_FADD), (op::G_SUB, op::G_FSUB), (op::G_MUL, op::G_FMUL), (op::G_SDIV, op::G_FDIV),
    (op::G_UDIV, op::G_FDIV), (op::G_SREM, op::G_FREM), (op::G_ABS, op::G_FABS), (op::G_SMIN, op::G_FMINNUM),
    (op::G_SMAX, op::G_FMAXNUM), (op::G_ICMP_EQ, op::G_FCMP_OEQ), (op::G_ICMP_NE, op::G_FCMP_UNE),
    (op::G_ICMP_SLT, op::G_FCMP_OLT), (op::G_ICMP_SLE, op::G_FCMP_OLE), (op::G_ICMP_SGT, op::G_FCMP_OGT),
    (op::G_ICMP_SGE, op::G_FCMP_OGE), (op::G_ICMP_ULT, op::G_FCMP_OLT), (op::G_ICMP_ULE, op::G_FCMP_OLE),
    (op::G_ICMP_UGT, op::G_FCMP_OGT), (op::G_ICMP_UGE, op::G_FCMP_OGE), (op::G_VECREDUCE_ADD, op::G_VECREDUCE_FADD),
];

/// What a front end calls a generic instruction.
pub(super) fn method(op: Opcode) -> String {
    match op {
        op::G_GEP => "`element` or `member`".to_owned(),
        op::G_BRCOND => "a branch".to_owned(),
        _ => format!("`{}`", op.name().trim_start_matches("G_").to_lowercase()),
    }
}

/// The method that makes a `to` of a `from`.
fn conversion(from: ir::Type, to: ir::Type) -> Option<&'static str> {
    let is_wider = to.bits() > from.bits();
    Some(match (from.is_float(), to.is_float()) {
        _ if !from.is_numeric() || !to.is_numeric() || from == to => return None,
        _ if from == to.scalar() => "`splat`",
        _ if from.like(to) != from => "`extract`, `shuffle` or `construct`",
        (false, true) => "`sitofp` or `uitofp`",
        (true, false) => "`fptosi` or `fptoui`",
        (true, true) if is_wider => "`fpext`",
        (true, true) => "`fptrunc`",
        (false, false) if is_wider => "`sext` or `zext`",
        (false, false) if to.is_bool() => "`icmp_ne`",
        (false, false) => "`trunc`",
    })
}

/// How to make a `to` of a `from`, as the end of a message.
pub(super) fn how_to_convert(from: ir::Type, to: ir::Type) -> String {
    conversion(from, to).map_or(String::new(), |how| format!("; make `{to:?}` of `{from:?}` with {how}"))
}

impl Builder {
    #[cold]
    pub(super) fn ill_formed(&self, op: Opcode, ty: ir::Type, operands: &[ir::Operand], why: &str) -> Error {
        if !op.is_generic() {
            return misuse(why);
        }
        let registry = &self.module.registry;
        let type_of = |operand: &ir::Operand| match (*operand, &self.current) {
            (ir::Operand::Const(constant), _) => Some(registry.const_type(constant)),
            (ir::Operand::Reg(inst), Some(current)) => Some(current.body[inst].ty),
            _ => None,
        };
        let types: Vec<_> = operands.iter().filter_map(type_of).collect();
        let twin = |&(for_integers, for_floats): &(Opcode, Opcode)| match types.first()? {
            first if first.is_float() && op == for_integers => {
                Some(format!("; for floats, call {}", method(for_floats)))
            }
            first if first.is_int() && op == for_floats => {
                Some(format!("; for integers, call {}", method(for_integers)))
            }
            _ => None,
        };
        let advice = TWINS.iter().find_map(twin).unwrap_or_else(|| match types[..] {
            [condition] if op == op::G_BRCOND => how_to_convert(condition, ir::Type::BOOL),
            [from] if why.contains("cannot turn") || op.has(Traits::Elementwise) => how_to_convert(from, ty),
            [.., a, b] if why.contains("of one type") && a == b.scalar() => how_to_convert(a, b),
            [.., a, b] if why.contains("of one type") => how_to_convert(b, a),
            _ => String::new(),
        });
        misuse(why.replace(op.name(), &method(op)) + &advice)
    }
}
