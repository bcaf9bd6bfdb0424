// about: CRC-32 through a table that the work-group builds first
// run: main global=4
// in: u32 647892279 2795742288 2301595691 2179419893 161042648 1862494042 300026767 1823296038
// out: u32 1307794099 616964759 3145622500 1288376189

[[vk::binding(0)]] StructuredBuffer<uint2> messages;
[[vk::binding(1)]] RWStructuredBuffer<uint> sums;
groupshared uint table[256];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (uint n = i; n < 256; n += 4) {
    uint c = n;
    for (int k = 0; k < 8; k++)
      c = (c & 1) ? 0xedb88320u ^ (c >> 1) : c >> 1;
    table[n] = c;
  }
  GroupMemoryBarrierWithGroupSync();
  uint crc = ~0u;
  uint2 m = messages[i];
  for (uint b = 0; b < 8; b++)
    crc = table[(crc ^ (m[b / 4] >> (8 * (b % 4)))) & 255] ^ (crc >> 8);
  sums[i] = ~crc;
}
