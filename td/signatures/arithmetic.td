// Arithmetic, bits, comparisons and conversions.
include "signatures/classes.td"

defvar Alike = (ins (Rest ResultType));
defvar Integers = (ins (Rest (All Integer, ResultShape)));

def : Signature<[OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFMod, OpFmaKHR], (outs Ieee), Alike>;
def : Signature<[OpSNegate, OpIAdd, OpISub, OpIMul, OpSDiv, OpSRem, OpSMod, OpNot, OpBitwiseOr, OpBitwiseXor,
                 OpBitwiseAnd], (outs Integer), Integers>;
def : Signature<[OpUDiv, OpUMod], (outs NonBoolInt), Alike>;
def : Signature<[OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv], (outs CooperativeMatrix, (Elements Ieee)), Alike>;
def : Signature<[OpSNegate, OpIAdd, OpISub, OpIMul, OpSDiv], (outs CooperativeMatrix, (Elements Integer)), Alike>;
def : Signature<[OpUDiv], (outs CooperativeMatrix, (Elements NonBoolInt)), Alike>;

class GivesTwo<list<SpirvOp> ops, TypeConstraint types>
  : Signature<ops, (outs (Fields $a, $a)), (ins types:$a, $a)>;
def : GivesTwo<[OpIAddCarry, OpISubBorrow, OpUMulExtended], NonBoolInt>;
def : GivesTwo<[OpSMulExtended], Integer>;

//===-- Products --===//

def : Signature<[OpDot], (outs Both<Float, Scalar>), (ins (All Vector, (Elements ResultType)):$a, $a)>;
def : Signature<[OpVectorTimesScalar], (outs FloatVector), (ins ResultType, Component)>;
def : Signature<[OpMatrixTimesScalar], (outs (OneOf Matrix, CooperativeMatrix)),
                (ins ResultType, (ElementOf Component))>;
def : Signature<[OpVectorTimesMatrix], (outs FloatVector, (LanesOf $m)),
                (ins (All (ElementOf $m), (Elements Component)), Matrix:$m)>;
def : Signature<[OpMatrixTimesVector], (outs FloatVector),
                (ins (All Matrix, (Elements ResultType)):$m, (All Vector, (Elements Component), (LanesOf $m)))>;
def : Signature<[OpMatrixTimesMatrix], (outs Matrix),
                (ins (All Matrix, (Elements Component)):$a,
                     (All Matrix, ResultLanes, (Elements (LanesOf $a), (Elements (ElementOf Component)))))>;
def : Signature<[OpOuterProduct], (outs Matrix),
                (ins Component:$a, (All Vector, ResultLanes, (Elements (ElementOf $a))))>;
def : Signature<[OpTranspose], (outs Matrix, (Elements (LanesOf $m))),
                (ins (All Matrix, (Elements ResultLanes, (Elements (ElementOf Component)))):$m)>;

defvar FitsResult = (Says "cannot give a result narrower than its lanes",
  (If (Wide 16), (Also ResultType, (Wide 16, 32, 64))), (If (Wide 32), (Also ResultType, (Wide 32, 64))),
  (If (Wide 64), (Also ResultType, (Wide 64))));
defvar PackedFormat = (Says "needs a PackedVectorFormat for scalars", Known);
multiclass IntegerDot<SpirvOp op, SpirvOp accumulating, TypeConstraint result, TypeConstraint first,
                      TypeConstraint second> {
  defvar vectors = (ins (All first, Vector, FitsResult):$a, (All second, (LanesOf $a), (WidthOf $a)));
  defvar packed = (ins Word:$a, $a);
  def : Signature<[op], (outs result), vectors>;
  def : Signature<[accumulating], (outs result), !con(vectors, (ins ResultType))>;
  def : Signature<[op], (outs result, (Also $format, PackedFormat)), !con(packed, (ins Literal:$format))>;
  def : Signature<[accumulating], (outs result, (Also $format, PackedFormat)),
                  !con(packed, (ins ResultType, Literal:$format))>;
}
defm : IntegerDot<OpSDot, OpSDotAccSat, ScalarInt, Integer, Integer>;
defm : IntegerDot<OpUDot, OpUDotAccSat, ScalarUnsigned, NonBoolInt, NonBoolInt>;
defm : IntegerDot<OpSUDot, OpSUDotAccSat, ScalarInt, Integer, NonBoolInt>;

// The operands of a cooperative matrix's type.
defvar MatrixScope = 1;
defvar MatrixRows = 2;
defvar MatrixColumns = 3;
defvar MatrixUse = 4;
class ResultField<int index> { dag Value = (FieldOf ResultType, index, index); }
defvar Factor = (All CooperativeMatrix, ResultField<MatrixScope>.Value);
defvar ResultExtent = (All Factor, ResultField<MatrixRows>.Value, ResultField<MatrixColumns>.Value);
defvar Accumulator = (Field MatrixUse, CooperativeMatrixUse_MatrixAccumulatorKHR);
def : Signature<[OpCooperativeMatrixMulAddKHR], (outs CooperativeMatrix, Accumulator), (ins
  (All Factor, ResultField<MatrixRows>.Value, (Field MatrixUse, CooperativeMatrixUse_MatrixAKHR)):$a,
  (All Factor, ResultField<MatrixColumns>.Value, (Field MatrixUse, CooperativeMatrixUse_MatrixBKHR),
       (FieldOf $a, MatrixRows, MatrixColumns)),
  (All ResultExtent, Accumulator))>;

//===-- Bits --===//

def : Signature<[OpShiftRightLogical, OpShiftRightArithmetic, OpShiftLeftLogical], (outs Integer),
                (ins (All Integer, ResultShape), (All Integer, ResultLanes))>;
