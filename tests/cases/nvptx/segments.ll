; about: shuffles within segments of 4 lanes, in NVVM IR's spelling too, in a block of two dimensions that annotations require
; portable: yes
; run: k global=2,4 local=2,4
; out: i32 20 1020 1121 1222 64 1464 1565 1666
target triple = "nvptx64-nvidia-cuda"
define void @k(i32* %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %up = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 1, i32 %lane, i32 1, i32 7168)
  %below = extractvalue { i32, i1 } %up, 0
  %is_valid = extractvalue { i32, i1 } %up, 1
  %third = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %lane, i32 2, i32 7199)
  %tens = mul i32 %third, 10
  %hundreds = mul i32 %below, 100
  %marked = add i32 %hundreds, 1000
  %high = select i1 %is_valid, i32 %marked, i32 0
  %low = add i32 %tens, %below
  %result = add i32 %high, %low
  %to = getelementptr i32, i32* %out, i32 %lane
  store i32 %result, i32* %to
  ret void
}
!nvvm.annotations = !{!0, !1}
!0 = !{void (i32*)* @k, !"kernel", i32 1, !"reqntidx", i32 2}
!1 = !{void (i32*)* @k, !"reqntidy", i32 4}
