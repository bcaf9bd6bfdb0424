// about: a function whose pointers are whole variables stays one, for two kernels and for each buffer
// portable: vulkan
// run: first global=1
// inout: u32 1 2 -> 7 15
// inout: u32 3 4 -> 3 21
// run: second global=1
// inout: u32 5 6 -> 5 6
// out: u32 11
// has: OpFunctionCall %void %add
// lacks: Int64|PhysicalStorageBuffer
typedef struct { uchar count; uint total; } Sum;
__attribute__((noinline)) void add(Sum *sum, global const uint *from) { sum->count++, sum->total += from[0] + from[1]; }
kernel void first(global uint *a, global uint *b) {
  Sum x = {0, 0}, y = {10, 4};
  add(&x, b), add(&y, a), add(&y, b), add(&y, b);
  a[0] = x.total, a[1] = x.count + y.count + 1, b[1] = y.total;
}
kernel void second(global uint *a, global uint *out) {
  Sum z = {0, 0};
  add(&z, a);
  out[0] = z.total;
}
