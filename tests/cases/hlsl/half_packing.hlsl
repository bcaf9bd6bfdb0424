// about: halves unpacked from words, mixed, tested with any and all, and stored as 16-bit lanes
// run: main global=4
// in: u32 3170941696 3212851968 3053501952 3137354752
// out: u16 48896 48128 3 6 16128 48128 1 5 47616 48128 3 6 16384 12288 1 4

[[vk::binding(0)]] StructuredBuffer<uint> packed;
[[vk::binding(1)]] RWStructuredBuffer<uint16_t4> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint w = packed[i];
  half2 h = half2(f16tof32(uint2(w & 0xffff, w >> 16)));
  half2 mixed = half2(max(h.x, h.y) * 2, clamp(h.x + h.y, half(-1), half(1)));
  results[i] = uint16_t4(asuint16(mixed), any(h < 0) + 2 * all(h < 0), countbits(uint16_t(w)));
}
