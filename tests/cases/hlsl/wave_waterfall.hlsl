// about: a wave operation in the arm that leaves a loop runs once for each iteration
// driver: yes
// run: main global=8
// in: u32 3 1 3 7 1 3 9 7
// out: u32 3 1 8 2 0 8 3 1 8 2 2 8 2 0 8 3 1 8 1 3 8 2 2 8

[[vk::binding(0)]] StructuredBuffer<uint> keys;
[[vk::binding(1)]] RWStructuredBuffer<uint> results;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint key = keys[i];
  for (uint round = 0;; round++) {
    if (key == WaveActiveMin(key)) {
      results[3 * i] = WaveActiveSum(1u);
      results[3 * i + 1] = round;
      break;
    }
  }
  results[3 * i + 2] = WaveActiveSum(1u);
}
