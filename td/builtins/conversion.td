// Conversions. convert_uchar4_sat_rte finds the rules of `convert_unsigned`, with its suffixes as flags of the call.
include "classes/builtins.td"

defvar SameLanes = Holds<(SameType (Like $x, ResultType), $x)>;
defvar Narrows = Holds<(G_ICMP_ULT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>;
defvar NoRounding = [Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>];
class Converting<string to, dag from, dag result, list<Condition> when = []>
  : Builtin<"convert_" # to, from, result, !listconcat([SameLanes], when)>;

// The flags of the call go to the last instruction, so a copy keeps them from one that has no use for them.
class Unflagged<dag value> : Expression<(G_COPY value)>;

//===-- To floats --===//

def convert_float_signed : Converting<"float", (args (Is Float), SInt:$x), (G_SITOFP $x)>;
def convert_float_unsigned : Converting<"float", (args (Is Float), UInt:$x), (G_UITOFP $x)>;
def convert_float_narrower : Converting<"float", (args (Is Float), Float:$x), (G_FPTRUNC $x), [Narrows]>;
def convert_float_wider : Converting<"float", (args (Is Float), Float:$x), Unflagged<(G_FPEXT $x)>.Value>;

//===-- To integers --===//

multiclass FromFloat<string to, GenericOp plain, SpirvOp decorated> {
  defvar call = (args (Is NativeInt), Float:$x);
  def NAME : Converting<to, call, (plain $x), !listconcat([Not<saturate>], NoRounding)>;
  def NAME # _decorated : Converting<to, call, (decorated $x)>;
}
defm convert_signed_float : FromFloat<"signed", G_FPTOSI, OpConvertFToS>;
defm convert_unsigned_float : FromFloat<"unsigned", G_FPTOUI, OpConvertFToU>;

defvar FromSigned = (args (Is NativeInt), SInt:$x);
defvar FromUnsigned = (args (Is NativeInt), UInt:$x);
def convert_signed_signed_sat : Converting<"signed", FromSigned, Unflagged<(OpSConvert (Flags saturate), $x)>.Value,
                                        [saturate, Narrows]>;
def convert_unsigned_unsigned_sat
  : Converting<"unsigned", FromUnsigned, Unflagged<(OpUConvert (Flags saturate), $x)>.Value, [saturate, Narrows]>;
def convert_signed_unsigned_sat : Converting<"signed", FromUnsigned, Unflagged<(OpSatConvertUToS $x)>.Value, [saturate]>;
def convert_unsigned_signed_sat : Converting<"unsigned", FromSigned, Unflagged<(OpSatConvertSToU $x)>.Value, [saturate]>;

foreach to = ["signed", "unsigned"] in {
  def convert_ # to # _signed : Converting<to, FromSigned, (SExtOrTrunc ResultType, $x)>;
  def convert_ # to # _unsigned : Converting<to, FromUnsigned, (ZExtOrTrunc ResultType, $x)>;
}

//===-- cl_intel_bfloat16_conversions --===//

foreach lanes = ["", "2", "3", "4", "8", "16"] in {
  def intel_convert_bfloat16 # lanes # _as_ushort # lanes
    : Builtin<"intel_convert_bfloat16" # lanes # "_as_ushort" # lanes, (args AnyF32:$x), (OpConvertFToBF16INTEL $x)>;
  def intel_convert_as_bfloat16 # lanes # _float # lanes
    : Builtin<"intel_convert_as_bfloat16" # lanes # "_float" # lanes, (args AnyI16:$x), (OpConvertBF16ToFINTEL $x)>;
}
