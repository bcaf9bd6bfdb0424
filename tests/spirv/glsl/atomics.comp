#version 450
// about: signed and unsigned atomics, and a loop around a compare-and-swap
// run: main global=8
// in: i32 3 -9 4 7 0 -2 7 1
// inout: i32 0 0 0 0 1 -> 11 -9 -2 219 6561

layout(local_size_x = 8) in;
layout(binding = 0) buffer In { int values[]; };
layout(binding = 1) coherent buffer Out { int sum, least; uint most, seen, power; };

void main() {
  int x = values[gl_GlobalInvocationID.x];
  atomicAdd(sum, x);
  atomicMin(least, x);
  atomicMax(most, uint(x));
  atomicOr(seen, 1u << (x & 7));
  for (uint old = 1, found; (found = atomicCompSwap(power, old, old * 3)) != old;) old = found;
}
