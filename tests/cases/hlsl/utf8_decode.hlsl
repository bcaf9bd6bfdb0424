// about: a decoder that reads a texel buffer and returns through out parameters from an inner loop
// driver: yes
// run: main global=4
// in: u32 97 195 169 226 130 172 240 159 152 128 97 98 99 255 100 101 102 103 104 105 226 130 120 97 98 99 100 101 102 103 97 98 99 100 101 102 103 104 240 159
// out: i32 137206 -1 294 3 0 0 804 8

[[vk::binding(0)]] Buffer<uint> bytes;
[[vk::binding(1)]] RWStructuredBuffer<int2> results;

bool next(uint base, inout uint at, out uint point_) {
  uint lead = bytes[base + at++];
  point_ = lead;
  uint more;
  switch (lead >> 4) {
  case 12: case 13: more = 1; break;
  case 14: more = 2; break;
  case 15: if (lead > 0xf4) return false; more = 3; break;
  default: return lead < 128;
  }
  point_ &= 0x3f >> more;
  do {
    if (at == 10 || (bytes[base + at] & 0xc0) != 0x80) return false;
    point_ = point_ << 6 | (bytes[base + at++] & 63);
  } while (--more);
  return true;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  int2 r = int2(0, -1);
  for (uint at = 0; at < 10;) {
    uint start = at, c;
    if (!next(i * 10, at, c)) { r.y = start; break; }
    r.x += c;
  }
  results[i] = r;
}
