// about: matrix values: element access by run-time indices, and arithmetic on all elements
// run: main global=3
// in: i32 -8 -3 -7 -3 5 -4 -6 1 -8 -6 -9 9
// out: i32 -15 -25 -15 -15 5 35 -3 -11 -7 -1 -7 -15

[[vk::binding(0)]] StructuredBuffer<int4> seeds;
[[vk::binding(1)]] RWStructuredBuffer<int4> results;

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int4 s = seeds[i];
  int3x3 m;
  for (uint r = 0; r < 3; r++)
    for (uint c = 0; c < 3; c++)
      m[r][c] = s[r % 2 * 2 + c % 2] + r * c;
  m = m + m + 1;
  results[i] = int4(m[i][i], m[0][0] + m[1][1] + m[2][2], m[2][i], m[i][0]);
}
