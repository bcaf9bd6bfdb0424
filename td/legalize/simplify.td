// Identities. Widened integers are full of constant halves, and these keep them from costing anything.
include "classes/legalize.td"

foreach op = [G_ADD, G_SUB, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR] in
  def simplify_#op#_by_zero : Simplify<(op $x, 0), (G_COPY $x)>;
foreach op = [G_AND, G_MUL, G_UMULH] in
  def simplify_#op#_by_zero : Simplify<(op $x, 0), (Typed $x, 0)>;
let Priority = -1 in {
  def simplify_G_AND_with_ones : Simplify<(G_AND $x, -1), (G_COPY $x)>;
  foreach op = [G_SHL, G_LSHR] in
    def simplify_#op#_of_zero : Simplify<(op 0, $n), (Typed $n, 0)>;
}
def simplify_below_zero : Simplify<(G_ICMP_ULT $x, 0), (Typed ResultType, 0)>;
let Priority = -1 in
  def simplify_below_itself : Simplify<(G_ICMP_ULT $x, $x), (Typed ResultType, 0)>;
def simplify_select_of_equals : Simplify<(G_SELECT $condition, $x, $x), (G_COPY $x)>;
