// about: an unused resource with an explicit binding must not move the implicit ones: -O0 and -O3 give the host the same bindings
// pending: opencl
// run: main global=4
// in: i32 1 2 3 4
// out: i32 10 20 30 40

[[vk::binding(0)]] StructuredBuffer<int> source;
[[vk::binding(1)]] StructuredBuffer<int> spare;
RWStructuredBuffer<int> result;

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { result[id.x] = 10 * source[id.x]; }
