; about: where the start of a lifetime cannot be kept, its end goes too, or the next round would use a dead variable
; lacks: OpLifetime
target triple = "spirv64-unknown-unknown"

declare spir_func void @use(ptr)

define spir_kernel void @k(i1 %again) {
entry:
  %a = alloca [4 x i32]
  %generic = addrspacecast ptr %a to ptr addrspace(4)
  br label %loop
loop:
  call void @llvm.lifetime.start.p4(i64 16, ptr addrspace(4) %generic)
  call spir_func void @use(ptr %a)
  call void @llvm.lifetime.end.p0(i64 16, ptr %a)
  br i1 %again, label %loop, label %done
done:
  ret void
}
