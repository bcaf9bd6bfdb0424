// Conversions. SPIR-V has one opcode for both directions, where MIR has two.
include "raise/classes.td"

defvar KeepsLanes = Holds<(SameType (Like $x, ResultType), $x)>;
defvar IsNarrowing = Holds<(G_ICMP_ULT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>;
defvar IsWidening = Holds<(G_ICMP_UGT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>;
defvar Unrounded = [Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>];

// No generic opcode gives an integer with saturation or a rounding mode, so those conversions stay.
def : Raise<(OpUConvert (Is NonBoolInt), NonBoolInt:$x), (ZExtOrTrunc ResultType, $x), [Not<saturate>, KeepsLanes]>;
def : Raise<(OpSConvert (Is NonBoolInt), NonBoolInt:$x), (SExtOrTrunc ResultType, $x), [Not<saturate>, KeepsLanes]>;
def : Reverse<OpConvertFToS, Float, G_FPTOSI, !listconcat(Unrounded, [Not<saturate>])>;
def : Reverse<OpConvertFToU, Float, G_FPTOUI, !listconcat(Unrounded, [Not<saturate>])>;
def : Reverse<OpConvertSToF, NonBoolInt, G_SITOFP>;
def : Reverse<OpConvertUToF, NonBoolInt, G_UITOFP>;

let Priority = 2 in
def : Raise<(OpFConvert (Is Float), Float:$x), (G_FPTRUNC $x), [KeepsLanes, IsNarrowing]>;
let Priority = 1 in
def : Raise<(OpFConvert (Is Float), Float:$x), (G_FPEXT $x), !listconcat(Unrounded, [KeepsLanes, IsWidening])>;
// Widening is exact. The copy takes the flags, and with them the rounding mode.
def : Raise<(OpFConvert (Is Float), Float:$x), (G_COPY (G_FPEXT $x)), [KeepsLanes, IsWidening]>;

def : Reverse<OpConvertPtrToU, Pointer, G_PTRTOINT>;
def : Reverse<OpConvertUToPtr, NonBoolInt, G_INTTOPTR>;
foreach op = [OpPtrCastToGeneric, OpGenericCastToPtr, OpPtrCastToCrossWorkgroupALTERA,
              OpCrossWorkgroupCastToPtrALTERA] in
  def : Reverse<op, Pointer, G_ADDRSPACE_CAST>;

defvar PlainBits = Either<[NonBoolInt, Float]>;
defvar OnePointer = Both<Pointer, Scalar>;
def : Raise<(OpBitcast (Is PlainBits), PlainBits:$x), (G_BITCAST $x)>;
// MIR's pointers have no pointee to change, so this folds away unless a function's address changes its space.
def : Raise<(OpBitcast (Is Pointer), Pointer:$p), (G_ADDRSPACE_CAST (As ResultType), $p)>;
def : Raise<(OpBitcast (Is NonBoolInt), OnePointer:$p), (G_BITCAST (G_PTRTOINT (As SizeType), $p))>;
def : Raise<(OpBitcast (Is OnePointer), NonBoolInt:$x), (G_INTTOPTR (G_BITCAST (As SizeType), $x))>;
