#version 450
// about: workgroup memory and barriers in a loop
// glslang: vulkan1.1
// run: main global=16
// in: u32 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18
// out: u32 52 116

layout(local_size_x = 8) in;
layout(binding = 0) buffer In { uint values[]; };
layout(binding = 1) buffer Out { uint sums[]; };
shared uint partial[gl_WorkGroupSize.x];

void main() {
  uint i = gl_LocalInvocationIndex;
  partial[i] = values[gl_GlobalInvocationID.x];
  for (uint width = gl_WorkGroupSize.x / 2; width > 0; width /= 2) {
    barrier();
    if (i < width) partial[i] += partial[i + width];
  }
  if (i == 0) sums[gl_WorkGroupID.x] = partial[0];
}
