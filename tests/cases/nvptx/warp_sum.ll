; about: only the first warp of 40 threads reduces by shuffles, which have 32 lanes whatever the device's sub-groups have
; portable: yes
; run: k global=40 local=40
; out: i32 496 497
target triple = "nvptx64-nvidia-cuda"
@sum = internal addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %out) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first_warp = icmp ult i32 %thread, 32
  br i1 %is_first_warp, label %step, label %wait
step:
  %distance = phi i32 [16, %entry], [%next, %step]
  %value = phi i32 [%thread, %entry], [%added, %step]
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %value, i32 %distance, i32 31)
  %added = add i32 %value, %other
  %next = lshr i32 %distance, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %step, label %reduced
reduced:
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %publish, label %wait
publish:
  store i32 %added, ptr addrspace(3) @sum
  br label %wait
wait:
  call void @llvm.nvvm.barrier0()
  %slot = sub i32 %thread, 38
  %writes = icmp ult i32 %slot, 2
  br i1 %writes, label %write, label %done
write:
  %total = load i32, ptr addrspace(3) @sum
  %result = add i32 %total, %slot
  %to = getelementptr i32, ptr %out, i32 %slot
  store i32 %result, ptr %to
  br label %done
done:
  ret void
}
