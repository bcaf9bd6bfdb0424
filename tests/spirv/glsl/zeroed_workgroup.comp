#version 450
// about: workgroup memory that starts as zeros
// run: main global=4
// out: u32 6
// has: OpVariable \S+ Workgroup %

#extension GL_EXT_null_initializer : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint result; };
shared uint total = {};

void main() {
  atomicAdd(total, gl_LocalInvocationIndex);
  barrier();
  result = total;
}
