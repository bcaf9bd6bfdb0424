// about: a primality test with 64-bit modular arithmetic and exits from nested loops
// run: main global=8
// in: u64 2 561 2305843009213693951 3215031751 1000000007 1099511627777 999999999989 1
// out: u32 1 0 1 0 1 0 1 0

[[vk::binding(0)]] StructuredBuffer<uint64_t> numbers;
[[vk::binding(1)]] RWStructuredBuffer<uint> prime;

static const uint bases[5] = {2, 3, 5, 7, 11};
uint64_t mulmod(uint64_t a, uint64_t b, uint64_t m) {
  uint64_t r = 0;
  for (; b; b >>= 1) { if (b & 1) r = (r + a) % m; a = (a + a) % m; }
  return r;
}
bool test(uint64_t n) {
  if (n < 2) return false;
  uint s = firstbitlow(n - 1);
  for (uint k = 0; k < 5; k++) {
    if (n % bases[k] == 0) return n == bases[k];
    uint64_t x = 1, b = bases[k];
    for (uint64_t d = (n - 1) >> s; d; d >>= 1) { if (d & 1) x = mulmod(x, b, n); b = mulmod(b, b, n); }
    if (x == 1) continue;
    uint r = 0;
    while (x != n - 1) { if (++r >= s) return false; x = mulmod(x, x, n); }
  }
  return true;
}

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  prime[i] = test(numbers[i]);
}
