; about: storing the address that a variable starts with needs no 64-bit atomics
; flags: --target-env opencl2.0
; lacks: Int64Atomics
; run: k global=1
; out: i32 9
target triple = "spirv64"

@table = addrspace(2) constant [2 x i32] [i32 4, i32 9]
@second = addrspace(1) global ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @table, i64 1)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %at = load ptr addrspace(2), ptr addrspace(1) @second
  %v = load i32, ptr addrspace(2) %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}
