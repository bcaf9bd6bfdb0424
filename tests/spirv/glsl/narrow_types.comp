#version 450
// about: bytes, shorts and halves in buffers
// run: main global=4
// in: i8 -128 -1 5 127
// out: i16 -384 -3 15 381
// out: f16 -64.0 -0.5 2.5 63.5

#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Bytes { int8_t bytes[]; };
layout(binding = 1) buffer Shorts { int16_t shorts[]; };
layout(binding = 2) buffer Halves { float16_t halves[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  shorts[i] = int16_t(bytes[i]) * 3s;
  halves[i] = float16_t(bytes[i]) * 0.5hf;
}