defvar BitField = (All Integer, (Vulkan (Wide 32)));
def : Signature<[OpBitFieldInsert], (outs BitField), (ins ResultType, ResultType, ScalarInt, ScalarInt)>;
def : Signature<[OpBitFieldSExtract, OpBitFieldUExtract], (outs BitField), (ins ResultType, ScalarInt, ScalarInt)>;
def : Signature<[OpBitReverse], (outs BitField), Alike>;
def : Signature<[OpBitCount], (outs Integer), (ins (All BitField, ResultLanes))>;

//===-- Comparisons and logic --===//

def : Signature<[OpAny, OpAll], (outs i1), (ins Both<Bool, Vector>)>;
def : Signature<[OpLogicalEqual, OpLogicalNotEqual, OpLogicalOr, OpLogicalAnd, OpLogicalNot], (outs Bool), Alike>;
def : Signature<[
  OpIsNan, OpIsInf, OpIsFinite, OpIsNormal, OpSignBitSet, OpLessOrGreater, OpOrdered, OpUnordered, OpFOrdEqual,
  OpFUnordEqual, OpFOrdNotEqual, OpFUnordNotEqual, OpFOrdLessThan, OpFUnordLessThan, OpFOrdGreaterThan,
  OpFUnordGreaterThan, OpFOrdLessThanEqual, OpFUnordLessThanEqual, OpFOrdGreaterThanEqual, OpFUnordGreaterThanEqual
], (outs Bool), (ins (All Ieee, ResultLanes):$a, $a)>;
def : Signature<[
  OpIEqual, OpINotEqual, OpUGreaterThan, OpSGreaterThan, OpUGreaterThanEqual, OpSGreaterThanEqual, OpULessThan,
  OpSLessThan, OpULessThanEqual, OpSLessThanEqual
], (outs Bool), (ins (All Integer, ResultLanes):$a, (All Integer, ResultLanes, (WidthOf $a)))>;

// Choosing a whole composite takes SPIR-V 1.4.
def : Signature<[OpSelect], (outs Either<[Plain, Pointer]>), (ins (All Bool, ResultLanes), ResultType, ResultType)>;
def : Signature<[OpSelect], (outs (OneOf Vector, Aggregate, Matrix), (Since 4)), (ins i1, ResultType, ResultType)>;

def : Signature<[OpAssumeTrueKHR], (outs), (ins i1)>;
def : Signature<[OpExpectKHR], (outs Either<[Integer, Bool]>), Alike>;

//===-- Conversions --===//

multiclass Converts<list<SpirvOp> ops, TypeConstraint from, TypeConstraint to, dag differs = (All)> {
  def : Signature<ops, (outs to), (ins (All from, ResultLanes, differs))>;
  def : Signature<ops, (outs CooperativeMatrix, (Elements to)),
                  (ins (All ResultExtent, ResultField<MatrixUse>.Value, (Elements from, differs)))>;
}
defvar OtherWidth = (Says "must change the width", (NoneOf (WidthOf Component)));
defm : Converts<[OpConvertFToU], Float, NonBoolInt>;
defm : Converts<[OpConvertFToS], Float, Integer>;
defm : Converts<[OpConvertSToF, OpConvertUToF], Integer, Float>;
defm : Converts<[OpUConvert], Integer, NonBoolInt, OtherWidth>;
defm : Converts<[OpSConvert], Integer, Integer, OtherWidth>;
defm : Converts<[OpFConvert], Float, Float, (Says "must change the type", (NoneOf (Elements Component)))>;
def : Signature<[OpSatConvertSToU, OpSatConvertUToS], (outs Integer), (ins (All Integer, ResultLanes))>;
def : Signature<[OpQuantizeToF16], (outs AnyF32), Alike>;

defvar Addressable = (All Pointer, (Vulkan Physical));
def : Signature<[OpConvertPtrToU], (outs NonBoolInt, (Vulkan (Wide 64))), (ins (All Addressable, ResultLanes))>;
def : Signature<[OpConvertUToPtr], (outs Addressable), (ins (All Integer, ResultLanes, (Vulkan (Wide 64))))>;

defvar Specific = (Into StorageClass_Workgroup, StorageClass_CrossWorkgroup, StorageClass_Function);
defvar SamePointee = (PointerTo (PointeeOf ResultType));
defvar SpecificOrCode = (OneOf Specific, (Into StorageClass_CodeSectionINTEL));
def : Signature<[OpPtrCastToGeneric], (outs GenericPtr, Scalar), (ins (All SpecificOrCode, SamePointee))>;
def : Signature<[OpGenericCastToPtr], (outs SpecificOrCode, Scalar), (ins (All GenericPtr, SamePointee))>;
foreach space = [StorageClass_Workgroup, StorageClass_CrossWorkgroup, StorageClass_Function] in
  def : Signature<[OpGenericCastToPtrExplicit], (outs (Into space), Scalar),
                  (ins (All GenericPtr, SamePointee), (Among space))>;

defvar AsAddress = (OneOf ScalarInt, (All Words, (OpenCL (Since 5))));
def : Signature<[OpBitcast], (outs Numeric), (ins (All Numeric, (BitsOf ResultType)))>;
def : Signature<[OpBitcast], (outs Addressable), (ins (OneOf Addressable, AsAddress))>;
def : Signature<[OpBitcast], (outs AsAddress), (ins Addressable)>;
def : Signature<[OpBitcast], (outs CooperativeMatrix),
                (ins (All ResultExtent, ResultField<MatrixUse>.Value, (Elements (WidthOf Component))))>;
