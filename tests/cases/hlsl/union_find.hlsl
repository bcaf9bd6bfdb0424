// about: path compression in a static array, with 16-bit edges
// run: main global=4
// in: u16 5 2 6 10 0 1 8 1 5 9 0 8 3 0 1 6 6 1 3 1 8 6 0 9 1 3 10 10 9 0 9 9 6 0 3 0 8 2 4 6 2 8 1 9 4 8 10 2 1 9 9 10 3 5 1 8 11 1 9 0 9 3 7 10
// out: u16 0 0 2 0 4 2 0 7 0 2 0 11 0 1 2 1 4 5 1 7 1 0 10 11 0 1 0 0 0 5 0 7 0 1 0 11 0 0 2 0 4 0 6 0 0 0 0 0

[[vk::binding(0)]] StructuredBuffer<uint16_t2> edges;
[[vk::binding(1)]] RWStructuredBuffer<uint16_t> roots;

static uint16_t parent[12];
uint16_t find(uint16_t x) {
  uint16_t r = x;
  while (parent[r] != r) r = parent[r];
  while (parent[x] != r) { uint16_t next = parent[x]; parent[x] = r; x = next; }
  return r;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  for (uint16_t k = 0; k < 12; k++) parent[k] = k;
  for (uint e = 0; e < 8; e++) {
    uint16_t a = find(edges[i * 8 + e].x), b = find(edges[i * 8 + e].y);
    if (a == b) continue;
    if (a < b) parent[b] = a; else parent[a] = b;
  }
  for (uint k = 0; k < 12; k++) roots[i * 12 + k] = find((uint16_t)k);
}
