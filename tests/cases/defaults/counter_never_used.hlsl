// about: buffers that are copied into a local array, and whose counters nothing updates, need no counter descriptors
// pending: opencl
// run: main global=4
// in: i32 1 2 3 4
// out: i32 2 3 4 5
// lacks: Binding [2-9]

[[vk::binding(0)]] RWStructuredBuffer<int> source;
[[vk::binding(1)]] RWStructuredBuffer<int> result;

void step_up(RWStructuredBuffer<int> both[2], uint i) { both[1][i] = both[0][i] + 1; }

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<int> both[2];
  both[0] = source;
  both[1] = result;
  step_up(both, id.x);
}
