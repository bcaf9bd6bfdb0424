// about: 16-bit, 64-bit and double wave reductions in the arms of a switch
// driver: yes
// run: main global=8
// in: i16 84 6 217 -166 -409 -215 -442 318
// out: i64 -325 -1846835937280 217 318 -325 -1846835937280 318 318

[[vk::binding(0)]] StructuredBuffer<int16_t> values;
[[vk::binding(1)]] RWStructuredBuffer<int64_t> results;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  int16_t v = values[i];
  switch (min(i % 4, 2u)) {
  case 0: results[i] = WaveActiveSum(v); return;
  case 1: results[i] = WaveActiveMin((int64_t)v * 8589934592l); break;
  default:
    if (v & 1) { results[i] = (int64_t)WaveActiveMax((double)v); break; }
    results[i] = WaveActiveMax(int16_t2(0, v)).y;
  }
}
