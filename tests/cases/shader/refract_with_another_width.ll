; about: the ratio of a refraction is converted to the type of the lanes
; has: (?s)(%\w+) = OpFConvert %half .*OpExtInst %v2half %\w+ Refract %\w+ %\w+ \1
; has: (?s)(%\w+) = OpFConvert %double .*OpExtInst %v2double %\w+ Refract %\w+ %\w+ \1
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@ratio = internal addrspace(3) global float poison
@halves = internal addrspace(3) global <2 x half> poison
@doubles = internal addrspace(3) global <2 x double> poison

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %eta = load float, ptr addrspace(3) @ratio
  %h = load <2 x half>, ptr addrspace(3) @halves
  %bent_h = call <2 x half> @llvm.spv.refract.v2f16.f32(<2 x half> %h, <2 x half> %h, float %eta)
  store <2 x half> %bent_h, ptr addrspace(3) @halves
  %d = load <2 x double>, ptr addrspace(3) @doubles
  %bent_d = call <2 x double> @llvm.spv.refract.v2f64.f32(<2 x double> %d, <2 x double> %d, float %eta)
  store <2 x double> %bent_d, ptr addrspace(3) @doubles
  ret void
}
