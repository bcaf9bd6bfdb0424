// about: handles of texel buffers in a local array, and handles of buffers swapped in a loop
// driver: yes
// run: main global=2
// inout: i32 1 2 -> 11 2
// inout: i32 3 4 -> 3 14
// inout: u32 1 1 -> 1 3
// inout: u32 1 1 -> 2 2

[[vk::binding(0)]] RWBuffer<int> left;
[[vk::binding(1)]] RWBuffer<int> right;
[[vk::binding(2)]] RWStructuredBuffer<uint> ping;
[[vk::binding(3)]] RWStructuredBuffer<uint> pong;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RWBuffer<int> sides[2] = {left, right};
  sides[i][i] += 10;
  RWStructuredBuffer<uint> from = ping, to = pong;
  for (uint round = 0; round <= i; round++) {
    to[i] += from[i];
    RWStructuredBuffer<uint> other = from;
    from = to;
    to = other;
  }
}
