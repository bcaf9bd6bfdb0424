// about: sRGB to linear with a vector select, then RGB to HSV with swizzles
// run: main global=4
// in: f32 0.9 0.2 0.1 1 0.03 0.7 0.3 1 0.2 0.3 0.8 1 0.5 0.5 0.5 1
// out: f32 0.00494860086 0.987271185 0.787412289 1 0.35985428 0.994816872 0.447988412 1 0.654946381 0.945175111 0.603827339 1 0 0 0.21404114 1 abs=1e-3

[[vk::binding(0)]] StructuredBuffer<float4> colours;
[[vk::binding(1)]] RWStructuredBuffer<float4> results;

float3 to_hsv(float3 c) {
  float4 k = float4(0, -1.0f / 3, 2.0f / 3, -1);
  float4 p = c.g < c.b ? float4(c.bg, k.wz) : float4(c.gb, k.xy);
  float4 q = lerp(float4(p.xyw, c.r), float4(c.r, p.yzx), step(p.x, c.r));
  float d = q.x - min(q.w, q.y);
  return float3(d == 0 ? 0 : abs(q.z + (q.w - q.y) / (6 * d)), d / q.x, q.x);
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float3 c = colours[i].rgb;
  float3 l = select(c <= 0.04045f, c / 12.92f, pow((c + 0.055f) / 1.055f, float3(2.4f, 2.4f, 2.4f)));
  results[i] = float4(to_hsv(saturate(l)), 1);
}
