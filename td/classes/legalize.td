// The legalizer's kinds of rule, and its hooks. docs/legalizer.md says when each kind is tried.
#ifndef CLASSES_LEGALIZE_TD
#define CLASSES_LEGALIZE_TD

include "spvisel.td"

def Widenings : RuleSet;
def Narrowings : RuleSet;
def Softenings : RuleSet;
def Expansions : RuleSet;
def Simplifications : RuleSet;

// An operation on integers of an awkward width, in terms of wider ones.
class Widen<dag from, dag to, list<Condition> when = []> : Rule<Widenings, from, to, when>;
// An operation on integers that are too wide, in terms of their halves.
class Narrow<dag from, dag to, list<Condition> when = []> : Rule<Narrowings, from, to, when>;
// An operation on halves or doubles that the device lacks, in terms of their bits or of floats.
class Soften<dag from, dag to, list<Condition> when = []> : Rule<Softenings, from, to, when>;
// An operation in terms of simpler ones, for where no Select rule takes it.
class Expand<dag from, dag to, list<Condition> when = []> : Rule<Expansions, from, to, when>;
// Tidies what the other rules leave, before that is legalized in its turn.
class Simplify<dag from, dag to, list<Condition> when = []> : Rule<Simplifications, from, to, when>;

class LegalizeHook : Hook<"LegalizeHook">;

def Low : LegalizeHook;     // (Low $x): the less significant half of an integer
def High : LegalizeHook;    // (High $x): the other half
def Join : LegalizeHook;    // (Join low, high)
def Exp2 : LegalizeHook;    // (Exp2 type, n): the float 2^n, or infinity
def Packed : LegalizeHook;  // (Packed type): one integer of as many bits as all lanes have

// Each of these gives the whole result.
def Scalarize : LegalizeHook;    // the root, lane by lane
def Partwise : LegalizeHook;     // the root, on each part of the value that it takes and gives
def Memberwise : LegalizeHook;   // the root, a G_SELECT, member by member
def Reduce : LegalizeHook;       // (Reduce opcode, $vector, [$start]): folds the lanes in order
def TestClasses : LegalizeHook;  // (TestClasses $x, $classes)
def LaneNumbers : LegalizeHook;  // 0, 1, 2 and so on
def Permute : LegalizeHook;      // (Permute $vector, $indices)
def Transfer : LegalizeHook;     // the root, a G_MEMSET, G_MEMCPY or G_MEMMOVE, as loads and stores

// The double $x as a float whose last bit is set if any was lost. Rounding that further is as good as rounding $x.
defvar RoundedToOdd = (Let
  (G_FPTRUNC:$near (As (Like f32, $x)), $x),
  (G_FPEXT:$back (As $x), $near),
  (G_SUB:$towards_zero (G_BITCAST (As (IntLike $near)), $near), (G_ZEXT (G_FCMP_OGT (G_FABS $back), (G_FABS $x)))),
  (G_BITCAST (As $near), (G_OR $towards_zero, (G_ZEXT (G_FCMP_ONE $back, $x)))));

// $p + $q, with the part that was lost (Knuth's two-sum) kept as the last bit.
defvar SumRoundedToOdd = (Let
  (G_FADD:$sum $p, $q), (G_FSUB:$part $sum, $p), (G_FADD:$lost (G_FSUB $p, (G_FSUB $sum, $part)), (G_FSUB $q, $part)),
  (G_BITCAST:$word (As (IntLike $sum)), $sum),
  (G_ASHR:$step (G_XOR $word, (G_BITCAST (As $word), $lost)), (G_SUB Width, 1)),
  (G_SELECT (G_FCMP_ONE $lost, 0), (G_BITCAST (As $sum), (G_OR (G_ADD $word, $step), 1)), $sum));

#endif
