// about: device addresses that are indexed, walked, compared, kept in memory and passed to a function need no 64-bit integers
// portable: vulkan
// flags: --device-addresses
// run: k global=2
// in: i32 1 2 3 4 5 6
// out: i32 9 16 3 4
// lacks: Int64
// has: OpFunctionCall
// reflects: "address": true
// reflects: bufferDeviceAddress
__attribute__((noinline)) int sum(global const int *from, global const int *end) {
  int total = 0;
  for (; from != end; from++) total += *from;
  return total;
}
kernel void k(global const int *in, global int *out) {
  size_t i = get_global_id(0);
  global const int *volatile rows[2] = {in + 1, in + 3};
  out[i] = sum(rows[i], rows[i] + 3) + i;
  out[i + 2] = rows[1] - in + i;
}
