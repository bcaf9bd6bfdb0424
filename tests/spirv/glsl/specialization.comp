#version 450
// about: specialization constants: in expressions, as the size of the work-group and of an array
// glslang: vulkan1.1
// run: main global=1
// out: i32 13 1 6 2
// has: SpecId 0
// has: SpecId 7
// has: SpecId 8
// has: SpecId 9
// has: OpSpecConstantOp

layout(local_size_x_id = 0) in;
layout(constant_id = 7) const int base = 6;
layout(constant_id = 8) const bool doubles = true;
layout(constant_id = 9) const float scale = 2.5;
const int derived = (doubles ? base * 2 : base) + 1;
layout(binding = 0) buffer Out { int results[4]; };
shared int scratch[base + 1];

void main() {
  scratch[base] = base;
  barrier();
  results = int[4](derived, int(gl_WorkGroupSize.x), scratch[base], int(scale));
}
