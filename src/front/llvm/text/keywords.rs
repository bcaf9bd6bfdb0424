//! The words that name instructions and their variants. Each `match` compiles to a decision tree over the bytes.

use super::scanner::Scanner;
use crate::base::Result;
use crate::front::llvm::translate::memory::Ordering;
use crate::front::llvm::translate::{EXCEPTIONS, INDIRECT_BRANCHES};
use crate::ir::Flags;
use crate::tables::{Opcode, op};

/// The first word of an instruction or a constant expression.
#[derive(Clone, Copy)]
pub(super) enum Keyword {
    Unary(Opcode),
    Binary(Opcode),
    Cast(Opcode),
    IntegerCompare,
    FloatCompare,
    Select,
    GetElementPtr,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
    Alloca,
    Load,
    Store,
    AtomicRmw,
    CmpXchg,
    Fence,
    Phi,
    Call,
    /// `tail` and its like, which `call` follows.
    TailCall,
    Return,
    Branch,
    Switch,
    Unreachable,
    UseListOrder,
    /// What SPIR-V has no way to say, described for the error.
    VaArg,
    Unsupported(&'static str),
}

#[inline]
pub(super) fn keyword(word: &[u8]) -> Option<Keyword> {
    use Keyword::*;
    Some(match word {
        b"fneg" => Unary(op::G_FNEG),
        b"freeze" => Unary(op::G_FREEZE),
        b"add" => Binary(op::G_ADD),
        b"sub" => Binary(op::G_SUB),
        b"mul" => Binary(op::G_MUL),
        b"udiv" => Binary(op::G_UDIV),
        b"sdiv" => Binary(op::G_SDIV),
        b"urem" => Binary(op::G_UREM),
        b"srem" => Binary(op::G_SREM),
        b"shl" => Binary(op::G_SHL),
        b"lshr" => Binary(op::G_LSHR),
        b"ashr" => Binary(op::G_ASHR),
        b"and" => Binary(op::G_AND),
        b"or" => Binary(op::G_OR),
        b"xor" => Binary(op::G_XOR),
        b"fadd" => Binary(op::G_FADD),
        b"fsub" => Binary(op::G_FSUB),
        b"fmul" => Binary(op::G_FMUL),
        b"fdiv" => Binary(op::G_FDIV),
        b"frem" => Binary(op::G_FREM),
        b"trunc" => Cast(op::G_TRUNC),
        b"zext" => Cast(op::G_ZEXT),
        b"sext" => Cast(op::G_SEXT),
        b"fptrunc" => Cast(op::G_FPTRUNC),
        b"fpext" => Cast(op::G_FPEXT),
        b"fptoui" => Cast(op::G_FPTOUI),
        b"fptosi" => Cast(op::G_FPTOSI),
        b"uitofp" => Cast(op::G_UITOFP),
        b"sitofp" => Cast(op::G_SITOFP),
        b"ptrtoint" | b"ptrtoaddr" => Cast(op::G_PTRTOINT),
        b"inttoptr" => Cast(op::G_INTTOPTR),
        b"bitcast" => Cast(op::G_BITCAST),
        b"addrspacecast" => Cast(op::G_ADDRSPACE_CAST),
        b"icmp" => IntegerCompare,
        b"fcmp" => FloatCompare,
        b"select" => Select,
        b"getelementptr" => GetElementPtr,
        b"extractelement" => ExtractElement,
        b"insertelement" => InsertElement,
        b"shufflevector" => ShuffleVector,
        b"extractvalue" => ExtractValue,
        b"insertvalue" => InsertValue,
        b"alloca" => Alloca,
        b"load" => Load,
        b"store" => Store,
        b"atomicrmw" => AtomicRmw,
        b"cmpxchg" => CmpXchg,
        b"fence" => Fence,
        b"phi" => Phi,
        b"call" => Call,
        b"tail" | b"musttail" | b"notail" => TailCall,
        b"ret" => Return,
        b"br" => Branch,
        b"switch" => Switch,
        b"unreachable" => Unreachable,
        b"uselistorder" => UseListOrder,
        b"invoke" | b"landingpad" | b"resume" | b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad"
        | b"cleanupret" => Unsupported(EXCEPTIONS),
        b"indirectbr" | b"callbr" | b"blockaddress" => Unsupported(INDIRECT_BRANCHES),
        b"va_arg" => VaArg,
        _ => return None,
    })
}

impl Scanner<'_> {
    /// Reads any flags. Those that only help LLVM's optimizer are dropped.
    #[inline(always)]
    pub fn flags(&mut self) -> Flags {
        // These start only types.
        if matches!(self.rest(), [b'<', ..] | [b'f', b'l', ..] | [b'i', b'0'..=b'9', ..]) {
            Flags::empty()
        } else {
            self.some_flags()
        }
    }

    fn some_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.peek() {
                b'n' if self.eat_word(b"nsw") => Flags::NSW,
                b'n' if self.eat_word(b"nuw") => Flags::NUW,
                b'n' if self.eat_word(b"nnan") => Flags::NNAN,
                b'n' if self.eat_word(b"ninf") => Flags::NINF,
                b'n' if self.eat_word(b"nsz") => Flags::NSZ,
                b'n' if self.eat_word(b"nneg") => Flags::NNEG,
                b'n' if self.eat_word(b"nusw") => Flags::empty(),
                b'i' if self.eat_word(b"inbounds") => Flags::INBOUNDS,
                b'e' if self.eat_word(b"exact") => Flags::EXACT,
                b'd' if self.eat_word(b"disjoint") => Flags::DISJOINT,
                b's' if self.eat_word(b"samesign") => Flags::empty(),
                b'a' if self.eat_word(b"arcp") => Flags::ARCP,
                b'a' if self.eat_word(b"afn") => Flags::AFN,
                b'c' if self.eat_word(b"contract") => Flags::CONTRACT,
                b'r' if self.eat_word(b"reassoc") => Flags::REASSOC,
                b'f' if self.eat_word(b"fast") => Flags::FAST_MATH,
                _ => return flags,
            };
        }
    }

    /// Reads the word that `meaning` knows.
    #[inline]
    pub fn one_of<T>(&mut self, what: &str, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let word = self.peek_word();
        let value = meaning(word).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    pub fn ordering(&mut self) -> Result<Ordering> {
        self.one_of("a memory ordering", |word| {
            Some(match word {
                b"unordered" | b"monotonic" => Ordering::Relaxed,
                b"acquire" => Ordering::Acquire,
                b"release" => Ordering::Release,
                b"acq_rel" => Ordering::AcquireRelease,
                b"seq_cst" => Ordering::Sequential,
                _ => return None,
            })
        })
    }
}

pub(super) fn integer_predicate(word: &[u8]) -> Option<Opcode> {
    Some(match word {
        b"eq" => op::G_ICMP_EQ,
        b"ne" => op::G_ICMP_NE,
        b"ugt" => op::G_ICMP_UGT,
        b"uge" => op::G_ICMP_UGE,
        b"ult" => op::G_ICMP_ULT,
        b"ule" => op::G_ICMP_ULE,
        b"sgt" => op::G_ICMP_SGT,
        b"sge" => op::G_ICMP_SGE,
        b"slt" => op::G_ICMP_SLT,
        b"sle" => op::G_ICMP_SLE,
        _ => return None,
    })
}
