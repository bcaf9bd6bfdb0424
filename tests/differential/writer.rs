//! Writes expressions as LLVM IR. Each node has a seed of its own, so one can be cut out and the rest stay the same.

use std::collections::BTreeSet;
use std::fmt;

use fastrand::Rng;

use crate::program::Program;
use crate::types::{BOOL, Features, Ty, pick};

/// A register or a constant. It prints with its type.
#[derive(Clone, Debug)]
pub struct Val {
    pub ty: Ty,
    pub name: String,
}

impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

pub fn splat(ty: &Ty, lane: impl fmt::Display) -> Val {
    Val { ty: ty.clone(), name: ty.splat(lane) }
}

/// As LLVM spells a float of any type that holds it exactly.
pub fn real(value: f64) -> String {
    format!("0x{:016X}", value.to_bits())
}

#[derive(Clone, PartialEq, Debug)]
pub struct Node {
    pub seed: u64,
    pub ty: Ty,
    pub depth: u32,
}

pub struct Writer<'p> {
    pub program: &'p Program,
    pub features: Features,
    pub rng: Rng,
    /// How many more levels the current node's operands may have.
    pub depth: u32,
    pub variables: Vec<Val>,
    /// A pointer into the output that changes from block to block.
    pub cursor: String,
    pub text: String,
    /// What goes at the start of the function.
    pub prologue: BTreeSet<String>,
    /// What goes outside it.
    pub declarations: BTreeSet<String>,
    pub nodes: Vec<Node>,
    pub output_size: u32,
    registers: u32,
}

