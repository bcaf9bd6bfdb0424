// about: collectives over 300 invocations in three dimensions, which take two rounds, on 64-bit integers and floats
// portable: vulkan
// clang: -cl-std=CL2.0
// run: k global=10,6,5 local=10,6,5
// out: i32 0

kernel void k(global int *wrong) {
  int i = get_local_linear_id();
  if (i == 0) *wrong = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  long big = 1L << 32;
  int bad = work_group_scan_exclusive_add(big + i) != big * i + i * (i - 1) / 2;
  bad |= (work_group_scan_inclusive_max(i % 280 - 5) != min(i, 279) - 5) << 1;
  bad |= (work_group_scan_exclusive_min((float)-i) != (i ? 1 - i : INFINITY)) << 2;
  bad |= (work_group_reduce_min((uint)(i + 7) % 300 + 3) != 3) << 3;
  bad |= (work_group_broadcast(i * 2.0f, 3, 4, 2) != 326) << 4;
  bad |= (work_group_all(i != 299) || !work_group_all(i < 300) || !work_group_any(i == 257)) << 5;
  atomic_or(wrong, bad);
}
