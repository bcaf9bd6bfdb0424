// Everything that a rule can name. Each file of rules starts by including this one.
#ifndef SPVISEL_TD
#define SPVISEL_TD

include "grammar/all.td"
include "classes/types.td"
include "classes/rules.td"
include "classes/opcodes.td"
include "opcodes/core.td"

#endif
