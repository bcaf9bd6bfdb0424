; about: SPIR-V's own dot products, packed and saturating, on a device that may lack them
; portable: vulkan
; run: k global=1
; in: u32 0xff02fe80 0x03ff7f02 0x7fffff00 0
; out: i32 -515 2147483647 2147483389
target triple = "spirv64"

declare spir_func i32 @_Z12__spirv_SDotiii(i32, i32, i32)
declare spir_func i32 @_Z18__spirv_SDotAccSatiiii(i32, i32, i32, i32)
declare spir_func i32 @_Z19__spirv_SUDotAccSatiiii(i32, i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %all = load <3 x i32>, ptr addrspace(1) %in, align 4
  %a = extractelement <3 x i32> %all, i32 0
  %b = extractelement <3 x i32> %all, i32 1
  %total = extractelement <3 x i32> %all, i32 2
  %signed = call spir_func i32 @_Z12__spirv_SDotiii(i32 %a, i32 %b, i32 0)
  %saturated = call spir_func i32 @_Z18__spirv_SDotAccSatiiii(i32 %a, i32 %a, i32 %total, i32 0)
  %mixed = call spir_func i32 @_Z19__spirv_SUDotAccSatiiii(i32 %a, i32 %b, i32 %total, i32 0)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %signed, ptr addrspace(1) %out
  store i32 %saturated, ptr addrspace(1) %second
  store i32 %mixed, ptr addrspace(1) %third
  ret void
}
