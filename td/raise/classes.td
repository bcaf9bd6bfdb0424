// The rules that raise the instructions of a SPIR-V input to generic ones. docs/spirv-input.md explains them.
//
// The reader knows no device, so here `OpenCL` means that the input is a kernel module, and `Vulkan` a shader module.
// An instruction that no rule fits stays as it is. Its decorations have become flags by then.
#ifndef RAISE_CLASSES_TD
#define RAISE_CLASSES_TD

include "spvisel.td"

def Raisings : RuleSet { let KeepsFlags = 1; }

class Raise<dag from, dag to, list<Condition> when = []> : Rule<Raisings, from, to, when>;

// The reverse of a selection pattern that only changes the opcode. The verifier checks the other operands.
class Reverse<SpirvOp from, TypeConstraint first, GenericOp to, list<Condition> when = []>
    : Raise<(from first:$x, Rest:$more), (to $x, $more), when>;

#endif
