// about: three buffer handles that rotate in a loop whose length differs between invocations
// run: main global=8
// inout: u32 16 3 19 75 59 83 18 78 -> 196 40 232 12756 712 1000 220 13263
// inout: u32 0 0 0 0 0 0 0 0 -> 32 99 563 2187 118 2419 534 2274
// inout: u32 0 0 0 0 0 0 0 0 -> 81 16 1362 5282 296 416 1292 5492

[[vk::binding(0)]] RWStructuredBuffer<uint> a;
[[vk::binding(1)]] RWStructuredBuffer<uint> b;
[[vk::binding(2)]] RWStructuredBuffer<uint> c;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> now = a, next = b, old = c;
  for (uint r = 0; r < 3 + i % 4; r++) {
    next[i] = now[i] * 2 + old[i] + r;
    RWStructuredBuffer<uint> spare = now;
    now = next;
    next = old;
    old = spare;
  }
}
