// about: signed atomics whose results are used, beside plain accesses of the same buffer and of a vector in it
// portable: yes
// run: k global=1
// inout: i32 -3 5 7 9 0 0 0 0 -> -8 5 8 9 -3 5 7 4
kernel void k(global int *p) {
  int low = atomic_min(p, -8);
  int high = atomic_max(p + 1, -2);
  int count = atomic_inc(p + 2);
  *(global int4 *)(p + 4) = (int4)(low, high, count, 4);
}
