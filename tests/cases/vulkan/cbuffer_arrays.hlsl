// about: a scalar packed after a float3, and arrays of float3 and of structs in a constant buffer
// repacked: yes
// run: main global=2
// in: f32 1 2 3 4 10 11 12 0 20 21 22 0 30 31 32 0 40 41 42 0
// out: f32 4 10 31 32 4 21 41 42

struct Light { float2 direction; float power; };
[[vk::binding(0)]] cbuffer Scene { float3 eye; float exposure; float3 corners[2]; Light lights[2]; };
[[vk::binding(1)]] RWStructuredBuffer<float4> results;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  results[i] = float4(exposure, corners[i][i], lights[i].direction.y, lights[i].power);
}
