// The classes of the SPIR-V grammar. tools/grammar.py writes the records from Khronos's JSON.
#ifndef GRAMMAR_CLASSES_TD
#define GRAMMAR_CLASSES_TD

// Category is Id, Literal, Composite, ValueEnum or BitEnum. A Composite is one each of its Parts.
class OperandKind<string symbol, string category, list<OperandKind> parts = []> {
  string Symbol = symbol;
  string Category = category;
  list<OperandKind> Parts = parts;
}

// Operands are written (shape Kind_IdRef, Kind_MemoryAccess:$optional, Kind_IdRef:$repeated).
def shape;

// What makes an instruction or an enumerant available: any one of the Capabilities, and either a version of SPIR-V
// from Version to LastVersion or any one of the Extensions. 13 is SPIR-V 1.3, and 0 is no version.
class Availability<int version, list<string> capabilities, list<string> extensions, list<string> aliases> {
  int Version = version;
  int LastVersion = 0;
  list<string> Capabilities = capabilities;
  list<string> Extensions = extensions;
  list<string> Aliases = aliases;
}

// A core or an extended instruction. Set is "" for core, else the name to import. Shape leaves out the result and its
// type, and for an extended instruction also the set and the number.
class SpirvOp<string set, string symbol, int number, string category, bit hasType, bit hasResult, dag operands> {
  string Set = set;
  string Symbol = symbol;
  int Number = number;
  string Class = category;
  bit HasType = hasType;
  bit HasResult = hasResult;
  dag Shape = operands;
}

// results is 0 for none, 1 for an id, and 2 for an id with a type.
class CoreOp<int number, string category, int results, dag operands, int version = 10,
             list<string> capabilities = [], list<string> extensions = [], list<string> aliases = []>
    : SpirvOp<"", NAME, number, category, !eq(results, 2), !ne(results, 0), operands>,
      Availability<version, capabilities, extensions, aliases>;

class ExtendedOp<string set, string symbol, int number, dag operands, list<string> capabilities = []>
    : SpirvOp<set, symbol, number, "Extended", 1, 1, operands>, Availability<10, capabilities, [], []>;

// A value of an enumeration. The Capabilities of a capability are those that it implies.
class Enumerant<string kind, string symbol, int value, int version = 10, list<string> capabilities = [],
                list<string> extensions = [], dag parameters = (shape), list<string> aliases = []>
    : Availability<version, capabilities, extensions, aliases> {
  string Kind = kind;
  string Symbol = symbol;
  int Value = value;
  dag Shape = parameters;
}

#endif
