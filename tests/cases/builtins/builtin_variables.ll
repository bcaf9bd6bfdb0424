; about: __spirv_BuiltIn variables are read through casts and offsets, whole, by lanes and narrowed; also as functions
; portable: yes
; run: k global=2,3 local=1,3
; out: i32 23 23 123 123 223 223
target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32
declare i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4))
  %x = extractelement <3 x i64> %id, i32 0
  %y = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
  %sizes = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4)
  %z = extractelement <3 x i64> %id, i32 2
  %first = getelementptr <3 x i64>, ptr addrspace(4) %sizes, i64 0, i64 %z
  %width = load i64, ptr addrspace(4) %first
  %height = call i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 1)
  %row = zext i32 %y to i64
  %start = mul i64 %row, %width
  %index = add i64 %start, %x
  %hundreds = mul i64 %row, 100
  %tens = mul i64 %width, 10
  %partial = add i64 %hundreds, %tens
  %digits = add i64 %partial, %height
  %value = trunc i64 %digits to i32
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %value, ptr addrspace(1) %place
  ret void
}
