#version 450
// about: bit fields, and the instructions with two results
// run: main global=4
// in: u32 4042265140 1 2147483648 4294967295
// out: u32 13 742919951 2 31 35 4042265908 3789562984 1 3804431171 0 1 2147483648 0 0 0 1281 2 0 0 1 1 1 31 31 0 2147484928 0 1 1073741824 0 32 4294967295 0 31 255 4294964735 4294967294 1 4294967294 0

layout(local_size_x = 4) in;
layout(binding = 0) buffer In { uint values[]; };
layout(binding = 1) buffer Out { uint results[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x, x = values[i], carry, borrow, high, low;
  uint sum = uaddCarry(x, x, carry);
  usubBorrow(x, 2u, borrow);
  umulExtended(x, x, high, low);
  results[i] = uint[10](bitCount(x), bitfieldReverse(x), findLSB(x), findMSB(x), bitfieldExtract(x, 4, 8),
                        bitfieldInsert(x, 5u, 8, 4), sum, carry, high, borrow);
}
