//! What instructions, constant expressions, builtin types and decorations take as operands.

use smallvec::SmallVec;

use super::Type;
use crate::entity::{Block, Const, Func, Inst, Node, Str};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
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
}
