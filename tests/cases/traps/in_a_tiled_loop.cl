// about: private arrays, pointers and counters live across the barriers of a kernel that can trap
// portable: yes
// run: k global=4 local=4
// in: i32 1 2 3 4 5 6 7 8
// in: i32 0 1 2 1
// inout: i32 0 0 0 0 -> 1026 2610 0 2610

int checked(int index, int length) {
  if (index >= length) __builtin_trap();
  return index;
}

kernel void k(global int *in, global int *first, global int *out) {
  local int tile[4];
  int i = get_local_id(0), sums[2] = {0, 0};
  global int *row = in;
  for (int turn = 0; turn < 2; turn++, row += 4) {
    if (i == 0)
      for (int j = 0; j < 4; j++) tile[j] = row[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 4; j++) sums[(turn + checked(first[i], 2)) % 2] += tile[j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = 100 * sums[0] + sums[1];
}
