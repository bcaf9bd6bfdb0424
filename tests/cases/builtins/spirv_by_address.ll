; about: C++ passes an instruction's struct result by address, and a class around one number stands for that number
; has: OpIAddCarry
; has: OpGroupNonUniformShuffle %float
target triple = "spirv64-unknown-unknown"
%sum = type { i32, i32 }
%wrapped = type { float }

declare void @_Z17__spirv_IAddCarryjj(ptr sret(%sum), i32, i32)
declare void @_Z30__spirv_GroupNonUniformShuffleI1wET_jS1_j(ptr sret(%wrapped), i32, ptr byval(%wrapped), i32)

define spir_func void @f(ptr %sum, ptr %to, ptr %from, i32 %a, i32 %b) {
  call void @_Z17__spirv_IAddCarryjj(ptr sret(%sum) %sum, i32 %a, i32 %b)
  call void @_Z30__spirv_GroupNonUniformShuffleI1wET_jS1_j(ptr sret(%wrapped) %to, i32 3, ptr byval(%wrapped) %from, i32 %a)
  ret void
}
