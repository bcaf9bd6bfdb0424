; about: the intrinsics that interleave, splice, extract and insert lanes
; portable: yes
; run: k global=1
; in: i32 0 1 2 3 4 5
; out: i32 1 0 3 2 5 4
; out: i32 4 5 1 0 2 3
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %swapped.out, ptr addrspace(1) %spliced.out) {
  %v = load <6 x i32>, ptr addrspace(1) %in, align 4
  %both = call { <3 x i32>, <3 x i32> } @llvm.vector.deinterleave2.v6i32(<6 x i32> %v)
  %even = extractvalue { <3 x i32>, <3 x i32> } %both, 0
  %odd = extractvalue { <3 x i32>, <3 x i32> } %both, 1
  %swapped = call <6 x i32> @llvm.vector.interleave2.v6i32(<3 x i32> %odd, <3 x i32> %even)
  store <6 x i32> %swapped, ptr addrspace(1) %swapped.out, align 4
  %spliced = call <6 x i32> @llvm.vector.splice.v6i32(<6 x i32> %v, <6 x i32> %swapped, i32 -2)
  %middle = call <2 x i32> @llvm.vector.extract.v2i32.v6i32(<6 x i32> %v, i64 2)
  %changed = call <6 x i32> @llvm.vector.insert.v6i32.v2i32(<6 x i32> %spliced, <2 x i32> %middle, i64 4)
  store <6 x i32> %changed, ptr addrspace(1) %spliced.out, align 4
  ret void
}

declare { <3 x i32>, <3 x i32> } @llvm.vector.deinterleave2.v6i32(<6 x i32>)
declare <6 x i32> @llvm.vector.interleave2.v6i32(<3 x i32>, <3 x i32>)
declare <6 x i32> @llvm.vector.splice.v6i32(<6 x i32>, <6 x i32>, i32)
declare <2 x i32> @llvm.vector.extract.v2i32.v6i32(<6 x i32>, i64)
declare <6 x i32> @llvm.vector.insert.v6i32.v2i32(<6 x i32>, <2 x i32>, i64)
