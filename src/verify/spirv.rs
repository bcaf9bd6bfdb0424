//! Checks SPIR-V instructions, decorations and execution modes against the grammar.

use super::{Checker, Verdict, require};
use crate::ir::slots::Slots;
use crate::ir::{NodeData, Operand, Stage, Type};
use crate::tables::grammar::{self, Category, OperandKind, Roles};
use crate::tables::{Opcode, op};

/// Requires a literal that `kind` has a name for.
pub(super) fn literal(kind: OperandKind, operand: Operand) -> Verdict {
    let word = operand.as_lit().ok_or_else(|| format!("a {} must be a literal", kind.name()))?;
    require!(kind.values_in(word).all(|value| kind.enumerant(value).is_some()), "{word} is no {}", kind.name());
    Ok(())
}

/// Requires the operands that the grammar gives `op`.
pub(super) fn shape(op: Opcode, operands: &[Operand]) -> Verdict {
    fill(op.name(), Slots::of_opcode(op), operands, op.has_role(Roles::TakesLiteralsAsIds))
}

/// Requires operands that fill `slots`; `name` is whose they are. With `takes_literals`, one may stand for an id.
pub(super) fn fill(name: &str, mut slots: Slots, operands: &[Operand], takes_literals: bool) -> Verdict {
    for (position, &operand) in (1..).zip(operands) {
        let kind = slots
            .fill(operand)
            .ok_or_else(|| format!("{name} takes {} operands, not {}", position - 1, operands.len()))?;
        let (fits, wanted) = match kind.category() {
            Category::ValueEnum | Category::BitEnum => {
                literal(kind, operand).map_err(|why| format!("operand {position} of {name}: {why}"))?;
                continue;
            }
            Category::Id => (
                takes_literals || operand.as_lit().is_none(),
                "an id, such as a constant with its type, and no literal",
            ),
            _ if kind == OperandKind::LiteralString => (operand.as_str().is_some(), "a string"),
            // A constant stands for a literal as wide as its type.
            _ => (matches!(operand, Operand::Lit(_) | Operand::Const(_)), "a literal"),
        };
        require!(fits, "operand {position} of {name} must be {wanted}");
    }
    slots.missing().map_or(Ok(()), |kind| Err(format!("{name} needs another operand, of kind {}", kind.name())))
}

/// Checks a decoration or an execution mode.
pub fn enumerant(kind: OperandKind, value: u32, operands: &[Operand]) -> Verdict {
    let name = kind.enumerant(value).ok_or_else(|| format!("{value} is no {}", kind.name()))?.name();
    outside_functions(name, operands)?;
    fill(name, Slots::of_enumerant(kind, value), operands, false)
}

pub fn node(node: &NodeData) -> Verdict {
    let has_result = grammar::instruction(node.op.index()).is_some_and(|instruction| instruction.has_result);
    require!(has_result, "a node is a SPIR-V instruction with a result, and {} is none", node.op);
    outside_functions(node.op.name(), &node.operands)?;
    shape(node.op, &node.operands)
}

fn outside_functions(name: &str, operands: &[Operand]) -> Verdict {
    let is_local = |operand: &Operand| matches!(operand, Operand::Reg(_) | Operand::Block(_));
    require!(!operands.iter().any(is_local), "{name} takes only constants, and nothing that a function computes");
    Ok(())
}

impl Checker<'_> {
    pub(super) fn spirv(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        require!(!op.has_role(Roles::IsDeclaration), "{op} cannot stand in a function");
        let has_type = grammar::instruction(op.index()).is_some_and(|instruction| instruction.has_type);
        require!(has_type || ty.is_void(), "{op} has no result");
        let names_block = operands.iter().any(|operand| operand.as_block().is_some());
        let is_control =
            names_block || op.is_phi() || matches!(op, op::OpReturn | op::OpReturnValue | op::OpFunctionCall);
        require!(
            !is_control || self.stage >= Stage::Legalize,
            "control flow is generic until `legalize` has run, so {op} cannot be used"
        );
        let takes_blocks = op.is_terminator() || matches!(op, op::OpPhi | op::OpLoopMerge | op::OpSelectionMerge);
        require!(takes_blocks || !names_block, "{op} takes no block");
        let is_void = |&operand: &Operand| operand.is_value() && self.type_of(operand).is_void();
        require!(!operands.iter().any(is_void), "an operand of {op} has no value");
        self.no_token(op, ty, operands)?;
        shape(op, operands)
    }
}
