; about: an optimizer merges two reads into one, of a phi or a select of images, which SPIR-V forbids
; portable: yes
; lacks: OpPhi %(?!v4float|uint )|OpSelect %(?!uint )
target triple = "spirv64-unknown-unknown"

declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b,
                           target("spirv.Sampler") %s, target("spirv.Sampler") %t, ptr addrspace(1) %out, i1 %c, i1 %d) {
entry:
  %sampler = select i1 %d, target("spirv.Sampler") %s, target("spirv.Sampler") %t
  br i1 %c, label %other, label %read
other:
  store i32 0, ptr addrspace(1) %out
  br label %read
read:
  %image = phi target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [%a, %entry], [%b, %other]
  %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> zeroinitializer)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
