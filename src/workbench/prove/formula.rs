//! Bit-vector formulas, which the definitions of [`crate::workbench::semantics`] build when they run on variables.

use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use crate::workbench::semantics::{Binary, Bits, Number};

#[derive(Clone, Copy)]
pub enum Operator {
    Variable,
    /// A function of SMT-LIB.
    Named(&'static str),
    /// One with an index, such as `zero_extend`.
    Indexed(&'static str, u32),
    /// The lowest bits, as many as the node's width.
    Extract,
}

pub struct Node {
    pub operator: Operator,
    pub operands: Vec<Formula>,
    /// 0 for a truth value.
    pub width: u32,
}

/// What is known is worked out at once, so that types, literals and masks stay numbers.
#[derive(Clone)]
pub enum Formula {
    Number(Number),
    Truth(bool),
    Node(Rc<Node>),
}

impl Formula {
    fn node(operator: Operator, width: u32, operands: &[&Formula]) -> Formula {
        Formula::Node(Rc::new(Node { operator, width, operands: operands.iter().map(|&it| it.clone()).collect() }))
    }

    fn test(name: &'static str, operands: &[&Formula]) -> Formula {
        Formula::node(Operator::Named(name), 0, operands)
    }

    pub fn arbitrary_truth() -> Formula {
        Formula::node(Operator::Variable, 0, &[])
    }

    fn resized(&self, width: u32, extend: &'static str) -> Formula {
        match width.checked_sub(self.width()) {
            Some(0) => self.clone(),
            Some(more) => Formula::node(Operator::Indexed(extend, more), width, &[self]),
            None => Formula::node(Operator::Extract, width, &[self]),
        }
    }
}

impl From<Number> for Formula {
    fn from(number: Number) -> Formula {
        Formula::Number(number)
    }
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Formula {
        Formula::Truth(truth)
    }
}

impl Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        if let Formula::Truth(truth) = self { Formula::Truth(!truth) } else { Formula::test("not", &[&self]) }
    }
}

impl BitAnd for Formula {
    type Output = Formula;

    fn bitand(self, other: Formula) -> Formula {
        match (self, other) {
            (Formula::Truth(true), other) | (other, Formula::Truth(true)) => other,
            (Formula::Truth(false), _) | (_, Formula::Truth(false)) => false.into(),
            (a, b) => Formula::test("and", &[&a, &b]),
        }
    }
}

impl BitOr for Formula {
    type Output = Formula;

    fn bitor(self, other: Formula) -> Formula {
        match (self, other) {
            (Formula::Truth(false), other) | (other, Formula::Truth(false)) => other,
            (Formula::Truth(true), _) | (_, Formula::Truth(true)) => true.into(),
            (a, b) => Formula::test("or", &[&a, &b]),
        }
    }
}

impl Bits for Formula {
    type Bool = Formula;

    fn arbitrary(width: u32) -> Formula {
        Formula::node(Operator::Variable, width, &[])
    }

    fn width(&self) -> u32 {
        match self {
            Formula::Number(number) => number.width(),
            Formula::Truth(_) => 0,
            Formula::Node(node) => node.width,
        }
    }

    fn known(&self) -> Option<&Number> {
        if let Formula::Number(number) = self { Some(number) } else { None }
    }

    fn apply(&self, op: Binary, other: &Formula) -> Formula {
        let name = match op {
            _ if let (Some(a), Some(b)) = (self.known(), other.known()) => return a.apply(op, b).into(),
            Binary::Add => "bvadd",
            Binary::Sub => "bvsub",
            Binary::Mul => "bvmul",
            Binary::UDiv => "bvudiv",
            Binary::URem => "bvurem",
            Binary::SDiv => "bvsdiv",
            Binary::SRem => "bvsrem",
            Binary::And => "bvand",
            Binary::Or => "bvor",
            Binary::Xor => "bvxor",
            Binary::Shl => "bvshl",
            Binary::LShr => "bvlshr",
            Binary::AShr => "bvashr",
        };
        Formula::node(Operator::Named(name), self.width(), &[self, other])
    }

    fn equals(&self, other: &Formula) -> Formula {
        let known = self.known().zip(other.known());
        known.map_or_else(|| Formula::test("=", &[self, other]), |(a, b)| a.equals(b).into())
    }

    fn below(&self, other: &Formula) -> Formula {
        let known = self.known().zip(other.known());
        known.map_or_else(|| Formula::test("bvult", &[self, other]), |(a, b)| a.below(b).into())
    }

    fn resize(&self, width: u32) -> Formula {
        self.known().map_or_else(|| self.resized(width, "zero_extend"), |number| number.resize(width).into())
    }

    fn resize_signed(&self, width: u32) -> Formula {
        self.known().map_or_else(|| self.resized(width, "sign_extend"), |number| number.resize_signed(width).into())
    }

    fn choose(condition: &Formula, if_true: &Formula, if_false: &Formula) -> Formula {
        match condition {
            Formula::Truth(true) => if_true.clone(),
            Formula::Truth(false) => if_false.clone(),
            _ => Formula::node(Operator::Named("ite"), if_true.width(), &[condition, if_true, if_false]),
        }
    }
}
