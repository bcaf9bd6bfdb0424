#version 450
// about: a constant table of structs that is indexed at run time, and packing
// run: main global=3
// in: u32 2 0 1
// out: u32 1006650398 1006648330 1006649364

layout(local_size_x = 3) in;
layout(binding = 0) buffer In { uint indices[]; };
layout(binding = 1) buffer Out { uint results[]; };
struct Row { float number; bool is_used; uint offset; };
const Row table[3] = Row[3](Row(1.0, true, 10), Row(2.0, true, 20), Row(4.0, true, 30));

void main() {
  Row row = table[indices[gl_GlobalInvocationID.x]];
  if (row.is_used) results[gl_GlobalInvocationID.x] = packHalf2x16(vec2(row.number, 1.0)) + row.offset;
}
