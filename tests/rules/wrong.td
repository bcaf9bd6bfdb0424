// A rule that is wrong on purpose: it forgets the sign.
include "spvisel.td"

def forget_the_sign : Combine<(G_ASHR $x, $count), (G_LSHR $x, $count)>;
