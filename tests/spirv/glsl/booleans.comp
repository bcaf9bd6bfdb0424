#version 450
// about: booleans and their vectors in private and in workgroup memory need no 8-bit integers
// run: main global=6
// in: u32 0 1 2 3 4 5
// out: u32 16 25 16 11 14 59
// lacks: Int8

layout(local_size_x = 6) in;
layout(binding = 0) buffer In { uint values[]; };
layout(binding = 1) buffer Out { uint results[]; };
struct Tests { bvec3 lanes; bool any_lane; };
Tests tests;
shared bool is_zero[6];

void main() {
  uint i = gl_GlobalInvocationID.x, x = values[i];
  is_zero[i] = x == 0;
  tests.lanes = bvec3(x % 2 == 1, x > 2, x == 4);
  tests.any_lane = any(tests.lanes);
  barrier();
  uvec3 bits = uvec3(tests.lanes) << uvec3(0, 1, 2);
  results[i] = bits.x + bits.y + bits.z + (tests.any_lane ? 8 : 0) + (tests.lanes[x % 3] ? 0 : 16)
             + (is_zero[5 - i] ? 32 : 0);
}
