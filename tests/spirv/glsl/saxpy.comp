#version 450
// about: SPIR-V 1.0, whose storage buffers are BufferBlocks; push constants; the length of a buffer
// glslang: vulkan1.0
// run: main global=8
// in: f32 1.0 2.0 3.5 -4.0
// inout: f32 0.5 0.25 1.0 8.0 -> 2.5 4.25 8.0 0.0
// value: f32 2.0

layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Scale { float a; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < 4 && i < y.length())
    y[i] = a * x[i] + y[i];
}
