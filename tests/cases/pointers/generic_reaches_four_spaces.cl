// about: one generic pointer is private, local, an argument or a host's address, and can say which
// portable: vulkan
// clang: -cl-std=CL2.0
// run: k global=4 local=4
// in: u64 &1+4
// inout: u32 10 20 -> 11 21
// out: u32 2 3 11 21 1 2 4 4
kernel void k(global const ulong *table, global uint *data, global uint *out) {
  local uint shared[4];
  uint i = get_local_id(0), own = 1;
  shared[i] = 2;
  uint *cells[4] = {&own, &shared[i], data, (global uint *)table[0]};
  uint *cell = cells[i];
  ++*(uchar *)cell;
  out[i] = *cell;
  out[4 + i] = (to_private(cell) != 0) | (to_local(cell) != 0) << 1 | (to_global(cell) != 0) << 2;
}
