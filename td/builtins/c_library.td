// What compilers and standard libraries expect of C's library and of their own run-time support. The loops are in
// td/routines/strings.mir. They give counts and not pointers, so that a result is seen to come from its argument.
include "classes/builtins.td"

class ByteAt<dag pointer, dag index> : Expression<(G_GEP (As pointer), pointer, i8, index)>;
class StringLength<dag text> : Expression<(G_ROUTINE (As (SizeType)), "string_length", text)>;
class WithEnd<dag text> : Expression<(G_ADD StringLength<text>.Value, 1)>;
class CopyBytes<dag to, dag from, dag count> : Expression<(G_MEMCPY to, from, count, (Lit 1), (Lit 1))>;
defvar c_to = (Let $to);
defvar c_from = (Let $from);
defvar c_text = (Let $text);
defvar c_count = (Let $count);
defvar c_byte = (ZExtOrTrunc i8, $byte);
defvar CPointer = Both<Pointer, Scalar>;
defvar CInteger = Both<NonBoolInt, Scalar>;

//===-- string.h: copies --===//

defvar c_copying = (args CPointer:$to, CPointer:$from, CInteger:$count);
def c_memcpy : CFunction<"memcpy", c_copying, (Let CopyBytes<c_to, c_from, c_count>.Value, $to)>;
def c_mempcpy : CFunction<"mempcpy", c_copying, (Let CopyBytes<c_to, c_from, c_count>.Value, ByteAt<c_to, c_count>.Value)>;
def c_memmove : CFunction<"memmove", c_copying, (Let (G_MEMMOVE $to, $from, $count, (Lit 1), (Lit 1)), $to)>;
def c_memset : CFunction<"memset", (args CPointer:$to, CInteger:$byte, CInteger:$count),
                         (Let (G_MEMSET $to, c_byte, $count, (Lit 1)), $to)>;
def c_bzero : CFunction<"bzero", (args CPointer:$to, CInteger:$count), (G_MEMSET $to, (Typed i8, 0), $count, (Lit 1))>;

defvar c_two_strings = (args CPointer:$to, CPointer:$from);
def c_strcpy : CFunction<"strcpy", c_two_strings, (Let CopyBytes<c_to, c_from, WithEnd<c_from>.Value>.Value, $to)>;
def c_stpcpy : CFunction<"stpcpy", c_two_strings,
  (Let (G_COPY:$count StringLength<c_from>.Value), CopyBytes<c_to, c_from, (G_ADD $count, 1)>.Value, ByteAt<c_to, c_count>.Value)>;
def c_strcat : CFunction<"strcat", c_two_strings,
  (Let CopyBytes<ByteAt<c_to, StringLength<c_to>.Value>.Value, c_from, WithEnd<c_from>.Value>.Value, $to)>;

defvar c_length_within_count = (G_ROUTINE:$length (As $count), "find_byte", $from, (Typed i8, 0), $count);
defvar c_length = (Let $length);
def c_strncpy : CFunction<"strncpy", c_copying,
  (Let c_length_within_count, CopyBytes<c_to, c_from, c_length>.Value,
       (G_MEMSET ByteAt<c_to, c_length>.Value, (Typed i8, 0), (G_SUB $count, $length), (Lit 1)), $to)>;
def c_strncat : CFunction<"strncat", c_copying,
  (Let c_length_within_count, (G_COPY:$end ByteAt<c_to, StringLength<c_to>.Value>.Value), CopyBytes<(Let $end), c_from, c_length>.Value,
       (G_STORE ByteAt<(Let $end), c_length>.Value, (Typed i8, 0), (Lit 1)), $to)>;

//===-- string.h: comparisons and searches --===//

foreach name = ["memcmp", "bcmp"] in
  def c_ # name : CFunction<name, c_copying, (G_ROUTINE "compare_bytes", $to, $from, $count, (Typed i1, 0))>;
