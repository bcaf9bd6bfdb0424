// No Vulkan device takes SPV_KHR_uniform_group_instructions. What holds of part of a subgroup holds of all of it.
include "spvisel.td"

foreach name = ["IMul", "FMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "LogicalAnd", "LogicalOr", "LogicalXor"] in {
  defvar op = !cast<SpirvOp>("OpGroup" # name # "KHR");
  def vulkan_ # op : Lower<(op Scope_Subgroup, Rest:$operands),
                           (!cast<SpirvOp>("OpGroupNonUniform" # name) Scope_Subgroup, $operands), [Vulkan]>;
}
