// The whole SPIR-V grammar.
#ifndef GRAMMAR_ALL_TD
#define GRAMMAR_ALL_TD
include "grammar/core.td"
include "grammar/opencl.td"
include "grammar/glsl.td"
include "grammar/debug_info.td"
include "grammar/debug_printf.td"
include "grammar/auxdata.td"
include "grammar/enumerants.td"
#endif
