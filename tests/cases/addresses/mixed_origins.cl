// about: one pointer is an argument in some invocations and a host's address in others; bytes and atomics go through it
// pending: vulkan
// portable: yes
// run: mark global=4
// in: u64 &2
// inout: u32 0 0 -> 2 0x00070007
// inout: u32 0 0 -> 2 0x07000700
kernel void mark(global const ulong *table, global uint *even, global uint *odd) {
  size_t i = get_global_id(0);
  global uint *to = i % 2 ? (global uint *)table[0] : even;
  atomic_inc(to);
  ((global uchar *)(to + 1))[i] = 7;
}
