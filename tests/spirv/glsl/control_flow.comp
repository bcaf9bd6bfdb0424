#version 450
// about: continue, break, fallthrough, a return from inside a loop, and hints
// run: main global=6
// in: i32 0 3 5 8 13 19
// out: i32 11 110 121 132 -231 -242
// has: DontUnroll
// has: Flatten

#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 6) in;
layout(binding = 0) buffer In { int values[]; };
layout(binding = 1) buffer Out { int results[]; };

int walk(int x) {
  int sum = 0;
  [[dont_unroll]] for (int k = 0; k < 20; k++) {
    [[flatten]] if (k % 3 == 1) continue;
    if (k > x) break;
    switch ((k + x) % 4) {
      case 0: sum += 1;
      case 1: sum += 10; break;
      case 2: if (sum > 150) return -sum; break;
      default: sum += 100;
    }
  }
  return sum;
}

void main() { results[gl_GlobalInvocationID.x] = walk(values[gl_GlobalInvocationID.x]); }
