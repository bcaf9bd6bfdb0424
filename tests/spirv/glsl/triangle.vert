#version 450
// about: a block of built-ins, and stage variables that keep their signs
// glslang: vulkan1.0
// has: BuiltIn Position
// has: OpTypeInt 32 1
// lacks: ClipDistance

layout(location = 0) out vec2 place;
layout(location = 1) flat out ivec2 tint;
layout(location = 2) out Extra { float fade; } extra;

void main() {
  place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
  tint = ivec2(-64, 128);
  extra.fade = 0.5;
  gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
}
