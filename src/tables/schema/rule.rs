//! A compiled rule: a pattern, conditions and a result, each a flat tree.

use std::borrow::Cow;
use std::ops::Range;

use super::{Flags, Predicates, TypeSet};

/// A node of a tree whose children lie side by side in the same slice. The root is at 0.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Term<K> {
    pub kind: K,
    pub first: u16,
    pub count: u8,
    /// Where the node's value is kept for later use. Slot 0 is for values that nothing names.
    pub slot: u8,
}

impl<K> Term<K> {
    pub fn children(&self) -> Range<usize> {
        usize::from(self.first)..usize::from(self.first) + usize::from(self.count)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Pattern {
    /// An instruction whose result is one of `types`. The root of a named rule has no opcode to match.
    Inst {
        op: u16,
        types: TypeSet,
    },
    Operand(TypeSet),
    Constant(TypeSet),
    /// The operand that this slot already holds.
    Again(u8),
    /// A constant with this value in each lane, or a literal.
    Int(i64),
    /// By the bits of an `f64`.
    Real(u64),
    /// One of the rule's strings.
    Text(u8),
    /// All further operands.
    Rest,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Expr {
    /// With `typed`, the first child is the result type. With `adapts`, the place that it stands in gives the type.
    Inst {
        op: u16,
        flags: Flags,
        inherits: bool,
        typed: bool,
        adapts: bool,
    },
    Hook(u16),
    Call(Function),
    Slot(u8),
    /// The operands that [`Pattern::Rest`] matched.
    Rest,
    Int(i64),
    Real(u64),
    Lit(u32),
    /// An `i32` constant.
    Enumerant(u32),
    Text(u8),
    /// A scalar type, by its element.
    Scalar(TypeSet),
    /// An error, with one of the rule's strings.
    Refuse(u8),
}

macro_rules! functions {
    ($($name:ident)* ; $($number:ident)*) => {
        /// See `td/classes/rules.td`.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Function { $($name,)* $($number,)* }

        impl Function {
            pub fn from_name(name: &str) -> Option<Function> {
                [$((stringify!($name), Function::$name),)* $((stringify!($number), Function::$number),)*]
                    .into_iter()
                    .find_map(|(known, function)| (known == name).then_some(function))
            }

            pub fn is_number(self) -> bool {
                matches!(self, $(Function::$number)|*)
            }
        }
    };
}

functions! {
    ResultType SizeType TypeOf ElementOf IntLike FloatLike SignedLike Wider Widened Narrower Like VectorOf Pair
    MemberOf PointerTo ChannelsOf ExtentOf SampledImageOf
    Let Typed Splat ZExtOrTrunc SExtOrTrunc Pointing ToLit SameType Emulating Fitted;
    Width SignBit SignedMax Null Undef EachByte WidthOf LanesOf MantissaOf SizeOf AlignOf SampledOf
}

impl Expr {
    /// Whether it takes its type from its place.
    pub fn adapts(self) -> bool {
        match self {
            Expr::Int(_) | Expr::Real(_) => true,
            Expr::Call(function) => function.is_number(),
            Expr::Inst { adapts, .. } => adapts,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Test {
    Optimizing,
    Version(u8, u8),
    /// The extension is one of the rule's strings.
    Allowed(u8),
    Supports(u16),
    CanEmit(u16),
    Offers(u32),
    /// The expression at this index of the rule's `result` folds to true.
    Holds(u16),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Guard {
    pub test: Test,
    pub expected: bool,
}

/// What the pattern asks of the root that is quick to test. Most rules that do not fit get no further.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    pub result: TypeSet,
    pub first: TypeSet,
    pub second: TypeSet,
    pub operands: u8,
    /// More operands may follow.
    pub is_open: bool,
    /// A mask of operands, one of which must not be a register; or 0.
    pub constant_among: u8,
    /// The integer that this operand must be.
    pub integer: Option<i64>,
    /// An opcode, and a mask of operands one of which it must define; or a mask of 0.
    pub inner: (u16, u8),
    /// Two operands that must be the same; or 0 twice.
    pub twins: (u8, u8),
    /// What the last operand must be, if it is a literal.
    pub last_literal: Option<u32>,
    /// The rule asks nothing else.
    pub is_whole: bool,
    /// It calls no hook, and does the same to all instructions that differ only in which registers they take.
    pub is_repeatable: bool,
    /// It takes members of values, which folds where such a register is a `G_CONSTRUCT`.
    pub extracts: bool,
}

impl Filter {
    /// How many operands the masks cover.
    pub const WATCHED: usize = 8;
}

/// For a rule whose filter is whole: how to make the result without evaluating it.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shortcut {
    None,
    /// Only the opcode changes.
    Rename(u16),
    /// The operands are literals and the root's own, slot n being the n-th.
    Reorder(u16),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: Cow<'static, str>,
    pub file: Cow<'static, str>,
    pub line: u32,
    pub set: u8,
    /// The name that finds it, in a named set.
    pub key: Cow<'static, str>,
    /// What it asks of the device by name.
    pub predicates: Predicates,
    /// It comes from a user's file, so all that it makes is checked.
    pub is_users: bool,
    /// What a selector that weighs rules takes it to cost.
    pub cost: u16,
    /// Flags that every matched instruction must have.
    pub needs: Flags,
    /// Flags that the root must not have.
    pub forbids: Flags,
    pub filter: Filter,
    pub shortcut: Shortcut,
    pub pattern: Cow<'static, [Term<Pattern>]>,
    pub guards: Cow<'static, [Guard]>,
    pub result: Cow<'static, [Term<Expr>]>,
    pub strings: Cow<'static, [Cow<'static, str>]>,
}

impl Rule {
    /// How many names one rule may have.
    pub const SLOTS: usize = 48;

    /// Whether its pattern asks nothing of a register but its type.
    pub fn sees_only_types(&self) -> bool {
        !self.pattern[1..].iter().any(|term| matches!(term.kind, Pattern::Inst { .. } | Pattern::Again(_)))
    }

    /// Whether it applies or not whatever the device and the options are.
    pub fn is_unconditional(&self) -> bool {
        self.predicates == Predicates::default() && self.guards.iter().all(|guard| matches!(guard.test, Test::Holds(_)))
    }

    /// The opcode of the pattern's root; 0 in a named set.
    pub fn root(&self) -> u16 {
        match self.pattern[0].kind {
            Pattern::Inst { op, .. } => op,
            _ => 0,
        }
    }
}

/// The rules of one set, by key and root, and for each in the order in which they are tried.
#[derive(Clone, Debug)]
pub struct RuleTable {
    pub rules: Cow<'static, [Rule]>,
    /// For each opcode, where its rules start; then where the last end.
    pub starts: Cow<'static, [u32]>,
    /// An open hash table of where the rules of each key start and end. A binary search would touch a cold rule and a
    /// cold string at each step.
    pub keys: Cow<'static, [(u32, u32)]>,
}

impl RuleTable {
    /// Rules with the same key and root keep their order.
    pub fn new(mut rules: Vec<Rule>) -> RuleTable {
        rules.sort_by(|a, b| (&a.key, a.root()).cmp(&(&b.key, b.root())));
        let opcodes = rules.last().map_or(0, |last| last.root() + 1);
        let starts = (0..=opcodes).map(|op| rules.partition_point(|rule| rule.root() < op) as u32).collect();
        let runs = || rules.chunk_by(|a, b| a.key == b.key);
        let mut keys = vec![(0, 0); (2 * runs().count()).next_power_of_two()];
        let mut start = 0;
        for run in runs() {
            let end = start + run.len() as u32;
            if let Some(free) = slots(&run[0].key, keys.len()).find(|&slot| keys[slot].1 == 0) {
                keys[free] = (start, end);
            }
            start = end;
        }
        RuleTable { rules: rules.into(), starts, keys: keys.into() }
    }

    /// Where the rules for a name are, in a named set.
    pub fn span_of(&self, key: &str) -> Range<usize> {
        let spans = slots(key, self.keys.len()).map(|slot| self.keys[slot].0 as usize..self.keys[slot].1 as usize);
        spans.take_while(|span| !span.is_empty()).find(|span| self.rules[span.start].key == key).unwrap_or(0..0)
    }
}

/// Where to look for `key` among a power of two of slots, by FNV-1a, which is the same in the build and at run time.
fn slots(key: &str, count: usize) -> impl Iterator<Item = usize> {
    let hash = key.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..count).map(move |step| ((hash >> 8) as usize + step) & (count - 1))
}
