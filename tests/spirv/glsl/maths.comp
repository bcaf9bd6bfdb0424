#version 450
// about: GLSL.std.450, with results through a pointer and in a struct
// glslang: vulkan1.1
// run: main global=4
// in: f32 0.75 2.5 9.0 17.25
// out: f32 0.866025 0.681639 0.649519 0.75 0.75 0.0 0.75 0.0 2.5 0.25 1.581139 0.598472 3.952847 0.5 0.5 2.0 0.625 2.0 6.0 0.833333 3.0 0.412118 27.0 1.0 0.0 9.0 0.5625 4.0 19.0 3.0 4.153312 -0.999586 71.644631 1.25 0.25 17.0 0.539062 5.0 35.5 5.75 abs=0.001

layout(local_size_x = 4) in;
layout(binding = 0) buffer In { float values[]; };
layout(binding = 1) buffer Out { float results[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = values[i], whole;
  int exponent;
  float part = modf(x, whole), fraction = frexp(x, exponent);
  results[i] = float[10](sqrt(x), sin(x), pow(x, 1.5), mod(x, 2.0), part, whole, fraction, exponent, mix(1.0, 3.0, x),
                         x / 3.0);
}
