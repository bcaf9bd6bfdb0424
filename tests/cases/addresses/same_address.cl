// about: an argument compared with, and subtracted from, an address that the host wrote
// pending: vulkan
// portable: yes
// run: locate global=1
// in: u64 &1 &1+12
// in: i32 0 0 0 0
// out: i32 1 0 3
kernel void locate(global const ulong *table, global int *data, global int *out) {
  global int *first = (global int *)table[0], *last = (global int *)table[1];
  out[0] = first == data, out[1] = last == data, out[2] = last - data;
}
