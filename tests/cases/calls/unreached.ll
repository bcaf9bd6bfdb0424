; about: nothing that the kernel does not reach can get it refused, even if its address is taken
; portable: yes
; run: k global=1
; out: i32 1
target triple = "spirv64"

@wide = global fp128 0xL00000000000000003FFF000000000000
@labels = global ptr blockaddress(@jumps, %target)
@missing = external global i32

declare x86_fp80 @long_double(x86_fp80)
declare void @llvm.x86.sse2.pause()
declare i32 @personality(...)

define fp128 @quadruple(fp128 %x) {
  %y = fadd fp128 %x, 0xL00000000000000003FFF000000000000
  ret fp128 %y
}

define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %target]
target:
  store i32 0, ptr @missing
  ret void
}

define void @spins() {
  call void asm sideeffect "pause", ""()
  call void @llvm.x86.sse2.pause()
  ret void
}

define internal void @throws() personality ptr @personality {
  invoke void @spins() to label %fine unwind label %caught
fine:
  ret void
caught:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca ptr
  store volatile ptr @throws, ptr %slot
  %f = load volatile ptr, ptr %slot
  %is_set = icmp ne ptr %f, null
  %r = zext i1 %is_set to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}
