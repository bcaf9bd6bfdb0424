// about: stream compaction from a ballot and a bit count
// driver: yes
// run: main global=8
// in: u32 5 2 9 4 4 7 0 8
// inout: u32 0 0 0 0 0 0 0 0 0 -> 2 4 4 0 8 0 0 0 5

[[vk::binding(0)]] StructuredBuffer<uint> values;
[[vk::binding(1)]] RWStructuredBuffer<uint> kept;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint v = values[i];
  bool keep = v % 2 == 0;
  uint mask = WaveActiveBallot(keep).x;
  [branch] if (keep) {
    kept[countbits(mask & ((1u << WaveGetLaneIndex()) - 1))] = v;
    uint total = WaveActiveCountBits(true);
    if (WaveIsFirstLane())
      kept[8] = total;
  }
}
