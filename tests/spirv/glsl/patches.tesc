#version 450
// about: arrays of blocks of built-ins, and outputs for a whole patch
// has: OutputVertices 3
// has: Patch

layout(vertices = 3) out;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  barrier();
  gl_TessLevelOuter[gl_InvocationID] = gl_out[0].gl_Position.w;
  gl_TessLevelInner[0] = 2.0;
}
