// about: a table of buffers, as batched BLAS takes it; the kernel also keeps pointers of its own in memory
// pending: vulkan
// portable: yes
// run: dots global=3
// in: u64 &1 &2+8 &1+4
// in: f32 1 2 3 4
// in: f32 9 9 10 20 30
// out: f32 14 140 20
kernel void dots(global const ulong *table, global const float *a, global const float *b, global float *out) {
  size_t i = get_global_id(0);
  global const float *volatile pair[2] = {(global const float *)table[i], a};
  float sum = 0;
  for (int j = 0; j < 3; j++) sum += pair[0][j] * pair[1][j];
  out[i] = sum;
}
