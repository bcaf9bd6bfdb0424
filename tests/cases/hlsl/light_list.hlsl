// about: an array of structs in a constant buffer, read in a loop, beside a second buffer
// run: main global=4
// in: f32 1 2 3 0.5 1 0 0.5 0 -2 0 1 2 0 1 0.25 0 0 4 -1 1 0.5 0.5 1 0
// in: u32 1040187392 2 0 0
// out: f32 0.158333333 0.458333333 0.225 2 0.187030075 0.333133971 0.240943267 2 0.158333333 0.236111111 0.169444444 2 0.171296296 0.217592593 0.194444444 2 abs=1e-5

struct Light { float4 position; float4 colour; };
[[vk::binding(0)]] cbuffer Lights { Light lights[3]; };
[[vk::binding(1)]] cbuffer Scene { float ambient; uint count; };
[[vk::binding(2)]] RWStructuredBuffer<float4> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float3 sum = ambient;
  for (uint k = 0; k < count + (i & 1); k++) {
    float3 d = lights[k].position.xyz - float3(i, 0, 0);
    sum += lights[k].colour.rgb * lights[k].position.w / (1 + dot(d, d));
  }
  results[i] = float4(sum, count);
}
