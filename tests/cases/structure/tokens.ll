; about: on the way out of a loop, the token alone decides whether a subgroup operation is in it or after it
; driver: yes
; run: main global=8
; inout: u32 0 1 1 2 2 2 5 1 -> 108 308 308 308 308 308 108 308
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 %id)
  %x = load i32, ptr addrspace(11) %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %next = add i32 %i, 1
  %mine = icmp eq i32 %i, %x
  br i1 %mine, label %leaving, label %loop
leaving:
  %peers = call i32 @llvm.spv.wave.reduce.sum.i32(i32 100) [ "convergencectrl"(token %inner) ]
  br label %left
left:
  %all = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1) [ "convergencectrl"(token %outer) ]
  %both = add i32 %peers, %all
  store i32 %both, ptr addrspace(11) %p
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.wave.reduce.sum.i32(i32) convergent
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
