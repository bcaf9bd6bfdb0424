// What only the legalizer makes.
include "spvisel.td"

def G_PARTS : GenericOp<Given<Any>, (ins), [Pure, Variadic],
                        "A value of an illegal type, by its parts, while the legalizer runs. It is in no block.">;
