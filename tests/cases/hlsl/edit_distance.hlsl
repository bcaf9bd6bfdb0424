// about: dynamic programming in a private array of two dimensions
// run: main global=4
// in: u32 0 1 0 3 0 1 0 1 2 3 1 0 2 1 0 1 2 0 0 0 1 3 3 2 3 3 2 2 1 1 1 0 2 3 2 3 2 0 0 3 1 2 1 3 3 0 0 2
// out: u32 3 5 5 5

struct Word { uint letters[6]; };
[[vk::binding(0)]] StructuredBuffer<Word> words;
[[vk::binding(1)]] RWStructuredBuffer<uint> distances;

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  Word a = words[2 * t], b = words[2 * t + 1];
  uint cost[7][7];
  [loop] for (uint i = 0; i <= 6; i++)
    [loop] for (uint j = 0; j <= 6; j++)
      cost[i][j] = i == 0 || j == 0 ? i + j
                                    : min(min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                          cost[i - 1][j - 1] + (a.letters[i - 1] != b.letters[j - 1]));
  distances[t] = cost[6][6];
}
