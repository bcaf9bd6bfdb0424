; about: C's `(&s.second[n])[-4]` with n = 4 is s.second[0]: an index may be one past the end of its member
; pending: vulkan
; portable: yes
; run: k global=1
; in: i32 10 11 12 13 20 21 22 23
; out: i32 20
; value: i32 4
target triple = "spirv64-unknown-unknown"

%pair = type { [4 x i32], [4 x i32] }

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %s = alloca %pair
  %all = load %pair, ptr addrspace(1) %in
  store %pair %all, ptr %s
  %end = getelementptr inbounds %pair, ptr %s, i32 0, i32 1, i32 %n
  %at = getelementptr inbounds i32, ptr %end, i32 -4
  %x = load i32, ptr %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}
