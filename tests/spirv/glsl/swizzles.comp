#version 450
// about: shuffles of vectors of two lengths, constructors of vectors, and a lane chosen at run time
// run: main global=1
// in: f32 1.0 2.0 3.0 4.0
// out: f32 4.0 2.0 3.0 3.0 2.0 4.0 6.0 9.0 1.0 2.0 7.0 4.0 -4.0 8.0 -4.0 30.0

layout(local_size_x = 1) in;
layout(binding = 0) buffer In { vec4 v; };
layout(binding = 1) buffer Out { vec4 results[4]; };

void main() {
  vec4 a = v, b = v;
  a.wx = v.zw;
  b[int(v.y)] = 7.0;
  results = vec4[4](a, vec4(v.xy * 2.0, 6.0, 9.0), b, vec4(cross(v.xyz, v.zyx), dot(v, v)));
}
