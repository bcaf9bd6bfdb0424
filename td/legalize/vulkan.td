// Where Vulkan's instructions promise less than the generic opcodes do.
include "classes/legalize.td"

class ForVulkan<dag from, dag to, list<Condition> when = []> : Lower<from, to, !listconcat([Vulkan], when)>;

//===-- Integers --===//

// OpSRem is undefined for negative operands.
def vulkan_srem : ForVulkan<(G_SREM NativeInt:$a, $b), (G_SUB $a, (G_MUL (G_SDIV $a, $b), $b))>;

// Both searches give -1 for zero.
foreach op = [G_CTLZ, G_CTLZ_ZERO_UNDEF] in
  def vulkan_ # op : ForVulkan<(op AnyI32:$x), (G_SUB 31, (GL_FindUMsb $x))>;
def vulkan_G_CTTZ : ForVulkan<(G_CTTZ AnyI32:$x), (G_UMIN (GL_FindILsb $x), 32)>;
def vulkan_G_CTTZ_ZERO_UNDEF : ForVulkan<(G_CTTZ_ZERO_UNDEF AnyI32:$x), (GL_FindILsb $x)>;

//===-- Widths that an instruction does not take --===//

// A device may go by way of a float, and so round twice.
def vulkan_half_of_double : ForVulkan<(G_FPTRUNC (Is AnyF16), AnyF64:$x), (G_FPTRUNC RoundedToOdd),
                                      [Not<afn>, Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>]>;

def vulkan_degrees_of_double : ForVulkan<(GL_Degrees AnyF64:$x), (G_FMUL $x, (Real "57.29577951308232"))>;
def vulkan_radians_of_double : ForVulkan<(GL_Radians AnyF64:$x), (G_FMUL $x, (Real "0.017453292519943295"))>;

foreach op = [OpDPdx, OpDPdy, OpFwidth, OpDPdxFine, OpDPdyFine, OpFwidthFine, OpDPdxCoarse, OpDPdyCoarse,
              OpFwidthCoarse] in {
  def vulkan_half_ # op
    : ForVulkan<(op AnyF16:$x), (G_FPTRUNC (op (As (Like f32, $x)), (G_FPEXT (As (Like f32, $x)), $x)))>;
  def vulkan_double_ # op
    : ForVulkan<(op AnyF64:$x), (G_FPEXT (op (As (Like f32, $x)), (G_FPTRUNC (As (Like f32, $x)), $x)))>;
}

//===-- Vectors of other than 2, 3 or 4 lanes --===//

defvar NoVulkanVector = Either<[OddVector, Vector8, Vector16]>;
foreach name = ["IAdd", "FAdd", "IMul", "FMul", "SMin", "UMin", "FMin", "SMax", "UMax", "FMax", "BitwiseAnd",
                "BitwiseOr", "BitwiseXor", "LogicalAnd", "LogicalOr", "LogicalXor", "Shuffle", "ShuffleXor",
                "ShuffleUp", "ShuffleDown", "Broadcast", "BroadcastFirst", "QuadBroadcast", "QuadSwap"] in
  def vulkan_long_subgroup_ # name
    : ForVulkan<(!cast<SpirvOp>("OpGroupNonUniform" # name) (Is NoVulkanVector), Rest:$operands), (Scalarize)>;

def vulkan_long_length : ForVulkan<(GL_Length NoVulkanVector:$x), (GL_Sqrt (OpDot $x, $x))>;
def vulkan_long_distance : ForVulkan<(GL_Distance NoVulkanVector:$a, $b), (GL_Length (G_FSUB $a, $b))>;
def vulkan_long_normalize : ForVulkan<(GL_Normalize NoVulkanVector:$x),
  (G_FMUL $x, (Splat (GL_InverseSqrt (As (ElementOf $x)), (OpDot (As (ElementOf $x)), $x, $x)), $x))>;
