// about: a flood fill on a 64-bit board, with 64-bit counts and reversal
// run: main global=4
// in: u64 11524625546883071947 12825124047838737401 14393478019118260193 12789925790051260143
// out: u64 11524625546883071947 15275887572900771833 201863462975 14 12825124047838737401 11515420570946625421 210453397567 14 14393478019118260193 9798697929948003811 210453397567 17 3494495055301629679 17828406356207435276 163208757309 15

[[vk::binding(0)]] StructuredBuffer<uint64_t> boards;
[[vk::binding(1)]] RWStructuredBuffer<uint64_t4> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  const uint64_t edge = 0x0101010101010101ul;
  uint64_t reached = 1;
  uint steps = 0;
  while (true) {
    uint64_t grown = (reached | reached << 8 | reached >> 8 | (reached << 1 & ~edge) | (reached & ~edge) >> 1) & boards[i];
    if (grown == reached) break;
    reached = grown;
    steps++;
  }
  results[i] = uint64_t4(reached, reversebits(reached), (uint64_t)countbits(reached) << 32 | firstbithigh(reached), steps);
}
