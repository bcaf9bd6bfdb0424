// about: a float3 takes 12 bytes in a buffer although the IR counts 16, also before arrays indexed at run time
// repacked: yes
// run: main global=2
// inout: f32 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 -> 1 2 3 3 5 6 7 9 9 10 11 12 11 14 25 16
// inout: f32 1 2 3 4 5 6 -> 3 2 1 6 5 4
// has: ArrayStride 32
// has: ArrayStride 12

struct Body { float3 position; float low[2]; float high[3]; };
[[vk::binding(0)]] RWStructuredBuffer<Body> bodies;
[[vk::binding(1)]] RWStructuredBuffer<float3> points;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  bodies[i].low[i] = bodies[i].position.z;
  bodies[i].high[2 - i] += bodies[i].position[i];
  points[i] = points[i].zyx;
}
