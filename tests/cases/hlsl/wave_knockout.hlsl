// about: wave sums in the block that leaves a loop and in the one that continues it
// driver: yes
// run: main global=8
// in: u32 3 9 1 6 0 12 7 4
// out: u32 3004 10002 10002 6145 12001 12001 7003 4156

[[vk::binding(0)]] StructuredBuffer<uint> scores;
[[vk::binding(1)]] RWStructuredBuffer<uint> results;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint v = scores[i], total = 0;
  for (uint round_ = 1;; round_++) {
    uint sum = WaveActiveSum(v), best = WaveActiveMax(v);
    if (v == best || v % 5 == 0) { total += 1000 * WaveActiveSum(scores[i]) + round_; break; }
    if (v & 1) { v += WaveActiveCountBits(true); continue; }
    total += sum;
  }
  results[i] = total;
}
