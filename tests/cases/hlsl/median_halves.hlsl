// about: a median filter on half4 values, whose components are written one by one to groupshared memory
// run: main global=8
// in: f16 35 57 61 31 33 25 57 17 53 15 50 56 40 9 30 54 9 27 38 15 19 46 18 32 17 59 28 12 50 62 20 28
// out: f16 14.0 25.0 28.5 17.5 15.5 25.0 12.5 20.0 15.5 25.0 12.5 17.5 16.0 19.0 12.5 16.5 16.0 15.0 13.5 9.5 14.0 14.0 23.0 9.5 14.0 14.0 28.5 9.5 14.0 14.0 28.5 16.5

[[vk::binding(0)]] StructuredBuffer<half4> pixels;
[[vk::binding(1)]] RWStructuredBuffer<half4> medians;

groupshared half4 tile[8];
void order(inout half4 a, inout half4 b) { half4 low = select(a < b, a, b); b = max(a, b); a = low; }

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  for (uint c = 0; c < 4; c++) tile[i][(c + i) % 4] = pixels[i][(c + i) % 4];
  GroupMemoryBarrierWithGroupSync();
  half4 w[5];
  for (uint d = 0; d < 5; d++) w[d] = tile[(i + d + 6) % 8];
  [loop] for (uint a = 0; a < 3; a++)
    [loop] for (uint b = a + 1; b < 5; b++) order(w[a], w[b]);
  medians[i].wzyx = w[2] * 0.5h;
}
