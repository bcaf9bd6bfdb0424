// about: calls that pass a pointer into an array, two at each of 6 levels, are not inlined 128 times
// portable: vulkan
// run: k global=1
// inout: u32 0 0 0 -> 0 64 64
// has: OpFunctionCall
// lacks: Int64
#define LEVEL(n, m) __attribute__((noinline)) void f##n(global uint *p) { f##m(p); f##m(p); }
__attribute__((noinline)) void f0(global uint *p) { ++*p; }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5)
kernel void k(global uint *p) { f6(p + 1), f6(p + 2); }
