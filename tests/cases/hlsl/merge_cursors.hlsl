// about: a merge whose cursors are structs that hold a buffer handle
// run: main global=4
// in: u32 9 22 30 35 35 38 42
// in: u32 0 1 6 8 8 33 41 46 47
// out: u32 0 1 6 8 8 9 22 30 33 35 35 38 41 42 46 47

[[vk::binding(0)]] StructuredBuffer<uint> left;
[[vk::binding(1)]] StructuredBuffer<uint> right;
[[vk::binding(2)]] RWStructuredBuffer<uint> merged;

struct Cursor {
  StructuredBuffer<uint> source;
  uint at, end;
  uint peek() { return at < end ? source[at] : ~0u; }
};

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Cursor a, b;
  a.source = left; a.at = 0; a.end = 7;
  b.source = right; b.at = 0; b.end = 9;
  for (uint k = 0; k < 4 * i + 4; k++) {
    if (b.peek() < a.peek()) { Cursor t = a; a = b; b = t; }
    if (k >= 4 * i) merged[k] = a.peek();
    a.at++;
  }
}
