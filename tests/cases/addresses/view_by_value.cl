// about: a struct argument that holds an address, as the arrays of Julia, SYCL and Kokkos do
// pending: vulkan
// portable: yes
// run: scale global=4
// value: u64 &1+4 3
// inout: i32 1 2 3 4 5 -> 1 20 30 40 5
typedef struct { ulong data; ulong length; } View;
kernel void scale(View view, global int *keep_alive) {
  size_t i = get_global_id(0);
  if (i < view.length) ((global int *)view.data)[i] *= 10;
}
