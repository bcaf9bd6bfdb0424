//! Formulas of SMT-LIB, which the definitions of [`crate::workbench::semantics`] build when they run on variables.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use crate::ir::Type;
use crate::workbench::semantics::{Binary, Bits, Number};

#[derive(Clone, Copy, Hash)]
pub enum Sort {
    Truth,
    Bits(u32),
    Float(Type),
}

pub struct Node {
    /// With its indices and its rounding mode, as in `(_ to_fp 8 24) RNE`. A variable has none.
    pub function: Option<Cow<'static, str>>,
    pub operands: Vec<Formula>,
    pub sort: Sort,
    /// The same for nodes that were built alike, so that most rules are proved with no solver.
    pub id: u64,
}

/// What is known is worked out at once, so that types, literals and masks stay numbers.
#[derive(Clone)]
pub enum Formula {
    Number(Number),
    Truth(bool),
    Node(Rc<Node>),
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Formula {
    pub fn call(function: impl Into<Cow<'static, str>>, sort: Sort, operands: &[&Formula]) -> Formula {
        let function = function.into();
        Formula::node(&function.clone(), Some(function), sort, operands)
    }

    /// A function of which nothing is known, except that operands that were built alike give one value.
    pub fn uninterpreted(name: &str, width: u32, operands: &[&Formula]) -> Formula {
        Formula::node(name, None, Sort::Bits(width), operands)
    }

    fn node(name: &str, function: Option<Cow<'static, str>>, sort: Sort, operands: &[&Formula]) -> Formula {
        let id = hash_of((name, sort, operands.iter().map(|it| it.id()).collect::<Vec<_>>()));
        Formula::Node(Rc::new(Node { function, sort, id, operands: operands.iter().map(|&it| it.clone()).collect() }))
    }

    pub fn test(name: &'static str, operands: &[&Formula]) -> Formula {
        Formula::call(name, Sort::Truth, operands)
    }

    /// Its address tells it from the others, for as long as anything is built on it.
    pub fn variable(sort: Sort) -> Formula {
        let node = |own: *const Node| Node { function: None, operands: Vec::new(), sort, id: hash_of(own) };
        Formula::Node(Rc::new_cyclic(|own| node(own.as_ptr())))
    }

    pub fn id(&self) -> u64 {
        match self {
            Formula::Number(number) => hash_of((number.width(), number.to_big())),
            Formula::Truth(truth) => hash_of(truth),
            Formula::Node(node) => node.id,
        }
    }

    fn resized(&self, width: u32, extend: &str) -> Formula {
        match width.checked_sub(self.width()) {
            Some(0) => self.clone(),
            Some(more) => Formula::call(format!("(_ {extend} {more})"), Sort::Bits(width), &[self]),
            None => Formula::call(format!("(_ extract {} 0)", width.saturating_sub(1)), Sort::Bits(width), &[self]),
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
        Formula::variable(Sort::Bits(width))
    }

    fn width(&self) -> u32 {
        match self {
            Formula::Number(number) => number.width(),
            Formula::Node(node) if let Sort::Bits(width) = node.sort => width,
            _ => 0,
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
        Formula::call(name, Sort::Bits(self.width()), &[self, other])
    }

    fn equals(&self, other: &Formula) -> Formula {
        let known = self.known().zip(other.known());
        match known {
            Some((a, b)) => a.equals(b).into(),
            None if self.id() == other.id() => true.into(),
            None => Formula::test("=", &[self, other]),
        }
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
            _ => Formula::call("ite", Sort::Bits(if_true.width()), &[condition, if_true, if_false]),
        }
    }
}
