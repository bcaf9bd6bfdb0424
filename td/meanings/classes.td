// What instructions compute, for the interpreter and the prover. The compiler never applies these records.
#ifndef MEANINGS_CLASSES_TD
#define MEANINGS_CLASSES_TD

include "spvisel.td"

def Meanings : RuleSet { let KeepsFlags = 1; }

// Here Undef is a result that the specification leaves open, and a number has the type of the operand before it.
class Meaning<dag from, dag to, list<Condition> when = []> : Rule<Meanings, from, to, when>;

// What a call of a builtin or an intrinsic gives, which the prover holds its rules to. The pattern and the conditions
// say which types and flags it can be called with.
def CallMeanings : RuleSet { let Named = 1; let KeepsFlags = 1; }
class CallMeaning<string name, dag from, dag to, list<Condition> when = []> : Rule<CallMeanings, from, to, when> {
  let Key = name;
}

class Equals<SpirvOp from, GenericOp to> : Meaning<(from Rest:$operands), (to $operands)>;

class Twins<string from, string to> { string From = from; string To = to; }
class EqualsByName<string prefix, Twins twins>
  : Equals<!cast<SpirvOp>(prefix # twins.From), !cast<GenericOp>("G_" # twins.To)>;

#endif
