//! What instructions, constant expressions, builtin types and decorations take as operands.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::Type;
use crate::base::{Block, Const, Func, Inst, Node, Str};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operand {
    /// The result of an instruction.
    Reg(Inst),
    /// Constants are operands and not instructions, since SPIR-V declares them once per module.
    Const(Const),
    Block(Block),
    /// One literal word: a number, an enumerant or a mask.
    Lit(u32),
    Type(Type),
    Func(Func),
    /// A literal string where SPIR-V's grammar has one, else an `OpString`.
    Str(Str),
    Node(Node),
}

const _: () = assert!(size_of::<Operand>() == 8);

/// As one word, where the derived one takes two rounds.
impl Hash for Operand {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.to_bits());
    }
}

/// A list of operands that is usually short.
pub type Operands = SmallVec<[Operand; 8]>;

macro_rules! conversions {
    ($($variant:ident($ty:ty) $getter:ident,)*) => {
        impl Operand {$(
            #[inline]
            pub fn $getter(self) -> Option<$ty> {
                if let Operand::$variant(inner) = self { Some(inner) } else { None }
            }
        )*}
        $(impl From<$ty> for Operand {
            fn from(inner: $ty) -> Operand {
                Operand::$variant(inner)
            }
        })*
    };
}

conversions! {
    Reg(Inst) as_reg,
    Const(Const) as_const,
    Block(Block) as_block,
    Lit(u32) as_lit,
    Type(Type) as_type,
    Func(Func) as_func,
    Str(Str) as_str,
    Node(Node) as_node,
}

impl Operand {
    /// A register or a constant.
    #[inline]
    pub fn is_value(self) -> bool {
        matches!(self, Operand::Reg(_) | Operand::Const(_))
    }

    /// A number that no other operand has. It is zero only for a register.
    #[inline]
    pub fn to_bits(self) -> u64 {
        let (kind, number) = match self {
            Operand::Reg(inst) => (0, inst.as_u32()),
            Operand::Const(constant) => (1, constant.as_u32()),
            Operand::Block(block) => (2, block.as_u32()),
            Operand::Lit(word) => (3, word),
            Operand::Type(ty) => (4, ty.to_bits()),
            Operand::Func(func) => (5, func.as_u32()),
            Operand::Str(text) => (6, text.as_u32()),
            Operand::Node(node) => (7, node.as_u32()),
        };
        u64::from(number) << 32 | kind
    }
}
