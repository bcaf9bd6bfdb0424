// How generic opcodes are described. The verifier, the Builder and type inference all read these records.
#ifndef CLASSES_OPCODES_TD
#define CLASSES_OPCODES_TD

include "classes/types.td"

class Trait;
def Pure : Trait;         // touches no memory, and may be removed or repeated
def ReadsOnly : Trait;    // may be removed if its result is unused
def Elementwise : Trait;  // works on each lane of its vector operands alone
def Commutative : Trait;  // in its first two operands
def Convergent : Trait;   // its result depends on which invocations reach it together
def IsAtomic : Trait;     // accesses its first operand atomically; a scope and memory semantics follow
def Terminator : Trait;
def Phi : Trait;
def NamesMembers : Trait; // makes a composite of its operands, or reaches into one
def Variadic : Trait;     // further operands may follow those listed

// What an operand may be, besides a value of a set of types.
class OperandRule;
def ins;
def Same : OperandRule;         // a value of the type of the operand before it
def Label : OperandRule;
def Literal : OperandRule;
def TypeOperand : OperandRule;
def Callee : OperandRule;
def Text : OperandRule;
def NodeOperand : OperandRule;

class ResultRule<string rule, int operand = 0> { string Rule = rule; int Operand = operand; }
def NoResult : ResultRule<"Nothing">;
class TypeOfOperand<int operand> : ResultRule<"OfOperand", operand>;
def LikeFirst : TypeOfOperand<0>;
def BoolLikeFirst : ResultRule<"BoolLikeFirst">;
class ElementOfOperand<int operand> : ResultRule<"ElementOfOperand", operand>;
class WithFlag<int operand> : ResultRule<"WithFlag", operand>;  // a struct of that type and a boolean like it
class Given<TypeConstraint types> : ResultRule<"Given"> { TypeConstraint Allowed = types; }

class GenericOp<ResultRule result, dag operands, list<Trait> traits, string summary> {
  ResultRule Result = result;
  dag Operands = operands;
  list<Trait> Traits = traits;
  string Summary = summary;
}

class LaneOp<ResultRule result, dag operands, string summary, list<Trait> traits = []>
  : GenericOp<result, operands, !listconcat([Pure, Elementwise], traits), summary>;
class UnaryOp<TypeConstraint types, string summary> : LaneOp<LikeFirst, (ins types:$x), summary>;
class BinaryOp<TypeConstraint types, string summary, list<Trait> traits = []>
  : LaneOp<LikeFirst, (ins types:$a, Same:$b), summary, traits>;
class TernaryOp<TypeConstraint types, string summary> : LaneOp<LikeFirst, (ins types:$a, Same:$b, Same:$c), summary>;
class CompareOp<TypeConstraint types, string summary> : LaneOp<BoolLikeFirst, (ins types:$a, Same:$b), summary>;
class CastOp<TypeConstraint from, TypeConstraint to, string summary> : LaneOp<Given<to>, (ins from:$x), summary>;

// Traits of SPIR-V instructions. One with none is taken to have effects. A later record overrides an earlier one.
class SpirvTraits<list<Trait> traits> { list<Trait> Traits = traits; }
class TraitsOfClass<string name, list<Trait> traits> : SpirvTraits<traits> { string Class = name; }
class TraitsOfSet<string name, list<Trait> traits> : SpirvTraits<traits> { string Set = name; }

#endif
