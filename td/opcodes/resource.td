// Handles of Vulkan's resources. The prepare stage turns all but the last four into variables and plain accesses.
#ifndef OPCODES_RESOURCE_TD
#define OPCODES_RESOURCE_TD

include "spvisel.td"

class BindingOp<dag operands, string summary> : GenericOp<Given<Handle>, operands, [Pure, Variadic], summary>;

def G_RESOURCE : BindingOp<(ins i32:$set, i32:$binding, i32:$count, i32:$index),
                           "One of the `count` descriptors at a binding. A pointer to its name may follow.">;
def G_IMPLICIT_RESOURCE : BindingOp<(ins i32:$set, i32:$rank, i32:$count, i32:$index),
                                    "Like G_RESOURCE; the free bindings of the set are given out by `rank`.">;
def G_COUNTER : BindingOp<(ins i32:$set, i32:$binding, Handle:$buffer), "The counter that goes with `buffer`.">;
def G_IMPLICIT_COUNTER : BindingOp<(ins i32:$set, i32:$rank, Handle:$buffer), "Like G_COUNTER, at a free binding.">;

def G_NONUNIFORM : GenericOp<LikeFirst, (ins Int:$index), [Pure],
                             "The same index of a descriptor, which may differ between invocations.">;
def G_COUNTER_STEP : GenericOp<Given<i32>, (ins Handle:$counter, i8:$step), [],
                               "Adds 1 or -1 atomically, and gives the lesser of the old and the new count.">;
def G_ELEMENT_LOAD : GenericOp<Given<Ordinary>, (ins Handle:$resource, Both<Int, Scalar>:$index), [ReadsOnly],
                               "Reads an element or a texel of a buffer.">;
def G_ELEMENT_STORE : GenericOp<NoResult, (ins Handle:$resource, Both<Int, Scalar>:$index, Ordinary:$value), [],
                                "Writes an element or a texel of a buffer.">;

def G_RESOURCE_POINTER : GenericOp<
  Given<Both<Pointer, Scalar>>, (ins Handle:$resource, Both<Int, Scalar>:$index), [Pure],
  "The address of an element, a member or a texel of a buffer. No arithmetic on it leads out of that part.">;
def G_RESOURCE_BASE : GenericOp<Given<Both<Pointer, Scalar>>, (ins Handle:$buffer), [Pure],
                                "The address of all that a buffer holds.">;
def G_TEXEL_POINTER : GenericOp<Given<Both<Pointer, Scalar>>, (ins Image:$image, Both<AnyI32, Vector>:$coordinates),
                                [Pure], "The address of a texel of an image that has several dimensions, or layers.">;
def G_RESOURCE_LENGTH : GenericOp<Given<i32>, (ins Ordinary:$resource), [ReadsOnly],
                                  "How many elements or texels a buffer has, by its handle or its variable.">;

#endif
