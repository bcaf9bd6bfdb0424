//! A set of opcodes that is quick to add to and to ask.

use super::{NAMES, Opcode};

/// The bit that all the opcodes of rule files share.
const DECLARED: usize = NAMES.len();

/// It may claim a declared opcode that it was not given, but never a built-in one.
#[derive(Clone, Debug)]
pub struct OpcodeSet([u64; DECLARED / 64 + 1]);

impl Default for OpcodeSet {
    fn default() -> OpcodeSet {
        OpcodeSet([0; _])
    }
}

impl OpcodeSet {
    #[inline(always)]
    pub fn insert(&mut self, op: Opcode) {
        let bit = op.index().min(DECLARED);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// A declared opcode stays.
    pub fn remove(&mut self, op: Opcode) {
        if op.index() < DECLARED {
            self.0[op.index() / 64] &= !(1 << (op.index() % 64));
        }
    }

    #[inline(always)]
    pub fn contains(&self, op: Opcode) -> bool {
        let bit = op.index().min(DECLARED);
        self.0[bit / 64] >> (bit % 64) & 1 != 0
    }

    /// Whether one of its opcodes passes `test`, or may.
    #[inline]
    pub fn any(&self, test: impl Fn(Opcode) -> bool) -> bool {
        for (index, &(mut rest)) in self.0.iter().enumerate() {
            while rest != 0 {
                let bit = index * 64 + rest.trailing_zeros() as usize;
                if bit >= DECLARED || test(Opcode(bit as u16)) {
                    return true;
                }
                rest &= rest - 1;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_just_the_built_in_opcodes_that_it_was_given() {
        for op in Opcode::all() {
            let mut set = OpcodeSet::default();
            set.insert(op);
            assert!(set.contains(op) && set.any(|it| it == op) && !set.any(|it| it != op), "{op}");
            assert!(!set.contains(Opcode(op.0 + 1)), "{op}");
        }
    }

    #[test]
    fn a_declared_opcode_may_be_any() {
        let mut set = OpcodeSet::default();
        set.insert(Opcode(DECLARED as u16 + 7));
        assert!(set.contains(Opcode(DECLARED as u16 + 7)) && set.any(|_| false));
    }
}