def c_strncmp : CFunction<"strncmp", c_copying, (G_ROUTINE "compare_bytes", $to, $from, $count, (Typed i1, 1))>;
foreach name = ["strcmp", "strcoll"] in
  def c_ # name : CFunction<name, c_two_strings,
                            (G_ROUTINE "compare_bytes", $to, $from, (Typed (SizeType), -1), (Typed i1, 1))>;

def c_strlen : CFunction<"strlen", (args CPointer:$text), (G_ROUTINE "string_length", $text)>;
def c_strnlen : CFunction<"strnlen", (args CPointer:$text, CInteger:$count),
                          (G_ROUTINE "find_byte", $text, (Typed i8, 0), $count)>;

// The address of what `routine` finds among `$count` bytes, or null.
class Found<string routine> : Expression<
  (Let (G_ROUTINE:$index (As $count), routine, $text, c_byte, $count),
       (G_SELECT (G_ICMP_ULT $index, $count), ByteAt<c_text, (Let $index)>.Value, (Null)))>;
multiclass Search<string in_memory, string in_string, string routine> {
  def _memory : CFunction<in_memory, (args CPointer:$text, CInteger:$byte, CInteger:$count), Found<routine>.Value>;
  def _string : CFunction<in_string, (args CPointer:$text, CInteger:$byte),
                          (Let (G_COPY:$count WithEnd<c_text>.Value), Found<routine>.Value)>;
}
defm c_first : Search<"memchr", "strchr", "find_byte">;
defm c_last : Search<"memrchr", "strrchr", "find_last_byte">;

defvar c_text_and_set = (args CPointer:$text, CPointer:$set);
def c_strspn : CFunction<"strspn", c_text_and_set, (G_ROUTINE "string_span", $text, $set, (Typed i1, 1))>;
def c_strcspn : CFunction<"strcspn", c_text_and_set, (G_ROUTINE "string_span", $text, $set, (Typed i1, 0))>;
def c_strpbrk : CFunction<"strpbrk", c_text_and_set,
  (Let (G_COPY:$end ByteAt<c_text, (G_ROUTINE (As (SizeType)), "string_span", $text, $set, (Typed i1, 0))>.Value),
       (G_SELECT (G_ICMP_NE (G_LOAD (As i8), $end, (Lit 1)), 0), $end, (Null)))>;
def c_strstr : CFunction<"strstr", (args CPointer:$text, CPointer:$part),
  (Let (G_ROUTINE:$index (As (SizeType)), "find_string", $text, $part),
       (G_SELECT (G_ICMP_NE $index, -1), ByteAt<c_text, (Let $index)>.Value, (Null)))>;

//===-- ctype.h and stdlib.h, in the "C" locale --===//

class InRange<dag c, int first, int last> : Expression<(G_ICMP_ULE (G_SUB c, first), !sub(last, first))>;
defvar c_character = (Let $c);
defvar c_is_digit = InRange<c_character, 0x30, 0x39>.Value;
defvar c_is_upper = InRange<c_character, 0x41, 0x5a>.Value;
defvar c_is_lower = InRange<c_character, 0x61, 0x7a>.Value;
defvar c_is_alphanumeric = (G_OR c_is_digit, (G_OR c_is_upper, c_is_lower));
defvar c_is_graphic = InRange<c_character, 0x21, 0x7e>.Value;
class CharacterTest<string name, dag test> : CFunction<name, (args i32:$c), (G_ZEXT test)>;
def c_isdigit : CharacterTest<"isdigit", c_is_digit>;
def c_isupper : CharacterTest<"isupper", c_is_upper>;
def c_islower : CharacterTest<"islower", c_is_lower>;
def c_isalpha : CharacterTest<"isalpha", (G_OR c_is_upper, c_is_lower)>;
def c_isalnum : CharacterTest<"isalnum", c_is_alphanumeric>;
def c_isxdigit : CharacterTest<"isxdigit", (G_OR c_is_digit, InRange<(G_OR $c, 0x20), 0x61, 0x66>.Value)>;
def c_isspace : CharacterTest<"isspace", (G_OR (G_ICMP_EQ $c, 0x20), InRange<c_character, 9, 13>.Value)>;
def c_isblank : CharacterTest<"isblank", (G_OR (G_ICMP_EQ $c, 0x20), (G_ICMP_EQ $c, 9))>;
def c_iscntrl : CharacterTest<"iscntrl", (G_OR (G_ICMP_ULT $c, 0x20), (G_ICMP_EQ $c, 0x7f))>;
def c_isgraph : CharacterTest<"isgraph", c_is_graphic>;
def c_isprint : CharacterTest<"isprint", InRange<c_character, 0x20, 0x7e>.Value>;
def c_ispunct : CharacterTest<"ispunct", (G_XOR c_is_graphic, c_is_alphanumeric)>;
def c_toupper : CFunction<"toupper", (args i32:$c), (G_SELECT c_is_lower, (G_SUB $c, 0x20), $c)>;
def c_tolower : CFunction<"tolower", (args i32:$c), (G_SELECT c_is_upper, (G_ADD $c, 0x20), $c)>;

