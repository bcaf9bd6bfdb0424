; about: a shader's buffer of half3, which HLSL packs into 6 bytes each, is held as words
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; repacked: yes
; run: main global=2
; inout: f16 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 8 10 12 14 16 18 10 11 12
target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %index = add i32 %id, 1
  %buffer = call target("spirv.VulkanBuffer", [0 x <3 x half>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <3 x half>], 12, 1) %buffer, i32 %index)
  %x = load <3 x half>, ptr addrspace(11) %at, align 2
  %twice = fadd <3 x half> %x, %x
  store <3 x half> %twice, ptr addrspace(11) %at, align 2
  ret void
}
attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
