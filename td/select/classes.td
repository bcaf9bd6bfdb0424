// What the selection patterns share.
#ifndef SELECT_CLASSES_TD
#define SELECT_CLASSES_TD

include "spvisel.td"

def Erase : Hook<"SelectHook">;
def EraseLifetimes : Hook<"SelectHook">;  // erases this, and every start and end of a lifetime in the function
def HoistVariable : Hook<"SelectHook">;   // (HoistVariable align): an OpVariable at the head of the function
def BuiltInAddress : Hook<"SelectHook">;  // (BuiltInAddress builtin): of a variable of the result's type
def WithoutUndef : Hook<"SelectHook">;    // (WithoutUndef $x): zeros in place of what is undefined in a constant
def LesserLit : Hook<"SelectHook">;

// Only conversions take bfloat.
def IeeeFloat : Types<["F16", "F32", "F64"]>;

class Select1<GenericOp from, TypeConstraint types, SpirvOp to, list<Condition> when = []>
  : Select<(from types:$x), (to $x), when>;
class Select2<GenericOp from, TypeConstraint types, SpirvOp to, list<Condition> when = []>
  : Select<(from types:$a, $b), (to $a, $b), when>;
class Select3<GenericOp from, TypeConstraint types, SpirvOp to, list<Condition> when = []>
  : Select<(from types:$a, $b, $c), (to $a, $b, $c), when>;
class Rename<GenericOp from, SpirvOp to, list<Condition> when = []>
  : Select<(from Rest:$operands), (to $operands), when>;

#endif
