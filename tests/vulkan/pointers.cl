// Kernels that do with pointers what Vulkan does not allow. Each runs as one group of 8 work-items, which own 32 words
// of `a` and of `b` each. Both buffers start with random words.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define KERNEL(name) kernel void name(global uint *all_a, global uint *all_b, local uint *shared, uint n)
#define OWN uint i = get_global_id(0); global uint *a = all_a + 32 * i, *b = all_b + 32 * i

typedef struct { uchar tag; ushort count; uint values[3]; ulong wide; } Record;
typedef struct __attribute__((packed)) { uchar tag; uint value; ushort rest; } Packed;
typedef struct { uint low[4]; uint high[4]; } Halves;
typedef struct Node { uint value; struct Node *next; } Node;
typedef struct { global uint *start; uint length; } Span;
typedef union { struct { uchar tag; uint value; } parts; ulong whole; uchar bytes[8]; } Variant;
typedef struct { float3 position; uint id; uint8 lanes; } Particle;

KERNEL(punning) {
  OWN;
  ((global uchar *)a)[b[0] & 15] = 7;
  ((global ushort *)a)[8 + (b[1] & 7)] += 0x1234;
  ((global ulong *)b)[2] = ((global ulong *)a)[1] + a[5];
  ((global uint4 *)b)[2] = as_uint4(((global uchar16 *)a)[1].sfedcba9876543210);
}

KERNEL(neighbouring_bytes_beside_an_atomic) {
  uint i = get_global_id(0);
  ((global uchar *)all_a)[i] = i;
  ((global ushort *)all_a)[4 + i] = i * 1000;
  atomic_add(all_a + 16, i);
}

KERNEL(atomics_of_two_widths) {
  uint i = get_global_id(0);
  atom_add((global ulong *)all_a, 0xffffffffu);
  atomic_max(all_a + 2 + (i & 1), all_b[i]);
  atomic_cmpxchg(all_a + 8 + i, all_a[8 + i] + (i & 1), i);
  atomic_xchg((global float *)all_a + 32 + i, 1.5f);
}

KERNEL(records) {
  OWN;
  global Record *records = (global Record *)a;
  Record copy = records[b[0] & 1];
  copy.values[b[1] % 3] += copy.tag;
  copy.wide ^= copy.count;
  ((global Record *)b)[1] = copy;
  records[2].values[b[2] % 3] = n;
}

KERNEL(packed_records) {
  OWN;
  global Packed *records = (global Packed *)a;
  for (uint k = 0; k < n; k++)
    records[k + 1].value += records[k].rest + records[b[k] & 7].tag;
}

KERNEL(index_with_a_negative_constant) {
  OWN;
  Halves halves = *(global Halves *)a;
  uint k = 1 + b[0] % 4;
  halves.high[k - 1] = 99;
  b[1] = halves.low[k - 1];
  *(global Halves *)(b + 8) = halves;
}

KERNEL(walk_to_the_end) {
  OWN;
  global uint *to = b + 31;
  for (global uint *from = a, *end = a + n + i; from != end; from++)
    *to-- = *from;
  a[31] = to - b;
}

KERNEL(walk_backwards) {
  OWN;
  uint copy[8], sum = 0;
  for (uint k = 0; k < 8; k++)
    copy[k] = a[k];
  for (uint *p = copy + (b[0] & 7); p >= copy; p--)
    sum = sum * 3 + *p;
  b[1] = sum;
}

KERNEL(ping_pong) {
  OWN;
  global uint *from = a, *to = b;
  for (uint round = 0; round < n + i; round++) {
    to[round & 7] += from[(round * 3) & 7];
    global uint *other = from;
    from = to;
    to = other;
  }
  from[20] = from + (n & 1) == from;
}

KERNEL(table_of_pointers) {
  OWN;
  global uint *rows[4] = {a, b + 8, a + 16, 0};
  for (uint k = 0; k < 4; k++) {
    global uint *row = rows[(k + i) & 3];
    if (row)
      row[k] += k + 1;
  }
}

KERNEL(linked_list) {
  OWN;
  Node nodes[5], extra = {n, 0}, *head = &extra;
  for (uint k = 0; k < 5; k++) {
    nodes[k] = (Node){a[k], head};
    head = a[k] & 1 ? &nodes[k] : head;
  }
  for (Node *node = head; node; node = node->next)
    b[0] = b[0] * 31 + node->value;
}

