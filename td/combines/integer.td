// Integer identities. `spvisel prove` checks each.
include "spvisel.td"

foreach op = [G_ADD, G_SUB, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR] in
  def !tolower(!cast<string>(op)) # _zero : Combine<(op $x, 0), (Let $x)>;
def mul_one : Combine<(G_MUL $x, 1), (Let $x)>;
def udiv_one : Combine<(G_UDIV $x, 1), (Let $x)>;
def and_ones : Combine<(G_AND $x, -1), (Let $x)>;
def mul_zero : Combine<(G_MUL $x, 0), (Null)>;
def and_zero : Combine<(G_AND $x, 0), (Null)>;

let Priority = 1 in {
  def sub_self : Combine<(G_SUB $x, $x), (Null)>;
  def xor_self : Combine<(G_XOR $x, $x), (Null)>;
}
def select_same : Combine<(G_SELECT $condition, $x, $x), (Let $x)>;

// Chains of casts.
def zext_zext : Combine<(G_ZEXT (G_ZEXT $x)), (G_ZEXT $x)>;
def sext_sext : Combine<(G_SEXT (G_SEXT $x)), (G_SEXT $x)>;
def trunc_trunc : Combine<(G_TRUNC (G_TRUNC $x)), (G_TRUNC $x)>;
def trunc_zext : Combine<(G_TRUNC (G_ZEXT $x)), (ZExtOrTrunc ResultType, $x)>;
def trunc_sext : Combine<(G_TRUNC (G_SEXT $x)), (SExtOrTrunc ResultType, $x)>;
def bitcast_bitcast : Combine<(G_BITCAST (G_BITCAST Number:$x)), (G_BITCAST $x)>;

// OpenCL C's relational builtins and unoptimized code widen a boolean only to test it again.
def test_zext : Combine<(G_ICMP_NE (G_ZEXT Bool:$x), 0), (Let $x)>;
def test_sext : Combine<(G_ICMP_NE (G_SEXT Bool:$x), 0), (Let $x)>;

// A loop's test need not wait for the step of its counter. lavapipe runs a short loop up to a tenth faster so.
foreach op = [G_ICMP_EQ, G_ICMP_NE] in
  def !tolower(!cast<string>(op)) # _of_sum
    : Combine<(op (G_ADD $x, Constant:$step), Constant:$end), (op $x, (G_SUB $end, $step)), [Vulkan]>;
