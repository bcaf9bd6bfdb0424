; about: 64-bit sums whose results are unused carry from word to word
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; run: k global=64 local=16
; inout: i64 7 -> 192000000007
; inout: i64 7 -> -191999999993
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %up, ptr addrspace(1) %down) {
  atomicrmw add ptr addrspace(1) %up, i64 3000000000 monotonic
  atomicrmw sub ptr addrspace(1) %down, i64 3000000000 monotonic
  ret void
}
