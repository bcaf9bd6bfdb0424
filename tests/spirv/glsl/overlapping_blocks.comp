#version 450
// about: blocks in workgroup memory are views of the same bytes
// run: main global=1
// out: u32 1065353216

#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { uint result; };
shared Words { uint words[2]; };
shared Floats { vec4 floats; };

void main() {
  floats = vec4(0.0, 1.0, 2.0, 3.0);
  result = words[1];
}
