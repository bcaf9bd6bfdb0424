// about: backtracking with an explicit stack: the number of ways to place n queens
// run: main global=7
// out: u32 1 0 0 2 10 4 40

[[vk::binding(0)]] RWStructuredBuffer<uint> counts;

bool attacked(int columns[8], int row, int column) {
  for (int r = 0; r < row; r++)
    if (columns[r] == column || abs(columns[r] - column) == row - r)
      return true;
  return false;
}

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int n = id.x + 1, row = 0;
  int columns[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
  uint found = 0;
  while (row >= 0) {
    do
      columns[row]++;
    while (columns[row] < n && attacked(columns, row, columns[row]));
    if (columns[row] >= n) {
      columns[row--] = -1;
      continue;
    }
    if (row == n - 1)
      found++;
    else
      row++;
  }
  counts[id.x] = found;
}
