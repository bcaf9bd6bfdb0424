// Sets of types, which constrain operands in opcodes and in patterns.
#ifndef CLASSES_TYPES_TD
#define CLASSES_TYPES_TD

class TypeConstraint;

// A type has one element, one shape and, as an argument of a builtin, one sign. A set that names none of a group
// takes all of that group. The names are those of `TypeSet` in src/tables/schema/types.rs.
class Types<list<string> names> : TypeConstraint { list<string> Names = names; }
class Both<TypeConstraint a, TypeConstraint b> : TypeConstraint { list<TypeConstraint> All = [a, b]; }
class Either<list<TypeConstraint> any> : TypeConstraint { list<TypeConstraint> Any = any; }

// One scalar type. In a pattern it is a set; in a result it is the type.
class ScalarType<string name> : Types<[name, "Scalar"]>;
def i1 : ScalarType<"I1">;
def i8 : ScalarType<"I8">;
def i16 : ScalarType<"I16">;
def i32 : ScalarType<"I32">;
def i64 : ScalarType<"I64">;
def f16 : ScalarType<"F16">;
def f32 : ScalarType<"F32">;
def f64 : ScalarType<"F64">;
def bf16 : ScalarType<"BF16">;
def void : ScalarType<"Void">;

// From here on, scalars and vectors alike.
def Any : Types<[]>;
def Bool : Types<["I1"]>;
foreach name = ["I8", "I16", "I32", "I64", "F16", "F32", "F64", "BF16"] in
  def Any # name : Types<[name]>;
def NativeInt : Types<["I8", "I16", "I32", "I64"]>;
def OddInt : Types<["OddInt"]>;    // any other width below 64
def WideInt : Types<["WideInt"]>;  // above 64
def NonBoolInt : Either<[NativeInt, OddInt, WideInt]>;
def Int : Either<[Bool, NonBoolInt]>;
def Float : Types<["F16", "F32", "F64", "BF16"]>;
def Number : Either<[Int, Float, Types<["SignedInt"]>]>;

foreach name = ["FunctionPtr", "GlobalPtr", "ConstantPtr", "LocalPtr", "GenericPtr", "OtherPtr"] in
  def name : Types<[name]>;
def Pointer : Either<[FunctionPtr, GlobalPtr, ConstantPtr, LocalPtr, GenericPtr, OtherPtr]>;

def Aggregate : Types<["Array", "Struct"]>;
def Image : Types<["Image"]>;
def Sampler : Types<["Sampler"]>;
def SampledImage : Types<["SampledImage"]>;
def Handle : Types<["Image", "Sampler", "SampledImage", "OtherHandle"]>;
def Token : Types<["Token"]>;

def Scalar : Types<["Scalar"]>;
foreach lanes = [2, 3, 4, 8, 16] in
  def Vector # lanes : Types<["V" # lanes]>;
def OddVector : Types<["OddVector"]>;  // any other length, 1 included
def Vector : Types<["V2", "V3", "V4", "V8", "V16", "OddVector"]>;

def Signed : Types<["Signed"]>;
def Unsigned : Types<["Unsigned"]>;
def SInt : Both<Int, Signed>;
def UInt : Both<Int, Unsigned>;

#endif
