; about: under the lock each of 16 invocations sees another multiple of 3e9, so their quotients add up to 120
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; run: k global=16 local=16
; inout: u32 0 -> 120
target triple = "spirv64"
@count = internal addrspace(3) global i64 undef
declare spir_func void @_Z7barrierj(i32)
define spir_kernel void @k(ptr addrspace(1) %total) {
  store atomic i64 0, ptr addrspace(3) @count monotonic, align 8
  call spir_func void @_Z7barrierj(i32 1)
  %old = atomicrmw add ptr addrspace(3) @count, i64 3000000000 monotonic
  %turn = udiv i64 %old, 3000000000
  %word = trunc i64 %turn to i32
  atomicrmw add ptr addrspace(1) %total, i32 %word monotonic
  ret void
}
