; about: Rust's panic path stores the address of a formatter that nothing calls
; pending: opencl
; portable: yes
; run: k global=1 local=1
; inout: i32 3 -> 4
target triple = "spirv64"
define internal void @show(ptr %writer) {
  %write = load ptr, ptr %writer
  call void %write()
  ret void
}
define internal void @ignore(ptr %message) noinline {
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  %message = alloca ptr
  %v = load i32, ptr addrspace(1) %p
  %bad = icmp slt i32 %v, 0
  br i1 %bad, label %fail, label %fine
fail:
  store ptr @show, ptr %message
  call void @ignore(ptr %message)
  ret void
fine:
  %next = add i32 %v, 1
  store i32 %next, ptr addrspace(1) %p
  ret void
}
