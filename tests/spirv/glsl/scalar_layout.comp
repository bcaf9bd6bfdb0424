#version 450
// about: vectors of three that are packed with no gaps
// run: main global=3
// inout: f32 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 -> 2.0 1.0 0.0 5.0 4.0 3.0 8.0 7.0 6.0
// out: u32 3

#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 3) in;
layout(scalar, binding = 0) buffer Data { vec3 points[]; };
layout(binding = 1) buffer Out { uint count; };

void main() {
  points[gl_GlobalInvocationID.x] = points[gl_GlobalInvocationID.x].zyx;
  count = points.length();
}
