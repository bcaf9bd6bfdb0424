// The rule language. docs/rules.md explains it.
#ifndef CLASSES_RULES_TD
#define CLASSES_RULES_TD

include "grammar/all.td"
include "classes/types.td"
include "devices/predicates.td"

//===-- Patterns --===//

def args;      // the root of a rule that is found by name: its operands are the call's arguments
def Is;        // (Is Types), first in an instruction: constrains its result
def Constant;  // Constant:$c, or (Constant Types:$c): any constant
def Rest;      // Rest:$operands, last in an instruction: all further operands

//===-- Results --===//

def As;         // (As type), first in an instruction: its result type
def Flags;      // (Flags nsw, Inherited), first in an instruction
def Inherited;  // the flags of the root of the pattern
def Lit;        // (Lit 3), (Lit Enumerant): a literal word. A bare enumerant is an i32 constant.
def Real;       // (Real "0.5"), (Real "-inf"). Also in patterns.
def Refuse;     // (Refuse "why"): the input is unsupported

// Wherever one of these takes a type, a value stands for its type.
class Function<int arity> { int Arity = arity; }

// Types.
def ResultType : Function<0>;  // of the root of the pattern
def SizeType : Function<0>;    // the integer as wide as a pointer
def TypeOf : Function<1>;
def ElementOf : Function<1>;
def IntLike : Function<1>;     // the same width and lanes
def FloatLike : Function<1>;
def SignedLike : Function<1>;  // SPIR-V's signed integer, for the texels of an image
def Wider : Function<1>;       // twice the width
def Widened : Function<1>;     // the next power of two, and at least 32 bits
def Narrower : Function<1>;    // half the width
def Like : Function<2>;        // (Like i1, $x): the first's elements in the second's shape
def VectorOf : Function<2>;    // (VectorOf f32, 4); one lane is a scalar
def Pair : Function<2>;        // a struct of two
def MemberOf : Function<2>;    // (MemberOf type, 0)
def PointerTo : Function<2>;   // (PointerTo type, pointer): in the same address space
def ChannelsOf : Function<1>;     // what reading an image gives: four channels of at least 32 bits
def ExtentOf : Function<1>;    // an i32 for each dimension of an image, and one for its layers
def SampledImageOf : Function<1>;

// Numbers. Like a plain integer, each takes the type that its place asks for, in every lane.
class NumberFunction<int arity> : Function<arity>;
def Width : NumberFunction<0>;  // of its own type
def SignBit : NumberFunction<0>;
def SignedMax : NumberFunction<0>;
def Null : NumberFunction<0>;
def Undef : NumberFunction<0>;
def EachByte : NumberFunction<1>;  // (EachByte 0x55)
def WidthOf : NumberFunction<1>;
def LanesOf : NumberFunction<1>;
def MantissaOf : NumberFunction<1>;  // the bits of a float's fraction
def SizeOf : NumberFunction<1>;      // in bytes
def AlignOf : NumberFunction<1>;
def SampledOf : NumberFunction<1>;  // 1 for an image that is read with a sampler, 2 for a storage image

// Values.
def Let : Function<-1>;         // (Let (G_ADD:$sum ...), ..., result): in order; the value of the last
def Emulating : Function<1>;    // (Emulating "dot-products"), as a step: the reflection lists it
def Typed : Function<2>;        // (Typed i64, 5)
def Splat : Function<2>;        // (Splat $scalar, shape); a vector stays as it is
def ZExtOrTrunc : Function<2>;  // (ZExtOrTrunc type, $x)
def SExtOrTrunc : Function<2>;
def Pointing : Function<2>;     // (Pointing type, $pointer): as SPIR-V instructions want their pointers
def ToLit : Function<1>;        // a constant integer as a literal word
def SameType : Function<2>;     // a boolean, for Holds
def Fitted : Function<2>;       // (Fitted type, $vector): as many of its first lanes as the type has, and as narrow

// Rust code that a result calls like an operator. Each enum is generated into `tables::hooks`.
class Hook<string enum> { string Enum = enum; }

//===-- Rules --===//

// Rules that one pass applies. Each becomes a constant of `tables::RuleSet`.
class RuleSet {
  bit Named = 0;       // found by name and not by opcode
  bit KeepsFlags = 0;  // the result's last instruction gets the flags of the pattern's root
  bit HasTree = 0;     // it is tried on most instructions, so the build makes a decision tree of it
}

// Where two rules match, the higher priority wins, and then the more specific. Any other overlap is an error.
class Rule<RuleSet set, dag from, dag to, list<Condition> when> {
  RuleSet Set = set;
  string Key = "";
  dag From = from;
  dag To = to;
  list<Condition> When = when;
  int Priority = 0;
  // For a selector of your own. If it is negative, the number of instructions in the result.
  int Cost = -1;
}

def Intrinsics : RuleSet { let Named = 1; let KeepsFlags = 1; }
def Builtins : RuleSet { let Named = 1; let KeepsFlags = 1; }
def Combines : RuleSet { let HasTree = 1; }
def Lowerings : RuleSet { let HasTree = 1; }
def Selections : RuleSet { let KeepsFlags = 1; let HasTree = 1; }

class Intrinsic<string name, dag from, dag to, list<Condition> when = []> : Rule<Intrinsics, from, to, when> {
  let Key = name;
}
class Builtin<string name, dag from, dag to, list<Condition> when = []> : Rule<Builtins, from, to, when> {
  let Key = name;
}
class Combine<dag from, dag to, list<Condition> when = []> : Rule<Combines, from, to, when>;
class Lower<dag from, dag to, list<Condition> when = []> : Rule<Lowerings, from, to, when>;
// One that selects an extended instruction applies only where the device has its InstructionSet.
class Select<dag from, dag to, list<Condition> when = []> : Rule<Selections, from, to, when>;

// In a file given to --rules: switches a built-in rule off.
class Disable<string name> { string RuleName = name; }

#endif
