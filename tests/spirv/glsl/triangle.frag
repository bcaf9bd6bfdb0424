#version 450
// about: derivatives, and a discard in a function
// glslang: vulkan1.0
// has: OpKill

layout(location = 0) in vec2 place;
layout(location = 1) flat in ivec2 tint;
layout(location = 2) in Extra { float fade; } extra;
layout(location = 0) out vec4 colour;

void clip(float x) { if (x > 0.75) discard; }

void main() {
  float slope = dFdx(place.x);
  clip(place.y);
  colour = vec4(place.x * extra.fade, vec2(-tint.x, tint.y) / 255.0, gl_FrontFacing ? slope : 1.0 - slope);
}
