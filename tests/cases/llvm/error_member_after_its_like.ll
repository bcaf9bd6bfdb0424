; about: an address is refused although one that differs only in its constant has passed
; error: index 2 of G_GEP names no member
define spir_kernel void @k(ptr addrspace(1) %p) {
  %last = getelementptr { i32, i32 }, ptr addrspace(1) %p, i64 0, i32 1
  store i32 0, ptr addrspace(1) %last
  %past = getelementptr { i32, i32 }, ptr addrspace(1) %p, i64 0, i32 2
  store i32 0, ptr addrspace(1) %past
  ret void
}
