// Each construct that the reader knows.
#ifndef GUARD
#define GUARD
def node;
#else
def never;
#endif

/* Comments /* nest */. */
class Base<int n, string label = "n" # n> {
  int N = n;
  int Next = !add(N, 1);
  string Label = label;
  bit Odd = !and(n, 1);
  dag Unset = ?;
}
class Named : Base<0> { string Own = NAME; }
class Tree<dag root> { dag Root = root; list<Base> Leaves = []; }

def late : Base<1> { let N = 7; }
def named : Named;
def by_name : Base<label = "x", n = 2>;
let N = 3 in def outer_let : Base<1>;

multiclass Pair<int n> {
  def _first : Base<n>;
  def second_ # NAME : Base<n, NAME>;
  defvar third = NAME # "_third";
  def third : Base<n>;
  foreach i = 0...1 in
    def _ # i : Tree<(node:$root Base<i>:$leaf, $bare, "text", -3)>;
}
multiclass Inner { def _leaf : Base<4> { let N = 5; } }
multiclass Outer : Inner { defm _inner : Inner; }
class Marker { bit Marked = true; }

defm pair : Pair<2>;
let N = 6 in defm nested : Outer, Marker;
let Leaves = [Base<1>, late] in
  def : Tree<!con((node 1), !dag(node, [2, 3], ["two", "three"]))>;

defvar numbers = [1, 2, 0x10, 3];
def operators {
  defvar doubled = !foreach(x, numbers, !mul(x, 2));
  list<int> Lists = doubled # !filter(x, numbers, !gt(x, 2)) # !tail(!range(3)) # !listsplat(9, 2);
  list<int> Flat = !listremove(!listflatten([[1, 2], [3]]), [2]);
  int Binary = 0b11;
  int Sum = !foldl(0, numbers, total, x, !add(total, x));
  list<int> Integers = [!sub(1, 2), !div(7, 2), !shl(1, 4), !sra(-8, 1), !srl(-1, 60), !or(1, 2), !xor(3, 1), !not(2)];
  list<bit> Tests = [!eq(late, late), !ne("a", "b"), !le(1, 1), !empty(""), !isa<Tree>(late), !exists<Base>("named")];
  string Text = !strconcat(!toupper("a"), !tolower("B"), !subst("x", "y", "xox"), !substr("abcd", 1, 2)) # numbers;
  string Joined = !interleave(numbers, "+") # !cast<string>(late) # "\t\"" "joined";
  code Code = [{ if (x) { "y" } }];
  int Chosen = !cond(!lt(Sum, 0): 1, true: !if(!size(numbers), numbers[2], !head(numbers)));
  int Field = !cast<Base>("pair_first").Next;
  dag Renamed = !setdagop((late 1), !getdagop((node)));
  assert !ge(Sum, 0), "the sum is negative";
}

if !eq(late.Next, 8) then { def taken; } else def not_taken;
