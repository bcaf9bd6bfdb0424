#version 450
// about: a subgroup operation before a `break` runs inside its loop
// run: main global=8
// in: u32 1 2 1 3 2 1 3 3
// out: u32 300 200 301 300 202 302 303 306

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer In { uint keys[]; };
layout(binding = 1) buffer Out { uint results[]; };

void main() {
  uint key = keys[gl_GlobalInvocationID.x], result;
  for (;;) {
    if (subgroupBroadcastFirst(key) == key) {
      result = subgroupAdd(100) + subgroupExclusiveAdd(key);
      break;
    }
  }
  results[gl_GlobalInvocationID.x] = result;
}
