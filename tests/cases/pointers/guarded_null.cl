// about: a load through a null address is not done when its branch is not taken, although all invocations agree on it
// portable: yes
// run: k global=1 local=1
// in: u64 0 &1+4
// in: i32 5 6
// out: i32 -1 6
kernel void k(global const ulong *table, global const int *data, global int *out) {
  global const int *none = (global const int *)table[0], *some = (global const int *)table[1];
  out[0] = none ? *none : -1;
  out[1] = some ? *some : -1;
}
