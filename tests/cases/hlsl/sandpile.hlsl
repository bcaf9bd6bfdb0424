// about: two groups that loop around barriers until a groupshared flag stays clear
// driver: yes
// run: main global=16
// in: u32 11 2 6 1 4 0 10 1 4 1 9 3 1 4 1 7
// out: i32 3 17 3 17 3 17 3 17 3 17 3 17 3 17 3 17 3 18 3 18 3 18 3 18 3 18 3 18 2 18 3 18

[[vk::binding(0)]] StructuredBuffer<uint> start;
[[vk::binding(1)]] RWBuffer<int2> piles;

groupshared bool falls[10], busy;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint l = i % 8;
  int grains = start[i], rounds = 0;
  if (l == 0) falls[0] = falls[9] = false;
  bool again;
  do {
    if (l == 0) busy = false;
    GroupMemoryBarrierWithGroupSync();
    falls[l + 1] = grains >= 4;
    if (grains >= 4) { busy = true; grains -= 2; }
    GroupMemoryBarrierWithGroupSync();
    grains += (int)falls[l] + (int)falls[l + 2];
    again = busy;
    rounds++;
    GroupMemoryBarrierWithGroupSync();
  } while (again);
  piles[i] = int2(grains, rounds);
}
