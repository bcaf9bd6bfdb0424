// about: a helper that one invocation of each sub-group calls still gets the size of the whole sub-group
// portable: vulkan
// clang: -cl-std=CL2.0 -Xclang -cl-ext=+cl_khr_subgroups
// run: k global=5,3 local=5,3
// inout: u32 0 -> 15

__attribute__((noinline)) uint size(void) { return get_sub_group_size(); }

kernel void k(global uint *total) {
  if (get_sub_group_local_id() == 0) atomic_add(total, size());
}
