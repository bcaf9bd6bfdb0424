// The Builder gets a method for each opcode of core.td, named after it, unless the opcode is listed here.
include "spvisel.td"
include "opcodes/resource.td"

class WithoutMethod<list<GenericOp> ops> { list<GenericOp> Ops = ops; }

// Only passes make these.
def : WithoutMethod<[G_PARAM, G_FORWARD, G_COPY, G_ROUTINE, G_INTRINSIC, G_TYPE_BUFFER, G_TYPE_PADDING]>;

// These have methods in src/api/builder, which work out alignments, result types or blocks.
def : WithoutMethod<[
  G_PHI, G_BUILTIN, G_CONSTRUCT, G_EXTRACT, G_INSERT, G_SHUFFLE, G_ALLOCA, G_LOAD, G_STORE, G_GEP, G_BR, G_BRCOND,
  G_SWITCH, G_RET, G_UNREACHABLE, G_CALL, G_CALL_INDIRECT, G_LOOP_HINT, G_BRANCH_HINT, G_DEBUG_VALUE, G_DEBUG_DECLARE
]>;

// The Builder declares resources as variables, and needs no handles.
def : WithoutMethod<[
  G_RESOURCE, G_IMPLICIT_RESOURCE, G_COUNTER, G_IMPLICIT_COUNTER, G_NONUNIFORM, G_COUNTER_STEP, G_ELEMENT_LOAD,
  G_ELEMENT_STORE, G_RESOURCE_POINTER, G_RESOURCE_BASE, G_TEXEL_POINTER, G_RESOURCE_LENGTH
]>;
