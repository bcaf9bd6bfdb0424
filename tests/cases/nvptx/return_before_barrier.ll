; about: __syncthreads does not wait for the threads that have returned, and two dynamic arrays are the same memory
; portable: yes
; run: k global=8 local=8
; out: i32 4 3 2 1 0
; value: i32 5
; local: i32 5
target triple = "nvptx64-nvidia-cuda"
@written = external addrspace(3) global [0 x i32]
@read = external addrspace(3) global [0 x float]
define ptx_kernel void @k(ptr %out, i32 %n) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %works = icmp ult i32 %thread, %n
  br i1 %works, label %work, label %done
work:
  %own = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @written to ptr), i32 %thread
  store i32 %thread, ptr %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mirror = sub i32 4, %thread
  %other = getelementptr i32, ptr addrspace(3) @read, i32 %mirror
  %value = load i32, ptr addrspace(3) %other
  %to = getelementptr i32, ptr %out, i32 %thread
  store i32 %value, ptr %to
  br label %done
done:
  ret void
}
