; about: index arithmetic in size_t needs no 64-bit integers on Vulkan
; flags: --target-env vulkan1.3
; run: k global=2
; inout: i32 1 2 3 4 -> 2 2 4 4
; lacks: Int64
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %high = shl i64 %id, 32
  %even = ashr exact i64 %high, 31
  %odd = or disjoint i64 %even, 1
  %from = getelementptr i32, ptr addrspace(1) %data, i64 %odd
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %data, i64 %even
  store i32 %value, ptr addrspace(1) %to
  ret void
}
