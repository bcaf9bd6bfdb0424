// about: a 64-bit generator in a static variable, with rotations
// run: main global=3
// in: u64 1 1099511627781 9223372036854788153
// out: u32 3114030964 3308539156 2446277621 63 1305885931 2138004938 2594233563 63 3284758581 257055614 1443197107 62

[[vk::binding(0)]] StructuredBuffer<uint64_t> seeds;
[[vk::binding(1)]] RWStructuredBuffer<uint4> results;
static uint64_t state;

uint next() {
  state = state * 6364136223846793005ul + 1442695040888963407ul;
  uint x = ((state >> 18) ^ state) >> 27, r = state >> 59;
  return (x >> r) | (x << (-r & 31));
}

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  state = seeds[i];
  uint4 r;
  for (uint k = 0; k < 3; k++)
    r[k] = next();
  r.w = firstbithigh(state);
  results[i] = r;
}
