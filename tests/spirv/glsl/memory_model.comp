#version 450
// about: the Vulkan memory model: a buffer through which invocations exchange values stays coherent
// run: main global=4
// out: u32 0 10 20 30
// out: u32 30 20 10 0
// has: Coherent

#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 4) in;
layout(binding = 0) workgroupcoherent buffer Shared { uint slots[]; };
layout(binding = 1) buffer Out { uint results[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  slots[i] = 10 * i;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  results[i] = slots[3 - i];
}