foreach name = ["atoi", "atol", "atoll"] in
  def c_ # name : CFunction<name, (args CPointer:$text), (G_ROUTINE "parse_integer", $text)>;

//===-- C++ --===//

foreach name = ["__cxa_pure_virtual", "__cxa_deleted_virtual"] in
  def c_ # name : CFunction<name, (args Rest), (G_TRAP)>;
// A program on a device never exits.
foreach name = ["__cxa_atexit", "atexit"] in
  def c_ # name : CFunction<name, (args Rest), (Typed i32, 0)>;

//===-- compiler-rt and libgcc: `di` is 64 bits, `ti` 128, `sf` a float and `df` a double --===//

class Helper<string name, GenericOp op> { string Name = name; GenericOp Op = op; }
foreach mode = ["di", "ti"] in {
  foreach it = [Helper<"mul", G_MUL>, Helper<"div", G_SDIV>, Helper<"udiv", G_UDIV>, Helper<"mod", G_SREM>,
                Helper<"umod", G_UREM>] in
    def : CFunction<"__" # it.Name # mode # "3", (args CInteger:$a, CInteger:$b), (it.Op $a, $b)>;
  foreach it = [Helper<"ashl", G_SHL>, Helper<"lshr", G_LSHR>, Helper<"ashr", G_ASHR>] in
    def : CFunction<"__" # it.Name # mode # "3", (args CInteger:$x, CInteger:$by), (it.Op $x, (ZExtOrTrunc $x, $by))>;
  foreach it = [Helper<"clz", G_CTLZ>, Helper<"ctz", G_CTTZ>, Helper<"popcount", G_CTPOP>] in
    def : CFunction<"__" # it.Name # mode # "2", (args CInteger:$x), (ZExtOrTrunc (ResultType), (it.Op $x))>;
  def : CFunction<"__mulo" # mode # "4", (args CInteger:$a, CInteger:$b, CPointer:$overflow),
    (Let (G_SMULO:$both $a, $b), (G_STORE $overflow, (G_ZEXT (As i32), (G_EXTRACT (As i1), $both, (Lit 1))), (Lit 4)),
         (G_EXTRACT $both, (Lit 0)))>;
  foreach float = ["sf", "df"] in {
    def : CFunction<"__float" # mode # float, (args CInteger:$x), (G_SITOFP $x)>;
    def : CFunction<"__floatun" # mode # float, (args CInteger:$x), (G_UITOFP $x)>;
    def : CFunction<"__fix" # float # mode, (args Float:$x), (G_FPTOSI_SAT $x)>;
    def : CFunction<"__fixuns" # float # mode, (args Float:$x), (G_FPTOUI_SAT $x)>;
  }
}
