// about: a work-group function does not wait for an invocation that has trapped
// portable: yes
// clang: -cl-std=CL2.0
// run: k global=4 local=4
// in: i32 5 -1 7 8
// inout: i32 0 0 0 0 -> 12 0 14 15

kernel void k(global int *in, global int *out) {
  int i = get_global_id(0);
  if (in[i] < 0) __builtin_trap();
  out[i] = in[i] + work_group_broadcast(in[i], 2);
}
