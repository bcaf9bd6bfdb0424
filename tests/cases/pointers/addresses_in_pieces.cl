// about: an address that is taken apart into masked bytes and put together again is followed, the host's or the kernel's own
// portable: yes
// run: k global=1
// in: u64 &1+4
// inout: u32 1 2 -> 1 12
// out: u32 25
ulong join(const volatile char *bytes) {
  ulong whole = 0;
  for (int i = 0; i < 8; i++) whole |= (ulong)(bytes[i] & 0xff) << 8 * i;
  return whole;
}
kernel void k(global const char *table, global uint *data, global uint *out) {
  volatile char host[8], own[8];
  uint cell = 5;
  for (int i = 0; i < 8; i++) host[i] = table[i] & 0xff, own[i] = (ulong)&cell >> 8 * i & 0xff;
  *(global uint *)join(host) += 10;
  *(private uint *)join(own) += 20;
  out[0] = cell;
}
