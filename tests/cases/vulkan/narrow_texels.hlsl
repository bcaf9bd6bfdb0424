// about: texels of 16 and of 64 bits, which Vulkan reads as 32 and as 64
// has: OpTypeImage %float Buffer
// has: OpTypeImage %int Buffer
// has: OpCapability Int64ImageEXT

[[vk::binding(0)]] RWBuffer<half2> halves;
[[vk::binding(1)]] Buffer<int16_t> shorts;
[[vk::binding(2)]] RWBuffer<uint64_t> longs;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
  halves[i] = halves[i].yx * shorts[i];
  longs[i] += 1;
}