impl<'p> Writer<'p> {
    pub fn new(program: &'p Program) -> Writer<'p> {
        Writer {
            program,
            features: program.features,
            rng: Rng::with_seed(0),
            depth: 0,
            variables: Vec::new(),
            cursor: "%out".to_owned(),
            text: String::new(),
            prologue: BTreeSet::new(),
            declarations: BTreeSet::new(),
            nodes: Vec::new(),
            output_size: crate::memory::REGION,
            registers: 0,
        }
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        pick(&mut self.rng, items)
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    pub fn line(&mut self, line: impl fmt::Display) {
        self.text += &format!("  {line}\n");
    }

    pub fn fresh(&mut self) -> String {
        self.registers += 1;
        format!("%v{}", self.registers)
    }

    /// The name of a new instruction.
    pub fn named(&mut self, instruction: impl fmt::Display) -> String {
        let name = self.fresh();
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    pub fn emit(&mut self, ty: &Ty, instruction: impl fmt::Display) -> Val {
        Val { ty: ty.clone(), name: self.named(instruction) }
    }

    pub fn binary(&mut self, op: &str, a: &Val, b: &Val) -> Val {
        let ty = if op.contains("cmp") { a.ty.of(BOOL) } else { a.ty.clone() };
        self.emit(&ty, format_args!("{op} {a}, {}", b.name))
    }

    pub fn with(&mut self, op: &str, a: &Val, constant: impl fmt::Display) -> Val {
        self.binary(op, a, &splat(&a.ty, constant))
    }

    pub fn cast(&mut self, op: &str, x: &Val, ty: &Ty) -> Val {
        if x.ty == *ty { x.clone() } else { self.emit(ty, format_args!("{op} {x} to {ty}")) }
    }

    /// Truncates, or extends in either way.
    pub fn resize(&mut self, x: &Val, ty: &Ty) -> Val {
        let op = if ty.bits() < x.ty.bits() { "trunc" } else { self.pick(&["zext", "sext"]) };
        self.cast(op, x, ty)
    }

    pub fn select(&mut self, condition: &Val, a: &Val, b: &Val) -> Val {
        self.emit(&a.ty, format_args!("select {condition}, {a}, {b}"))
    }

    /// Calls `llvm.NAME`, which is overloaded on the types in `suffixes`.
    pub fn intrinsic(&mut self, ty: &Ty, name: &str, suffixes: &[&Ty], arguments: &[&Val]) -> Val {
        let name = suffixes.iter().fold(format!("@llvm.{name}"), |name, ty| format!("{name}.{}", ty.mangled()));
        let list = |part: fn(&Val) -> String| arguments.iter().map(|it| part(it)).collect::<Vec<_>>().join(", ");
        self.declarations.insert(format!("declare {ty} {name}({})\n", list(|it| it.ty.to_string())));
        self.emit(ty, format_args!("call {ty} {name}({})", list(Val::to_string)))
    }

    /// An intrinsic that gives the type of its first argument.
    pub fn call(&mut self, name: &str, arguments: &[&Val]) -> Val {
        self.intrinsic(&arguments[0].ty, name, &[&arguments[0].ty], arguments)
    }

    pub fn member(&mut self, aggregate: &Val, index: usize) -> Val {
        self.emit(&aggregate.ty.members()[index], format_args!("extractvalue {aggregate}, {index}"))
    }

    /// An operand of the current node.
    pub fn operand(&mut self, ty: &Ty) -> Val {
        let node = Node { seed: self.rng.u64(..), ty: ty.clone(), depth: self.depth };
        self.node(node)
    }

    /// Two operands, which are now and then the same.
    pub fn operands(&mut self, ty: &Ty) -> (Val, Val) {
        let first = self.operand(ty);
        (first.clone(), if self.one_in(12) { first } else { self.operand(ty) })
    }

    pub fn node(&mut self, node: Node) -> Val {
        let Node { seed, ref ty, depth } = node;
        let outer = (std::mem::replace(&mut self.rng, Rng::with_seed(seed)), self.depth);
        self.depth = depth.saturating_sub(1);
        let value = match self.program.cut.iter().rfind(|(cut, _)| *cut == seed) {
            Some((_, true)) => self.constant(ty),
            Some((_, false)) => self.input(ty),
            None if depth == 0 || self.one_in(8) => self.leaf(ty),
            None if ty.is_aggregate() || self.one_in(3) => self.structural(ty),
            None if ty.is_float() => self.float(ty),
            None => self.integer(ty),
        };
        (self.rng, self.depth) = outer;
        self.nodes.push(node);
        value
    }

    fn leaf(&mut self, ty: &Ty) -> Val {
        let resizable = |it: &&Val| {
            !it.ty.is_float()
                && !ty.is_float()
                && !ty.is_aggregate()
                && it.ty.of(ty.scalar().clone()) == *ty
                && !it.ty.is_aggregate()
        };
        let fitting: Vec<Val> = self.variables.iter().filter(|it| it.ty == *ty || resizable(it)).cloned().collect();
        match self.rng.u32(..8) {
            0..2 => self.constant(ty),
            2..6 if !fitting.is_empty() => {
                let variable = self.pick(&fitting);
                self.resize(&variable, ty)
            }
            _ => self.input(ty),
        }
    }

    pub fn constant(&mut self, ty: &Ty) -> Val {
        let name = match *ty {
            Ty::Int(bits) => {
                let top = 1u128 << (bits.min(128) - 1);
                let (small, bit, any) = (self.rng.u128(..70), 1 << self.rng.u32(..bits.min(128)), self.rng.u128(..));
                let value = self.pick(&[0, 1, !0, top, top - 1, small, small.wrapping_neg(), bit, bit - 1, any, any]);
                let spare = 128 - bits.min(128);
                ((value << spare) as i128 >> spare).to_string()
            }
            Ty::Float(bits) => real(crate::memory::interesting_float(&mut self.rng, bits)),
            _ if self.one_in(6) => "zeroinitializer".to_owned(),
            Ty::Vector(..) if self.one_in(3) => ty.splat(self.constant(ty.scalar()).name),
            _ => ty.composite(|member| self.constant(&member).name),
        };
        Val { ty: ty.clone(), name }
    }
}
