; about: masked loads, stores, gathers and scatters touch only the lanes that their mask chooses
; portable: yes
; run: k global=1
; value: u32 3
; in: i32 10 20 30
; inout: i32 1 2 3 4 5 -> 10 20 30 4 5
; inout: i32 1 2 3 4 5 -> 1 2 -1 30 20
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(i32 %n, ptr addrspace(1) %from, ptr addrspace(1) %stored, ptr addrspace(1) %scattered) {
  %mask = call <5 x i1> @llvm.get.active.lane.mask.v5i1.i32(i32 0, i32 %n)
  %loaded = call <5 x i32> @llvm.masked.load.v5i32.p1(ptr addrspace(1) %from, i32 4, <5 x i1> %mask, <5 x i32> poison)
  call void @llvm.masked.store.v5i32.p1(<5 x i32> %loaded, ptr addrspace(1) %stored, i32 4, <5 x i1> %mask)
  %steps = call <5 x i32> @llvm.stepvector.v5i32()
  %next = add <5 x i32> %steps, splat (i32 1)
  %inside = icmp ult <5 x i32> %next, splat (i32 3)
  %sources = getelementptr i32, ptr addrspace(1) %from, <5 x i32> %next
  %gathered = call <5 x i32> @llvm.masked.gather.v5i32.v5p1(<5 x ptr addrspace(1)> align 4 %sources, <5 x i1> %inside,
                                                            <5 x i32> splat (i32 -1))
  %back = call <5 x i32> @llvm.vector.reverse.v5i32(<5 x i32> %steps)
  %targets = getelementptr i32, ptr addrspace(1) %scattered, <5 x i32> %back
  call void @llvm.masked.scatter.v5i32.v5p1(<5 x i32> %gathered, <5 x ptr addrspace(1)> align 4 %targets, <5 x i1> %mask)
  ret void
}

declare <5 x i1> @llvm.get.active.lane.mask.v5i1.i32(i32, i32)
declare <5 x i32> @llvm.masked.load.v5i32.p1(ptr addrspace(1), i32, <5 x i1>, <5 x i32>)
declare void @llvm.masked.store.v5i32.p1(<5 x i32>, ptr addrspace(1), i32, <5 x i1>)
declare <5 x i32> @llvm.stepvector.v5i32()
declare <5 x i32> @llvm.vector.reverse.v5i32(<5 x i32>)
declare <5 x i32> @llvm.masked.gather.v5i32.v5p1(<5 x ptr addrspace(1)>, <5 x i1>, <5 x i32>)
declare void @llvm.masked.scatter.v5i32.v5p1(<5 x i32>, <5 x ptr addrspace(1)>, <5 x i1>)
