#version 450
// about: 64-bit integers and doubles, and a shift by an amount of another width
// run: main global=2
// in: i64 -3 1099511627781
// out: i64 9 -2 -7 10995116277785 549755813890 2748779069452

#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer In { int64_t values[]; };
layout(binding = 1) buffer Out { int64_t results[][3]; };

void main() {
  int64_t x = values[gl_GlobalInvocationID.x];
  results[gl_GlobalInvocationID.x] = int64_t[3](x * x, x >> 1, int64_t(double(x) * 2.5lf));
}
