// about: numbers from the host in one member of a struct do not make its pointer come from outside, nor does an offset
// portable: yes
// run: k global=1
// inout: u32 1 2 8 0 -> 1 2 8 13
// inout: u32 10 20 30 -> 10 20 31
// lacks: PhysicalStorageBuffer
typedef struct { uint length; global uint *start; ulong extra; } Span;
kernel void k(global uint *a, global uint *b) {
  Span spans[2] = {{a[0], a, a[1]}, {a[1], b, a[2]}};
  Span chosen = spans[a[0]];
  uint sum = 0;
  for (global uint *p = chosen.start, *end = p + chosen.length - 1; p != end; p++) sum += *p;
  a[3] = sum + spans[0].length + spans[0].extra;
  ++*(global uint *)((ulong)b + a[2]);
}
