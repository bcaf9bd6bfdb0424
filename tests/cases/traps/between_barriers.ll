; about: invocations trap in different turns of a loop with a barrier in a helper; the others finish all their turns
; portable: yes
; run: k global=8 local=4
; in: i32 0 9 2 9 1 1 1 1
; inout: i32 0 0 0 0 0 0 0 0 -> 0 208 6 208 4 4 4 4
; value: i32 3
target triple = "spirv64"

@alive = internal addrspace(3) global i32 zeroinitializer

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
declare void @abort()

define internal spir_func i32 @count_in() convergent noinline {
  %old = atomicrmw add ptr addrspace(3) @alive, i32 1 syncscope("workgroup") monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %seen = load i32, ptr addrspace(3) @alive
  call spir_func void @_Z7barrierj(i32 1)
  ret i32 %seen
}

define spir_kernel void @k(ptr addrspace(1) %last_turn, ptr addrspace(1) %out, i32 %turns) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %last_turn, i64 %i
  %last = load i32, ptr addrspace(1) %from
  br label %turn
turn:
  %n = phi i32 [ 0, %entry ], [ %next, %fine ]
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  %is_over = icmp eq i32 %n, %last
  br i1 %is_over, label %fail, label %fine
fail:
  call void @abort()
  unreachable
fine:
  %seen = call spir_func i32 @count_in()
  store i32 %seen, ptr addrspace(1) %to
  %next = add i32 %n, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %turn, label %done
done:
  %final = add i32 %seen, 200
  store i32 %final, ptr addrspace(1) %to
  ret void
}
