// about: structs, pointers, booleans, vectors, images and samplers pass the calls and the barriers of a kernel that can trap
// portable: yes
// clang: -cl-std=CL2.0

typedef struct { int a[3]; char c; } S;

__attribute__((noinline)) S make(int n) { if (n < 0) __builtin_trap(); S s = {{n, n, n}, 1}; return s; }
__attribute__((noinline)) global int *at(global int *p, int n) { if (n > 9) __builtin_trap(); return p + n; }
__attribute__((noinline)) bool odd(char n) { if (n == 77) __builtin_trap(); return n & 1; }
__attribute__((noinline)) float16 wide(float x) { if (x < 0) __builtin_trap(); return x; }

kernel void inner(global int *p) {
  *at(p, p[2]) = make(p[1]).a[p[3]] + odd(p[4]) + wide(p[5]).s9;
  barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void k(global int *p, read_only image2d_t image, sampler_t sampler, local int *given, S value) {
  global int *q = p[7] ? p + 3 : p + 9;
  for (int i = 0; i < p[9]; i++) {
    inner(p);
    given[i] = read_imagei(image, sampler, (int2)(i)).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    *q++ += given[1] + value.a[i];
    if (i == p[8]) return;
  }
}
