// Floating-point arithmetic and comparisons.
include "select/classes.td"

def : Select2<G_FADD, IeeeFloat, OpFAdd>;
def : Select2<G_FSUB, IeeeFloat, OpFSub>;
def : Select2<G_FMUL, IeeeFloat, OpFMul>;
def : Select2<G_FDIV, IeeeFloat, OpFDiv>;
def : Select2<G_FREM, IeeeFloat, OpFRem, [OpenCL]>;
def : Select2<G_FREM, IeeeFloat, OpFRem, [Vulkan, afn]>;  // inexact there
def : Select1<G_FNEG, IeeeFloat, OpFNegate>;

class Relations<string generic, string spirv> { string Generic = generic; string Spirv = spirv; }
foreach r = [Relations<"EQ", "Equal">, Relations<"NE", "NotEqual">, Relations<"LT", "LessThan">,
             Relations<"LE", "LessThanEqual">, Relations<"GT", "GreaterThan">, Relations<"GE", "GreaterThanEqual">] in {
  def : Select2<!cast<GenericOp>("G_FCMP_O" # r.Generic), IeeeFloat, !cast<SpirvOp>("OpFOrd" # r.Spirv)>;
  def : Select2<!cast<GenericOp>("G_FCMP_U" # r.Generic), IeeeFloat, !cast<SpirvOp>("OpFUnord" # r.Spirv)>;
}

def : Select2<G_FCMP_ORD, IeeeFloat, OpOrdered, [OpenCL]>;
def : Select2<G_FCMP_UNO, IeeeFloat, OpUnordered, [OpenCL]>;
def : Select<(G_FCMP_UNO IeeeFloat:$a, $b), (OpLogicalOr (OpIsNan $a), (OpIsNan $b)), [Vulkan]>;
def : Select<(G_FCMP_ORD IeeeFloat:$a, $b), (OpLogicalNot (G_FCMP_UNO $a, $b)), [Vulkan]>;

// How LLVM spells isnan.
let Priority = 1 in
def select_isnan : Select<(G_FCMP_UNO IeeeFloat:$x, (Real "0")), (OpIsNan $x)>;