__attribute__((noinline)) Span longer(Span x, Span y) { return x.length > y.length ? x : y; }

KERNEL(pointers_in_structs) {
  OWN;
  Span span = longer((Span){a + 1, a[0] & 15}, (Span){b + 2, b[0] & 15});
  for (uint k = 0; k < span.length; k++)
    span.start[k] = k;
}

KERNEL(union_with_data_in_padding) {
  OWN;
  Variant variants[2] = {((global Variant *)a)[0], ((global Variant *)a)[1]};
  variants[b[0] & 1].parts.tag++;
  variants[b[1] & 1].bytes[b[2] & 7] ^= 0x55;
  ((global Variant *)b)[2] = variants[0];
  ((global ulong *)b)[3] = variants[1].whole;
}

KERNEL(rows_as_one_array) {
  OWN;
  uint grid[4][4] = {{0}};
  grid[a[0] & 3][a[1] & 3] = 5;
  ((uint *)grid)[a[2] & 15] += 7;
  for (uint k = 0; k < 16; k++)
    b[k] = grid[k / 4][k % 4];
}

constant ushort primes[2][4] = {{2, 3, 5, 7}, {11, 13, 17, 19}};
constant Record defaults[2] = {{1, 2, {3, 4, 5}, 6}, {7, 8, {9, 10, 11}, 0x1200000034}};
constant char *constant words[3] = {"one", "three", "seven"};

KERNEL(constant_tables) {
  OWN;
  b[0] = primes[a[0] & 1][a[1] & 3] + ((constant uchar *)primes)[a[2] & 15];
  b[1] = defaults[a[3] & 1].values[a[4] % 3] + (defaults[a[5] & 1].wide >> 32);
  for (constant char *c = words[a[6] % 3]; *c; c++)
    b[2] = b[2] * 7 + *c;
}

KERNEL(local_memory) {
  OWN;
  local uint4 vectors[8];
  local Record records[8];
  ((local uchar *)shared)[i] = a[0];
  vectors[i] = vload4(1, a);
  records[i] = *(global Record *)(a + 8);
  barrier(CLK_LOCAL_MEM_FENCE);
  b[0] = shared[i & 1];
  b[1] = ((local uint *)vectors)[a[1] & 31];
  b[2] = records[7 - i].values[i % 3] + records[i ^ 1].tag;
  b[3] = *(a[2] & 1 ? shared + 1 : (local uint *)vectors + 5);
}

KERNEL(long_and_short_vectors) {
  OWN;
  global Particle *particle = (global Particle *)a;
  Particle copy = *particle;
  copy.position = as_float3(as_uint3(copy.position.zxy) & 0x3fffffff);
  copy.lanes.odd += copy.id;
  ((uint *)&copy.lanes)[b[0] & 7] = n;
  vstore3(as_uint3(copy.position), 1, b);
  ((global uint8 *)b)[1] = copy.lanes;
}

KERNEL(addresses_as_integers) {
  OWN;
  uintptr_t start = (uintptr_t)((a[0] & 1 ? a : b) + 1 + (a[1] & 7));
  *(global uint *)((start + 15) & ~(uintptr_t)15) = start & 15;
}

KERNEL(copies_of_any_length) {
  OWN;
  uint buffer[200];
  __builtin_memset(buffer, i, sizeof buffer);
  __builtin_memcpy((uchar *)buffer + (a[0] & 3), a + 1, a[1] & 31);
  __builtin_memmove(buffer + 1, buffer, 40);
  __builtin_memcpy(b, buffer, 4 * (8 + (a[2] & 7)));
}

__attribute__((noinline)) void add_to(uint *cell, uint amount) { *cell += amount; }

KERNEL(generic_pointers) {
  OWN;
  uint own = 1;
  shared[i] = 2;
  uint *cells[3] = {a + 1, shared + i, &own};
  add_to(cells[a[0] % 3], n);
  add_to(a[2] & 1 ? (uint *)&own : (uint *)(b + 2), 100);
  b[0] = own;
  b[1] = shared[i];
}
