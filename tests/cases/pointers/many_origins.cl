// about: variables that one pointer chooses among share an array, in private and in workgroup memory
// portable: vulkan
// run: k global=1
// in: u32 13 2
// out: u32 113 12 14 102
// lacks: OpSwitch
#define TEN(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7) f(p##8) f(p##9)
#define OWN(n) uint v##n = n;
#define ADDRESS(n) &v##n,
kernel void k(global const uint *in, global uint *out) {
  local uint a, b, c, d;
  TEN(OWN, ) TEN(OWN, 1)
  uint *all[20] = {TEN(ADDRESS, ) TEN(ADDRESS, 1)};
  *all[in[0]] += 100;
  out[0] = v13, out[1] = v12, out[2] = *all[in[0] + 1];
  a = 0, b = 1, c = 2, d = 3;
  local uint *volatile shared[4];
  shared[0] = &a, shared[1] = &b, shared[2] = &c, shared[3] = &d;
  *shared[in[1]] += 100;
  out[3] = c;
}
