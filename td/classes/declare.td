// What a rule file can declare besides rules and generic opcodes. docs/rules.md works through an example.
#ifndef CLASSES_DECLARE_TD
#define CLASSES_DECLARE_TD

include "spvisel.td"
include "meanings/classes.td"

// An instruction of an extended set. Its signature is stated as a generic opcode's is, and it needs no Select rule.
class ExtInst<InstructionSet set, int number, ResultRule result, dag operands, list<Trait> traits, string summary = "">
  : GenericOp<result, operands, traits, summary> {
  string Set = set.Name;
  int Number = number;
  // A module that uses it declares all of these.
  list<string> Extensions = [];
  list<string> Capabilities = [];
}

// Khronos's grammar has no types, so an instruction from there takes and gives any numbers, and has effects, unless this
// says more.
class SignatureOf<ExtInst op, ResultRule result, dag operands, list<Trait> traits> {
  ExtInst Op = op;
  ResultRule Result = result;
  dag Operands = operands;
  list<Trait> Traits = traits;
}

// Functions in MIR text, which (G_ROUTINE "name", ...) calls.
class MirRoutines<code text> { code Text = text; }

// A member of VkPhysicalDeviceLimits.
class LimitOf<string name, int value> {
  string Name = name;
  int Value = value;
}

// A name for --device-profile. `base` is a built-in profile.
class DeviceProfile<string name, string base> {
  string Name = name;
  string Base = base;
  // Features and extensions, by the API's own names.
  list<string> Offers = [];
  list<string> Lacks = [];
  list<LimitOf> Limits = [];
  // Those that hold of it, or with Not those that do not. One of a rule file holds of no other device.
  list<Condition> Predicates = [];
}

#endif
