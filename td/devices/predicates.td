// What rules and passes ask a device by name. Each environment lists the predicates that hold of it.
// A rule has them among its conditions, and Rust asks `device.satisfies(Predicates::HasLocalSizeId)`.
#ifndef DEVICES_PREDICATES_TD
#define DEVICES_PREDICATES_TD

include "classes/conditions.td"

def Vulkan : Api;
// As the negation of the other, so that a rule for each is known to leave no case open and none twice.
def OpenCL : Api { Condition Negated = Vulkan; }

// Each entry point may have a work-group size of its own that can be specialized.
def HasLocalSizeId : Predicate;
// A storage image of no stated format may be declared without saying that it is not read or not written.
def HasFormatFeatures : Predicate;
// A vector in a block need only be aligned as its lanes are, and `scalarBlockLayout` may lift the other rules.
def HasRelaxedLayout : Predicate;
// Atomics and fences take any scope and order, and not only those of OpenCL 1.2.
def HasMemoryModel : Predicate;
// A load from a device address that all invocations agree on may be done although none of them reaches it. Mesa's
// lavapipe does so in a short branch and after a break, and crashes on `if (p) x = *p`.
def SpeculatesUniformLoads : Predicate;
// The module goes to naga, which takes the part of SPIR-V that WGSL can say, and is strict about signs.
def ReadByNaga : Predicate;

// A set of extended instructions, by the name to import, and the devices that have it.
class InstructionSet<string name, list<Predicate> when = []> {
  string Name = name;
  list<Predicate> When = when;
  // A driver may ignore its instructions. It needs SPIR-V 1.6 or SPV_KHR_non_semantic_info.
  bit NonSemantic = 0;
  // Assemblers know its instructions only by their numbers.
  bit Numbered = 0;
}

def : InstructionSet<"OpenCL.std", [OpenCL]>;
def : InstructionSet<"GLSL.std.450", [Vulkan]>;
let NonSemantic = 1 in {
  def : InstructionSet<"NonSemantic.Shader.DebugInfo.100">;
  def : InstructionSet<"NonSemantic.DebugPrintf">;
  def : InstructionSet<"NonSemantic.AuxData"> { let Numbered = 1; }
}

#endif
