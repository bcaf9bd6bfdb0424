// Rules that spvisel does not have. docs/workbench.md tries the first.
include "spvisel.td"

def masked_remainder : Combine<(G_UREM $x, Constant:$divisor), (G_AND $x, (G_SUB $divisor, 1)),
                               [Holds<(G_ICMP_EQ (G_CTPOP $divisor), 1)>]>;
def folded_offsets : Combine<(G_ADD (G_ADD $x, Constant:$a), Constant:$b), (G_ADD $x, (G_ADD $a, $b))>;
def inverted_test : Combine<(G_XOR (G_FCMP_OLT $a, $b), -1), (G_FCMP_UGE $a, $b)>;
def undone_sum : Combine<(G_ASHR (G_SHL $x, $n), $n), (Let $x), [nsw]>;
