; about: a loop with an if-else, a continue, a break and hints gains merge instructions and no block or phi
; flags: --target-env vulkan1.3
; run: k global=1
; inout: i32 9 -> 50
; has: (?s)(OpLabel.*?){9}
; lacks: (?s)(OpLabel.*?){10}
; lacks: (?s)(OpPhi.*?){6}
; has: OpLoopMerge %\S+ %\S+ DontUnroll$
; has: OpSelectionMerge %\S+ Flatten$
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  %n = load i32, ptr addrspace(1) %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %kept, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %skip = icmp eq i32 %i, 2
  br i1 %skip, label %latch, label %choose
choose:
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %else, !hlsl.controlflow.hint !2
then:
  %twice = add i32 %sum, 10
  br label %join
else:
  %once = add i32 %sum, %i
  br label %join
join:
  %new = phi i32 [ %twice, %then ], [ %once, %else ]
  %enough = icmp ugt i32 %new, 45
  br i1 %enough, label %done, label %latch
latch:
  %kept = phi i32 [ %sum, %body ], [ %new, %join ]
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
done:
  %result = phi i32 [ %sum, %head ], [ %new, %join ]
  store i32 %result, ptr addrspace(1) %p
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = !{!"hlsl.controlflow.hint", i32 2}
