; about: invocations write single bytes and shorts of one word, in a buffer and in workgroup memory
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; reflects: "storage8"
; run: k global=6 local=6
; inout: u8 1 2 3 4 5 6 7 8 -> 1 254 253 252 251 250 249 8
; inout: u16 1 2 3 4 5 6 7 8 -> 1 65529 65530 65531 65532 65533 65534 8
target triple = "spirv64"
@shared = internal addrspace(3) global [6 x i16] undef
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
define spir_kernel void @k(ptr addrspace(1) %bytes, ptr addrspace(1) %shorts) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %next = add i64 %id, 1
  %byte_at = getelementptr i8, ptr addrspace(1) %bytes, i64 %next
  %byte = load i8, ptr addrspace(1) %byte_at
  %negated = sub i8 0, %byte
  store i8 %negated, ptr addrspace(1) %byte_at
  %short = sext i8 %negated to i16
  %own = getelementptr i16, ptr addrspace(3) @shared, i64 %id
  store i16 %short, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 1)
  %mirrored = sub i64 5, %id
  %other = getelementptr i16, ptr addrspace(3) @shared, i64 %mirrored
  %found = load i16, ptr addrspace(3) %other
  %short_at = getelementptr i16, ptr addrspace(1) %shorts, i64 %next
  store i16 %found, ptr addrspace(1) %short_at
  ret void
}
