// about: a groupshared table of 16-bit values, filled from an array of vectors in a constant buffer
// run: main global=16
// in: u32 6 0 0 0 5 2794 0 0 6 2123 0 0 1 2173 0 0 5 2275 0 0 1 1976 0 0 3 434 0 0
// out: u16 0 2173 4149 4149 4149 4583 4967 6943 6943 6943 7377 7377 9218 9218 9218 9652

[[vk::binding(0)]] cbuffer Goods { uint count; uint2 goods[6]; };
[[vk::binding(1)]] RWStructuredBuffer<uint16_t> best;

groupshared uint16_t table[7][16];

[numthreads(16, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  table[0][i] = 0;
  [loop] for (uint k = 0; k < count; k++) {
    GroupMemoryBarrierWithGroupSync();
    uint16_t keep = table[k][i];
    if (goods[k].x <= i) keep = max(keep, (uint16_t)(table[k][i - goods[k].x] + goods[k].y));
    table[k + 1][i] = keep;
  }
  best[i] = table[count][i];
}
