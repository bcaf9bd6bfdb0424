// about: a radix-2 transform in shared memory, with an overloaded operator
// run: main global=4
// in: f32 3.25 2.25 2.25 2.375 2.25 -2.375 3.625 2.375
// out: f32 16 0 4.27036886 -1.89536886 -0.375 4.875 -2.27036886 -4.64536886 6.75 2.58706636e-15 -2.27036886 4.64536886 -0.375 -4.875 4.27036886 1.89536886 abs=1e-2

struct Complex {
  float re, im;
  Complex operator*(Complex o) {
    Complex r = {re * o.re - im * o.im, re * o.im + im * o.re};
    return r;
  }
};
[[vk::binding(0)]] StructuredBuffer<float> signal;
[[vk::binding(1)]] RWStructuredBuffer<Complex> spectrum;
groupshared float2 work[8];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (uint k = i; k < 8; k += 4) {
    work[k].x = signal[reversebits(k) >> 29];
    work[k].y = 0;
  }
  [loop] for (uint span = 1; span < 8; span *= 2) {
    GroupMemoryBarrierWithGroupSync();
    uint offset = i % span, low = i / span * 2 * span + offset;
    float angle = -radians(180.0f) * offset / span;
    Complex turn = {cos(angle), sin(angle)};
    Complex high = {work[low + span].x, work[low + span].y};
    Complex t = turn * high;
    work[low + span].x = work[low].x - t.re;
    work[low + span].y = work[low].y - t.im;
    work[low].x += t.re;
    work[low].y += t.im;
  }
  GroupMemoryBarrierWithGroupSync();
  for (uint k = i; k < 8; k += 4) {
    spectrum[k].re = work[k].x;
    spectrum[k].im = work[k].y;
  }
}
