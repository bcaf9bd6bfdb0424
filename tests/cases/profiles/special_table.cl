// about: a table and a vector that hold infinities, and arithmetic that must not be reordered
// portable: yes
// run: k global=3
// in: f32 1 -0.0 0.25
// out: f32 inf 2 -inf
// out: f32 inf 0.0 0.25
// out: f32 0 0 0
constant float table[3] = {INFINITY, 2, -INFINITY};

kernel void k(global const float *x, global float *looked_up, global float *chosen, global float *lost) {
  uint i = get_global_id(0);
  looked_up[i] = table[i];
  chosen[i] = (x[i] + (float2)(0.0f, INFINITY))[x[i] == 1];
  lost[i] = (x[i] + 0x1p30f) - 0x1p30f;
}
