// about: division and remainder of negative numbers, at three widths
// run: main global=6
// in: i32 -17 5 17 -5 -17 -5 100 7 -2147483647 3 0 -9
// out: i32 -3 -2 -46 -2 -3 2 46 2 3 -2 -46 -2 14 2 15 2 -715827882 -1 -4 1 0 0 0 0

[[vk::binding(0)]] StructuredBuffer<int2> pairs;
[[vk::binding(1)]] RWStructuredBuffer<int4> results;

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int2 p = pairs[id.x];
  int64_t wide = int64_t(p.x) * 1000003 % (int64_t(p.y) * 11);
  int16_t narrow = int16_t(p.x) % int16_t(p.y);
  results[id.x] = int4(p.x / p.y, p.x % p.y, wide, narrow);
}
