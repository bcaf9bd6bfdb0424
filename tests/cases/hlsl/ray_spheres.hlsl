// about: methods, out parameters and early returns in a nearest-hit search
// run: main global=8
// in: f32 0 0 5 1 2 0 6 1.5 -2 0.5 4 1
// out: f32 3.62303216 2 3.60646543 2 0 -1 4.08059176 0 4.08059176 0 4.88299746 1 4.89596103 1 5.53128855 1 abs=1e-3

struct Sphere {
  float4 shape;
  bool hit(float3 direction, out float t) {
    t = 0;
    float b = dot(direction, shape.xyz);
    float q = b * b - (dot(shape.xyz, shape.xyz) - shape.w * shape.w);
    if (q < 0)
      return false;
    t = b - sqrt(q);
    return t > 0;
  }
};
[[vk::binding(0)]] StructuredBuffer<Sphere> spheres;
[[vk::binding(1)]] RWStructuredBuffer<float2> hits;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float3 direction = normalize(float3((i - 3.5f) * 0.17f, 0.02f, 1));
  float2 best = float2(0, -1);
  uint count, stride;
  spheres.GetDimensions(count, stride);
  for (uint k = 0; k < count; k++) {
    Sphere s = spheres[k];
    float t;
    if (s.hit(direction, t) && (best.y < 0 || t < best.x))
      best = float2(t, k);
  }
  hits[i] = best;
}
