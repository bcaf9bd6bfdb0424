// What a rule may ask before it applies.
#ifndef CLASSES_CONDITIONS_TD
#define CLASSES_CONDITIONS_TD

include "grammar/all.td"

class Condition;
class Not<Condition condition> : Condition { Condition Negated = condition; }

// A named fact about a device. devices/predicates.td has them.
class Predicate : Condition;
class Api : Predicate;

def Optimizing : Condition;  // not -O0
class Version<int major, int minor> : Condition { int Major = major; int Minor = minor; }  // may be used
class Allowed<string extension> : Condition { string Extension = extension; }
class Supports<SpirvOp op> : Condition { SpirvOp Op = op; }  // at no further cost to the device
class CanEmit<SpirvOp op> : Condition { SpirvOp Op = op; }   // at all, as a last resort
class Offers<Enumerant capability> : Condition { Enumerant Capability = capability; }
class Holds<dag test> : Condition { dag Test = test; }  // folds to true

// As a condition, a flag must be on every instruction of the pattern but G_CONSTRUCT. Negated, it must not be on the root.
class Flag : Condition;
foreach name = ["nsw", "nuw", "exact", "disjoint", "nneg", "inbounds", "nnan", "ninf", "nsz", "arcp", "contract",
                "afn", "reassoc", "volatile", "nontemporal", "rte", "rtz", "rtp", "rtn", "saturate", "nonuniform",
                "fpmath"] in
  def name : Flag;

#endif
