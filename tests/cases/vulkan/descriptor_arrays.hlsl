// about: arrays of buffers and of texel buffers, with their counters, lengths and non-uniform indices
// has: OpCapability StorageBufferArrayNonUniformIndexing
// has: OpCapability RuntimeDescriptorArray
// has: OpDecorate %\S+ NonUniform
// has: OpDecorate %queues_counter Binding 1
// has: OpDecorate %pictures Binding 2
// has: OpArrayLength
// has: OpImageQuerySize

RWStructuredBuffer<uint> queues[3] : register(u0);
RWBuffer<float> pictures[];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint length, stride, width;
  queues[1].GetDimensions(length, stride);
  pictures[0].GetDimensions(width);
  queues[NonUniformResourceIndex(i % 3)][queues[2].IncrementCounter()] = length;
  pictures[NonUniformResourceIndex(i)][1] = width;
}
