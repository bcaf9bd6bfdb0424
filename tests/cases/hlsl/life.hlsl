// about: the game of life on a torus, in two shared grids of bools that swap roles
// run: main global=4,4
// inout: u32 0 1 0 0 0 1 0 0 0 1 1 0 0 0 0 0 -> 1 0 0 0 1 0 1 0 0 0 0 1 1 1 1 0

[[vk::binding(0)]] RWStructuredBuffer<uint> cells;
groupshared bool grid[2][4][4];

[numthreads(4, 4, 1)]
void main(uint3 p : SV_GroupThreadID, uint i : SV_GroupIndex) {
  grid[0][p.y][p.x] = cells[i];
  [loop] for (uint step = 0; step < 3; step++) {
    GroupMemoryBarrierWithGroupSync();
    uint around = 0;
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++)
        if (dx != 0 || dy != 0)
          around += grid[step & 1][(p.y + dy) & 3][(p.x + dx) & 3];
    grid[~step & 1][p.y][p.x] = around == 3 || (around == 2 && grid[step & 1][p.y][p.x]);
  }
  cells[i] = grid[1][p.y][p.x];
}
