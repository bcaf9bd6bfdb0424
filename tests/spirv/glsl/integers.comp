#version 450
// about: signed and unsigned arithmetic on the same bits
// run: main global=4
// in: i32 -7 7 -2147483647 100
// out: i32 -2 -2 1073741822 7 -5 -1 1 6 2 1 1 7 5 1 1 -8 -715827882 -536870912 536870912 2147483647 -5 -1 1 2147483646 33 25 25 100 5 1 4 -101

layout(local_size_x = 4) in;
layout(binding = 0) buffer In { int values[]; };
layout(binding = 1) buffer Out { int results[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = values[i];
  results[i] = int[8](x / 3, x >> 2, int(uint(x) >> 2u), abs(x), clamp(x, -5, 5), sign(x), abs(x) % 6, ~x);
}
