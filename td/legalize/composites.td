// Operations on whole vectors and aggregates, in terms of their lanes and members.
include "classes/legalize.td"
include "opcodes/legalize.td"

foreach name = ["ADD", "MUL", "AND", "OR", "XOR", "SMIN", "SMAX", "UMIN", "UMAX", "FMINNUM", "FMAXNUM", "FMINIMUM",
                "FMAXIMUM"] in {
  defvar op = !cast<GenericOp>("G_VECREDUCE_" # name);
  def expand_#op : Expand<(op $vector), (Reduce !cast<GenericOp>("G_" # name), $vector)>;
}
def expand_G_VECREDUCE_FADD : Expand<(G_VECREDUCE_FADD $start, $vector), (Reduce G_FADD, $vector, $start)>;
def expand_G_VECREDUCE_FMUL : Expand<(G_VECREDUCE_FMUL $start, $vector), (Reduce G_FMUL, $vector, $start)>;

// A SPIR-V instruction expands only if its types are illegal.
def expand_OpAll : Expand<(OpAll $vector), (Reduce G_AND, $vector)>;
def expand_OpAny : Expand<(OpAny $vector), (Reduce G_OR, $vector)>;
def expand_OpDot : Expand<(OpDot $a, $b), (Reduce G_FADD, (G_FMUL $a, $b))>;
def expand_OpBitcast : Expand<(OpBitcast $x), (G_BITCAST $x)>;

def expand_select_of_aggregates : Expand<(G_SELECT (Is Aggregate), $condition, $a, $b), (Memberwise)>;

def expand_G_LANE_NUMBERS : Expand<(G_LANE_NUMBERS), (LaneNumbers)>;
def expand_G_PERMUTE : Expand<(G_PERMUTE $vector, $indices), (Permute $vector, $indices)>;
