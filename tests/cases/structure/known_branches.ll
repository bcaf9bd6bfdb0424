; about: branches on constants go, and what is left becomes one block
; portable: yes
; run: k global=1
; inout: i32 4 -> 7
; lacks: OpBranch|OpSwitch|OpPhi
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  %x = load i32, ptr addrspace(1) %p
  %never = icmp ugt i32 1, 2
  br i1 %never, label %done, label %choose
choose:
  switch i32 5, label %done [ i32 4, label %four  i32 5, label %five ]
four:
  br label %done
five:
  %sum = add i32 %x, 3
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ 1, %choose ], [ 2, %four ], [ %sum, %five ]
  store i32 %result, ptr addrspace(1) %p
  ret void
}
