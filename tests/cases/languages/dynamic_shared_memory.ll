; about: workgroup memory whose size the launch gives is an external array of no elements, used in a helper; it is taken as one more local argument
; pending: opencl vulkan
; portable: yes
; run: k global=64 local=64
; out: i32 63 62 61 60 59 58 57 56 55 54 53 52 51 50 49 48 47 46 45 44 43 42 41 40 39 38 37 36 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
; local: i32 64
target triple = "spirv64-unknown-unknown"

@scratch = external addrspace(3) global [0 x i32], align 4

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define internal spir_func void @put(i64 %i, i32 %x) noinline {
  %at = getelementptr inbounds i32, ptr addrspace(3) @scratch, i64 %i
  store i32 %x, ptr addrspace(3) %at
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z12get_local_idj(i32 0)
  %x = trunc i64 %i to i32
  call spir_func void @put(i64 %i, i32 %x)
  call spir_func void @_Z7barrierj(i32 1)
  %other = sub i64 63, %i
  %other.at = getelementptr inbounds i32, ptr addrspace(3) @scratch, i64 %other
  %y = load i32, ptr addrspace(3) %other.at
  %out.at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %y, ptr addrspace(1) %out.at
  ret void
}
